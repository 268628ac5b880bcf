package plan

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// newPart is of a canary, under one ClusterScalerProfile.
func newPart(spec v1alpha1.ClusterScalerProfileSpec) *part {
	n := namespaces{}.of("a")
	n.clusters["eu"], _ = clusterWithPool("a", "eu")
	layer := &v1alpha1.ClusterScalerProfile{ObjectMeta: metav1.ObjectMeta{Name: "prod"}, Spec: spec}
	return &part{namespace: n, cluster: "eu", layers: []*v1alpha1.ClusterScalerProfile{layer}}
}

func TestScalers(t *testing.T) {
	const (
		live     = "{args: [a], record: {pools: [web], profile: {x: 1}, admin: {x: 1}}}"
		layer    = "{args: [b], record: {pools: [web], profile: {x: 2}, admin: {x: 2}}}"
		newPools = "{args: [b], record: {pools: [gpu], profile: {x: 1}, admin: {x: 1}}}"
	)
	atOnce := func(action ScalerAction, causes ...string) Scaler {
		return Scaler{Cluster: "a/eu", Scaler: "escalator", Action: action, Causes: causes}
	}
	staged := func(action ScalerAction, cause string) Scaler {
		scaler := atOnce(action, cause)
		scaler.Rollout, scaler.Stage = "prod", "canary"
		return scaler
	}
	for name, test := range map[string]struct {
		before, after string
		ungoverned    bool
		want          []Scaler
	}{
		"a first pool":            {after: layer, want: []Scaler{atOnce(Install)}},
		"a freeze of every pool":  {before: live, want: []Scaler{atOnce(Uninstall)}},
		"a layer":                 {before: live, after: layer, want: []Scaler{staged(Restart, "x")}},
		"a layer with no rollout": {before: live, after: layer, ungoverned: true, want: []Scaler{atOnce(Restart, "x")}},
		"the pools":               {before: live, after: newPools, want: []Scaler{atOnce(Restart, "pools")}},
		"the pools and a layer": {
			before: live, after: "{args: [b], record: {pools: [gpu], profile: {x: 2}, admin: {x: 2}}}",
			want: []Scaler{atOnce(Restart, "pools"), staged(Restart, "x")},
		},
		"the namespace's profile": {
			before: live, after: "{args: [b], record: {pools: [web], profile: {x: 2}, admin: {x: 1}}}",
			want: []Scaler{atOnce(Restart, "x")},
		},
		"a layer that the namespace's profile overrides": {
			before: live, after: "{args: [a], record: {pools: [web], profile: {x: 1}, admin: {x: 2}}}",
		},
		"a Service for metrics": {
			before: live, after: "{args: [a], metrics: {x: 1}, record: {pools: [web], profile: {x: 2}, admin: {x: 2}}}",
			want: []Scaler{staged(Update, "x")},
		},
		"a rotated Secret": {
			before: live, after: "{args: [a], runtime: {x: 1}, record: {pools: [web], profile: {x: 1}, admin: {x: 1}}}",
			want: []Scaler{atOnce(Restart, "runtime.x")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var spec v1alpha1.ClusterScalerProfileSpec
			if !test.ungoverned {
				spec.Rollout = &v1alpha1.Rollout{
					Stages: []v1alpha1.RolloutStage{{Name: "canary", ClusterSelector: selecting("prod")}},
				}
			}
			release := recorded{Change: Change{Kind: "HelmRelease"}, release: "a/eu/escalator"}
			g.Expect(yaml.Unmarshal([]byte(test.before), &release.Before)).To(Succeed())
			g.Expect(yaml.Unmarshal([]byte(test.after), &release.After)).To(Succeed())
			one := newPart(spec)
			g.Expect(one.fill(nil, []recorded{release})).To(Succeed())
			g.Expect(one.Scalers).To(Equal(test.want))
			want, _ := json.Marshal(release.Change)
			g.Expect(json.Marshal(one.Changes[0])).To(MatchJSON(want))
		})
	}
}

func TestFreezesAndNotes(t *testing.T) {
	for name, test := range map[string]struct {
		// The binding says reason in the dry run, and was now.
		reason, now                string
		stopped, unknown, unusable bool
		refused                    bool
	}{
		"frozen":                  {reason: v1alpha1.ReasonFrozen, stopped: true},
		"cannot be frozen":        {reason: v1alpha1.ReasonNotFrozen},
		"suspended":               {reason: v1alpha1.ReasonSuspended},
		"unreachable":             {reason: v1alpha1.ReasonClusterUnreachable, unknown: true},
		"unreachable as before":   {reason: "ClusterUnreachable", now: "ClusterUnreachable", unknown: true},
		"a missing key":           {reason: v1alpha1.ReasonInvalidProfile, unusable: true, refused: true},
		"a missing key as before": {reason: "InvalidProfile", now: "InvalidProfile", unusable: true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			one := newPart(v1alpha1.ClusterScalerProfileSpec{Profile: v1alpha1.ScalerProfileSpec{Freeze: true}})
			b := v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "web"}}
			b.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: "False", Reason: test.reason}}
			if test.reason == v1alpha1.ReasonNotFrozen {
				b.Status.Conditions[0].Status = "True"
			}
			one.namespace.reasons["web"] = test.now
			g.Expect(one.fill([]v1alpha1.ScalerBinding{b}, nil)).To(Succeed())
			want := Freeze{Binding: "a/web", Stopped: test.stopped}
			if !test.stopped {
				want.Reason = test.reason
			}
			g.Expect(one.Freezes).To(ConsistOf(want))
			unknown, unusable := len(one.Unknown) > 0, len(one.Unusable) > 0
			g.Expect(unknown).To(Equal(test.unknown))
			g.Expect(unusable).To(Equal(test.unusable))
			g.Expect(len(one.Verdicts) > 0 && one.Verdicts[0].Refused).To(Equal(test.refused))
		})
	}
}
