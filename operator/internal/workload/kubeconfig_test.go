package workload

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A kubeconfig", func() {
	kubeconfig := func(cluster, user string) []byte {
		return fmt.Appendf(nil,
			`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
      clusters: [{name: c, cluster: {server: "https://127.0.0.1:1", %s}}], users: [{name: u, user: {%s}}]}`, cluster,
			user)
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

	Describe("for a pod to mount", Ordered, ContinueOnFailure, func() {
		cluster := client.ObjectKey{Namespace: "default", Name: "eks"}
		var server *testbed.APIServer
		var front *testbed.APIFront
		BeforeAll(func() {
			server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
			DeferCleanup(server.Stop)
			front = suite.Must(server.Front())
			DeferCleanup(front.Close)
		})
		store := func(ctx context.Context, relative []byte) {
			GinkgoHelper()
			Expect(server.Manifest(ctx,
				fmt.Sprintf(
					"{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: eks-kubeconfig}, stringData: {value: %q, "+
						"relative: %q}}",
					suite.Must(front.Kubeconfig()), relative))).To(Succeed())
		}

		DescribeTable("is unsafe with", func(ctx context.Context, authority, user, named string) {
			store(ctx, kubeconfig(authority, user))
			Expect(readKubeconfig(ctx, server, cluster)).Error().To(And(
				HaveField("Reason", v1alpha1.ReasonUnsafeKubeconfig),
				MatchError(And(ContainSubstring(`"relative"`), ContainSubstring(named)))))
		},
			Entry(nil, "", "exec: {command: absent}", "exec plugin"),
			Entry(nil, "", "tokenFile: /absent", "tokenFile"),
			Entry(nil, "", "tokenFile: ./a/../../absent", "tokenFile"),
			Entry(nil, "", "tokenFile: ./token-file, client-key: absent", "client-key"),
			Entry(nil, "certificate-authority: absent", "tokenFile: ./token-file", "certificate-authority"),
		)

		It("is refused, and not quoted, when it cannot be parsed", func(ctx context.Context) {
			store(ctx, []byte("users: marker-secret"))
			Expect(readKubeconfig(ctx, server, cluster)).Error().To(MatchError(Not(ContainSubstring("marker"))))
		})

		It("may have its token beside it, and is vetted again when nothing else changes", func(ctx context.Context) {
			store(ctx, kubeconfig("", "tokenFile: ./token-file"))
			clusters := NewClusters(ctx, server, 100*time.Millisecond, Events{
				ConnectionChanged: func(client.ObjectKey, v1alpha1.Scaler) {}, NodesChanged: func(client.ObjectKey) {},
			})
			Eventually(clusters.Open).WithArguments(cluster, v1alpha1.ScalerEscalator).
				Should(HaveField("Kubeconfig.Mount.Key", "relative"))
			store(ctx, kubeconfig("", "exec: {command: absent}"))
			Eventually(func() error {
				_, err := clusters.Get(cluster)
				return err
			}).Should(MatchError(ContainSubstring("exec plugin")))
		})
	})

	It("is not quoted when it cannot be parsed", func() {
		Expect(restConfig("s", []byte("users: marker-secret"))).Error().To(MatchError(Not(ContainSubstring("marker"))))
	})
})
