package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile/source"
)

// ClusterProfileKind is a ClusterScalerProfile's.
const ClusterProfileKind = "ClusterScalerProfile"

// Scope is where cluster-scoped objects are planned.
type Scope struct {
	// Namespace is the user's own. Unless Only is set, it counts only for one who may not see all.
	Namespace string
	Only      bool
	// clusters is set where the Clusters are needed, and not only the namespaces that the Inputs name.
	clusters bool
}

// survey is the management cluster as it would be with the Inputs applied, before any binding is reconciled. Making it
// takes a few lists, however large the fleet is.
type survey struct {
	namespaces namespaces
	// profiles are in name order.
	profiles       []v1alpha1.ClusterScalerProfile
	sets, liveSets []v1alpha1.ScalerBindingSet
	setsHidden     bool

	unseen  []string
	objects []Object
	pools   []Pool
	changes []Change
}

func newSurvey(ctx context.Context, live client.Reader, scope Scope, in *Inputs) (*survey, error) {
	s := &survey{namespaces: namespaces{}}
	scope.clusters = scope.clusters || in.ForFleet()
	var profiles v1alpha1.ClusterScalerProfileList
	profilesHidden, err := s.list(ctx, live, &profiles, "you may not list ClusterScalerProfiles, so the plan is made as "+
		"if there were none but those in the files, and is wrong for a scaler that has another as a layer")
	if err != nil {
		return nil, err
	}
	var liveSets v1alpha1.ScalerBindingSetList
	if in.hasSets() {
		if s.setsHidden, err = s.list(ctx, live, &liveSets, "you may not list ScalerBindingSets, so those in the files "+
			"are planned as new, and the bindings of any other are left as they are"); err != nil {
			return nil, err
		}
	}
	s.liveSets = liveSets.Items
	if err := s.read(ctx, live, scope, in); err != nil {
		return nil, err
	}
	if scope.clusters && selectNamespaces(slices.Concat(s.liveSets, in.Sets),
		slices.Concat(profiles.Items, in.ClusterProfiles)) {
		if err := s.readLabels(ctx, live); err != nil {
			return nil, err
		}
	}
	s.namespaces.apply(in)
	if err := s.applySets(in); err != nil {
		return nil, err
	}
	return s, s.applyProfiles(profiles.Items, profilesHidden, in)
}

// list passes over a kind whose CRD is not installed, and notes one that the user may not see.
func (s *survey) list(
	ctx context.Context, live client.Reader, into client.ObjectList, ifHidden string,
) (hidden bool, _ error) {
	switch err := live.List(ctx, into); {
	case apierrors.IsForbidden(err):
		s.unseen = append(s.unseen, ifHidden)
		return true, nil
	case err != nil && !meta.IsNoMatchError(err):
		return false, err
	}
	return false, nil
}

