package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// optional are the cluster-scoped kinds that bindings can do without. A manager that is upgraded before the CRDs must
// go on serving those.
var optional = []schema.GroupVersionKind{
	v1alpha1.GroupVersion.WithKind("ClusterScalerProfile"), v1alpha1.GroupVersion.WithKind("ScalerBindingSet"),
}

// NewCache returns a cache in which an optional kind has no objects until its CRD is installed.
func (o *Options) NewCache(config *rest.Config, options cache.Options) (cache.Cache, error) {
	served := options.Mapper
	options.Mapper = withOptional{served}
	options.NewInformer = func(
		from toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers,
	) toolscache.SharedIndexInformer {
		if kind, _ := apiutil.GVKForObject(object, options.Scheme); slices.Contains(optional, kind) {
			from = emptyUntilServed(toolscache.ToListerWatcherWithContext(from), kind, served, o.SyncPeriod)
		}
		return toolscache.NewSharedIndexInformer(from, object, resync, indexers)
	}
	return cache.New(config, options)
}

// withOptional knows the optional kinds without discovery.
type withOptional struct{ meta.RESTMapper }

func (m withOptional) RESTMapping(wanted schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	for _, kind := range optional {
		// A cache for one namespace asks for the list's kind.
		if kind.Group == wanted.Group && kind.Kind == strings.TrimSuffix(wanted.Kind, "List") {
			resource, _ := meta.UnsafeGuessKindToResource(kind)
			return &meta.RESTMapping{Resource: resource, GroupVersionKind: kind, Scope: meta.RESTScopeRoot}, nil
		}
	}
	return m.RESTMapper.RESTMapping(wanted, versions...)
}

// emptyUntilServed goes by discovery, and not by a list's error, since a right that is missing must not hide a freeze.
func emptyUntilServed(
	from toolscache.ListerWatcherWithContext, kind schema.GroupVersionKind, mapper meta.RESTMapper, period time.Duration,
) toolscache.ListerWatcher {
	missing := func() bool {
		_, err := mapper.RESTMapping(kind.GroupKind(), kind.Version)
		return meta.IsNoMatchError(err)
	}
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			if missing() {
				log.FromContext(ctx).Info("Serving bindings without a CRD; upgrade the operator's CRDs", "kind", kind.Kind)
				return &metav1.List{}, nil
			}
			return from.ListWithContext(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			// A watch that stands in for the list must fail at once, so that the informer turns to the list.
			if options.SendInitialEvents == nil {
				err := wait.PollUntilContextCancel(ctx, period, true, func(context.Context) (bool, error) {
					return !missing(), nil
				})
				if err != nil {
					return nil, err
				}
			}
			return from.WatchWithContext(ctx, options)
		},
	}
}
