package profile

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

var (
	// hack/packaging/internal/layercrd has the same list, and a test here checks that the two agree.
	substituted = regexp.MustCompile(
		`\.(secretRef\.name|clusterIdentifier|(podLabels|serviceAccountAnnotations|env)\.\*|env\.\*\.value)$`)
	// placeholder also matches an escaped ${, and one that is never closed.
	placeholder = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)

	errEmpty = errors.New("it comes out empty; give the Cluster's label or annotation a value")
)

// Substituted reports whether a field takes placeholders. In its path, * stands for a map's key or a list's index.
func Substituted(path string) bool { return substituted.MatchString(path) }

// substitute goes once through the text, so what it puts in is never taken for a placeholder.
func substitute(text string, cluster *clusterv1.Cluster) (result string, fault error) {
	result = placeholder.ReplaceAllStringFunc(text, func(found string) string {
		value, err := valueOf(found, cluster)
		if fault == nil {
			fault = err
		}
		return value
	})
	return result, fault
}

func valueOf(found string, cluster *clusterv1.Cluster) (string, error) {
	if found == "$${" {
		return "${", nil
	}
	name, closed := strings.CutSuffix(found[len("${"):], "}")
	if !closed {
		return "", errors.New("a ${ is never closed; add the }, or write $${ for a literal ${")
	}
	lookUp := func(what, key string, in map[string]string) (string, error) {
		value, exists := in[key]
		if !exists {
			return "", fmt.Errorf("the Cluster has no %s %.320q; add it, or keep the profile from selecting this Cluster",
				what, key)
		}
		return value, nil
	}
	name = strings.TrimSpace(name)
	if key, is := strings.CutPrefix(name, "cluster.labels."); is && key != "" {
		return lookUp("label", key, cluster.Labels)
	}
	if key, is := strings.CutPrefix(name, "cluster.annotations."); is && key != "" {
		return lookUp("annotation", key, cluster.Annotations)
	}
	switch name {
	case "cluster.name":
		return cluster.Name, nil
	case "cluster.namespace":
		return cluster.Namespace, nil
	}
	return "", fmt.Errorf("%.100q is no placeholder; use ${cluster.name}, ${cluster.namespace}, ${cluster.labels.KEY} "+
		"or ${cluster.annotations.KEY}, or write $${ for a literal ${", found)
}

// unsubstituted reports the first field with a fault. One that a later layer has replaced has none.
func (r Resolved) unsubstituted() *problem.Problem {
	for _, path := range slices.Sorted(maps.Keys(r.fields)) {
		if set := r.fields[path]; set.fault != nil {
			return problem.New(v1alpha1.ReasonInvalidProfile, "%s cannot be used for Cluster %s: in %s, %v",
				set.layer, r.in.Cluster.Name, path, set.fault)
		}
	}
	return nil
}
