package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// The heap may grow by a share of what is live between two collections, and by at least leastGrowth.
const (
	growthPercent = 17
	leastGrowth   = 36 << 20
)

// paceCollector replaces Go's rule of doubling, which wastes time on a small fleet and memory on a large one. It leaves
// a GOGC that someone has set alone.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	go wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(live)
		percent := 100 * leastGrowth / max(live[0].Value.Uint64(), leastGrowth/4)
		debug.SetGCPercent(max(int(percent), growthPercent)) //nolint:gosec // It is at most 400.
	}, 250*time.Millisecond)
}
