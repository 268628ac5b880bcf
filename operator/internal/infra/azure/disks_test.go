package azure

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = It("A machine's ephemeral storage is the data disk that holds the kubelet's directory", func() {
	usualAccount()
	group := suite.Must(locateAs("subscriptionID: sub", "AzureMachineTemplate", `spec: {template: {spec: {
  vmSize: Standard_NC12s_v3, osDisk: {osType: Linux, diskSizeGB: 30},
  dataDisks: [{nameSuffix: images, diskSizeGB: 64, lun: 0}, {nameSuffix: pods, diskSizeGB: 256, lun: 1}]}}}`))
	in := capacity.Inputs{Machine: suite.Must(group.Machine(ctx, &infra.State{}))}
	in.Kubelet.Storage.Device = "/dev/disk/azure/scsi1/lun1"
	Expect(new(suite.Must(capacity.Compose(&in)).Capacity.Resources["ephemeral-storage"]).String()).To(Equal("256Gi"))
})
