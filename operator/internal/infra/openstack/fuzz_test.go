package openstack

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// FuzzCloudsYAML checks that no clouds.yaml gets a file loaded, or itself quoted.
func FuzzCloudsYAML(f *testing.F) {
	const auth = "auth: {auth_url: 'https://127.0.0.1', username: u, password: marker}"
	for _, rest := range []string{
		"", "cacert: absent", "cert: absent", "key: absent", "cert: absent, key: absent", "profile: other",
		"cloud: c, regions: [1, {name: 2}]", "verify: marker",
	} {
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

// FuzzGPUs checks that a flavor's extra specs give only GPUs, and that no entry takes away those of another.
func FuzzGPUs(f *testing.F) {
	f.Add("1", "a100:2, nvme:1")
	f.Add("", "radeon_pro,mi300:8,:,t4:x")
	f.Add("0", "A00:-1")
	f.Add("-1", "")
	f.Fuzz(func(t *testing.T, virtual, aliases string) {
		g := NewWithT(t)
		var machine capacity.Machine
		describeGPUs(map[string]string{"resources:VGPU": virtual, "pci_passthrough:alias": aliases + ",a100:1,mi300:1"},
			&machine)
		g.Expect(machine.Resources).To(And(HaveLen(2), HaveKey(capacity.NvidiaGPU), HaveKey(capacity.AMDGPU)))
		for _, count := range machine.Resources {
			g.Expect(count.Value()).To(BeNumerically(">", 0))
		}
	})
}
