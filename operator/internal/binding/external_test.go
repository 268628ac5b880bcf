package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var underSpot = all(scaler(v1alpha1.ScalerSpot), bounds(0, 50), scalerSays(scalers.PoolHealth{
	Linked: &v1alpha1.LinkedGroup{ID: "ols-1"}, Link: "ols-1", Min: new(int32(0)), Max: new(int32(50)),
}))

var _ = DescribeTable("A scaler with groups of its own", play,
	Entry("has the binding's bounds for those, whatever the limits of the pool's group",
		underSpot, bound, didNot("+tags"), hasAnnotation(maxSize, "10"), statusShowsBounds(0, 50),
		hasAnnotation(v1alpha1.LinkAnnotation, "ols-1"), func(w *world) { Expect(w.entry.Link).To(Equal("ols-1")) }),
	Entry("takes an EKS node group by the name of the group behind it",
		eksPool, underSpot, bound, isMarked, func(w *world) { Expect(w.entry.Group.Name).To(Equal("eks-web-1234")) }),
	Entry("gets the plain bounds back before the pool leaves, and its nodes are named",
		underSpot, window(10), bound, windowOpens, did("external minimum of 10"),
		deleted, after(time.Minute), did("external minimum of 0", "Leave", "-claim", "event Warning NodesRemain")),
	Entry("holds up an unbind until it can be given them",
		underSpot, window(10), bound, releaseSays("CloudUnavailable", "HTTP 503"), deleted, restart,
		after(time.Minute), didNot("Leave"), notReady("CloudUnavailable", "stays marked")),
	Entry("has its nodes named when the pool is gone too",
		underSpot, bound, poolIsGone, deleted, settle, did("its group ols-1, and its agent has been removed")),
)
