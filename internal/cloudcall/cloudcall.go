// Package cloudcall holds what every call to a cloud has in common: it is counted, and its reply is bounded.
package cloudcall

import (
	"errors"
	"io"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// Result is how a call ended.
type Result string

// The results.
const (
	Success   Result = "success"
	Failure   Result = "error"
	Throttled Result = "throttled"
)

var (
	calls = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "scalerbinding_cloud_calls_total", Help: "Requests to a cloud's API, retries included.",
	}, []string{"cloud", "operation", "result"})
	throttles = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "scalerbinding_cloud_throttles_total", Help: "Requests that a cloud refused because of its rate limit.",
	}, []string{"cloud"})
)

// Count records a request. The operation must hold no name or id.
func Count(cloud, operation string, result Result) {
	calls.WithLabelValues(cloud, operation, string(result)).Inc()
	// The series exists from the first call, or rate() would miss the first throttle.
	if counter := throttles.WithLabelValues(cloud); result == Throttled {
		counter.Inc()
	}
}

// Observe counts a request by its HTTP status, and bounds its reply. The response is nil if none came.
func Observe(cloud, operation string, response *http.Response) {
	result := Failure
	if response != nil {
		Bound(response)
		if response.StatusCode == http.StatusTooManyRequests {
			result = Throttled
		} else if response.StatusCode < http.StatusBadRequest {
			result = Success
		}
	}
	Count(cloud, operation, result)
}

// MaxReply holds fifty groups of a thousand instances each.
const MaxReply = 32 << 20

// ErrTooLarge is what reading a longer reply gives.
var ErrTooLarge = errors.New("its answer is over the limit of 32 MiB")

// Bound makes reading a response fail after MaxReply bytes.
func Bound(response *http.Response) {
	response.Body = boundedBody{http.MaxBytesReader(nil, response.Body, MaxReply)}
}

type boundedBody struct{ io.ReadCloser }

func (b boundedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		err = ErrTooLarge
	}
	return n, err
}
