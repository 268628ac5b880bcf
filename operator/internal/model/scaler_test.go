package model

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// The taints of cluster-autoscaler. It cordons a node along with the first.
const (
	deletionTaint  = "ToBeDeletedByClusterAutoscaler"
	candidateTaint = "DeletionCandidateOfClusterAutoscaler"
)

func tainted(node *corev1.Node, keys ...string) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return slices.Contains(keys, taint.Key) })
}

// argumentFor returns the one that gives a scaler a pool, in either mode.
func argumentFor(spec *corev1.PodSpec, name string) string {
	for _, arg := range spec.Containers[0].Args {
		if rest, found := strings.CutSuffix(arg, name); found &&
			(strings.HasPrefix(rest, "--nodes=") || strings.HasSuffix(rest, "/deployment-name=")) {
			return arg
		}
	}
	return ""
}

// knows reports whether a scaler has been given a pool, in a pod that runs or in one that is yet to start.
func (w *world) knows(name string) bool {
	deployment := w.deployment()
	return deployment != nil && argumentFor(&deployment.Spec.Template.Spec, name) != "" ||
		slices.ContainsFunc(w.pods(), func(pod *corev1.Pod) bool { return argumentFor(&pod.Spec, name) != "" })
}

// boundsOf returns those within which a pod scales a pool, or nil if it does not.
func (w *world) boundsOf(pod *corev1.Pod, name string) *bounds {
	arg := argumentFor(&pod.Spec, name)
	if nodes, found := strings.CutPrefix(arg, "--nodes="); found {
		parts := strings.Split(nodes, ":")
		minimum, _ := strconv.ParseInt(parts[0], 10, 32)
		maximum, _ := strconv.ParseInt(parts[1], 10, 32)
		return &bounds{int32(minimum), int32(maximum)}
	}
	target := w.pool(name)
	rule := v1alpha1.PoolLabel + "=" + target.Labels[v1alpha1.PoolLabel]
	if slices.ContainsFunc(pod.Spec.Containers[0].Args, func(arg string) bool { return strings.HasSuffix(arg, rule) }) {
		return target.bounds()
	}
	return nil
}

// scaledWithin returns the widest bounds of whatever scales a pool, even a pod that is shutting down, or nil.
func (w *world) scaledWithin(name string) *bounds {
	widest := w.cloud.groups[name].autoscaling
	for _, pod := range w.pods() {
		if within := w.boundsOf(pod, name); within != nil && (widest == nil || within.Max > widest.Max) {
			widest = within
		}
	}
	return widest
}

func (w *world) grow(name string) {
	const by = 2
	switch within := w.scaledWithin(name); {
	case within == nil:
	case w.strategy == clusterAPIMode:
		if *w.pool(name).replicas+by <= within.Max {
			w.editPool(theScaler, name, func(p *anyPool) { *p.replicas += by })
		}
	case w.cloud.size(name)+by > within.Max:
	case w.strategy == gke:
		// Pods that need one zone leave the pool uneven.
		zone := int(w.cloud.size(name)) % zones
		for range by {
			w.startMachine(name, zone)
		}
	default:
		w.resize(name, w.cloud.size(name)+by)
	}
}

// cordon starts the removal of a node, and names it. A node that the user has cordoned only becomes a candidate.
func (w *world) cordon(name string) (id string) {
	if w.scaledWithin(name) == nil {
		return ""
	}
	for _, m := range w.cloud.groups[name].machines {
		if !m.running() {
			continue
		}
		key := deletionTaint
		if tainted(w.node(m.name), usersTaint.Key) {
			key = candidateTaint
		}
		if !tainted(w.node(m.name), key) {
			edit(w.workload, theScaler, m.name, func(node *corev1.Node) {
				node.Spec.Unschedulable = true
				node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule})
			})
		}
		if key == deletionTaint {
			return m.name
		}
	}
	return ""
}

func (w *world) shrink(name string) {
	size, story := w.cloud.size(name), w.stories[name]
	switch within := w.scaledWithin(name); {
	case within == nil || size <= within.Min:
	case w.strategy.builtIn:
		story.floor = min(story.floor, size-1)
		w.resize(name, size-1)
	case w.strategy == clusterAPIMode && *w.pool(name).replicas == 0:
	default:
		if id := w.cordon(name); id != "" {
			if w.terminate(name, id, true); w.strategy == clusterAPIMode {
				w.editPool(theScaler, name, func(p *anyPool) { *p.replicas-- })
			}
		}
	}
}
