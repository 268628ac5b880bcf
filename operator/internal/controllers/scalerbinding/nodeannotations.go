package scalerbinding

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
)

// annotateNodes tries every node, and returns the first failure.
func (c *Controller) annotateNodes(ctx context.Context, f *binding.Facts, action binding.AnnotateNodes) error {
	cluster := f.ReleaseKey().Cluster
	connection, err := c.Clusters.Get(cluster)
	if err != nil {
		return err
	}
	for _, update := range action.Nodes {
		name, before, after := update.Node.Name, map[string]string{}, map[string]string{}
		for key, value := range update.Changes {
			if old, present := update.Node.Annotations[key]; present {
				before[key] = old
			}
			if value != nil {
				after[key] = *value
			}
		}
		what := change.Change{
			Kind: "Node", Name: change.InWorkload(cluster, "", name), Why: action.Why,
			Before: annotationsPatch(before), After: annotationsPatch(after),
		}
		// A patch that was worked out from the cached node, which lacks most annotations, could remove them all.
		patch, _ := json.Marshal(annotationsPatch(update.Changes)) // Strings always encode.
		failure := c.write(ctx, f, what, nil, func() error {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
			return connection.Patch(ctx, node, client.RawPatch(types.MergePatchType, patch))
		})
		if err == nil && client.IgnoreNotFound(failure) != nil {
			err = fmt.Errorf("annotating node %s: %w", name, failure)
		}
	}
	return err
}

func annotationsPatch[V any](annotations map[string]V) map[string]map[string]map[string]V {
	return map[string]map[string]map[string]V{"metadata": {"annotations": annotations}}
}
