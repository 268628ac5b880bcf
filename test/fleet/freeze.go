package fleet

import (
	"context"
	"fmt"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Freeze freezes every cluster with one profile, and waits until no Deployment has a pool.
func (f *Fleet) Freeze(ctx context.Context, clusters ...Cluster) error {
	if err := f.Management.Manifest(ctx, fmt.Sprintf("{apiVersion: %s, kind: ClusterScalerProfile, "+
		"metadata: {name: freeze}, spec: {clusterSelector: {}, profile: {freeze: true}}}",
		v1alpha1.GroupVersion)); err != nil {
		return err
	}
	return Await(ctx, "the scalers to stop", func(context.Context) (bool, error) {
		for len(clusters) > 0 && len(f.Scalers.groups(clusters[0].Name)) == 0 {
			clusters = clusters[1:]
		}
		return len(clusters) == 0, nil
	})
}
