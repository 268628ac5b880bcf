package binding_test

import (
	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// unreadKind is a bootstrap kind that the driver cannot read.
const unreadKind = "ExampleConfig"

var (
	unread       = bootstrappedBy(unreadKind)
	warnedUnread = all(
		condition("CapacityPublished", "True", "BootstrapNotRead", "ExampleConfig web", "spec.capacity.labels"),
		ready("BootstrapNotRead"))
)

var _ = DescribeTable("A bootstrap config that is not read", play,
	Entry("gets a warning if the pool can be empty, and the pool is scaled",
		unread, bounds(0, 10), settle, warnedUnread, did("Join"), restart, settle, changedNothing),
	Entry("leaves a running pool with its scaler", bounds(0, 10), bound, unread, settle, warnedUnread, sameEntry),
	Entry("gets none while the pool keeps a node", unread, bounds(1, 10), settle, ready("Ready")),
	Entry("gets one ahead of a window that lets it empty", unread, bounds(1, 10), spec(func(s *bindingSpec) {
		s.Schedules = []v1alpha1.Schedule{{Name: "yearly", Start: "0 3 31 12 *", Duration: "1h", MinReplicas: new(int32(0))}}
	}), settle, warnedUnread),
	Entry("still gets one if only amounts are given", unread, bounds(0, 10), offering("cpu", "3"), settle, warnedUnread),
	Entry("gets none once labels are given",
		unread, bounds(0, 10), settle, warnedUnread, labelled("team", "ml"), settle, ready("Ready")),
	Entry("or taints", unread, bounds(0, 10),
		overrides(v1alpha1.CapacityOverrides{Taints: []v1alpha1.Taint{{Key: "gpu", Effect: "NoSchedule"}}}),
		settle, ready("Ready")),
	Entry("or the pool's owner has annotated them",
		unread, bounds(0, 10), annotated(offers+"labels", "team=ml"), settle, ready("Ready")),
)
