package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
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

// This is the only file that knows the operator's packages. The others go by its API and by what it writes.

// theRelease is the release's name in the queue, beside those of the bindings.
const theRelease = "release"

var releaseKey = release.Key{
	Cluster: client.ObjectKey{Namespace: namespace, Name: clusterName}, Scaler: v1alpha1.ScalerClusterAutoscaler,
}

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
	o := &operator{
		world: w, cache: objects{}, running: sets.New[string](), due: map[string]time.Time{}, woken: make(chan struct{}, 1),
	}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(context.Background())
	cached := &storeClient{store: w.management, cache: o.cache, indexes: map[[2]string]client.IndexerFunc{}, call: w.call}
	live := &storeClient{store: w.management, call: w.call}
	utilruntime.Must(errors.Join(binding.Index(ctx, cached), release.Index(ctx, cached)))

	wakeBinding := func(name client.ObjectKey, _ queue.Priority) { o.enqueue(name.Name, 0) }
	board := release.NewBoard(func(release.Key, queue.Priority) { o.enqueue(theRelease, 0) }, wakeBinding)
	byName := map[v1alpha1.Scaler]scalers.Scaler{
		v1alpha1.ScalerClusterAutoscaler: clusterautoscaler.Scaler{}, v1alpha1.ScalerSpot: &spot.Scaler{},
	}
	o.bindings = &binding.Controller{
		Client: cached, Live: live, Objects: &contract.Objects{}, Recorder: &events.FakeRecorder{},
		Providers: &infra.Registry{Providers: []infra.Provider{&modelProvider{world: w, cached: cached}}},
		Scalers:   byName, Poller: poller.New(ctx, syncPeriod, wakeBinding), Board: board, Clusters: o,
		SyncPeriod: syncPeriod, HandoverPeriod: handoverPeriod,
	}
	o.releases = &release.Controller{
		Client: cached, Clusters: o, Board: board, Scalers: byName, SyncPeriod: syncPeriod,
		Management: &workload.API{Client: live, Config: &rest.Config{Transport: emptyDiscovery{}, QPS: -1}},
		OpenHelm: func(api *workload.API, namespace, name string) (release.Helm, error) {
			direct, _ := api.Client.(*storeClient)
			return modelHelm{api: direct, at: client.ObjectKey{Namespace: namespace, Name: name}}, nil
		},
	}
	for _, server := range []*store{w.management, w.workload} {
		for _, kind := range slices.Sorted(maps.Keys(server.objects)) {
			for _, object := range server.objects[kind] {
				o.see(nil, object)
			}
		}
	}
	return o
}

// emptyDiscovery answers API discovery in memory, with no groups.
type emptyDiscovery struct{}

func (emptyDiscovery) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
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
		if o.world.stuck(kindOf(cmp.Or(event[1], event[0]))) {
			return false
		}
		o.see(event[0], event[1])
		return true
	})
}

// see takes an event into the cache, and wakes what the manager's watches would wake.
func (o *operator) see(before, after client.Object) {
	object := cmp.Or(after, before)
	o.cache.set(keyOf(object), after)
	if then, now := pool.From(before), pool.From(after); then != nil && now != nil {
		o.bindings.NoteUpdate(context.Background(), then, now)
	}
	switch name := object.GetName(); object.(type) {
	case *v1alpha1.ScalerBinding:
		o.enqueue(name, 0)
	case *clusterv1.MachinePool, *clusterv1.MachineDeployment, *agentPool, *clusterv1.Cluster:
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
	case *corev1.Node:
		if before == nil || after == nil {
			for _, b := range all[*v1alpha1.ScalerBinding](o.cache) {
				o.bindings.Poller.Refresh(client.ObjectKeyFromObject(b))
			}
		}
	}
}

// reconcile runs one pass, unless that is under way already.
func (o *operator) reconcile(name string) (err error) {
	if o.running.Has(name) {
		return nil
	}
	o.running.Insert(name)
	defer o.running.Delete(name)
	o.mu.Lock()
	delete(o.due, name)
	o.mu.Unlock()

	var result reconcile.Result
	if ctx := log.IntoContext(context.Background(), logr.New(log.NullLogSink{})); name == theRelease {
		result, err = o.releases.Reconcile(ctx, releaseKey)
	} else {
		key := client.ObjectKey{Namespace: namespace, Name: name}
		result, err = o.bindings.Reconcile(ctx, reconcile.Request{NamespacedName: key})
	}
	if err != nil {
		result.RequeueAfter = time.Second
	}
	if result.RequeueAfter > 0 {
		o.enqueue(name, result.RequeueAfter)
	}
	return err
}

