package aws

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = It("An EKS node group is known by its name in EKS, which a copy of its object shares", func() {
	group := suite.Must(locate("", managedKind, "{eksNodegroupName: original}"))
	Expect(group.ID).To(Equal(infra.ID{Parent: "eks", Name: "original"}))
	Expect(group.Scaled).To(And(HaveField("Parent", "eks"), HaveField("ManagedName", "original")))
})

var _ = It("An EKS node group's labels are among those that escalator and Spot go by", func() {
	machine := machineOf(managedKind, "{eksNodegroupName: web, instanceType: t3.small, labels: {pool: web}}")
	described := &v1alpha1.Capacity{Labels: machine.Labels, Sources: machine.Sources}
	Expect(scalers.ChosenLabels(described)).To(Equal(map[string]string{"pool": "web"}))
})
