package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// window opens an hour after the scenario starts, and lasts for an hour.
func window(minimum int32) step {
	return spec(func(s *bindingSpec) {
		s.Schedules = []v1alpha1.Schedule{{Name: "office", Start: "0 8 * * *", Duration: "1h", MinReplicas: &minimum}}
	})
}

var windowOpens = all(clockMoves(time.Hour), settle)

var _ = DescribeTable("A schedule", play,
	Entry("sets the bounds while its window is open",
		window(2), bound, windowOpens, did("bounds=2..10", "Join 2..10"),
		func(w *world) { Expect(w.binding.Status.Schedule.Active).To(Equal("office")) },
		clockMoves(time.Hour), settle, did("bounds=0..10", "Join 0..10")),
	Entry("wakes the binding when its window opens",
		window(2), bound, clockMoves(time.Hour-3*time.Second), once, func(w *world) {
			Expect(w.now.Add(w.requeueAfter)).To(BeTemporally("==", start.Add(time.Hour)))
			Expect(w.binding.Status.Schedule.Next).To(Equal("office"))
		}),
	Entry("is named before it opens if the group's limits do not allow it",
		window(20), settle, stalled("BoundsOutOfRange", "minReplicas of schedule office")),
	Entry("leaves the plain bounds in force if it cannot be read",
		window(2), spec(func(s *bindingSpec) { s.Schedules[0].TimeZone = "Nowhere/Land" }),
		settle, did("Join 0..10"), stalled("InvalidSchedule"), settle, stalled("InvalidSchedule")),
	Entry("does not outlive the binding",
		window(2), bound, windowOpens, deleted, after(time.Minute), hasAnnotation(minSize, "0")),
)
