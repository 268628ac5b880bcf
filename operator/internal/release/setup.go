package release

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// setup is how and where the scaler is to run.
type setup struct {
	Settings
	at Location
	// keys are the credentials to copy. They are nil when there are none, or when the deployed copy is to stay.
	keys map[string][]byte
}

// choose works out the setup and the pools. While the profile that is asked for cannot be used, the deployed settings
// stay, no pool enters or changes, and pools can still leave.
func choose(f *Facts, d *Decision) Action {
	if next := observe(f, d); next != nil {
		return next
	}
	if next := readConfig(f, d); next != nil {
		return next
	}
	gatherRequests(f, d)
	d.requests.dropReplaced()
	misplaced, next := transferRequests(f, d)
	if next != nil {
		return next
	}
	name := chooseProfile(d.requests, d.record, f.config.Profiles)
	settings, next := resolveLayers(f, d, name)
	if next != nil {
		return next
	}
	d.setup = setup{Settings: settings}
	// Without the workload cluster, only a release in the management cluster can be seen or changed.
	if f.unreachable != nil && !d.installed() {
		return reportUnreachable(f, d)
	}
	d.refused = objections(d.requests, name, f.config.Profiles)
	maps.Copy(d.refused, misplaced)
	if next := checkSecond(f, d); next != nil {
		return next
	}
	first, wanting := firstPool(d.requests, d.record, d.refused), d.requests.oldestFirst()
	dropCloudSettings(f, d, first)
	d.setup.at = locationFor(f.Key, f.traits.Release, d.setup.spec(), first.Group.Cloud)
	if spurnHeld(d, d.pacing.fromRecord && len(wanting) > 0 && d.setup.at != d.recordAt) {
		return choose(f, d)
	}
	noteMove(d)
	if first.Group.Cloud == scalers.ClusterAPI && f.apis == nil {
		return Discover{}
	}
	// Bound pools with no release may be in the middle of a move from the management cluster, with its pod still there.
	vanished := len(wanting) > 0 && !d.installed() && !d.hadUnmarkedPool
	if (vanished || d.setup.at.InManagement()) && !d.found.inManagement {
		d.usedManagement = true
		return observeAction(f, d)
	}

	switch {
	case len(wanting) == 0:
		d.Unreserve = !d.installed()
	case !d.requests.contains(func(request membership.Request) bool { return profileOf(request).Name == name }):
		// Only the record asks for this profile, and that is not enough to have its Secret copied.
		fallBack(d)
	default:
		next, err := validate(f, d, first)
		if next != nil {
			return next
		}
		if spurnHeld(d, err != nil && d.record == nil) {
			return choose(f, d)
		}
		if err != nil {
			refuseAll(d, wanting, problem.From(err, v1alpha1.ReasonReleaseFailed))
		}
	}
	d.pools = members(d.requests, d.record, d.refused, f.scaler)
	d.setup.follow(f.workload)
	return nil
}

// validate completes the setup, or says why it cannot be used.
func validate(f *Facts, d *Decision, first scalers.Pool) (Action, error) {
	switch unusable := checkLayers(f, d); {
	case unusable != nil:
		return nil, unusable
	case f.unreachable != nil:
		return nil, f.unreachable
	case first.Group.Cloud == "":
		return nil, nil
	}
	if next, err := checkExcluded(f, d); next != nil || err != nil {
		return next, err
	}
	if next, err := checkTenant(f, d, first.Group.Cloud); next != nil || err != nil {
		return next, err
	}
	if next, err := addCABundle(f, d); next != nil || err != nil {
		return next, err
	}
	if next, err := addKeys(f, d, first.Group.Cloud); next != nil || err != nil {
		return next, err
	}
	// Rendering for one pool shows what is wrong with the settings before any pool is marked.
	d.setup.follow(f.workload)
	if _, err := scalers.Render(f.scaler, describe(f, &d.setup, first)); err != nil {
		return nil, err
	}
	return checkForeign(f, d)
}

func refuseAll(d *Decision, bindings []string, why *problem.Problem) {
	for _, binding := range bindings {
		d.refused[binding] = cmp.Or(d.refused[binding], why)
	}
	if why.Reason == v1alpha1.ReasonReleaseFailed {
		d.failed = why
	}
	fallBack(d)
	d.Unreserve = !d.installed()
}

// fallBack goes back to the deployed settings.
func fallBack(d *Decision) {
	if d.setup.keys = nil; d.record != nil && slices.Contains(d.found.Locations, d.recordAt) {
		d.setup = setup{Settings: fallbackSettings(d), at: d.recordAt}
	} else {
		// A record from one location must never be installed at another.
		d.record = nil
	}
}

// follow takes the workload cluster's version and kubeconfig into the setup.
func (s *setup) follow(workload *Workload) {
	if workload == nil {
		return
	}
	if s.Minor, s.Kubeconfig, s.KubeconfigDigest = workload.Minor, nil, ""; s.at.InManagement() {
		s.Kubeconfig, s.KubeconfigDigest = new(workload.Kubeconfig), workload.KubeconfigDigest
	}
}

// workloadNamespace is where the scaler keeps its Lease.
func (s *setup) workloadNamespace(f *Facts) string {
	if s.at.InManagement() {
		return f.leaseNamespace(workloadNamespace(s.spec()))
	}
	return f.leaseNamespace(s.at.Namespace)
}

// describe returns the scaler with a setup and some pools.
func describe(f *Facts, s *setup, pools ...scalers.Pool) scalers.Release {
	names := make([]string, len(pools))
	for i, pool := range pools {
		names[i] = pool.Name
	}
	release := scalers.Release{
		Cluster: f.Key.Cluster, Pools: pools, Profile: *s.spec(), Minor: s.Minor, Namespace: s.workloadNamespace(f),
		Labels: f.Key.Labels(), Kubeconfig: s.Kubeconfig, Images: f.Images, APIs: ptr.Deref(f.apis, scalers.APIs{}),
		PodAnnotations: map[string]string{
			poolsAnnotation: strings.Join(names, " "),
			// A scaler reads all of these only when it starts.
			inputsAnnotation: digest.Of(asFirstBound(pools), s.Credentials, s.KubeconfigDigest,
				f.scaler.Container(s.spec()).Credentials.ServiceAccountAnnotations),
		},
	}
	if !s.at.InManagement() && release.Namespace != s.at.Namespace {
		release.RoleNamespace = release.Namespace
	}
	if release.CABundle = s.CABundle; s.CABundle != "" {
		release.PodAnnotations[inputsAnnotation] = digest.Of(release.PodAnnotations[inputsAnnotation], s.CABundle)
	}
	if s.Credentials != "" {
		release.CredentialsSecret = s.at.KeysSecret()
	}
	return release
}
