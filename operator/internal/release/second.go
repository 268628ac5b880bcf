package release

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// A cluster may have two autoscalers, one for each mode. Each is a release of its own, and the other is its sibling.
// This file has what they must not share, and transfer.go which of them serves a binding.

// secondNamespace holds a second autoscaler's Lease, status and priorities. No flag renames the last, so other names
// in the first's namespace would not do.
func secondNamespace(key membership.Key) string { return "scalerbinding" + key.Suffix() }

// leaseNamespace is where in the workload cluster the scaler keeps its Lease, given where a first one would.
func (f *Facts) leaseNamespace(usual string) string {
	if f.Key.Second != "" {
		return secondNamespace(f.Key)
	}
	return usual
}

// modeOf is empty for a pool whose group is not known yet.
func modeOf(pool scalers.Pool) v1alpha1.Mode {
	switch pool.Group.Cloud {
	case "":
		return ""
	case scalers.ClusterAPI:
		return v1alpha1.ModeClusterAPI
	}
	return v1alpha1.ModeCloud
}

// allowsSecond goes by the first of some profiles that sets the field. An autoscaler's own comes before its sibling's,
// which counts too because a freeze can change which of the two is the second.
func allowsSecond(profiles ...*v1alpha1.ScalerProfileSpec) bool {
	for _, profile := range profiles {
		if profile != nil && profile.ClusterAutoscaler.AllowSecondAutoscaler != nil {
			return *profile.ClusterAutoscaler.AllowSecondAutoscaler
		}
	}
	return false
}

// layersAllowSecond is allowsSecond for a profile that this release does not use, and so has not merged.
func layersAllowSecond(f *Facts, d *Decision, name string) bool {
	profiles := []*v1alpha1.ScalerProfileSpec{f.config.Profiles[name]}
	for _, layer := range slices.Backward(f.config.ClusterProfiles) {
		profiles = append(profiles, &layer.Spec.Profile)
	}
	if d.record != nil {
		profiles = append(profiles, d.record.Profile)
	}
	return allowsSecond(profiles...)
}

// siblingProfile is nil unless the cluster's other autoscaler is known to be installed.
func siblingProfile(f *Facts) *v1alpha1.ScalerProfileSpec {
	for _, sibling := range f.Siblings {
		if sibling.Deployed != nil && len(sibling.Deployed.Pools) > 0 {
			return sibling.Deployed.Profile
		}
	}
	return nil
}

// siblingRuns reports whether the cluster's other autoscaler is installed. Only a sibling that this process has not
// looked at is judged by the pods, which may be from a while ago.
func siblingRuns(f *Facts, d *Decision) (runs, byPods bool) {
	for _, sibling := range f.Siblings {
		if sibling.Deployed != nil && len(sibling.Deployed.Pools) > 0 {
			return true, false
		}
	}
	for key := range d.pods.siblings {
		if f.Siblings[key].Deployed == nil {
			return true, true
		}
	}
	return false, false
}

// checkSecond is for a profile that does not allow the two autoscalers that the cluster has or would have. Pools that
// are bound go on scaling, and the autoscaler that came second, or would come now, takes no new one.
func checkSecond(f *Facts, d *Decision) Action {
	runs, byPods := siblingRuns(f, d)
	if !runs || allowsSecond(d.setup.Profile, siblingProfile(f)) || f.Key.Second == "" && d.installed() {
		return nil
	}
	if byPods && !f.podsRead {
		return readPods(f, d)
	}
	advice := scalers.SecondAutoscalerAdvice
	if d.pacing.held && allowsSecond(d.pacing.wanted) {
		advice = "wait until ClusterScalerProfile " + d.pacing.Profile + " has rolled out the edit that allows a second"
	}
	for binding, request := range d.requests {
		if asked := poolOf(request); is[membership.Check](request) && modeOf(asked) != "" && !d.record.has(asked.Name) {
			d.refused[binding] = cmp.Or(d.refused[binding], problem.New(v1alpha1.ReasonScalerConflict,
				"the cluster has an autoscaler in another mode than this pool's %s; give all its bindings the same mode, or %s",
				modeOf(asked), advice))
		}
	}
	d.unallowed = problem.New(v1alpha1.ReasonScalerConflict,
		"this pool has the cluster's second autoscaler, which its profile does not allow, so it scales on but takes no "+
			"new pool; delete the bindings of one mode, or %s", advice)
	return nil
}

