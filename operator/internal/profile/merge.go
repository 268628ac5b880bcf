package profile

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// fields are those that some layer sets, by their paths, such as scheduling.nodeSelector.team. A list is one field.
type fields map[string]setField

type setField struct {
	// layer is the last that sets it.
	layer Layer
	// value is nil for an empty list. A section is an optional object, which means something just by being there.
	value   any
	section bool
	// fault says why a placeholder in it could not be replaced.
	fault error
}

// merge lays one layer over another. It goes by reflection, so that a new field needs no code here, and not by JSON,
// which drops the empty list that clears an earlier one.
type merge struct {
	cluster *clusterv1.Cluster
	spec    *v1alpha1.ScalerProfileSpec
	fields  fields
	layer   Layer
}

func newMerge(cluster *clusterv1.Cluster) *merge {
	return &merge{cluster: cluster, spec: &v1alpha1.ScalerProfileSpec{}, fields: fields{}}
}

func (m *merge) add(layer Layer, spec *v1alpha1.ScalerProfileSpec) {
	m.layer = layer
	m.overlay(reflect.ValueOf(m.spec).Elem(), reflect.ValueOf(spec.DeepCopy()).Elem(), "")
}

// overlay may change from, and shares its parts with into.
func (m *merge) overlay(into, from reflect.Value, path string) {
	switch {
	case from.IsZero():
	case isObject(from.Type()):
		for i := range from.NumField() {
			if field := from.Field(i); !field.IsZero() {
				m.overlay(into.Field(i), field, child(path, from.Type().Field(i)))
			}
		}
	case from.Kind() == reflect.Pointer && isObject(from.Type().Elem()):
		if into.IsNil() {
			into.Set(reflect.New(from.Type().Elem()))
		}
		m.fields[path] = setField{layer: m.layer, value: true, section: true}
		m.overlay(into.Elem(), from.Elem(), path)
	case from.Kind() == reflect.Map:
		for key, value := range from.Seq2() {
			if into.IsNil() {
				into.Set(reflect.MakeMap(from.Type()))
			}
			entry := reflect.New(value.Type()).Elem()
			entry.Set(value)
			m.set(entry, path+"."+key.String(), path+".*")
			into.SetMapIndex(key, entry)
		}
	case from.Kind() == reflect.Slice && from.Len() == 0:
		into.SetZero()
		m.fields[path] = setField{layer: m.layer}
	default:
		m.set(from, path, path)
		into.Set(from)
	}
}

// set notes a value that replaces any earlier one, along with that one's fault. In pattern, * stands for a map's key.
func (m *merge) set(value reflect.Value, path, pattern string) {
	var fault error
	if m.layer.Kind == clusterKind {
		fault = m.substituteIn(value, pattern)
	}
	m.fields[path] = setField{layer: m.layer, value: value.Interface(), fault: fault}
}

func (m *merge) substituteIn(value reflect.Value, pattern string) (fault error) {
	switch {
	case value.Kind() == reflect.String && strings.Contains(value.String(), "${") && Substituted(pattern):
		text, err := substitute(value.String(), m.cluster)
		if err == nil && text == "" && pattern == "spot.clusterIdentifier" {
			// It would pass for unset, and the agent would join the Ocean cluster that has the Cluster's name.
			err = errEmpty
		}
		if err == nil {
			value.SetString(text)
		}
		return err
	case value.Kind() == reflect.Pointer && !value.IsNil():
		return m.substituteIn(value.Elem(), pattern)
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			fault = cmp.Or(fault, m.substituteIn(value.Index(i), pattern+".*"))
		}
	case isObject(value.Type()):
		for i := range value.NumField() {
			fault = cmp.Or(fault, m.substituteIn(value.Field(i), child(pattern, value.Type().Field(i))))
		}
	}
	return fault
}

// isObject leaves out a struct that is written as one value, such as a quantity.
func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !t.Implements(reflect.TypeFor[json.Marshaler]())
}

func child(path string, field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}
