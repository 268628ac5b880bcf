package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
)

// survey is what was found of a release in the API servers. Our labels alone decide what belongs to it.
type survey struct {
	at time.Time
	// through is nil if the workload cluster was out of reach.
	through *workload.Connection
	// thorough is as it was for places.
	thorough bool
	// sites are all that hold a part of the release. There is more than one only if someone else has been at work.
	sites []site
	// record, digest and drift are those of the newest revision at the first site.
	record     *record
	digest     string
	drift      helm.Drift
	deployment version
}

// version tells one state of a Deployment's spec from another.
type version struct {
	uid        types.UID
	generation int64
}

func versionOf(deployment client.Object) version {
	if deployment == nil {
		return version{}
	}
	return version{uid: deployment.GetUID(), generation: deployment.GetGeneration()}
}

// place is an API server, and the part of it where the release may be.
type place struct {
	placement v1alpha1.Placement
	api       *workload.API
	selection []client.ListOption
}

// places leaves out the workload cluster while that cannot be reached. Unless thorough, it also leaves out the
// management cluster, and takes the API server's cache, which spares etcd a read of every Secret in the cluster.
func (p *pass) places(key Key, thorough bool) (all []place) {
	everywhere := []client.ListOption{key.Labels()}
	if thorough {
		all = append(all, place{v1alpha1.PlacementManagement, p.Management, append(everywhere, client.InNamespace(key.Cluster.Namespace))})
	} else {
		everywhere = append(everywhere, fromServersCache())
	}
	if p.connection != nil {
		all = append(all, place{v1alpha1.PlacementWorkload, p.connection.API, everywhere})
	}
	return all
}

func fromServersCache() client.ListOption {
	return &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
}

// mustBeThorough reports whether to search the management cluster. Most releases never have a part there, and a whole
// fleet shares its API server. But nothing is ever taken to have gone without a look.
func (p *pass) mustBeThorough(ctx context.Context) (bool, error) {
	if p.state.wary || p.state.stopping != "" || p.connection == nil || p.leaving() {
		return true, nil
	}
	var cached appsv1.DeploymentList
	err := p.Client.List(ctx, &cached, Key{Cluster: p.key.Cluster}.Labels(), client.InNamespace(p.key.Cluster.Namespace), client.UnsafeDisableDeepCopy)
	return len(cached.Items) > 0, err
}

func (p *pass) api(at site) *workload.API {
	if at.placement == v1alpha1.PlacementManagement {
		return p.Management
	}
	return p.connection.API
}

func (p *pass) helm(at site) (Helm, error) { return p.OpenHelm(p.api(at), at.namespace, at.name) }

func (p *pass) survey(ctx context.Context) error {
	// If this fails, the next pass must not go by the last one, which a Helm action may have outdated.
	if p.state.found != nil {
		p.state.found.at = time.Time{}
	}
	found := &survey{at: time.Now(), through: p.connection}
	if err := p.findHolders(ctx); err != nil {
		return err
	}
	found.thorough = p.state.holders.thorough
	if err := p.findSites(ctx, found); err != nil {
		return err
	}
	if len(found.sites) > 0 {
		found.deployment = p.state.holders.deployments[found.sites[0]]
		if err := p.readRevision(ctx, found); err != nil {
			return err
		}
	} else if found.thorough {
		if err := p.findTraces(ctx); err != nil {
			return err
		}
	}
	p.remember(found)
	return nil
}

func (p *pass) remember(found *survey) {
	p.state.found = found
	p.state.wary = p.state.wary || slices.ContainsFunc(found.sites, func(at site) bool { return at.placement == v1alpha1.PlacementManagement })
	if found.record != nil {
		p.state.record, p.state.recordSite = found.record, found.sites[0]
	}
}

// findSites goes by Helm's records and by Deployments, since either may have been deleted without the other.
func (p *pass) findSites(ctx context.Context, found *survey) error {
	sites := sets.KeySet(p.state.holders.deployments)
	for _, place := range p.places(p.key, found.thorough) {
		secrets := metadataList(corev1.SchemeGroupVersion.WithKind("Secret"))
		if err := place.api.List(ctx, secrets, place.selection...); err != nil {
			return fmt.Errorf("looking for the release in the %s cluster: %w", strings.ToLower(string(place.placement)), err)
		}
		for _, secret := range secrets.Items {
			// Helm names the release in a label. The copy of the profile's keys has it in its own name.
			name, isKeys := strings.CutSuffix(secret.Name, site{}.keysSecret())
			if !isKeys {
				name = secret.Labels["name"]
			}
			sites.Insert(site{placement: place.placement, namespace: secret.Namespace, name: name})
		}
	}
	for at := range sites {
		// A management cluster may be its own workload cluster, and then only the name tells the two apart.
		if at.name != "" && (at.name == p.traits.Release) == (at.placement == v1alpha1.PlacementWorkload) {
			found.sites = append(found.sites, at)
		}
	}
	slices.SortFunc(found.sites, func(a, b site) int {
		return cmp.Or(cmp.Compare(a.placement, b.placement), cmp.Compare(a.String(), b.String()))
	})
	return nil
}

func (p *pass) readRevision(ctx context.Context, found *survey) error {
	release, err := p.helm(found.sites[0])
	if err != nil {
		return err
	}
	last, err := release.Last()
	if err != nil || last == nil {
		return err
	}
	found.record = recordIn(last.Values, found.sites[0].placement)
	if found.digest = last.Digest; found.digest != "" {
		found.drift, err = last.Drift(ctx, p.api(found.sites[0]))
	}
	return err
}
