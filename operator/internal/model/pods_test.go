package model

import (
	"fmt"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// scalerHost is the API server that has the scaler's release and pods.
func (w *world) scalerHost() *store {
	if w.strategy == clusterAPIMode {
		return w.management
	}
	return w.workload
}

func (w *world) deployment() *appsv1.Deployment {
	if w.strategy == clusterAPIMode {
		return named[*appsv1.Deployment](w.management.objects, clusterName+"-cluster-autoscaler"+w.scalerSuffix())
	}
	return named[*appsv1.Deployment](w.workload.objects, "cluster-autoscaler")
}

func (w *world) pods() []*corev1.Pod { return all[*corev1.Pod](w.scalerHost().objects) }

// current returns the pod that runs the Deployment's template, if there is one.
func (w *world) current() *corev1.Pod {
	if deployment := w.deployment(); deployment != nil {
		return named[*corev1.Pod](w.scalerHost().objects, podName(deployment))
	}
	return nil
}

func podName(deployment *appsv1.Deployment) string {
	return string(deployment.UID) + "-" + strconv.FormatInt(deployment.Generation, 10)
}

func (w *world) startPod() {
	w.observeOther()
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
	w.scalerHost().put(kubelet, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	// Like the real controller's, these counts leave out pods that are shutting down.
	edit(w.scalerHost(), kubelet, deployment.Name, func(d *appsv1.Deployment) {
		d.Status = appsv1.DeploymentStatus{
			ObservedGeneration: d.Generation, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1,
		}
	})
}

func (w *world) stopOldPods() {
	for _, pod := range w.pods() {
		if pod != w.current() {
			w.scalerHost().remove(kubelet, pod)
		}
	}
}

func (w *world) reportStatus() {
	pod := w.current()
	if pod == nil {
		return
	}
	document := "autoscalerStatus: Running\ntime: " + time.Now().UTC().Truncate(time.Minute).String() + "\nnodeGroups:\n"
	for _, name := range poolNames {
		if w.boundsOf(pod, name) == nil {
			continue
		}
		groupName := name
		if w.strategy == clusterAPIMode {
			groupName = "MachineDeployment/" + namespace + "/" + name
		}
		document += fmt.Sprintf("- {name: %s, health: {cloudProviderTarget: %d}}\n", groupName, w.cloud.size(name))
	}
	const name = "cluster-autoscaler-status"
	in := metav1.NamespaceSystem
	if w.second() != "" {
		in = "scalerbinding" + w.scalerSuffix()
	}
	if last := named[*corev1.ConfigMap](w.workload.objects, name); last == nil || last.Data["status"] != document {
		w.workload.put(theScaler, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: in, Name: name},
			Data:       map[string]string{"status": document},
		})
	}
}
