package infra

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Ownership is what a provider records of whose a group is. A name alone does not say.
type Ownership struct {
	// Pool is the MachinePool that the provider obeys for the object, once Cluster API has set one.
	Pool string
	// TagPrefix and then Cluster make the key of the tag with which the provider owns a group, where it sets one.
	TagPrefix, Cluster string
	// CloudID is the id that the provider has recorded, if that says more than the name.
	CloudID string
}

// OwnerMeta is the part of an infrastructure object's metadata that names its pool.
type OwnerMeta struct {
	OwnerReferences []metav1.OwnerReference `json:"ownerReferences"`
}

// Pool names the first MachinePool among the owners, which is the one that providers take.
func (m OwnerMeta) Pool() string {
	for _, owner := range m.OwnerReferences {
		if owner.Kind == "MachinePool" {
			return owner.Name
		}
	}
	return ""
}

// OtherCluster names the Cluster that a group is tagged for, unless that is the pool's own or there is none.
func (o *Ownership) OtherCluster(tags map[string]string) string {
	if o.TagPrefix == "" || tags[o.TagPrefix+o.Cluster] == "owned" {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if name, found := strings.CutPrefix(key, o.TagPrefix); found && tags[key] == "owned" &&
			!strings.EqualFold(name, o.Cluster) {
			return name
		}
	}
	return ""
}
