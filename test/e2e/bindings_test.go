package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// binding is the name of a ScalerBinding in the spec's cluster. Its methods suit Eventually.
type binding string

// bind applies a binding with the pool's name. Each extra is one entry of its spec.
func bind(pool *testbed.Pool, extra ...string) binding {
	GinkgoHelper()
	return bindAs(pool.Name, pool.Name, extra...)
}

func bindAs(name, pool string, extra ...string) binding {
	GinkgoHelper()
	return apply(name, append([]string{"poolRef: {name: " + pool + "}", "scaler: cluster-autoscaler"}, extra...)...)
}

func apply(name string, spec ...string) binding {
	GinkgoHelper()
	Expect(bed.Management.Manifest(ctx, bindingManifest(name, spec...))).To(Succeed())
	return binding(name)
}

func bindingManifest(name string, spec ...string) string {
	manifest := fmt.Sprintf("apiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerBinding\n"+
		"metadata: {namespace: %s, name: %s}\nspec:\n", cluster.Name, name)
	for _, entry := range spec {
		manifest += "  " + entry + "\n"
	}
	return manifest
}

// bindReady binds a pool and waits until that is Ready.
func bindReady(pool *testbed.Pool, extra ...string) binding {
	GinkgoHelper()
	b := bind(pool, extra...)
	Eventually(b.ready).Should(beTrue("Ready"))
	return b
}

func applyProfile(name, spec string) {
	GinkgoHelper()
	Expect(bed.Management.Manifest(ctx, fmt.Sprintf(
		"apiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerProfile\nmetadata: {namespace: %s, name: %s}\nspec: %s",
		cluster.Name, name, spec))).To(Succeed())
}

// applyKeys applies the Secret named keys.
func applyKeys(stringData string) {
	GinkgoHelper()
	Expect(bed.Management.Manifest(ctx, fmt.Sprintf(
		"apiVersion: v1\nkind: Secret\nmetadata: {namespace: %s, name: keys}\nstringData: %s", cluster.Name,
		stringData))).To(Succeed())
}

func (b binding) object() *v1alpha1.ScalerBinding {
	return &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Name, Name: string(b)}}
}

func (b binding) get() (*v1alpha1.ScalerBinding, error) {
	object := b.object()
	return object, bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)
}

func (b binding) status() (v1alpha1.ScalerBindingStatus, error) {
	object, err := b.get()
	return object.Status, err
}

// condition reads one that has been judged for the current spec.
func (b binding) condition(kind string) func() (metav1.Condition, error) {
	return func() (metav1.Condition, error) {
		object, err := b.get()
		if found := meta.FindStatusCondition(object.Status.Conditions, kind); found != nil &&
			found.ObservedGeneration == object.Generation {
			return *found, err
		}
		return metav1.Condition{}, err
	}
}

func (b binding) ready() (metav1.Condition, error) { return b.condition(v1alpha1.ConditionReady)() }

func (b binding) exists() (bool, error) {
	_, err := b.get()
	return !apierrors.IsNotFound(err), client.IgnoreNotFound(err)
}

func (b binding) edit(spec string) {
	GinkgoHelper()
	Expect(bed.Management.Merge(ctx, b.object(), "spec: {"+spec+"}")).To(Succeed())
}

func (b binding) delete() {
	GinkgoHelper()
	Expect(bed.Management.Delete(ctx, b.object())).To(Succeed())
}

func (b binding) deleteAndWait() {
	GinkgoHelper()
	b.delete()
	Eventually(b.exists).Should(BeFalse())
}

// events returns the reasons of the binding's events.
func (b binding) events() ([]string, error) {
	var list eventsv1.EventList
	err := bed.Management.List(ctx, &list, client.InNamespace(cluster.Name),
		client.MatchingFields{"regarding.kind": "ScalerBinding", "regarding.name": string(b)})
	var reasons []string
	for _, event := range list.Items {
		reasons = append(reasons, event.Reason)
	}
	return reasons, err
}

func beTrue(reason string, mentions ...string) types.GomegaMatcher {
	return beCondition(metav1.ConditionTrue, reason, mentions)
}

func beFalse(reason string, mentions ...string) types.GomegaMatcher {
	return beCondition(metav1.ConditionFalse, reason, mentions)
}

func beCondition(status metav1.ConditionStatus, reason string, mentions []string) types.GomegaMatcher {
	all := []types.GomegaMatcher{HaveField("Reason", reason), HaveField("Status", status)}
	for _, text := range mentions {
		all = append(all, HaveField("Message", ContainSubstring(text)))
	}
	return And(all...)
}
