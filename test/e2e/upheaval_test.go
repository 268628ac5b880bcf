package e2e

import (
	"errors"
	"os"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// transplant creates an object in another cluster as clusterctl does: with a new UID, and no status or managed fields.
func transplant(to *testbed.APIServer, object *unstructured.Unstructured) {
	GinkgoHelper()
	Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object)).To(Succeed())
	for _, field := range []string{"uid", "resourceVersion", "managedFields", "ownerReferences"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	delete(object.Object, "status")
	Expect(to.Create(ctx, object.DeepCopy())).To(Succeed())
}

// clusterObjects names those that the operator reads of the spec's cluster. The first two are in no namespace.
func clusterObjects() []*unstructured.Unstructured {
	return []*unstructured.Unstructured{
		testbed.Object("v1", "Namespace", "", cluster.Name),
		testbed.Object(testbed.InfrastructureAPI, "AWSClusterControllerIdentity", "", "default"),
		testbed.Object(clusterv1.GroupVersion.String(), "Cluster", cluster.Name, cluster.Name),
		testbed.Object(testbed.InfrastructureAPI, "AWSCluster", cluster.Name, cluster.Name),
		testbed.Object("v1", "Secret", cluster.Name, cluster.Name+"-kubeconfig"),
	}
}

var _ = Describe("An upheaval", Label("faults"), slow, func() {
	It("that moves a cluster to another management cluster touches neither scaler nor group", func() {
		pool := addPool("web", 2)
		b := bindReady(pool)
		awaitReads(2)
		target := must(testbed.StartAPIServer(GinkgoT().TempDir()))
		DeferCleanup(target.Stop)
		Expect(errors.Join(target.InstallProviderCRDs(testbed.NeededCRDs...), target.InstallOperator(ctx))).To(Succeed())
		DeferCleanup(must(bed.RunManagerOn(ctx, target, "--cloud-sync-period=1s", "--handover-period=1s")).Kill)

		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: true}")).To(Succeed())
		starts, cloudWrites := cluster.Scalers.Starts(), len(bed.AWS.Front.Calls(testbed.Call.Writes))
		moved := append(clusterObjects(), pool.Infrastructure(), pool.Object(),
			testbed.Object(v1alpha1.GroupVersion.String(), "ScalerBinding", cluster.Name, string(b)))
		for _, object := range moved {
			transplant(target, object)
		}
		for _, object := range slices.Backward(moved[2:]) {
			Expect(bed.Management.Merge(ctx, object,
				`metadata: {annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}}`)).To(Succeed())
			Expect(bed.Management.Delete(ctx, object)).To(Succeed())
			Expect(client.IgnoreNotFound(bed.Management.Merge(ctx, object, "metadata: {finalizers: null}"))).To(Succeed())
		}
		Expect(target.Merge(ctx, cluster.Object(), "spec: {paused: false}")).To(Succeed())

		must(target.Run(ctx, "kubectl", "wait", "-n", cluster.Name, "--for=condition=Ready", "sb/web", "--timeout=60s"))
		Expect(releases()).To(ConsistOf(HaveField("Revision", "1")))
		Expect(cluster.Scalers.Starts()).To(Equal(starts))
		Expect(bed.AWS.Front.Calls(testbed.Call.Writes)).To(HaveLen(cloudWrites))

		By("and the new one can hand the pool back")
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 4)).To(Succeed())
		must(target.Run(ctx, "kubectl", "delete", "-n", cluster.Name, "sb/web", "--timeout=60s"))
		var handedBack clusterv1.MachinePool
		Expect(target.Get(ctx, client.ObjectKeyFromObject(pool.Object()), &handedBack)).To(Succeed())
		Expect(handedBack).To(And(HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(4))),
			HaveField("Annotations", Equal(map[string]string{minSize: "0", maxSize: "10"}))))
	})

	It("that removes the operator but not its CRDs is caught up on by the next install", Label("matrix"), func() {
		web, batch := addPool("web", 2), addPool("batch", 2)
		kept, deleted := bindReady(web), bindReady(batch)
		bed.KillOperator()
		must(bed.Management.Run(ctx, "kubectl", "delete", "-n", testbed.OperatorNamespace, "-l",
			"app.kubernetes.io/name=scalerbinding",
			"deployments,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings"))
		DeferCleanup(func() { Expect(bed.Management.InstallOperator(ctx)).To(Succeed()) })
		pauseProvider(batch)
		deleted.delete()
		Expect(cluster.Scalers.Resize(ctx, batch.GroupName, 5)).To(Succeed())

		Expect(bed.Management.InstallOperator(ctx)).To(Succeed())
		startOperator()
		Eventually(deleted.exists).Should(BeFalse())
		Expect(replicasOf(batch)()).To(Equal(5))
		Expect(scaledGroups()).To(ConsistOf("0:10:web"))
		Eventually(kept.ready).Should(beTrue("Ready"))
	})

	It("that deletes the whole namespace is held up by no binding, and leaves no scaler behind", Label("matrix"), func() {
		applyProfile("default", "{placement: Management}")
		b := bindReady(addPool("web", 2))
		// There is no namespace controller here. It deletes kind after kind, and this is the worst order.
		Expect(bed.Management.Delete(ctx, testbed.Object("v1", "Namespace", "", cluster.Name))).To(Succeed())
		for _, kind := range []string{"secrets", "scalerprofiles", "scalerbindings", "machinepools", "clusters"} {
			must(bed.Management.Run(ctx, "kubectl", "delete", kind, "--all", "--wait=false", "-n", cluster.Name))
		}
		Eventually(b.exists).Should(BeFalse())
		Eventually(func() (string, error) {
			return bed.Management.Run(ctx, "kubectl", "get", "deployments,serviceaccounts,secrets", "-n", cluster.Name, "-o",
				"name")
		}).Should(BeEmpty())
	})

	It("that makes the management cluster its own workload cluster confuses no placement", Label("matrix"), func() {
		Expect(cluster.SetKubeconfig(ctx, map[string][]byte{"value": must(os.ReadFile(bed.Management.Kubeconfig))})).
			To(Succeed())
		applyProfile("default", "{namespace: "+cluster.Name+"}")
		pool := addPool("web", 2)
		b := bindReady(pool)
		Consistently(managementReleases).
			Should(ConsistOf(And(HaveField("Name", "cluster-autoscaler"), HaveField("Revision", "1"))))

		applyProfile("default", "{namespace: "+cluster.Name+", placement: Management}")
		Eventually(managementReleases).Should(ConsistOf(HaveField("Name", cluster.Name+"-cluster-autoscaler")))
		Eventually(b.status).Should(HaveField("Scaler", HaveField("Placement", BeEquivalentTo("Management"))))
		Eventually(b.ready).Should(beTrue("Ready"))
		Eventually(cluster.Scalers.Resize).WithArguments(ctx, pool.GroupName, int32(4)).Should(Succeed())
		b.deleteAndWait()
		Expect(replicasOf(pool)()).To(Equal(4))
		Expect(managementReleases()).To(BeEmpty())
	})
})
