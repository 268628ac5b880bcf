package bindingset

import (
	"testing"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "bindingset") }
