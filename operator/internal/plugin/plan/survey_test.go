package plan

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/app"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

// world is a management cluster with one Cluster and its pool, and a set that selects them.
type world struct {
	cluster *clusterv1.Cluster
	pool    *clusterv1.MachineDeployment
	set     *v1alpha1.ScalerBindingSet
	live    []client.Object
	in      Inputs
	// tenant is set for a user with rights in one namespace only.
	tenant bool
	reads  int
}

func clusterWithPool(namespace, name string) (*clusterv1.Cluster, *clusterv1.MachineDeployment) {
	return &clusterv1.Cluster{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{"env": "prod"}},
		}, &clusterv1.MachineDeployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name + "-web"},
			Spec:       clusterv1.MachineDeploymentSpec{ClusterName: name},
		}
}

func selecting(env v1alpha1.LabelValue) v1alpha1.LabelSelector {
	return v1alpha1.LabelSelector{MatchLabels: v1alpha1.Labels{"env": env}}
}

func newWorld() *world {
	w := &world{set: &v1alpha1.ScalerBindingSet{
		ObjectMeta: metav1.ObjectMeta{Name: "workers", CreationTimestamp: metav1.NewTime(time.Now().Add(-time.Hour))},
		Spec: v1alpha1.ScalerBindingSetSpec{
			ClusterSelector: selecting("prod"), UnmatchedPolicy: v1alpha1.UnmatchedPolicyKeep,
			Template: v1alpha1.BindingTemplate{Spec: v1alpha1.BindingTemplateSpec{
				Scaler: v1alpha1.ScalerClusterAutoscaler, MinReplicas: new(int32(0)), MaxReplicas: new(int32(8)),
				DeletionPolicy: v1alpha1.DeletionPolicyRelease,
			}},
		},
	}}
	w.cluster, w.pool = clusterWithPool("a", "eu")
	w.live = []client.Object{w.cluster, w.pool, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}}}
	return w
}

// settle makes the set live as it is now, with the binding that the operator gives it.
func (w *world) settle() *world {
	made := bindingset.Decide(&bindingset.Facts{
		Sets: []v1alpha1.ScalerBindingSet{*w.set}, Pool: pool.From(w.pool), Cluster: w.cluster,
	}).Write.After
	made.Finalizers = []string{v1alpha1.Finalizer}
	w.live = append(w.live, w.set.DeepCopy(), made)
	return w
}

func (w *world) client() client.Client {
	forbidden := apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))
	return fake.NewClientBuilder().WithScheme(app.Scheme()).WithObjects(w.live...).WithInterceptorFuncs(interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, into client.ObjectList, options ...client.ListOption) error {
			if w.reads++; w.tenant && (&client.ListOptions{}).ApplyOptions(options).Namespace != "a" {
				return forbidden
			}
			return c.List(ctx, into, options...)
		},
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, into client.Object,
			_ ...client.GetOption,
		) error {
			w.reads++
			return c.Get(ctx, key, into)
		},
	}).Build()
}

func (w *world) survey(t *testing.T) (*survey, error) {
	if w.in.Empty() {
		w.in.Sets = []v1alpha1.ScalerBindingSet{*w.set}
	}
	return newSurvey(t.Context(), w.client(), Scope{Namespace: "a"}, &w.in)
}

