package pool

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = It("A MachineDeployment is found by its entry in its own Cluster's topology", func() {
	for name, labels := range map[string]string{
		"another-cluster": "cluster.x-k8s.io/cluster-name: other, topology.cluster.x-k8s.io/deployment-name: workers",
		"another-entry":   "cluster.x-k8s.io/cluster-name: c, topology.cluster.x-k8s.io/deployment-name: other",
		"c-workers-x7":    "cluster.x-k8s.io/cluster-name: c, topology.cluster.x-k8s.io/deployment-name: workers",
	} {
		Expect(server.Manifest(ctx, `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment,
      metadata: {namespace: default, name: `+name+`, labels: {`+labels+`}},
      spec: {clusterName: c, selector: {matchLabels: {a: b}}, template: {spec: {clusterName: c,
        bootstrap: {dataSecretName: b}, infrastructureRef: {apiGroup: a.io, kind: A, name: a}}}}}`)).To(Succeed())
	}
	ref := v1alpha1.PoolReference{Kind: v1alpha1.PoolKindMachineDeployment, ClusterName: "c", TopologyName: "workers"}
	found := suite.Must(Get(ctx, server, "default", ref))
	Expect(found.GetName()).To(Equal("c-workers-x7"))
	Expect(found.References()).To(ContainElement(ref))
})
