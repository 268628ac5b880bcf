// Package release keeps one Helm release for each cluster and scaler: it gathers the pools that bindings ask for,
// converges the release, and reports the scaler's health back. It writes no status.
package release

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/queue"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// +kubebuilder:rbac:groups=scalerbinding.dev,resources=scalerprofiles,verbs=get;list;watch

// These are for the scalers that run in the management cluster.
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=serviceaccounts;configmaps,verbs=get;list;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;create;update;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list
// +kubebuilder:rbac:groups=apps,resources=replicasets,verbs=list
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,verbs=get;list;create;patch;delete

// The operator does not use these. It must hold them to grant them to an autoscaler in ClusterAPI mode.
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinesets,verbs=get;list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines,verbs=update
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinepools/scale;machinedeployments/scale,verbs=get;patch;update

// Clusters keeps connections to workload clusters, as workload.Clusters does.
type Clusters interface {
	Open(cluster client.ObjectKey, user v1alpha1.Scaler) (*workload.Connection, error)
	Close(cluster client.ObjectKey, user v1alpha1.Scaler)
}

// Controller reconciles releases.
type Controller struct {
	// Client reads the management cluster from the cache, and Management reads it directly.
	Client     client.Client
	Management *workload.API
	Clusters   Clusters
	OpenHelm   HelmOpener
	Board      *Board
	Scalers    map[v1alpha1.Scaler]scalers.Scaler
	Images     scalers.Images
	Filter     pool.Filter
	SyncPeriod time.Duration

	states   sync.Map
	intake   intake
	apis     *memo.Memo[struct{}, scalers.APIs]
	apisOnce sync.Once
}

// state is what is remembered of a release between passes, so that a heartbeat costs no request. All of it can be lost.
type state struct {
	found   *survey
	holders *holders
	// wary is set once the release has had, or may have had, a part in the management cluster.
	wary bool
	// proposed is set once a pool has come that no scaler can have known, because it was not marked.
	proposed bool
	// record is the last one seen. It outlives a deleted release Secret, and the gap in a move between sites.
	record       *record
	recordSite   site
	confirmedOut map[string]*post
	keys         keysRead
	foreign      foreignCheck
	failure      failure
	attended     attendance
	repairs      repairs
	// clashes are the ConfigMaps that the release needs and someone else owns.
	clashes      map[string]*problem.Problem
	companionsAt time.Time
	waitingSince time.Time
	// stopping is the workload cluster's namespace where an uninstalled scaler's lease is still to be removed.
	stopping string
	// stopAsked is when a pod was first found that can do more than the pools allow.
	stopAsked time.Time
	// strangerRenewed is the first renewal that was seen of a lease that no scaler of ours holds.
	strangerRenewed time.Time
	// logged is the last failure that was returned, so that one which lasts is logged once.
	logged string
}

// pass is one reconcile.
type pass struct {
	*Controller
	key     Key
	scaler  scalers.Scaler
	traits  scalers.Traits
	state   *state
	taken   snapshot
	orphans []*pool.Pool

	// connection is nil when unreachable is set.
	connection   *workload.Connection
	unreachable  *problem.Problem
	holdersFresh bool

	requests    requests
	refused     map[string]*problem.Problem
	setup       setup
	pools       []scalers.Pool
	image       string
	apis        scalers.APIs
	stopOldPods bool
	// blocked says why the release is not as decided.
	blocked *problem.Problem
	// failed is a failure that has been reported, and that is retried at a pace of its own.
	failed *problem.Problem
	again  time.Duration
}

