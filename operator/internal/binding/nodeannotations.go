package binding

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// AnnotateNodes changes some annotations of nodes, and leaves all others alone.
type AnnotateNodes struct {
	action
	Nodes []NodeAnnotations
	Why   string
	group *Group
	// required is set if what follows must wait for it.
	required bool
}

// NodeAnnotations are the annotations to set on a node. Those that are nil are to be removed.
type NodeAnnotations struct {
	Node    *corev1.Node
	Changes map[string]*string
}

// Record takes the outcome.
func (a AnnotateNodes) Record(f *Facts, err error) {
	a.group.annotated, a.group.annotateErr = true, err
	if a.required {
		a.group.recordFailure(f, err)
	}
}

// annotateNodes protects the nodes that need it or, unless they are to be kept, restores all that we have protected. A
// node that someone else has protected is theirs.
func annotateNodes(g *Group, keep bool, needs func(*corev1.Node) bool) AnnotateNodes {
	const key, ours = scalers.ScaleDownDisabledAnnotation, v1alpha1.ScaleDownAnnotation
	write := AnnotateNodes{group: g, Why: "Took off the annotation that kept the scaler from removing a node"}
	if keep {
		write.Why = "Annotated a node so that the scaler keeps it, since scale-down is disabled"
	}
	for _, node := range g.Nodes {
		previous, marked := node.Annotations[ours]
		var changes map[string]*string
		switch current := node.Annotations[key]; {
		case keep && current != "true" && needs(node):
			changes = map[string]*string{key: new("true")}
			if !marked {
				changes[ours] = new(current)
			}
		case keep || !marked:
			continue
		case previous == "":
			changes = map[string]*string{key: nil, ours: nil}
		default:
			changes = map[string]*string{key: new(previous), ours: nil}
		}
		write.Nodes = append(write.Nodes, NodeAnnotations{Node: node, Changes: changes})
	}
	return write
}

// restoreNodes is for a group that no scaler knows any more.
func restoreNodes(g *Group) Action {
	write := annotateNodes(g, false, nil)
	if write.required = true; g.annotated || len(write.Nodes) == 0 {
		return nil
	}
	return write
}

func restoreOwnNodes(f *Facts, _ *Decision) Action { return restoreNodes(&f.group) }
