package spot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// link is what is remembered of a pool's group. It is stored on the pool, so its JSON must stay readable.
type link struct {
	ID string `json:"id"`
	// Labels and Taints are the keys that we set, so that one which leaves the binding can be removed, and no other.
	Labels []string `json:"labels,omitempty"`
	Taints []string `json:"taints,omitempty"`
}

func linkOf(pool *scalers.Pool) link {
	var known link
	if json.Unmarshal([]byte(pool.Link), &known) != nil {
		return link{}
	}
	return known
}

// groupID is empty for a pool that has yet to be imported.
func groupID(pool *scalers.Pool) string {
	return cmp.Or(ptr.Deref(pool.Spot, v1alpha1.SpotOptions{}).VirtualNodeGroupID, linkOf(pool).ID)
}

// attendPool finds or makes a pool's group, and brings it into step with the binding.
func (o *ocean) attendPool(ctx context.Context, release *scalers.Release, pool *scalers.Pool) (health scalers.PoolHealth, err error) {
	known := linkOf(pool)
	group, err := o.findGroup(ctx, release, pool)
	if err != nil {
		return health, err
	}
	if known.ID != group.ID {
		known = link{ID: group.ID}
	}
	health.Linked = &v1alpha1.LinkedGroup{ID: group.ID}

	// A pool that only keeps its place, such as a suspended one, has no wishes and gets no write.
	if wanted := pool.Wishes; wanted != nil {
		merged, changes := merge(group.settings, wanted, known)
		if changes.Labels != nil || changes.Taints != nil || changes.Limits != (limits{}) {
			err = o.update(ctx, group.ID, changes)
		}
		if err == nil {
			group.settings, known.Labels, known.Taints = merged, slices.Sorted(maps.Keys(wanted.Labels)), nil
			for _, one := range wanted.Taints {
				known.Taints = append(known.Taints, string(one.Key))
			}
		}
		stored, _ := json.Marshal(known)
		health.Link = string(stored)
	}
	health.Min, health.Max = group.Limits.Min, group.Limits.Max
	if err != nil {
		return health, err
	}
	nodes, err := o.countNodes(ctx, group.ID)
	if err == nil {
		health.Linked.Nodes = &nodes
	}
	return health, err
}

func (o *ocean) findGroup(ctx context.Context, release *scalers.Release, pool *scalers.Pool) (*nodeGroup, error) {
	// One that was imported before is never imported again: someone deleted it on purpose, or Spot's answer is wrong.
	if id := groupID(pool); id != "" {
		if group := o.group(func(group nodeGroup) bool { return group.ID == id }); group != nil {
			return group, nil
		}
		return nil, problem.New(v1alpha1.ReasonVirtualNodeGroupNotFound,
			"Ocean cluster %s lists no virtual node group %s; name another in spec.spot.virtualNodeGroupID, or delete and recreate the binding to import anew",
			o.id, id)
	}

	// The name finds a group whose creation was cut off before its id could be stored.
	name := fmt.Sprintf("scalerbinding-%s-%s-%s", release.Cluster.Namespace, release.Cluster.Name, path.Base(pool.Name))
	if group := o.group(func(group nodeGroup) bool { return group.Name == name }); group != nil {
		return group, nil
	}
	if pool.Wishes == nil {
		return nil, problem.New(v1alpha1.ReasonPending, "the pool has not been imported yet")
	}
	return o.importPool(ctx, name, pool)
}

// importPool creates the group with the binding's settings already in it, so that it never runs without its limits.
func (o *ocean) importPool(ctx context.Context, name string, pool *scalers.Pool) (*nodeGroup, error) {
	imported, err := o.importGroup(ctx, pool.Group)
	if err != nil {
		return nil, err
	}
	var ours struct {
		Name    string `json:"name"`
		OceanID string `json:"oceanId"`
		settings
	}
	if err := convert(imported, &ours); err != nil {
		return nil, err
	}
	ours.Name, ours.OceanID = name, o.id
	ours.settings, _ = merge(ours.settings, pool.Wishes, link{})
	if err := convert(ours, &imported); err != nil {
		return nil, err
	}
	for _, readOnly := range []string{"id", "createdAt", "updatedAt"} {
		delete(imported, readOnly)
	}
	created, err := o.create(ctx, imported)
	return &created, err
}

func convert(from, to any) error {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, to)
	}
	if err != nil {
		return unavailable("import", "its answer is not in the documented form")
	}
	return nil
}

// merge lays a binding's wishes over a group's settings, and also returns just the parts that change. Labels, taints
// and limits that the binding has never set stay as they are.
func merge(have settings, wanted *scalers.Wishes, known link) (merged, changes settings) {
	merged = settings{Labels: []label{}, Taints: []taint{}, Limits: limits{Min: cmp.Or(wanted.Min, have.Limits.Min), Max: cmp.Or(wanted.Max, have.Limits.Max)}}
	for _, key := range slices.Sorted(maps.Keys(wanted.Labels)) {
		merged.Labels = append(merged.Labels, label{Key: key, Value: wanted.Labels[key]})
	}
	for _, one := range have.Labels {
		if _, replaced := wanted.Labels[one.Key]; !replaced && !slices.Contains(known.Labels, one.Key) {
			merged.Labels = append(merged.Labels, one)
		}
	}
	oursNow := slices.Clone(known.Taints)
	for _, one := range wanted.Taints {
		merged.Taints = append(merged.Taints, taint{Key: string(one.Key), Value: string(one.Value), Effect: string(one.Effect)})
		oursNow = append(oursNow, string(one.Key))
	}
	for _, one := range have.Taints {
		if !slices.Contains(oursNow, one.Key) {
			merged.Taints = append(merged.Taints, one)
		}
	}

	if !sameItems(merged.Labels, have.Labels) {
		changes.Labels = merged.Labels
	}
	if !sameItems(merged.Taints, have.Taints) {
		changes.Taints = merged.Taints
	}
	if !ptr.Equal(merged.Limits.Min, have.Limits.Min) || !ptr.Equal(merged.Limits.Max, have.Limits.Max) {
		changes.Limits = merged.Limits
	}
	return merged, changes
}

func sameItems[T comparable](a, b []T) bool { return sets.New(a...).Equal(sets.New(b...)) }
