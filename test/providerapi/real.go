package providerapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// realCRDs reads, by their names, the CRDs in the file of the provider's name in the folder PROVIDER_CRDS. It returns
// nil if there is no such file.
func (p Provider) realCRDs() (map[string]*apiextensionsv1.CustomResourceDefinition, error) {
	folder := os.Getenv("PROVIDER_CRDS")
	if folder == "" {
		return nil, nil
	}
	file := filepath.Join(folder, p.Name+".yaml")
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(folder)
		return nil, err
	}
	crds := map[string]*apiextensionsv1.CustomResourceDefinition{}
	for documents := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); err == nil; {
		var object unstructured.Unstructured
		if err = documents.Decode(&object.Object); err == nil && object.GetKind() == "CustomResourceDefinition" {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			crds[object.GetName()], err = crd, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	return crds, nil
}

// preferReal leaves out the real CRD's conversion webhook, which nothing would serve.
func (p Provider) preferReal(
	ours *apiextensionsv1.CustomResourceDefinition,
) (*apiextensionsv1.CustomResourceDefinition, error) {
	crds, err := p.realCRDs()
	if crd := crds[ours.Name]; crd != nil {
		crd.Spec.Conversion = nil
		return crd, nil
	}
	return ours.DeepCopy(), err
}
