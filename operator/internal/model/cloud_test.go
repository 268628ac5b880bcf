package model

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	largestGroup = 20
	// Stale answers are this old. The handover period must be longer, since nothing else can tell them from fresh ones.
	staleness = handoverPeriod / 2
)

var infrastructure = infra.InfrastructureKind("ModelMachinePool")

// weather is how the cloud answers.
type weather string

const (
	fair       weather = "fair"
	throttling weather = "throttling"
	omitting   weather = "omitting"
	stale      weather = "stale"
	slow       weather = "slow"
)

type group struct {
	// sizes has every size that the group has had, the newest last.
	sizes []sized
	tags  map[string]string
}

type sized struct {
	size  int32
	since time.Time
}

// modelCloud is a cloud, and the operator's provider for it.
type modelCloud struct {
	world *world
	// mu is for the poller, which reads from a goroutine of its own.
	mu      sync.Mutex
	weather weather
	groups  map[string]*group
}

func (c *modelCloud) with(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (g *group) sizeAt(moment time.Time) int32 {
	for _, past := range slices.Backward(g.sizes) {
		if !past.since.After(moment) {
			return past.size
		}
	}
	return g.sizes[0].size
}

func (c *modelCloud) size(name string) int32 { return c.groups[name].sizeAt(time.Now()) }

func (c *modelCloud) resize(name string, size int32) {
	c.with(func() { c.groups[name].sizes = append(c.groups[name].sizes, sized{size, time.Now()}) })
}

func (*modelCloud) Batches(ids []infra.ID) [][]infra.ID { return [][]infra.ID{ids} }

func (c *modelCloud) Read(ctx context.Context, ids []infra.ID) map[infra.ID]infra.Result {
	results, delay := map[infra.ID]infra.Result{}, time.Millisecond
	c.with(func() {
		for _, id := range ids {
			found := c.groups[id.Name]
			state := &infra.State{CloudID: id.Name, Name: id.Name, Size: c.size(id.Name), Limits: infra.Limits{Max: largestGroup}, Tags: maps.Clone(found.tags)}
			results[id] = infra.Result{State: state}
			switch c.weather {
			case throttling:
				results[id] = infra.Result{Err: errInjected}
			case omitting:
				delete(results, id)
			case stale:
				state.Size = found.sizeAt(time.Now().Add(-staleness))
			case slow:
				delay = 3 * time.Second
			case fair:
			}
		}
	})
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
	return results
}

func (*modelCloud) Kinds() []infra.Kind {
	return []infra.Kind{{GroupKind: infrastructure, Cloud: scalers.AWS}}
}

func (c *modelCloud) Locate(_ context.Context, _ *clusterv1.Cluster, target *pool.Pool) (*infra.Group, error) {
	name := target.GetName()
	return &infra.Group{
		Account: c, ID: infra.ID{Name: name}, Scaled: scalers.Group{Cloud: scalers.AWS, Region: "model"},
		Description: "group " + name, Object: name, Created: true, Limits: &infra.Limits{Max: largestGroup},
		Tags: infra.TagRules{MaxCount: 50, MaxKeyLength: 128, MaxValueLength: 256, Ledger: "ledger"},
		Machine: func(context.Context, *infra.State) (machine capacity.Machine, _ error) {
			machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
			machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
			return machine, nil
		},
		WriteTags: func(_ context.Context, _ *infra.State, remove []string, set []scalers.Tag) error {
			return c.world.call(true, func() error {
				c.with(func() {
					tags := c.groups[name].tags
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
