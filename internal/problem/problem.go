// Package problem is how any part of the operator says why a binding is not Ready.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Problem is an error that is fit to show in a condition. Its message names the object and the remedy, and holds
// nothing that changes from one try to the next, since every change is a write.
type Problem struct {
	Reason  string
	Message string
}

// New returns a Problem with one of the API's reasons.
func New(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Message }

// From returns the Problem in err. Any other error gets the given reason.
func From(err error, reason string) *Problem {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	return &Problem{Reason: reason, Message: Stable(err)}
}

// Join makes one Problem of several, so that none hides another. The first gives the reason, and each further one adds
// a line. It passes over nil ones, and returns nil if all are.
func Join(all ...*Problem) (joined *Problem) {
	for _, next := range all {
		switch {
		case joined == nil:
			joined = next
		case next != nil:
			joined = New(joined.Reason, "%s\n%s: %s", joined.Message, next.Reason, next.Message)
		}
	}
	return joined
}

// Some lists the first few names, so that a message stays short however many there are.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
