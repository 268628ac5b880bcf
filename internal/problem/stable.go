package problem

import (
	"context"
	"errors"
	"net"
	"regexp"
)

var localPort = regexp.MustCompile(`\S+:\d+->`)

// Stable describes an error without the parts that differ between two tries of the same failing call.
func Stable(err error) string {
	if netErr, ok := errors.AsType[net.Error](err); errors.Is(err, context.DeadlineExceeded) || ok && netErr.Timeout() {
		return "the request timed out"
	}
	return localPort.ReplaceAllString(err.Error(), "")
}