func (s *survey) read(ctx context.Context, live client.Reader, scope Scope, in *Inputs) error {
	names := in.namespaces()
	if scope.clusters && !scope.Only {
		err := s.readNamespace(ctx, live, metav1.NamespaceAll, true)
		if !apierrors.IsForbidden(err) {
			return err
		}
		s.namespaces = namespaces{}
		s.unseen = append(s.unseen, fmt.Sprintf("you may not list the Clusters, pools and bindings of all namespaces, so "+
			"the plan covers only namespace %s and those that the files name", scope.Namespace))
	}
	if scope.clusters && !slices.Contains(names, scope.Namespace) {
		names = append(names, scope.Namespace)
	}
	for _, name := range names {
		if err := s.readNamespace(ctx, live, name, scope.clusters); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) readNamespace(ctx context.Context, live client.Reader, name string, withClusters bool) error {
	var clusters clusterv1.ClusterList
	if withClusters {
		if err := live.List(ctx, &clusters, client.InNamespace(name)); err != nil {
			return fmt.Errorf("listing Clusters: %w", err)
		}
	}
	for i := range clusters.Items {
		cluster := &clusters.Items[i]
		s.namespaces.of(cluster.Namespace).clusters[cluster.Name] = cluster
	}
	return s.namespaces.read(ctx, live, name)
}

func selectNamespaces(all []v1alpha1.ScalerBindingSet, profiles []v1alpha1.ClusterScalerProfile) bool {
	return slices.ContainsFunc(profiles, func(p v1alpha1.ClusterScalerProfile) bool {
		return !p.Spec.NamespaceSelector.Empty()
	}) || slices.ContainsFunc(all, func(set v1alpha1.ScalerBindingSet) bool {
		return !set.Spec.NamespaceSelector.Empty()
	})
}

func (s *survey) readLabels(ctx context.Context, live client.Reader) error {
	all := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NamespaceList"}}
	err := live.List(ctx, &all)
	if !apierrors.IsForbidden(err) {
		for _, found := range all.Items {
			s.namespaces.of(found.Name).labels = found.Labels
		}
		return err
	}
	for name, n := range s.namespaces {
		found := source.Namespace()
		if err := live.Get(ctx, client.ObjectKey{Name: name}, found); err != nil {
			return fmt.Errorf("a namespaceSelector needs the labels of namespace %s: %w", name, err)
		}
		n.labels = found.Labels
	}
	return nil
}

func (s *survey) sortedNamespaces() []*namespace {
	return slices.SortedFunc(maps.Values(s.namespaces), func(a, b *namespace) int { return cmp.Compare(a.name, b.name) })
}

func notThere(kind, name string, hidden bool) error {
	if hidden {
		return fmt.Errorf("the deletion of %s %s cannot be planned without the right to list that kind", kind, name)
	}
	return fmt.Errorf("there is no %s %s to delete; check the name", kind, name)
}

func editOf(same bool) Edit {
	if same {
		return Unchanged
	}
	return Edited
}

func (s *survey) applySets(in *Inputs) error {
	s.sets = slices.Clone(s.liveSets)
	find := func(name string) int {
		return slices.IndexFunc(s.sets, func(set v1alpha1.ScalerBindingSet) bool { return set.Name == name })
	}
	edits := map[string]Edit{}
	for _, given := range in.Sets {
		if at := find(given.Name); at >= 0 {
			edits[given.Name] = editOf(equality.Semantic.DeepEqual(s.sets[at].Spec, given.Spec))
			s.sets[at].Spec = given.Spec
			continue
		}
		// An export keeps its age in an annotation, as it would if it were applied.
		edits[given.Name], s.sets = New, append(s.sets, v1alpha1.ScalerBindingSet{
			Spec:       given.Spec,
			ObjectMeta: metav1.ObjectMeta{Name: given.Name, Annotations: given.Annotations, CreationTimestamp: metav1.Now()},
		})
	}
	for _, name := range in.DeletedSets {
		at := find(name)
		if at < 0 {
			return notThere(bindingset.Kind, name, s.setsHidden)
		}
		edits[name], s.sets[at].DeletionTimestamp = Deleted, new(metav1.Now())
	}
	planned, matched := sets.KeySet(edits), map[string]int{}
	for _, n := range s.sortedNamespaces() {
		if err := s.decidePools(n, planned, matched); err != nil {
			return err
		}
	}
	for _, name := range sets.List(planned) {
		s.objects = append(s.objects, Object{Kind: bindingset.Kind, Name: name, Edit: edits[name], Matched: matched[name]})
	}
	return nil
}

func (s *survey) applyProfiles(live []v1alpha1.ClusterScalerProfile, hidden bool, in *Inputs) error {
	byName := map[string]v1alpha1.ClusterScalerProfile{}
	for _, p := range live {
		byName[p.Name] = p
	}
	for _, given := range in.ClusterProfiles {
		p, exists := byName[given.Name]
		edit := New
		if exists {
			edit = editOf(equality.Semantic.DeepEqual(p.Spec, given.Spec))
			s.touch(&p)
		}
		p.Name, p.Spec = given.Name, given.Spec
		byName[p.Name] = p
		s.objects = append(s.objects, Object{Kind: ClusterProfileKind, Name: p.Name, Edit: edit, Matched: s.touch(&p)})
	}
	for _, name := range in.DeletedClusterProfiles {
		p, exists := byName[name]
		if !exists {
			return notThere(ClusterProfileKind, name, hidden)
		}
		s.touch(&p)
		delete(byName, name)
		s.objects = append(s.objects, Object{Kind: ClusterProfileKind, Name: name, Edit: Deleted})
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.profiles = append(s.profiles, byName[name])
	}
	return nil
}

// touch has the Clusters that a profile selects planned, and counts them.
func (s *survey) touch(p *v1alpha1.ClusterScalerProfile) (selected int) {
	for _, n := range s.namespaces {
		for name, cluster := range n.clusters {
			if profile.Matches(p, cluster, n.labels) {
				n.touchedClusters.Insert(name)
				selected++
			}
		}
	}
	return selected
}

// layersOf returns the ClusterScalerProfiles that would select a Cluster, in name order.
func (s *survey) layersOf(n *namespace, name string) (layers []*v1alpha1.ClusterScalerProfile) {
	for i := range s.profiles {
		if cluster := n.clusters[name]; cluster != nil && profile.Matches(&s.profiles[i], cluster, n.labels) {
			layers = append(layers, &s.profiles[i])
		}
	}
	return layers
}

// Outlook is what one Cluster's namespace would hold with the Inputs applied.
type Outlook struct {
	Bindings []v1alpha1.ScalerBinding
	Profiles map[string]*v1alpha1.ScalerProfile
	// ClusterProfiles are those that select the Cluster, in name order.
	ClusterProfiles []*v1alpha1.ClusterScalerProfile
	Unseen          []string
}

// Foresee needs no operator, and reads nothing but the management cluster.
func Foresee(ctx context.Context, live client.Reader, cluster *clusterv1.Cluster, in *Inputs) (*Outlook, error) {
	s, err := newSurvey(ctx, live, Scope{Namespace: cluster.Namespace, Only: true, clusters: true}, in)
	if err != nil {
		return nil, err
	}
	n := s.namespaces.of(cluster.Namespace)
	outlook := &Outlook{Profiles: n.profiles, Unseen: s.unseen}
	for _, name := range slices.Sorted(maps.Keys(n.bindings)) {
		outlook.Bindings = append(outlook.Bindings, *n.bindings[name])
	}
	outlook.ClusterProfiles = s.layersOf(n, cluster.Name)
	return outlook, nil
}
