// Package suite holds what every Ginkgo suite starts with.
package suite

import (
	"flag"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

// Run runs a package's specs.
func Run(t *testing.T, name string) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, name)
}

// Must fails the spec on an error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// ForAll checks a property on generated cases. The seed is fixed, unless -rapid.seed gives another.
func ForAll(property func(t *rapid.T, g Gomega)) {
	GinkgoHelper()
	for name, value := range map[string]string{"rapid.seed": "20261", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			Expect(f.Value.Set(value)).To(Succeed())
		}
	}
	rapid.Check(GinkgoT(), func(t *rapid.T) { property(t, NewWithT(t)) })
}
