package scalers

import (
	"testing"

	. "github.com/onsi/gomega"
)

// FuzzSplitImage checks that a reference is split without loss, and that its repository can take another version.
func FuzzSplitImage(f *testing.F) {
	for _, seed := range []string{
		"scaler", "scaler:v1", "registry:5000/a/scaler", "registry:5000/scaler:v1@sha256:abc", "[::1]:5000/scaler@sha256:abc",
		"a/:",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, image string) {
		g := NewWithT(t)
		repository, version := splitImage(image)
		g.Expect(repository + version).To(Equal(image))
		g.Expect(version).To(MatchRegexp(`^([:@][^/]*)?$`))
		for _, other := range []string{"", ":v2", "@sha256:def", ":v2@sha256:def"} {
			gotRepository, gotVersion := splitImage(repository + other)
			g.Expect([]string{gotRepository, gotVersion}).To(Equal([]string{repository, other}))
		}
	})
}
