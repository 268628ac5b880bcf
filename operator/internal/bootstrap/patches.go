package bootstrap

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
)

var documentStart = regexp.MustCompile(`(?m)^---.*$`)

// patch reads kubeadm's patches of the kubelet's configuration, whose names are kubeletconfiguration[suffix][+type].
// For the fields that we read, the types strategic and merge do the same.
func (f files) patch(kubelet *capacity.Kubelet, directory string) {
	for _, one := range f.under(directory, ".yaml", ".json") {
		name := path.Base(one.Path)
		if !strings.HasPrefix(name, "kubeletconfiguration") {
			continue
		}
		text, _ := one.read(kubelet)
		for _, document := range documentStart.Split(text, -1) {
			if strings.Contains(name, "+json.") {
				applyJSONPatch(kubelet, one.field, document)
			} else {
				kubelet.Configure(one.field, []byte(document))
			}
		}
	}
}

// applyJSONPatch turns each operation into a merge, since the document that it is meant for is out of sight.
func applyJSONPatch(kubelet *capacity.Kubelet, where, document string) {
	var operations []struct {
		Op    string          `json:"op"`
		Path  string          `json:"path"`
		Value json.RawMessage `json:"value"`
	}
	if yaml.Unmarshal([]byte(document), &operations) != nil {
		kubelet.Note("%s is skipped: it is not a valid JSON patch", where)
		return
	}
	for _, operation := range operations {
		field, key, nested := strings.Cut(strings.TrimPrefix(operation.Path, "/"), "/")
		merge := func(format string, args ...any) {
			kubelet.Configure(where, fmt.Appendf(nil, "{%q: %s}", field, fmt.Sprintf(format, args...)))
		}
		value := string(operation.Value)
		if operation.Op == "remove" || value == "" {
			value = "null"
		}
		switch {
		case operation.Op != "add" && operation.Op != "replace" && operation.Op != "remove":
		case !nested:
			merge("null")
			merge("%s", value)
		case field != "registerWithTaints":
			merge("{%q: %s}", key, value)
		case operation.Op == "add" && !strings.Contains(key, "/"):
			kubelet.ConfigureTaints(where, []byte("["+value+"]"))
		}
	}
}
