package release

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	// A change waits this long for others, so that bindings which are applied together share a revision and a restart.
	quietPeriod = 250 * time.Millisecond
	// It waits longer while some binding is about to join, but never more than longestWait.
	joiningPeriod = 1500 * time.Millisecond
	longestWait   = 10 * time.Second

	longestRetry = 5 * time.Minute
)

// failure is the last Helm action that failed. Retries back off, since each leaves a revision behind.
type failure struct {
	digest  string
	problem *problem.Problem
	delay   time.Duration
	retryAt time.Time
}

// release describes the scaler with the given pools.
func (p *pass) release(pools []scalers.Pool) scalers.Release {
	names := make([]string, len(pools))
	for i, pool := range pools {
		names[i] = pool.Name
	}
	release := scalers.Release{
		Cluster: p.key.Cluster, Pools: pools, Profile: *p.setup.spec(), Minor: p.setup.Minor, Namespace: p.workloadNamespace(),
		Labels: p.key.Labels(), Kubeconfig: p.setup.Kubeconfig, Images: p.Images, APIs: p.apis,
		PodAnnotations: map[string]string{
			poolsAnnotation: strings.Join(names, " "),
			// A scaler reads all of these only when it starts.
			inputsAnnotation: digest.Of(pools, p.setup.Credentials, p.setup.KubeconfigDigest,
				p.scaler.Container(p.setup.spec()).Credentials.ServiceAccountAnnotations),
		},
	}
	if p.setup.Credentials != "" {
		release.CredentialsSecret = p.setup.site.keysSecret()
	}
	return release
}

func (p *pass) workloadNamespace() string {
	if p.setup.site.placement == v1alpha1.PlacementWorkload {
		return p.setup.site.namespace
	}
	return workloadNamespace(p.setup.spec())
}

// converge takes the next step towards the decided release, and reports whether it has arrived.
func (p *pass) converge(ctx context.Context) (bool, error) {
	if p.blocked != nil {
		return false, nil
	}
	unwanted := slices.DeleteFunc(slices.Clone(p.state.found.sites), func(at site) bool { return at == p.setup.site && len(p.pools) > 0 })
	if len(unwanted) > 0 {
		if p.gathering() {
			return false, nil
		}
		if err := p.uninstall(ctx, unwanted); err != nil {
			return false, err
		}
	}
	if len(p.pools) == 0 {
		p.state.record = nil
	}
	if stopped, err := p.awaitStop(ctx); err != nil || !stopped || len(p.pools) == 0 {
		return stopped, err
	}
	return p.install(ctx)
}

func (p *pass) render() (scalers.Rendering, *helm.Spec, error) {
	rendering, err := p.scaler.Render(p.release(p.pools))
	if err != nil {
		return rendering, nil, err
	}
	rendering.Values.Runtime.StopOldPods = p.stopOldPods
	next := &record{Pools: p.pools, settings: p.setup.settings, Ran: ptr.Deref(p.state.record, record{}).Ran}
	spec, err := helm.NewSpec(p.traits.Release, values{Values: rendering.Values, Record: next})
	if err != nil || spec.Digest == p.state.found.digest {
		return rendering, spec, err
	}
	// Ran changes only along with something else, so that the end of a rollout makes no revision.
	if ran := p.settingsThatRan(); ran != next.Ran {
		next.Ran = ran
		spec, err = helm.NewSpec(p.traits.Release, values{Values: rendering.Values, Record: next})
	}
	return rendering, spec, err
}

// install applies the release if it differs from the one that was found.
func (p *pass) install(ctx context.Context) (bool, error) {
	// The bindings go on by the setup that they asked for, whichever a stop goes out on.
	defer func(wanted setup) { p.setup = wanted }(p.setup)
	if err := p.enforceStop(ctx); err != nil {
		return false, err
	}
	rendering, spec, err := p.render()
	if err != nil {
		return false, err
	}
	p.image = rendering.Values.Runtime.Image

	found := p.state.found
	if spec.Digest == found.digest && !p.state.repairs.due(found.drift) {
		p.state.waitingSince = time.Time{}
		if !p.state.companionsAt.Before(found.at) && (len(p.state.clashes) == 0 || time.Since(p.state.companionsAt) < p.SyncPeriod) {
			return true, nil
		}
		err := p.ensureCompanions(ctx, rendering.ConfigMaps)
		if err == nil {
			p.state.companionsAt = time.Now()
		}
		return err == nil, err
	}
	if p.gathering() {
		return false, nil
	}
	err = p.retrying(spec.Digest, func() error { return p.apply(ctx, spec, rendering) })
	return err == nil, err
}

// joining reports whether some binding is still working out its entry.
func (p *pass) joining() bool {
	for name, request := range p.requests {
		if !request.Blocked && p.refused[name] == nil && (request.Intent == Propose || request.Intent == Keep) {
			return true
		}
	}
	return false
}

