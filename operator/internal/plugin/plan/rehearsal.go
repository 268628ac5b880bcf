package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/poller"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// never is a period that does not end while a plan is made, so that nothing is read twice.
const never = 24 * time.Hour

// rehearsal is both controllers, wired to the stage.
type rehearsal struct {
	stage    *stage
	bindings *binding.Controller
	releases *release.Controller
	clusters *workload.Clusters
	outside  recorder
	previews map[release.Key]*release.Preview
	// woken holds a token once anything has asked for another pass.
	woken chan struct{}
}

func newRehearsal(ctx context.Context, stage *stage, config *rest.Config, options *app.Options) (*rehearsal, error) {
	r := &rehearsal{stage: stage, outside: recorder{}, previews: map[release.Key]*release.Preview{}, woken: make(chan struct{}, 1)}
	management, err := workload.NewAPI(config)
	if err != nil {
		return nil, err
	}
	objects := &contract.Objects{Reader: stage, Mapper: stage.live.RESTMapper(), Writer: stage}
	providers, providersErr := app.Providers(ctx, options, objects, &contract.Objects{Reader: stage.live, Mapper: objects.Mapper})
	all, scalersErr := app.Scalers(options)
	if err := errors.Join(providersErr, scalersErr); err != nil {
		return nil, err
	}
	r.outside.holdBack(providers, all)

	wakeBinding := func(client.ObjectKey, queue.Priority) { r.wake() }
	board := release.NewBoard(func(release.Key, queue.Priority) { r.wake() }, wakeBinding)
	r.clusters = workload.NewClusters(ctx, stage.live, never, workload.Events{
		Changed: func(client.ObjectKey, v1alpha1.Scaler, queue.Priority) { r.wake() }, NodesChanged: func(client.ObjectKey) {},
	})
	r.releases = &release.Controller{
		Client: stage, Management: management, Clusters: r.clusters, OpenHelm: release.RealHelm(1),
		Board: board, Scalers: all, Images: options.Images, SyncPeriod: never,
	}
	r.bindings = &binding.Controller{
		Client: stage, Live: stage, Objects: objects, Recorder: &events.FakeRecorder{}, Providers: providers, Scalers: all,
		Poller: poller.New(ctx, never, wakeBinding), Board: board, Clusters: heldBackClusters{r.clusters, r.outside}, SyncPeriod: never,
	}
	return r, nil
}

func (r *rehearsal) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

// run takes turns between the controllers until every binding has a verdict and a whole round has changed nothing.
func (r *rehearsal) run(ctx context.Context) ([]v1alpha1.ScalerBinding, error) {
	var last string
	for {
		bindings, err := r.round(ctx)
		if err != nil {
			return nil, err
		}
		pending := slices.IndexFunc(bindings, func(b v1alpha1.ScalerBinding) bool { return readiness(&b).Reason == v1alpha1.ReasonPending })
		now := digest.Of(bindings)
		if now != last {
			last = now
			r.wake()
		}
		if pending < 0 && !r.connecting() && len(r.woken) == 0 {
			return bindings, nil
		}
		select {
		case <-r.woken:
		case <-ctx.Done():
			return nil, fmt.Errorf("the cluster or its cloud did not answer in time for ScalerBinding %s; try a longer --timeout", bindings[max(pending, 0)].Name)
		}
	}
}

// connecting reports a release whose workload cluster has yet to answer, and so may still refuse a binding.
func (r *rehearsal) connecting() bool {
	for key := range r.previews {
		if _, err := r.clusters.Get(key.Cluster); errors.Is(err, workload.ErrConnecting) {
			return true
		}
	}
	return false
}

func (r *rehearsal) round(ctx context.Context) ([]v1alpha1.ScalerBinding, error) {
	bindings := make([]v1alpha1.ScalerBinding, len(r.stage.bindings))
	for i, name := range r.stage.bindings {
		key := client.ObjectKey{Namespace: r.stage.namespace, Name: name}
		_, err := r.bindings.Reconcile(ctx, reconcile.Request{NamespacedName: key})
		if err = errors.Join(err, r.stage.Get(ctx, key, &bindings[i])); err != nil {
			return nil, fmt.Errorf("ScalerBinding %s: %w", key, err)
		}
	}
	for _, key := range r.releases.Board.Keys(func(release.Key) bool { return true }) {
		var err error
		if r.previews[key], err = r.releases.Preview(ctx, key); err != nil {
			return nil, fmt.Errorf("the %s of Cluster %s: %w", key.Scaler, key.Cluster, err)
		}
	}
	return bindings, nil
}

// releaseChanges names each thing after the Cluster whose scaler it belongs to.
func (r *rehearsal) releaseChanges(ctx context.Context) (changes []Change, err error) {
	for _, key := range slices.SortedFunc(maps.Keys(r.previews), func(a, b release.Key) int { return strings.Compare(a.String(), b.String()) }) {
		preview := r.previews[key]
		if preview == nil {
			continue
		}
		nameOf := func(placement v1alpha1.Placement, namespace, name string) string {
			if placement == v1alpha1.PlacementManagement {
				return path.Join(namespace, name)
			}
			return inWorkload(key.Cluster, namespace, name)
		}
		releases := recorder{}
		if at := preview.Before; at != nil {
			releases.of("HelmRelease", nameOf(at.Placement, at.Namespace, at.Name)).Before = at.Values
		}
		if at := preview.After; at != nil {
			releases.of("HelmRelease", nameOf(at.Placement, at.Namespace, at.Name)).After = at.Values
			if len(preview.Keys) > 0 && credentialsOf(preview.Before) != credentialsOf(at) {
				releases.of("Secret", nameOf(at.Placement, at.Namespace, preview.Secret)).After = map[string][]string{"keys": preview.Keys}
			}
		}
		if connection, unreachable := r.clusters.Get(key.Cluster); unreachable == nil {
			err = errors.Join(err, releases.configMaps(ctx, connection, key, preview))
		}
		changes = append(changes, releases.sorted()...)
	}
	return changes, err
}

func credentialsOf(at *release.Installation) string {
	var values struct {
		Record struct{ Credentials string }
	}
	if at == nil || at.Values.Decode(&values) != nil {
		return ""
	}
	return at.Namespace + "/" + at.Name + "/" + values.Record.Credentials
}

func inWorkload(cluster client.ObjectKey, parts ...string) string {
	return path.Join(parts...) + " in " + cluster.String()
}
