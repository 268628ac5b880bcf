package binding_test

import (
	. "github.com/onsi/ginkgo/v2"
)

var _ = DescribeTable("Bounds", play,
	Entry("stay within the group's limits, and follow when those are raised",
		bounds(0, 50), settle, did("Join 0..10"), stalled("BoundsOutOfRange", "raise spec.maxSize of AWSMachinePool web"),
		limits(0, 60), settle, did("Join 0..50"), ready("Ready")),
	Entry("name a minimum under the group's",
		limits(2, 10), bounds(1, 10), settle, did("Join 2..10"), stalled("BoundsOutOfRange", "lower spec.minSize")),
	Entry("leave it to the scaler to grow a pool to its minimum",
		bound, bounds(3, 10), settle, wrote("pool bounds=3..10"), ready("BelowMinimum", "minimum of 3")),
	Entry("are shown as the scaler has them, and not as they are wanted",
		bound, releaseSays("ScalerStopping", "a pod still has 10"), bounds(0, 3), settle, notReady("ScalerStopping"),
		statusShowsBounds(0, 10), recovers, settle, statusShowsBounds(0, 3)),
	Entry("can be lowered while the group cannot be read",
		bound, readsFail, bounds(0, 3), settle, did("Keep max=3"), statusShowsBounds(0, 3)),
	Entry("can be lowered while a policy refuses every change to the pool",
		bound, failing("pool", errDenied), bounds(0, 3), settle, did("Keep max=3"), notReady("ReconcileFailed", "denied"),
		statusShowsBounds(0, 3)),
	Entry("can be lowered while such a policy keeps a stripped mark off",
		bound, stripped, failing("pool", errDenied), bounds(0, 3), settle, did("Keep max=3")),
	Entry("give way to a freeze while the pool cannot be written to",
		bound, stripped, failing("pool", errDenied), frozen, settle, did("Leave"), didNot("Keep")),
)
