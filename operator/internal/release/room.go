package release

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// crowdedAfter gives the scheduler time to notice that a pod has gone.
const crowdedAfter = 10 * time.Second

// makeRoom keeps a rollout from waiting for ever for a node that only an old pod keeps the new one off.
func makeRoom(f *Facts, d *Decision) Action {
	r := &d.rollout
	if f.DryRun || !f.podsRead || !d.pods.crowded() {
		d.crowdedSince = time.Time{}
		return nil
	}
	d.crowdedSince = cmp.Or(d.crowdedSince, f.Now)
	if wait := d.crowdedSince.Add(crowdedAfter).Sub(f.Now); wait > 0 {
		d.requeue(wait)
	} else {
		r.stopOldPods, r.crowded = true, true
	}
	return nil
}

// stopsOnePod reports whether an old pod goes before its successor runs, since it holds the ports that this needs. It
// stays while the successor may never run: with a new image, or where Pod Security has yet to admit the host's network.
func stopsOnePod(d *Decision, image string) bool {
	return ptr.Deref(d.rollout.setup.spec().Pod.HostNetwork, false) && cmp.Or(d.found.Image, image) == image &&
		!slices.ContainsFunc(d.pods.pods, func(pod scalerPod) bool {
			return pod.started && !pod.terminating && (!pod.hostNetwork || !d.pods.rolledOut && pod.image != image)
		})
}

// crowded reports whether the scheduler turns away every pod of one revision for a reason that a running pod of another
// can be the cause of. If one has found a node and fails there, the old pod is the only scaler that works, and stays.
func (s *ScalerPods) crowded() bool {
	turnedAway := func(pod scalerPod) bool {
		return strings.HasPrefix(pod.obstacle, corev1.PodReasonUnschedulable) &&
			(strings.Contains(pod.obstacle, "free ports") || strings.Contains(pod.obstacle, "anti-affinity"))
	}
	has := func(matches func(scalerPod) bool) bool { return slices.ContainsFunc(s.pods, matches) }
	return !has(func(pod scalerPod) bool { return pod.terminating }) &&
		has(func(pod scalerPod) bool { return pod.started && (pod.hostNetwork || pod.repels) }) &&
		has(func(waiting scalerPod) bool {
			return turnedAway(waiting) &&
				!has(func(pod scalerPod) bool { return pod.revision == waiting.revision && !turnedAway(pod) })
		})
}
