package bindingset

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
)

// safeguard is a setting that someone turns on in a hurry, for one pool. The set leaves it on.
type safeguard struct {
	name string
	on   func(*v1alpha1.ScalerBindingSpec) bool
	turn func(*v1alpha1.ScalerBindingSpec, bool)
}

var safeguards = []safeguard{
	{
		"freeze", func(s *v1alpha1.ScalerBindingSpec) bool { return s.Freeze },
		func(s *v1alpha1.ScalerBindingSpec, on bool) { s.Freeze = on },
	},
	{
		"suspend", func(s *v1alpha1.ScalerBindingSpec) bool { return s.Suspend },
		func(s *v1alpha1.ScalerBindingSpec, on bool) { s.Suspend = on },
	},
	{
		"deletionPolicy",
		func(s *v1alpha1.ScalerBindingSpec) bool { return s.DeletionPolicy == v1alpha1.DeletionPolicyOrphan },
		func(s *v1alpha1.ScalerBindingSpec, on bool) {
			if s.DeletionPolicy = v1alpha1.DeletionPolicyRelease; on {
				s.DeletionPolicy = v1alpha1.DeletionPolicyOrphan
			}
		},
	},
}

// mergeSafeguards turns on in spec those that the template or someone's edit has, and returns the template's own.
func mergeSafeguards(spec, template, live *v1alpha1.ScalerBindingSpec, given []string) (templated []string) {
	for _, guard := range safeguards {
		edited := guard.on(live) && !slices.Contains(given, guard.name)
		if guard.on(template) && !edited {
			templated = append(templated, guard.name)
		}
		guard.turn(spec, edited || guard.on(template))
	}
	return templated
}

// Stopped reports whether someone has frozen or suspended a set's binding by itself, rather than through the template.
func Stopped(b *v1alpha1.ScalerBinding) (frozen, suspended bool) {
	given := recordOf(b)
	edited := func(name string) bool { return given.Kept || !slices.Contains(given.Safeguards, name) }
	return b.Spec.Freeze && edited("freeze"), b.Spec.Suspend && edited("suspend")
}

// specDigest leaves the safeguards out.
func specDigest(spec v1alpha1.ScalerBindingSpec) string {
	for _, guard := range safeguards {
		guard.turn(&spec, false)
	}
	return digest.Of(spec)
}

// keepOnly clears what a template gave a binding and the manifest that was applied over it does not have.
func keepOnly(b *v1alpha1.ScalerBinding, applied map[string]json.RawMessage, given *record) {
	live := b.Spec
	for field, value := range reflect.ValueOf(&b.Spec).Elem().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); applied[name] == nil {
			value.SetZero()
		}
	}
	for _, guard := range safeguards {
		guard.turn(&b.Spec, guard.on(&b.Spec) || guard.on(&live) && !slices.Contains(given.Safeguards, guard.name))
	}
	// The API lets neither be removed.
	b.Spec.Mode, b.Spec.Scaler = live.Mode, cmp.Or(b.Spec.Scaler, live.Scaler)
}
