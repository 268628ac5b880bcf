package testbed

import (
	"cmp"
	"fmt"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// InstallAddonCRDs installs the kinds of Argo CD, Flux, OLM v1 and the Prometheus Operator. They are generated from
// those projects' Go types, unless ADDON_CRDS names a folder with other versions.
func (s *APIServer) InstallAddonCRDs() error {
	folder := cmp.Or(os.Getenv("ADDON_CRDS"), Root("bin", "tools", "addon-crds"))
	if _, err := envtest.InstallCRDs(s.Config,
		envtest.CRDInstallOptions{Paths: []string{folder}, ErrorIfPathMissing: true}); err != nil {
		return fmt.Errorf("installing the CRDs that `make testbed` generates: %w", err)
	}
	return nil
}
