package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
)

var turnedToAnotherGroup = all(bound, scalingDown, pointedAt("AWSMachinePool", "next"))

var _ = DescribeTable("A group that the pool has left", play,
	Entry("guard 16: is cleaned up once the scaler has the new one, and leaves the claim last", guard,
		turnedToAnotherGroup, settle, did("+tags next", "Join", "uncordon draining", "-tags web", "-former group"),
		ready("Ready")),
	Entry("is left alone while the scaler may still scale it",
		turnedToAnotherGroup, releaseSays("ScalerStarting", "rolling out"), settle, didNot("uncordon", "-tags")),
	Entry("guard 16: stays in the claim while it cannot be cleaned up, and holds up only an unbind", guard,
		turnedToAnotherGroup, failing("-tags web", errDenied), settle, didNot("-former group"), ready("Ready"),
		once, didNot("read former"), deleted, after(time.Minute), notReady("CloudUnavailable", "stays marked"),
		recovers, after(time.Minute), did("-tags web", "-former group", "-claim")),
	Entry("is forgotten if it is gone",
		turnedToAnotherGroup, func(w *world) { delete(w.groups, "web") }, settle, did("-former group"), didNot("-tags")),
	Entry("keeps its tags if the new object names it too",
		turnedToAnotherGroup, editGroup(func(g *group) { g.ID.Name = "web" }), settle, did("-former group"), didNot("-tags")),
	Entry("keeps its tags if it has become someone else's",
		bound, editGroup(func(g *group) { g.Ownership.CloudID = "arn:other" }), pointedAt("AWSMachinePool", "next"),
		settle, did("-former group"), didNot("-tags")),
)
