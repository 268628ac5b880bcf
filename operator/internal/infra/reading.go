package infra

import "time"

// goneAfter is how many complete reads in a row must omit a group before it counts as gone.
const goneAfter = 3

// Reading is the latest word on a group. The zero value means that there is none yet.
type Reading struct {
	// State is nil when the read failed or left the group out.
	State *State
	Err   error
	// Started is when the read began, so it reflects all that happened before then.
	Started time.Time
	// Misses counts the periodic reads in a row that left the group out.
	Misses int
}

// Gone reports whether the group has been left out often enough to believe it.
func (r Reading) Gone() bool { return r.Misses >= goneAfter }
