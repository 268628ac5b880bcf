package spot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// link is what is remembered of a pool's group. It is stored on the pool, so its JSON must stay readable.
type link struct {
	ID string `json:"id"`
	// These are the keys that we set, so that one which leaves the binding can be removed, and no other.
	Labels        []string `json:"labels,omitempty"`
	Taints        []string `json:"taints,omitempty"`
	StartupTaints []string `json:"startupTaints,omitempty"`
}

func linkOf(pool *scalers.Pool) link {
	var known link
	if json.Unmarshal([]byte(pool.Link), &known) != nil {
		return link{}
	}
	return known
}

func linkFor(id string, wanted *scalers.DesiredGroup) link {
	return link{
		ID: id, Labels: slices.Sorted(maps.Keys(wanted.Labels)), Taints: keysOf(wanted.Taints),
		StartupTaints: keysOf(wanted.StartupTaints),
	}
}

func (l link) String() string {
	stored, _ := json.Marshal(l) // Strings always encode.
	return string(stored)
}

// groupID is empty for a pool that has yet to be imported.
func groupID(pool *scalers.Pool) string {
	return cmp.Or(ptr.Deref(pool.Spot, v1alpha1.SpotOptions{}).VirtualNodeGroupID, linkOf(pool).ID)
}

// readPool returns a pool's health, and the write that would make its group or bring that into step with the binding.
func (o *ocean) readPool(
	ctx context.Context, release *scalers.Release, pool *scalers.Pool,
) (scalers.PoolHealth, *scalers.GroupWrite) {
	// The name finds a group whose creation was cut off before its id could be stored.
	name := fmt.Sprintf("scalerbinding-%s-%s-%s", release.Cluster.Namespace, release.Cluster.Name, path.Base(pool.Name))
	id := groupID(pool)
	group := o.group(func(group nodeGroup) bool { return group.ID == id || id == "" && group.Name == name })
	switch {
	case group != nil:
		return o.readGroup(ctx, pool, group)
	// One that was imported before is never imported again: someone deleted it on purpose, or Spot's answer is wrong.
	case id != "":
		return unlinked(problem.New(v1alpha1.ReasonVirtualNodeGroupNotFound,
			"Ocean cluster %s lists no virtual node group %s; name another in spec.spot.virtualNodeGroupID, "+
				"or delete and recreate the binding to import anew",
			o.id, id)), nil
	case pool.DesiredGroup == nil:
		return unlinked(problem.New(v1alpha1.ReasonPending, "the pool has not been imported yet")), nil
	}
	body, err := o.draftGroup(ctx, name, pool)
	if err != nil {
		return unlinked(err), nil
	}
	create := createCall(body)
	set, _ := merge(settings{}, pool.DesiredGroup, link{})
	write := create.write(pool, set, "Imported the pool into a new virtual node group")
	var shown draft
	shown, create.userData = body.withoutUserData()
	write.Body = wrapped[draft]{shown}
	write.Send = func(ctx context.Context) (scalers.PoolHealth, error) {
		created, err := one[nodeGroup](ctx, o.api, create)
		if err == nil && created.ID == "" {
			err = create.incomplete()
		}
		if err != nil {
			return unlinked(err), err
		}
		health, _ := o.readGroup(ctx, pool, &created) // It was created with the binding's settings.
		return health, nil
	}
	return unlinked(problem.New(v1alpha1.ReasonScalerStarting,
		"the pool would be imported into a new virtual node group, whose id would then be noted on the pool")), write
}

func unlinked(err error) scalers.PoolHealth {
	return scalers.PoolHealth{Problem: problem.From(err, v1alpha1.ReasonCloudUnavailable)}
}

func (c *call) write(pool *scalers.Pool, set settings, why string) *scalers.GroupWrite {
	summary, _ := json.Marshal(set) // Strings and numbers always encode.
	return &scalers.GroupWrite{
		Binding: pool.Binding, Kind: "SpotRequest", Request: c.method + " " + c.path(), Body: c.body, Why: why,
		Summary: []string{string(summary)},
	}
}

func (o *ocean) readGroup(
	ctx context.Context, pool *scalers.Pool, group *nodeGroup,
) (scalers.PoolHealth, *scalers.GroupWrite) {
	health := scalers.PoolHealth{
		Linked: &v1alpha1.LinkedGroup{ID: group.ID, Heartbeat: o.agent}, Min: group.Limits.Min, Max: group.Limits.Max,
	}
	if nodes, err := o.countNodes(ctx, group.ID); err != nil {
		health.Problem = problem.From(err, v1alpha1.ReasonCloudUnavailable)
	} else if health.Linked.Nodes = &nodes; o.agent != liveAgent {
		health.Problem = problem.New(v1alpha1.ReasonScalerStale,
			"Ocean cluster %s has no live heartbeat from its agent (its state is %s); if this lasts, read the agent's log", o.id,
			o.agent)
	}
	// A pool that only keeps its entry, such as a suspended one, gets no write.
	wanted := pool.DesiredGroup
	if wanted == nil {
		return health, nil
	}
	known := linkOf(pool)
	if known.ID != group.ID {
		known = link{ID: group.ID}
	}
	merged, changes := merge(group.settings, wanted, known)
	synced := health
	synced.Min, synced.Max, synced.Link = merged.Limits.Min, merged.Limits.Max, linkFor(group.ID, wanted).String()
	if changes.empty() {
		return synced, nil
	}
	update := updateCall(group.ID, changes)
	write := update.write(pool, changes, "Gave the virtual node group the binding's limits, labels and taints")
	write.Send = func(ctx context.Context) (scalers.PoolHealth, error) {
		_, err := do[struct{}](ctx, o.api, update)
		if err != nil {
			health.Link, health.Problem = known.String(), problem.From(err, v1alpha1.ReasonCloudUnavailable)
			return health, err
		}
		return synced, nil
	}
	return synced, write
}

// draftGroup has the binding's settings in the group from the start, so that it never runs without its limits.
func (o *ocean) draftGroup(ctx context.Context, name string, pool *scalers.Pool) (draft, error) {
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
	ours.settings, _ = merge(ours.settings, pool.DesiredGroup, link{})
	if err := convert(ours, &imported); err != nil {
		return nil, err
	}
	for _, readOnly := range []string{"id", "createdAt", "updatedAt"} {
		delete(imported, readOnly)
	}
	return imported, nil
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
