package api

import . "github.com/onsi/ginkgo/v2"

var _ = DescribeTable("Headroom is judged", func(spec, refusal string) { judge("ScalerBinding", spec, refusal) },
	Entry(nil, usual+"headroom: {nodes: 2}", ""),
	Entry(nil, usual+"headroom: {nodes: -1}", "spec.headroom.nodes"),
	Entry(nil, usual+"headroom: {}", "spec.headroom.nodes: Required"),
	Entry(nil, usual+noHeadroomAtNight, ""),
	Entry(nil, "poolRef: {name: web}, scaler: escalator, "+noHeadroomAtNight, ""),
	Entry(nil, "poolRef: {name: web}, scaler: external, mode: Cloud, "+noHeadroomAtNight, ""),
	Entry(nil, "poolRef: {name: web}, scaler: spot, spot: {import: true}, "+noHeadroomAtNight, ""),
)

const noHeadroomAtNight = "headroom: {nodes: 1}, " +
	"schedules: [{name: night, start: '@daily', duration: 6h, headroom: {nodes: 0}}]"
