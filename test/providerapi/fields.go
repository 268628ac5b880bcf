package providerapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type props = apiextensionsv1.JSONSchemaProps

// fields are an object's. A key has one name or several, each with ! if it is required, and then with @ and a version
// if only that version has it.
type fields map[string]field

// field is a type in words, a list of one item, or an object.
type field struct {
	words  string
	item   *field
	object fields
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (f *field) UnmarshalYAML(node *yaml.Node) error {
	switch {
	case node.Kind == yaml.MappingNode:
		return node.Decode(&f.object)
	case node.Kind == yaml.SequenceNode && len(node.Content) == 1:
		return node.Content[0].Decode(&f.item)
	case node.Kind == yaml.SequenceNode:
		return fmt.Errorf("line %d: a list must have one item, which gives the type of all", node.Line)
	}
	return node.Decode(&f.words)
}

var (
	quantity = props{XIntOrString: true}
	types    = map[string]props{
		"string": {Type: "string"}, "integer": {Type: "integer"}, "number": {Type: "number"}, "boolean": {Type: "boolean"},
		"quantity": quantity, "quantities": mapOf(quantity), "map": mapOf(props{Type: "string"}),
		"object": {Type: "object", XPreserveUnknownFields: new(true)}, "any": {XPreserveUnknownFields: new(true)},
	}
)

func mapOf(values props) props {
	return props{
		Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &values},
	}
}

func (f fields) schema(path, version string, versions []string) (props, error) {
	object := props{Type: "object", Properties: map[string]props{}}
	for _, names := range slices.Sorted(maps.Keys(f)) {
		for marked := range strings.FieldsSeq(names) {
			marked, only, limited := strings.Cut(marked, "@")
			name, required := strings.CutSuffix(marked, "!")
			_, repeated := object.Properties[name]
			switch {
			case limited && !slices.Contains(versions, only):
				return props{}, fmt.Errorf("%s.%s: %q is not among the kind's versions", path, name, only)
			case limited && only != version:
				continue
			case repeated:
				return props{}, fmt.Errorf("%s.%s is given twice", path, name)
			case required:
				object.Required = append(object.Required, name)
			}
			var err error
			if object.Properties[name], err = f[names].schema(path+"."+name, version, versions); err != nil {
				return props{}, err
			}
		}
	}
	return object, nil
}

func (f field) schema(path, version string, versions []string) (props, error) {
	switch {
	case f.object != nil:
		return f.object.schema(path, version, versions)
	case f.item != nil:
		item, err := f.item.schema(path+"[]", version, versions)
		return props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &item}}, err
	}
	name, rules, _ := strings.Cut(f.words, " ")
	described, known := types[name]
	if !known {
		return props{}, fmt.Errorf("%s: the type %q is not one of %v", path, name, slices.Sorted(maps.Keys(types)))
	}
	for rule := range strings.FieldsSeq(rules) {
		if err := addRule(&described, rule); err != nil {
			return props{}, fmt.Errorf("%s: cannot read %q: %w", path, rule, err)
		}
	}
	return described, nil
}

// addRule takes >=minimum, <=maximum, =default, or the allowed values with | between them.
func addRule(described *props, rule string) error {
	value := func(text string) (apiextensionsv1.JSON, error) {
		if described.Type == "string" {
			text = strconv.Quote(text)
		}
		encoded, err := json.Marshal(json.RawMessage(text))
		return apiextensionsv1.JSON{Raw: encoded}, err
	}
	switch {
	case strings.HasPrefix(rule, ">="):
		return json.Unmarshal([]byte(rule[2:]), &described.Minimum)
	case strings.HasPrefix(rule, "<="):
		return json.Unmarshal([]byte(rule[2:]), &described.Maximum)
	case strings.HasPrefix(rule, "="):
		usual, err := value(rule[1:])
		described.Default = &usual
		return err
	}
	for text := range strings.SplitSeq(rule, "|") {
		allowed, err := value(text)
		if err != nil {
			return err
		}
		described.Enum = append(described.Enum, allowed)
	}
	return nil
}
