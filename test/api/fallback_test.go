package api

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = DescribeTable("A binding's fallback is judged", func(kind, mode, options, refusal string) {
	err := server.Manifest(ctx, manifest("ScalerBinding", "fallback", "poolRef: {kind: "+kind+", name: web}, "+
		"scaler: cluster-autoscaler, "+mode+"clusterAutoscaler: {"+options+"}"), client.DryRunAll)
	if refusal == "" {
		Expect(err).NotTo(HaveOccurred())
	} else {
		Expect(err).To(MatchError(ContainSubstring(refusal)))
	}
},
	Entry(nil, "MachineDeployment", "", "failedMachineTimeout: 30s, maxNodeProvisionTime: 5m", ""),
	Entry(nil, "MachinePool", "mode: ClusterAPI, ", "maxNodeProvisionTime: 5m", ""),
	Entry(nil, "MachinePool", "", "maxNodeProvisionTime: 5m", "set mode: ClusterAPI"),
	Entry(nil, "MachinePool", "mode: Cloud, ", "maxNodeProvisionTime: 5m", "in Cloud mode"),
	Entry(nil, "MachineDeployment", "mode: Cloud, ", "failedMachineTimeout: 30s", "in Cloud mode"),
	Entry(nil, "MachinePool", "mode: ClusterAPI, ", "failedMachineTimeout: 30s", "only for a MachineDeployment"),
	Entry(nil, "MachineDeployment", "", "failedMachineTimeout: 0s", "from 10s to 10m"),
	Entry(nil, "MachineDeployment", "", "failedMachineTimeout: 15m", "from 10s to 10m"),
	Entry(nil, "MachineDeployment", "", "maxNodeProvisionTime: 10s", "at least 1m"),
	Entry(nil, "MachineDeployment", "", "failedMachineTimeout: 5m, maxNodeProvisionTime: 300s", "shorter than"),
)
