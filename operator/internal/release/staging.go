package release

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/operator/internal/profile"
	rollouts "github.com/scalerbinding/scalerbinding/operator/internal/rollout"
)

// A change of the ClusterScalerProfiles, or of the operator, waits for the cluster's turn. This file chooses between
// the layers that are wanted and those that the scaler has, trial.go judges a change that has gone out, and upgrade.go
// holds back what a new operator would render.

// Staging is a release's part in a rollout. It is stored in the revision that it is about, so no crash parts the two.
type Staging struct {
	// Good is what to return to. While there is no Trial, it is what is to run.
	Good   *Good    `json:"good,omitempty"`
	Trial  *Trial   `json:"trial,omitempty"`
	Failed *Failure `json:"failed,omitempty"`
	// Untried is set for a scaler that was installed on earlier layers, until it works.
	Untried bool `json:"untried,omitempty"`
}

// Good is what a scaler worked on.
type Good struct {
	Settings
	Image string `json:"image"`
	// Moved is set if it comes from the record of another location. It is then only compared, and never deployed.
	Moved bool `json:"moved,omitempty"`
}

// Trial is a change that has yet to show that it works.
type Trial struct {
	Target string `json:"target"`
	// Serving are the bindings that the scaler served before. The change is not to blame for any other.
	Serving []string `json:"serving,omitempty"`
	// WorksSince is when the soak began, and Relapses how often that has had to begin again.
	WorksSince *metav1.Time `json:"worksSince,omitempty"`
	Relapses   int          `json:"relapses,omitempty"`
	// Chart is set if a new operator's chart or arguments went out with it, which cannot be undone.
	Chart bool `json:"chart,omitempty"`
	// brief is set for a trial that is not stored, since it has neither a soak nor anything to return to.
	brief bool
}