// dropCloudSettings takes what is meant for the Cloud autoscaler out of a profile that both may use. What is deployed
// already stays, so that allowing a second autoscaler does not restart the first.
func dropCloudSettings(f *Facts, d *Decision, first scalers.Pool) {
	if modeOf(first) != v1alpha1.ModeClusterAPI || d.setup.Profile == nil {
		return
	}
	if runs, _ := siblingRuns(f, d); !runs && f.Key.Second == "" && !allowsSecond(d.setup.Profile) {
		return
	}
	asked, deployed := d.setup.Profile.DeepCopy(), &v1alpha1.ScalerProfileSpec{}
	if d.setup.Profile = asked; d.record != nil && d.recordAt.InManagement() {
		deployed = d.record.spec()
	}
	// Such a profile speaks of the workload cluster's nodes.
	if asked.Placement == v1alpha1.PlacementWorkload {
		asked.Placement = ""
		keepIfSame(&asked.Scheduling, deployed.Scheduling)
		keepIfSame(&asked.Pod.Affinity, deployed.Pod.Affinity)
		keepIfSame(&asked.Pod.TopologySpreadConstraints, deployed.Pod.TopologySpreadConstraints)
	}
	// The host's network is a way to the node's role, and on it both autoscalers would want the same port.
	if ptr.Deref(asked.Pod.HostNetwork, false) && !ptr.Deref(deployed.Pod.HostNetwork, false) {
		asked.Pod.HostNetwork = nil
		keepIfSame(&asked.Pod.DNSPolicy, deployed.Pod.DNSPolicy)
	}
	credentials, had := &asked.ClusterAutoscaler.Credentials, &deployed.ClusterAutoscaler.Credentials
	keepCommon(&credentials.ServiceAccountAnnotations, had.ServiceAccountAnnotations)
	keepCommon(&credentials.PodLabels, had.PodLabels)
}

func keepIfSame[T any](edited *T, other T) {
	if !equality.Semantic.DeepEqual(*edited, other) {
		*edited = *new(T)
	}
}

// keepCommon leaves nil for an empty map, which has another digest.
func keepCommon[M ~map[K]V, K, V comparable](edited *M, other M) {
	maps.DeleteFunc(*edited, func(key K, value V) bool {
		theirs, found := other[key]
		return !found || theirs != value
	})
	if len(*edited) == 0 {
		*edited = nil
	}
}

// foreignLeaseNamespaces are where a Lease that is held would show a scaler that is not ours.
func foreignLeaseNamespaces(f *Facts, d *Decision) []string {
	usual := slices.Compact([]string{metav1.NamespaceSystem, workloadNamespace(d.setup.spec())})
	if f.Key.Second == "" {
		return usual
	}
	if runs, _ := siblingRuns(f, d); runs {
		first := f.Siblings[f.Key.First()].Deployed
		usual = slices.DeleteFunc(usual, func(namespace string) bool {
			return first == nil || namespace == workloadNamespace(first.Profile)
		})
	}
	return append(usual, secondNamespace(f.Key))
}

// siblingKnowing returns the other autoscaler, if a pod of that may know a pool.
func (s *ScalerPods) siblingKnowing(pool string) (membership.Key, bool) {
	for key, pools := range s.siblings {
		if pools.Has(pool) {
			return key, true
		}
	}
	return membership.Key{}, false
}
