package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("A scaler is fitted to its version and to an OpenShift namespace", func() {
	Expect(bed.Management.Merge(ctx, testbed.Object("v1", "Namespace", "", cluster.Name),
		"metadata: {annotations: {openshift.io/sa.scc.uid-range: 1000680000/10000}}")).To(Succeed())
	applyProfile("default",
		"{placement: Management, clusterAutoscaler: {image: 'ca:v1.30.7', extraArgs: [--pod-injection-limit=9]}}")
	Expect(cluster.BecomeEKS(ctx)).To(Succeed())
	pool := must(cluster.AddManagedPool(ctx, "eks", "t3.small", testbed.PoolSpec{
		Replicas: new(int32(0)), Infrastructure: "{taints: [{key: web, value: only, effect: no-schedule}]}",
	}))
	b := bindAs("eks", pool.Name)
	Eventually(b.ready).Should(beTrue("OptionIgnored", "1.30.7 has no flag --pod-injection-limit", "VersionSkew: "))
	Expect(b.condition(v1alpha1.ConditionCapacityPublished)()).To(beTrue("PartlyPublished", templateAt+"taint/web"))
	Expect(deploymentIn(bed.Management, cluster.Name, cluster.Name+"-cluster-autoscaler")).
		To(HaveField("Spec.Template.Spec.SecurityContext.RunAsUser", BeNil()))
})
