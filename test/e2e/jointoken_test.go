package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// discoveryFile is a way to join for which Cluster API makes no token.
const discoveryFile = "{file: {kubeConfigPath: /etc/kubernetes/discovery.conf}}"

func setDiscovery(pool *testbed.Pool, discovery string) {
	GinkgoHelper()
	Expect(bed.Management.Merge(ctx, testbed.Object(testbed.BootstrapAPI, "KubeadmConfig", cluster.Name, pool.Name),
		"spec: {joinConfiguration: {discovery: "+discovery+"}}")).To(Succeed())
}

var _ = It("A scale set that joins with a kubeadm token is refused with no mode, and generated with one", func() {
	pool, _ := addScaleSet(useAzure(), "web", 0)
	Expect(bed.Management.Manifest(ctx, "{apiVersion: "+testbed.BootstrapAPI+", kind: KubeadmConfig, metadata: "+
		"{namespace: "+cluster.Name+", name: web}, spec: {joinConfiguration: {discovery: "+
		"{bootstrapToken: {token: marker.0123456789abcdef}}}}}")).To(Succeed())
	Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {template: {spec: {bootstrap: {configRef: "+
		"{apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: web}}}}}")).To(Succeed())
	Expect(plugin("", "generate", cluster.Name)).To(HaveField("Out", ContainSubstring("mode: ClusterAPI")))

	b := bind(pool, bounded)
	Eventually(b.ready).Should(beFalse("UnsupportedPool", "mode: ClusterAPI"))
	Expect(annotationsOf(pool)()).NotTo(HaveKey(mark))
	b.deleteAndWait()
	Eventually(bind(pool, bounded, "mode: Cloud").ready).Should(beTrue("JoinTokenExpires"))
})
