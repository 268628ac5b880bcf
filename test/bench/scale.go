package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/awsserver"
	"github.com/scalerbinding/scalerbinding/test/fleet"
)

func (b *bench) smallFleet(ctx context.Context, f *fleet.Fleet) (err error) {
	_, b.smallTime, err = b.deploy(ctx, f, fleet.Clusters(b.small, fleet.Cluster{Name: "c", Pools: 3}))
	return err
}

func (b *bench) largeFleet(ctx context.Context, f *fleet.Fleet) error {
	clusters := b.largeClusters()
	pools := fleet.PoolsOf(clusters...)
	m, took, err := b.deploy(ctx, f, clusters)
	if err != nil {
		return err
	}
	b.largeTime = took
	ratio := took.Seconds() / b.smallTime.Seconds()
	b.add(fmt.Sprintf("%d clusters with 3 pools each, to releases deployed", b.large),
		fmt.Sprintf("12 times the time for %d", b.small), ratio <= 12,
		"%.1f s, against %.1f s: %.1f", took.Seconds(), b.smallTime.Seconds(), ratio)

	f.Scalers.Run(ctx)
	if err := f.AwaitReady(ctx, pools...); err != nil {
		return err
	}
	if err := b.mirrorLag(ctx, f, pools); err != nil {
		return err
	}
	return b.quiet(ctx, f, m, len(pools))
}

// mirrorLag resizes ten pools a second, for at least one whole sync period.
func (b *bench) mirrorLag(ctx context.Context, f *fleet.Fleet, pools []fleet.Pool) error {
	const samples = 300
	var existing clusterv1.MachinePoolList
	if err := f.Management.List(ctx, &existing, client.Limit(1)); err != nil {
		return err
	}
	changes, err := f.Management.Watch(ctx, &existing,
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: existing.ResourceVersion}})
	if err != nil {
		return err
	}
	defer changes.Stop()

	count, size := min(samples, len(pools)), int32(awsserver.InitialSize+1)
	pace := time.NewTicker(syncPeriod / time.Duration(count))
	defer pace.Stop()
	reported, lags := map[string]time.Time{}, []time.Duration{}
	for sent := 0; len(lags) < count; {
		select {
		case <-pace.C:
			if sent < count {
				pool := pools[sent*len(pools)/count]
				reported[pool.Name], sent = time.Now(), sent+1
				if err := f.Scalers.Resize(ctx, pool, size); err != nil {
					return err
				}
			}
		case change, open := <-changes.ResultChan():
			if !open {
				return errors.New("the watch of pools ended")
			}
			if pool, ok := change.Object.(*clusterv1.MachinePool); ok && *pool.Spec.Replicas == size &&
				!reported[pool.Name].IsZero() {
				lags = append(lags, time.Since(reported[pool.Name]))
				delete(reported, pool.Name)
			}
		}
	}
	p99 := percentile(lags, 99)
	b.add("From a scaler's new target to `spec.replicas`", "2 s at the 99th percentile", p99 <= 2*time.Second,
		"%.2f s (median %.2f s, %d resizes)", p99.Seconds(), percentile(lags, 50).Seconds(), count)
	return nil
}

// quiet counts what the settled fleet costs, and then what a restart over it does.
func (b *bench) quiet(ctx context.Context, f *fleet.Fleet, m *manager, groups int) error {
	const periods = 2
	// The last resize has its status and its event still to come.
	pause(ctx, 2*time.Second)
	before, beforeErr := f.Writes()
	reads, cpu, done := f.AWS.Calls(awsserver.Reads...), cpuOf(m.PID()), m.profile(ctx, "settled")
	pause(ctx, periods*syncPeriod)
	perPeriod, allowed := float64(f.AWS.Calls(awsserver.Reads...)-reads)/periods, (groups+49)/50
	cores := (cpuOf(m.PID()) - cpu).Seconds() / (periods * syncPeriod).Seconds()
	done()
	settled, settledErr := f.Writes()
	peak := m.peakMiB()
	m.Kill()

	restarted, err := b.startManager(ctx, f, "restarted")
	if err != nil {
		return err
	}
	pause(ctx, periods*syncPeriod)
	after, afterErr := f.Writes()
	peak = max(peak, restarted.peakMiB())

	b.add("The same fleet: peak resident memory", "400 MiB", peak > 0 && peak <= 400,
		"%d MiB (and %.2f cores once settled)", peak, cores)
	for _, part := range []struct {
		name   string
		writes fleet.Writes
	}{{"Settled fleet", settled.Since(before)}, {"A restart over it", after.Since(settled)}} {
		b.add(part.name+": API, Helm and cloud writes", "none", part.writes == fleet.Writes{}, "%d, %d and %d",
			part.writes.API, part.writes.Helm, part.writes.Cloud)
	}
	b.add(fmt.Sprintf("Settled fleet: AWS reads in a sync period, for %d groups", groups), strconv.Itoa(allowed),
		perPeriod <= float64(allowed), "%g", perPeriod)
	return errors.Join(beforeErr, settledErr, afterErr, ctx.Err())
}
