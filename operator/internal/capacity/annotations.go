package capacity

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const annotationPrefix = "capacity.cluster-autoscaler.kubernetes.io/"

// AnnotationKeys are those in which Cluster API lets a pool describe its nodes.
var AnnotationKeys = []string{
	annotationPrefix + "cpu", annotationPrefix + "memory", annotationPrefix + "ephemeral-disk",
	annotationPrefix + "maxPods",
	annotationPrefix + "gpu-type", annotationPrefix + "gpu-count", annotationPrefix + "labels",
	annotationPrefix + "taints",
}

// annotated reads the annotations that a user wrote. A GPU's type or count that they leave out is the derived one.
func annotated(annotations map[string]string, derived *Shape) *Shape {
	var s Shape
	if len(annotations) == 0 {
		return &s
	}
	gpu := NvidiaGPU
	if _, found := derived.Resources[AMDGPU]; found {
		gpu = AMDGPU
	}
	named := corev1.ResourceName(unquote(annotations[annotationPrefix+"gpu-type"]))
	if named != "" && len(content.IsPrefixedLabelKey(string(named))) > 0 {
		s.Note("the annotation %sgpu-type is skipped: it is not a resource's name, such as %s", annotationPrefix, NvidiaGPU)
		named = ""
	}
	if count, found := derived.Resources[gpu]; found && named != "" {
		s.SetResource(named, count, v1alpha1.SourceAnnotation)
	}
	for _, amount := range []struct {
		suffix string
		name   corev1.ResourceName
	}{
		{"cpu", corev1.ResourceCPU}, {"memory", corev1.ResourceMemory}, {"ephemeral-disk", corev1.ResourceEphemeralStorage},
		{"maxPods", corev1.ResourcePods}, {"gpu-count", cmp.Or(named, gpu)},
	} {
		text := unquote(annotations[annotationPrefix+amount.suffix])
		switch parsed, err := resource.ParseQuantity(text); {
		// To the autoscaler too, only a count of GPUs can be 0.
		case text == "", err == nil && parsed.IsZero() && amount.suffix != "gpu-count":
		case err != nil || parsed.Sign() < 0:
			s.Note("the annotation %s%s is skipped: %.40q is not an amount, such as 4 or 16Gi", annotationPrefix, amount.suffix,
				text)
		default:
			s.SetResource(amount.name, parsed, v1alpha1.SourceAnnotation)
		}
	}
	s.setLabels(annotations[annotationPrefix+"labels"], v1alpha1.SourceAnnotation)
	s.addTaints(annotations[annotationPrefix+"taints"], v1alpha1.SourceAnnotation)
	return &s
}
