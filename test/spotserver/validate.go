package spotserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// reservedLabels are the keys that a group may not have.
var reservedLabels = []string{
	"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
	"beta.kubernetes.io/os", "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type",
	"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
	"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region",
	"node.kubernetes.io/instance-type", "spotinst.io/node-lifecycle",
}

type pair struct{ Key, Value, Effect string }

// validate checks the fields of a group that the operator sends or passes on. The caller names those that its route
// does not take.
func validate(group Group, refused ...string) error {
	if group == nil {
		return errors.New("launchSpec is required")
	}
	for _, field := range append(refused, "id", "createdAt", "updatedAt") {
		if _, sent := group[field]; sent {
			return fmt.Errorf("%s cannot be set", field)
		}
	}
	var typed struct {
		Name, UserData                string
		Labels, Taints, StartupTaints []pair
		Tags                          []struct{ TagKey, TagValue string }
		ResourceLimits                struct{ MinInstanceCount, MaxInstanceCount uint32 }
	}
	encoded, _ := json.Marshal(group) // It came from JSON.
	if err := json.Unmarshal(encoded, &typed); err != nil {
		return err
	}
	for _, label := range typed.Labels {
		if slices.Contains(reservedLabels, label.Key) {
			return fmt.Errorf("label %s is reserved", label.Key)
		}
	}
	for _, taint := range slices.Concat(typed.Taints, typed.StartupTaints) {
		if !slices.Contains([]string{"NoSchedule", "PreferNoSchedule", "NoExecute"}, taint.Effect) {
			return fmt.Errorf("taint %s has no valid effect", taint.Key)
		}
	}
	return nil
}

// patch applies an update: a list is replaced whole, an object field by field, and null removes a field.
func patch(group, changes Group) {
	for field, value := range changes {
		old, wasObject := group[field].(Group)
		switch object, isObject := value.(Group); {
		case value == nil:
			delete(group, field)
		case wasObject && isObject:
			patch(old, object)
		default:
			group[field] = value
		}
	}
}
