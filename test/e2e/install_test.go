package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

func probe(manager *testbed.Process, path string) (int, error) {
	response, err := http.Get("http://" + manager.Address + path)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

var _ = Describe("An installation", func() {
	It("stays healthy with no Cluster API, says what is missing, and begins work when that comes", func() {
		bare := cluster.Workload
		Expect(bare.InstallOperator(ctx)).To(Succeed())
		// These are the CRDs after an upgrade of the manager alone.
		must(bare.Run(ctx, "kubectl", "apply", "--server-side", "-f", testbed.Root("hack", "released-crds")))
		must(bare.Run(ctx, "kubectl", "delete", "crd", "scalerbindingsets.scalerbinding.dev",
			"clusterscalerprofiles.scalerbinding.dev"))
		var replicas []*testbed.Process
		metricsAt := must(testbed.FreeAddress())
		for _, address := range []string{metricsAt, "0"} {
			replica := must(bed.RunManagerOn(ctx, bare, "--leader-elect", "--leader-election-namespace=scalerbinding-system",
				"--cloud-sync-period=1s",
				"--metrics-secure=false", "--metrics-bind-address="+address))
			DeferCleanup(replica.Kill)
			replicas = append(replicas, replica)
		}
		early := &v1alpha1.ScalerBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"},
			Spec: v1alpha1.ScalerBindingSpec{
				PoolRef: v1alpha1.PoolReference{Name: "web"}, Scaler: v1alpha1.ScalerClusterAutoscaler,
			},
		}
		Expect(bare.Create(ctx, early)).To(Succeed())
		conditions := func() ([]metav1.Condition, error) {
			err := bare.Get(ctx, client.ObjectKeyFromObject(early), early)
			return early.Status.Conditions, err
		}
		Eventually(conditions).
			Should(ContainElement(beFalse("MissingCRDs", "machinepools.cluster.x-k8s.io v1beta2", "install Cluster API")))
		for _, replica := range replicas {
			Expect([]int{must(probe(replica, "/healthz")), must(probe(replica, "/readyz"))}).To(HaveEach(http.StatusOK))
		}
		metrics := func() ([]string, error) {
			samples, err := scrape(http.DefaultClient, "http://"+metricsAt+"/metrics", "")
			return asLines(samples), err
		}
		const missing = `scalerbinding_missing_crd{crd="machinepools.cluster.x-k8s.io"} `
		Eventually(metrics).Should(ContainElement(missing + "1"))

		Expect(bare.InstallProviderCRDs(testbed.NeededCRDs...)).To(Succeed())
		Eventually(metrics).Should(ContainElement(missing + "0"))
		Eventually(conditions).Should(ContainElement(beFalse("PoolNotFound")))

		By("and takes up sets and cluster profiles when their CRDs come")
		Expect(bare.InstallOperator(ctx)).To(Succeed())
		for _, sample := range []string{"binding-set.yaml", "cluster-profile.yaml"} {
			file := testbed.Root("config", "samples", sample)
			must(bare.Run(ctx, "kubectl", "apply", "-f", file))
			must(bare.Run(ctx, "kubectl", "wait", "--for=condition=Ready", "-f", file))
		}
		Expect(replicas).To(HaveEach(HaveField("Running()", true)))
	})
})
