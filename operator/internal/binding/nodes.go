package binding

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// cordonsKnown reports whether it is known which nodes the stopped scaler has left cordoned, or else why not. Only a
// read from after its last act shows which instances it has already terminated.
func cordonsKnown(f *Facts, d *Decision) (bool, *problem.Problem) {
	if !readSince(f, d, d.Timers.scalerStopped) || f.group.Reading.State == nil {
		return false, sizeUnknown(f, d)
	}
	return f.group.Unreachable == nil, f.group.Unreachable
}

// uncordonNodes is for a scaler that has stopped. It does not wait. The cache may lack the scaler's last acts, so it
// serves only to show that a pool which has been seen to needs no second look.
func uncordonNodes(f *Facts, d *Decision) Action {
	if known, _ := cordonsKnown(f, d); !known || d.Timers.uncordoned && len(cordonedNodes(f, &f.group)) == 0 {
		return nil
	}
	next := uncordon(f, &f.group)
	d.Timers.uncordoned = next == nil
	return next
}

// uncordon removes the scaler's taints from a group's nodes that are not terminating.
func uncordon(f *Facts, g *Group) Action {
	switch updates := cordonedNodes(f, g); {
	case f.External:
		return nil // That scaler has not been stopped, and its taints are its own.
	case !g.nodesListed:
		return ListNodes{Group: g, Machines: !g.polled}
	case g.uncordoned || len(updates) == 0:
		return nil
	case g.polled && g.Spec.Terminating != nil && g.terminating == nil:
		return ReadTerminating{Group: g}
	default:
		return UncordonNodes{Nodes: updates, group: g, Why: "Uncordoned a node that the stopped scaler was removing"}
	}
}

func cordonedNodes(f *Facts, g *Group) (updates []NodeUpdate) {
	for _, node := range g.Nodes {
		after := withoutTaints(node, &f.Traits)
		if after != nil && !g.terminating.Has(strings.ToLower(node.Spec.ProviderID)) {
			updates = append(updates, NodeUpdate{Before: node, After: after})
		}
	}
	return updates
}

// withoutTaints returns a node without a scaler's taints and the cordon that came with them, or nil if it has none.
// Anyone else's cordon stays.
func withoutTaints(node *corev1.Node, scaler *scalers.Traits) *corev1.Node {
	theirs := func(taint corev1.Taint) bool { return slices.Contains(scaler.Taints, taint.Key) }
	if !slices.ContainsFunc(node.Spec.Taints, theirs) {
		return nil
	}
	clean := node.DeepCopy()
	if slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == scaler.CordonTaint }) {
		clean.Spec.Unschedulable = false
	}
	clean.Spec.Taints = slices.DeleteFunc(clean.Spec.Taints, theirs)
	return clean
}
