package bootstrap

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

// object is a part of a Talos configuration. It has no other type until all patches are applied, since they may lead
// anywhere in it.
type object = map[string]any

// talosSections are the fields of machine that are read.
var talosSections = []string{"install", "kubelet", "nodeLabels", "nodeTaints", "sysctls", "sysfs"}

var largeIndex = regexp.MustCompile(`/\+?\d{3,}(/|$)`)

// talosConfig is a machine's configuration while the provider's patches are applied to it. Its notes leave out every
// error, since that may quote a document.
type talosConfig struct {
	kubelet *capacity.Kubelet
	machine object
	// hasNodeDocument is set by a KubeNodeConfig, which came with Talos 1.14.
	hasNodeDocument bool
}

func (c *talosConfig) at(path ...string) any {
	found, _, _ := unstructured.NestedFieldNoCopy(c.machine, path...)
	return found
}

// document returns a part as JSON, or nothing if it has a number that JSON lacks.
func (c *talosConfig) document(path ...string) []byte {
	text, _ := json.Marshal(c.at(path...))
	return text
}

// merge applies a text of one or more YAML documents. Talos also takes a JSON patch in their place.
func (c *talosConfig) merge(field, text string) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		var document any
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			keepText(&node, true)
			err = node.Decode(&document)
		}
		switch document := document.(type) {
		case object:
			c.mergeDocument(field, document)
		case []any:
			for _, operation := range document {
				encoded, _ := json.Marshal(operation) // applyOperation notes one that is not valid.
				c.applyOperation(field, encoded)
			}
		default:
			if err != nil || document != nil {
				c.kubelet.Note("%s is not valid YAML for a Talos configuration, so some of it is skipped; correct it", field)
				return
			}
		}
	}
}

// keepText has a label such as 1.10 decoded as it was written, as Talos does. A KubeletConfiguration keeps its numbers.
func keepText(node *yaml.Node, asText bool) {
	if node.Kind == yaml.ScalarNode && asText && node.Tag != "!!null" && node.Tag != "!!merge" {
		node.Tag = "!!str"
	}
	for i, child := range node.Content {
		switch {
		case node.Kind != yaml.MappingNode:
			// Talos decodes a JSON patch, which is a list, with YAML's own types.
			keepText(child, asText && (node.Kind != yaml.DocumentNode || child.Kind != yaml.SequenceNode))
		case i%2 == 0:
			keepText(child, true)
		default:
			key := node.Content[i-1].Value
			keepText(child, asText && (child.Kind != yaml.MappingNode || key != "extraConfig" && key != "config"))
		}
	}
}

// mergeDocument puts the settings of Talos 1.14's documents where earlier versions have them. Talos refuses a
// configuration that has both.
func (c *talosConfig) mergeDocument(field string, document object) {
	var places map[string][]string
	switch document["kind"] {
	case nil:
		if machine, valid := document["machine"].(object); valid {
			c.machine, _ = mergeTalos(c.machine, machine, "").(object)
		} else if document["machine"] != nil {
			c.kubelet.Note("machine in %s is skipped: it is not a map; correct it", field)
		}
	case "KubeNodeConfig":
		c.hasNodeDocument = true
		places = map[string][]string{"labels": {"nodeLabels"}, "taints": {"nodeTaints"}}
	case "KubeletConfig":
		places = map[string][]string{"extraArgs": {"kubelet", "extraArgs"}, "config": {"kubelet", "extraConfig"}}
	case "SysctlConfig":
		places = map[string][]string{"params": {"sysctls"}}
	case "SysfsConfig":
		places = map[string][]string{"params": {"sysfs"}}
	case "VolumeConfig":
		if document["name"] == "EPHEMERAL" && document["provisioning"] != nil {
			c.kubelet.Doubt(corev1.ResourceEphemeralStorage, "the volume EPHEMERAL in %s is not read; if it is not the "+
				"rest of the root disk, set ephemeral-storage in spec.capacity.resources", field)
		}
	}
	for name, path := range places {
		patch := document[name]
		if deletes(document) {
			patch = document
		}
		for _, key := range slices.Backward(path) {
			patch = object{key: patch}
		}
		c.machine, _ = mergeTalos(c.machine, patch, "").(object)
	}
}

func deletes(patch any) bool {
	fields, _ := patch.(object)
	return fields["$patch"] == "delete"
}

// mergeTalos is Talos's strategic merge of the field name: maps merge by key, and lists are joined, but for a flag's
// values.
func mergeTalos(base, patch any, name string) any {
	switch patch := patch.(type) {
	case nil:
		return base
	case object:
		merged, _ := base.(object)
		if merged == nil {
			merged = object{}
		}
		for key, value := range patch {
			if deletes(value) || name == "extraArgs" {
				delete(merged, key)
			}
			if !deletes(value) {
				merged[key] = mergeTalos(merged[key], value, key)
			}
		}
		return merged
	case []any:
		merged, _ := base.([]any)
		for _, item := range patch {
			if !deletes(item) {
				merged = append(merged, item)
				continue
			}
			// The item's other field picks what goes.
			merged = slices.DeleteFunc(merged, func(old any) bool {
				fields, _ := old.(object)
				for key, value := range item.(object) {
					if text, isText := value.(string); isText && key != "$patch" && fields[key] == text {
						return true
					}
				}
				return false
			})
		}
		return merged
	}
	return patch
}

// applyOperation applies one operation of a JSON patch. What it takes for granted may be in the generated
// configuration, which is out of sight, so a missing path is no fault.
func (c *talosConfig) applyOperation(field string, encoded []byte) {
	var operation jsonpatch.Operation
	err := json.Unmarshal(encoded, &operation)
	path, pathErr := operation.Path()
	section, _, _ := strings.Cut(strings.TrimPrefix(path, "/machine/"), "/")
	if err = errors.Join(err, pathErr); err == nil &&
		(operation.Kind() == "test" || path != "/machine" && !slices.Contains(talosSections, section)) {
		return
	}
	if err == nil {
		if err = c.patch(operation); err != nil && operation.Kind() == "replace" {
			operation["op"] = new(json.RawMessage(`"add"`))
			err = c.patch(operation)
		}
	}
	if err != nil {
		c.kubelet.Note("%s is skipped: it is not a JSON patch that applies to the machine's configuration; correct it", field)
	}
}

func (c *talosConfig) patch(operation jsonpatch.Operation) error {
	options := jsonpatch.NewApplyOptions()
	path, _ := operation.Path()
	// To make a path, the library fills a list up to its index.
	options.EnsurePathExistsOnAdd, options.AllowMissingPathOnRemove = !largeIndex.MatchString(path), true
	// DecodePatch checks that an operation has the fields that it needs.
	encoded, encodeErr := json.Marshal(jsonpatch.Patch{operation})
	patch, decodeErr := jsonpatch.DecodePatch(encoded)
	text, err := json.Marshal(object{"machine": c.machine})
	if err = errors.Join(encodeErr, decodeErr, err); err != nil {
		return err
	}
	if text, err = patch.ApplyWithOptions(text, options); err != nil {
		return err
	}
	var patched struct {
		Machine object `json:"machine"`
	}
	if err = utiljson.Unmarshal(text, &patched); err == nil {
		c.machine = patched.Machine
	}
	return err
}
