// Package providerapi knows the APIs of the Cluster API providers that cannot be had as Go modules. Each has a file in
// facts, from which the tests' CRDs are built. docs/testing.md explains the format.
package providerapi

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

// ContractPrefix starts each of a CRD's contract labels.
const ContractPrefix = "cluster.x-k8s.io/"

//go:embed facts
var files embed.FS

// Provider is one release of a provider.
type Provider struct {
	// Name is its file's, without the extension.
	Name string
	CRDs []*apiextensionsv1.CustomResourceDefinition
}

type providerFacts struct {
	Repository string `yaml:"repository"`
	Release    string `yaml:"release"`
	Group      string `yaml:"group"`
	// Contracts has the value of the label for each version of Cluster API's contract.
	Contracts map[string]string `yaml:"contracts"`
	Kinds     []kindFacts       `yaml:"kinds"`
}

type kindFacts struct {
	Name string `yaml:"name"`
	// Versions are those that are served. The last is the storage version, unless Storage names another.
	Versions      []string `yaml:"versions"`
	Storage       string   `yaml:"storage"`
	ClusterScoped bool     `yaml:"clusterScoped"`
	// StatusSubresource is by default true for a version that has a status.
	StatusSubresource *bool `yaml:"statusSubresource"`
	// StatusSubresourceIn names versions that have it in any case.
	StatusSubresourceIn []string `yaml:"statusSubresourceIn"`
	// Fields are spec and status.
	Fields fields `yaml:",inline"`
}

// All returns every provider, in the order of their names.
var All = sync.OnceValues(func() ([]Provider, error) {
	entries, err := fs.ReadDir(files, "facts")
	var all []Provider
	for _, entry := range entries {
		text, readErr := files.ReadFile("facts/" + entry.Name())
		crds, parseErr := parse(text)
		if parseErr != nil {
			parseErr = fmt.Errorf("test/providerapi/facts/%s: %w", entry.Name(), parseErr)
		}
		err = errors.Join(err, readErr, parseErr)
		all = append(all, Provider{Name: strings.TrimSuffix(entry.Name(), ".yaml"), CRDs: crds})
	}
	slices.SortFunc(all, func(a, b Provider) int { return cmp.Compare(a.Name, b.Name) })
	return all, err
})

// CRD returns that of the first provider which serves the kind, at any version if kind has none. It is the real one
// where PROVIDER_CRDS has it. A kind whose name starts with Example is made up, and takes any field.
func CRD(kind schema.GroupVersionKind) (*apiextensionsv1.CustomResourceDefinition, error) {
	if strings.HasPrefix(kind.Kind, "Example") {
		version := cmp.Or(kind.Version, "v1beta1")
		facts := providerFacts{Group: kind.Group, Contracts: map[string]string{"v1beta1": version}}
		return facts.crd(kindFacts{
			Name: kind.Kind, Versions: []string{version}, Fields: fields{"spec status": {words: "object"}},
		})
	}
	all, err := All()
	if err != nil {
		return nil, err
	}
	for _, provider := range all {
		for _, crd := range provider.CRDs {
			if crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind &&
				(kind.Version == "" || slices.Contains(served(crd), kind.Version)) {
				return provider.preferReal(crd)
			}
		}
	}
	return nil, fmt.Errorf("no provider in test/providerapi/facts serves %s; correct that, or add its facts there", kind)
}

func parse(text []byte) (crds []*apiextensionsv1.CustomResourceDefinition, err error) {
	var facts providerFacts
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&facts); err != nil {
		return nil, err
	}
	if facts.Repository == "" || facts.Release == "" || facts.Group == "" {
		return nil, errors.New("repository, release and group are all needed")
	}
	for _, kind := range facts.Kinds {
		crd, err := facts.crd(kind)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Name, err)
		}
		crds = append(crds, crd)
	}
	return crds, nil
}

func (p *providerFacts) crd(kind kindFacts) (*apiextensionsv1.CustomResourceDefinition, error) {
	if len(kind.Versions) == 0 || kind.Storage != "" && !slices.Contains(kind.Versions, kind.Storage) {
		return nil, errors.New("versions must list those that are served, the storage version among them")
	}
	resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: p.Group, Kind: kind.Name})
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: resource.GroupResource().String(), Labels: map[string]string{}},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: p.Group, Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Name, Plural: resource.Resource},
		},
	}
	if kind.ClusterScoped {
		crd.Spec.Scope = apiextensionsv1.ClusterScoped
	}
	for contract, versions := range p.Contracts {
		crd.Labels[ContractPrefix+contract] = versions
	}
	for _, name := range kind.Versions {
		root, err := kind.Fields.schema("", name, kind.Versions)
		if err != nil {
			return nil, err
		}
		version := apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: true, Storage: name == cmp.Or(kind.Storage, kind.Versions[len(kind.Versions)-1]),
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
		}
		_, has := root.Properties["status"]
		if ptr.Deref(kind.StatusSubresource, has) || slices.Contains(kind.StatusSubresourceIn, name) {
			version.Subresources = &apiextensionsv1.CustomResourceSubresources{
				Status: &apiextensionsv1.CustomResourceSubresourceStatus{},
			}
		}
		crd.Spec.Versions = append(crd.Spec.Versions, version)
	}
	return crd, nil
}

func served(crd *apiextensionsv1.CustomResourceDefinition) (names []string) {
	for _, version := range crd.Spec.Versions {
		if version.Served {
			names = append(names, version.Name)
		}
	}
	slices.Sort(names)
	return names
}
