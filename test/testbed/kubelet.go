package testbed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Kubelet plays the kubelet for one cluster's scalers, and runs each as a stand-in or as the real program. Unless
// RunControllers was called it plays the Deployment controller too, with real Pods, so that admission judges them.
type Kubelet struct {
	cluster *Cluster
	halt    func()

	mu          sync.Mutex
	pods        map[string]*pod
	starts      int
	holdOld     bool
	unready     bool
	real        bool
	silent      bool
	controllers bool
	backoffs    map[string]string
	violations  []string
	lastErr     error
}

// pod is a running scaler.
type pod struct {
	server   *APIServer
	object   *corev1.Pod
	template corev1.PodTemplateSpec
	// deployment tells apart the pods of different Deployments.
	deployment string
	// config is the configuration file that it was started with.
	config string
	stop   func()
	// process is nil for a stand-in.
	process *Process
	// replica tells apart the pods of one template, and order is when it was started.
	replica int32
	order   int
	// tick has a stand-in loop at once.
	tick chan struct{}
}

func startKubelet(cluster *Cluster) *Kubelet {
	k := &Kubelet{cluster: cluster, pods: map[string]*pod{}, backoffs: map[string]string{}}
	k.halt = repeat(func(ctx context.Context) {
		var controllers bool
		k.with(func() { controllers = k.controllers })
		err := k.sync(ctx, cluster.bed.Management)
		if controllers {
			err = errors.Join(err, k.syncPods(ctx))
		} else {
			err = errors.Join(err, k.sync(ctx, cluster.Workload))
		}
		k.with(func() { k.lastErr = err })
	})
	return k
}

func (k *Kubelet) stop() {
	k.halt()
	for _, running := range k.running() {
		running.stop()
	}
}

func (k *Kubelet) with(change func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change()
}

func (k *Kubelet) running() (pods []*pod) {
	k.with(func() { pods = slices.Collect(maps.Values(k.pods)) })
	return pods
}

// UseRealScalers runs the autoscaler's real core, or the program that CLUSTER_AUTOSCALER_BIN names, and the escalator
// that ESCALATOR_BIN names, if it is set.
func (k *Kubelet) UseRealScalers() { k.with(func() { k.real = true }) }

// HoldOldPods keeps replaced and deleted pods running, as a slow shutdown would.
func (k *Kubelet) HoldOldPods(hold bool) { k.with(func() { k.holdOld = hold }) }

// FailProbes has every pod count as unavailable, as in a crash loop.
func (k *Kubelet) FailProbes(fail bool) { k.with(func() { k.unready = fail }) }

// Starts counts the pods that have been started.
func (k *Kubelet) Starts() (starts int) {
	k.with(func() { starts = k.starts })
	return starts
}

// Err is what went wrong in the last round, such as a pod that admission refused.
func (k *Kubelet) Err() (err error) {
	k.with(func() { err = k.lastErr })
	return err
}

// Violations lists each time that a scaler started or stopped with a pool that was not marked.
func (k *Kubelet) Violations() (violations []string) {
	k.with(func() { violations = slices.Clone(k.violations) })
	return violations
}

func (k *Kubelet) sync(ctx context.Context, server *APIServer) error {
	var deployments appsv1.DeploymentList
	if err := server.List(ctx, &deployments,
		client.MatchingLabels{v1alpha1.ClusterNameLabel: k.cluster.Name}); err != nil {
		return err
	}
	current := map[*pod]bool{}
	for i := range deployments.Items {
		for replica := range *deployments.Items[i].Spec.Replicas {
			running, err := k.ensurePod(ctx, server, &deployments.Items[i], replica)
			if err != nil {
				return err
			}
			current[running] = true
		}
	}
	var hold, unready bool
	k.with(func() { hold, unready = k.holdOld, k.unready })
	for _, old := range k.running() {
		if old.server == server && !current[old] && !hold {
			if err := k.stopPod(ctx, old); err != nil {
				return err
			}
		}
	}
	for i := range deployments.Items {
		deployment := &deployments.Items[i]
		if status := statusOf(deployment, unready); !equality.Semantic.DeepEqual(status, deployment.Status) {
			deployment.Status = status
			if err := server.Status().Update(ctx, deployment); err != nil {
				return err
			}
		}
	}
	return nil
}

// statusOf is like the real controller's: the counts leave out pods that are shutting down, and a rollout that has
// finished stays so when its pod fails.
func statusOf(deployment *appsv1.Deployment, unready bool) appsv1.DeploymentStatus {
	n := *deployment.Spec.Replicas
	status := appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Replicas: n, UpdatedReplicas: n}
	progress := appsv1.DeploymentCondition{
		Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "ReplicaSetUpdated",
	}
	if !unready {
		status.ReadyReplicas, status.AvailableReplicas, progress.Reason = n, n, "NewReplicaSetAvailable"
	} else if deployment.Status.ObservedGeneration == deployment.Generation && len(deployment.Status.Conditions) > 0 {
		progress = deployment.Status.Conditions[0]
	}
	status.Conditions = []appsv1.DeploymentCondition{progress}
	return status
}

