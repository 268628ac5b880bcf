// Package azure serves the pools of Cluster API's Azure provider (CAPZ).
package azure

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	scaleSetKind = "AzureMachinePool"
	templateKind = "AzureMachineTemplate"
	managedKind  = "AzureManagedMachinePool"
	asoKind      = "AzureASOManagedMachinePool"
)

// Provider implements infra.Provider.
type Provider struct {
	objects *contract.Objects
	// live reads identities and their Secrets, which may be in any namespace.
	live       *contract.Objects
	identities *memo.Memo[client.ObjectKey, *identity]
	// transport replaces the network in tests.
	transport policy.Transporter

	mu       sync.Mutex
	accounts map[string]*account
}

// New returns a Provider that reads each identity again after period.
func New(objects, live *contract.Objects, period time.Duration) *Provider {
	return &Provider{
		objects: objects, live: live, identities: memo.New[client.ObjectKey, *identity](period),
		accounts: map[string]*account{},
	}
}

// Kinds implements infra.Provider.
func (*Provider) Kinds() []infra.Kind {
	return []infra.Kind{
		// CAPZ sends custom data only when it raises the capacity itself, or changes the image, identity, zones or size.
		{GroupKind: infra.InfrastructureKind(scaleSetKind), Cloud: scalers.Azure, ClusterAPI: true, StaleBootstrap: true},
		{GroupKind: infra.InfrastructureKind(templateKind), ClusterAPI: true},
		{GroupKind: infra.InfrastructureKind(managedKind), BuiltIn: v1alpha1.ScalerAKS},
		{GroupKind: infra.InfrastructureKind(asoKind), BuiltIn: v1alpha1.ScalerAKS},
	}
}

// clusterSpec is the spec of an AzureCluster or an AzureManagedControlPlane.
type clusterSpec struct {
	SubscriptionID    string            `json:"subscriptionID"`
	Environment       string            `json:"azureEnvironment"`
	Location          string            `json:"location"`
	ResourceGroup     string            `json:"resourceGroup"`
	NodeResourceGroup string            `json:"nodeResourceGroupName"`
	AdditionalTags    map[string]string `json:"additionalTags"`
	IdentityRef       struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"identityRef"`
	// object is the kind and name of what has this spec.
	object string
}

// poolObject is an AzureMachinePool, or an AzureMachineTemplate, whose machine is one level deeper.
type poolObject struct {
	Metadata infra.OwnerMeta `json:"metadata"`
	Spec     struct {
		Location          string            `json:"location"`
		ProviderID        string            `json:"providerID"`
		ProviderIDList    []string          `json:"providerIDList"`
		OrchestrationMode string            `json:"orchestrationMode"`
		AdditionalTags    map[string]string `json:"additionalTags"`
		Template          struct {
			MachineSpec `json:",inline"`
			Spec        *MachineSpec `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
	// Only a template has a capacity.
	Status struct {
		Capacity corev1.ResourceList `json:"capacity"`
		NodeInfo infra.NodeInfo      `json:"nodeInfo"`
	} `json:"status"`
}

// Locate implements infra.Provider.
func (p *Provider) Locate(ctx context.Context, cluster *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	ref := target.Template.Spec.InfrastructureRef
	if ref.Kind == managedKind || ref.Kind == asoKind {
		return p.locateAgentPool(ctx, target)
	}
	var infraObject poolObject
	if err := p.objects.Get(ctx, target.GetNamespace(), ref, &infraObject); err != nil {
		return nil, err
	}
	settings, err := p.clusterSettings(ctx, cluster)
	if err != nil {
		return nil, err
	}
	account, err := p.account(ctx, cluster.Namespace, settings)
	denied, isDenied := errors.AsType[noAccess](err)
	if err != nil && !isDenied {
		return nil, err
	}
	spec, location := cmp.Or(infraObject.Spec.Template.Spec,
		&infraObject.Spec.Template.MachineSpec), strings.ToLower(cmp.Or(infraObject.Spec.Location, settings.Location))
	if isDenied {
		return denied.group(ref, &infraObject, spec, location), nil
	}
	group := &infra.Group{
		Object: ref.Kind + " " + ref.Name, HasMachines: true,
		Scaled: scalers.Group{Cloud: scalers.Azure, Subscription: settings.SubscriptionID},
		Machine: func(ctx context.Context, state *infra.State) (capacity.Machine, error) {
			return account.describe(ctx, location, spec, state.Zones)
		},
	}
	if ref.Kind == templateKind {
		return group, nil
	}

	group.Account, group.ID = account, scaleSetID(ref.Name, &infraObject, settings)
	group.Scaled = scalers.Group{
		Cloud: scalers.Azure, Region: location, Parent: group.ID.Parent,
		Subscription: settings.SubscriptionID, Environment: settings.Environment,
		Flexible: infraObject.Spec.OrchestrationMode == "Flexible",
	}
	group.Description, group.Created, group.Members = "scale set "+group.ID.Name, infraObject.Spec.ProviderID != "",
		infraObject.Spec.ProviderIDList
	group.Ownership = infra.Ownership{
		Pool: infraObject.Metadata.Pool(), TagPrefix: "sigs.k8s.io_cluster-api-provider-azure_cluster_",
		Cluster: cluster.Name,
	}
	group.Unlimited, group.WriteTags = true, account.writeTags
	if !group.Scaled.Flexible {
		group.LaunchFailure = func(ctx context.Context, _ *infra.State) (string, error) {
			return account.launchFailure(ctx, group.ID.Parent, group.ID.Name)
		}
		group.Terminating = func(ctx context.Context, state *infra.State) (sets.Set[string], error) {
			return account.deleting(ctx, group.ID.Parent, state.Name)
		}
	}
	group.Tags = infra.TagRules{
		MaxCount: 50, MaxKeyLength: 512, MaxValueLength: 256, IgnoresCase: true,
		Ledger:   "scalerbinding.dev_managed-tags",
		Declared: sets.KeySet(infraObject.Spec.AdditionalTags).Union(sets.KeySet(settings.AdditionalTags)),
	}
	return group, nil
}

// scaleSetID prefers the provider id, and otherwise names the scale set as CAPZ is going to.
func scaleSetID(name string, infraObject *poolObject, settings *clusterSpec) infra.ID {
	id := infra.ID{Parent: cmp.Or(settings.NodeResourceGroup, settings.ResourceGroup), Name: name}
	if parsed, err := arm.ParseResourceID(strings.TrimPrefix(infraObject.Spec.ProviderID, "azure://")); err == nil {
		// CAPZ lower-cases the resource group there, so the cluster's own spelling is kept.
		if id.Name = parsed.Name; !strings.EqualFold(id.Parent, parsed.ResourceGroupName) {
			id.Parent = parsed.ResourceGroupName
		}
	} else if infraObject.Spec.Template.windows() && len(name) > 9 {
		id.Name = "win-" + name[len(name)-5:]
	}
	return id
}

func (p *Provider) clusterSettings(ctx context.Context, cluster *clusterv1.Cluster) (*clusterSpec, error) {
	var spec clusterSpec
	object, err := p.objects.ClusterSpec(ctx, cluster, "AzureManagedControlPlane", "AzureCluster", &spec)
	spec.object, spec.SubscriptionID = object, strings.TrimSpace(spec.SubscriptionID)
	return &spec, err
}
