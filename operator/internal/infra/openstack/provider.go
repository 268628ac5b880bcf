// Package openstack serves the MachineDeployments of Cluster API's OpenStack provider (CAPO), which has no MachinePool.
package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Provider implements infra.Provider.
type Provider struct {
	objects, live *contract.Objects
	logins        *memo.Memo[loginKey, *login]
	sessions      *memo.Memo[string, *session]
	// machines are forgotten after a while, since a name can come to mean another flavor or image.
	machines *memo.Memo[string, capacity.Machine]
}

// New returns a Provider that reads each cluster's credentials again after period.
func New(objects, live *contract.Objects, period time.Duration) *Provider {
	return &Provider{
		objects: objects, live: live, logins: memo.New[loginKey, *login](period),
		sessions: memo.New[string, *session](time.Hour),
		machines: memo.New[string, capacity.Machine](time.Hour),
	}
}

// Kinds implements infra.Provider.
func (*Provider) Kinds() []infra.Kind {
	return []infra.Kind{{GroupKind: infra.InfrastructureKind("OpenStackMachineTemplate"), ClusterAPI: true}}
}

type machineSpec struct {
	Flavor   choice `json:"flavor"`
	FlavorID string `json:"flavorID"`
	Image    choice `json:"image"`
	// RootVolume replaces the flavor's own disk.
	RootVolume struct {
		SizeGiB int64 `json:"sizeGiB"`
	} `json:"rootVolume"`
	IdentityRef identityRef `json:"identityRef"`
}

// choice picks a flavor or an image.
type choice struct {
	ID     string `json:"id"`
	Filter struct {
		Name string   `json:"name"`
		Tags []string `json:"tags"`
	} `json:"filter"`
}

// UnmarshalJSON also takes a bare name, which is how v1beta1 gives a flavor.
func (c *choice) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.Filter.Name) == nil {
		return nil
	}
	type plain choice
	return json.Unmarshal(data, (*plain)(c))
}

// Locate implements infra.Provider.
func (p *Provider) Locate(ctx context.Context, cluster *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	ref := target.Template.Spec.InfrastructureRef
	var template infra.MachineTemplate[machineSpec]
	if err := p.objects.Get(ctx, cluster.Namespace, ref, &template); err != nil {
		return nil, err
	}
	spec := &template.Spec.Template.Spec
	spec.Flavor.ID = cmp.Or(spec.FlavorID, spec.Flavor.ID)
	if spec.IdentityRef.Name == "" {
		var settings struct {
			IdentityRef identityRef `json:"identityRef"`
		}
		if _, err := p.objects.ClusterSpec(ctx, cluster, "", "OpenStackCluster", &settings); err != nil {
			return nil, err
		}
		spec.IdentityRef = settings.IdentityRef
	}
	key := loginKey{namespace: cluster.Namespace, ref: spec.IdentityRef}
	login, err := p.logins.Get(key, func() (*login, error) { return p.readLogin(ctx, key) })
	if err != nil {
		return nil, err
	}

	return &infra.Group{Object: ref.Kind + " " + ref.Name,
		Machine: func(ctx context.Context, state *infra.State) (capacity.Machine, error) {
			remembered, err := p.machines.Get(digest.Of(login.digest, spec), func() (capacity.Machine, error) {
				return p.describe(ctx, login, spec)
			})
			machine := capacity.Machine{
				Types: remembered.Types, Image: cmp.Or(remembered.Image, ref.Name), Unknown: remembered.Unknown,
			}
			template.Status.NodeInfo.Describe(&machine)
			machine.Overlay(&remembered.Shape)
			machine.SetZones(state.Zones, "topology.cinder.csi.openstack.org/zone")
			return machine, err
		}}, nil
}
