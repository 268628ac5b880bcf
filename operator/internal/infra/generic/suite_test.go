package generic

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var server *testbed.APIServer

func TestSuite(t *testing.T) { suite.Run(t, "generic") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
})
