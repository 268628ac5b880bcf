package main

import (
	"context"
	"errors"
	"time"

	"github.com/scalerbinding/scalerbinding/test/fleet"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func (b *bench) burst(ctx context.Context, f *fleet.Fleet) error {
	wide := fleet.Cluster{Name: "wide", Pools: 50}
	if _, _, err := b.deploy(ctx, f, []fleet.Cluster{wide}); err != nil {
		return err
	}
	f.Scalers.Run(ctx)
	readyErr := f.AwaitReady(ctx, fleet.PoolsOf(wide)...)
	revisions, err := f.Revision(ctx, wide.Name)
	b.add("50 bindings created together in one cluster", "3 Helm revisions", revisions <= 3, "%d", revisions)
	return errors.Join(readyErr, err)
}

// hanging times a new binding on each healthy cluster, before and after the other half stop answering.
func (b *bench) hanging(ctx context.Context, f *fleet.Fleet) error {
	const half = 10
	clusters, fronts := fleet.Clusters(2*half, fleet.Cluster{Name: "c", Pools: 3}), make([]*testbed.APIFront, 2*half)
	for i := range clusters {
		var err error
		if fronts[i], err = f.Workload.Front(); err != nil {
			return err
		}
		defer fronts[i].Close()
		if clusters[i].Kubeconfig, err = fronts[i].Kubeconfig(); err != nil {
			return err
		}
	}
	nth := func(n int, of []fleet.Cluster) (pools []fleet.Pool) {
		for _, cluster := range of {
			pools = append(pools, fleet.PoolsOf(cluster)[n])
		}
		return pools
	}
	bind := func(pools ...fleet.Pool) error {
		if err := f.Bind(ctx, pools...); err != nil {
			return err
		}
		return f.AwaitReady(ctx, pools...)
	}
	slowest := func(pools []fleet.Pool) (longest time.Duration, _ error) {
		for _, pool := range pools {
			took, err := timed(func() error { return bind(pool) })
			if longest = max(longest, took); err != nil {
				return 0, err
			}
		}
		return longest, nil
	}

	f.Scalers.Run(ctx)
	addErr := f.Add(ctx, clusters...)
	if _, err := f.RunManager(ctx); errors.Join(addErr, err) != nil {
		return errors.Join(addErr, err)
	}
	if err := bind(nth(0, clusters)...); err != nil {
		return err
	}
	calm, calmErr := slowest(nth(1, clusters[:half]))
	for _, front := range fronts[half:] {
		front.Intercept(testbed.Hang)
	}
	// The operator has not noticed yet, and is given work on every cluster that hangs.
	bindErr := f.Bind(ctx, nth(1, clusters[half:])...)
	troubled, err := slowest(nth(2, clusters[:half]))
	ratio := troubled.Seconds() / calm.Seconds()
	b.add("Slowest of 10 new bindings, to Ready, while half of 20 clusters hang", "2 times as long as with none",
		ratio <= 2,
		"%.2f s, against %.2f s: %.2f", troubled.Seconds(), calm.Seconds(), ratio)
	return errors.Join(calmErr, bindErr, err)
}
