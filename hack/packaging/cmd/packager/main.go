// The packager command makes the operator's packages from config/. The Makefile runs it, from the repository's root.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/blang/semver/v4"
	"github.com/spf13/cobra"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/chart"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/crdcompat"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/image"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/layercrd"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/olm"
	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/source"
)

// registryTimeout covers all the pinning of one run.
const registryTimeout = 5 * time.Minute

type packager struct {
	image string
	pin   bool
	// version is set before any command runs.
	version semver.Version
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), registryTimeout)
	err := commands().ExecuteContext(ctx)
	cancel()
	if err != nil {
		os.Exit(1)
	}
}

func commands() *cobra.Command {
	var p packager
	var version string
	root := &cobra.Command{Use: "packager", SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			// A build suffix is no part of an image's tag or of an object's name.
			if p.version, err = semver.Parse(version); err != nil || len(p.version.Build) > 0 ||
				version != strings.ToLower(version) {
				return fmt.Errorf("VERSION is %q; write it like 0.1.0 or 0.1.0-rc.1, with no v, plus sign or capital", version)
			}
			return nil
		}}
	root.PersistentFlags().StringVar(&version, "version", "", "The operator's version.")
	root.PersistentFlags().
		StringVar(&p.image, "image", "", "The operator's image. Unset, it is the one in config/manager.")
	root.PersistentFlags().BoolVar(&p.pin, "pin", false, "Ask the registries for the digest of each image, and use that.")

	add := func(use string, args cobra.PositionalArgs, run func(context.Context, []string) error) {
		root.AddCommand(&cobra.Command{Use: use, Args: args, RunE: func(command *cobra.Command, args []string) error {
			return run(command.Context(), args)
		}})
	}
	fromConfig := func(use string, write func(operator *source.Operator, path string) error) {
		add(use, cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			operator, err := p.load(ctx)
			if err != nil {
				return err
			}
			return write(operator, args[0])
		})
	}
	fromConfig("bundle DIR", func(operator *source.Operator, dir string) error {
		return olm.WriteBundle(operator, p.version, dir)
	})
	fromConfig("chart DIR", func(operator *source.Operator, dir string) error {
		return chart.Write(operator, p.version, dir)
	})
	fromConfig("installer FILE", (*source.Operator).WriteInstaller)
	fromConfig("olm-roles FILE", olm.WriteInstallerRoles)
	add("catalog DIR BUNDLE_DIR BUNDLE_IMAGE", cobra.ExactArgs(3), p.catalog)
	add("image FILE BINARY...", cobra.MinimumNArgs(2), p.archive)
	add("layer-crd FILE", cobra.ExactArgs(1), func(_ context.Context, args []string) error {
		return layercrd.Rewrite(args[0])
	})
	add("check-crds RELEASED_DIR DIR", cobra.ExactArgs(2), checkCRDs)
	return root
}

func (p *packager) load(ctx context.Context) (*source.Operator, error) {
	operator, err := source.Load("config")
	if err == nil && p.image != "" {
		err = operator.SetImage(p.image)
	}
	if err == nil && p.pin {
		err = operator.PinImages(ctx)
	}
	return operator, err
}

func (p *packager) catalog(ctx context.Context, args []string) error {
	dir, bundleDir, bundleImage := args[0], args[1], args[2]
	err := source.CheckImage(bundleImage)
	if err == nil && p.pin {
		bundleImage, err = source.Pin(ctx, bundleImage)
	}
	if err != nil {
		return err
	}
	return olm.AddToCatalog(bundleDir, bundleImage, dir)
}

func (p *packager) archive(_ context.Context, args []string) error {
	index, err := image.Index(p.version.String(), args[1:]...)
	if err != nil {
		return err
	}
	return image.WriteArchive(args[0], p.version.String(), index)
}

func checkCRDs(_ context.Context, args []string) error {
	released, err := crdcompat.Load(args[0])
	if err != nil {
		return err
	}
	proposed, err := crdcompat.Load(args[1])
	if err != nil {
		return err
	}
	if breaks := crdcompat.Breaks(released, proposed); len(breaks) > 0 {
		return fmt.Errorf(
			"these changes could reject or alter an object stored under the CRDs in %s:\n  %s\nUndo them, "+
				"or make them with new optional fields",
			args[0], strings.Join(breaks, "\n  "))
	}
	return nil
}
