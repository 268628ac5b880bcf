package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/plugin/plan"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A fleet's plan", func() {
	edited := []plan.Object{{Kind: plan.ClusterProfileKind, Name: "prod", Edit: plan.Edited, Matched: 1000}}
	note := []plan.Note{{Cluster: "a/eu", Reason: "ClusterUnreachable", Message: "no answer"}}

	It("is short for 1,000 clusters, unless details are asked for", func() {
		made := &plan.Plan{Fleet: &plan.Fleet{Objects: edited, Unknown: note}}
		for i := range 999 {
			name, stage := fmt.Sprint("b/c", i), map[bool]string{true: "canary", false: "(rest)"}[i == 0]
			made.Changes = append(made.Changes, plan.Change{Kind: "HelmRelease", Name: name, Before: 1, After: 2})
			made.Fleet.Scalers = append(made.Fleet.Scalers, plan.Scaler{
				Cluster: name, Scaler: "escalator", Action: plan.Restart, Causes: []string{"escalator.image"},
				Rollout: "prod", Stage: stage,
			})
		}
		printed := func(details bool) string {
			streams, _, out, _ := genericiooptions.NewTestIOStreams()
			Expect((&session{IOStreams: streams}).printSummary(made, details)).To(Succeed())
			return out.String()
		}
		Expect(printed(false)).To(Equal(`ClusterScalerProfile prod is edited, and selects 1000 Clusters

Scalers
    1 restarted in stage canary of prod, for a change of escalator.image
        b/c0 escalator
  998 restarted in stage (rest) of prod, for a change of escalator.image
        b/c1 escalator
        b/c2 escalator
        b/c3 escalator
        b/c4 escalator
        b/c5 escalator
        and 993 more

Clusters
    1 unknown, with ClusterUnreachable
        a/eu: no answer

999 changes. --details shows each, and -n keeps to one namespace.
`))
		Expect(printed(true)).To(And(ContainSubstring("b/c998 escalator\n"), ContainSubstring("planned: HelmRelease b/c998")))
	})

	DescribeTable("exits", func(fleet plan.Fleet, allowUnknown bool, code int) {
		Expect(exitCode(&plan.Plan{Fleet: &fleet}, allowUnknown)).To(Equal(code))
	},
		Entry("with 0 for an edit that has no effect", plan.Fleet{Objects: edited}, false, 0),
		Entry("with 2 for an unknown cluster", plan.Fleet{Unknown: note}, false, 2),
		Entry("with 1 if that is allowed", plan.Fleet{Unknown: note}, true, 1),
		Entry("with 1 for an edit that a pause holds up", plan.Fleet{Objects: edited, Paused: note}, false, 1),
		Entry("with 0 for a pause and no edit", plan.Fleet{Paused: note}, false, 0),
		Entry("with 2 for a pool that the set cannot bind",
			plan.Fleet{Pools: []plan.Pool{{Action: plan.Refused, Reason: v1alpha1.ReasonInvalidAnnotation}}}, true, 2),
	)
})

// lister answers each list from text, or with an error.
type lister struct {
	client.Reader
	err error
}

func (l lister) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	text := `items:
- metadata: {name: prod}
  status:
    matchedClusters: 40
    conditions: [{type: Ready, reason: RolloutHalted, message: a/eu did not come back}]
    rollout:
      stage: canary
      stages: [{name: canary, clusters: 3, updating: 1, failed: 1, passedOver: 1},
        {name: (rest), clusters: 37, waiting: 37}]
      inFlight: [{cluster: a/ap}]
      failed: [{cluster: a/eu, reason: ScalerStarting, message: no such image}]
      passedOver: [{cluster: a/us, reason: ClusterUnreachable}]
- metadata: {name: dev}`
	if _, sets := into.(*v1alpha1.ScalerBindingSetList); sets {
		text = `items:
- metadata: {name: workers}
  status: {matched: 120, ready: 119, stalled: 1, conditions: [{type: Ready, reason: PoolsNotReady}],
    notReady: [{namespace: a, kind: MachinePool, name: gpu, reason: BoundsOutOfRange, message: too high}]}`
	}
	if l.err != nil {
		return l.err
	}
	return yaml.Unmarshal([]byte(text), into)
}

var _ = Describe("A fleet's status", func() {
	var bindings []v1alpha1.ScalerBinding
	BeforeEach(func() {
		bindings = nil
		Expect(yaml.Unmarshal([]byte(`[{metadata: {name: web, labels: {scalerbinding.dev/set: workers}},
spec: {scaler: escalator}, status: {profiles: [ClusterScalerProfile/prod, ScalerProfile/default],
rollout: {state: Waiting, profile: prod, stage: (rest)}}}]`), &bindings)).To(Succeed())
	})

	It("shows the sets and the rollouts that a namespace's bindings follow", func(ctx context.Context) {
		p := &page{}
		p.fleet(suite.Must(readFleet(ctx, lister{}, bindings, false)))
		Expect(p.String()).To(Equal(`ScalerBindingSet workers   119 of 120 pools Ready, 1 stalled   PoolsNotReady
  MachinePool a/gpu: BoundsOutOfRange
    too high

ClusterScalerProfile prod   40 Clusters   RolloutHalted
  a/eu did not come back
▶ canary   0 of 3 updated, 1 updating, 1 failed, 1 passed over
  (rest)   0 of 37 updated, 37 waiting
  In flight: a/ap
  Failed: a/eu: ScalerStarting
    no such image
  Passed over: a/us: ClusterUnreachable

`))
		Expect(readFleet(ctx, lister{}, nil, true)).To(HaveField("ClusterProfiles", HaveLen(2)))
	})

	It("shows a binding's layers, and that a change waits", func() {
		p := &page{}
		p.tree(bindings)
		bindings[0].Status.Headroom = &v1alpha1.HeadroomStatus{Wanted: 2, Ready: 1, Message: "at the maximum"}
		p.details(&bindings[0])
		Expect(p.String()).To(And(ContainSubstring("escalator (a change waits in stage (rest) of prod)\n"),
			MatchRegexp(`Headroom: +1 of 2 nodes ready: at the maximum\n`),
			MatchRegexp(`Layers: +ClusterScalerProfile/prod, ScalerProfile/default\nRollout: +a change waits`)))
	})

	DescribeTable("is a List of bindings all the same", func(ctx context.Context, err error, more ...string) {
		var fields map[string]json.RawMessage
		text := suite.Must(json.Marshal(suite.Must(readFleet(ctx, lister{err: err}, bindings, true))))
		Expect(json.Unmarshal(text, &fields)).To(Succeed())
		Expect(strings.Count(string(fields["items"]), `"kind":"ScalerBinding"`)).To(Equal(1))
		for _, name := range append(more, "apiVersion", "kind", "metadata", "items") {
			Expect(fields).To(HaveKey(name))
			delete(fields, name)
		}
		Expect(fields).To(BeEmpty())
	},
		Entry("for an admin", nil, "sets", "clusterProfiles"),
		Entry("without the CRDs", &meta.NoKindMatchError{}),
		Entry("without the rights", apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")), "unseen"),
	)
})
