package api

import . "github.com/onsi/ginkgo/v2"

const scaleDownWindow = "schedules: [{name: a, start: '@daily', duration: 1h, scaleDown: Disabled}]"

var _ = DescribeTable("scaleDown is judged", func(kind, spec, refusal string) { judge(kind, spec, refusal) },
	Entry(nil, "ScalerProfile", "clusterAutoscaler: {scaleDown: Disabled}", ""),
	Entry(nil, "ScalerBinding", usual+"clusterAutoscaler: {scaleDown: Enabled}, "+scaleDownWindow, ""),
	Entry(nil, "ScalerBinding", usual+"clusterAutoscaler: {scaleDown: disabled}", `"Enabled", "Disabled"`),
	Entry(nil, "ScalerBinding", "poolRef: {name: web}, scaler: external, clusterAutoscaler: {scaleDown: Disabled}",
		"only for the scaler cluster-autoscaler"),
	Entry(nil, "ScalerBinding", "poolRef: {name: web}, scaler: aks, "+scaleDownWindow, "remove scaleDown"),
	Entry(nil, "ScalerBinding", "poolRef: {name: web}, scaler: external, minReplicas: 0, maxReplicas: 9, "+scaleDownWindow,
		"remove scaleDown"),
)
