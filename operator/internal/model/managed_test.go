package model

import (
	"time"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// zones is how many a GKE pool has. Any other has one.
const zones = 3

// inZones counts those of a pool's running machines that started before a moment.
func (w *world) inZones(name string, before int) (counts [zones]int32) {
	for _, m := range w.cloud.groups[name].machines {
		if m.running() && m.born < before {
			counts[m.zone]++
		}
	}
	return counts
}

// keptBy says how many machines a GKE pool keeps when it is resized to meet its replicas.
func keptBy(replicas int32, counts [zones]int32) (kept int32) {
	for _, count := range counts {
		kept += min(count, replicas/zones)
	}
	return kept
}

// syncGKE follows CAPG. A pass sends one change, the autoscaling before the size, and never writes to the pool.
func (w *world) syncGKE(name string, pass *providerPass) {
	behind, perZone, updating := w.cloud.groups[name], pass.replicas/zones, true
	switch {
	case !ptr.Equal(pass.scaling, behind.autoscaling):
		if behind.autoscaling = pass.scaling; pass.scaling != nil {
			w.meetBounds(name, pass)
		}
	case pass.scaling == nil && perZone != behind.initialNodeCount:
		w.judgeResize(name, pass, keptBy(pass.replicas, w.inZones(name, w.moment+1)))
		behind.initialNodeCount = perZone
		w.level(name, perZone)
	default:
		updating = false
	}
	w.report(name, pass, updating)
}

// level gives each zone the same number of machines.
func (w *world) level(name string, perZone int32) {
	var kept [zones]int32
	for _, m := range w.cloud.groups[name].machines {
		switch {
		case !m.running():
		case kept[m.zone] == perZone:
			w.terminate(name, m.name, false)
		default:
			kept[m.zone]++
		}
	}
	for zone := range zones {
		for range perZone - kept[zone] {
			w.startMachine(name, zone)
		}
	}
}

// syncROSA follows CAPA. It never removes its mark, and copies the count from before its own change.
func (w *world) syncROSA(name string, pass *providerPass) {
	behind, marked := w.cloud.groups[name], pass.marked || pass.scaling != nil
	if marked && !pass.marked {
		if w.stories[name].handedBack {
			w.t.Fatalf("not restored: the provider marked pool %s again, and will overwrite its replicas", name)
		}
		w.editPool(provider, name, func(p *anyPool) { p.Annotations[clusterv1.ReplicasManagedByAnnotation] = "rosa" })
	}
	differs := !ptr.Equal(pass.scaling, behind.autoscaling)
	if behind.autoscaling = pass.scaling; pass.scaling != nil {
		w.meetBounds(name, pass)
	} else if differs || !marked {
		w.judgeResize(name, pass, pass.replicas)
		w.resize(name, pass.replicas)
	}
	if marked && pass.replicas != pass.size {
		w.editPool(provider, name, func(p *anyPool) { *p.replicas = pass.size })
	}
	w.report(name, pass, pass.size != w.cloud.size(name))
}

// meetBounds takes the worst of what a cloud may do with a maximum.
func (w *world) meetBounds(name string, pass *providerPass) {
	size := max(pass.scaling.Min, min(w.cloud.size(name), pass.scaling.Max))
	w.judgeResize(name, pass, size)
	w.resize(name, size)
}

func (w *world) report(name string, pass *providerPass, updating bool) {
	w.stories[name].synced = time.Now()
	edit(w.management, provider, name, func(a *agentPool) {
		a.Count, a.InZones, a.Updating = pass.size, pass.inZones[:], updating
	})
}

// providerIsDue plays the provider's resync and, but for AKS's, its watch and its retries.
func (w *world) providerIsDue(name string) bool {
	object, idle := w.agentPool(name), time.Since(w.stories[name].synced)
	unfinished := object.Updating || !ptr.Equal(object.Scaling, w.cloud.groups[name].autoscaling)
	return idle >= resync || w.strategy != aks && unfinished && idle >= time.Second
}

// judgeManagedPool sees the operator's writes to a pool of GKE or ROSA.
func (w *world) judgeManagedPool(before, after *anyPool) {
	name := after.Name
	on, counted := w.agentPool(name).Scaling != nil, w.inZones(name, w.moment)
	switch {
	case w.strategy == gke:
		if !on && keptBy(*after.replicas, counted) < keptBy(*before.replicas, counted) {
			w.t.Fatalf("nodes lost: the operator gave pool %s %d replicas for %v nodes", name, *after.replicas, counted)
		}
	case *before.replicas != *after.replicas || after.marked() && !before.marked():
		w.t.Fatalf("two parties: the operator wrote the replicas or the mark of pool %s, which are the provider's", name)
	case on && before.marked() && !after.marked():
		w.t.Fatalf("two parties: the operator unmarked pool %s while its autoscaling is on", name)
	}
}
