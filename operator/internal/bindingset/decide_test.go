package bindingset

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func haveBounds(minimum, maximum int32) types.GomegaMatcher {
	return And(HaveField("Spec.MinReplicas", Equal(&minimum)), HaveField("Spec.MaxReplicas", Equal(&maximum)))
}

func beStalled(reason, text string) types.GomegaMatcher {
	return And(HaveField("State", Stalled), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))
}

var _ = Describe("A set", func() {
	It("makes a binding that the set and the pool both own, and then writes nothing", func() {
		w := bound()
		Expect(w.binding()).To(And(haveBounds(0, 20), HaveField("Spec.PoolRef.Name", "web"), HaveField("Namespace", "prod"),
			HaveField("Labels", HaveKeyWithValue(v1alpha1.SetLabel, "workers")),
			HaveField("OwnerReferences", ConsistOf(HaveField("Name", "workers"), HaveField("Name", "web")))))
		Expect(w.settle()).To(BeEmpty())
		Expect(w.outcome()).To(Equal(Outcome{State: Ready}))
	})

	DescribeTable("makes none", func(change func(*world)) {
		w := newWorld()
		change(w)
		Expect(w.settle()).To(BeEmpty())
	},
		Entry("for a pool without the label", (*world).unlabel),
		Entry("in another Cluster", func(w *world) { w.Cluster.Labels["env"] = "dev" }),
		Entry("in another namespace", func(w *world) { edit(&w.set().Spec, "namespaceSelector: {matchLabels: {a: b}}") }),
		Entry("before the Cluster exists", func(w *world) { w.Cluster = nil }),
		Entry("in a paused Cluster", func(w *world) { w.Cluster.Spec.Paused = new(true) }),
		Entry("in a moved Cluster", func(w *world) { w.Cluster.Annotations = map[string]string{pool.MoveAnnotation: ""} }),
		Entry("in a Cluster that is going", func(w *world) { w.Cluster.DeletionTimestamp = new(metav1.Now()) }),
		Entry("for a pool that is going", func(w *world) { w.Pool.SetDeletionTimestamp(new(metav1.Now())) }),
		Entry("while it is being deleted", (*world).deleteSet),
		Entry("beside a written one", func(w *world) { w.write("") }),
		Entry("with a bad annotation", func(w *world) { w.annotate(v1alpha1.MaxReplicasAnnotation, "many") }),
		Entry("with a bound that its scaler would ignore", func(w *world) {
			w.template("scaler: escalator, minReplicas: null, maxReplicas: null")
			w.annotate(v1alpha1.MaxReplicasAnnotation, "5")
		}),
	)

	DescribeTable("leaves its binding alone", func(change func(*world)) {
		w := bound()
		change(w)
		w.template("maxReplicas: 5")
		Expect(w.settle()).To(BeEmpty())
	},
		Entry("while that is being deleted", func(w *world) { w.binding().DeletionTimestamp = new(metav1.Now()) }),
		Entry("once that has been moved", func(w *world) { w.binding().Annotations[pool.MoveAnnotation] = "" }),
		Entry("once that is a copy under another name", func(w *world) { w.binding().Name = "copy" }),
	)

	It("counts no pool as Ready before its binding has acted on the template", func() {
		w := bound()
		w.template("maxReplicas: 5")
		Expect(Decide(&w.Facts).Outcomes).To(HaveKeyWithValue("workers", HaveField("State", Progressing)))
		w.settle()
		w.binding().Generation++
		w.settle()
		Expect(w.outcome().State).To(Equal(Progressing))
	})

	It("gives each pool a valid name of its own, which never changes", func() {
		Expect(Name(newWorld().Pool.References()[0])).To(Equal("web-4307b493"))
		names := map[string]bool{}
		long := strings.Repeat("a", 252)
		for _, name := range []string{"web", long, long + "a", strings.Repeat("a.", 99) + "a"} {
			for _, kind := range pool.Kinds {
				made := Name(v1alpha1.PoolReference{Kind: kind, Name: name})
				Expect(validation.IsDNS1123Subdomain(made)).To(BeEmpty())
				Expect(validation.IsValidLabelValue(made)).To(BeEmpty())
				names[made] = true
			}
		}
		Expect(names).To(HaveLen(8))
	})

	It("follows the template, and leaves others' labels and a tool's tracking alone", func() {
		w := bound()
		w.binding().Labels["theirs"] = "x"
		edit(&w.set().Spec.Template, `metadata: {labels: {team: ml, app.kubernetes.io/instance: fleet},
			annotations: {note: text, argocd.argoproj.io/tracking-id: id}}, spec: {maxReplicas: 9, capacity: {labels: {}}}`)
		Expect(w.settle()).To(Equal([]string{"patch"}))
		Expect(w.binding()).To(And(haveBounds(0, 9), HaveField("Spec.Capacity.Labels", Not(BeNil()))))
		Expect(w.binding().Labels).To(And(HaveKey("team"), Not(HaveKey("app.kubernetes.io/instance"))))
		Expect(w.binding().Annotations).To(And(HaveKey("note"), Not(HaveKey("argocd.argoproj.io/tracking-id"))))

		w.set().Spec.Template.Metadata = v1alpha1.BindingTemplateMetadata{}
		w.settle()
		Expect(w.binding().Labels).To(And(HaveKey("theirs"), Not(HaveKey("team"))))
		Expect(w.binding().Annotations).NotTo(HaveKey("note"))
		Expect(w.events).To(BeEmpty())
	})

	DescribeTable("takes a bound from the pool", func(text string) {
		w := bound()
		w.annotate(v1alpha1.MinReplicasAnnotation, "2")
		w.annotate(v1alpha1.MaxReplicasAnnotation, text)
		w.settle()
		Expect(w.binding()).To(haveBounds(2, 50))
	}, Entry(nil, "50"), Entry(nil, " 50\n"), Entry(nil, `"50"`), Entry(nil, "050"), Entry(nil, "+50"), Entry(nil, "50.0"))

	DescribeTable("names a bad bound, and lets only a freeze through", func(key, text, message string) {
		w := bound()
		w.annotate(key, text)
		w.template("maxReplicas: 25")
		Expect(w.settle()).To(BeEmpty())
		Expect(w.outcome()).To(And(beStalled(v1alpha1.ReasonInvalidAnnotation, message),
			HaveField("Message", HavePrefix("MachinePool web "))))
		w.template("freeze: true")
		w.settle()
		Expect(w.binding()).To(And(haveBounds(0, 20), HaveField("Spec.Freeze", true)))
	},
		Entry(nil, v1alpha1.MaxReplicasAnnotation, "ten", `"ten"; make it a whole number from 1`),
		Entry(nil, v1alpha1.MaxReplicasAnnotation, "0", "from 1 to 100000"),
		Entry(nil, v1alpha1.MaxReplicasAnnotation, "NaN", "whole number"),
		Entry(nil, v1alpha1.MaxReplicasAnnotation, "4294967301", "whole number"),
		Entry(nil, v1alpha1.MinReplicasAnnotation, "", "or remove it"),
		Entry(nil, v1alpha1.MinReplicasAnnotation, "-1", "from 0"),
		Entry(nil, v1alpha1.MinReplicasAnnotation, "1.5", "whole number"),
		Entry(nil, v1alpha1.MinReplicasAnnotation, "30", "a minimum of 30 and a maximum of 25"),
	)

	It("says what the API server refuses, and still lets a freeze through", func() {
		w := bound()
		w.template("maxReplicas: 99, freeze: true")
		w.Refused = map[string]string{Decide(&w.Facts).Write.Digest(): "a policy forbids 99"}
		Expect(w.settle()).To(Equal([]string{"patch"}))
		Expect(w.binding()).To(And(haveBounds(0, 20), HaveField("Spec.Freeze", true)))
		Expect(w.outcome()).To(beStalled(v1alpha1.ReasonBindingRefused, "a policy forbids 99"))
	})

	Describe("whose template gets another scaler or mode", func() {
		DescribeTable("never unbinds a pool for it", func(change, named string, maximum int) {
			w := bound()
			w.template("maxReplicas: 5, " + change)
			Expect(w.settle()).NotTo(ContainElement("delete"))
			Expect(w.binding()).To(And(haveBounds(0, int32(maximum)), HaveField("Spec.Mode", BeEmpty()),
				HaveField("Spec.Scaler", v1alpha1.ScalerClusterAutoscaler)))
			Expect(w.outcome()).To(beStalled(v1alpha1.ReasonImmutableField, named))
		}, Entry(nil, "scaler: aks", "scaler aks", 20), Entry(nil, "mode: Cloud", "mode Cloud", 5))

		It("replaces a binding that holds no pool", func() {
			w := newWorld()
			w.settle()
			w.template("scaler: aks")
			Expect(w.settle()).To(Equal([]string{"delete", "create"}))
			Expect(w.binding().Spec.Scaler).To(Equal(v1alpha1.ScalerAKS))
		})

		It("changes an external one in place", func() {
			w := newWorld()
			w.template("scaler: external, mode: Cloud")
			w.settle()
			w.claim(w.binding().Name)
			w.template("scaler: cluster-autoscaler, mode: ''")
			Expect(w.settle()).To(Equal([]string{"patch"}))
			Expect(w.binding().Spec).To(And(HaveField("Scaler", v1alpha1.ScalerClusterAutoscaler), HaveField("Mode", BeEmpty())))
		})
	})

	Describe("whose binding someone edits", func() {
		DescribeTable("leaves a safeguard on, whatever the template goes through", func(on, off, field string, want any) {
			w := bound()
			edit(&w.binding().Spec, on)
			Expect(w.settle()).To(BeEmpty())
			for _, change := range []string{"maxReplicas: 7", on, off} {
				w.template(change)
				w.settle()
			}
			Expect(w.binding()).To(And(haveBounds(0, 7), HaveField(field, want)))
			Expect(w.events).To(BeEmpty())
		},
			Entry(nil, "freeze: true", "freeze: false", "Spec.Freeze", true),
			Entry(nil, "suspend: true", "suspend: false", "Spec.Suspend", true),
			Entry(nil, "deletionPolicy: Orphan", "deletionPolicy: Release", "Spec.DeletionPolicy",
				v1alpha1.DeletionPolicyOrphan))

		It("puts back anything else, and says so", func() {
			w := bound()
			w.template("freeze: true")
			w.settle()
			for _, change := range []string{"maxReplicas: 3", "freeze: false"} {
				edit(&w.binding().Spec, change)
				w.settle()
				Expect(w.binding()).To(And(haveBounds(0, 20), HaveField("Spec.Freeze", true)))
			}
			Expect(w.events).To(Equal([]string{"EditReverted", "EditReverted"}))
			w.template("freeze: false")
			w.settle()
			Expect(w.binding().Spec.Freeze).To(BeFalse())
		})
	})

	DescribeTableSubtree("loses a pool", func(lose func(*world)) {
		It("and keeps the binding until it can adopt it again", func() {
			w := bound()
			lose(w)
			Expect(w.settle()).To(Equal([]string{"patch"}))
			Expect(w.binding()).To(And(haveBounds(0, 20), HaveField("OwnerReferences", BeEmpty()),
				HaveField("Labels", Not(HaveKey(v1alpha1.SetLabel)))))
			Expect(w.outcome().State).To(Equal(Kept))

			w.set().Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyDelete
			Expect(w.settle()).To(BeEmpty(), "it is an ordinary binding by now")

			fresh := newWorld()
			fresh.Bindings = w.Bindings
			Expect(fresh.settle()).To(Equal([]string{"patch"}))
			Expect(fresh.binding().OwnerReferences).To(HaveLen(2))
		})

		It("and deletes the binding if asked to, but not while the Cluster is paused", func() {
			w := bound()
			w.set().Spec.UnmatchedPolicy, w.Cluster.Spec.Paused = v1alpha1.UnmatchedPolicyDelete, new(true)
			lose(w)
			Expect(w.settle()).To(BeEmpty())
			Expect(w.outcome()).To(And(HaveField("State", Deleting), HaveField("Reason", v1alpha1.ReasonPaused)))
			w.Cluster.Spec.Paused = nil
			Expect(w.settle()).To(Equal([]string{"delete"}))
			Expect(w.outcomes).To(BeEmpty())
		})

		It("and spares one that a written binding is to take over from", func() {
			w := bound()
			w.set().Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyDelete
			w.write("")
			lose(w)
			Expect(w.settle()).To(Equal([]string{"patch"}))
		})
	},
		Entry("by its label", (*world).unlabel),
		Entry("by its Cluster's label", func(w *world) { w.Cluster.Labels = nil }),
		Entry("by its own deletion", (*world).deleteSet),
	)

	DescribeTable("keeps its bindings in spite of Delete", func(change func(*world)) {
		w := bound()
		w.set().Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyDelete
		change(w)
		Expect(w.settle()).NotTo(ContainElement("delete"))
	},
		Entry("when it is missing, as before a restore", func(w *world) { w.Sets = nil }),
		Entry("when its CRD is deleted", func(w *world) { w.deleteSet(); w.Uninstalling = true }),
		Entry("when the Cluster is missing", func(w *world) { w.Cluster = nil }),
		Entry("when one is restored before its pool", func(w *world) { w.Pool, w.binding().OwnerReferences = nil, nil }),
		Entry("when one was kept before its pool went", func(w *world) {
			w.set().Spec.UnmatchedPolicy = v1alpha1.UnmatchedPolicyKeep
			owners := w.binding().OwnerReferences
			w.unlabel()
			w.settle()
			w.Pool, w.binding().OwnerReferences = nil, owners
		}),
		Entry("when one's record cannot be read", func(w *world) {
			w.binding().Annotations[v1alpha1.MadeByAnnotation] = "workers"
			w.unlabel()
		}),
		Entry("when the pool has moved", func(w *world) { w.Pool, w.Cluster.Spec.Paused = nil, new(true) }),
		Entry("when another set takes them", func(w *world) { w.deleteSet(); w.Sets = append(w.Sets, newSet("next", 0)) }),
	)

	It("deletes the binding of a pool that is deleted", func() {
		w := bound()
		w.Pool, w.Cluster = nil, nil
		Expect(w.settle()).To(Equal([]string{"delete"}))
	})

	It("loses a pool to an older set in place, also after a move has changed every UID and time", func() {
		w := bound()
		w.Sets = append(w.Sets, newSet("zebra", time.Hour))
		edit(&w.Sets[1].Spec.Template.Spec, "maxReplicas: 4")
		Expect(w.settle()).To(Equal([]string{"patch"}))
		Expect(w.outcomes).To(Equal(map[string]Outcome{"zebra": {State: Ready}, "workers": {State: Ready, Overridden: true}}))

		for i := range w.Sets {
			moved, _ := Metadata(&w.Sets[i], false)
			moved.UID, moved.CreationTimestamp = moved.UID+"2", metav1.NewTime(epoch.Add(time.Hour))
			w.Sets[i] = *moved
		}
		Expect(w.settle()).To(Equal([]string{"patch"}))
		Expect(w.binding()).To(And(haveBounds(0, 4), HaveField("OwnerReferences", ContainElement(
			HaveField("UID", BeEquivalentTo("zebra2"))))))
	})

	It("is not made older by the annotation of a set that it was copied from", func() {
		w := bound()
		copied, _ := Metadata(new(newSet("original", time.Hour)), false)
		copied.Name, copied.CreationTimestamp = "copy", metav1.NewTime(epoch.Add(time.Hour))
		w.Sets = append(w.Sets, *copied)
		Expect(w.settle()).To(BeEmpty())
	})

	Describe("whose pool gets a written binding", func() {
		It("keeps its own while that has the claim, even with no finalizer", func() {
			w := bound()
			w.binding().Finalizers = nil
			w.write("")
			Expect(w.settle()).To(BeEmpty())
		})

		It("counts the one that holds the pool, of two", func() {
			w := newWorld()
			w.write("")
			w.write(`conditions: [{type: Ready, status: "True"}]`)
			w.Bindings[1].Name = "other"
			w.claim("other")
			w.settle()
			Expect(w.outcome()).To(Equal(Outcome{State: Ready, Overridden: true}))
		})

		It("keeps its own until that has let go, says what holds the other up, and binds again after it", func() {
			w := bound()
			w.write(`conditions: [{type: Ready, status: "False", reason: BoundsRequired, message: why},
				{type: Stalled, status: "True"}]`)
			Expect(w.settle()).To(BeEmpty())
			Expect(w.outcome()).To(And(beStalled("BoundsRequired", "someone wrote: why"), HaveField("Binding", "mine")))
			w.claim("mine")
			Expect(w.settle()).To(BeEmpty())
			w.binding().Finalizers = nil
			Expect(w.settle()).To(Equal([]string{"delete"}))
			w.Bindings = nil
			Expect(w.settle()).To(Equal([]string{"create"}))
		})

		lastApplied := func(text string) func(*v1alpha1.ScalerBinding) {
			return func(b *v1alpha1.ScalerBinding) { b.Annotations[corev1.LastAppliedConfigAnnotation] = text }
		}
		managed := func(fields string) func(*v1alpha1.ScalerBinding) {
			return func(b *v1alpha1.ScalerBinding) { edit(b, "metadata: {managedFields: [{"+fields+"}]}") }
		}
		DescribeTable("of the same name", func(apply func(*v1alpha1.ScalerBinding), theirs bool) {
			w := bound()
			edit(&w.binding().Spec, "maxReplicas: 3, freeze: true")
			apply(w.binding())
			Expect(w.settle()).To(Equal([]string{"patch"}))
			Expect(w.binding().Spec.Freeze).To(BeTrue(), "someone's freeze stays either way")
			if Expect(Made(w.binding())).To(Equal(!theirs)); theirs {
				Expect(w.binding()).To(And(HaveField("Spec.MinReplicas", BeNil()), HaveField("OwnerReferences", BeEmpty()),
					HaveField("Spec.MaxReplicas", HaveValue(BeEquivalentTo(3))), HaveField("Spec.PoolRef.Name", "web")))
			}
		},
			Entry("from kubectl apply", lastApplied(`{"spec":{"poolRef":{},"scaler":"","maxReplicas":3}}`), true),
			Entry("from a server-side apply",
				managed(`operation: Apply, fieldsV1: {"f:spec": {"f:poolRef": {}, "f:scaler": {}, "f:maxReplicas": {}}}`), true),
			Entry("but not from a backup",
				lastApplied(`{"metadata":{"annotations":{"scalerbinding.dev/made-by":""}},"spec":{"poolRef":{}}}`), false),
			Entry("or from clusterctl", managed(`operation: Update, fieldsV1: {"f:spec": {"f:poolRef": {}}}`), false),
			Entry("or from an apply of one field", managed(`operation: Apply, fieldsV1: {"f:spec": {"f:freeze": {}}}`), false),
		)
	})
})
