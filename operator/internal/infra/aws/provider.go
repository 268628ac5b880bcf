// Package aws serves the pools of Cluster API's AWS provider (CAPA).
package aws

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// +kubebuilder:rbac:groups=controlplane.cluster.x-k8s.io,resources=awsmanagedcontrolplanes,verbs=get;list;watch

const (
	selfManagedKind = "AWSMachinePool"
	managedKind     = "AWSManagedMachinePool"
)

// Provider implements infra.Provider.
type Provider struct {
	objects *contract.Objects
	// secrets reads static identities' Secrets, which are in CAPA's own namespace.
	secrets         client.Reader
	secretNamespace string
	options         []func(*config.LoadOptions) error
	base            awssdk.Config

	mu       sync.Mutex
	accounts map[string]*account
}

// New returns a Provider whose own credentials and endpoints come from the SDK's standard variables.
func New(
	ctx context.Context, objects *contract.Objects, secrets client.Reader, capaNamespace string,
	options ...func(*config.LoadOptions) error,
) (_ *Provider, err error) {
	p := &Provider{
		objects: objects, secrets: secrets, secretNamespace: capaNamespace, options: options, accounts: map[string]*account{},
	}
	p.base, err = p.loadConfig(ctx, "")
	return p, err
}

func (p *Provider) loadConfig(ctx context.Context, defaultRegion string) (awssdk.Config, error) {
	loaded, err := config.LoadDefaultConfig(ctx,
		append(slices.Clip(p.options), config.WithAppID("scalerbinding"), config.WithDefaultRegion(defaultRegion))...)
	if err != nil {
		return loaded, fmt.Errorf("loading the AWS SDK's configuration: %w", err)
	}
	return loaded, nil
}

// Kinds implements infra.Provider.
func (*Provider) Kinds() []infra.Kind {
	// Neither pool has ClusterAPI mode: CAPA lets the group pick which node to remove.
	return []infra.Kind{
		{GroupKind: infra.InfrastructureKind(selfManagedKind), Cloud: scalers.AWS},
		{GroupKind: infra.InfrastructureKind(managedKind), Cloud: scalers.AWS},
		{GroupKind: infra.InfrastructureKind(templateKind), ClusterAPI: true},
	}
}

// Locate implements infra.Provider.
func (p *Provider) Locate(ctx context.Context, cluster *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	ref := target.Template.Spec.InfrastructureRef
	settings, err := p.clusterSettings(ctx, cluster)
	if err != nil {
		return nil, err
	}
	account, err := p.account(ctx, cluster.Namespace, settings)
	if err != nil {
		return nil, err
	}
	if ref.Kind == templateKind {
		return p.locateTemplate(ctx, cluster.Namespace, ref, account, settings)
	}
	var infraObject poolObject
	if err := p.objects.Get(ctx, target.GetNamespace(), ref, &infraObject); err != nil {
		return nil, err
	}

	calls := &groupClient{account: account, cluster: settings, infraObject: &infraObject, managed: ref.Kind == managedKind}
	group := &infra.Group{
		Machine:     calls.Machine,
		WriteTags:   calls.WriteTags,
		Account:     account,
		Role:        account.role,
		Scaled:      scalers.Group{Cloud: scalers.AWS, Region: settings.Region},
		Object:      ref.Kind + " " + ref.Name,
		HasMachines: infraObject.Status.InfrastructureMachineKind != "",
		Ownership:   infra.Ownership{Pool: infraObject.Metadata.Pool()},
		Tags: infra.TagRules{
			MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "scalerbinding.dev/managed-tags",
			Declared: sets.KeySet(infraObject.Spec.AdditionalTags).Union(sets.KeySet(settings.AdditionalTags)),
		},
	}
	group.LaunchFailure = account.launchFailure
	if ref.Kind == managedKind {
		return group, describeNodegroup(group, &infraObject, settings)
	}
	group.ID = infra.ID{Name: ref.Name}
	group.Description = "Auto Scaling group " + ref.Name
	group.Created = infraObject.Spec.ProviderID != ""
	group.Ownership.TagPrefix, group.Ownership.Cluster = "sigs.k8s.io/cluster-api-provider-aws/cluster/", cmp.Or(
		settings.EKSClusterName, cluster.Name)
	if arn.IsARN(infraObject.Spec.ProviderID) {
		group.Ownership.CloudID = infraObject.Spec.ProviderID
	}
	group.Limits = &infra.Limits{Min: infraObject.Spec.MinSize, Max: infraObject.Spec.MaxSize}
	group.MinField, group.MaxField = "minSize", "maxSize"
	group.DefaultLimits = *group.Limits == infra.Limits{Min: 1, Max: 1}
	return group, nil
}

// clusterSettings reads the object that CAPA takes the region and the identity from.
func (p *Provider) clusterSettings(ctx context.Context, cluster *clusterv1.Cluster) (*clusterSpec, error) {
	var spec clusterSpec
	object, err := p.objects.ClusterSpec(ctx, cluster, "AWSManagedControlPlane", "AWSCluster", &spec)
	spec.onEKS = cluster.Spec.ControlPlaneRef.Kind == "AWSManagedControlPlane"
	if err == nil && spec.Region == "" {
		err = problem.New(v1alpha1.ReasonWaitingForProvider, "%s has no spec.region; set it", object)
	}
	return &spec, err
}
