// Package charts embeds the scalers' Helm charts, so that nothing is downloaded. It is not public Go API.
package charts

import "embed"

// FS holds one folder for each chart.
//
//go:embed all:cluster-autoscaler
var FS embed.FS
