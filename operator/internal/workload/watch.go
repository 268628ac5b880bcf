package workload

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// firstListTimeout is longer than a request's, since a large cluster lists its nodes in many pages.
const firstListTimeout = 3 * requestTimeout

// watch keeps a copy of some objects by name. It is the store of a bare reflector, which is much lighter than an informer.
type watch struct {
	// trim drops what is not needed of an object.
	trim func(client.Object) client.Object
	// changed is told of each change after the first list, and whether an object came or went.
	changed func(cameOrWent bool)
	stop    context.CancelFunc
	listed  chan struct{}

	mu      sync.RWMutex
	objects map[string]client.Object
}

// start watches the objects of a kind, or just the one that like names, and returns once they are listed.
func (w *watch) start(ctx context.Context, api *API, like client.Object) error {
	kind, err := apiutil.GVKForObject(like, scheme.Scheme)
	if err != nil {
		return err
	}
	mapping, err := Mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return err
	}
	config := rest.CopyConfig(api.Config)
	config.Timeout = 0
	restClient, err := apiutil.RESTClientForGVK(kind, false, false, config, scheme.Codecs, &http.Client{Transport: config.Transport})
	if err != nil {
		return err
	}
	selector := fields.Everything()
	if like.GetName() != "" {
		selector = fields.OneTermEqualSelector("metadata.name", like.GetName())
	}
	source := cache.NewListWatchFromClient(restClient, mapping.Resource.Resource, like.GetNamespace(), selector)

	// The reflector would retry a refusal in silence.
	failed, list := make(chan error, 1), source.ListWithContextFunc
	source.ListWithContextFunc = func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		objects, err := list(ctx, options)
		if err != nil && len(failed) == 0 {
			failed <- err
		}
		return objects, err
	}

	w.listed, w.objects = make(chan struct{}), map[string]client.Object{}
	ctx, w.stop = context.WithCancel(ctx)
	options := cache.ReflectorOptions{Name: mapping.Resource.Resource}
	go cache.NewReflectorWithOptions(listFirst{source}, like, w, options).RunWithContext(ctx)
	select {
	case <-w.listed:
		return nil
	case err = <-failed:
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(firstListTimeout):
		err = context.DeadlineExceeded
	}
	w.stop()
	return fmt.Errorf("listing its %s: %w", mapping.Resource.Resource, err)
}

// listFirst has a reflector list and then watch. A streamed list costs a wasted request on the many servers that lack it.
type listFirst struct{ *cache.ListWatch }

func (listFirst) IsWatchListSemanticsUnSupported() bool { return true }

func (w *watch) get(name string) client.Object {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.objects[name]
}

func (w *watch) list() []client.Object {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return slices.Collect(maps.Values(w.objects))
}

func (w *watch) trimmed(item any) client.Object {
	object, _ := item.(client.Object)
	object.SetManagedFields(nil)
	if w.trim != nil {
		return w.trim(object)
	}
	return object
}

func (w *watch) Add(item any) error { return w.Update(item) }

func (w *watch) Update(item any) error {
	object := w.trimmed(item)
	w.mu.Lock()
	_, known := w.objects[object.GetName()]
	w.objects[object.GetName()] = object
	w.mu.Unlock()
	w.changed(!known)
	return nil
}

func (w *watch) Delete(item any) error {
	w.mu.Lock()
	delete(w.objects, w.trimmed(item).GetName())
	w.mu.Unlock()
	w.changed(true)
	return nil
}

func (w *watch) Replace(items []any, _ string) error {
	objects := make(map[string]client.Object, len(items))
	for _, item := range items {
		object := w.trimmed(item)
		objects[object.GetName()] = object
	}
	w.mu.Lock()
	w.objects = objects
	w.mu.Unlock()
	select {
	case <-w.listed:
		w.changed(true)
	default:
		close(w.listed)
	}
	return nil
}

func (w *watch) Resync() error { return nil }
