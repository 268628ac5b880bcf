// Package suite holds what this module's Ginkgo suites start with.
package suite

import (
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Run runs a package's specs.
func Run(t *testing.T, name string) {
	RegisterFailHandler(Fail)
	RunSpecs(t, name)
}

// Must fails the spec on an error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// Root returns a path in the repository.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", "..", ".."}, parts...)...)
}
