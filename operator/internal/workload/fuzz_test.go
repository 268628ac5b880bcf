package workload

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// FuzzKubeconfig checks that no kubeconfig gives a client that would read a file or run a program.
func FuzzKubeconfig(f *testing.F) {
	const usual = "{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], clusters: [{name: c, " +
		"cluster: {server: 'https://127.0.0.1'}}], "
	for _, user := range []string{
		"token: a", "tokenFile: absent", "exec: {command: absent}", "client-key: absent, client-key-data: YQ==",
		"auth-provider: {name: oidc}",
	} {
		f.Add([]byte(usual + "users: [{name: u, user: {" + user + "}}]}"))
	}
	f.Add([]byte("{clusters: [null], users: [null], contexts: [null]}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		g := NewWithT(t)
		config, err := restConfig("secret", text)
		if err != nil {
			g.Expect(err).
				To(HaveField("Reason", BeElementOf(v1alpha1.ReasonUnsafeKubeconfig, v1alpha1.ReasonClusterUnreachable)))
			return
		}
		g.Expect([]any{
			config.BearerTokenFile, config.CAFile, config.CertFile, config.KeyFile, config.ExecProvider, config.AuthProvider,
		}).To(HaveEach(BeZero()))
	})
}
