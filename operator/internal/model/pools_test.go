package model

import (
	"encoding/json"
	"maps"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// The field managers of all who write.
const (
	theOperator = "scalerbinding"
	theScaler   = "scaler"
	user        = "user"
	git         = "git"
	provider    = "provider"
	kubelet     = "kubelet"
)

// What the user has put on each pool, group and first Node. The operator adds its own labels to that annotation.
var (
	usersAnnotations = map[string]string{"capacity.cluster-autoscaler.kubernetes.io/labels": "team=data"}
	usersLabels      = map[string]string{"team": "data"}
	usersTags        = map[string]string{"team": "data"}
	usersTaint       = corev1.Taint{Key: "example.com/maintenance", Effect: corev1.TaintEffectNoSchedule}
)

// anyPool points into a MachinePool or a MachineDeployment.
type anyPool struct {
	*metav1.ObjectMeta
	object   client.Object
	replicas *int32
}

// asPool returns nil for any other object.
func asPool(object client.Object) *anyPool {
	switch typed := object.(type) {
	case *clusterv1.MachinePool:
		return &anyPool{&typed.ObjectMeta, object, typed.Spec.Replicas}
	case *clusterv1.MachineDeployment:
		return &anyPool{&typed.ObjectMeta, object, typed.Spec.Replicas}
	}
	return nil
}

func (p *anyPool) marked() bool { return p.Annotations[clusterv1.ReplicasManagedByAnnotation] != "" }

func (p *anyPool) labelled() bool { return p.Labels[v1alpha1.PoolLabel] != "" }

func (p *anyPool) claimed() bool { return p.Annotations[v1alpha1.ClaimAnnotation] != "" }

// noted reports the note that the scaler is to let go of the pool.
func (p *anyPool) noted() bool { return p.Annotations[v1alpha1.OrphanedAnnotation] != "" }

// holder names the binding in the claim, if there is one.
func (p *anyPool) holder() string {
	var claim struct{ Binding string }
	if json.Unmarshal([]byte(p.Annotations[v1alpha1.ClaimAnnotation]), &claim) != nil {
		return ""
	}
	return claim.Binding
}

// bounds returns those in Cluster API's annotations, or nil.
func (p *anyPool) bounds() *bounds {
	minimum, minErr := strconv.ParseInt(p.Annotations[clusterv1.AutoscalerMinSizeAnnotation], 10, 32)
	maximum, maxErr := strconv.ParseInt(p.Annotations[clusterv1.AutoscalerMaxSizeAnnotation], 10, 32)
	if minErr != nil || maxErr != nil {
		return nil
	}
	return &bounds{int32(minimum), int32(maximum)}
}

func (w *world) pool(name string) *anyPool {
	return asPool(w.management.objects.get(objectKey{string(w.strategy.poolKind), namespace, name}))
}

func (w *world) editPool(manager, name string, change func(*anyPool)) {
	changed := asPool(copyOf(w.pool(name).object))
	change(changed)
	w.management.put(manager, changed.object)
}

// createPool replaces any pool of that name, and its group.
func (w *world) createPool(name string) {
	const size = 3
	next := &story{}
	if last, old := w.stories[name], w.pool(name); old != nil {
		next.stripped, next.leftRunning = true, last.leftRunning
		next.orphanedBy, next.noteErased = last.orphanedBy, last.noteErased || old.noted()
		w.management.remove(user, old.object)
		w.removeMachines(name, func(machine) bool { return true })
	}
	w.stories[name] = next
	w.cloud.with(func() { w.cloud.groups[name] = &group{tags: maps.Clone(usersTags), initialNodeCount: size / zones} })
	w.resize(name, size)
	edit(w.workload, user, w.cloud.groups[name].machines[0].name, func(node *corev1.Node) {
		node.Spec.Unschedulable, node.Spec.Taints = true, []corev1.Taint{usersTaint}
	})
	if w.strategy.builtIn {
		w.createAgentPool(name)
	}

	meta := metav1.ObjectMeta{
		Namespace: namespace, Name: name, Annotations: maps.Clone(usersAnnotations), Labels: maps.Clone(usersLabels),
	}
	var template clusterv1.MachineTemplateSpec
	template.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: "infrastructure.cluster.x-k8s.io", Kind: w.strategy.infrastructure, Name: name,
	}
	if w.strategy.poolKind == v1alpha1.PoolKindMachineDeployment {
		spec := clusterv1.MachineDeploymentSpec{ClusterName: clusterName, Replicas: new(int32(size)), Template: template}
		w.management.put(user, &clusterv1.MachineDeployment{ObjectMeta: meta, Spec: spec})
	} else {
		spec := clusterv1.MachinePoolSpec{ClusterName: clusterName, Replicas: new(int32(size)), Template: template}
		w.management.put(user, &clusterv1.MachinePool{ObjectMeta: meta, Spec: spec})
	}
}

// chooseSize writes replicas as someone who means it, so that what follows is not the operator's doing.
func (w *world) chooseSize(name string, replace bool) {
	story := w.stories[name]
	story.handedBack, story.floor, story.chosen = false, 0, w.moment
	w.editPool(git, name, func(p *anyPool) {
		if *p.replicas = 2; replace {
			p.Annotations, p.Labels = maps.Clone(usersAnnotations), maps.Clone(usersLabels)
		}
	})
}

// dropReplicas does what Cluster API's webhook does when a manifest stops setting the field.
func (w *world) dropReplicas(name string) {
	w.editPool(git, name, func(p *anyPool) {
		if within := p.bounds(); within != nil {
			*p.replicas = max(within.Min, min(*p.replicas, within.Max))
		} else {
			*p.replicas = 1
		}
	})
}
