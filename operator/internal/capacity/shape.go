// Package capacity works out what a new node of a pool would look like, in a form that belongs to no cloud.
package capacity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// The GPUs' resource names.
const (
	NvidiaGPU = corev1.ResourceName("nvidia.com/gpu")
	AMDGPU    = corev1.ResourceName("amd.com/gpu")
)

// These keep a Shape within the status schema's bounds.
const (
	maxNotes  = 24
	maxTaints = 200
)

// Shape is a node's resources, labels and taints, each with its source. The zero value is empty and ready for use.
type Shape struct {
	v1alpha1.Capacity
}

// SetResource replaces an amount.
func (s *Shape) SetResource(name corev1.ResourceName, amount resource.Quantity, source v1alpha1.Source) {
	set(&s.Resources, name, amount)
	set(&s.Sources.Resources, name, source)
}

// SetCount replaces an amount that is a whole number.
func (s *Shape) SetCount(name corev1.ResourceName, count int64, source v1alpha1.Source) {
	s.SetResource(name, *resource.NewQuantity(count, resource.DecimalSI), source)
}

// SetBytes replaces an amount of memory or storage.
func (s *Shape) SetBytes(name corev1.ResourceName, bytes int64, source v1alpha1.Source) {
	s.SetResource(name, *resource.NewQuantity(bytes, resource.BinarySI), source)
}

// SetLabel replaces a label, or notes why no node could carry it.
func (s *Shape) SetLabel(key, value string, source v1alpha1.Source) {
	if s.valid("label", key, value, source) {
		set(&s.Labels, key, value)
		set(&s.Sources.Labels, key, source)
	}
}

// SetZones publishes the zone of a pool that has just one, also under the label that its CSI driver uses.
func (s *Shape) SetZones(zones []string, csiLabel string) {
	switch {
	case len(zones) == 1:
		s.SetLabel(corev1.LabelTopologyZone, zones[0], v1alpha1.SourceInfrastructure)
		s.SetLabel(csiLabel, zones[0], v1alpha1.SourceInfrastructure)
	case len(zones) > 1:
		s.Note(
			"the pool spans %s, so no zone is published; a pod whose volume is in one zone needs a pool in that zone alone",
			strings.Join(zones, ", "))
	}
}

// AddTaint adds a taint, or notes why no node could carry it. It replaces those with that key from other sources.
func (s *Shape) AddTaint(key, value string, effect corev1.TaintEffect, source v1alpha1.Source) {
	if !s.valid("taint", key, value, source) {
		return
	}
	// A lone word may be any text of a bootstrap config, and so a secret.
	if value == "" && effect == "" && source == v1alpha1.SourceBootstrap {
		s.Note("a taint is skipped: its effect is missing; give it NoSchedule, PreferNoSchedule or NoExecute")
		return
	}
	if effect != corev1.TaintEffectNoSchedule && effect != corev1.TaintEffectPreferNoSchedule &&
		effect != corev1.TaintEffectNoExecute {
		s.Note("taint %q is skipped: its effect is not NoSchedule, PreferNoSchedule or NoExecute", key)
		return
	}
	sameSource := s.Sources.Taints[key] == source
	s.Taints = slices.DeleteFunc(s.Taints, func(taint v1alpha1.Taint) bool {
		return string(taint.Key) == key && (!sameSource || taint.Effect == effect)
	})
	if len(s.Taints) >= maxTaints {
		s.Note("taints after the first %d are skipped", maxTaints)
		return
	}
	s.Taints = append(s.Taints, v1alpha1.Taint{
		Key: v1alpha1.LabelKey(key), Value: v1alpha1.LabelValue(value), Effect: effect,
	})
	slices.SortFunc(s.Taints, func(a, b v1alpha1.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Effect, b.Effect))
	})
	set(&s.Sources.Taints, key, source)
}

// Note records something that was skipped or simplified.
func (s *Shape) Note(format string, args ...any) {
	note := fmt.Sprintf("%.1000s", fmt.Sprintf(format, args...))
	switch {
	case slices.Contains(s.Notes, note):
	case len(s.Notes) < maxNotes:
		s.Notes = append(s.Notes, note)
	case len(s.Notes) == maxNotes:
		s.Notes = append(s.Notes, "further notes are left out")
	}
}

// InField has each note that read makes name the field that it is about.
func (s *Shape) InField(field string, read func()) {
	earlier := s.Notes
	s.Notes = nil
	read()
	added := s.Notes
	s.Notes = earlier
	for _, note := range added {
		s.Note("%s: %s", field, note)
	}
}

// Overlay lays another shape over this one.
func (s *Shape) Overlay(top *Shape) {
	for name, amount := range top.Resources {
		s.SetResource(name, amount, top.Sources.Resources[name])
	}
	for key, value := range top.Labels {
		s.SetLabel(key, value, top.Sources.Labels[key])
	}
	for _, taint := range top.Taints {
		s.AddTaint(string(taint.Key), string(taint.Value), taint.Effect, top.Sources.Taints[string(taint.Key)])
	}
	for _, note := range top.Notes {
		s.Note("%s", note)
	}
}

func (s *Shape) valid(kind, key, value string, source v1alpha1.Source) bool {
	validKey := len(content.IsLabelKey(key)) == 0
	named := func() string {
		// What is not a key may be any text of a bootstrap config, and so a secret.
		if !validKey && source == v1alpha1.SourceBootstrap {
			return fmt.Sprintf("a %s of the bootstrap config", kind)
		}
		return fmt.Sprintf("%s %.80q", kind, key)
	}
	switch {
	case isTemplate(key) || isTemplate(value):
		s.Note("%s is skipped: it is a template that only the node fills in; set it in spec.capacity if pods select it",
			named())
	case !validKey:
		s.Note("%s is skipped: that is not a valid key", named())
	case len(content.IsLabelValue(value)) > 0:
		s.Note("%s %q is skipped: its value is not valid", kind, key)
	default:
		return true
	}
	return false
}

func set[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}
