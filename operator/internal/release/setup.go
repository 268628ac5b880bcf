package release

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// setup is how and where the scaler is to run.
type setup struct {
	settings
	site site
	// keys are the credentials to copy. They are nil when there are none, or when the deployed copy is to stay.
	keys map[string][]byte
}

// decide works out the setup and the pools. While the profile that is asked for cannot be used, the deployed settings
// stay, no pool enters or changes, and pools can still leave.
func (p *pass) decide(ctx context.Context) error {
	profiles, err := p.profiles(ctx)
	if err != nil {
		return err
	}
	exists := func(name string) bool { return profiles[name] != nil }
	deployed := p.state.record
	name := chooseProfile(p.requests, deployed, exists)
	p.refused = objections(p.requests, name, exists)
	p.setup = setup{settings: settings{ProfileName: name, Profile: profiles[name]}}
	wanting := p.requests.oldestFirst()
	cloud := p.leader(wanting).Group.Cloud
	p.setup.site = siteFor(p.key, p.traits, p.setup.spec(), cloud)
	if cloud == scalers.ClusterAPI {
		if p.apis, err = p.managementAPIs(); err != nil {
			return err
		}
	}
	// Bound pools with no release may be in the middle of a move from the management cluster, with its pod still there.
	vanished := len(wanting) > 0 && len(p.state.found.sites) == 0 && !p.state.proposed
	if (vanished || p.setup.site.placement == v1alpha1.PlacementManagement) && !p.state.found.thorough {
		p.state.wary = true
		if err := p.look(ctx); err != nil {
			return err
		}
		return p.decide(ctx)
	}

	switch {
	case len(wanting) == 0:
		p.unreserve()
	case !slices.ContainsFunc(wanting, func(binding string) bool { return p.requests[binding].Profile == name }):
		// Only the record asks for this profile, and that is not enough to have its Secret copied.
		p.fallBack()
	default:
		if trouble := problem.From(p.vet(ctx, wanting), v1alpha1.ReasonReleaseFailed); trouble != nil {
			for _, binding := range wanting {
				if p.refused[binding] == nil {
					p.refused[binding] = trouble
				}
			}
			if trouble.Reason == v1alpha1.ReasonReleaseFailed {
				p.failed = trouble
			}
			p.fallBack()
			p.unreserve()
		}
	}
	p.pools = members(p.requests, p.state.record, p.refused, p.scaler.Conflict)
	p.followCluster()
	return p.holdIfStranded(ctx)
}

// unreserve lets a scaler that excludes this one in, once nothing of this one is installed.
func (p *pass) unreserve() {
	if len(p.state.found.sites) == 0 {
		p.Board.unreserve(p.key)
	}
}

// publishStanding tells the bindings what is in force.
func (p *pass) publishStanding() {
	standing := &Standing{Profile: p.setup.spec()}
	if p.state.record != nil {
		standing.Pools = p.state.record.Pools
	}
	upsets := func(with *settings) bool {
		return with != nil && p.traits.UpsetsRollouts != nil && p.traits.UpsetsRollouts(&scalers.Release{Profile: *with.spec(), Minor: with.Minor})
	}
	// The old pod scales on until its successor runs.
	standing.UpsetsRollouts = upsets(&p.setup.settings) || upsets(p.settingsThatRan())
	p.Board.setStanding(p.key, standing)
}

// profiles reads those that any request names, and the deployed one. A missing one is nil.
func (p *pass) profiles(ctx context.Context) (map[string]*v1alpha1.ScalerProfileSpec, error) {
	names := []string{v1alpha1.DefaultProfileName}
	if p.state.record != nil {
		names = append(names, p.state.record.ProfileName)
	}
	for _, request := range p.requests {
		names = append(names, request.Profile)
	}
	slices.Sort(names)
	found := map[string]*v1alpha1.ScalerProfileSpec{}
	for _, name := range slices.Compact(names) {
		var profile v1alpha1.ScalerProfile
		err := p.Client.Get(ctx, client.ObjectKey{Namespace: p.key.Cluster.Namespace, Name: name}, &profile)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading ScalerProfile %s: %w", name, err)
		}
		if err == nil {
			found[name] = &profile.Spec
		}
	}
	return found, nil
}

// vet completes the setup, or says why it cannot be used.
func (p *pass) vet(ctx context.Context, wanting []string) error {
	deployed := p.state.record
	if p.setup.Profile == nil && deployed != nil && deployed.Profile != nil && deployed.ProfileName == p.setup.ProfileName {
		return problem.New(v1alpha1.ReasonProfileNotFound,
			"ScalerProfile %s, which the scaler was installed with, is gone, so its settings stay as they are; create it again (with an empty spec for the defaults)",
			p.setup.ProfileName)
	}
	if p.unreachable != nil {
		return p.unreachable
	}
	leader := p.leader(wanting)
	if leader.Group.Cloud == "" {
		return nil
	}
	if err := p.checkExcluded(ctx); err != nil {
		return err
	}
	if err := p.readKeys(ctx, leader.Group.Cloud); err != nil {
		return err
	}
	// Rendering for one pool shows what is wrong with the settings before any pool is marked.
	p.followCluster()
	if _, err := p.scaler.Render(p.release([]scalers.Pool{leader})); err != nil {
		return err
	}
	return p.checkForeign(ctx)
}

// leader returns the pool whose cloud the release has: one that is in and stays, or else the oldest that is coming.
func (p *pass) leader(wanting []string) scalers.Pool {
	for _, binding := range wanting {
		if pool, found := p.state.record.pool(binding); found && p.requests[binding].keeps(pool) {
			return pool
		}
	}
	for _, intent := range []Intent{Join, Propose, Keep} {
		for _, binding := range wanting {
			if request := p.requests[binding]; request.Intent == intent && p.refused[binding] == nil && request.Pool.Group.Cloud != "" {
				return request.Pool
			}
		}
	}
	return scalers.Pool{}
}

func (p *pass) fallBack() {
	p.setup.keys = nil
	if found := p.state.found; p.state.record != nil && slices.Contains(found.sites, p.state.recordSite) {
		p.setup = setup{settings: p.state.record.settings, site: p.state.recordSite}
	} else {
		// A record from one site must never be installed at another.
		p.state.record = nil
	}
}

// followCluster takes the workload cluster's version and kubeconfig into the setup.
func (p *pass) followCluster() {
	if p.connection == nil {
		return
	}
	p.setup.Minor, p.setup.Kubeconfig, p.setup.KubeconfigDigest = p.connection.Minor(), nil, ""
	if p.setup.site.placement == v1alpha1.PlacementManagement {
		p.setup.Kubeconfig, p.setup.KubeconfigDigest = &p.connection.Kubeconfig.Mount, p.connection.Kubeconfig.MountDigest
	}
}
