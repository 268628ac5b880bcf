package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const foreground, background = metav1.DeletePropagationForeground, metav1.DeletePropagationBackground

// wave is the objects of an Application that are in one sync wave.
type wave []*unstructured.Unstructured

// live returns those that still exist.
func (w wave) live() (live wave) {
	GinkgoHelper()
	for _, named := range w {
		object := named.DeepCopy()
		if err := bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object); !apierrors.IsNotFound(err) {
			Expect(err).NotTo(HaveOccurred())
			live = append(live, object)
		}
	}
	return live
}

// cascade is one pass of Argo CD's over an Application that is being deleted, and returns what it still waits for. It
// neither deletes nor waits for an object that has an owner.
func (w wave) cascade(policy metav1.DeletionPropagation) (awaited []string) {
	GinkgoHelper()
	for _, object := range w.live() {
		if len(object.GetOwnerReferences()) > 0 {
			continue
		}
		awaited = append(awaited, object.GetKind()+" "+object.GetName())
		if object.GetDeletionTimestamp() == nil {
			Expect(client.IgnoreNotFound(bed.Management.Delete(ctx, object, client.PropagationPolicy(policy)))).To(Succeed())
		}
	}
	return awaited
}

func inCluster(apiVersion, kind, name string) *unstructured.Unstructured {
	return testbed.Object(apiVersion, kind, cluster.Name, name)
}

// withBindings is each pool with its infrastructure object and its binding.
func withBindings(pools ...*testbed.Pool) (all wave) {
	for _, pool := range pools {
		all = append(all, pool.Object(), pool.Infrastructure(),
			inCluster(v1alpha1.GroupVersion.String(), "ScalerBinding", pool.Name))
	}
	return all
}

func withCluster(rest wave) wave {
	return append(rest, inCluster(clusterv1.GroupVersion.String(), "Cluster", cluster.Name),
		inCluster(testbed.InfrastructureAPI, "AWSCluster", cluster.Name))
}

var _ = Describe("A cascading delete", func() {
	BeforeEach(func() { Expect(cluster.RunGarbageCollector()).To(Succeed()) })

	It("finishes, whichever of a pool's objects goes first", slow, func() {
		applyKeys("{AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key}")
		applyProfile("default", "{clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}")
		kept, hollow, doomed, last := addPool("kept", 2), addPool("hollow", 1), addPool("doomed", 1), addPool("last", 1)
		for _, b := range []binding{bind(kept), bind(hollow), bind(doomed), bind(last)} {
			Eventually(b.ready).Should(beTrue("Ready"))
		}
		instances := must(instancesOf(kept)())

		By("a wave with the profile and its Secret")
		settings := wave{inCluster(v1alpha1.GroupVersion.String(), "ScalerProfile", "default"),
			inCluster("v1", "Secret", "keys")}
		Eventually(settings.cascade).WithArguments(foreground).Should(BeEmpty())

		By("another tool deletes one pool, and only the infrastructure object of a second")
		for _, object := range (wave{doomed.Object(), hollow.Infrastructure()}) {
			Expect(bed.Management.Delete(ctx, object, client.PropagationPolicy(foreground))).To(Succeed())
		}
		Eventually(wave{hollow.Infrastructure()}.live).Should(BeEmpty())

		By("a wave with pools and their bindings, of which Argo CD deletes only the bindings")
		Eventually(withBindings(kept, hollow, doomed).cascade).WithArguments(foreground).Should(BeEmpty())
		Eventually(withBindings(doomed).live).Should(BeEmpty())
		Expect(annotationsOf(kept)()).To(Equal(map[string]string{minSize: "0", maxSize: "10"}))
		Expect(instancesOf(kept)()).To(ConsistOf(instances))
		Expect(annotationsOf(hollow)()).To(And(HaveKey(mark), Not(HaveKey(v1alpha1.ClaimAnnotation))))
		Expect(scaledGroups()).To(ConsistOf("0:10:last"))

		By("a wave with the Cluster, in the background")
		rest := withCluster(withBindings(kept, hollow, last))
		Eventually(rest.cascade).WithArguments(background).Should(BeEmpty())
		Expect(rest.live()).To(BeEmpty())
	})

	It("of a Cluster in the foreground can leave CAPA stuck, but no binding", Label("matrix"), func() {
		pool := addPool("web", 2)
		bindReady(pool)
		// This settles a race: the garbage collector deletes the AWSCluster and the pool at the same time.
		pauseProvider(pool)
		all := withCluster(withBindings(pool))
		Eventually(all.cascade).WithArguments(foreground).Should(ConsistOf("Cluster " + cluster.Name))
		Eventually(all.live).ShouldNot(ContainElement(HaveField("GetKind()", "AWSCluster")))
		resumeProvider(pool)

		Consistently(wave{pool.Infrastructure()}.live).Should(ConsistOf(
			HaveField("GetFinalizers()", ConsistOf("awsmachinepool.infrastructure.cluster.x-k8s.io"))))
		Expect(instancesOf(pool)()).To(HaveLen(2))
	})
})