// These make the operator its own workload.Clusters and workload.View.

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
		o.connection = &workload.Connection{API: &workload.API{Client: api}, View: o, Kubeconfig: &workload.Kubeconfig{
			Mount: scalers.Kubeconfig{Secret: clusterName + "-kubeconfig", Key: "value"},
		}}
	}
	return o.connection, nil
}

func (o *operator) Open(cluster client.ObjectKey, _ v1alpha1.Scaler) (*workload.Connection, error) {
	return o.Get(cluster)
}

func (*operator) Close(client.ObjectKey, v1alpha1.Scaler) {}

func (o *operator) CountNodes(
	ctx context.Context, cluster client.ObjectKey, selector map[string]string,
) (int32, *problem.Problem) {
	var nodes corev1.NodeList
	connection, err := o.Get(cluster)
	if err == nil {
		err = connection.List(ctx, &nodes, client.MatchingLabels(selector))
	}
	counted := count(nodes.Items, func(corev1.Node) bool { return true })
	return counted, problem.From(err, v1alpha1.ReasonClusterUnreachable)
}

func (*operator) Minor() uint { return 34 }

func (o *operator) Nodes(wanted func(providerID string) bool) []*corev1.Node {
	return slices.DeleteFunc(all[*corev1.Node](o.cache), func(n *corev1.Node) bool { return !wanted(n.Spec.ProviderID) })
}

func (*operator) Pods(context.Context, string) ([]corev1.Pod, error) { return nil, nil }

func (o *operator) Watched(_ string, like client.Object) (client.Object, error) {
	return o.cache.get(keyOf(like)), nil
}

// modelProvider serves the infrastructure kind of each strategy, and is the account that reads the cloud.
type modelProvider struct {
	world  *world
	cached *storeClient
}

func (*modelProvider) Kinds() []infra.Kind {
	return []infra.Kind{
		{GroupKind: infra.InfrastructureKind(cloudMode.infrastructure), Cloud: scalers.AWS},
		{GroupKind: infra.InfrastructureKind(clusterAPIMode.infrastructure), ClusterAPI: true},
		{GroupKind: infra.InfrastructureKind(aks.infrastructure), BuiltIn: v1alpha1.ScalerAKS},
	}
}

func (p *modelProvider) Locate(ctx context.Context, _ *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	name := target.GetName()
	switch p.world.strategy {
	case aks:
		return p.locateAgentPool(ctx, name)
	case clusterAPIMode:
		return &infra.Group{Object: name, Machine: describeMachine}, nil
	}
	return &infra.Group{
		Account: p, ID: infra.ID{Name: name}, Scaled: scalers.Group{Cloud: scalers.AWS, Region: "model"},
		Description: "group " + name, Object: name, Created: true, Limits: &infra.Limits{Max: largestGroup},
		Tags:    infra.TagRules{MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "ledger"},
		Machine: describeMachine,
		WriteTags: func(_ context.Context, _ *infra.State, remove []string, set []scalers.Tag) error {
			return p.world.call(true, func() error {
				p.world.cloud.with(func() {
					tags := p.world.cloud.groups[name].tags
					maps.DeleteFunc(tags, func(key, _ string) bool { return slices.Contains(remove, key) })
					for _, tag := range set {
						tags[tag.Key] = tag.Value
					}
				})
				return nil
			})
		},
	}, nil
}

func describeMachine(context.Context, *infra.State) (described capacity.Machine, _ error) {
	described.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
	described.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
	return described, nil
}

