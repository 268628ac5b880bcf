package bootstrap

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

var _ = It("nodeadm's inline configuration keeps the digest that stored observations know it by", func() {
	var kubelet capacity.Kubelet
	spec := nodeadmSpec{Kubelet: nodeadmKubelet{Config: []byte(`{"kubeReserved":{"cpu":1},"podsPerCore":2}`)}}
	spec.describe(&kubelet)
	Expect(kubelet.Reservations).To(ConsistOf(digest.Of(map[string]int{"cpu": 1}, nil, nil)))
})

// FuzzHost checks that no file, command or flag makes a node offer less than nothing, or more than its machine has.
func FuzzHost(f *testing.F) {
	for _, seed := range []string{
		"kubeReserved: {cpu: -1, memory: 1e99}", `[{op: add, path: /evictionHard/memory.available, value: "-5%"}]`,
		"evictionHard: {memory.available: NaN%}", "reservedSystemCPUs: 0-999999999", "podsPerCore: 9223372036854775807",
		"ln -s /var/lib/kubelet/a /var/lib/kubelet; mount /dev/sdb9 /var", "KUBELET_EXTRA_ARGS=--system-reserved=memory=9Ei",
		"echo 9999999 > /sys/kernel/mm/hugepages/hugepages-9999999kB/nr_hugepages", "null",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		spec := kubeadmSpec{PreKubeadmCommands: []string{text}}
		spec.JoinConfiguration.Patches.Directory = "/p"
		for _, path := range []string{
			"/p/kubeletconfiguration.yaml", "/p/kubeletconfiguration+json.yaml", "/etc/default/kubelet",
		} {
			spec.Files = append(spec.Files, fileSpec{Path: path, Content: text})
		}
		var in capacity.Inputs
		spec.describe(&in.Kubelet)
		in.Machine.SetCount(corev1.ResourceCPU, 2, v1alpha1.SourceMachineType)
		in.Machine.SetBytes(corev1.ResourceMemory, 8<<30, v1alpha1.SourceMachineType)
		result, err := capacity.Compose(&in)
		g.Expect(err).NotTo(HaveOccurred())
		for name, amount := range result.Capacity.Resources {
			g.Expect(amount.Sign()).To(BeNumerically(">=", 0), "%s", name)
			if whole, limited := in.Machine.Resources[name]; limited {
				g.Expect(amount.Cmp(whole)).To(BeNumerically("<=", 0), "%s", name)
			}
		}
	})
}
