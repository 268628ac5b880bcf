package scalerbinding

import (
	"strings"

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

var _ = It("The metrics say which of a cluster's autoscalers serves a binding", func() {
	binding := &v1alpha1.ScalerBinding{Status: v1alpha1.ScalerBindingStatus{
		Mode: v1alpha1.ModeCloud, Scaler: &v1alpha1.ScalerStatus{Release: "r", Placement: v1alpha1.PlacementWorkload},
	}}
	Expect(testutil.CollectAndCompare(
		prometheus.CollectorFunc(func(to chan<- prometheus.Metric) { collect(to, binding) }), strings.NewReader(`
# HELP scalerbinding_scaler_info Always 1. Its labels say which release serves the binding.
# TYPE scalerbinding_scaler_info gauge
scalerbinding_scaler_info{cluster="",mode="Cloud",name="",namespace="",placement="Workload",release="r",scaler=""} 1
`))).To(Succeed())
})
