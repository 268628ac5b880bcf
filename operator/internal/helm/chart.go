package helm

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/scalerbinding/scalerbinding/charts"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// Spec is what a release should be.
type Spec struct {
	// Digest equals that of a Revision with the same chart and values.
	Digest string
	chart  string
	Values Values
}

// Values are a chart's, in the form in which Helm stores them.
type Values map[string]any

// Decode fills a value of any type that has a JSON form.
func (v Values) Decode(into any) error { return convert(v, into) }

var chartDigests sync.Map

// NewSpec pairs an embedded chart with values of any type that has a JSON form.
func NewSpec(chartName string, values any) (*Spec, error) {
	spec := &Spec{chart: chartName}
	if err := convert(values, &spec.Values); err != nil {
		return nil, fmt.Errorf("encoding the values of chart %s: %w", chartName, err)
	}
	known, found := chartDigests.Load(chartName)
	if !found {
		loaded, err := load(chartName)
		if err != nil {
			return nil, err
		}
		known = chartDigest(loaded)
		chartDigests.Store(chartName, known)
	}
	spec.Digest = digest.Of(known, spec.Values)
	return spec, nil
}

// load returns a chart of the caller's own, because Helm's actions change the one that they are given.
func load(name string) (*chart.Chart, error) {
	files := []*archive.BufferedFile{{Name: "templates/_pod.tpl", Data: charts.PodTemplates}}
	err := fs.WalkDir(charts.FS, name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := charts.FS.ReadFile(path)
		files = append(files, &archive.BufferedFile{Name: strings.TrimPrefix(path, name+"/"), Data: data})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading chart %s: %w", name, err)
	}
	return loader.LoadFiles(files)
}

func chartDigest(c *chart.Chart) string {
	templates := map[string][]byte{}
	for _, file := range c.Templates {
		templates[file.Name] = file.Data
	}
	return digest.Of(templates, c.Values)
}

func convert(from, to any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
}
