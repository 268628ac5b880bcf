package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerbinding"
	"github.com/scalerbinding/scalerbinding/operator/internal/controllers/scalerrelease"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// Inputs are the objects to apply and to delete.
type Inputs struct {
	Bindings        []v1alpha1.ScalerBinding
	Profiles        []v1alpha1.ScalerProfile
	Sets            []v1alpha1.ScalerBindingSet
	ClusterProfiles []v1alpha1.ClusterScalerProfile
	// These are names.
	DeletedSets, DeletedClusterProfiles []string
}

func (in *Inputs) hasSets() bool { return len(in.Sets)+len(in.DeletedSets) > 0 }

// ForFleet reports whether any of them is cluster-scoped.
func (in *Inputs) ForFleet() bool {
	return in.hasSets() || len(in.ClusterProfiles)+len(in.DeletedClusterProfiles) > 0
}

// Empty reports whether there is nothing to plan.
func (in *Inputs) Empty() bool { return !in.ForFleet() && len(in.Bindings)+len(in.Profiles) == 0 }

func (in *Inputs) namespaces() []string {
	names := sets.New[string]()
	for i := range in.Bindings {
		names.Insert(in.Bindings[i].Namespace)
	}
	for i := range in.Profiles {
		names.Insert(in.Profiles[i].Namespace)
	}
	return sets.List(names)
}

// namespace is what one holds, and then what it would hold with the Inputs applied.
type namespace struct {
	name     string
	bindings map[string]*v1alpha1.ScalerBinding
	profiles map[string]*v1alpha1.ScalerProfile
	pools    []*pool.Pool
	// These are read only for a fleet.
	labels   map[string]string
	clusters map[string]*clusterv1.Cluster

	// reasons are what each binding says now.
	reasons map[string]string
	// named are the bindings that the files have or that a set writes, and edited those of them that are new or changed.
	named, edited sets.Set[string]
	// unbound are the bindings that a set deletes.
	unbound sets.Set[string]
	// touchedProfiles are in the files, and touchedClusters are or were selected by a ClusterScalerProfile there.
	touchedProfiles, touchedClusters sets.Set[string]
	// editedProfiles are those in the files that are new or changed.
	editedProfiles sets.Set[string]
}

// namespaces are by name.
type namespaces map[string]*namespace

func (all namespaces) of(name string) *namespace {
	if all[name] == nil {
		all[name] = &namespace{
			name: name, bindings: map[string]*v1alpha1.ScalerBinding{}, profiles: map[string]*v1alpha1.ScalerProfile{},
			clusters: map[string]*clusterv1.Cluster{}, reasons: map[string]string{},
			named: sets.New[string](), edited: sets.New[string](), unbound: sets.New[string](),
			touchedProfiles: sets.New[string](), touchedClusters: sets.New[string](), editedProfiles: sets.New[string](),
		}
	}
	return all[name]
}

// read adds the bindings, profiles and pools of one namespace, or of all.
func (all namespaces) read(ctx context.Context, live client.Reader, name string) error {
	var bindings v1alpha1.ScalerBindingList
	var profiles v1alpha1.ScalerProfileList
	for _, list := range []client.ObjectList{&bindings, &profiles} {
		if err := live.List(ctx, list, client.InNamespace(name)); err != nil && !meta.IsNoMatchError(err) {
			return fmt.Errorf("listing bindings and profiles: %w", err)
		}
	}
	for i := range bindings.Items {
		b := &bindings.Items[i]
		in := all.of(b.Namespace)
		in.bindings[b.Name], in.reasons[b.Name] = b, readiness(b).Reason
	}
	for i := range profiles.Items {
		p := &profiles.Items[i]
		all.of(p.Namespace).profiles[p.Name] = p
	}
	for _, kind := range pool.Kinds {
		pools, err := pool.List(ctx, live, kind, client.InNamespace(name))
		if err != nil {
			return err
		}
		for _, found := range pools {
			in := all.of(found.GetNamespace())
			in.pools = append(in.pools, found)
		}
	}
	return nil
}

// apply puts in the bindings and the ScalerProfiles of the files.
func (all namespaces) apply(in *Inputs) {
	for _, given := range in.Profiles {
		n := all.of(given.Namespace)
		if old := n.profiles[given.Name]; old == nil || !equality.Semantic.DeepEqual(old.Spec, given.Spec) {
			n.editedProfiles.Insert(given.Name)
		}
		n.profiles[given.Name] = &given
		n.touchedProfiles.Insert(given.Name)
	}
	for _, given := range in.Bindings {
		n := all.of(given.Namespace)
		b := n.bindings[given.Name].DeepCopy()
		if b == nil {
			b = &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{
				Namespace: n.name, Name: given.Name, Labels: given.Labels, Annotations: given.Annotations,
				Finalizers: given.Finalizers,
			}}
		}
		b.Spec = given.Spec
		n.write(b)
	}
}

func (n *namespace) write(b *v1alpha1.ScalerBinding) {
	old := n.bindings[b.Name]
	if old == nil {
		// It is younger than all that exist, which decides who gets their way.
		b.CreationTimestamp = metav1.Now()
	}
	if old == nil || !equality.Semantic.DeepEqual(old.Spec, b.Spec) {
		n.edited.Insert(b.Name)
	}
	n.bindings[b.Name] = b
	n.named.Insert(b.Name)
}

// affected returns the bindings that the Inputs could affect, by their Cluster. Those with no pool have none.
func (n *namespace) affected() map[string][]string {
	clusterOf := map[v1alpha1.PoolReference]string{}
	for _, found := range n.pools {
		for _, ref := range found.References() {
			clusterOf[ref] = found.ClusterName
		}
	}
	clusters := n.touchedClusters.Clone()
	for name, b := range n.bindings {
		if n.named.Has(name) || n.unbound.Has(name) {
			clusters.Insert(clusterOf[b.Spec.PoolRef])
		}
	}
	byCluster := map[string][]string{}
	for name, b := range n.bindings {
		cluster := clusterOf[b.Spec.PoolRef]
		if b.DeletionTimestamp.IsZero() &&
			(n.named.Has(name) || n.touchedProfiles.Has(b.ProfileName()) || cluster != "" && clusters.Has(cluster)) {
			byCluster[cluster] = append(byCluster[cluster], name)
		}
	}
	for _, names := range byCluster {
		slices.Sort(names)
	}
	return byCluster
}

// store returns the namespace as a dry run is to find it.
func (n *namespace) store(
	ctx context.Context, live client.Client, shared []v1alpha1.ClusterScalerProfile,
) (*store, error) {
	s := newStore(live)
	for _, b := range n.bindings {
		b = new(*b)
		b.Status.Conditions, b.Status.Rollout = nil, nil
		// A deletion waits for pods and clouds, so it cannot be run dry. A freeze asks the same of the scaler.
		b.Spec.Freeze = b.Spec.Freeze || n.unbound.Has(b.Name)
		s.put(b)
	}
	for _, p := range n.profiles {
		s.put(p)
	}
	for i := range shared {
		s.put(&shared[i])
	}
	for _, found := range n.pools {
		s.put(found.Object)
	}
	return s, errors.Join(scalerbinding.Index(ctx, s), scalerrelease.Index(ctx, s))
}

// applied is one dry run's view of a namespace.
type applied struct {
	*overlay
	namespace string
	// affected are the bindings to reconcile.
	affected []string
}
