package scalerbinding

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = DescribeTable("The size in the metrics is the one that the bounds apply to",
	func(linked *v1alpha1.LinkedGroup, size int) {
		binding := &v1alpha1.ScalerBinding{Status: v1alpha1.ScalerBindingStatus{Replicas: new(int32(2)), LinkedGroup: linked}}
		Expect(testutil.ToFloat64(prometheus.CollectorFunc(func(to chan<- prometheus.Metric) { collect(to, binding) }))).
			To(BeEquivalentTo(size))
	},
	Entry("the pool's", nil, 2),
	Entry("a virtual node group's", &v1alpha1.LinkedGroup{Nodes: new(int32(7))}, 7),
)
