// Package charts embeds the scalers' Helm charts, so that nothing is downloaded. It is not public Go API.
package charts

import "embed"

// FS holds one folder for each chart.
//
//go:embed cluster-autoscaler escalator spot-controller
var FS embed.FS

// PodTemplates is the file that every chart links to as templates/_pod.tpl. Embedding leaves links out.
//
//go:embed _pod.tpl
var PodTemplates []byte
