package release

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
	"github.com/scalerbinding/scalerbinding/scalers/escalator"
	"github.com/scalerbinding/scalerbinding/scalers/spot"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// after lets some time pass, and reconciles.
func (w *world) after(wait time.Duration) []string {
	GinkgoHelper()
	w.now = w.now.Add(wait)
	return w.reconcile()
}

// soon reconciles once a change has stopped waiting for others.
func (w *world) soon() []string {
	GinkgoHelper()
	return w.after(joiningPeriod)
}

// later reconciles once all that is remembered is out of date.
func (w *world) later() []string {
	GinkgoHelper()
	return w.after(10 * period)
}

// reconcile plays the controller's loop. It returns the writes that were tried, but for those of extra objects.
func (w *world) reconcile() (writes []string) {
	GinkgoHelper()
	f := NewFacts(w.observed(), w.memory, w.now)
	for w.actions = nil; len(w.actions) < 100; {
		w.now = w.now.Add(time.Microsecond)
		f.Now = w.now
		w.last = Decide(f)
		f.Memory, f.Progress = w.last.Memory, w.last.Progress
		w.publish(f, &w.last)
		next := w.last.Next
		if next == nil {
			if w.memory = f.Memory; w.last.Forget {
				w.memory = Memory{}
			}
			return writes
		}
		if text := describeWrite(next); text != "" {
			writes = append(writes, text)
		}
		if happens := w.before[kindOf(next)]; happens != nil {
			delete(w.before, kindOf(next))
			happens()
		}
		w.actions = append(w.actions, next)
		w.perform(f, next, w.failing[kindOf(next)])
	}
	Fail(fmt.Sprint("the reconcile did not come to an end: ", w.did()))
	return nil
}

func kindOf(next Action) string { return reflect.TypeOf(next).Name() }

// did names the last reconcile's actions.
func (w *world) did() (kinds []string) {
	for _, done := range w.actions {
		kinds = append(kinds, kindOf(done))
	}
	return kinds
}

// performed returns the last reconcile's first action of a kind.
func performed[T Action]() (found T) {
	GinkgoHelper()
	at := slices.Index(w.did(), kindOf(found))
	Expect(at).NotTo(Equal(-1), "no %T among %v", found, w.did())
	found, _ = w.actions[at].(T)
	return found
}

// describeWrite gives each pool's maximum, and a location unless it is the usual one.
func describeWrite(next Action) string {
	where := func(at Location) string {
		if at.InManagement() || at.Namespace != metav1.NamespaceSystem {
			return " in " + at.Namespace
		}
		return ""
	}
	switch action := next.(type) {
	case Apply:
		text := "upgrade"
		if action.Install {
			text = "install"
		}
		for _, entry := range action.Values.Record.Pools {
			text += fmt.Sprintf(" %s:%d", entry.Binding, entry.Max)
		}
		return text + where(action.At)
	case Stop:
		return "stop" + where(action.At)
	case Uninstall:
		return "uninstall" + where(action.At)
	case DeleteLeaseAndStatus:
		return "clean up"
	case WriteLinkedGroup:
		return "write the group of " + action.Pool
	case PatchOrphan:
		return "patch " + action.Update.After.ID()
	}
	return ""
}

func (w *world) observed() Observed {
	o := Observed{
		Key: w.key, SyncPeriod: period, DryRun: w.dryRun, Cluster: w.cluster, Served: !w.unserved,
		Requests: w.store.Snapshot(w.key), Siblings: w.store.Siblings(w.key), Orphans: slices.Clone(w.orphans),
		InManagement: slices.ContainsFunc(slices.Collect(maps.Keys(w.deployments)), Location.InManagement),
		Digest:       func(values *Values) (string, error) { return digest.Of(w.chart, values), nil },
		Scalers: map[v1alpha1.Scaler]scalers.Scaler{
			v1alpha1.ScalerClusterAutoscaler: clusterautoscaler.Scaler{}, v1alpha1.ScalerEscalator: escalator.Scaler{},
			v1alpha1.ScalerSpot: suite.Must(spot.New("http://127.0.0.1", nil)),
		},
	}
	o.Requests.Changed, o.Operator, o.Images = w.changed, w.operator, w.defaultImages
	o.Trusted = w.trusted
	return o
}

func (w *world) publish(f *Facts, d *Decision) {
	if d.Deployed != nil {
		w.store.SetDeployed(w.key, d.Deployed)
	}
	for binding, result := range d.Results {
		w.store.Answer(w.key, binding, f.Requests.Submissions[binding].Revision, result)
	}
	if d.Discard != nil {
		w.store.Discard(w.key, d.Discard)
	}
	for _, transfer := range d.Transfers {
		w.store.Transfer(w.key, transfer)
	}
	w.reserved = w.reserved && !d.Unreserve
}

