package bootstrap

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
)

var _ = Describe("A join token", func() {
	const group = "bootstrap.cluster.x-k8s.io"
	expires := func(kind, name string) (bool, error) {
		ref := clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind, Name: name}
		return JoinTokenExpires(ctx, &contract.Objects{Reader: server, Mapper: server.RESTMapper()}, "default", ref)
	}

	DescribeTable("of a KubeadmConfig", func(join string, expected bool) {
		name := fmt.Sprint("join-", len(join))
		Expect(server.Manifest(ctx, fmt.Sprintf(
			"{apiVersion: %s/v1beta2, kind: KubeadmConfig, metadata: {namespace: default, name: %s}, "+
				"spec: {joinConfiguration: {%s}}}", group, name, join))).To(Succeed())
		Expect(expires("KubeadmConfig", name)).To(Equal(expected))
	},
		Entry("expires although Cluster API has yet to make it", "nodeRegistration: {name: node}", true),
		Entry("expires once it is made", "discovery: {bootstrapToken: {token: abcdef.0123456789abcdef}}", true),
		Entry("is not made with a discovery file", "discovery: {file: {kubeConfigPath: /etc/join.conf}}", false),
	)

	It("is unknown while the config is missing", func() {
		Expect(expires("KubeadmConfig", "absent")).Error().To(MatchError(ContainSubstring("absent does not exist")))
	})

	It("is not looked for in another kind", func() {
		Expect(expires("EKSConfig", "absent")).To(BeFalse())
	})
})
