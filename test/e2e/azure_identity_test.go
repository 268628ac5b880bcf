package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A scale set whose identity only CAPZ can use is served in ClusterAPI mode alone", Label("matrix"), func() {
	pool, _ := addScaleSet(useAzure(), "web", 0)
	Expect(bed.Management.ApplyInfrastructure(ctx, "AzureClusterIdentity", cluster.Name, "capz",
		"spec: {type: UserAssignedIdentityCredential, tenantID: tenant, clientID: capz, allowedNamespaces: {}}")).
		To(Succeed())
	b := bind(pool, bounded, "mode: Cloud")
	Eventually(b.ready).Should(beFalse("IdentityNotAllowed", "mode: ClusterAPI"))
	Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
	b.deleteAndWait()

	b = bind(pool, bounded, "mode: ClusterAPI")
	Eventually(b.ready).Should(beFalse("UnknownMachineType", "files in CAPZ's pod", "spec.capacity.resources"))
	b.edit("capacity: {resources: {cpu: 12, memory: 224Gi}}")
	Eventually(b.ready).Should(beTrue("Ready"))
	Expect(annotationsOf(pool)()).To(HaveKeyWithValue(HaveSuffix("/memory"), "224Gi"))
	b.deleteAndWait()
})
