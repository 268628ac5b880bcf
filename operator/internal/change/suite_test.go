package change

import (
	"testing"

	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "change") }
