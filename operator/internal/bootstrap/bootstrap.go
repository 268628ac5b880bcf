// Package bootstrap reads what a pool's bootstrap config says of its nodes. Each kind of config has a file.
package bootstrap

import (
	"context"
	"slices"
	"strings"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
)

// configSpec holds the fields that we read of a config's spec, under the provider's names. Any may be missing.
type configSpec interface {
	// describe adds the settings to kubelet, with a note for each one that it cannot use.
	describe(kubelet *capacity.Kubelet)
}

// registry makes an empty spec for each kind of config. An entry also serves the kind's template.
var registry = map[string]func() configSpec{
	"EKSConfig":     func() configSpec { return &eksSpec{} },
	"KubeadmConfig": func() configSpec { return &kubeadmSpec{} },
	"NodeadmConfig": func() configSpec { return &nodeadmSpec{} },
	"RKE2Config":    func() configSpec { return &rke2Spec{} },
}

// alwaysRead are the kinds that the first release read. Stored observations depend on this list, so it never grows.
var alwaysRead = []string{"EKSConfig", "KubeadmConfig", "NodeadmConfig"}

// described is keyed by a config's content, so that its files and scripts are not parsed on every reconcile.
var described = memo.New[string, capacity.Kubelet](time.Hour)

// Kubelet reads what the pool's bootstrap config, or the template of its Machines' configs, says of its nodes. The
// result is shared, and must not be changed.
func Kubelet(
	ctx context.Context, objects *contract.Objects, namespace string, ref clusterv1.ContractVersionedObjectReference,
) (capacity.Kubelet, error) {
	var kubelet capacity.Kubelet
	if ref.Kind == "" {
		return kubelet, nil
	}
	kind, isTemplate := strings.CutSuffix(ref.Kind, "Template")
	newSpec, known := registry[kind]
	if !known {
		kubelet.Note("labels and taints in %s %s are not read; put those that pods depend on in spec.capacity",
			ref.Kind, ref.Name)
		return kubelet, nil
	}
	spec, path := newSpec(), []string{"spec"}
	if isTemplate {
		path = []string{"spec", "template", "spec"}
	}
	if err := objects.Get(ctx, namespace, ref, spec, path...); err != nil {
		return kubelet, err
	}
	return described.Get(digest.Of(ref.Kind, spec), func() (capacity.Kubelet, error) {
		kubelet.FormerlyUnread = !slices.Contains(alwaysRead, ref.Kind)
		spec.describe(&kubelet)
		return kubelet, nil
	})
}
