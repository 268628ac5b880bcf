package membership

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// secondNames are what labels call a second autoscaler. With a value of its own, no selector of the first matches it.
var secondNames = map[v1alpha1.Mode]v1alpha1.Scaler{
	v1alpha1.ModeCloud:      v1alpha1.ScalerClusterAutoscaler + "-cloud",
	v1alpha1.ModeClusterAPI: v1alpha1.ScalerClusterAutoscaler + "-clusterapi",
}

// Name tells a release from its cluster's others.
func (k Key) Name() v1alpha1.Scaler {
	if k.Second != "" {
		return secondNames[k.Second]
	}
	return k.Scaler
}

// Named returns the release that has a Name.
func Named(cluster types.NamespacedName, name v1alpha1.Scaler) Key {
	for mode, second := range secondNames {
		if name == second {
			return Key{Cluster: cluster, Scaler: v1alpha1.ScalerClusterAutoscaler, Second: mode}
		}
	}
	return Key{Cluster: cluster, Scaler: name}
}

// First returns the release that bindings of this cluster and scaler submit to.
func (k Key) First() Key { return k.SecondIn("") }

// SecondIn returns the cluster's second autoscaler, if that is in this mode.
func (k Key) SecondIn(mode v1alpha1.Mode) Key {
	k.Second = mode
	return k
}

// OfScaler returns all the releases that the cluster can have of this scaler, the first one first.
func (k Key) OfScaler() []Key {
	if k.Scaler != v1alpha1.ScalerClusterAutoscaler {
		return []Key{k}
	}
	return []Key{k.First(), k.SecondIn(v1alpha1.ModeCloud), k.SecondIn(v1alpha1.ModeClusterAPI)}
}

// Suffix ends the names that a second autoscaler cannot share with the first. It is empty for any other release.
func (k Key) Suffix() string { return strings.TrimPrefix(string(k.Name()), string(k.Scaler)) }

// Transfer moves one revision of a binding's request to the cluster's other autoscaler.
type Transfer struct {
	Binding  string
	Revision Revision
	To       Key
}

// Transfer has another release answer a binding from now on. It does nothing if the request has changed since.
func (s *Store) Transfer(from Key, transfer Transfer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	release := s.releases[from]
	if release == nil || release.Submissions[transfer.Binding].Revision != transfer.Revision {
		return
	}
	request := release.Submissions[transfer.Binding].Request
	if delete(release.Submissions, transfer.Binding); len(release.Submissions) == 0 {
		delete(s.releases, from)
	}
	s.keys[from.binding(transfer.Binding)] = transfer.To
	s.put(transfer.To, transfer.Binding, Submission{Request: request})
	s.events.Submitted(from, request)
}

// answering returns the release that a binding's requests have been transferred to, or else the one that it names.
func (s *Store) answering(key Key, binding string) Key {
	if current := s.keys[key.binding(binding)]; current.First() == key {
		return current
	}
	return key
}

// Siblings returns the requests with the cluster's other releases of the same scaler, for those that have any.
func (s *Store) Siblings(key Key) (siblings map[Key]Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range key.OfScaler() {
		if release := s.releases[other]; release != nil && other != key {
			if siblings == nil {
				siblings = map[Key]Snapshot{}
			}
			snapshot := *release
			snapshot.Submissions = maps.Clone(release.Submissions)
			siblings[other] = snapshot
		}
	}
	return siblings
}
