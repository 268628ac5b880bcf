package release

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// This file plays the chart, the Deployment controller, the kubelet and the scaler's process, one step at a time.

type runningPod struct {
	corev1.Pod
	at    Location
	pools []scalers.Pool
	works bool
}

// statusDocument says how the scaler's heartbeat departs from a good one.
type statusDocument struct {
	absent bool
	age    time.Duration
	state  string
	// written, if set, is when it was last written.
	written time.Time
	// cluster is the YAML of its health, and groups has the YAML that follows a group's name, or "absent".
	cluster string
	groups  map[string]string
}

// deploy writes the Deployment, whose controller has yet to notice.
func (w *world) deploy(at Location, chart string, values *Values) {
	deployment := w.deployments[at]
	if deployment == nil {
		w.started++
		deployment = &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{
			Namespace: at.Namespace, Name: at.Name, Labels: values.Runtime.Labels, UID: types.UID(fmt.Sprint(w.started)),
		}}
		w.deployments[at] = deployment
	}
	container := corev1.Container{Name: chart, Image: values.Runtime.Image, Args: values.Args}
	spec := appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: values.Runtime.Labels, Annotations: values.Runtime.PodAnnotations},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container}, HostNetwork: values.Runtime.HostNetwork},
	}}
	if values.Runtime.StopOldPods {
		spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{}
	}
	if !reflect.DeepEqual(spec, deployment.Spec) {
		deployment.Spec = spec
		deployment.Generation++
	}
}

// rollOut replaces the pods with one that works.
func (w *world) rollOut() {
	w.startPod()
	w.endPods()
}

// startPod starts one that works, and the others begin to terminate.
func (w *world) startPod() {
	w.terminate(func(*runningPod) bool { return true })
	w.addPod(corev1.PodStatus{}, true)
}

// stall starts a pod that does not work. An old one that works runs on, unless the Deployment says that it is to stop.
func (w *world) stall(status corev1.PodStatus) {
	w.pods = slices.DeleteFunc(w.pods, func(pod *runningPod) bool { return !pod.works })
	w.terminate(func(pod *runningPod) bool { return w.deployments[pod.at].Spec.Strategy.RollingUpdate != nil })
	w.addPod(status, false)
}

// crash makes the pod of a finished rollout stop working.
func (w *world) crash(status corev1.PodStatus) {
	w.pods[0].Status, w.pods[0].works = status, false
	w.deployments[w.pods[0].at].Status.AvailableReplicas = 0
}

func (w *world) terminate(matches func(*runningPod) bool) {
	for _, pod := range w.pods {
		if matches(pod) {
			pod.DeletionTimestamp = &metav1.Time{Time: w.now}
		}
	}
}

func (w *world) endPods() {
	w.pods = slices.DeleteFunc(w.pods, func(pod *runningPod) bool { return pod.DeletionTimestamp != nil })
}

func (w *world) addPod(status corev1.PodStatus, works bool) {
	for at, last := range w.revisions {
		deployment := w.deployments[at]
		template := deployment.Spec.Template.DeepCopy()
		template.Namespace, template.Name = at.Namespace, fmt.Sprintf("revision-%d", deployment.Generation)
		pod := corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec, Status: status}
		w.pods = append(w.pods, &runningPod{Pod: pod, at: at, pools: last.values.Record.Pools, works: works})

		progress := appsv1.DeploymentCondition{Type: appsv1.DeploymentProgressing, Reason: "ReplicaSetUpdated"}
		if works {
			progress.Reason = "NewReplicaSetAvailable"
		}
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: deployment.Generation, UpdatedReplicas: 1, Conditions: []appsv1.DeploymentCondition{progress},
		}
		for _, pod := range w.pods {
			if pod.at == at && pod.DeletionTimestamp == nil {
				if deployment.Status.Replicas++; pod.works {
					deployment.Status.AvailableReplicas++
				}
			}
		}
	}
}

// heartbeat is what the release's oldest pod that works has written.
func (w *world) heartbeat(like client.Object) client.Object {
	at := slices.IndexFunc(w.pods, func(pod *runningPod) bool {
		return pod.works && pod.DeletionTimestamp == nil && membership.KeyOf(pod.Labels) == w.key
	})
	if at < 0 || w.status.absent {
		return nil
	}
	written := cmp.Or(w.status.written, w.now.Add(-w.status.age))
	if _, isLease := like.(*coordinationv1.Lease); isLease {
		return new(leaseHeldSince(written))
	}
	text := fmt.Sprintf("time: %s\nautoscalerStatus: %s\nclusterWide: {health: {%s}}\nnodeGroups:\n",
		written, w.status.state, w.status.cluster)
	for _, entry := range w.pods[at].pools {
		if given := w.status.groups[entry.Group.Name]; given != "absent" {
			usual := fmt.Sprintf("health: {minSize: %d, maxSize: %d}", entry.Min, entry.Max)
			text += fmt.Sprintf("- {name: %s, %s}\n", entry.Group.Name, cmp.Or(given, usual))
		}
	}
	return &corev1.ConfigMap{Data: map[string]string{"status": text}}
}

func leaseHeldSince(renewed time.Time) coordinationv1.Lease {
	return coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "cluster-autoscaler"},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("someone"), RenewTime: &metav1.MicroTime{Time: renewed}},
	}
}
