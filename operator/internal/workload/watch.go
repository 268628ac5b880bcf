package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	restwatch "k8s.io/client-go/rest/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

const (
	// listTimeout is longer than a request's, since a large cluster has many nodes.
	listTimeout = 3 * requestTimeout
	// A stream is renewed after between one and two of these, in case it has died without a sign.
	streamLifetime = 5 * time.Minute
	longestPause   = 30 * time.Second
)

var protobuf, _ = runtime.SerializerInfoForMediaType(scheme.Codecs.SupportedMediaTypes(), runtime.ContentTypeProtobuf)

// watch keeps a copy of some objects by name. It does in one goroutine what client-go's reflector does in three, and a
// fleet has three watches for each cluster.
type watch struct {
	// changed is told of each change after the first list, and whether an object came or went.
	changed func(cameOrWent bool)
	stop    context.CancelFunc
	// request starts each request for the objects, and version is that of the last one seen.
	request func() *rest.Request
	version string

	mu sync.RWMutex
	// objects has what trim keeps of each.
	objects map[string]any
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
	config.Timeout, config.ContentType = 0, runtime.ContentTypeProtobuf
	restClient, err := apiutil.RESTClientForGVK(kind, false, false, config, scheme.Codecs, &http.Client{Transport: config.Transport})
	if err != nil {
		return err
	}
	namespace, name, resource := like.GetNamespace(), like.GetName(), mapping.Resource.Resource
	w.request = func() *rest.Request {
		request := restClient.Get().NamespaceIfScoped(namespace, namespace != "").Resource(resource)
		if name != "" {
			request.Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", name).String())
		}
		return request
	}
	// Any version will do at first, and the server has that at hand.
	if err := w.relist(ctx, "0"); err != nil {
		return fmt.Errorf("listing its %s: %w", resource, err)
	}
	ctx, w.stop = context.WithCancel(ctx)
	go w.run(ctx)
	return nil
}

func (w *watch) run(ctx context.Context) {
	for pause := time.Duration(0); ; {
		began := time.Now()
		err := w.follow(ctx)
		// A stream that ends at once is no better than one that fails.
		if time.Since(began) > longestPause {
			pause = 0
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait.Jitter(pause, 0.5)):
		}
		pause = min(max(2*pause, time.Second), longestPause)
		if err != nil && w.relist(ctx, "") == nil {
			w.changed(true)
		}
	}
}

func (w *watch) relist(ctx context.Context, version string) error {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := w.request().Param("resourceVersion", version).Do(ctx).Get()
	if err != nil {
		return err
	}
	objects := map[string]any{}
	err = meta.EachListItemWithAlloc(list, func(item runtime.Object) error {
		if object, ok := item.(client.Object); ok {
			objects[object.GetName()] = trim(object)
		}
		return nil
	})
	listed, ok := list.(client.ObjectList)
	if err != nil || !ok {
		return cmp.Or(err, errors.New("the answer is not a list"))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.objects, w.version = objects, listed.GetResourceVersion()
	return nil
}

// follow takes in events until the stream ends. After an error, some may have been missed.
func (w *watch) follow(ctx context.Context) error {
	lifetime := streamLifetime + rand.N(streamLifetime) //nolint:gosec // Jitter needs no secure source.
	ctx, cancel := context.WithTimeout(ctx, lifetime+requestTimeout)
	defer cancel()
	body, err := w.request().VersionedParams(&metav1.ListOptions{
		Watch: true, AllowWatchBookmarks: true, ResourceVersion: w.version, TimeoutSeconds: new(int64(lifetime.Seconds())),
	}, metav1.ParameterCodec).Stream(ctx)
	if err != nil {
		return err
	}
	frames := streaming.NewDecoder(protobuf.StreamSerializer.NewFrameReader(body), protobuf.StreamSerializer.Serializer)
	events := restwatch.NewDecoder(frames, protobuf.Serializer)
	defer events.Close()
	for {
		kind, item, err := events.Decode()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		object, ok := item.(client.Object)
		if !ok {
			return apierrors.FromObject(item)
		}
		if w.version = object.GetResourceVersion(); kind != apiwatch.Bookmark {
			w.changed(w.store(object, kind == apiwatch.Deleted))
		}
	}
}

func (w *watch) store(object client.Object, deleted bool) (cameOrWent bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, known := w.objects[object.GetName()]
	if w.objects[object.GetName()] = trim(object); deleted {
		delete(w.objects, object.GetName())
	}
	return deleted || !known
}

func (w *watch) get(name string) client.Object {
	w.mu.RLock()
	defer w.mu.RUnlock()
	object, _ := w.objects[name].(client.Object)
	return object
}

func (w *watch) list() []any {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return slices.Collect(maps.Values(w.objects))
}
