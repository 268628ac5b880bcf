package bootstrap

import (
	"context"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
)

// JoinTokenExpires reports whether a MachinePool's bootstrap data has a token that Cluster API keeps replacing, so that
// a copy of the data soon joins no node. Only kubeadm's is known to. The token itself is never read.
func JoinTokenExpires(
	ctx context.Context, objects *contract.Objects, namespace string, ref clusterv1.ContractVersionedObjectReference,
) (bool, error) {
	if ref.Kind != "KubeadmConfig" {
		return false, nil
	}
	var file struct {
		KubeConfigPath string `json:"kubeConfigPath"`
	}
	err := objects.Get(ctx, namespace, ref, &file, "spec", "joinConfiguration", "discovery", "file")
	return err == nil && file.KubeConfigPath == "", err
}
