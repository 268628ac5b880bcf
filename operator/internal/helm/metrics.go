package helm

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	actionCount = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "scalerbinding_helm_actions_total", Help: "Helm actions on scalers' releases.",
	}, []string{"action", "result"})
	actionDuration = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "scalerbinding_helm_action_duration_seconds", Help: "How long Helm actions take. None waits for pods.",
		Buckets: prometheus.ExponentialBuckets(0.025, 2, 12),
	}, []string{"action"})
)

// The series exist from the start, or rate() would miss the first action of each kind.
func init() {
	for _, action := range []string{"install", "upgrade", "uninstall"} {
		actionDuration.WithLabelValues(action)
		actionCount.WithLabelValues(action, "success")
		actionCount.WithLabelValues(action, "error")
	}
}

// measured runs an action, and records it.
func measured(action string, run func() error) error {
	started := time.Now()
	err := run()
	actionDuration.WithLabelValues(action).Observe(time.Since(started).Seconds())
	result := "success"
	if err != nil {
		result = "error"
	}
	actionCount.WithLabelValues(action, result).Inc()
	return err
}
