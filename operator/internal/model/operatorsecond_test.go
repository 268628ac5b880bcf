package model

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	// theSecond is the second autoscaler's name in the queue.
	theSecond = "second"
	// otherBinding has the first autoscaler. It exists only as a request, and its scaler gets no pod.
	otherBinding = "other"
)

// comeSecond gives the cluster an autoscaler in the other mode, so that every promise is asked of a second one.
func (w *world) comeSecond() {
	profile := &v1alpha1.ScalerProfile{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}}
	profile.Spec.ClusterAutoscaler.AllowSecondAutoscaler = new(true)
	w.management.put(user, profile)
	w.kill()
}

// second returns the mode of the pools' autoscaler, if that came second.
func (w *world) second() v1alpha1.Mode {
	switch {
	case named[*v1alpha1.ScalerProfile](w.management.objects, "default") == nil:
		return ""
	case w.strategy == clusterAPIMode:
		return v1alpha1.ModeClusterAPI
	}
	return v1alpha1.ModeCloud
}

func (w *world) scalerSuffix() string { return releaseKey.SecondIn(w.second()).Suffix() }

func (o *operator) joinOther(requests *membership.Store) {
	cloud, joins := map[v1alpha1.Mode]scalers.Cloud{
		v1alpha1.ModeCloud: scalers.ClusterAPI, v1alpha1.ModeClusterAPI: scalers.AWS,
	}[o.world.second()]
	if joins {
		requests.Submit(releaseKey, otherBinding, membership.Join{
			Profile: membership.Profile{Name: "default"},
			Pool: scalers.Pool{
				Binding: otherBinding, Name: "MachinePool/" + otherBinding, Max: 1,
				Group: scalers.Group{Cloud: cloud, Name: otherBinding, Label: otherBinding},
			},
		})
	}
}

// observeOther ends the first autoscaler's rollout, which a Leave may wait for.
func (w *world) observeOther() {
	host := map[*store]*store{w.management: w.workload, w.workload: w.management}[w.scalerHost()]
	for _, deployment := range all[*appsv1.Deployment](host.objects) {
		if deployment.Status.ObservedGeneration != deployment.Generation {
			edit(host, kubelet, deployment.Name, func(d *appsv1.Deployment) { d.Status.ObservedGeneration = d.Generation })
		}
	}
}
