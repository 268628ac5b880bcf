package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/config/crd"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// validate holds the merge to a ScalerProfile's own schema, so that no rule has a second copy here.
func (r Resolved) validate() *problem.Problem {
	faults, err := crd.ValidateSpec(namespacedKind, r.Spec)
	if err != nil {
		return problem.From(err, v1alpha1.ReasonInvalidProfile)
	}
	if faults = append(faults, requestsOverLimits(r.Spec)...); len(faults) == 0 {
		return nil
	}
	// They come in the order of a map, and a message must not change between two tries.
	first := slices.MinFunc(faults, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
	path := strings.TrimPrefix(strings.TrimPrefix(first.Field, "spec"), ".")
	cause := strings.TrimPrefix(first.Detail, first.Field+" in body ")
	// A variable may hold anything.
	if value, is := first.BadValue.(string); is && first.Type == field.ErrorTypeInvalid && !within(path, "pod.env") {
		cause = fmt.Sprintf("%.100q %s", value, cause)
	}
	return problem.New(v1alpha1.ReasonInvalidProfile,
		"%s cannot be used for Cluster %s: once merged and substituted, %s is not valid (%s); "+
			"correct the profile, or the label or annotation of the Cluster that it uses",
		r.Source(path), r.in.Cluster.Name, cmp.Or(path, "the profile"), cmp.Or(cause, first.Type.String()))
}

// requestsOverLimits finds what no pod is admitted with. One layer may give the request, and another the limit.
func requestsOverLimits(spec *v1alpha1.ScalerProfileSpec) (faults field.ErrorList) {
	for section, resources := range map[string]*v1alpha1.ResourceRequirements{
		"clusterAutoscaler": spec.ClusterAutoscaler.Resources, "escalator": spec.Escalator.Resources,
		"spot": spec.Spot.Resources,
	} {
		if resources == nil {
			continue
		}
		for name := range resources.Limits {
			if request, limit := resources.Requests[name], resources.Limits[name]; request.Cmp(limit.Quantity) > 0 {
				faults = append(faults, field.Forbidden(field.NewPath("spec", section, "resources"),
					fmt.Sprintf("the request for %s, %s, is above its limit, %s", name, &request, &limit)))
			}
		}
	}
	return faults
}