func TestPoolsOfASet(t *testing.T) {
	annotate := func(w *world) { w.pool.Annotations = map[string]string{v1alpha1.MaxReplicasAnnotation: "six"} }
	for name, test := range map[string]struct {
		arrange func(*world)
		action  PoolAction
		says    string
		// writes counts the set's, and dry is set if the Cluster needs a dry run.
		writes      int
		dry, failed bool
	}{
		"a new set binds":           {arrange: func(*world) {}, action: Bound, writes: 1, dry: true},
		"a new set selects nothing": {arrange: func(w *world) { w.set.Spec.ClusterSelector = selecting("dev") }},
		"a set selects the namespace": {
			arrange: func(w *world) {
				w.live[2].SetLabels(map[string]string{"env": "team"})
				w.set.Spec.NamespaceSelector = selecting("team")
			},
			action: Bound, writes: 1, dry: true,
		},
		"an unchanged set": {arrange: func(w *world) { w.settle() }},
		"an edited template": {
			arrange: func(w *world) { w.settle().set.Spec.Template.Spec.MaxReplicas = new(int32(5)) },
			action:  Updated, says: "maxReplicas: 8 -> 5", writes: 1, dry: true,
		},
		"a slip in a selector": {
			arrange: func(w *world) { w.settle().set.Spec.ClusterSelector = selecting("prd") },
			action:  Kept, says: "no set selects it", writes: 1,
		},
		"a slip in a selector, with Delete": {
			arrange: func(w *world) {
				w.settle().set.Spec.ClusterSelector = selecting("prd")
				w.set.Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyDelete
			},
			action: Unbound, says: "unmatchedPolicy is Delete", writes: 1, dry: true,
		},
		"a deleted set": {
			arrange: func(w *world) { w.settle().in.DeletedSets = []string{"workers"} }, action: Kept, writes: 1,
		},
		"a deleted set, with Delete": {
			arrange: func(w *world) {
				w.set.Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyDelete
				w.settle().in.DeletedSets = []string{"workers"}
			},
			action: Unbound, writes: 1, dry: true,
		},
		"a renamed set": {
			arrange: func(w *world) {
				w.settle().set.Name = "all"
				w.in = Inputs{DeletedSets: []string{"workers"}, Sets: []v1alpha1.ScalerBindingSet{*w.set}}
			},
			action: Updated, says: "ScalerBindingSet all adopts", writes: 1, dry: true,
		},
		"an older set": {
			arrange: func(w *world) { w.settle().set.Name = "all" }, action: Overridden, says: "older ScalerBindingSet workers",
		},
		"a binding in the same files": {
			arrange: func(w *world) {
				mine := v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "mine"}}
				mine.Spec.PoolRef = pool.From(w.pool).References()[0]
				w.in = Inputs{Bindings: []v1alpha1.ScalerBinding{mine}, Sets: []v1alpha1.ScalerBindingSet{*w.set}}
			},
			action: Overridden, says: "ScalerBinding mine", dry: true,
		},
		"a paused Cluster": {
			arrange: func(w *world) { w.cluster.Spec.Paused = new(true) }, action: Waiting, says: "paused",
		},
		"a bad annotation": {arrange: annotate, action: Refused, says: "whole number", failed: true},
		"a bad annotation that was there": {
			arrange: func(w *world) { annotate(w.settle()) }, action: Refused, says: "whole number",
		},
		"another scaler": {
			arrange: func(w *world) { w.settle().set.Spec.Template.Spec.Scaler = v1alpha1.ScalerExternal },
			action:  Refused, says: "cannot be changed", failed: true,
		},
		"a set that the user may not see": {
			arrange: func(w *world) { w.settle().set.Name, w.tenant = "all", true },
			action:  Overridden, says: "workers, which you may not read",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, w := NewWithT(t), newWorld()
			test.arrange(w)
			s, err := w.survey(t)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(s.changes).To(HaveLen(test.writes))
			dry := len(s.namespaces["a"].affected()["eu"]) > 0
			g.Expect(dry).To(Equal(test.dry))
			if test.action == "" {
				g.Expect(s.pools).To(BeEmpty())
				return
			}
			g.Expect(s.pools).To(ConsistOf(And(HaveField("Name", "a/eu-web"), HaveField("Action", test.action),
				HaveField("Message", ContainSubstring(test.says)))))
			g.Expect(s.pools[0].RefusedBySet()).To(Equal(test.failed))
		})
	}
}

func TestClustersOfAProfile(t *testing.T) {
	profile := func(env v1alpha1.LabelValue) *v1alpha1.ClusterScalerProfile {
		return &v1alpha1.ClusterScalerProfile{
			ObjectMeta: metav1.ObjectMeta{Name: "prod"},
			Spec:       v1alpha1.ClusterScalerProfileSpec{ClusterSelector: selecting(env)},
		}
	}
	given := func(env v1alpha1.LabelValue) Inputs {
		return Inputs{ClusterProfiles: []v1alpha1.ClusterScalerProfile{*profile(env)}}
	}
	for name, test := range map[string]struct {
		live            v1alpha1.LabelValue
		in              Inputs
		edit            Edit
		planned, layers int
	}{
		"begins to select":  {"dev", given("prod"), Edited, 1, 1},
		"ceases to select":  {"prod", given("dev"), Edited, 1, 0},
		"never selects":     {"dev", given("dev"), Unchanged, 0, 0},
		"is deleted for it": {"prod", Inputs{DeletedClusterProfiles: []string{"prod"}}, Deleted, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			g, w := NewWithT(t), newWorld().settle()
			w.live, w.in = append(w.live, profile(test.live)), test.in
			s, err := w.survey(t)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(s.objects).To(ConsistOf(Object{ClusterProfileKind, "prod", test.edit, test.layers}))
			g.Expect(s.namespaces["a"].affected()).To(HaveLen(test.planned))
			g.Expect(s.layersOf(s.namespaces["a"], "eu")).To(HaveLen(test.layers))
		})
	}
}

func TestWhatCannotBeSeen(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	cluster, web := clusterWithPool("b", "us")
	w.live, w.tenant = append(w.live, cluster, web), true
	w.set.Spec.NamespaceSelector.MatchExpressions = []v1alpha1.LabelSelectorRequirement{
		{Key: "sandbox", Operator: metav1.LabelSelectorOpDoesNotExist},
	}
	s, err := w.survey(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.pools).To(ConsistOf(HaveField("Cluster", "a/eu")))
	g.Expect(s.unseen).To(ConsistOf(ContainSubstring("list ClusterScalerProfiles"),
		ContainSubstring("list ScalerBindingSets"), ContainSubstring("only namespace a")))

	w.in = Inputs{DeletedSets: []string{"workers"}}
	g.Expect(w.survey(t)).Error().To(MatchError(ContainSubstring("without the right to list")))
	w.tenant = false
	g.Expect(w.survey(t)).Error().To(MatchError(ContainSubstring("there is no ScalerBindingSet workers")))
}

func TestReadsDoNotGrowWithTheFleet(t *testing.T) {
	reads := func(clusters int) int {
		w := newWorld()
		for i := range clusters {
			cluster, web := clusterWithPool(fmt.Sprint("team-", i), "eu")
			w.live = append(w.live, cluster, web)
		}
		NewWithT(t).Expect(w.survey(t)).To(WithTransform(func(s *survey) []Pool { return s.pools }, HaveLen(clusters+1)))
		return w.reads
	}
	NewWithT(t).Expect(reads(20)).To(Equal(reads(1)))
}
