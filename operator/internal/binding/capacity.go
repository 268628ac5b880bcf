package binding

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/shape"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// publish tells the scaler what a new node would look like. It returns the pool's entry in the release, or nil while
// that is unknown or not yet backed by what is published.
func (p *pass) publish(ctx context.Context) (*scalers.Pool, error) {
	profile := p.Board.Profile(p.releaseKey())
	if p.reading.State == nil || profile == nil {
		p.fail(v1alpha1.ConditionCapacityPublished, p.unread())
		return nil, nil // Unknown is an answer.
	}
	result, place, err := p.place(ctx, profile)
	if err != nil {
		p.fail(v1alpha1.ConditionCapacityPublished, problem.From(err, v1alpha1.ReasonCloudUnavailable))
		return nil, nil // The failure is reported, and the pool keeps its last good place.
	}
	result.Capacity.Notes = append(result.Capacity.Notes, place.Notes[:min(len(place.Notes), 7)]...)
	p.status.Capacity = &result.Capacity

	if !p.backingOff() {
		if err := p.annotate(ctx, place.Annotations, result.Observation); err != nil {
			return nil, err
		}
	}
	plan, written, err := p.writeTags(ctx, place.Tags)
	if !written {
		p.fail(v1alpha1.ConditionCapacityPublished, problem.From(err, v1alpha1.ReasonCloudUnavailable))
		return nil, nil // As above.
	}
	p.reportTags(plan)
	return &place.Pool, nil
}

func (p *pass) place(ctx context.Context, profile *v1alpha1.ScalerProfileSpec) (shape.Result, scalers.Place, error) {
	result, err := p.shape(ctx, profile)
	if err != nil {
		return result, scalers.Place{}, err
	}
	entry, bounds := p.identity(), p.bounds()
	entry.Group.Name, entry.Min, entry.Max = p.reading.State.Name, bounds.Min, bounds.Max
	entry.StartupTaints, entry.Shape = result.StartupTaints, result.Digest
	place, err := p.scaler.Place(scalers.Candidate{Pool: entry, Spec: &p.binding.Spec, Capacity: &result.Capacity, Managed: p.group.Managed})
	return result, place, err
}

func (p *pass) shape(ctx context.Context, profile *v1alpha1.ScalerProfileSpec) (shape.Result, error) {
	machine, machineErr := p.group.Machine(ctx, p.reading.State)
	kubelet, kubeletErr := p.Objects.Kubelet(ctx, p.pool)
	if err := cmp.Or(machineErr, kubeletErr); err != nil {
		return shape.Result{}, err
	}
	return shape.Compose(&shape.Inputs{
		Machine:       machine,
		Kubelet:       kubelet,
		Template:      p.pool.TemplateShape(p.group.HasMachines),
		Overrides:     p.binding.Spec.Capacity,
		StartupTaints: profile.ClusterAutoscaler.StartupTaints,
		Nodes:         p.nodes(),
		Remembered:    shape.ParseObservation(p.pool.GetAnnotations()[v1alpha1.ObservedAnnotation]),
		Now:           time.Now(),
	})
}

// nodes returns the pool's nodes that are not on their way out, or none while the workload cluster is out of reach.
func (p *pass) nodes() []*corev1.Node {
	connection, err := p.Clusters.Get(p.releaseKey().Cluster)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(connection.Nodes(), func(node *corev1.Node) bool {
		instance, member := p.reading.State.Instances[path.Base(node.Spec.ProviderID)]
		return !member || instance.Terminating || !node.DeletionTimestamp.IsZero()
	})
}

func (p *pass) annotate(ctx context.Context, annotations map[string]string, observation shape.Observation) error {
	before := publishedKeys(p.pool)
	draft := p.pool.Draft()
	draft.Publish(annotations)
	if len(observation.Allocatable) > 0 || observation.Since != nil {
		draft.Annotations[v1alpha1.ObservedAnnotation] = observation.String()
	}
	if err := p.repair(ctx, draft); err != nil {
		return err
	}
	for _, key := range before {
		delete(p.memory.rivals.kept, key)
	}
	p.memory.rivals.keep(p.pool, publishedKeys(p.pool)...)
	return nil
}

func publishedKeys(target *pool.Pool) []string {
	return slices.Collect(maps.Keys(target.Claim().Previous))
}
