// Package suite holds what every Ginkgo suite starts with.
package suite

import (
	"flag"
	"strconv"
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

// Seed fixes rapid's seed and its number of cases, unless -rapid.seed and -rapid.checks give others.
func Seed(t rapid.TB, cases int) {
	t.Helper()
	for name, value := range map[string]string{
		"rapid.seed": "20261", "rapid.checks": strconv.Itoa(cases), "rapid.nofailfile": "true",
	} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// ForAll checks a property on generated cases.
func ForAll(property func(t *rapid.T, g Gomega)) {
	GinkgoHelper()
	Seed(GinkgoT(), 500)
	rapid.Check(GinkgoT(), func(t *rapid.T) { property(t, NewWithT(t)) })
}
