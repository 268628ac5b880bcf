package olm

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

// These are the documents of a file-based catalog. Their own Go types come only with all of opm.
type (
	catalogPackage struct {
		Schema         string        `json:"schema"`
		Name           string        `json:"name"`
		DefaultChannel string        `json:"defaultChannel"`
		Description    string        `json:"description"`
		Icon           v1alpha1.Icon `json:"icon"`
	}
	catalogChannel struct {
		Schema  string         `json:"schema"`
		Package string         `json:"package"`
		Name    string         `json:"name"`
		Entries []channelEntry `json:"entries"`
	}
	channelEntry struct {
		Name     string `json:"name"`
		Replaces string `json:"replaces,omitempty"`
	}
	catalogBundle struct {
		Schema        string                  `json:"schema"`
		Package       string                  `json:"package"`
		Name          string                  `json:"name"`
		Image         string                  `json:"image"`
		Properties    []property              `json:"properties"`
		RelatedImages []v1alpha1.RelatedImage `json:"relatedImages"`
	}
	property struct {
		Type  string         `json:"type"`
		Value map[string]any `json:"value"`
	}
)

// The cache is filled at build time, so that the catalog's pod starts quickly.
const catalogDockerfile = `FROM quay.io/operator-framework/opm:v1.59.0
LABEL operators.operatorframework.io.index.configs.v1=/configs
COPY %s /configs
RUN ["/bin/opm", "serve", "/configs", "--cache-dir=/tmp/cache", "--cache-only"]
ENTRYPOINT ["/bin/opm"]
CMD ["serve", "/configs", "--cache-dir=/tmp/cache"]
`

// AddToCatalog adds a bundle, published as image, to the catalog in dir, and writes its Dockerfile beside it. The
// versions already there stay, and each replaces the one before.
func AddToCatalog(bundleDir, image, dir string) error {
	bundle, err := manifests.GetBundleFromDir(bundleDir)
	if err != nil {
		return fmt.Errorf("reading the bundle in %s; run make bundle first: %w", bundleDir, err)
	}
	csv, packageDir := bundle.CSV, filepath.Join(dir, packageName)
	if len(csv.Spec.Icon) == 0 {
		return fmt.Errorf("the bundle in %s has no icon; run make bundle", bundleDir)
	}
	if err := yamlfile.Write(filepath.Join(packageDir, csv.Name+".yaml"), catalogEntry(csv, image)); err != nil {
		return err
	}
	entries, err := upgradePath(packageDir)
	if err != nil {
		return err
	}
	return errors.Join(
		yamlfile.Write(filepath.Join(packageDir, "package.yaml"),
			catalogPackage{
				Schema: "olm.package", Name: packageName, DefaultChannel: channel, Description: csv.Annotations["description"],
				Icon: csv.Spec.Icon[0],
			}),
		yamlfile.Write(filepath.Join(packageDir, "channel.yaml"),
			catalogChannel{Schema: "olm.channel", Package: packageName, Name: channel, Entries: entries}),
		yamlfile.WriteText(filepath.Clean(dir)+".Dockerfile", fmt.Sprintf(catalogDockerfile, filepath.Base(dir))),
	)
}

func catalogEntry(csv *v1alpha1.ClusterServiceVersion, image string) catalogBundle {
	var properties []property
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		properties = append(properties, property{
			"olm.gvk", map[string]any{"group": group, "version": crd.Version, "kind": crd.Kind},
		})
	}
	properties = append(properties,
		property{"olm.package", map[string]any{"packageName": packageName, "version": csv.Spec.Version.String()}},
		property{"olm.csv.metadata", map[string]any{
			"annotations": csv.Annotations, "labels": csv.Labels, "crdDescriptions": csv.Spec.CustomResourceDefinitions,
			"description": csv.Spec.Description, "displayName": csv.Spec.DisplayName, "installModes": csv.Spec.InstallModes,
			"keywords": csv.Spec.Keywords, "links": csv.Spec.Links, "maintainers": csv.Spec.Maintainers,
			"maturity":       csv.Spec.Maturity,
			"minKubeVersion": csv.Spec.MinKubeVersion, "provider": csv.Spec.Provider,
		}},
	)
	return catalogBundle{
		Schema: "olm.bundle", Package: packageName, Name: csv.Name, Image: image, Properties: properties,
		RelatedImages: append([]v1alpha1.RelatedImage{{Name: "bundle", Image: image}}, csv.Spec.RelatedImages...),
	}
}

func upgradePath(packageDir string) ([]channelEntry, error) {
	const prefix = packageName + ".v"
	files, err := filepath.Glob(filepath.Join(packageDir, prefix+"*.yaml"))
	if err != nil {
		return nil, err
	}
	versions := make([]semver.Version, len(files))
	for i, file := range files {
		if versions[i], err = semver.Parse(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), prefix),
			".yaml")); err != nil {
			return nil, fmt.Errorf("%s is not named for a version; move it out of the catalog: %w", file, err)
		}
	}
	semver.Sort(versions)
	entries := make([]channelEntry, len(versions))
	for i, version := range versions {
		entries[i].Name = prefix + version.String()
		if i > 0 {
			entries[i].Replaces = entries[i-1].Name
		}
	}
	return entries, nil
}
