package binding_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// A scenario is a list of steps, each of which changes the world, runs the operator, or checks what came of it.
type step = func(*world)

var guard = Label("guard")

// play starts from a new binding for cluster-autoscaler, and an AWSMachinePool of 2 whose group has limits of 0 and 10.
func play(steps ...step) {
	w := newWorld()
	for i, step := range steps {
		By(fmt.Sprint("step ", i+1))
		step(w)
	}
}

func all(steps ...step) step {
	return func(w *world) {
		for _, step := range steps {
			step(w)
		}
	}
}

// These run the operator. Each starts a new log.

// once is one reconcile, with no new reading of the group and no new answer from the release.
func once(w *world) {
	w.log, w.writes = nil, nil
	w.reconcile()
}

// settle is a periodic read of the group, and then as many reconciles, answers and reads as follow from it.
func settle(w *world) { after(0)(w) }

// after lets time pass, and settles in each sync period.
func after(wait time.Duration) step {
	return func(w *world) {
		w.log, w.writes = nil, nil
		for left := wait; ; left -= syncPeriod {
			w.now = w.now.Add(min(left, syncPeriod))
			w.poll(true)
			for rounds := 0; w.round(); rounds++ {
				Expect(rounds).To(BeNumerically("<", 20), "it does not settle: %q", w.log)
			}
			if left <= syncPeriod {
				return
			}
		}
	}
}

// round reconciles three times, for a request, an answer and a read, and reports whether that changed anything.
func (w *world) round() bool {
	writes, lines := len(w.writes), len(w.log)
	for range 3 {
		w.reconcile()
		w.answer()
		w.poll(false)
	}
	return len(w.writes) > writes || firstWith(w.log[lines:], "status") >= 0
}

func bound(w *world) {
	all(settle, ready("Ready"))(w)
	if w.entry != nil {
		w.saved = new(*w.entry)
	}
}

// These change the operator and what it talks to.

func restart(w *world) {
	w.timers, w.followed, w.reading = nil, nil, infra.Reading{}
	w.store = membership.NewStore(membership.Events{
		Submitted: func(membership.Key, membership.Request) {}, Answered: func(types.NamespacedName, bool) {},
	})
}

func clockMoves(by time.Duration) step { return func(w *world) { w.now = w.now.Add(by) } }
func groupIsRead(w *world)             { w.poll(true) }
func releaseAnswers(w *world)          { w.answer() }
func releaseIsSilent(w *world)         { w.releaseSilent = true }
func crdIsDeleted(w *world)            { w.crdDeleted = true }

func releaseSays(reason, message string) step {
	return func(w *world) { w.releaseProblem = problem.New(reason, "%s", message) }
}

func scalerSays(health scalers.PoolHealth) step { return func(w *world) { w.health = health } }

func unreachable(w *world) {
	w.unreachable = problem.New(v1alpha1.ReasonClusterUnreachable, "Secret prod-kubeconfig does not exist")
}

func failing(action string, err error) step {
	return func(w *world) { w.failing, w.failWith = action, err }
}

// recovers ends every fault.
func recovers(w *world) {
	w.failing, w.unreachable, w.releaseProblem, w.releaseSilent = "", nil, nil, false
	w.group.missing, w.group.readErr, w.cachedPool = false, nil, nil
}

// These change the binding.

type bindingSpec = v1alpha1.ScalerBindingSpec

func spec(edit func(*bindingSpec)) step {
	return func(w *world) {
		edit(&w.binding.Spec)
		w.binding.Generation++
		w.scaler = w.binding.Spec.Scaler
	}
}

func scaler(name v1alpha1.Scaler) step { return spec(func(s *bindingSpec) { s.Scaler = name }) }
func mode(name v1alpha1.Mode) step     { return spec(func(s *bindingSpec) { s.Mode = name }) }

func bounds(minimum, maximum int32) step {
	return spec(func(s *bindingSpec) { s.MinReplicas, s.MaxReplicas = &minimum, &maximum })
}

func overrides(capacity v1alpha1.CapacityOverrides) step {
	return spec(func(s *bindingSpec) { s.Capacity = &capacity })
}

var (
	frozen    = spec(func(s *bindingSpec) { s.Freeze = true })
	thawed    = spec(func(s *bindingSpec) { s.Freeze = false })
	suspended = spec(func(s *bindingSpec) { s.Suspend = true })
	orphaned  = all(spec(func(s *bindingSpec) { s.DeletionPolicy = v1alpha1.DeletionPolicyOrphan }), deleted)
)

