package bindingset

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

const mostReplicas = 100000

// tracking are the keys by which a tool knows what it has applied. It would prune a binding that had one.
var tracking = []string{
	"app.kubernetes.io/instance", "argocd.argoproj.io/instance", "argocd.argoproj.io/tracking-id",
	"applyset.kubernetes.io/part-of", corev1.LastAppliedConfigAnnotation,
}

// templateSpec returns the template's spec for a pool. It copies by name, so a new field needs no line here.
func templateSpec(set *v1alpha1.ScalerBindingSet, target *pool.Pool) (spec v1alpha1.ScalerBindingSpec) {
	to := reflect.ValueOf(&spec).Elem()
	for field, value := range reflect.ValueOf(set.Spec.Template.Spec.DeepCopy()).Elem().Fields() {
		to.FieldByName(field.Name).Set(value)
	}
	spec.PoolRef = target.References()[0]
	return spec
}

// overrideBounds puts in those of the pool's annotations.
func overrideBounds(spec *v1alpha1.ScalerBindingSpec, target *pool.Pool) *problem.Problem {
	invalid := func(format string, args ...any) *problem.Problem {
		return problem.New(v1alpha1.ReasonInvalidAnnotation, "%s "+format, append([]any{target}, args...)...)
	}
	for _, bound := range []struct {
		key   string
		field **int32
		least int32
	}{{v1alpha1.MinReplicasAnnotation, &spec.MinReplicas, 0}, {v1alpha1.MaxReplicasAnnotation, &spec.MaxReplicas, 1}} {
		text, found := target.GetAnnotations()[bound.key]
		switch count, valid := parseCount(text); {
		case !found:
		case spec.Scaler == v1alpha1.ScalerEscalator:
			return invalid("has the annotation %s, but escalator follows the group's own limits; remove it", bound.key)
		case !valid || count < bound.least:
			return invalid("has the annotation %s: %.40q; make it a whole number from %d to %d, or remove it",
				bound.key, text, bound.least, mostReplicas)
		default:
			*bound.field = &count
		}
	}
	if spec.MinReplicas != nil && spec.MaxReplicas != nil && *spec.MinReplicas > *spec.MaxReplicas {
		return invalid("would get a minimum of %d and a maximum of %d; set both its annotations %s and %s, the first no "+
			"higher than the second", *spec.MinReplicas, *spec.MaxReplicas, v1alpha1.MinReplicasAnnotation,
			v1alpha1.MaxReplicasAnnotation)
	}
	return nil
}

// parseCount takes what YAML and shells leave around a number, and the 5.0 that a chart makes of 5.
func parseCount(text string) (int32, bool) {
	number, err := strconv.ParseFloat(strings.Trim(text, " \t\r\n\"'"), 64)
	if err != nil || number != math.Trunc(number) || number < 0 || number > mostReplicas {
		return 0, false
	}
	return int32(number), true
}

// copyTemplated replaces the keys that a template gave before with those that it gives now, which it returns.
func copyTemplated[V ~string](to *map[string]string, before []string, template map[string]V) (keys []string) {
	for _, key := range before {
		delete(*to, key)
	}
	if *to == nil {
		*to = map[string]string{}
	}
	for key, value := range template {
		if !slices.Contains(tracking, key) {
			(*to)[key], keys = string(value), append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// setOwners gives a binding two. The garbage collector leaves an object alone while any owner is left, so no way of
// deleting the set takes the binding along, and unmatchedPolicy alone decides.
func setOwners(b *v1alpha1.ScalerBinding, set *v1alpha1.ScalerBindingSet, target *pool.Pool) {
	owners := []metav1.OwnerReference{
		{APIVersion: v1alpha1.GroupVersion.String(), Kind: Kind, Name: set.Name, UID: set.UID, Controller: new(true)},
		{
			APIVersion: clusterv1.GroupVersion.String(), Kind: string(target.Kind), Name: target.GetName(),
			UID: target.GetUID(),
		},
	}
	// clusterctl writes them again in any order.
	if slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return !ownedBy(b, owner.Kind, owner.UID) }) {
		dropOwners(b)
		b.OwnerReferences = append(b.OwnerReferences, owners...)
	}
}

func dropOwners(b *v1alpha1.ScalerBinding) {
	b.OwnerReferences = slices.DeleteFunc(b.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == Kind || owner.Kind == string(b.Spec.PoolRef.Kind)
	})
}

func ownedBy(b *v1alpha1.ScalerBinding, kind string, uid types.UID) bool {
	return slices.ContainsFunc(b.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == kind && owner.UID == uid
	})
}
