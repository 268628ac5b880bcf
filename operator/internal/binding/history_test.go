package binding

import (
	"github.com/onsi/ginkgo/v2" // Its Entry and Report would clash with this package's.
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = ginkgo.Describe("The events of a change of status", func() {
	sized := func(mode v1alpha1.Mode, minimum, size, maximum int32) *v1alpha1.ScalerBindingStatus {
		return &v1alpha1.ScalerBindingStatus{Mode: mode, MinReplicas: &minimum, Replicas: &size, MaxReplicas: &maximum}
	}
	const api, cloud = v1alpha1.ModeClusterAPI, v1alpha1.ModeCloud

	ginkgo.DescribeTable("say", func(old, status *v1alpha1.ScalerBindingStatus, expected ...string) {
		var said []string
		for _, event := range historyEvents(old, status) {
			said = append(said, event.Reason+": "+event.Note)
		}
		Expect(said).To(HaveExactElements(expected))
	},
		ginkgo.Entry("nothing of the same numbers", sized(api, 1, 2, 3), sized(api, 1, 2, 3)),
		ginkgo.Entry("nothing of the first numbers", &v1alpha1.ScalerBindingStatus{}, sized(api, 1, 2, 3)),
		ginkgo.Entry("nothing of a pool that has gone", sized(api, 1, 2, 3), &v1alpha1.ScalerBindingStatus{}),
		ginkgo.Entry("nothing of a size that is mirrored", sized(cloud, 1, 2, 3), sized(cloud, 1, 3, 3)),
		ginkgo.Entry("a resize", sized(api, 0, 2, 3), sized(api, 0, 0, 3), "Resized: the pool's size went from 2 to 0"),
		ginkgo.Entry("only the resize under a cloud's own autoscaler", sized("", 1, 2, 3), sized("", 4, 4, 9),
			"Resized: the pool's size went from 2 to 4"),
		ginkgo.Entry("both", sized(api, 1, 2, 3), sized(api, 4, 4, 9),
			"Resized: the pool's size went from 2 to 4", "BoundsChanged: the bounds went from 1..3 to 4..9"),
		ginkgo.Entry("a new maximum", sized(cloud, 1, 2, 3), sized(cloud, 1, 2, 8),
			"BoundsChanged: the bounds went from 1..3 to 1..8"))
})