func deleted(w *world) {
	w.binding.DeletionTimestamp = new(metav1.NewTime(w.now))
	w.binding.Generation++
}

// createdAgain replaces the binding with a new one of the same name.
func createdAgain(w *world) {
	w.binding, w.timers = new(newBinding("web")), nil
	w.binding.UID = "again"
}

// These change the pool.

func editPool(edit func(*pool.Pool)) step {
	return func(w *world) {
		edited := copyOf(w.pool)
		edit(edited)
		w.savePool(edited, "argocd-controller")
	}
}

func replicas(count int32) step {
	return editPool(func(p *pool.Pool) {
		switch object := p.Object.(type) {
		case *clusterv1.MachinePool:
			object.Spec.Replicas = &count
		case *clusterv1.MachineDeployment:
			object.Spec.Replicas = &count
		}
	})
}

func annotated(key, value string) step {
	return editPool(func(p *pool.Pool) { p.GetAnnotations()[key] = value })
}

func without(key string) step {
	return editPool(func(p *pool.Pool) { delete(p.GetAnnotations(), key) })
}

// stripped is what a replace-style sync does.
var stripped = all(editPool(func(p *pool.Pool) { clear(p.GetAnnotations()); clear(p.GetLabels()) }), replicas(1))

func poolIsGone(w *world) { w.pool = nil }

var poolIsDeleted = editPool(func(p *pool.Pool) { p.SetDeletionTimestamp(new(metav1.NewTime(start))) })

func newPool(count int32) step {
	return func(w *world) { w.createPool(v1alpha1.PoolKindMachinePool, "AWSMachinePool", count) }
}

// pointedAt gives the pool another infrastructure object, which later steps then change.
func pointedAt(kind, name string) step {
	return func(w *world) {
		if w.groups[name] == nil {
			w.groups[name] = newGroup(name)
		}
		w.group = w.groups[name]
		editPool(func(p *pool.Pool) { p.Template.Spec.InfrastructureRef = refTo(kind, name) })(w)
	}
}

func topologySetsReplicas(w *world) {
	editPool(func(p *pool.Pool) {
		p.GetLabels()[clusterv1.ClusterTopologyMachinePoolNameLabel] = "workers"
		p.GetLabels()[clusterv1.ClusterTopologyMachineDeploymentNameLabel] = "workers"
	})(w)
	w.cluster.Spec.Topology.Workers = clusterv1.WorkersTopology{
		MachinePools:       []clusterv1.MachinePoolTopology{{Name: "workers", Replicas: new(int32(2))}},
		MachineDeployments: []clusterv1.MachineDeploymentTopology{{Name: "workers", Replicas: new(int32(2))}},
	}
}

// These change the group and its nodes.

func editGroup(edit func(*group)) step { return func(w *world) { edit(w.group) } }
func size(count int32) step            { return editGroup(func(g *group) { g.state.Size = count }) }
func tagged(key, value string) step    { return editGroup(func(g *group) { g.state.Tags[key] = value }) }
func readsFail(w *world)               { w.group.readErr = errDenied }
func groupIsMissing(w *world)          { w.group.missing = true }
func notRecorded(w *world)             { w.group.Created = false }

func limits(minimum, maximum int32) step {
	return editGroup(func(g *group) {
		g.Limits, g.state.Limits = &infra.Limits{Min: minimum, Max: maximum}, infra.Limits{Min: minimum, Max: maximum}
	})
}

// node adds a Ready one to the group. It is cordoned if it has taints.
func node(name string, taints ...string) step {
	return func(w *world) {
		added := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				Name: name, CreationTimestamp: metav1.NewTime(w.now),
				Labels: map[string]string{corev1.LabelArchStable: "arm64", "pool": "web"},
			},
			Spec: corev1.NodeSpec{ProviderID: name, Unschedulable: len(taints) > 0},
			Status: corev1.NodeStatus{
				Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
				Allocatable: corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("15000Mi")},
			},
		}
		for _, key := range taints {
			added.Spec.Taints = append(added.Spec.Taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
		}
		w.nodes, w.group.state.Instances[name] = append(w.nodes, added), infra.Instance{}
	}
}

// scalingDown adds a node that the scaler is in the middle of removing.
var scalingDown = node("draining", toBeDeleted)
