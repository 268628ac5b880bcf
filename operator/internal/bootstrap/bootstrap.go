// Package bootstrap reads what a pool's bootstrap config says of its nodes. Each kind of config has a file.
package bootstrap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"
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
	"CK8sConfig":      func() configSpec { return &canonicalSpec{} },
	"EKSConfig":       func() configSpec { return &eksSpec{} },
	"K0sWorkerConfig": func() configSpec { return &k0sSpec{} },
	"KThreesConfig":   func() configSpec { return &k3sSpec{} },
	"KubeadmConfig":   func() configSpec { return &kubeadmSpec{} },
	"NodeadmConfig":   func() configSpec { return &nodeadmSpec{} },
	"RKE2Config":      func() configSpec { return &rke2Spec{} },
	"TalosConfig":     func() configSpec { return &talosSpec{} },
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
		kubelet.Unread = fmt.Sprintf("labels and taints in %s %s are not read", ref.Kind, ref.Name)
		kubelet.Note("%s; put those that pods depend on in spec.capacity", kubelet.Unread)
		return kubelet, nil
	}
	path := []string{"spec"}
	if isTemplate {
		path = []string{"spec", "template", "spec"}
	}
	var text json.RawMessage
	if err := objects.Get(ctx, namespace, ref, &text, path...); err != nil {
		return kubelet, err
	}
	return described.Get(digest.Of(ref.Kind, ref.Name, text), func() (capacity.Kubelet, error) {
		kubelet.FormerlyUnread = !slices.Contains(alwaysRead, ref.Kind)
		describe(&kubelet, ref.Kind+" "+ref.Name, text, newSpec())
		return kubelet, nil
	})
}

// describe reads as much of a spec as it can, and has every message name the object.
func describe(kubelet *capacity.Kubelet, origin string, text []byte, spec configSpec) {
	kubelet.Origin = origin
	if err := utiljson.Unmarshal(text, spec); err != nil {
		// The error is left out, since it may quote the value.
		field := "a field"
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			field = strings.TrimPrefix(wrong.Field, "host.")
		}
		kubelet.Unread = fmt.Sprintf("%s: %s has the wrong type, so labels and taints may be missing", origin, field)
		kubelet.Note("%s; correct it", kubelet.Unread)
	}
	kubelet.InField(origin, func() { spec.describe(kubelet) })
	for i, doubt := range kubelet.Doubts {
		kubelet.Doubts[i].Note = origin + ": " + doubt.Note
	}
}
