package workload

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A kubeconfig", func() {
	kubeconfig := func(cluster, user string) []byte {
		return fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
      clusters: [{name: c, cluster: {server: "https://127.0.0.1:1", %s}}], users: [{name: u, user: {%s}}]}`, cluster, user)
	}

	It("is used when it embeds its credentials", func() {
		Expect(restConfig("s", kubeconfig("", "token: abc"))).To(HaveField("BearerToken", "abc"))
	})

	DescribeTable("is unsafe with", func(cluster, user, named string) {
		Expect(restConfig("s", kubeconfig(cluster, user))).Error().To(And(
			HaveField("Reason", v1alpha1.ReasonUnsafeKubeconfig), MatchError(ContainSubstring(named))))
	},
		Entry(nil, "", "exec: {command: absent}", "exec plugin"),
		Entry(nil, "", "auth-provider: {name: oidc}", "auth-provider"),
		Entry(nil, "", "tokenFile: absent", "tokenFile"),
		Entry(nil, "", "client-certificate: absent", "client-certificate"),
		Entry(nil, "", "client-key: absent", "client-key"),
		Entry(nil, "certificate-authority: absent", "token: abc", "certificate-authority"),
	)

	It("is not quoted when it cannot be parsed", func() {
		Expect(restConfig("s", []byte("users: marker-secret"))).Error().To(MatchError(Not(ContainSubstring("marker"))))
	})
})
