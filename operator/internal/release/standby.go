package release

import (
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// shortfall is a state of a Deployment that has one of its two pods. The pods are read once for each, since a cluster
// with one node stays that way.
type shortfall struct {
	deployment version
	leader     string
}

// checkStandby looks into a scaler that seems to work with only one of its two pods. That is enough, unless the one is
// the standby: it passes its probes, and the Lease stays fresh for a while after the leader has exited.
func checkStandby(f *Facts, d *Decision) Action {
	deployment := f.deployments[d.setup.at]
	if ptr.Deref(d.setup.spec().Replicas, 1) < 2 || f.DryRun || !d.converged || d.health.Problem != nil ||
		deployment == nil || deployment.Status.AvailableReplicas != 1 {
		d.shortfall = shortfall{}
		return nil
	}
	seen := shortfall{deployment: versionOf(deployment)}
	if lease, isLease := ptr.Deref(f.heartbeat, nil).(*coordinationv1.Lease); isLease {
		seen.leader = ptr.Deref(lease.Spec.HolderIdentity, "")
	}
	if seen != d.shortfall {
		if next := readPods(f, d); next != nil {
			return next
		}
		d.shortfall = seen
	}
	cause, _ := rolloutFailure(d, deployment)
	if slices.ContainsFunc(d.pods.pods, func(pod scalerPod) bool {
		return pod.obstacle != "" && strings.HasSuffix(pod.name, "/"+seen.leader)
	}) {
		d.health.Problem = problem.New(v1alpha1.ReasonScalerStale,
			"the leading pod of Deployment %s has stopped working%s; describe it, and read its log", d.setup.at, cause)
		adviseOnIdentity(f, d)
		return nil
	}
	d.noStandby = problem.New(v1alpha1.ReasonNoStandby,
		"only one of the two pods of Deployment %s is available%s; if this lasts, describe the other, or set the "+
			"profile's replicas to 1", d.setup.at, cause)
	return nil
}
