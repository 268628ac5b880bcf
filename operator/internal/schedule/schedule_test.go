package schedule

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "schedule") }

func berlin(name, start string, duration v1alpha1.Duration) v1alpha1.Schedule {
	return v1alpha1.Schedule{Name: name, Start: start, Duration: duration, TimeZone: "Europe/Berlin"}
}

func moment(text string) time.Time { return suite.Must(time.Parse("2006-01-02 15:04 -07", text)) }

// changes lists those that follow a moment, in Berlin's time, with the window that each brings in.
func changes(from string, count int, schedules ...v1alpha1.Schedule) (all []string) {
	for now := moment(from); len(all) < count; {
		state, invalid := At(schedules, now)
		Expect(invalid).NotTo(HaveOccurred())
		Expect(state.Changes).To(BeTrue())
		now = state.Until
		name := ptr.Deref(state.Next, v1alpha1.Schedule{Name: "plain"}).Name
		all = append(all, now.In(suite.Must(time.LoadLocation("Europe/Berlin"))).Format("Mon 15:04 -07 ")+name)
	}
	return all
}

var _ = Describe("Schedules", func() {
	office := berlin("office", "0 8 * * mon-fri", "10h")

	DescribeTable("change the bounds", func(from string, schedules []v1alpha1.Schedule, expected ...string) {
		Expect(changes(from, len(expected), schedules...)).To(Equal(expected))
	},
		Entry("at the same local time after the clocks go forward", "2027-03-26 12:00 +01", []v1alpha1.Schedule{office},
			"Fri 18:00 +01 plain", "Mon 08:00 +02 office", "Mon 18:00 +02 plain"),
		Entry("and after they go back", "2027-10-29 12:00 +02", []v1alpha1.Schedule{office},
			"Fri 18:00 +02 plain", "Mon 08:00 +01 office", "Mon 18:00 +01 plain"),
		Entry("across midnight", "2027-12-31 12:00 +01", []v1alpha1.Schedule{berlin("night", "0 22 * * fri", "8h")},
			"Fri 22:00 +01 night", "Sat 06:00 +01 plain", "Fri 22:00 +01 night"),
		Entry("for the whole duration of a short night", "2027-03-27 23:00 +01",
			[]v1alpha1.Schedule{berlin("night", "0 22 * * *", "8h")},
			"Sun 07:00 +02 plain", "Sun 22:00 +02 night"),
		Entry("and of a long one", "2027-10-30 23:00 +02", []v1alpha1.Schedule{berlin("night", "0 22 * * *", "8h")},
			"Sun 05:00 +01 plain", "Sun 22:00 +01 night"),
		Entry("an hour later, if the start is skipped", "2027-03-27 12:00 +01",
			[]v1alpha1.Schedule{berlin("batch", "30 2 * * *", "20m")},
			"Sun 03:30 +02 batch", "Sun 03:50 +02 plain", "Mon 02:30 +02 batch"),
		Entry("once, if the start comes twice", "2027-10-30 12:00 +02",
			[]v1alpha1.Schedule{berlin("batch", "30 2 * * *", "20m")},
			"Sun 02:30 +02 batch", "Sun 02:50 +02 plain", "Mon 02:30 +01 batch"),
		Entry("to those of the first window that is open", "2027-06-07 07:00 +02",
			[]v1alpha1.Schedule{berlin("lunch", "0 12 * * *", "1h"), office, berlin("late", "0 17 * * *", "3h")},
			"Mon 08:00 +02 office", "Mon 12:00 +02 lunch", "Mon 13:00 +02 office", "Mon 18:00 +02 late", "Mon 20:00 +02 plain"),
		Entry("not at all between windows that touch", "2027-06-07 07:00 +02",
			[]v1alpha1.Schedule{berlin("week", "0 0 * * 1-5", "24h")},
			"Sat 00:00 +02 plain", "Mon 00:00 +02 week"),
		Entry("in UTC, and on either kind of day", "2027-06-01 03:00 +02",
			[]v1alpha1.Schedule{{Name: "utc", Start: "0 0 3 * sat", Duration: "1h"}},
			"Thu 02:00 +02 utc", "Thu 03:00 +02 plain", "Sat 02:00 +02 utc"),
	)

	It("have no change in sight if a window never closes", func() {
		state, _ := At([]v1alpha1.Schedule{berlin("always", "* * * * *", "1h")}, moment("2027-06-01 03:00 +02"))
		Expect(state).To(And(HaveField("Active.Name", "always"), HaveField("Changes", false)))
	})

	It("give the same answer from any moment before the next change, as after a restart", func() {
		suite.ForAll(func(t *rapid.T, g Gomega) {
			zone := rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"}).Draw(t, "zone")
			schedules := []v1alpha1.Schedule{{
				Name: "a", TimeZone: zone, Duration: v1alpha1.Duration(fmt.Sprint(rapid.IntRange(1, 600).Draw(t, "minutes"), "m")),
				Start: fmt.Sprint(rapid.IntRange(0, 59).Draw(t, "minute"), " ",
					rapid.SampledFrom([]string{"0", "1", "2", "2,3", "23"}).Draw(t, "hour"), " * * *"),
			}}
			_, shift := time.Date(2027, time.Month(rapid.SampledFrom([]int{1, 7}).Draw(t, "month")), 1, 0, 0, 0, 0,
				suite.Must(time.LoadLocation(zone))).ZoneBounds()
			from := shift.Add(time.Duration(rapid.IntRange(-600, 300).Draw(t, "from")) * time.Minute)
			first, _ := At(schedules, from)
			later, _ := At(schedules,
				from.Add(first.Until.Sub(from)/100*time.Duration(rapid.IntRange(1, 99).Draw(t, "percent"))))
			g.Expect(later).
				To(And(HaveField("Active", Equal(first.Active)), HaveField("Until", BeTemporally("==", first.Until))))
		})
	})

	DescribeTable("are all set aside for", func(start, zone, cause string) {
		state, invalid := At([]v1alpha1.Schedule{office, {Name: "bad", Start: start, TimeZone: zone, Duration: "1h"}},
			moment("2027-06-07 12:00 +02"))
		Expect(invalid).To(And(HaveField("Reason", v1alpha1.ReasonInvalidSchedule),
			MatchError(And(HavePrefix("schedule bad "), ContainSubstring(cause)))))
		Expect(state.Active).To(BeNil())
	},
		Entry(nil, "0 25 * * *", "", "give five cron fields"),
		Entry(nil, "0 0 8 * * *", "", "give five cron fields"),
		Entry(nil, "0 8 30 2 *", "", "never comes"),
		Entry(nil, "@every 1h", "", "no time of day"),
		Entry(nil, "CRON_TZ=UTC 0 8 * * *", "", "move that to timeZone"),
		Entry(nil, "0 8 * * *", "Europe/Bonn", "IANA name"),
		Entry(nil, "0 8 * * *", "Local", "IANA name"),
		Entry(nil, "0 8 * * *", "../../etc/passwd", "IANA name"),
	)
})
