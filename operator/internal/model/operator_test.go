package model

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/poller"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
	"github.com/scalerbinding/scalerbinding/scalers/spot"
)

// theRelease is the release's name in the queue, beside those of the bindings.
const theRelease = "release"

var releaseKey = release.Key{Cluster: client.ObjectKey{Namespace: namespace, Name: clusterName}, Scaler: v1alpha1.ScalerClusterAutoscaler}

// operator is one life of the real controllers, with the caches and the queue that a manager would give them.
type operator struct {
	world    *world
	stop     context.CancelFunc
	bindings *binding.Controller
	releases *release.Controller

	cache objects
	// events have yet to reach the caches.
	events     [][2]client.Object
	connection *workload.Connection
	running    sets.Set[string]

	mu    sync.Mutex
	due   map[string]time.Time
	woken chan struct{}
}

func startOperator(w *world) *operator {
	o := &operator{world: w, cache: objects{}, running: sets.New[string](), due: map[string]time.Time{}, woken: make(chan struct{}, 1)}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(context.Background())
	cached := &storeClient{store: w.management, cache: o.cache, indexes: map[[2]string]client.IndexerFunc{}, call: w.call}
	live := &storeClient{store: w.management, call: w.call}
	utilruntime.Must(errors.Join(binding.Index(ctx, cached), release.Index(ctx, cached)))

	wakeBinding := func(name client.ObjectKey, _ queue.Priority) { o.enqueue(name.Name, 0) }
	board := release.NewBoard(func(release.Key, queue.Priority) { o.enqueue(theRelease, 0) }, wakeBinding)
	byName := map[v1alpha1.Scaler]scalers.Scaler{v1alpha1.ScalerClusterAutoscaler: clusterautoscaler.Scaler{}, v1alpha1.ScalerSpot: &spot.Scaler{}}
	o.bindings = &binding.Controller{
		Client: cached, Live: live, Objects: &contract.Objects{}, Recorder: &events.FakeRecorder{}, Providers: &infra.Registry{Providers: []infra.Provider{w.cloud}},
		Scalers: byName, Poller: poller.New(ctx, syncPeriod, wakeBinding), Board: board, Clusters: o, SyncPeriod: syncPeriod, HandoverPeriod: handoverPeriod,
	}
	o.releases = &release.Controller{
		Client: cached, Management: &workload.API{Client: live}, Clusters: o, Board: board, Scalers: byName, SyncPeriod: syncPeriod,
		OpenHelm: func(api *workload.API, namespace, name string) (release.Helm, error) {
			direct, _ := api.Client.(*storeClient)
			return modelHelm{api: direct, at: client.ObjectKey{Namespace: namespace, Name: name}}, nil
		},
	}
	for _, object := range append(all[client.Object](w.management.objects), all[client.Object](w.workload.objects)...) {
		o.see(nil, object)
	}
	return o
}

func (o *operator) enqueue(name string, after time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if at, queued := o.due[name]; !queued || at.After(time.Now().Add(after)) {
		o.due[name] = time.Now().Add(after)
	}
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

// next returns what is first in the queue, and how long until it is due.
func (o *operator) next() (first string, wait time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	wait = time.Hour
	for _, name := range slices.Sorted(maps.Keys(o.due)) {
		if until := time.Until(o.due[name]); until < wait {
			first, wait = name, until
		}
	}
	return first, wait
}

// catchUp brings the cache up to date, but for the kinds whose watches are stuck.
func (o *operator) catchUp() {
	o.events = slices.DeleteFunc(o.events, func(event [2]client.Object) bool {
		if time.Now().Before(o.world.watchStuckUntil[kindOf(cmp.Or(event[1], event[0]))]) {
			return false
		}
		o.see(event[0], event[1])
		return true
	})
}

// see takes an event into the cache, and wakes what the manager's watches would wake.
func (o *operator) see(before, after client.Object) {
	object := cmp.Or(after, before)
	if o.cache[keyOf(object)] = after; after == nil {
		delete(o.cache, keyOf(object))
	}
	if then, now := pool.From(before), pool.From(after); then != nil && now != nil {
		o.bindings.NoteUpdate(context.Background(), then, now)
	}
	switch name := object.GetName(); object.(type) {
	case *v1alpha1.ScalerBinding:
		o.enqueue(name, 0)
	case *clusterv1.MachinePool, *clusterv1.Cluster:
		for _, b := range all[*v1alpha1.ScalerBinding](o.cache) {
			if name == clusterName || name == b.Spec.PoolRef.Name {
				o.enqueue(b.Name, 0)
			}
		}
		if name == clusterName || object.GetAnnotations()[v1alpha1.OrphanedAnnotation] != "" {
			o.enqueue(theRelease, 0)
		}
	case *appsv1.Deployment, *corev1.ConfigMap:
		o.enqueue(theRelease, 0)
	}
}

// reconcile runs one pass, unless that is under way already.
func (o *operator) reconcile(name string) {
	if o.running.Has(name) {
		return
	}
	o.running.Insert(name)
	defer o.running.Delete(name)
	o.mu.Lock()
	delete(o.due, name)
	o.mu.Unlock()

	var result reconcile.Result
	var err error
	if ctx := log.IntoContext(context.Background(), logr.New(log.NullLogSink{})); name == theRelease {
		result, err = o.releases.Reconcile(ctx, releaseKey)
	} else {
		result, err = o.bindings.Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}})
	}
	if err != nil {
		result.RequeueAfter = time.Second
	}
	if result.RequeueAfter > 0 {
		o.enqueue(name, result.RequeueAfter)
	}
}

// The rest makes the operator its own workload.Clusters and workload.View.

func (o *operator) Get(client.ObjectKey) (*workload.Connection, error) {
	if o.world.reach == knownDown {
		o.connection = nil
		return nil, problem.New(v1alpha1.ReasonClusterUnreachable, "the cluster is down")
	}
	if o.connection == nil {
		api := &storeClient{store: o.world.workload, call: func(write bool, request func() error) error {
			if o.world.reach != up {
				return errInjected
			}
			return o.world.call(write, request)
		}}
		o.connection = &workload.Connection{API: &workload.API{Client: api}, View: o}
	}
	return o.connection, nil
}

func (o *operator) Open(cluster client.ObjectKey, _ v1alpha1.Scaler) (*workload.Connection, error) {
	return o.Get(cluster)
}

func (*operator) Close(client.ObjectKey, v1alpha1.Scaler) {}

func (*operator) CountNodes(context.Context, client.ObjectKey, map[string]string) (int32, *problem.Problem) {
	panic("only AKS counts nodes")
}

func (*operator) Minor() uint { return 34 }

func (*operator) Nodes(func(string) bool) []*corev1.Node { return nil }

func (*operator) Pods(context.Context, string) ([]corev1.Pod, error) { return nil, nil }

func (o *operator) Watched(_ string, like client.Object) (client.Object, error) {
	return o.cache[keyOf(like)], nil
}
