// Package addons imports the API types of the projects whose kinds our examples use. The tests' CRDs are generated
// from them.
package addons

import (
	_ "github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"              // Argo CD
	_ "github.com/fluxcd/kustomize-controller/api/v1"                             // Flux
	_ "github.com/operator-framework/operator-controller/api/v1"                  // OLM v1
	_ "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1" // the Prometheus Operator
)
