// Package binding reconciles one ScalerBinding: it claims and marks the pool, mirrors its size, publishes its
// capacity, and hands it back. It is the only writer of a binding's status.
package binding

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra/poller"
	"github.com/scalerbinding/scalerbinding/operator/internal/leadership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// +kubebuilder:rbac:groups=scalerbinding.dev,resources=scalerbindings,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=scalerbinding.dev,resources=scalerbindings/status,verbs=patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// conflictRetry is the wait after losing a race for an object, in case its watch event does not come first.
const conflictRetry = 200 * time.Millisecond

// Clusters reaches workload clusters, as workload.Clusters does.
type Clusters interface {
	Get(cluster client.ObjectKey) (*workload.Connection, error)
	CountNodes(ctx context.Context, cluster client.ObjectKey, labels map[string]string) (int32, *problem.Problem)
}

// Controller reconciles ScalerBindings.
type Controller struct {
	// Client reads from the cache, and Live from the API server.
	Client   client.Client
	Live     client.Reader
	Objects  *contract.Objects
	Recorder events.EventRecorder

	Providers *infra.Registry
	Scalers   map[v1alpha1.Scaler]scalers.Scaler
	Poller    *poller.Poller
	Board     *release.Board
	Clusters  Clusters
	// Guard is asked before each write to a cloud. The clients ask it themselves.
	Guard *leadership.Guard

	Filter         pool.Filter
	SyncPeriod     time.Duration
	HandoverPeriod time.Duration

	memories sync.Map
}

// pass is one reconcile.
type pass struct {
	*Controller
	name    client.ObjectKey
	binding *v1alpha1.ScalerBinding
	scaler  scalers.Scaler
	traits  scalers.Traits
	memory  *memory

	// spec is the binding's, with the bounds of any window that is open.
	spec            *v1alpha1.ScalerBindingSpec
	invalidSchedule *problem.Problem

	// pool is nil when poolGone is set, and cluster when the Cluster does not exist or is unknown.
	pool        *pool.Pool
	poolGone    *problem.Problem
	clusterName string
	cluster     *clusterv1.Cluster
	// infrastructure is the object whose group is followed.
	infrastructure clusterv1.ContractVersionedObjectReference
	// When unsupported is set, provider is not, and mode only for a pool that was bound in one.
	provider    infra.Provider
	mode        v1alpha1.Mode
	unsupported *problem.Problem
	// group is nil when unlocated is set.
	group     *infra.Group
	unlocated *problem.Problem
	reading   infra.Reading
	// foreign is set when the group is someone else's, and unrecorded when it may be.
	foreign    *problem.Problem
	unrecorded bool
	// followed is set once the scaler has done as this pass asked, and so knows no former group of the pool.
	followed bool
	// admitted is the entry that a pool was judged by, in the pass that claims it.
	admitted *placement

	status   *v1alpha1.ScalerBindingStatus
	outcomes map[string]outcome
	// repairing is set once this pass has repaired the pool, so that backing off does not split its work.
	repairing bool
	// silent is set when status is not to be written.
	silent bool
	again  time.Duration
}

// Reconcile takes one binding as far as it can go without waiting.
func (c *Controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	binding := &v1alpha1.ScalerBinding{}
	err := c.Client.Get(ctx, request.NamespacedName, binding)
	if err == nil && !binding.DeletionTimestamp.IsZero() {
		err = c.Live.Get(ctx, request.NamespacedName, binding)
	}
	if apierrors.IsNotFound(err) {
		c.Board.Withdraw(request.NamespacedName)
		c.Poller.Forget(request.NamespacedName)
		c.memories.Delete(request.NamespacedName)
	}
	if err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	p := c.begin(binding)
	err = p.run(ctx)
	if err != nil && !apierrors.IsConflict(err) {
		p.fail(v1alpha1.ConditionBound, problem.From(err, v1alpha1.ReasonReconcileFailed))
	}
	if !apierrors.IsConflict(err) && !p.silent {
		err = errors.Join(err, p.writeStatus(ctx))
	}
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: conflictRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return queue.After(p.again, c.SyncPeriod), nil
}

func (c *Controller) begin(binding *v1alpha1.ScalerBinding) *pass {
	return &pass{
		Controller: c, name: client.ObjectKeyFromObject(binding), binding: binding, scaler: c.Scalers[binding.Spec.Scaler], memory: c.remember(binding),
		status: binding.Status.DeepCopy(), outcomes: map[string]outcome{},
		// Each read of its group wakes a binding. This is for those that have no group.
		again: c.SyncPeriod * 3 / 2,
	}
}

func (p *pass) run(ctx context.Context) error {
	if !p.builtIn() {
		p.traits = p.scaler.Traits()
	}
	p.followSchedules()
	if err := p.resolve(ctx); err != nil {
		return err
	}
	served := p.cluster == nil || p.Filter.Serves(p.cluster)
	p.memory.served.Store(served)
	switch {
	case !served:
		p.silent = true
		p.standDown()
		return nil
	case p.deleting() && pool.Moved(p.binding), p.clusterName != "" && pool.Gone(p.cluster):
		return p.outliveCluster(ctx)
	case p.cluster != nil && pool.Paused(p.cluster):
		return p.pause(ctx)
	case p.deleting():
		return p.unbind(ctx)
	case p.pool == nil:
		p.losePool()
		return nil
	case p.memory.superseded(p.pool):
		p.silent = true
		return nil
	case p.binding.Spec.Suspend:
		p.suspend()
		return nil
	}
	return p.bind(ctx)
}

func (p *pass) deleting() bool { return !p.binding.DeletionTimestamp.IsZero() }

func (p *pass) requeue(after time.Duration) { p.again = min(p.again, max(after, time.Millisecond)) }
