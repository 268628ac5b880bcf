package binding

import (
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// memory is what is remembered of a binding between passes. Losing it only makes a wait start again.
type memory struct {
	uid   types.UID
	since time.Time
	// held is the pool that was last claimed.
	held types.UID
	// served is set if the binding is this operator's to report on.
	served atomic.Bool

	// seen is the last state of the pool and its group, and changed when that was first seen. Only a read that
	// started after then may overrule spec.replicas.
	seen    sighting
	changed time.Time
	// patched holds the pool's versions that our own latest patches replaced.
	patched []string
	// claimCurrent is set once the API server itself has shown the pool with this binding's claim.
	claimCurrent bool

	// target is what the scaler last reported, and reported when, until a read has followed that up.
	target    *int32
	reported  time.Time
	tags      tagWrite
	former    formerTry
	scheduled scheduled
	rivals    rivals

	// stopped is when the scaler was first known to have forgotten the pool.
	stopped time.Time
	// evicted is set once the nodes of a refused pool have been freed.
	evicted bool
	// agreed is when the group and the pool began to agree on agreedSize.
	agreed     time.Time
	agreedSize int32
	// switchedTo is what a cloud's own autoscaler was last set to, and switchSeen whether that was then seen to hold.
	switchedTo *infra.Limits
	switchSeen bool

	// unscheduled is set once a scaler's own group has its plain bounds back.
	unscheduled bool
	// released is set once the pool has been handed back.
	released bool
}

type sighting struct {
	pool       types.UID
	generation int64
	created    bool
}

func (c *Controller) remember(binding *v1alpha1.ScalerBinding) *memory {
	name := client.ObjectKeyFromObject(binding)
	if m := c.recall(name); m != nil && m.uid == binding.UID {
		return m
	}
	m := &memory{uid: binding.UID, since: time.Now()}
	if binding.Annotations[v1alpha1.BindingUIDAnnotation] == string(binding.UID) {
		m.held = types.UID(binding.Annotations[v1alpha1.PoolUIDAnnotation])
	}
	if synced := meta.FindStatusCondition(binding.Status.Conditions, v1alpha1.ConditionReplicasSynced); synced != nil && synced.Reason == v1alpha1.ReasonCompetingWriter {
		m.rivals.inherited, m.rivals.since = &problem.Problem{Reason: synced.Reason, Message: synced.Message}, time.Now()
	}
	c.memories.Store(name, m)
	return m
}

func (c *Controller) recall(name client.ObjectKey) *memory {
	stored, _ := c.memories.Load(name)
	m, _ := stored.(*memory)
	return m
}

// superseded reports a cached pool that has yet to show our own patch. The event that brings it wakes the binding.
func (m *memory) superseded(p *pool.Pool) bool {
	if slices.Contains(m.patched, p.GetResourceVersion()) {
		return true
	}
	m.patched = nil
	return false
}
