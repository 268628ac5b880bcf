package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// FuzzCloudsYAML checks that no clouds.yaml gets a file read, or itself quoted.
func FuzzCloudsYAML(f *testing.F) {
	const auth = "auth: {auth_url: 'https://127.0.0.1', username: u, password: marker}"
	for _, rest := range []string{"", "cacert: absent", "cert: absent, key: absent", "profile: other", "cloud: c, regions: [1, {name: 2}]", "verify: marker"} {
		f.Add([]byte("clouds: {c: {" + auth + ", " + rest + "}}"))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		g := NewWithT(t)
		found, err := parseLogin("secret", text, nil, identityRef{CloudName: "c"})
		if err != nil {
			g.Expect(err).To(And(BeAssignableToTypeOf(&problem.Problem{}), Not(MatchError(ContainSubstring("marker")))))
			return
		}
		g.Expect(found.tls).To(And(HaveField("RootCAs", BeNil()), HaveField("Certificates", BeEmpty())))
	})
}
