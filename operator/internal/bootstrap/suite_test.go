package bootstrap

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var (
	ctx    = context.Background()
	server *testbed.APIServer
)

func TestSuite(t *testing.T) { suite.Run(t, "bootstrap") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	Expect(server.InstallProviderCRDs()).To(Succeed())
})
