// Package crdcompat finds the changes to a CRD that could reject or alter an object stored under an earlier one. A
// change that it cannot prove harmless counts as a break.
package crdcompat

import (
	"fmt"
	"path/filepath"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/yamlfile"
)

// Load reads a folder that has one CRD in each file.
func Load(dir string) ([]apiextensionsv1.CustomResourceDefinition, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no CRD; restore it from Git", dir)
	}
	crds := make([]apiextensionsv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		if err := yamlfile.Read(file, &crds[i]); err != nil {
			return nil, err
		}
	}
	return crds, nil
}

// Breaks returns a line for each break.
func Breaks(released, proposed []apiextensionsv1.CustomResourceDefinition) []string {
	var found breaks
	for _, before := range released {
		if i := slices.IndexFunc(proposed, func(crd apiextensionsv1.CustomResourceDefinition) bool {
			return crd.Name == before.Name
		}); i >= 0 {
			found.compareCRDs(&before.Spec, &proposed[i].Spec)
		} else {
			found.add(before.Spec.Names.Kind, "the CRD was removed")
		}
	}
	return found
}

type breaks []string

func (b *breaks) add(path, format string, args ...any) {
	*b = append(*b, path+": "+fmt.Sprintf(format, args...))
}

func (b *breaks) compareCRDs(before, after *apiextensionsv1.CustomResourceDefinitionSpec) {
	kind := before.Names.Kind
	if after.Names.Kind != kind {
		b.add(kind, "the kind was renamed to %s", after.Names.Kind)
	}
	if after.Scope != before.Scope {
		b.add(kind, "the scope changed to %s", after.Scope)
	}
	for _, old := range before.Versions {
		same := slices.IndexFunc(after.Versions,
			func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == old.Name })
		if same < 0 || old.Served && !after.Versions[same].Served {
			b.add(kind, "the version %s is no longer served", old.Name)
		}
		// There are no conversion webhooks, so every version reads the stored fields as they are.
		for i, version := range after.Versions {
			if i == same || old.Storage {
				b.compareSchemas(kind+"/"+version.Name+" ", *old.Schema.OpenAPIV3Schema, *version.Schema.OpenAPIV3Schema)
			}
		}
	}
}
