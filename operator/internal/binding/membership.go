package binding

import (
	"cmp"
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
	"github.com/scalerbinding/scalerbinding/scalers"
)

func (p *pass) releaseKey() release.Key {
	return release.Key{Cluster: client.ObjectKey{Namespace: p.name.Namespace, Name: p.clusterName}, Scaler: p.binding.Spec.Scaler}
}

// post tells the release what this binding wants. It returns nil until that very request has been answered.
func (p *pass) post(request release.Request) *release.Answer {
	if p.builtIn() {
		return &release.Answer{}
	}
	if request.Intent != release.Leave {
		request.Profile, request.ProfileRequired = p.binding.ProfileName(), p.binding.Spec.ProfileRef != nil
		request.Created = p.binding.CreationTimestamp.Time
		p.memory.stopped, p.memory.evicted = time.Time{}, false
	}
	return p.Board.Post(p.releaseKey(), p.name.Name, request)
}

// leave asks for the pool to be taken out. Where another binding has it, that binding's entry is none of our business.
func (p *pass) leave() *release.Answer {
	request := release.Request{Intent: release.Leave}
	if p.pool == nil || p.pool.Claim() == nil || p.pool.HeldBy(p.name.Name) {
		request.Pool.Name = pool.ID(v1alpha1.PoolReference{Kind: p.binding.Spec.PoolRef.Kind, Name: p.status.Pool.Name})
	}
	return p.post(request)
}

// join gives the scaler the pool's entry. Without one, the pool keeps its last good place.
func (p *pass) join(ctx context.Context, placed placement) error {
	if p.reading.Gone() || p.unrecorded && !slices.Contains(p.scaledObjects(), p.infrastructure) {
		p.leave()
		p.fail(v1alpha1.ConditionScalerReady, p.unread())
		p.status.Scaler = nil
		return nil
	}
	objection := cmp.Or(p.boundsRequired(), placed.objection)
	p.fail(v1alpha1.ConditionScalerReady, objection)
	request := release.Request{Intent: release.Keep, Pool: p.identity(), Blocked: placed.blocked() || objection != nil}
	if placed.published && objection == nil {
		if current, err := p.claimIsCurrent(ctx); !current {
			return err
		}
		request = release.Request{Intent: release.Join, Pool: placed.Pool}
	}
	request.Max = p.maximum()
	answer := p.post(request)
	if answer == nil {
		return nil
	}
	p.followed = request.Intent == release.Join && answer.Problem == nil
	// What is deployed says nothing of a changed spec until its entry has been worked out.
	_, judged := p.outcomes[v1alpha1.ConditionCapacityPublished]
	if objection == nil && (judged || answer.Problem != nil && answer.Problem.Reason != v1alpha1.ReasonPending) {
		p.reportScaler(answer, placed.Notice)
	}
	return p.followScaler(ctx, answer)
}

// keepPlace passes on a failure to write the pool, which must not keep a lower maximum from the scaler.
func (p *pass) keepPlace(failure error) error {
	if apierrors.IsConflict(failure) || p.binding.Spec.Freeze {
		return failure
	}
	p.status.MinReplicas, p.status.MaxReplicas = p.binding.Status.MinReplicas, p.binding.Status.MaxReplicas
	answer := p.post(release.Request{Intent: release.Keep, Pool: p.identity(), Blocked: true, Max: cmp.Or(p.maximum(), p.spec.MaxReplicas)})
	if answer != nil && answer.Bounds != nil {
		p.status.MinReplicas, p.status.MaxReplicas = &answer.Bounds.Min, &answer.Bounds.Max
	}
	return failure
}

