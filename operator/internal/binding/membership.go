package binding

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// submit returns the result of a request, or else the action that submits it, or wait until it is answered.
func submit(f *Facts, d *Decision, request membership.Request) (*membership.Result, Action) {
	if f.BuiltIn || f.Binding.Spec.Scaler == v1alpha1.ScalerExternal {
		return &membership.Result{}, nil // There is no release to ask.
	}
	if _, leaving := request.(membership.Leave); !leaving {
		d.Timers.scalerStopped, d.Timers.refusalDone = time.Time{}, false
	}
	switch request = membership.Replacing(request, replaces(f)); {
	case !reflect.DeepEqual(f.Release.Request, request):
		return nil, Submit{Request: request}
	case f.Release.Result == nil:
		return nil, wait
	}
	return f.Release.Result, nil
}

// leave asks for the pool to be taken out. Where another binding has it, that binding's entry is none of our business.
func leave(f *Facts, d *Decision) (*membership.Result, Action) {
	var request membership.Leave
	if f.Pool == nil || f.Pool.Claim() == nil || f.Pool.HeldBy(f.Binding.Name) || outlivedByScaler(f) {
		request.Pool, request.AtOnce = f.PoolID(), len(f.FrozenBy) > 0 && f.frozen()
	}
	return submit(f, d, request)
}

func withdraw(f *Facts) Action {
	if !f.Release.Submitted {
		return nil
	}
	return Withdraw{}
}

// detach stops all work for the binding, and leaves its scaler as it is.
func detach(f *Facts, d *Decision) Action {
	if d.ForgetGroup = true; !f.Release.Submitted {
		return nil
	}
	return Detach{}
}

func profile(f *Facts) membership.Profile {
	return membership.Profile{
		Name: f.Binding.ProfileName(), Required: f.Binding.Spec.ProfileRef != nil, Since: f.Binding.CreationTimestamp.Time,
		InstalledWith: f.Binding.Status.InstalledWith,
	}
}

// checkWithRelease asks whether the scaler would take an unclaimed pool.
func checkWithRelease(f *Facts, d *Decision) (*membership.Result, Action) {
	if f.External {
		// That scaler may know the pool already.
		return &membership.Result{Known: f.group.Reading.State != nil}, refuse(f, d, validatePool(f))
	}
	refusal, _, next := checkJoinToken(f, d)
	if next != nil {
		return nil, next
	}
	unfit := validatePool(f)
	// The scaler may still have a marked pool from an earlier binding, which only the release's answer shows.
	if !f.Pool.Marked() {
		unfit = cmp.Or(refusal, unfit)
	}
	if next := refuse(f, d, unfit); next != nil {
		return nil, next
	}
	entry, next := buildEntry(f, d)
	if next != nil {
		return nil, next
	}
	check := membership.Check{
		Pool: identity(f), Profile: profile(f), Marked: f.Pool.Marked(), Blocked: entry.blocked() || refusal != nil,
	}
	if entry.Known {
		check.Pool = entry.Pool
	}
	result, next := submit(f, d, check)
	if next == nil && refusal != nil {
		return nil, d.waitFor(v1alpha1.ConditionBound, refusal)
	}
	return result, next
}

// leaveIfFrozen comes early, since scaling must stop even while the pool cannot be written to.
func leaveIfFrozen(f *Facts, d *Decision) Action {
	if d.held && f.frozen() {
		if _, next := leave(f, d); next != wait {
			return next
		}
		// A fleet's freeze would wait behind thousands of writes that only name the new layer.
		d.silent = d.silent || len(f.FrozenBy) > 0 && f.Failure == nil
	}
	return nil
}

// orKeepEntry sees to it that a failure to write the pool does not keep a lower maximum from the scaler.
func orKeepEntry(s step) step {
	return func(f *Facts, d *Decision) Action {
		next := s(f, d)
		if next == nil || f.Failure == nil || apierrors.IsConflict(f.Failure) || f.frozen() {
			return next
		}
		d.status.MinReplicas, d.status.MaxReplicas = f.Binding.Status.MinReplicas, f.Binding.Status.MaxReplicas
		result, next := submit(f, d, membership.Keep{
			Pool: identity(f), Profile: profile(f), Blocked: true, Max: cmp.Or(maximum(f, d), f.spec.MaxReplicas),
		})
		if result != nil {
			d.reportBounds((*infra.Limits)(result.Bounds))
		}
		return cmp.Or(next, wait)
	}
}

func joinOrFreeze(f *Facts, d *Decision) Action {
	if !f.frozen() {
		return join(f, d)
	}
	stopped, waiting, next := stopScaler(f, d)
	if stopped {
		waiting = whyFrozen(f)
	}
	d.fail(v1alpha1.ConditionScalerReady, waiting)
	return next
}

// join gives the scaler the pool's entry. Without one, the pool keeps its last good entry.
func join(f *Facts, d *Decision) Action {
	if g := &f.group; g.Reading.Gone() || g.unrecorded && !slices.Contains(scaledObjects(f), g.Ref) {
		d.fail(v1alpha1.ConditionScalerReady, sizeUnknown(f, d))
		d.status.Scaler = nil
		_, next := leave(f, d)
		return next
	}
	entry, next := buildEntry(f, d)
	if next != nil {
		return next
	}
	refusal, warning, next := checkJoinToken(f, d)
	if next != nil {
		return next
	}
	objection := cmp.Or(refusal, boundsRequired(f), entry.Objection)
	d.fail(v1alpha1.ConditionScalerReady, objection)
	var request membership.Request = membership.Keep{
		Pool: identity(f), Profile: profile(f), Max: maximum(f, d), Blocked: entry.blocked() || objection != nil,
	}
	joins := d.published && objection == nil
	if joins {
		if next := confirmClaim(f, d); next != nil {
			return next
		}
		request = membership.Join{Pool: entry.Pool, Profile: profile(f), Max: maximum(f, d)}
	}
	result, next := submit(f, d, request)
	if next != nil {
		return next
	}
	d.scalerUpdated = joins && result.Problem == nil
	// What is deployed says nothing of a changed spec until its entry has been worked out.
	_, judged := d.outcomes[v1alpha1.ConditionCapacityPublished]
	if objection == nil && (judged || result.Problem != nil && result.Problem.Reason != v1alpha1.ReasonPending) {
		reportScaler(f, d, result, problem.Join(warning, entry.Notice))
	}
	followScaler(f, d, result)
	return followLinkedGroup(f, d, &result.Health)
}

// leaveScaler takes the pool out of the release. Until the scaler has forgotten it, that comes to wait, with what it is
// waiting for if that is known.
func leaveScaler(f *Facts, d *Decision) (*problem.Problem, Action) {
	result, next := leave(f, d)
	switch {
	case next != nil:
		return nil, next
	case result.Problem != nil:
		d.Timers.scalerStopped = time.Time{}
		return result.Problem, wait
	}
	d.status.Scaler, d.scalerUpdated = nil, true
	if d.Timers.scalerStopped.IsZero() {
		d.Timers.scalerStopped, d.Timers.uncordoned = f.Now, false
	}
	return nil, nil
}

// stopScaler is leaveScaler, and then uncordons the nodes that the scaler was in the middle of removing.
func stopScaler(f *Facts, d *Decision) (stopped bool, waiting *problem.Problem, next Action) {
	if waiting, next = leaveScaler(f, d); next != nil {
		return false, waiting, next
	}
	if next = uncordonNodes(f, d); next != nil {
		return false, nil, next
	}
	stopped, waiting = cordonsKnown(f, d)
	return stopped, waiting, nil
}