func (w *world) perform(f *Facts, next Action, err error) {
	switch action := next.(type) {
	case Connect:
		if w.connecting || w.unreachable != nil {
			action.Record(f, nil, w.unreachable)
		} else {
			action.Record(f, new(w.workload), nil)
		}
		// The connection that follows an outage is a new one.
		w.workload.New = w.unreachable != nil
	case Observe:
		pods := NewScalerPods(f, w.listings(action.Scope)...)
		action.Record(f, w.installed(f, action, pods), pods, err)
	case ReadPods:
		action.Record(f, NewScalerPods(f, w.listings(action.Scope)...), err)
	case ReadDeployment:
		action.Record(f, w.deployments[action.At].DeepCopy(), err)
	case ReadHeartbeat:
		action.Record(f, w.heartbeat(action.Like), err)
	case ReadConfig:
		action.Record(f, w.config(action), err)
	case ListBindings:
		var list v1alpha1.ScalerBindingList
		for name, binding := range w.bindings {
			binding.Name = name
			list.Items = append(list.Items, binding)
		}
		action.Record(f, &list, w.crdDeleted, err)
	case Discover:
		action.Record(f, w.apis, err)
	case ReadNamespace:
		action.Record(f, &w.namespace, err)
	case ReadKeys:
		var secret *corev1.Secret
		if data := w.secrets[action.Secret]; data != nil {
			secret = &corev1.Secret{Data: data}
		}
		action.Record(f, secret, err)
	case ReadCABundle:
		action.Record(f, w.roots, err)
	case ReadNeighbours:
		action.Record(f, w.classes[action.PriorityClass], w.services, err)
	case ListServiceMonitors:
		action.Record(f, err)
	case FindForeign:
		action.Record(f, w.findForeign(action), err)
	case ReadSecondLease:
		action.Record(f, len(w.findForeign(FindForeign{Leases: []client.ObjectKey{action.Lease}}).Leases) > 0, err)
	case ReadLinkedGroups:
		health := w.groups
		health.Pools = maps.Clone(health.Pools)
		action.Record(f, health, w.groupWrites)
	case TakeUpgradeTurn:
		action.Record(f, !w.upgradesFull)
	case Reserve:
		w.reserved = !slices.Contains(action.Excludes, w.reservedBy)
		if w.reserved {
			action.Record(f, "")
		} else {
			action.Record(f, w.reservedBy)
		}
	default:
		w.performWrite(f, next, err)
	}
}

func (w *world) performWrite(f *Facts, next Action, err error) {
	works := err == nil && !w.dryRun
	switch action := next.(type) {
	case WriteExtraObjects:
		conflicts := map[string]*problem.Problem{}
		for name, data := range action.ConfigMaps {
			if name == w.foreignConfigMap {
				conflicts[name] = NameConflict(w.key, "ConfigMap", &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}})
			} else if works {
				w.configMaps[name] = data
			}
		}
		if works && action.Keys != nil {
			w.copiedKeys[action.At] = action.Keys
		}
		action.Record(f, conflicts, err)
	case Apply:
		var stored Values
		Expect(json.Unmarshal(suite.Must(json.Marshal(action.Values)), &stored)).To(Succeed())
		if works {
			lasting := cmp.Or(w.revisions[action.At], &revision{}).lasting
			w.revisions[action.At] = &revision{stored, digest.Of(w.chart, action.Values), lasting, lasting}
			w.deploy(action.At, f.traits.Release, &stored)
		} else if !w.dryRun {
			// Helm stores a revision before it acts, and one that has failed has no digest.
			w.revisions[action.At] = &revision{values: stored}
		}
		action.Record(f, stored.Record, err)
	case PruneExtraObjects:
		if works && action.Keys {
			delete(w.copiedKeys, action.At)
		}
		maps.DeleteFunc(w.configMaps, func(name string, _ map[string]string) bool {
			return works && action.KeepConfigMaps[name] == nil
		})
		action.Record(f, err)
	case Stop:
		if works {
			delete(w.deployments, action.At)
			w.terminate(func(pod *runningPod) bool { return pod.at == action.At })
		}
		action.Record(f)
	case Uninstall:
		if works {
			w.uninstall(action)
		}
		action.Record(f, err)
	case DeleteLeaseAndStatus:
		if works {
			w.labelledLease = ""
		}
		action.Record(f, err)
	case WriteLinkedGroup:
		var health *scalers.PoolHealth
		if !w.dryRun {
			after, _ := action.Send(context.Background())
			health = &after
		}
		action.Record(f, health)
	case PatchOrphan:
		Expect(action.Update.After.GetAnnotations()).NotTo(HaveKey(v1alpha1.OrphanedAnnotation))
		w.orphans = slices.DeleteFunc(w.orphans, func(orphan *pool.Pool) bool {
			return works && orphan.ID() == action.Update.After.ID()
		})
		action.Record(f, err)
	default:
		Fail(fmt.Sprintf("no way to perform %T", next))
	}
}

