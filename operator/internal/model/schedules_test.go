package model

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// TestSchedules takes the real controllers through the year 2000, in which the simulated clock starts.
func TestSchedules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, w := NewWithT(t), newWorld(t, cloudMode)
		defer w.kill()
		w.createBinding("a")
		night := v1alpha1.Schedule{
			Name: "night", Start: "0 22 * * *", Duration: "8h", TimeZone: "Europe/Berlin", MinReplicas: new(int32(10)),
		}
		w.editBinding("a", func(spec *v1alpha1.ScalerBindingSpec) {
			spec.MinReplicas, spec.Schedules = new(int32(1)), []v1alpha1.Schedule{night}
		})
		status := func() v1alpha1.ScalerBindingStatus {
			return named[*v1alpha1.ScalerBinding](w.management.objects, "a").Status
		}
		moment := func(text string) time.Time {
			parsed, err := time.Parse("2006 Jan 2 15:04 -07", "2000 "+text)
			g.Expect(err).NotTo(HaveOccurred())
			return parsed
		}
		// restartBefore has the operator down until a minute before a moment, and then runs it to just short of that.
		restartBefore := func(text string) {
			w.kill()
			<-time.After(time.Until(moment(text)) - time.Minute)
			w.run(time.Minute - time.Second)
		}
		expect := func(minimum int, active, next string) {
			t.Helper()
			g.Expect(w.deployment().Spec.Template.Spec.Containers[0].Args).
				To(ContainElement(fmt.Sprintf("--nodes=%d:%d:a", minimum, largestGroup)))
			g.Expect(status().MinReplicas).To(HaveValue(BeEquivalentTo(minimum)))
			g.Expect(status().Schedule).
				To(And(HaveField("Active", active), HaveField("NextChange.Time", BeTemporally("==", moment(next)))))
		}

		for _, night := range [][4]string{
			{"Mar 25 22:00 +01", "Mar 26 03:00 +02", "Mar 26 07:00 +02", "Mar 26 22:00 +02"},
			{"Oct 28 22:00 +02", "Oct 29 02:00 +01", "Oct 29 05:00 +01", "Oct 29 22:00 +01"},
		} {
			opens, clocksChange, closes, opensAgain := night[0], night[1], night[2], night[3]
			restartBefore(opens)
			expect(1, "", opens)
			w.run(3 * time.Second)
			expect(10, "night", closes)

			w.run(time.Minute)
			writes := w.writes
			restartBefore(clocksChange)
			w.run(time.Minute)
			restartBefore(closes)
			g.Expect(w.writes).To(Equal(writes), "a restart inside a window changes nothing")
			w.run(3 * time.Second)
			expect(1, "", opensAgain)
		}

		restartBefore("Nov 1 23:00 +01")
		w.editBinding("a", func(spec *v1alpha1.ScalerBindingSpec) { spec.Schedules[0].TimeZone = "Europe/Bonn" })
		w.run(syncPeriod)
		g.Expect(status()).To(And(HaveField("MinReplicas", HaveValue(BeEquivalentTo(1))), HaveField("Schedule", BeNil()),
			HaveField("Conditions", ContainElement(And(
				HaveField("Type", "Stalled"), HaveField("Reason", "InvalidSchedule"))))))

		w.editBinding("a", func(spec *v1alpha1.ScalerBindingSpec) {
			spec.Schedules = []v1alpha1.Schedule{
				{Name: "sale", Start: "0 0 1 12 *", Duration: "1h", MinReplicas: new(int32(largestGroup + 1))},
			}
		})
		w.run(syncPeriod)
		g.Expect(status().Conditions).To(ContainElement(And(
			HaveField("Reason", "BoundsOutOfRange"), HaveField("Message", ContainSubstring("schedule sale")))),
			"a window that cannot be met is named before it opens")
	})
}
