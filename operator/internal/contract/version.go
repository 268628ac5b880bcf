package contract

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// chosen is the version to read for as long as the kind's CRD stays at resourceVersion.
type chosen struct{ resourceVersion, version string }

// contractVersion picks the version that Cluster API itself would read: the highest that the CRD's contract label
// names. Providers put one label on all their CRDs, so that version may not be served. The next in the labels is then
// taken, or else the highest that is served.
func (o *Objects) contractVersion(
	ctx context.Context, ref clusterv1.ContractVersionedObjectReference,
) (schema.GroupVersionKind, error) {
	kind, crd := ref.GroupKind(), CRD()
	if err := o.Reader.Get(ctx, client.ObjectKey{Name: Resource(ref)}, crd, client.UnsafeDisableDeepCopy); err != nil {
		return schema.GroupVersionKind{}, err
	}
	if known, ok := o.versions.Load(kind); ok && known.(chosen).resourceVersion == crd.ResourceVersion {
		return kind.WithVersion(known.(chosen).version), nil
	}
	picked, err := o.pickVersion(ctx, ref, labelledVersions(crd.Labels))
	if err == nil {
		o.versions.Store(kind, chosen{resourceVersion: crd.ResourceVersion, version: picked})
	}
	return kind.WithVersion(picked), err
}

func (o *Objects) pickVersion(
	ctx context.Context, ref clusterv1.ContractVersionedObjectReference, named []string,
) (string, error) {
	if len(named) > 0 {
		if _, err := o.Mapper.RESTMapping(ref.GroupKind(), named[0]); !meta.IsNoMatchError(err) {
			return named[0], err
		}
	}
	served, err := o.servedVersions(ctx, Resource(ref))
	if err != nil {
		return "", err
	}
	for _, candidate := range slices.Concat(named, served) {
		if slices.Contains(served, candidate) {
			return candidate, nil
		}
	}
	return "", &meta.NoKindMatchError{GroupKind: ref.GroupKind()}
}

// labelledVersions lists those of the newer contract first.
func labelledVersions(labels map[string]string) (named []string) {
	for _, contract := range []string{"cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"} {
		if versions := labels[contract]; versions != "" {
			named = append(named, highestFirst(strings.Split(versions, "_"))...)
		}
	}
	return named
}

// servedVersions asks the CRD, because a mapper does not find a version that was added to a group which it knows.
func (o *Objects) servedVersions(ctx context.Context, name string) (served []string, err error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(CRD().GroupVersionKind())
	if err := cmp.Or(o.Live, o.Reader).Get(ctx, client.ObjectKey{Name: name}, object); err != nil {
		return nil, err
	}
	var crd struct {
		Spec struct {
			Versions []struct {
				Name   string `json:"name"`
				Served bool   `json:"served"`
			} `json:"versions"`
		} `json:"spec"`
	}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd)
	for _, candidate := range crd.Spec.Versions {
		if candidate.Served {
			served = append(served, candidate.Name)
		}
	}
	return highestFirst(served), err
}

func highestFirst(versions []string) []string {
	slices.SortFunc(versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	return versions
}
