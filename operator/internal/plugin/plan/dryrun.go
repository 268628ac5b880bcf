package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerbinding"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerrelease"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/poller"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// never is a period that does not end while a plan is made, so that nothing is read twice.
const never = 24 * time.Hour

// dryRun is both controllers, with a Writer that only records.
type dryRun struct {
	namespace string
	applied   *applied
	recorder  *recorder
	bindings  *scalerbinding.Controller
	releases  *scalerrelease.Controller
	clusters  *workload.Clusters
	// woken holds a token once anything has asked for another reconcile.
	woken chan struct{}
}

func newDryRun(
	ctx context.Context, live client.Client, config *rest.Config, options *app.Options, view *applied,
) (*dryRun, error) {
	objects := &contract.Objects{Reader: view, Mapper: live.RESTMapper()}
	management, managementErr := workload.NewAPI(config)
	providers, providersErr := app.Providers(ctx, options, objects,
		&contract.Objects{Reader: live, Mapper: objects.Mapper})
	all, scalersErr := app.Scalers(options)
	if err := errors.Join(managementErr, providersErr, scalersErr); err != nil {
		return nil, err
	}

	r := &dryRun{
		namespace: view.namespace, applied: view, woken: make(chan struct{}, 1),
		recorder: &recorder{overlay: view.overlay, changes: map[changeKey]*recorded{}},
	}
	writer := change.Writer{DryRun: r.recorder.record}
	store := membership.NewStore(membership.Events{
		Submitted: func(membership.Key, membership.Request) { r.wake() }, Answered: func(client.ObjectKey, bool) { r.wake() },
	})
	changed := func(client.ObjectKey, v1alpha1.Scaler) { r.wake() }
	r.clusters = workload.NewClusters(ctx, live, never, workload.Events{
		ConnectionChanged: changed, WatchedChanged: changed, NodesChanged: func(client.ObjectKey) {},
	})
	r.releases = &scalerrelease.Controller{
		Trusted: scalerrelease.TrustedNamespaces(options.TrustedNamespaces),
		Client:  view, Management: management, Discover: scalerrelease.Discovery(management.Config, never),
		Clusters: r.clusters,
		OpenHelm: scalerrelease.OpenHelm, Writer: writer, Store: store, Scalers: all, Images: options.Images,
		SyncPeriod: never,
	}
	r.bindings = &scalerbinding.Controller{
		Client: view, Live: view, Objects: objects, Recorder: &events.FakeRecorder{}, Writer: writer,
		Providers: providers, Scalers: all, Store: store, Clusters: r.clusters, SyncPeriod: never,
		Poller: poller.New(ctx, never, func(client.ObjectKey, poller.Cause) { r.wake() }), Images: options.Images,
	}
	return r, nil
}

func (r *dryRun) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

// run takes turns between the controllers until every binding has a verdict and a whole round has changed nothing.
func (r *dryRun) run(ctx context.Context) ([]v1alpha1.ScalerBinding, error) {
	var last string
	for {
		bindings, err := r.round(ctx)
		if err != nil {
			return nil, err
		}
		pending := slices.IndexFunc(bindings, func(b v1alpha1.ScalerBinding) bool {
			return readiness(&b).Reason == v1alpha1.ReasonPending
		})
		if now := digest.Of(bindings); now != last {
			last = now
			r.wake()
		}
		if pending < 0 && !r.connecting() && len(r.woken) == 0 {
			return bindings, nil
		}
		select {
		case <-r.woken:
		case <-ctx.Done():
			return nil, fmt.Errorf(
				"the cluster or its cloud did not answer in time for ScalerBinding %s; try a longer --timeout",
				bindings[max(pending, 0)].Name)
		}
	}
}

// keys returns the releases that some binding has a request with.
func (r *dryRun) keys() []membership.Key {
	store := r.releases.Store
	return slices.DeleteFunc(store.Keys(func(membership.Key) bool { return true }), func(key membership.Key) bool {
		return len(store.Bindings(key)) == 0
	})
}

// connecting reports a release whose workload cluster has yet to answer, and so may still refuse a binding.
func (r *dryRun) connecting() bool {
	return slices.ContainsFunc(r.keys(), func(key membership.Key) bool {
		_, err := r.clusters.Get(key.Cluster)
		return errors.Is(err, workload.ErrConnecting)
	})
}

func (r *dryRun) round(ctx context.Context) ([]v1alpha1.ScalerBinding, error) {
	bindings := make([]v1alpha1.ScalerBinding, len(r.applied.affected))
	r.recorder.release = membership.Key{}
	for i, name := range r.applied.affected {
		key := client.ObjectKey{Namespace: r.namespace, Name: name}
		_, err := r.bindings.Reconcile(ctx, reconcile.Request{NamespacedName: key})
		if err = errors.Join(err, r.applied.Get(ctx, key, &bindings[i])); err != nil {
			return nil, fmt.Errorf("ScalerBinding %s: %w", key, err)
		}
	}
	for _, key := range r.keys() {
		r.recorder.release = key
		// A Problem is in the bindings' results too.
		if _, err := r.releases.Reconcile(ctx, key); err != nil && !errors.As(err, new(*problem.Problem)) {
			return nil, fmt.Errorf("the %s of Cluster %s: %w", key.Scaler, key.Cluster, err)
		}
	}
	return bindings, nil
}
