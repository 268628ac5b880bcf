// Package oncall picks what concerns one pool out of a scaler's pods, its log and the clusters' events.
package oncall

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Names are what a scaler calls a pool and its machines. Each is kept as its words, under the first of them.
type Names map[string][][]string

// words keeps together all that can be part of a name or a path, so that web is not found in web-2 or in shop/web.
func words(text string) []string {
	all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./", r)
	})
	for i := range all {
		all[i] = strings.TrimRight(all[i], ".")
	}
	return all
}

// Add takes a name that may be empty, or known already.
func (n Names) Add(name string) {
	parts := words(name)
	if len(parts) > 0 && !slices.ContainsFunc(n[parts[0]], func(known []string) bool {
		return slices.Equal(known, parts)
	}) {
		n[parts[0]] = append(n[parts[0]], parts)
	}
}

// AddInstance takes a provider id.
func (n Names) AddInstance(providerID string) {
	_, place, _ := strings.Cut(providerID, ":")
	n.Add(place)
	// AWS's instances are also logged by their bare ids. On Azure the last segment is only a number.
	if id := path.Base(providerID); strings.HasPrefix(id, "i-") {
		n.Add(id)
	}
}

// AddGroup takes the names of a binding's group.
func (n Names) AddGroup(b *v1alpha1.ScalerBinding) {
	status := &b.Status
	switch _, name, isARN := strings.Cut(status.Group, ":autoScalingGroupName/"); {
	case isARN:
		n.Add(name)
		n.Add("autoScalingGroupName/" + name)
	case status.Group != "":
		n.Add(path.Base(status.Group))
		n.Add(status.Group)
	}
	if status.Pool != nil && status.Mode == v1alpha1.ModeClusterAPI {
		n.Add(path.Join(string(b.Spec.PoolRef.Kind), b.Namespace, status.Pool.Name))
	}
	if status.LinkedGroup != nil {
		n.Add(status.LinkedGroup.ID)
	}
	if b.Spec.Scaler == v1alpha1.ScalerEscalator {
		n.Add("binding/" + b.Name)
	}
}

// In reports whether a text has one of the names, whole.
func (n Names) In(text string) bool {
	all := words(text)
	for i, word := range all {
		for _, name := range n[word] {
			if slices.Equal(name, all[i:min(i+len(name), len(all))]) {
				return true
			}
		}
	}
	return false
}
