package model

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

const (
	// longestProviderPass is what the handover period is there to outwait.
	longestProviderPass = handoverPeriod - 2*time.Second
	// resync is the longest that the provider leaves an agent pool alone.
	resync = 25 * time.Second

	agentPoolGroup = "example.com"
)

// agentPool is the provider's object for a group that the cloud can scale by itself.
type agentPool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	// Scaling is nil while autoscaling is to be off.
	Scaling *bounds `json:"scaling,omitempty"`
	// The rest is what the provider last heard from the cloud.
	Count    int32   `json:"count"`
	InZones  []int32 `json:"inZones"`
	Updating bool    `json:"updating"`
}

func (a *agentPool) DeepCopyObject() runtime.Object {
	copied := &agentPool{ObjectMeta: *a.DeepCopy(), Count: a.Count, InZones: slices.Clone(a.InZones), Updating: a.Updating}
	if a.Scaling != nil {
		copied.Scaling = new(*a.Scaling)
	}
	return copied
}

func (w *world) agentPool(name string) *agentPool {
	return named[*agentPool](w.management.objects, name)
}

func (w *world) installAgentPoolCRD() {
	w.management.put(user, &metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{Kind: crdKey.kind},
		ObjectMeta: metav1.ObjectMeta{
			Name: "agentpools." + agentPoolGroup, Labels: map[string]string{clusterv1.GroupVersion.String(): "v1"},
		},
	})
}

// createAgentPool gives pool b autoscaling of the user's, for an unbind to restore.
func (w *world) createAgentPool(name string) {
	created := &agentPool{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Count: w.cloud.size(name)}
	if name == "b" {
		created.Scaling = &bounds{Min: 1, Max: 4}
	}
	w.management.remove(user, created)
	w.management.put(user, created)
}

// providerPass is a reconcile of the provider's that has read a pool and its group, and has yet to act.
type providerPass struct {
	began          time.Time
	marked         bool
	replicas, size int32
	scaling        *bounds
	inZones        [zones]int32
	// These are the story's, as they were when the pool was read.
	handedBack bool
	floor      int32
}

func (w *world) beginProviderPass(name string) {
	story, target := w.stories[name], w.pool(name)
	if story.providerPass != nil {
		return
	}
	story.providerPass = &providerPass{
		began: time.Now(), marked: target.marked(), size: w.cloud.size(name),
		handedBack: story.handedBack, floor: story.floor,
	}
	story.providerPass.replicas = max(0, *target.replicas-int32(len(w.waiting(name))))
	if w.strategy.builtIn {
		story.providerPass.scaling, story.providerPass.inZones = w.agentPool(name).Scaling, w.inZones(name, w.moment+1)
	}
}

// finishProviderPass acts on what was read, with no lock, as CAPA and CAPZ do.
func (w *world) finishProviderPass(name string) {
	pass := w.stories[name].providerPass
	w.stories[name].providerPass = nil
	switch {
	case pass == nil:
	case w.strategy == aks:
		w.syncAgentPool(name, pass)
	case w.strategy == gke:
		w.syncGKE(name, pass)
	case w.strategy == rosa:
		w.syncROSA(name, pass)
	case pass.replicas == pass.size:
	case pass.marked:
		w.editPool(provider, name, func(p *anyPool) { *p.replicas = pass.size })
	default:
		w.judgeResize(name, pass, pass.replicas)
		w.resize(name, pass.replicas)
	}
}

func (w *world) runProvider(name string) {
	w.beginProviderPass(name)
	w.finishProviderPass(name)
}

// syncAgentPool has the cloud meet the bounds, or with autoscaling off the replicas, and then reports back.
func (w *world) syncAgentPool(name string, pass *providerPass) {
	size, reported := pass.replicas, pass.size
	if pass.scaling != nil {
		size = max(pass.scaling.Min, min(w.cloud.size(name), pass.scaling.Max))
	}
	if pass.scaling == nil || size != w.cloud.size(name) {
		reported = size
	}
	w.judgeResize(name, pass, size)
	w.cloud.groups[name].autoscaling, w.stories[name].synced = pass.scaling, time.Now()
	w.resize(name, size)
	edit(w.management, provider, name, func(a *agentPool) { a.Count = reported })
	w.editPool(provider, name, func(p *anyPool) {
		if delete(p.Annotations, clusterv1.ReplicasManagedByAnnotation); pass.scaling != nil {
			p.Annotations[clusterv1.ReplicasManagedByAnnotation], *p.replicas = "aks", reported
		}
	})
}

// tickProvider does what waits for no step. Cluster API itself follows a MachineDeployment's replicas at once.
func (w *world) tickProvider(name string) {
	switch story := w.stories[name]; {
	case story.providerPass != nil:
		if time.Since(story.providerPass.began) >= longestProviderPass {
			w.finishProviderPass(name)
		}
	case w.strategy == clusterAPIMode, w.strategy.builtIn && w.providerIsDue(name):
		w.runProvider(name)
	}
}
