package capacity

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

var _ = It("A Machine template gives only the labels that reach a node", func() {
	template := &clusterv1.MachineTemplateSpec{}
	template.Labels = map[string]string{"node-role.kubernetes.io/gpu": "", "a.node.cluster.x-k8s.io/b": "c", "team": "ml"}
	Expect(FromTemplate(template, "web", true).Labels).
		To(Equal(map[string]string{"node-role.kubernetes.io/gpu": "", "a.node.cluster.x-k8s.io/b": "c"}))
	without := FromTemplate(template, "web", false)
	Expect(without.Labels).To(BeEmpty())
	Expect(without.Notes).To(HaveLen(2))
})
