package pool

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// MarkAnnotation tells the provider to follow the cloud's size rather than enforce spec.replicas.
const MarkAnnotation = clusterv1.ReplicasManagedByAnnotation

// Claim says which binding holds a pool and what to put back. It is stored on the pool, so its JSON must stay readable.
type Claim struct {
	// Binding is a name, since a UID would not survive a move.
	Binding string `json:"binding"`
	// From is the set's binding that this one took the pool over from.
	From string `json:"from,omitempty"`
	// Mode is the one that the pool was bound in. Format 1 did not record it.
	Mode v1alpha1.Mode `json:"mode,omitempty"`
	// Infrastructure has, in Cloud mode, each object whose group was scaled and may have our tags, the latest last.
	Infrastructure []clusterv1.ContractVersionedObjectReference `json:"infrastructure,omitempty"`
	// AdoptedMark is the value of a mark that the user had set. Such a mark stays when the binding goes.
	AdoptedMark *string `json:"adoptedMark,omitempty"`
	// Previous has each annotation that we set, with the value that it had before, or null.
	Previous map[string]*string `json:"previous,omitempty"`
	// Autoscaling is set once we have touched the cloud's own autoscaler.
	Autoscaling *Autoscaling `json:"autoscaling,omitempty"`
	// External is set while a scaler that someone else runs may be scaling the pool. Bounds are then the min-size and
	// max-size that we last wrote.
	External bool    `json:"external,omitempty"`
	Bounds   *Bounds `json:"bounds,omitempty"`
}

// Autoscaling is how a cloud's own autoscaler was set before.
type Autoscaling struct {
	// Bounds are nil if it was off.
	Bounds *Bounds `json:"bounds,omitempty"`
}

// Bounds are an autoscaler's.
type Bounds struct {
	Min int32 `json:"min"`
	Max int32 `json:"max"`
}

// AnnotatedBounds returns those in Cluster API's own annotations, if the pool has both.
func (p *Pool) AnnotatedBounds() (bounds Bounds, known bool) { return boundsIn(p.GetAnnotations()) }

func boundsIn(annotations map[string]string) (bounds Bounds, known bool) {
	minimum, minErr := strconv.ParseInt(annotations[clusterv1.AutoscalerMinSizeAnnotation], 10, 32)
	maximum, maxErr := strconv.ParseInt(annotations[clusterv1.AutoscalerMaxSizeAnnotation], 10, 32)
	return Bounds{Min: int32(minimum), Max: int32(maximum)}, minErr == nil && maxErr == nil
}

// Claim returns a copy of the pool's claim, or nil when it has none that can be read.
func (p *Pool) Claim() *Claim {
	if p.parseClaim() == nil {
		return nil
	}
	claim := *p.claim
	claim.Infrastructure, claim.Previous = slices.Clone(claim.Infrastructure), maps.Clone(claim.Previous)
	return &claim
}

// parseClaim parses each text once, since every decision asks for the claim many times.
func (p *Pool) parseClaim() *Claim {
	text := p.GetAnnotations()[v1alpha1.ClaimAnnotation]
	if text == p.claimText {
		return p.claim
	}
	var claim Claim
	if p.claim, p.claimText = nil, text; json.Unmarshal([]byte(text), &claim) == nil && claim.Binding != "" {
		dropProtected(claim.Previous)
		if ptr.Deref(claim.AdoptedMark, "") == "false" {
			claim.AdoptedMark = nil
		}
		p.claim = &claim
	}
	return p.claim
}

var protecting = []string{MarkAnnotation, clusterv1.AutoscalerMinSizeAnnotation, clusterv1.AutoscalerMaxSizeAnnotation}

// ProtectsNodes reports whether an annotation is the mark or one of the bounds.
func ProtectsNodes(key string) bool { return slices.Contains(protecting, key) }

// dropProtected is needed because anyone can edit an annotation, and restoring these would take away what protects the
// nodes.
func dropProtected(previous map[string]*string) {
	maps.DeleteFunc(previous, func(key string, _ *string) bool {
		return ProtectsNodes(key) || key == v1alpha1.ClaimAnnotation
	})
}

// HeldBy reports whether the named binding has the claim.
func (p *Pool) HeldBy(binding string) bool {
	claim := p.parseClaim()
	return claim != nil && claim.Binding == binding
}

// Holders names the binding that has the claim, and any that it took the pool over from.
func (p *Pool) Holders() (holder, from string) {
	if claim := p.parseClaim(); claim != nil {
		return claim.Binding, claim.From
	}
	return "", ""
}

// Marked reports whether providers take the pool to be externally managed.
func (p *Pool) Marked() bool {
	mark, present := p.GetAnnotations()[MarkAnnotation]
	return present && mark != "false"
}

// ForeignManager reports a mark that says that we must not manage the pool.
func (p *Pool) ForeignManager() *problem.Problem {
	mark := p.GetAnnotations()[MarkAnnotation]
	switch {
	case mark == "false":
		return problem.New(v1alpha1.ReasonForeignManager,
			"%s has the annotation %s: \"false\", which keeps Cluster API in charge of its size; remove the annotation", p,
			MarkAnnotation)
	case slices.Contains([]string{"aks", "rosa"}, mark):
		return problem.New(v1alpha1.ReasonForeignManager,
			"%s has the annotation %s: %s, so its provider's own autoscaler is in charge; turn that off first", p,
			MarkAnnotation, mark)
	}
	return nil
}