// locateAgentPool reads from the cache and writes with a lock, as the provider for Azure does.
func (p *modelProvider) locateAgentPool(ctx context.Context, name string) (*infra.Group, error) {
	object := &agentPool{}
	if err := p.cached.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, err
	}
	builtIn := &infra.BuiltIn{
		Bounds: (*infra.Limits)(object.Scaling), Ready: true, Size: object.Count,
		NodeLabels: map[string]string{poolLabel: name},
		Refuses:    func(infra.Limits) *problem.Problem { return nil },
		Set: func(_ context.Context, to *infra.Limits) error {
			changed := copyOf(object)
			changed.Scaling = (*bounds)(to)
			return p.cached.replace(changed, func(client.Object) (client.Object, error) { return copyOf(changed), nil })
		},
	}
	return &infra.Group{
		Object: name, ID: infra.ID{Name: name}, Description: "agent pool " + name, BuiltIn: builtIn, Unlimited: true,
	}, nil
}

func (*modelProvider) Batches(ids []infra.ID) [][]infra.ID { return [][]infra.ID{ids} }

func (p *modelProvider) Read(ctx context.Context, ids []infra.ID) map[infra.ID]infra.Result {
	cloud, results, delay := p.world.cloud, map[infra.ID]infra.Result{}, time.Duration(0)
	cloud.with(func() {
		for _, id := range ids {
			if found, err := cloud.describe(id.Name); err != nil {
				results[id] = infra.Result{Err: err}
			} else if found != nil {
				state := &infra.State{
					CloudID: id.Name, Name: id.Name, Size: found.size, Limits: infra.Limits{Max: largestGroup},
					Tags: found.tags, Instances: map[string]infra.Instance{},
				}
				for _, m := range found.machines {
					state.Instances[m.name] = infra.Instance{Terminating: !m.running()}
				}
				results[id] = infra.Result{State: state}
			}
		}
		delay = cloud.latency()
	})
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
	return results
}

// modelHelm writes what Helm writes, in Helm's order, for a chart that has only a Deployment.
type modelHelm struct {
	api *storeClient
	at  client.ObjectKey
}

func (h modelHelm) record() *corev1.Secret {
	name := "sh.helm.release.v1." + h.at.Name
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: h.at.Namespace, Name: name}}
}

func (h modelHelm) Last() (*helm.Revision, error) {
	record := h.record()
	if err := h.api.Get(context.Background(), client.ObjectKeyFromObject(record), record); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	var revision helm.Revision
	return &revision, json.Unmarshal(record.Data["release"], &revision)
}

func (h modelHelm) save(revision helm.Revision) (err error) {
	record := h.record()
	record.Labels, record.Data = labels.Merge(revision.Labels, labels.Set{"name": h.at.Name}), map[string][]byte{}
	if record.Data["release"], err = json.Marshal(revision); err != nil {
		return err
	}
	return h.api.Create(context.Background(), record)
}

func (h modelHelm) Install(spec *helm.Spec, releaseLabels map[string]string) error {
	if last, err := h.Last(); last != nil || err != nil {
		return cmp.Or(err, errors.New("the name is in use"))
	}
	return h.Apply(spec, releaseLabels)
}

func (h modelHelm) Apply(spec *helm.Spec, releaseLabels map[string]string) error {
	var values scalers.Values
	if err := spec.Values.Decode(&values); err != nil {
		return err
	}
	wanted := &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: h.at.Namespace, Name: h.at.Name, Labels: releaseLabels},
		Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: releaseLabels, Annotations: values.Runtime.PodAnnotations},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Args: values.Args}}},
		}},
	}
	manifest, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	revision := helm.Revision{Labels: releaseLabels, Values: spec.Values, Manifest: string(manifest)}
	if err := h.save(revision); err != nil {
		return err
	}
	err = h.api.call(true, func() error {
		if live := named[*appsv1.Deployment](h.api.store.objects, h.at.Name); live != nil {
			wanted.ObjectMeta, wanted.Status = *live.ObjectMeta.DeepCopy(), live.Status
		}
		h.api.store.put(theOperator, wanted)
		return nil
	})
	if err != nil {
		return err
	}
	revision.Digest = spec.Digest
	return h.save(revision)
}

func (h modelHelm) Uninstall() error {
	revision, err := h.Last()
	if revision == nil || err != nil {
		return err
	}
	revision.Digest = ""
	if err := h.save(*revision); err != nil {
		return err
	}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: h.at.Namespace, Name: h.at.Name}}
	if err := h.api.Delete(context.Background(), deployment); err != nil {
		return err
	}
	return h.api.Delete(context.Background(), h.record())
}
