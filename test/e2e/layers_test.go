package e2e

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A ClusterScalerProfile", slow, func() {
	It("gives each cluster its own role, survives a slip in a label, and freezes them all with one edit", func() {
		// Nothing here may wait for a resync.
		useOperator("--cloud-sync-period=10m")
		first, second := cluster, must(bed.NewCluster(ctx, cluster.Name+"-second"))
		DeferCleanup(func() { Expect(second.Remove(ctx)).To(Succeed()) })
		inEach := func(do func()) {
			defer func() { cluster = first }()
			for _, cluster = range []*testbed.Cluster{second, first} {
				do()
			}
		}
		label := func(object client.Object, labels string) {
			Expect(bed.Management.Merge(ctx, object, "metadata: {labels: {"+labels+"}}")).To(Succeed())
		}
		namespace := func() client.Object { return testbed.Object("v1", "Namespace", "", cluster.Name) }
		role := func() (string, error) {
			var account corev1.ServiceAccount
			err := cluster.Workload.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: "cluster-autoscaler"}, &account)
			return account.Annotations["example.com/role"], err
		}
		const b = binding("web")
		pools := map[*testbed.Cluster]*testbed.Pool{}
		inEach(func() {
			label(namespace(), "layered: 'true'")
			label(cluster.Object(), "example.com/account: '0123'")
			pools[cluster] = addPool("web", 2)
			bindReady(pools[cluster])
		})

		const file = `{apiVersion: scalerbinding.dev/v1alpha1, kind: ClusterScalerProfile, metadata: {name: layered},
spec: {clusterSelector: {}, namespaceSelector: {matchLabels: {layered: 'true'}}, profile: {clusterAutoscaler: {
credentials: {serviceAccountAnnotations: {
example.com/role: '${cluster.labels.example.com/account}/${cluster.name}'}}}}}}`
		planned := must(bed.RunPlugin(ctx, bed.Management, file, planArgs()...))
		Expect(planned.Out).To(And(ContainSubstring("0123/"+first.Name+"\n"), ContainSubstring("0123/"+second.Name)),
			planned.Err)
		Expect(plugin(file, planArgs()...).Out).
			To(And(ContainSubstring("0123/"+first.Name), Not(ContainSubstring(second.Name))))
		fleet := testbed.Object(v1alpha1.GroupVersion.String(), "ClusterScalerProfile", "", "layered")
		Expect(bed.Management.Manifest(ctx, file)).To(Succeed())
		DeferCleanup(func() { Expect(bed.Management.Delete(ctx, fleet)).To(Succeed()) })
		inEach(func() {
			Eventually(role).Should(Equal("0123/" + cluster.Name))
			Eventually(b.status).Should(HaveField("Profiles", ConsistOf("ClusterScalerProfile/layered")))
			Eventually(b.ready).Should(beTrue("Ready"))
		})

		By("a slip in a label changes no scaler")
		label(namespace(), "layered: null")
		Eventually(b.ready).Should(beFalse("ProfileNotFound", "ClusterScalerProfile layered", "drop-profiles=layered"))
		Eventually(b.status).Should(HaveField("Profiles", BeEmpty()))
		label(namespace(), "layered: 'true'")
		Eventually(b.ready).Should(beTrue("Ready"))
		label(cluster.Object(), "example.com/account: null")
		Eventually(b.ready).Should(beFalse("InvalidProfile", "ClusterScalerProfile layered", `"example.com/account"`))
		Expect(releases()).To(ConsistOf(HaveField("Revision", "2")))

		By("one edit freezes both, although the profile cannot be used for one")
		Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {freeze: true}}")).To(Succeed())
		inEach(func() {
			Eventually(b.ready).Should(beFalse("Frozen", "ClusterScalerProfile layered"))
			Expect(releases()).To(BeEmpty())
			Expect(sizeOf(pools[cluster])()).To(Equal(2))
			Expect(annotationsOf(pools[cluster])()).To(HaveKey(mark))
		})
		Expect(os.ReadFile(bed.Operator.Log)).To(ContainSubstring("ahead of its uninstall, since all its pools are frozen"))

		By("a slip in a label does not end that, even across a restart")
		label(namespace(), "layered: null")
		startOperator("--cloud-sync-period=10m")
		Eventually(b.ready).Should(beFalse("Frozen", "no longer selects"))
		Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {freeze: false}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("ProfileNotFound", "not installed again",
			"annotate -n "+cluster.Name+" cluster "+cluster.Name+" --overwrite scalerbinding.dev/drop-profiles=layered"))
		Expect(releases()).To(BeEmpty())
		Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {freeze: true}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("Frozen", "no longer selects"))
		label(namespace(), "layered: 'true'")
		inEach(func() { Eventually(b.ready).Should(beFalse("Frozen")) })

		By("a ScalerProfile keeps its own bindings frozen when that ends")
		applyProfile("default", "{freeze: true}")
		Eventually(b.ready).Should(beFalse("Frozen", "ScalerProfile default"))
		label(cluster.Object(), "example.com/account: '0123'")
		Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {freeze: false}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("Frozen", "set in ScalerProfile default,"))
		applyProfile("default", "{freeze: false}")
		inEach(func() {
			Eventually(b.ready).Should(beTrue("Ready"))
			Expect(role()).To(Equal("0123/" + cluster.Name))
			Expect(cluster.Scalers.Violations()).To(BeEmpty())
		})

		By("a manager of one namespace applies it there only")
		startOperator("--cloud-sync-period=10m", "--namespace="+first.Name)
		Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {freeze: true}}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("Frozen", "ClusterScalerProfile layered"))
		inEach(func() { label(namespace(), "layered: null") })
		Eventually(b.ready).Should(beFalse("Frozen", "no longer selects"))
		Expect(bed.Management.Merge(ctx, cluster.Object(),
			"metadata: {annotations: {scalerbinding.dev/drop-profiles: layered}}")).To(Succeed())
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(releasesIn(second.Workload, "--all-namespaces")).To(ConsistOf(HaveField("Revision", "1")))
		Expect(os.ReadFile(bed.Operator.Log)).NotTo(ContainSubstring("Cannot pass an event on"))
	})
})