// followScaler records what the scaler says of the pool, and reads the group at once when it has set a new target.
func (p *pass) followScaler(ctx context.Context, answer *release.Answer) error {
	health := answer.Health
	if answer.Scaler != nil || answer.Problem == nil || answer.Problem.Reason == v1alpha1.ReasonPending {
		p.status.Scaler = answer.Scaler
	}
	if answer.Bounds != nil {
		p.status.MinReplicas, p.status.MaxReplicas = &answer.Bounds.Min, &answer.Bounds.Max
	}
	if health.Linked != nil {
		p.status.LinkedGroup, p.status.MinReplicas, p.status.MaxReplicas = health.Linked, health.Min, health.Max
	}
	if target := health.Target; target != nil && !ptr.Equal(target, p.memory.target) && p.reading.State != nil && *target != p.reading.State.Size {
		p.memory.reported = time.Now()
		p.Poller.Refresh(p.name)
	}
	p.memory.target = health.Target
	if health.Link == "" {
		return nil
	}
	patch := p.pool.Patch()
	patch.Annotations[v1alpha1.LinkAnnotation] = health.Link
	return p.save(ctx, patch)
}

func (p *pass) reportScaler(answer *release.Answer, notice *problem.Problem) {
	if trouble := cmp.Or(answer.Problem, p.unknownNodes(&answer.Health), p.invalidSchedule, p.outOfRange()); trouble != nil {
		if hidden := answer.Health.Notice; hidden != nil && answer.Problem == nil {
			trouble = problem.New(trouble.Reason, "%s\n%s: %s", trouble.Message, hidden.Reason, hidden.Message)
		}
		p.fail(v1alpha1.ConditionScalerReady, trouble)
	} else if notice = cmp.Or(notice, answer.Health.Notice); notice != nil {
		p.notice(v1alpha1.ConditionScalerReady, notice)
	} else {
		p.succeed(v1alpha1.ConditionScalerReady, v1alpha1.ReasonRunning, "%s is looping and has found the pool", p.binding.Spec.Scaler)
	}
}

// noticedWithin is ample for a scaler to learn of a new node.
const noticedWithin = 3 * time.Minute

// unknownNodes reports a scaler that lists the pool but none of its nodes, and so could never shrink it.
func (p *pass) unknownNodes(health *scalers.PoolHealth) *problem.Problem {
	if !health.NoNodes || p.reading.State == nil || p.reading.State.Size == 0 {
		return nil
	}
	for _, node := range p.nodes() {
		if time.Since(node.CreationTimestamp.Time) > noticedWithin {
			return problem.New(v1alpha1.ReasonPoolNotSeen, "%s lists %s but none of its nodes, such as %s, so it cannot shrink it; read its log",
				p.binding.Spec.Scaler, p.pool, node.Name)
		}
	}
	return nil
}

func (p *pass) freeze(ctx context.Context) error {
	stopped, waiting, err := p.stopScaler(ctx)
	if stopped {
		waiting = problem.New(v1alpha1.ReasonFrozen, "spec.freeze is set, so no scaler knows the pool and its size holds still; unset it to go on")
	}
	p.fail(v1alpha1.ConditionScalerReady, waiting)
	return err
}

// stopScaler takes the pool out of the release, waits for the scaler to forget it, and frees the nodes that it was in
// the middle of removing. Until all that is done, it says what it is waiting for, if it knows.
func (p *pass) stopScaler(ctx context.Context) (stopped bool, waiting *problem.Problem, err error) {
	report := p.leave()
	if report == nil {
		return false, nil, nil
	}
	if report.Problem != nil {
		p.memory.stopped = time.Time{}
		return false, report.Problem, nil
	}
	p.status.Scaler, p.followed = nil, true
	if p.memory.stopped.IsZero() {
		p.memory.stopped = time.Now()
	}

	// Only a read from after the scaler's last act shows which instances it has already terminated.
	if !p.readSince(p.memory.stopped) || p.reading.State == nil {
		return false, p.unread(), nil
	}
	connection, err := p.Clusters.Get(p.releaseKey().Cluster)
	if err != nil {
		return false, problem.From(err, v1alpha1.ReasonClusterUnreachable), nil
	}
	err = p.freeNodes(ctx, connection)
	return err == nil, nil, err
}
