package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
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

// places leaves out the workload cluster while that cannot be reached.
func (p *pass) places(key Key) []place {
	all := []place{{v1alpha1.PlacementManagement, p.Management, []client.ListOption{key.labels(), client.InNamespace(key.Cluster.Namespace)}}}
	if p.connection != nil {
		all = append(all, place{v1alpha1.PlacementWorkload, p.connection.API, []client.ListOption{key.labels()}})
	}
	return all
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
	deployments, err := p.findSites(ctx, found)
	if err != nil {
		return err
	}
	if len(found.sites) > 0 {
		found.deployment = deployments[found.sites[0]]
		if err := p.readRevision(ctx, found); err != nil {
			return err
		}
	}
	if err := p.findHolders(ctx); err != nil {
		return err
	}
	p.state.found = found
	if found.record != nil {
		p.state.record, p.state.recordSite = found.record, found.sites[0]
	}
	return nil
}

// findSites looks for Helm's records and for Deployments, since either may have been deleted without the other.
func (p *pass) findSites(ctx context.Context, found *survey) (map[site]version, error) {
	deployments := map[site]version{}
	for _, place := range p.places(p.key) {
		add := func(namespace, name string) site {
			at := site{placement: place.placement, namespace: namespace, name: name}
			// A management cluster may be its own workload cluster, and then only the name tells the two apart.
			ownName := at.name == p.traits.Release
			if name != "" && ownName == (at.placement == v1alpha1.PlacementWorkload) && !slices.Contains(found.sites, at) {
				found.sites = append(found.sites, at)
			}
			return at
		}
		secrets := metadataList(corev1.SchemeGroupVersion.WithKind("Secret"))
		running := metadataList(appsv1.SchemeGroupVersion.WithKind("Deployment"))
		for _, list := range []client.ObjectList{secrets, running} {
			if err := place.api.List(ctx, list, place.selection...); err != nil {
				return nil, fmt.Errorf("looking for the release in the %s cluster: %w", strings.ToLower(string(place.placement)), err)
			}
		}
		for _, secret := range secrets.Items {
			// Helm names the release in a label. The copy of the profile's keys has it in its own name.
			name, isKeys := strings.CutSuffix(secret.Name, site{}.keysSecret())
			if !isKeys {
				name = secret.Labels["name"]
			}
			add(secret.Namespace, name)
		}
		for i := range running.Items {
			deployment := &running.Items[i]
			deployments[add(deployment.Namespace, deployment.Name)] = versionOf(deployment)
		}
	}
	return deployments, nil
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
	var stored values
	if last.Values.Decode(&stored) == nil {
		found.record = stored.Record
	}
	if found.digest = last.Digest; found.digest != "" {
		found.drift, err = last.Drift(ctx, p.api(found.sites[0]))
	}
	return err
}