// Failure is a change that did not work, and is not tried again.
type Failure struct {
	Attempt string `json:"attempt"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Excused is set if the scaler did not work before either.
	Excused bool `json:"excused,omitempty"`
	// Chart is as in the Trial.
	Chart bool `json:"chart,omitempty"`
}

func (s Staging) stored() Staging {
	if s.Trial != nil && s.Trial.brief {
		return Staging{}
	}
	return s
}

// stagingMemory is the part of Memory that is about rollouts.
type stagingMemory struct {
	// staging is read from the first record that is seen, and from then on written to it.
	staging     Staging
	stagingRead bool
	// validHeld and validRolledOut spare those layers their validation.
	validHeld, validRolledOut *v1alpha1.ScalerProfileSpec
	upgrade                   upgrade
	watch                     watch
	said                      *v1alpha1.BindingRollout
}

// pacing is the part of Progress that is about rollouts.
type pacing struct {
	rollouts.Pace
	// target identifies the change, and attempt also all else that could make it work.
	target, attempt string
	wanted          *v1alpha1.ScalerProfileSpec
	// admin is the merge of the ClusterScalerProfiles that was chosen.
	admin *v1alpha1.ScalerProfileSpec
	// unusable says why the wanted layers cannot be had.
	unusable *problem.Problem
	// waits is set if a change waits, and held if that is why earlier layers were chosen.
	waits, held bool
	// fromRecord is set if only the record vouches for those.
	fromRecord bool
	// spurned is set once the earlier layers have turned out to be of no use.
	spurned bool
}

func (p *pacing) governed() bool { return p.Profile != "" }

// paceLayers returns the layers that the scaler is to have now.
func paceLayers(f *Facts, d *Decision, wanted profile.Resolved) (profile.Resolved, Action) {
	if !d.stagingRead && d.record != nil {
		d.staging, d.stagingRead = d.record.Staging, true
	}
	p := &d.pacing
	*p = pacing{
		Pace: rollouts.PaceOf(f.Cluster, f.config.ClusterProfiles, f.Operator), wanted: wanted.Spec, admin: wanted.Admin,
		spurned: p.spurned,
	}
	chosen := wanted
	var next Action
	switch {
	case f.DryRun: // A plan shows what the cluster gets in the end.
	case d.record == nil:
		chosen = layersToInstall(f, d, wanted)
	case p.governed() || d.staging != Staging{} || d.upgrade.waits():
		chosen, next = takeTurn(f, d, wanted)
	}
	p.admin = chosen.Admin
	return chosen, next
}

// layersToInstall keeps a change that is being rolled out, or has failed, from a new scaler until its turn.
func layersToInstall(f *Facts, d *Decision, wanted profile.Resolved) profile.Resolved {
	d.staging, d.stagingRead = Staging{}, false
	if !d.pacing.governed() || d.pacing.spurned {
		return wanted
	}
	earlier, _ := rolledOut(f, d, wanted)
	if earlier = withoutNewLayers(f, d, earlier); same(earlier.Spec, wanted.Spec) {
		return wanted
	}
	d.staging.Untried, d.pacing.held, d.pacing.waits = true, true, true
	return earlier
}

// withoutNewLayers leaves out the profiles that a scaler did not have when it was frozen. Their names came from a
// record, so they must change neither where it runs nor what is copied to it.
func withoutNewLayers(f *Facts, d *Decision, all profile.Resolved) profile.Resolved {
	had, has := sets.New(d.requests.hadLayers()...), sets.New(all.ClusterProfiles...)
	if len(had) == 0 || len(had) == len(has) || !has.IsSuperset(had) {
		return all
	}
	sources := func(spec *v1alpha1.ScalerProfileSpec) *[]any {
		return &[]any{spec.Placement, spec.Namespace, spec.Pod.CABundleRef, f.scaler.Container(spec).Credentials.SecretRef}
	}
	if fewer := all.Only(had.Has); fewer.Problem == nil && same(sources(fewer.Spec), sources(all.Spec)) {
		return fewer
	}
	return all
}

func rolledOut(f *Facts, d *Decision, wanted profile.Resolved) (_ profile.Resolved, found bool) {
	layers := rollouts.RolledOut(f.config.ClusterProfiles)
	if layers == nil {
		return wanted, false
	}
	earlier := wanted.From(layers, d.validRolledOut)
	if earlier.Problem != nil {
		return wanted, false
	}
	d.validRolledOut = earlier.Spec
	return earlier, true
}

func takeTurn(f *Facts, d *Decision, wanted profile.Resolved) (profile.Resolved, Action) {
	p, s := &d.pacing, &d.staging
	if p.target = f.Operator; p.governed() {
		p.target = digest.Of(f.Operator, wanted.Admin)
	}
	p.attempt = digest.Of(p.target, wanted.Spec, p.Retry, p.Deadline)
	if s.Failed != nil && s.Failed.Attempt != p.attempt {
		s.Failed = nil
	}
	// A change that is no longer wanted stays only if it works, and has not simply been undone.
	if s.Trial != nil && !d.onTrial() && (s.Trial.WorksSince == nil || s.Good != nil && same(s.Good.Admin, wanted.Admin)) {
		s.Trial = nil
	}

	held := wanted
	if p.governed() && !d.onTrial() {
		held = heldLayers(f, d, wanted)
	}
	p.waits = !d.onTrial() && (p.held || d.upgrade.waits())
	begins := p.waits && s.Failed == nil && p.unusable == nil && f.workload != nil && d.watch.settled(f, d)
	turn := p.Turn || s.Untried && d.watch.idleFor(f, p.Deadline)
	if !p.governed() {
		// One that has failed keeps its place, so that a bad image reaches no more clusters than there are places.
		if d.KeepsUpgradeTurn = begins || d.onTrial() || s.Failed != nil && !s.Failed.Excused; d.KeepsUpgradeTurn {
			if f.upgradeTurn == nil {
				return held, TakeUpgradeTurn{}
			}
			turn = *f.upgradeTurn
		}
	}
	if !begins || !turn {
		return held, nil
	}
	beginTrial(f, d)
	p.waits, p.held, p.fromRecord = false, false, false
	return wanted, nil
}

func (d *Decision) onTrial() bool {
	return d.staging.Trial != nil && d.staging.Trial.Target == d.pacing.target
}

// running returns what the scaler has, or is to return to. There must be a record.
func (d *Decision) running() *Good {
	if s := &d.staging; s.Good != nil && s.Trial == nil {
		return s.Good
	}
	return &Good{Settings: d.record.Settings, Image: d.found.Image}
}

// heldLayers lays the namespace's profile as it is now over the ClusterScalerProfiles as the scaler has them.
func heldLayers(f *Facts, d *Decision, wanted profile.Resolved) profile.Resolved {
	p, running := &d.pacing, d.running()
	if same(running.Admin, wanted.Admin) {
		return wanted
	}
	held, found := rolledOut(f, d, wanted)
	if fromRecord := !found || !same(held.Admin, running.Admin); fromRecord && !p.spurned && !running.Moved {
		if held = wanted.Over(running.Admin, running.ClusterProfiles, d.validHeld); held.Problem == nil {
			d.validHeld = held.Spec
		}
		p.fromRecord = true
	}
	if same(held.Spec, wanted.Spec) || held.Problem != nil && wanted.Problem != nil {
		p.fromRecord = false
		return wanted
	}
	if p.held, p.unusable = true, wanted.Problem; p.unusable == nil {
		p.unusable = wanted.Departed(running.ClusterProfiles, held.Spec, wanted.Spec)
	}
	return held
}

func beginTrial(f *Facts, d *Decision) {
	s := &d.staging
	trial, good := &Trial{Target: d.pacing.target, Serving: d.watch.serving, Chart: d.upgrade.outdated}, s.Good
	if good == nil {
		good = d.running()
	}
	trial.brief = !d.pacing.governed() && !d.upgrade.pinned
	if trial.brief || len(trial.Serving) == 0 && !s.Untried {
		good = nil
	}
	*s, d.watch = Staging{Good: good, Trial: trial}, watch{troubledSince: f.Now}
}

// spurnHeld reports whether to choose again, without the earlier layers that were chosen.
func spurnHeld(d *Decision, unfit bool) bool {
	again := unfit && d.pacing.held && !d.pacing.spurned
	d.pacing.spurned = d.pacing.spurned || again
	return again
}

// noteMove keeps what a workload cluster's admins may have written from being returned to in the management cluster.
func noteMove(d *Decision) {
	if good := d.staging.Good; good != nil && !good.Moved && d.setup.at != d.recordAt {
		d.staging.Good = &Good{Settings: good.Settings, Moved: true}
	}
}

// onlyRecordNames reports whether nothing but the record asks for a Secret or a ConfigMap, which is then not read. The
// deployed copy stays.
func onlyRecordNames[T any](d *Decision, ref func(*v1alpha1.ScalerProfileSpec) *T) bool {
	return d.pacing.fromRecord && ref(d.setup.spec()) != nil &&
		(d.pacing.wanted == nil || !same(ref(d.setup.spec()), ref(d.pacing.wanted)))
}

// same compares as a record would, which does not tell an empty map from none.
func same[T any](a, b *T) bool {
	return a == b || a != nil && b != nil && digest.Of(a) == digest.Of(b)
}

// patience is how long trouble that is unlikely to pass is given to do so.
func patience(f *Facts, d *Decision) time.Duration { return min(2*f.SyncPeriod, d.pacing.Deadline/2) }

// whyStaged is the log's message for a revision in which the Staging has changed.
func whyStaged(d *Decision) string {
	switch before, after := d.record.Staging, d.staging; {
	case after.Trial != nil && (before.Trial == nil || before.Trial.Target != after.Trial.Target):
		return "Upgraded the release, since it is the cluster's turn"
	case after.Trial == nil && before.Trial != nil && after.Good != nil:
		return "Returned the release to its last good settings, since the new ones did not work or are no longer wanted"
	}
	return "Noted in the release how far it has come in a rollout"
}

// fallbackSettings are the deployed ones, or those to return to if that needs no other keys and no move.
func fallbackSettings(d *Decision) Settings {
	deployed, good := &d.record.Settings, d.running()
	if good.Moved || same(good.Admin, deployed.Admin) || good.Credentials != deployed.Credentials ||
		good.spec().Placement != deployed.spec().Placement || good.spec().Namespace != deployed.spec().Namespace {
		return *deployed
	}
	return good.Settings
}
