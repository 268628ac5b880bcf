package pool

import (
	"cmp"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

const externalMark = string(v1alpha1.ScalerExternal)

// External reports whether the claim says that a scaler which someone else runs may be scaling the pool.
func (p *Pool) External() bool {
	claim := p.parseClaim()
	return claim != nil && claim.External
}

// SetExternal records that of a held pool.
func (p *Patch) SetExternal(external bool) {
	if p.claim.External = external; !external {
		p.claim.Bounds = nil
	} else if scaler, orphaned := p.pool.GetAnnotations()[v1alpha1.OrphanedAnnotation]; orphaned {
		// That scaler of ours has still to let go of the pool.
		p.Annotations[v1alpha1.OrphanedAnnotation] = scaler
	}
}

// TakeOver passes a held pool from its external scaler to one of ours. A mark that the user had set stays theirs.
func (p *Patch) TakeOver(scaler v1alpha1.Scaler) {
	p.SetExternal(false)
	if p.claim.AdoptedMark == nil && p.Annotations[MarkAnnotation] == externalMark {
		p.Annotations[MarkAnnotation] = string(scaler)
	}
}

// AnnotationOwner names a controller or a deployment tool that owns an annotation, if one does. What was written with
// kubectl has no such owner, since nothing will put it back.
func (p *Pool) AnnotationOwner(key string) string {
	for _, entry := range p.GetManagedFields() {
		byHand := strings.HasPrefix(entry.Manager, "kubectl") || entry.Manager == "before-first-apply"
		ours := entry.Manager == FieldManager || entry.Manager == coOwner || entry.Manager == restoringManager
		if !byHand && !ours && owns(&entry, annotationPath(key)) {
			return entry.Manager
		}
	}
	return ""
}

// BoundsOwner is AnnotationOwner for min-size and max-size, which go together. Those that we wrote stay ours when a
// restore from a backup gives them another field manager.
func (p *Pool) BoundsOwner() string {
	if p.parseClaim().wroteBounds(p.GetAnnotations()) {
		return ""
	}
	return cmp.Or(p.AnnotationOwner(clusterv1.AutoscalerMinSizeAnnotation),
		p.AnnotationOwner(clusterv1.AutoscalerMaxSizeAnnotation))
}

func (c *Claim) wroteBounds(annotations map[string]string) bool {
	bounds, known := boundsIn(annotations)
	return known && c != nil && c.Bounds != nil && *c.Bounds == bounds
}