func (k *Kubelet) ensurePod(
	ctx context.Context, server *APIServer, deployment *appsv1.Deployment, replica int32,
) (*pod, error) {
	template := deployment.Spec.Template
	for _, running := range k.running() {
		if running.deployment == string(deployment.UID) && running.replica == replica &&
			equality.Semantic.DeepEqual(running.template, template) {
			return running, nil
		}
	}
	started := &pod{server: server, template: template, deployment: string(deployment.UID), tick: make(chan struct{}, 1),
		replica: replica, object: &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: deployment.Namespace, Name: deployment.Name + "-" + rand.String(5), Labels: template.Labels,
				Annotations: template.Annotations,
			},
			Spec: *template.Spec.DeepCopy(),
		}}
	if err := server.Create(ctx, started.object); err != nil {
		return nil, err
	}
	if err := k.start(ctx, started); err != nil {
		return nil, errors.Join(err, server.Delete(ctx, started.object))
	}
	return started, nil
}

func (k *Kubelet) start(ctx context.Context, p *pod) error {
	p.order = k.Starts()
	if err := k.run(ctx, p); err != nil {
		return err
	}
	k.checkMarks(ctx, p, "started")
	k.with(func() { k.pods[p.object.Name], k.starts = p, k.starts+1 })
	return nil
}

// standsBy reports whether an older pod of the same template runs, which would hold the lease.
func (k *Kubelet) standsBy(p *pod) bool {
	return slices.ContainsFunc(k.running(), func(other *pod) bool {
		return other.order < p.order && other.deployment == p.deployment &&
			maps.Equal(other.template.Labels, p.template.Labels) &&
			maps.Equal(other.template.Annotations, p.template.Annotations) &&
			equality.Semantic.DeepEqual(other.container(), p.container())
	})
}

func (k *Kubelet) stopPod(ctx context.Context, p *pod) error {
	k.checkMarks(ctx, p, "stopped")
	p.stop()
	if err := p.server.Delete(ctx, p.object, client.GracePeriodSeconds(0)); client.IgnoreNotFound(err) != nil {
		return err
	}
	k.with(func() { delete(k.pods, p.object.Name) })
	return nil
}

// checkMarks goes by the groups in the scaler's real configuration, not by anything that the operator says of it.
func (k *Kubelet) checkMarks(ctx context.Context, scaler *pod, moment string) {
	var pools clusterv1.MachinePoolList
	if k.cluster.bed.Management.List(ctx, &pools, client.InNamespace(k.cluster.Name)) != nil {
		return
	}
	for _, pool := range pools.Items {
		_, marked := pool.Annotations[clusterv1.ReplicasManagedByAnnotation]
		group := pool.Spec.Template.Spec.InfrastructureRef.Name
		// Only on AWS do the pod's arguments name a group as the pool does.
		listed := slices.Contains(strings.Fields(scaler.template.Annotations["scalerbinding.dev/pools"]),
			"MachinePool/"+pool.Name)
		// A copy of a pool names a group whose provider follows the original.
		copied := slices.ContainsFunc(pools.Items, func(other clusterv1.MachinePool) bool {
			return other.Spec.Template.Spec.InfrastructureRef.Name == group &&
				other.CreationTimestamp.Before(&pool.CreationTimestamp)
		})
		if !marked &&
			(scaler.knows(group) && !copied || listed && !slices.Contains(scaler.flags("cloud-provider"), "clusterapi")) {
			k.with(func() {
				k.violations = append(k.violations,
					fmt.Sprintf("pod %s %s with the unmarked pool %s", scaler.object.Name, moment, pool.Name))
			})
		}
	}
}

func (p *pod) container() *corev1.Container { return &p.template.Spec.Containers[0] }

// flags returns each value of one of the container's flags.
func (p *pod) flags(name string) []string {
	var values []string
	for _, arg := range p.container().Args {
		if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
			values = append(values, value)
		}
	}
	return values
}

func (p *pod) knows(group string) bool {
	return strings.Contains(p.config, `"`+group+`"`) ||
		slices.ContainsFunc(p.flags("nodes"), func(nodes string) bool { return strings.HasSuffix(nodes, ":"+group) })
}

// allows reports whether the pod knows a group, and was given no maximum for it that is under size.
func (p *pod) allows(group string, size int32) bool {
	return p.knows(group) && !slices.ContainsFunc(p.flags("nodes"), func(nodes string) bool {
		parts := strings.SplitN(nodes, ":", 3)
		maximum, _ := strconv.Atoi(parts[1])
		return parts[2] == group && int(size) > maximum
	})
}