// Reconcile converges one release.
func (c *Controller) Reconcile(ctx context.Context, key Key) (reconcile.Result, error) {
	if c.Scalers[key.Scaler] == nil {
		return reconcile.Result{}, nil
	}
	p := c.begin(key)
	cluster, err := pool.GetCluster(ctx, c.Client, key.Cluster)
	if err != nil {
		return reconcile.Result{}, err
	}
	switch {
	case cluster != nil && !c.Filter.Serves(cluster):
		p.forget()
		return reconcile.Result{}, nil
	case pool.Gone(cluster):
		return reconcile.Result{}, p.bury(ctx)
	}
	if p.orphans, err = c.orphans(ctx, key); err != nil {
		return reconcile.Result{}, err
	}
	if p.idle() {
		p.forget()
		return reconcile.Result{}, nil
	}
	if pool.Paused(cluster) {
		return reconcile.Result{}, nil
	}

	err = p.run(ctx)
	if p.state.found != nil && p.state.waitingSince.IsZero() && (p.unreachable != nil || !p.joining()) || err != nil {
		c.intake.leave(key, c.admitted)
	}
	if err != nil {
		for binding, post := range p.taken.posts {
			c.Board.answer(key, binding, post, Answer{Problem: problem.From(err, v1alpha1.ReasonReleaseFailed)})
		}
		return reconcile.Result{}, err
	}
	// The controller logs and counts what is returned.
	if cause := ptr.Deref(p.failed, problem.Problem{}).Message; cause != p.state.logged {
		if p.state.logged = cause; p.failed != nil {
			return reconcile.Result{}, p.failed
		}
	}
	return queue.After(p.again, c.SyncPeriod), nil
}

func (c *Controller) begin(key Key) *pass {
	remembered, _ := c.states.LoadOrStore(key, &state{confirmedOut: map[string]*post{}})
	scaler := c.Scalers[key.Scaler]
	p := &pass{Controller: c, key: key, scaler: scaler, traits: scaler.Traits(), taken: c.Board.read(key), again: c.SyncPeriod}
	p.state, _ = remembered.(*state)
	return p
}

// prepare is the part of a pass that only reads. It reports whether that got as far as a decision.
func (p *pass) prepare(ctx context.Context) (decided bool, err error) {
	p.connection, err = p.Clusters.Open(p.key.Cluster, p.key.Scaler)
	if errors.Is(err, workload.ErrConnecting) || p.state.found == nil && !p.leaving() && !p.intake.enter(p.key, p.admitted) {
		return false, nil
	}
	p.unreachable = problem.From(err, v1alpha1.ReasonClusterUnreachable)
	if err := p.look(ctx); err != nil {
		return false, err
	}
	// Without the workload cluster, only a release in the management cluster can be seen or changed.
	if p.unreachable != nil && len(p.state.found.sites) == 0 {
		return false, p.reportUnreachable(ctx)
	}
	err = p.decide(ctx)
	return err == nil, err
}

func (p *pass) run(ctx context.Context) error {
	if decided, err := p.prepare(ctx); !decided {
		return err
	}
	converged, err := p.converge(ctx)
	if err != nil {
		p.blocked = problem.From(err, v1alpha1.ReasonReleaseFailed)
		p.failed = p.blocked
	}
	p.publishStanding()
	if err := p.report(ctx, converged); err != nil || !converged {
		return err
	}
	return p.finishDepartures(ctx)
}

// look finds what is deployed, and what is asked for.
func (p *pass) look(ctx context.Context) error {
	if err := p.observe(ctx); err != nil {
		return err
	}
	return p.gather(ctx)
}

// observe surveys the release when what is remembered of it may be out of date.
func (p *pass) observe(ctx context.Context) error {
	thorough, err := p.mustBeThorough(ctx)
	if err != nil {
		return err
	}
	found := p.state.found
	current := found != nil && (found.thorough || !thorough) && found.through == p.connection && time.Since(found.at) < p.surveyPeriod()
	if current && len(found.sites) > 0 {
		deployment, err := p.deployment(ctx, found.sites[0])
		if err != nil {
			return err
		}
		current = deployment == nil && found.deployment == version{} || deployment != nil && versionOf(deployment) == found.deployment
	}
	if current {
		return nil
	}
	return p.survey(ctx)
}

