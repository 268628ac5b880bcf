package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

var ownedByAnotherPool = editGroup(func(g *group) { g.Ownership.Pool = "batch" })

// copied adds a pool whose own object names the same group.
func copied(w *world) {
	w.siblings = []binding.Sibling{{
		Pool:  pool.From(&clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Name: "copy"}}),
		Group: &infra.Group{ID: infra.ID{Name: "WEB"}, Object: "its object"},
	}}
}

// alsoScaledBy adds a binding in another namespace that has the same group in its status.
func alsoScaledBy(age time.Duration) step {
	return func(w *world) {
		holder := newBinding("batch")
		holder.Namespace, holder.CreationTimestamp = "elsewhere", metav1.NewTime(start.Add(-age))
		holder.Status.Pool = &v1alpha1.PoolStatus{Name: "web"}
		w.holders = append(w.holders, holder)
	}
}

var _ = DescribeTable("A group that is not the pool's", play,
	Entry("is refused when its object is another pool's",
		ownedByAnotherPool, refused("ForeignGroup"), stalled("ForeignGroup", "belongs to MachinePool batch")),
	Entry("is refused when it is tagged for another Cluster",
		tagged(clusterTag+"prod", "shared"), tagged(clusterTag+"test", "owned"),
		refused("ForeignGroup", "belongs to Cluster test", "do not delete")),
	Entry("is waited for until its provider has recorded it",
		notRecorded, refused("WaitingForProvider", "has not recorded it", "do not delete")),
	Entry("is refused when its provider has recorded another",
		editGroup(func(g *group) { g.Ownership.CloudID = "arn:other" }), refused("ForeignGroup", "arn:other")),
	Entry("is refused when another binding has it",
		alsoScaledBy(-time.Hour), refused("ForeignGroup", "ScalerBinding elsewhere/batch")),
	Entry("goes to the older of two bindings that both have it",
		bound, alsoScaledBy(-time.Hour), settle, ready("Ready"), alsoScaledBy(time.Hour), refused("ForeignGroup"),
		did("Leave")),
	Entry("is refused when a copy names it too, on EKS", eksPool, copied, refused("ForeignGroup", "of MachinePool copy")),
	Entry("is refused when a copy names it too, on AKS", aksPool, copied, refused("ForeignGroup", "of MachinePool copy")),
	Entry("takes a bound pool out, and only that pool's former group is cleaned up",
		bound, scalingDown, pointedAt("AWSMachinePool", "batch"), ownedByAnotherPool, size(9), node("theirs", toBeDeleted),
		settle, did("Leave", "uncordon draining", "-tags web"), stalled("ForeignGroup"), didNot("theirs", "tags batch"),
		deleted, settle, bindingIsGone, didNot("theirs", "tags batch"), isMarked, hasReplicas(2)),
	Entry("is reported for a bound AKS pool, and does not get that pool's old setting",
		autoscaling, copied, refused("ForeignGroup", "of MachinePool copy"),
		pointedAt("AzureManagedMachinePool", "batch"), editGroup(func(g *group) { g.Group = agentPool("batch") }),
		ownedByAnotherPool, autoscalerIs(&infra.Limits{Min: 1, Max: 9}), providerCounts(7),
		deleted, after(time.Minute), bindingIsGone, didNot("autoscaler off")),
	Entry("leaves the scaler if it was never recorded, and does not hold up a deletion",
		bound, claimedBy("web"), notRecorded, restart, settle, did("Leave"), notReady("WaitingForProvider"),
		deleted, settle, bindingIsGone, isMarked),
	Entry("stays in the scaler if it was recorded once",
		bound, notRecorded, refused("WaitingForProvider"), didNot("Leave")),
)
