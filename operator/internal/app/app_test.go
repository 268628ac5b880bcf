package app

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

func TestVSphereIsRegistered(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	g := NewWithT(t)
	providers, err := Providers(t.Context(), new(Defaults()), &contract.Objects{}, &contract.Objects{})
	g.Expect(err).NotTo(HaveOccurred())
	_, provider := providers.Lookup(infra.InfrastructureKind("VSphereMachineTemplate"))
	g.Expect(provider).NotTo(Equal(providers.Fallback))
}
