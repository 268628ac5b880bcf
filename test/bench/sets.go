package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/scalerbinding/scalerbinding/test/fleet"
)

func (b *bench) largeClusters() []fleet.Cluster {
	return fleet.Clusters(b.large, fleet.Cluster{Name: "c", Pools: 3})
}

// written times the large fleet with a binding for each pool, unless another part has.
func (b *bench) written(ctx context.Context, f *fleet.Fleet) (err error) {
	if b.largeTime == 0 {
		_, b.largeTime, err = b.deploy(ctx, f, b.largeClusters())
	}
	return err
}

// set times the same fleet with one set, and counts what that writes once it has settled.
func (b *bench) set(ctx context.Context, f *fleet.Fleet) error {
	clusters := b.largeClusters()
	pools := len(fleet.PoolsOf(clusters...))
	m, took, err := b.deployWith(ctx, f, clusters, "-set", func() error { return f.ApplySet(ctx, "all", "{}") })
	if err != nil {
		return err
	}
	ratio := took.Seconds() / b.largeTime.Seconds()
	b.add(fmt.Sprintf("One set for %d pools, to releases deployed", pools), "1.2 times the time for written bindings",
		ratio <= 1.2, "%.1f s, against %.1f s: %.2f", took.Seconds(), b.largeTime.Seconds(), ratio)

	f.Scalers.Run(ctx)
	if err := f.AwaitSet(ctx, "all", pools); err != nil {
		return err
	}
	// The last binding has its event still to come.
	pause(ctx, 2*time.Second)
	before, beforeErr := f.Writes()
	pause(ctx, 2*syncPeriod)
	after, afterErr := f.Writes()
	writes := after.Since(before)
	b.add("Settled set: API, Helm and cloud writes", "none", writes == fleet.Writes{},
		"%d, %d and %d (peak resident memory %d MiB)", writes.API, writes.Helm, writes.Cloud, m.peakMiB())
	return errors.Join(beforeErr, afterErr, b.freeze(ctx, f, m, clusters))
}

// freeze times one edit that stops every scaler.
func (b *bench) freeze(ctx context.Context, f *fleet.Fleet, m *manager, clusters []fleet.Cluster) error {
	defer m.profile(ctx, "freeze")()
	defer accountFor(ctx, f, m)()
	took, err := timed(func() error { return f.Freeze(ctx, clusters...) })
	if err == nil {
		b.add(fmt.Sprintf("One edit freezes %d clusters, to no Deployment having a pool", len(clusters)), "60 s",
			took <= time.Minute, "%.1f s", took.Seconds())
	}
	return err
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
