package schedule

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FuzzAt checks that a schedule is either set aside, or gives a state that lasts exactly as long as it says.
func FuzzAt(f *testing.F) {
	// The clocks go forward in Europe on the day after this.
	epoch := time.Date(2027, time.March, 27, 0, 0, 0, 0, time.UTC)
	f.Add("0 8 * * mon-fri", "Europe/Berlin", uint16(600), uint32(0))
	f.Add("30 2 * * *", "Europe/Berlin", uint16(20), uint32(86400))
	f.Add("*/20 1-3 1,L oct sun", "Australia/Lord_Howe", uint16(5), uint32(1<<24))
	f.Add("@weekly", "", uint16(0), uint32(7))
	f.Add("0 0 30 2 *", "Local", uint16(0), uint32(0))
	f.Fuzz(func(t *testing.T, start, zone string, minutes uint16, seconds uint32) {
		g, now := NewWithT(t), epoch.Add(time.Duration(seconds%(1<<29))*time.Second)
		schedules := []v1alpha1.Schedule{
			{Name: "a", Start: start, TimeZone: zone, Duration: v1alpha1.Duration(fmt.Sprint(max(minutes, 1), "m"))},
		}
		state, invalid := At(schedules, now)
		if invalid != nil {
			g.Expect(invalid.Reason).To(Equal(v1alpha1.ReasonInvalidSchedule))
			g.Expect(state).To(BeZero())
			return
		}
		g.Expect(state.Holds(now)).To(BeTrue())
		if state.Changes {
			g.Expect(At(schedules, state.Until.Add(-time.Second))).
				To(And(HaveField("Active", Equal(state.Active)), HaveField("Until", BeTemporally("==", state.Until))))
			g.Expect(At(schedules, state.Until)).To(HaveField("Active", Equal(state.Next)))
		}
	})
}