// gathering reports whether to wait for more requests before the next Helm action.
func (p *pass) gathering() bool {
	if p.state.waitingSince.IsZero() {
		p.state.waitingSince = time.Now()
	}
	quiet, longest := quietPeriod, longestWait
	if !p.state.stopAsked.IsZero() || p.state.record.narrowedBy(p.pools) {
		longest = quietPeriod // A stop is not put off by other changes.
	} else if p.joining() {
		quiet = joiningPeriod
	}
	wait := min(time.Until(p.taken.changed.Add(quiet)), time.Until(p.state.waitingSince.Add(longest)))
	if wait > 0 {
		p.requeue(wait)
		return true
	}
	p.state.waitingSince = time.Time{}
	return false
}

func (p *pass) retrying(digest string, action func() error) error {
	last := &p.state.failure
	if last.digest != digest {
		*last = failure{digest: digest}
	}
	if time.Now().After(last.retryAt) {
		if last.problem = problem.From(action(), v1alpha1.ReasonReleaseFailed); last.problem == nil {
			*last = failure{}
			return nil
		}
		last.delay = min(max(2*last.delay, time.Second), longestRetry)
		last.retryAt = time.Now().Add(last.delay)
		p.state.found.at = time.Time{}
	}
	p.requeue(time.Until(last.retryAt))
	return last.problem
}

func (p *pass) apply(ctx context.Context, spec *helm.Spec, rendering scalers.Rendering) error {
	at := p.setup.site
	log.FromContext(ctx).Info("Applying the release", "release", at.String(), "placement", at.placement, "pools", len(p.pools))
	if err := p.ensureCompanions(ctx, rendering.ConfigMaps); err != nil {
		return err
	}
	release, err := p.helm(at)
	if err != nil {
		return err
	}
	if len(p.state.found.sites) == 0 {
		return p.installFirst(ctx, release, spec)
	}
	if err := release.Apply(spec, p.key.Labels()); err != nil {
		return err
	}
	if err := p.pruneCompanions(ctx, rendering.ConfigMaps); err != nil {
		return err
	}
	before := p.state.found
	if err := p.survey(ctx); err != nil {
		return err
	}
	if before.digest == spec.Digest {
		p.state.repairs.made(before.drift, p.state.found.drift)
	}
	p.state.companionsAt = time.Now()
	return nil
}

// installFirst needs no survey afterwards, since all that there is of the release has just been written.
func (p *pass) installFirst(ctx context.Context, release Helm, spec *helm.Spec) error {
	if err := release.Install(spec, p.key.Labels()); err != nil {
		return err
	}
	deployment, err := p.deployment(ctx, p.setup.site)
	if err != nil {
		return err
	}
	found := *p.state.found
	found.sites, found.record, found.digest = []site{p.setup.site}, recordIn(spec.Values, p.setup.site.placement), spec.Digest
	if deployment != nil {
		found.deployment = versionOf(deployment)
	}
	p.remember(&found)
	p.state.companionsAt, p.holdersFresh = time.Now(), false
	return nil
}

func (p *pass) uninstall(ctx context.Context, sites []site) error {
	for _, at := range sites {
		log.FromContext(ctx).Info("Uninstalling the release", "release", at.String(), "placement", at.placement)
		if at.placement == v1alpha1.PlacementWorkload {
			p.state.stopping = at.namespace
		} else if p.state.record != nil {
			p.state.stopping = workloadNamespace(p.state.record.spec())
		}
		if err := p.uninstallAt(ctx, at); err != nil {
			p.state.found.at = time.Time{}
			return err
		}
	}
	return p.survey(ctx)
}

func (p *pass) uninstallAt(ctx context.Context, at site) error {
	release, err := p.helm(at)
	if err != nil {
		return err
	}
	last, err := release.Last()
	// These come first, since nothing would lead back to them after a crash that followed Helm's part.
	if err == nil {
		err = p.labelTraces(ctx)
	}
	if err == nil && p.connection != nil {
		err = p.sweep(ctx, p.connection, "", corev1.SchemeGroupVersion.WithKind("ConfigMap"), nil)
	}
	if err == nil && last != nil && keyOf(last.Labels) == p.key {
		err = release.Uninstall()
	}
	if err != nil {
		return err
	}
	return p.sweepSite(ctx, at)
}

// awaitStop reports whether the pods of an uninstalled release have gone. Two scalers at different sites would each
// hold a lease of their own.
func (p *pass) awaitStop(ctx context.Context) (bool, error) {
	if len(p.state.found.sites) > 0 {
		return true, nil
	}
	if p.state.holders.pod != "" {
		if err := p.refreshHolders(ctx); err != nil {
			return false, err
		}
	}
	if pod := p.state.holders.pod; pod != "" {
		p.blocked = problem.New(v1alpha1.ReasonScalerStopping, "waiting for %s of the previous release to stop", pod)
		p.pollAgain()
		return false, nil
	}
	if p.state.stopping != "" && p.connection != nil {
		if err := p.removeTraces(ctx, p.state.stopping); err != nil {
			return false, err
		}
		p.state.stopping, p.state.foreign = "", foreignCheck{}
	}
	return true, nil
}
