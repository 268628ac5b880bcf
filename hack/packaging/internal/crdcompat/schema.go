package crdcompat

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
)

type schema = apiextensionsv1.JSONSchemaProps

// compareSchemas goes through every keyword, so that one it has never heard of cannot slip by.
func (b *breaks) compareSchemas(path string, before, after schema) {
	for field := range reflect.TypeFor[schema]().Fields() {
		keyword, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		old, now := reflect.ValueOf(before).FieldByIndex(field.Index), reflect.ValueOf(after).FieldByIndex(field.Index)
		if !equality.Semantic.DeepEqual(old.Interface(), now.Interface()) {
			b.compareKeyword(path, keyword, now.IsZero(), before, after)
		}
	}
}

// compareKeyword judges a keyword whose value differs.
func (b *breaks) compareKeyword(path, keyword string, removed bool, before, after schema) {
	switch keyword {
	case "description", "title", "example", "externalDocs":
	case "properties":
		b.compareFields(path, before, after)
	case "items":
		if before.Items == nil || removed {
			b.add(path, "items changed")
		} else {
			b.compareSchemas(path+"[*]", ptr.Deref(before.Items.Schema, schema{}), ptr.Deref(after.Items.Schema, schema{}))
		}
	case "additionalProperties":
		if before.AdditionalProperties == nil || removed || !after.AdditionalProperties.Allows {
			b.add(path, "additionalProperties changed")
		} else {
			b.compareSchemas(path+"[*]", ptr.Deref(before.AdditionalProperties.Schema, schema{}),
				ptr.Deref(after.AdditionalProperties.Schema, schema{}))
		}
	case "required":
		for _, name := range after.Required {
			if !slices.Contains(before.Required, name) {
				b.add(path+"."+name, "the field is now required")
			}
		}
	case "enum":
		b.compareEnums(path, before.Enum, after.Enum)
	case "x-kubernetes-validations":
		b.compareRules(path, before, after)
	case "maximum", "maxLength", "maxItems", "maxProperties":
		if old, now := bound(before, keyword), bound(after, keyword); !removed && (old == nil || *now < *old) {
			b.add(path, "%s was tightened to %v", keyword, *now)
		}
	case "minimum", "minLength", "minItems", "minProperties":
		if old, now := bound(before, keyword), bound(after, keyword); !removed && (old == nil || *now > *old) {
			b.add(path, "%s was tightened to %v", keyword, *now)
		}
	case "pattern", "format", "multipleOf", "exclusiveMaximum", "exclusiveMinimum", "allOf", "anyOf", "oneOf", "not":
		if !removed {
			b.add(path, "%s was added or changed", keyword)
		}
	case "nullable", "x-kubernetes-preserve-unknown-fields":
		if removed || keyword != "nullable" && !*after.XPreserveUnknownFields {
			b.add(path, "%s was turned off", keyword)
		}
	default:
		b.add(path, "%s changed", keyword)
	}
}

func (b *breaks) compareFields(path string, before, after schema) {
	for _, name := range slices.Sorted(maps.Keys(before.Properties)) {
		if field, kept := after.Properties[name]; kept {
			b.compareSchemas(path+"."+name, before.Properties[name], field)
		} else {
			b.add(path+"."+name, "the field was removed")
		}
	}
	for _, name := range addedFields(before, after) {
		if after.Properties[name].Default != nil {
			b.add(path+"."+name, "the new field has a default, which stored objects would gain; apply it in code")
		}
		if ptr.Deref(before.XPreserveUnknownFields, false) {
			b.add(path+"."+name, "stored objects may already hold anything under this new field's name")
		}
	}
}

func addedFields(before, after schema) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(after.Properties)), func(name string) bool {
		_, existed := before.Properties[name]
		return existed
	})
}

func (b *breaks) compareEnums(path string, before, after []apiextensionsv1.JSON) {
	if len(after) == 0 {
		return
	}
	if len(before) == 0 {
		b.add(path, "an enum was added")
	}
	for _, value := range before {
		if !inEnum(after, value) {
			b.add(path, "the enum lost %s", value.Raw)
		}
	}
}

func inEnum(enum []apiextensionsv1.JSON, value apiextensionsv1.JSON) bool {
	return slices.ContainsFunc(enum, func(other apiextensionsv1.JSON) bool { return slices.Equal(value.Raw, other.Raw) })
}

func bound(s schema, keyword string) *float64 {
	counts := map[string]*int64{
		"maxLength": s.MaxLength, "maxItems": s.MaxItems, "maxProperties": s.MaxProperties,
		"minLength": s.MinLength, "minItems": s.MinItems, "minProperties": s.MinProperties,
	}
	if count := counts[keyword]; count != nil {
		return ptr.To(float64(*count))
	}
	return map[string]*float64{"maximum": s.Maximum, "minimum": s.Minimum}[keyword]
}
