package binding

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/bootstrap"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// placement is how far a pool's entry in the release could be worked out.
type placement struct {
	scalers.Place
	// shape is nil while it is unknown. Shapeless says why, unless something is just still being read.
	shape     *capacity.Result
	shapeless *problem.Problem
	// authored are the capacity annotations that the user wrote.
	authored map[string]string
	// objection is the scaler's own reason for not taking the pool.
	objection *problem.Problem
	// known is set when Place is whole, and published when the scaler can also see all that goes with it.
	known, published bool
}

func (placed *placement) blocked() bool { return placed.shapeless != nil || placed.objection != nil }

// place works out the pool's entry. It writes nothing.
func (p *pass) place(ctx context.Context) (placed placement) {
	standing := p.Board.Standing(p.releaseKey())
	if p.reading.State == nil || p.group == nil || standing == nil || p.bounds() == nil {
		return placement{shapeless: p.unread()}
	}
	placed.authored = p.authored()
	result, err := p.shape(ctx, standing.Profile, placed.authored)
	if err != nil {
		return placement{shapeless: problem.From(err, v1alpha1.ReasonCloudUnavailable)}
	}
	entry, bounds := p.identity(), p.bounds()
	entry.Group.Name, entry.Min, entry.Max = p.reading.State.Name, bounds.Min, bounds.Max
	entry.StartupTaints, entry.Shape, entry.Link = result.StartupTaints, result.Digest, p.pool.GetAnnotations()[v1alpha1.LinkAnnotation]
	placed.Place, err = p.scaler.Place(ctx, scalers.Candidate{
		Pool: entry, Spec: p.spec, Capacity: &result.Capacity, Authored: placed.authored,
		Deployed: standing.Pool(p.name.Name), Workload: workloadView{p},
	})
	placed.shape, placed.known = &result, err == nil
	if !errors.Is(err, workload.ErrConnecting) {
		placed.objection = problem.From(err, v1alpha1.ReasonClusterUnreachable)
	}
	return placed
}

// publish tells the scaler what a new node would look like.
func (p *pass) publish(ctx context.Context) (placement, error) {
	placed := p.place(ctx)
	if !placed.known {
		p.fail(v1alpha1.ConditionCapacityPublished, placed.shapeless)
		return placed, nil
	}
	p.status.Capacity = &placed.shape.Capacity
	p.status.Capacity.Notes = append(p.status.Capacity.Notes, placed.Notes[:min(len(placed.Notes), 7)]...)
	if !p.traits.PlansWithResources {
		p.succeed(v1alpha1.ConditionCapacityPublished, v1alpha1.ReasonNotNeeded, "%s needs no capacity published", p.binding.Spec.Scaler)
		placed.published = true
		return placed, nil
	}

	if !p.backingOff() {
		if err := p.annotate(ctx, &placed); err != nil {
			return placed, err
		}
	}
	plan, written, err := p.writeTags(ctx, placed.Tags)
	if placed.published = written; written {
		p.reportTags(plan)
	} else {
		p.fail(v1alpha1.ConditionCapacityPublished, problem.From(err, v1alpha1.ReasonCloudUnavailable))
	}
	return placed, nil
}

func (p *pass) authored() map[string]string {
	if !p.traits.PlansWithResources {
		return nil
	}
	var published map[string]string
	if last := p.binding.Status.Capacity; last != nil {
		published = p.traits.Annotate(last)
	}
	return p.pool.Authored(capacity.AnnotationKeys, published)
}

func (p *pass) shape(ctx context.Context, profile *v1alpha1.ScalerProfileSpec, authored map[string]string) (capacity.Result, error) {
	machine, machineErr := p.group.Machine(ctx, p.reading.State)
	kubelet, kubeletErr := bootstrap.Kubelet(ctx, p.Objects, p.name.Namespace, p.pool.Template.Spec.Bootstrap.ConfigRef)
	if err := cmp.Or(machineErr, kubeletErr); err != nil {
		return capacity.Result{}, err
	}
	return capacity.Compose(&capacity.Inputs{
		Machine:       machine,
		Kubelet:       kubelet,
		Template:      capacity.FromTemplate(p.pool.Template, p.pool.String(), p.group.HasMachines || p.pool.Kind == v1alpha1.PoolKindMachineDeployment),
		Overrides:     p.binding.Spec.Capacity,
		Annotations:   authored,
		StartupTaints: profile.ClusterAutoscaler.StartupTaints,
		Nodes:         p.nodes(),
		Remembered:    capacity.ParseObservation(p.pool.GetAnnotations()[v1alpha1.ObservedAnnotation]),
		Now:           time.Now(),

		ResourcesOptional: !p.traits.PlansWithResources,
	})
}

func (placed *placement) annotate(patch *pool.Patch) {
	patch.Remember(capacity.AnnotationKeys, placed.authored)
	patch.Publish(placed.Annotations)
	if observation := placed.shape.Observation; len(observation.Allocatable) > 0 || observation.Since != nil {
		patch.Annotations[v1alpha1.ObservedAnnotation] = observation.String()
	}
}

func (p *pass) annotate(ctx context.Context, placed *placement) error {
	before := publishedKeys(p.pool)
	patch := p.pool.Patch()
	placed.annotate(patch)
	if err := p.repair(ctx, patch); err != nil {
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