func (w *world) uninstall(action Uninstall) {
	if action.LabelLease != nil {
		w.labelledLease = action.LabelLease.GetNamespace()
	}
	clear(w.configMaps)
	delete(w.revisions, action.At)
	delete(w.deployments, action.At)
	delete(w.copiedKeys, action.At)
	w.terminate(func(pod *runningPod) bool { return pod.at == action.At })
}

// shows reports whether a list of one cluster has what is at a location.
func (w *world) shows(placement v1alpha1.Placement, at Location) bool {
	return at.Placement == placement || w.selfHosted && (placement == v1alpha1.PlacementWorkload || at.Namespace == "prod")
}

func placements(scope Scope) (all []v1alpha1.Placement) {
	if scope.Management {
		all = append(all, v1alpha1.PlacementManagement)
	}
	if scope.Workload {
		all = append(all, v1alpha1.PlacementWorkload)
	}
	return all
}

func (w *world) listings(scope Scope) (all []Listing) {
	for _, placement := range placements(scope) {
		listing := Listing{Placement: placement, ReplicaSets: w.replicaSets}
		for at, deployment := range w.deployments {
			if w.shows(placement, at) {
				listing.Deployments = append(listing.Deployments, *deployment.DeepCopy())
			}
		}
		for _, pod := range w.pods {
			if w.shows(placement, pod.at) {
				listing.Pods = append(listing.Pods, *pod.DeepCopy())
			}
		}
		all = append(all, listing)
	}
	return all
}

func (w *world) installed(f *Facts, action Observe, pods *ScalerPods) (found Installed) {
	secrets := map[v1alpha1.Placement][]metav1.PartialObjectMetadata{}
	add := func(at Location, name string, labels map[string]string) {
		for _, placement := range placements(action.Scope) {
			if meta := (metav1.ObjectMeta{Namespace: at.Namespace, Name: name, Labels: labels}); w.shows(placement, at) {
				secrets[placement] = append(secrets[placement], metav1.PartialObjectMetadata{ObjectMeta: meta})
			}
		}
	}
	sibling := func(at Location) bool {
		return w.revisions[at] != nil && membership.KeyOf(w.revisions[at].values.Runtime.Labels).Second != w.key.Second
	}
	for at := range w.revisions {
		if !sibling(at) {
			add(at, "sh.helm.release.v1."+at.Name+".v1", map[string]string{"name": at.Name})
		}
	}
	for at := range w.copiedKeys {
		if !sibling(at) {
			add(at, at.KeysSecret(), nil)
		}
	}
	for at, last := range w.revisions {
		if sibling(at) && slices.Contains(placements(action.Scope), at.Placement) {
			found.Siblings = append(found.Siblings, membership.KeyOf(last.values.Runtime.Labels))
		}
	}
	if found.Locations = Locations(f, pods, secrets); len(found.Locations) == 0 {
		if action.Lease && f.leaseNamespace(w.labelledLease) == w.labelledLease {
			found.LeaseNamespace = w.labelledLease
		}
	} else if last := w.revisions[found.Locations[0]]; last != nil {
		found.Record, found.Digest, found.Drift = last.values.Record, last.digest, last.drift
		found.Image, found.StopsOldPods = last.values.Runtime.Image, last.values.Runtime.StopOldPods
		found.Drift.Missing = last.digest != "" && (last.drift.Missing || w.deployments[found.Locations[0]] == nil)
	}
	return found
}

func (w *world) config(action ReadConfig) Config {
	config := Config{Bindings: map[string]*v1alpha1.ScalerBindingSpec{}, Profiles: profiles{}}
	config.CRDDeleted, config.ClusterProfiles = w.crdDeleted, w.clusterProfiles
	for _, name := range action.Bindings {
		if binding, exists := w.bindings[name]; exists {
			config.Bindings[name] = &binding.Spec
		}
	}
	for _, name := range action.Profiles {
		if profile := w.profiles[name]; profile != nil {
			config.Profiles[name] = profile.DeepCopy()
		}
	}
	return config
}

func (w *world) findForeign(action FindForeign) *Foreign {
	found := &Foreign{Deployments: w.foreign.Deployments}
	if action.Name {
		found.Releases, found.Objects = w.foreign.Releases, w.foreign.Objects
	}
	for _, key := range action.Leases {
		for _, lease := range w.foreign.Leases {
			if lease.Namespace == key.Namespace && lease.Name == key.Name {
				found.Leases = append(found.Leases, lease)
			}
		}
	}
	return found
}