// surveyPeriod is how long drift can go unnoticed in anything but the Deployment, which is watched. It is 6 to 10 sync
// periods, by the release's name, so that those which were first seen together drift apart.
func (p *pass) surveyPeriod() time.Duration {
	return p.SyncPeriod * time.Duration(600+crc32.ChecksumIEEE([]byte(p.key.String()))%400) / 100
}

// gather collects the requests. A deployed pool is kept if its binding has abandoned it, or exists and has not posted yet.
func (p *pass) gather(ctx context.Context) error {
	p.requests = requests{}
	for binding, post := range p.taken.posts {
		request := post.request
		if deployed, found := p.state.record.pool(binding); post.abandoned && found {
			request.Pool.Name = deployed.Name
		}
		p.requests[binding] = request
		p.state.proposed = p.state.proposed || post.request.Intent == Propose && !post.request.Marked
	}
	for binding, post := range p.state.confirmedOut {
		if p.taken.posts[binding] != post {
			delete(p.state.confirmedOut, binding)
		}
	}
	if p.state.record == nil {
		return nil
	}
	for _, deployed := range p.state.record.Pools {
		if _, posted := p.requests[deployed.Binding]; posted {
			continue
		}
		var binding v1alpha1.ScalerBinding
		err := p.Client.Get(ctx, client.ObjectKey{Namespace: p.key.Cluster.Namespace, Name: deployed.Binding}, &binding)
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading ScalerBinding %s: %w", deployed.Binding, err)
		}
		if err == nil && binding.Spec.Scaler == p.key.Scaler && (binding.Spec.PoolRef.Name == "" || pool.ID(binding.Spec.PoolRef) == deployed.Name) {
			p.requests[deployed.Binding] = Request{Intent: Keep, Passive: true, Pool: scalers.Pool{Name: deployed.Name}}
		}
	}
	return nil
}

func (p *pass) reportUnreachable(ctx context.Context) error {
	for binding, post := range p.taken.posts {
		p.Board.answer(p.key, binding, post, Answer{Problem: p.unreachable})
	}
	// Capacity can be published meanwhile, and that needs the profile's start-up taints.
	profiles, err := p.profiles(ctx)
	if err == nil && p.Board.Standing(p.key) == nil {
		chosen := settings{Profile: profiles[chooseProfile(p.requests, p.state.record, func(name string) bool { return profiles[name] != nil })]}
		p.Board.setStanding(p.key, &Standing{Profile: chosen.spec(), UpsetsRollouts: true})
	}
	return err
}

// leaving reports whether some pool is to be taken out.
func (p *pass) leaving() bool {
	for _, post := range p.taken.posts {
		if post.request.Intent == Leave {
			return true
		}
	}
	return len(p.orphans) > 0
}

// idle reports whether nobody wants anything of the release. One that is found in that state is left running.
func (p *pass) idle() bool {
	for _, post := range p.taken.posts {
		if !post.abandoned {
			return false
		}
	}
	return len(p.orphans) == 0
}

// bury uninstalls what a Cluster that is gone has left in the management cluster. After a move, that pod would keep
// the lease from its successor.
func (p *pass) bury(ctx context.Context) error {
	p.Clusters.Close(p.key.Cluster, p.key.Scaler)
	if err := p.survey(ctx); err != nil {
		return err
	}
	if sites := p.state.found.sites; len(sites) > 0 {
		if err := p.uninstall(ctx, sites); err != nil {
			return err
		}
	}
	p.forget()
	return nil
}

func (p *pass) forget() {
	p.Clusters.Close(p.key.Cluster, p.key.Scaler)
	p.Board.discard(p.key, p.taken, true)
	p.states.Delete(p.key)
	p.intake.leave(p.key, p.admitted)
}

func (p *pass) requeue(after time.Duration) { p.again = min(p.again, max(after, time.Millisecond)) }
