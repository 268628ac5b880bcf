package binding

import (
	"context"
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// formerTry is the last failure to clear a group that the pool has left.
type formerTry struct {
	at  time.Time
	err error
}

func (p *pass) scaledObjects() []clusterv1.ContractVersionedObjectReference {
	return ptr.Deref(p.pool.Claim(), pool.Claim{}).Infrastructure
}

// followFormerGroup turns to the group that was last scaled, for a pool whose new kind has none.
func (p *pass) followFormerGroup(ctx context.Context) {
	if refs := p.scaledObjects(); p.unsupported != nil && p.marks() && len(refs) > 0 && !p.Objects.Missing(ctx, p.name.Namespace, refs[len(refs)-1]) {
		p.infrastructure, p.unsupported = refs[len(refs)-1], nil
		_, p.provider = p.Providers.Lookup(p.infrastructure.GroupKind())
	}
}

// tryFormerGroups lets no failure hold the pool up. They are tried again, and an unbind waits for them.
func (p *pass) tryFormerGroups(ctx context.Context) {
	if p.followed && p.group != nil {
		_ = p.clearFormerGroups(ctx)
	}
}

// clearFormerGroups frees the nodes of each group that the pool has left, and takes our tags off it. After a failure
// it waits for a period.
func (p *pass) clearFormerGroups(ctx context.Context) error {
	last := &p.memory.former
	for _, ref := range p.scaledObjects() {
		if ref == p.infrastructure {
			continue
		}
		if last.err == nil || time.Since(last.at) >= p.SyncPeriod {
			*last = formerTry{at: time.Now(), err: p.clearFormerGroup(ctx, ref)}
		}
		if last.err != nil {
			return last.err
		}
		patch := p.pool.Patch()
		patch.DropInfrastructure(ref)
		if err := p.save(ctx, patch); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) clearFormerGroup(ctx context.Context, ref clusterv1.ContractVersionedObjectReference) error {
	// A provider deletes the group with its object.
	kind, provider := p.Providers.Lookup(ref.GroupKind())
	if kind.Cloud == "" || p.Objects.Missing(ctx, p.name.Namespace, ref) {
		return nil
	}
	group, err := provider.Locate(ctx, p.cluster, p.pool.BackedBy(ref))
	if err != nil {
		return err
	}
	read := group.Account.Read(ctx, []infra.ID{group.ID})[group.ID]
	// The pool's new object may name the same group.
	if read.State == nil || p.group != nil && p.group.ID == group.ID {
		return read.Err
	}
	if owner, err := p.otherOwner(ctx, group, read.State); owner != nil || err != nil {
		return err
	}
	connection, err := p.Clusters.Get(p.releaseKey().Cluster)
	if err != nil {
		return err
	}
	former := *p
	former.group, former.reading = group, infra.Reading{State: read.State}
	if err := former.freeNodes(ctx, connection); err != nil {
		return err
	}
	if plan := group.Tags.Plan(read.State.Tags, nil); !plan.Empty() {
		return p.applyTags(ctx, group, read.State, plan)
	}
	return nil
}
