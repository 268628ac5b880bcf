// Package schedule works out which of a binding's windows is open, from the clock alone.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// mostSteps bounds the search for the next change, since windows that open every minute may never close.
const mostSteps = 2000

// With both a day of the month and a day of the week, either opens the window, as in cron and CronJob.
var parser = cron.MustNewParser(
	cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.Descriptor)

// State is where a binding is in its schedules.
type State struct {
	// Active is the window that is in force, and Next the one after the next change. Nil stands for the plain bounds.
	Active, Next *v1alpha1.Schedule
	// The state holds from From to just before Until, when it changes if Changes is set.
	From, Until time.Time
	Changes     bool
}

// Holds reports whether the state is still, or already, that of a moment.
func (s *State) Holds(at time.Time) bool { return !at.Before(s.From) && at.Before(s.Until) }

// At returns the state at a moment. If any schedule is invalid, none counts.
func At(schedules []v1alpha1.Schedule, now time.Time) (State, *problem.Problem) {
	windows := make([]window, len(schedules))
	for i := range schedules {
		var err error
		if windows[i], err = parse(&schedules[i], now); err != nil {
			return State{}, problem.New(v1alpha1.ReasonInvalidSchedule,
				"schedule %s %v; until then the plain bounds are in force", schedules[i].Name, err)
		}
	}
	state := State{From: now}
	state.Active, state.Until = winner(windows, now)
	for range mostSteps {
		next, until := winner(windows, state.Until)
		if next != state.Active {
			state.Next, state.Changes = next, true
			break
		}
		state.Until = until
	}
	return state, nil
}

// winner returns the first window that is open at a moment, and the first later moment at which that could change.
func winner(windows []window, at time.Time) (*v1alpha1.Schedule, time.Time) {
	until := at.AddDate(1, 0, 0)
	for _, w := range windows {
		start := w.startAfter(at.Add(-w.lasts))
		switch {
		case start.IsZero():
		case !start.After(at):
			return w.Schedule, slices.MinFunc([]time.Time{until, start.Add(w.lasts)}, time.Time.Compare)
		case start.Before(until):
			until = start
		}
	}
	return nil, until
}

type window struct {
	*v1alpha1.Schedule
	starts cron.Schedule
	zone   *time.Location
	lasts  time.Duration
}

func parse(schedule *v1alpha1.Schedule, now time.Time) (window, error) {
	w := window{Schedule: schedule, lasts: schedule.Duration.Or(0)}
	var err error
	// Local would be the zone of whichever machine asks.
	if w.zone, err = time.LoadLocation(schedule.TimeZone); err != nil || schedule.TimeZone == "Local" {
		return w, fmt.Errorf("has the unknown timeZone %q; use an IANA name, such as Europe/Berlin", schedule.TimeZone)
	}
	if strings.Contains(schedule.Start, "TZ=") {
		return w, errors.New("has a zone in its start; move that to timeZone")
	}
	w.starts, err = parser.Parse(strings.TrimSpace(schedule.Start))
	if _, byTheClock := w.starts.(*cron.SpecSchedule); err == nil && !byTheClock {
		err = errors.New("it names no time of day")
	} else if err == nil && w.startAfter(now).IsZero() {
		err = errors.New("that day never comes")
	}
	if err != nil {
		return w, fmt.Errorf("has the invalid start %q (%.200s); give five cron fields, such as \"0 8 * * mon-fri\"",
			schedule.Start, err.Error())
	}
	return w, nil
}

// startAfter returns the first time after a moment that the window opens. The expression is matched against the wall
// clock alone, because what cron libraries make of a skipped hour depends on when they are asked.
func (w *window) startAfter(moment time.Time) (first time.Time) {
	shift := (w.offset(moment.Add(3*time.Hour)) - w.offset(moment.Add(-3*time.Hour))).Abs()
	for wall := w.starts.Next(w.wallClock(moment).Add(-shift)); !wall.IsZero(); wall = w.starts.Next(wall) {
		if at := w.instant(wall); at.After(moment) && (first.IsZero() || at.Before(first)) {
			first = at
		}
		if !first.IsZero() && !wall.Before(w.wallClock(first)) {
			break
		}
	}
	return first
}

func (w *window) offset(at time.Time) time.Duration {
	_, seconds := at.In(w.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// wallClock returns what the zone's clocks show at a moment, as a time in UTC.
func (w *window) wallClock(at time.Time) time.Time { return at.UTC().Add(w.offset(at)) }

// instant returns when the clocks show a time: the first of two such moments, or for a time that they skip, when they
// would have shown it.
func (w *window) instant(wall time.Time) time.Time {
	before, after := wall.Add(-w.offset(wall.Add(-24*time.Hour))), wall.Add(-w.offset(wall.Add(24*time.Hour)))
	if !w.wallClock(before).Equal(wall) && w.wallClock(after).Equal(wall) {
		return after
	}
	return before
}
