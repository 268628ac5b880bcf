package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// The field managers of those who act beside the operator.
const (
	user     = "user"
	git      = "git"
	provider = "provider"
	kubelet  = "kubelet"
)

// longestProviderPass is what the handover period is there to outwait.
const longestProviderPass = handoverPeriod - 2*time.Second

// providerPass is a reconcile of the provider's that has read a pool and its group, and has yet to act.
type providerPass struct {
	began          time.Time
	marked         bool
	replicas, size int32
	// handedBack is the story's, as it was when the pool was read.
	handedBack bool
}

func (w *world) pool(name string) *pool.Pool {
	return pool.From(named[*clusterv1.MachinePool](w.management.objects, name))
}

func (w *world) editPool(manager, name string, change func(*clusterv1.MachinePool)) {
	edit(w.management, manager, name, change)
}

// createPool replaces any pool of that name, and its group.
func (w *world) createPool(name string) {
	const size = 3
	created := &clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	created.Spec.ClusterName, created.Spec.Replicas = clusterName, new(int32(size))
	created.Spec.Template.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{APIGroup: infrastructure.Group, Kind: infrastructure.Kind, Name: name}
	next := &story{}
	if last := w.stories[name]; last != nil {
		next = &story{stripped: true, orphanedBy: last.orphanedBy, noteErased: last.noteErased || noted(w.pool(name))}
	}
	w.stories[name] = next
	w.management.remove(user, created)
	w.cloud.with(func() { w.cloud.groups[name] = &group{sizes: []sized{{size, time.Now()}}, tags: map[string]string{}} })
	w.management.put(user, created)
}

func (w *world) beginProviderPass(name string) {
	if story, target := w.stories[name], w.pool(name); story.providerPass == nil {
		story.providerPass = &providerPass{
			began: time.Now(), marked: target.Marked(), replicas: target.Replicas(), size: w.cloud.size(name), handedBack: story.handedBack,
		}
	}
}

// finishProviderPass acts on what was read, with no lock, as CAPA does.
func (w *world) finishProviderPass(name string) {
	pass := w.stories[name].providerPass
	w.stories[name].providerPass = nil
	switch {
	case pass == nil || pass.replicas == pass.size:
	case pass.marked:
		w.editPool(provider, name, func(p *clusterv1.MachinePool) { p.Spec.Replicas = &pass.size })
	default:
		w.judgeResize(name, pass)
		w.cloud.resize(name, pass.replicas)
	}
}

// dropReplicas does what Cluster API's webhook does when a manifest stops setting the field.
func dropReplicas(p *clusterv1.MachinePool) {
	replicas := 1
	minimum, minErr := strconv.Atoi(p.Annotations[clusterv1.AutoscalerMinSizeAnnotation])
	maximum, maxErr := strconv.Atoi(p.Annotations[clusterv1.AutoscalerMaxSizeAnnotation])
	if minErr == nil && maxErr == nil {
		replicas = max(minimum, min(int(*p.Spec.Replicas), maximum))
	}
	p.Spec.Replicas = new(int32(replicas))
}

func (w *world) deployment() *appsv1.Deployment {
	return named[*appsv1.Deployment](w.workload.objects, "cluster-autoscaler")
}

// current returns the pod that runs the Deployment's template, if there is one.
func (w *world) current() *corev1.Pod {
	deployment := w.deployment()
	for _, pod := range all[*corev1.Pod](w.workload.objects) {
		if deployment != nil && pod.Name == podName(deployment) {
			return pod
		}
	}
	return nil
}

func podName(deployment *appsv1.Deployment) string {
	return string(deployment.UID) + "-" + strconv.FormatInt(deployment.Generation, 10)
}

func (w *world) startPod() {
	deployment := w.deployment()
	if deployment == nil || w.current() != nil {
		return
	}
	// A provider says nothing when it has seen the mark, so no operator can guard against a pass that began before the
	// mark and outlasts the start of a pod.
	for _, name := range poolNames {
		if pass := w.stories[name].providerPass; pass != nil && !pass.marked {
			w.finishProviderPass(name)
		}
	}
	template := deployment.Spec.Template.DeepCopy()
	template.Namespace, template.Name = deployment.Namespace, podName(deployment)
	w.workload.put(kubelet, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	// Like the real controller's, these counts leave out pods that are shutting down.
	edit(w.workload, kubelet, deployment.Name, func(d *appsv1.Deployment) {
		d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}
	})
}

func (w *world) stopOldPods() {
	for _, pod := range all[*corev1.Pod](w.workload.objects) {
		if pod != w.current() {
			w.workload.remove(kubelet, pod)
		}
	}
}

// maximaOf reads a scaler's arguments: the maximum of each group that it knows.
func maximaOf(spec *corev1.PodSpec) map[string]int32 {
	maxima := map[string]int32{}
	for _, arg := range spec.Containers[0].Args {
		if nodes, found := strings.CutPrefix(arg, "--nodes="); found {
			parts := strings.Split(nodes, ":")
			maximum, _ := strconv.Atoi(parts[1])
			maxima[parts[2]] = int32(maximum)
		}
	}
	return maxima
}

// scale has any pod that knows a group resize it, even one that is shutting down.
func (w *world) scale(name string, by int32) {
	for _, pod := range all[*corev1.Pod](w.workload.objects) {
		maximum, known := maximaOf(&pod.Spec)[name]
		if size := w.cloud.size(name) + by; known && size >= 0 && (by < 0 || size <= maximum) {
			w.cloud.resize(name, size)
			return
		}
	}
}

func (w *world) reportStatus() {
	pod := w.current()
	if pod == nil {
		return
	}
	document := "autoscalerStatus: Running\ntime: " + time.Now().UTC().Truncate(time.Minute).String() + "\nnodeGroups:\n"
	for _, name := range slices.Sorted(maps.Keys(maximaOf(&pod.Spec))) {
		document += fmt.Sprintf("- {name: %s, health: {cloudProviderTarget: %d}}\n", name, w.cloud.size(name))
	}
	const name = "cluster-autoscaler-status"
	if last := named[*corev1.ConfigMap](w.workload.objects, name); last == nil || last.Data["status"] != document {
		w.workload.put(kubelet, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: name}, Data: map[string]string{"status": document}})
	}
}
