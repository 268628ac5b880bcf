package model

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// modelProvider serves the infrastructure kind of each strategy, and is the account that reads the cloud.
type modelProvider struct {
	world  *world
	cached *storeClient
}

func (*modelProvider) Kinds() []infra.Kind {
	return []infra.Kind{
		{GroupKind: infra.InfrastructureKind(cloudMode.infrastructure), Cloud: scalers.AWS},
		{GroupKind: infra.InfrastructureKind(clusterAPIMode.infrastructure), ClusterAPI: true},
		{GroupKind: infra.InfrastructureKind(aks.infrastructure), BuiltIn: v1alpha1.ScalerAKS},
		{GroupKind: infra.InfrastructureKind(gke.infrastructure), BuiltIn: v1alpha1.ScalerGKE},
		{GroupKind: infra.InfrastructureKind(rosa.infrastructure), BuiltIn: v1alpha1.ScalerROSA},
	}
}

func (p *modelProvider) Locate(ctx context.Context, _ *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	name := target.GetName()
	switch p.world.strategy {
	case aks, gke, rosa:
		return p.locateAgentPool(ctx, name)
	case clusterAPIMode:
		return &infra.Group{Object: name, Machine: describeMachine}, nil
	}
	return &infra.Group{
		Account: p, ID: infra.ID{Name: name}, Scaled: scalers.Group{Cloud: scalers.AWS, Region: "model"},
		Description: "group " + name, Object: name, Created: true, Limits: &infra.Limits{Max: largestGroup},
		Tags:    infra.TagRules{MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "ledger"},
		Machine: describeMachine,
		WriteTags: func(_ context.Context, _ *infra.State, remove []string, set []scalers.Tag) error {
			return p.world.call(true, func() error {
				p.world.cloud.with(func() {
					tags := p.world.cloud.groups[name].tags
					maps.DeleteFunc(tags, func(key, _ string) bool { return slices.Contains(remove, key) })
					for _, tag := range set {
						tags[tag.Key] = tag.Value
					}
				})
				return nil
			})
		},
	}, nil
}

func describeMachine(context.Context, *infra.State) (described capacity.Machine, _ error) {
	described.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
	described.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
	return described, nil
}

// locateAgentPool reads from the cache and writes with a lock, as the real providers do.
func (p *modelProvider) locateAgentPool(ctx context.Context, name string) (*infra.Group, error) {
	object := &agentPool{}
	if err := p.cached.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, err
	}
	ref := clusterv1.ContractVersionedObjectReference{APIGroup: agentPoolGroup, Kind: kindOf(object), Name: name}
	builtIn := &infra.BuiltIn{
		Bounds: (*infra.Limits)(object.Scaling), Ready: true, Busy: object.Updating, Size: object.Count,
		NodeLabels: map[string]string{poolLabel: name},
		Refuses:    func(infra.Limits) *problem.Problem { return nil },
		Set: func(to *infra.Limits) contract.Patch {
			edit := contract.Edit{Op: "remove", Path: "/scaling"}
			if to != nil {
				edit = contract.Edit{Op: "add", Path: "/scaling", Value: bounds(*to)}
			}
			return contract.Patch{Ref: ref, ResourceVersion: object.ResourceVersion, Edits: []contract.Edit{edit}}
		},
	}
	switch p.world.strategy {
	case rosa:
		builtIn.Marking = infra.ProviderOnlyMarks
	case gke:
		builtIn.Marking, builtIn.Zones = infra.OperatorMarks, &infra.Zones{Count: zones, Instances: map[string]int32{}}
		for zone, count := range object.InZones {
			builtIn.Zones.Instances[strconv.Itoa(zone)] = count
		}
	}
	return &infra.Group{
		Object: name, ID: infra.ID{Name: name}, Description: "agent pool " + name, BuiltIn: builtIn, Unlimited: true,
	}, nil
}

func (*modelProvider) Batches(ids []infra.ID) [][]infra.ID { return [][]infra.ID{ids} }

func (p *modelProvider) Read(ctx context.Context, ids []infra.ID) map[infra.ID]infra.Result {
	cloud, results, delay := p.world.cloud, map[infra.ID]infra.Result{}, time.Duration(0)
	cloud.with(func() {
		for _, id := range ids {
			if found, err := cloud.describe(id.Name); err != nil {
				results[id] = infra.Result{Err: err}
			} else if found != nil {
				state := &infra.State{
					CloudID: id.Name, Name: id.Name, Size: found.size, Limits: infra.Limits{Max: largestGroup},
					Tags: found.tags, Instances: map[string]infra.Instance{},
				}
				for _, m := range found.machines {
					state.Instances[m.name] = infra.Instance{Terminating: !m.running()}
				}
				results[id] = infra.Result{State: state}
			}
		}
		delay = cloud.latency()
	})
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
	return results
}
