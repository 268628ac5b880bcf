package api

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

var _ = DescribeTable("A schedule is judged", func(spec, windows, refusal string) {
	judge("ScalerBinding", spec+"schedules: ["+strings.ReplaceAll(windows, "~", "start: '0 8 * * *', duration: 10h")+"]",
		refusal)
},
	Entry(nil, usual, "{name: a, ~, minReplicas: 10, timeZone: Europe/Berlin}, {name: b, ~, maxReplicas: 1}", ""),
	Entry(nil, usual, "{name: a, ~}", "set one"),
	Entry(nil, usual, "{name: a, ~, minReplicas: 1}, {name: a, ~, minReplicas: 2}", "a name of its own"),
	Entry(nil, usual, "{name: a, ~, minReplicas: 3, maxReplicas: 2}", "lower minReplicas"),
	Entry(nil, usual, "{name: a, start: '@daily', duration: 10s, minReplicas: 1}", "at least 1m"),
	Entry(nil, usual+"maxReplicas: 5, ", "{name: a, ~, minReplicas: 10, maxReplicas: 10}", ""),
	Entry(nil, usual+"maxReplicas: 5, ", "{name: a, ~, minReplicas: 10}", "set both"),
	Entry(nil, usual+"minReplicas: 5, ", "{name: a, ~, maxReplicas: 2}", "set both"),
	Entry(nil, "poolRef: {name: web}, scaler: escalator, ", "{name: a, ~, minReplicas: 1}", "remove schedules"),
	Entry(nil, "poolRef: {name: web}, scaler: spot, spot: {import: true}, ", "{name: a, ~, minReplicas: 1}",
		"to go back to"),
	Entry(nil, "poolRef: {name: web}, scaler: spot, spot: {import: true}, minReplicas: 0, maxReplicas: 9, ",
		"{name: a, ~, minReplicas: 1}", ""),
)
