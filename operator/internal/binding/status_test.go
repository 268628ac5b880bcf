package binding

import (
	"time"

	"github.com/onsi/ginkgo/v2" // Its Entry and Report would clash with this package's.
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

var _ = ginkgo.Describe("Status", func() {
	var status *v1alpha1.ScalerBindingStatus
	// summary gives Ready's status and reason, and which of kstatus's conditions is present.
	summary := func() string {
		ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		text := string(ready.Status) + " " + ready.Reason
		for _, kind := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
			if meta.FindStatusCondition(status.Conditions, kind) != nil {
				text += " " + kind
			}
		}
		return text
	}
	ginkgo.BeforeEach(func() {
		status = &v1alpha1.ScalerBindingStatus{}
		all := map[string]outcome{}
		for _, part := range Conditions {
			all[part] = outcome{ok: true, reason: v1alpha1.ReasonNotNeeded}
		}
		applyOutcomes(status, all, 1, time.Now())
	})

	ginkgo.DescribeTable("after a Ready binding", func(outcomes map[string]outcome, generation int, expected string) {
		applyOutcomes(status, outcomes, int64(generation), time.Now())
		Expect(summary()).To(Equal(expected))
	},
		ginkgo.Entry("stands while nothing is known, as after a restart", nil, 1, "True Ready"),
		ginkgo.Entry("is pending once the spec has changed", nil, 2, "False Pending Reconciling"),
		ginkgo.Entry("has the first failure's reason", map[string]outcome{
			"ScalerReady": {reason: "ScalerStale"}, "ReplicasSynced": {reason: "CompetingWriter"}}, 1,
			"False ScalerStale Reconciling"),
		ginkgo.Entry("prefers a cause to a wait", map[string]outcome{
			"ScalerReady": {reason: "Pending"}, "CapacityPublished": {reason: "UnknownMachineType"}}, 1,
			"False UnknownMachineType Stalled"),
		ginkgo.Entry("is neither working nor stuck when frozen",
			map[string]outcome{"ScalerReady": {reason: "Frozen"}}, 1, "False Frozen"),
		ginkgo.Entry("passes a notice on",
			map[string]outcome{"ScalerReady": {ok: true, reason: "BackingOff"}}, 1, "True BackingOff"),
		ginkgo.Entry("passes on a notice with any reason",
			map[string]outcome{"CapacityPublished": {ok: true, reason: "Other"}}, 1, "True Other"),
		ginkgo.Entry("leaves a partly published capacity to its own condition",
			map[string]outcome{"CapacityPublished": {ok: true, reason: "PartlyPublished"}}, 1, "True Ready"),
	)

	ginkgo.It("claims nothing about a pool that is not bound", func() {
		applyOutcomes(status, map[string]outcome{"Bound": {reason: "PoolNotFound"}}, 1, time.Now())
		Expect(meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionScalerReady)).To(BeFalse())
	})
})

var _ = ginkgo.DescribeTable("Bounds can only narrow limits of 2 and 10", func(minimum, maximum *int32, low, high int) {
	Expect(narrow(infra.Limits{Min: 2, Max: 10}, &v1alpha1.ScalerBindingSpec{MinReplicas: minimum, MaxReplicas: maximum})).
		To(HaveValue(Equal(infra.Limits{Min: int32(low), Max: int32(high)})))
},
	ginkgo.Entry("unset", nil, nil, 2, 10),
	ginkgo.Entry("inside", ptr.To[int32](3), ptr.To[int32](5), 3, 5),
	ginkgo.Entry("wider", ptr.To[int32](0), ptr.To[int32](99), 2, 10),
	ginkgo.Entry("a minimum above them", ptr.To[int32](50), nil, 10, 10),
	ginkgo.Entry("a maximum below them", nil, ptr.To[int32](1), 2, 2),
)

var _ = ginkgo.Describe("Another writer of spec.replicas", func() {
	var r *writerConflicts
	wrote := func(values ...string) {
		r = &writerConflicts{}
		for _, value := range values {
			r.suspects = append(r.suspects, ForeignWrite{field: "spec.replicas", value: value, manager: "tool", at: time.Now()})
		}
		r.checkReplicas(7, time.Now().Add(time.Second), time.Minute)
	}

	ginkgo.It("competes when it keeps coming back to one wrong value, until it has been quiet", func() {
		wrote("2", "7", "2", "7", "2")
		Expect(r.competitor(time.Now(), time.Hour)).To(HaveValue(Equal(r.reverts[2])))
		age := func(minutes ...int) {
			for i := range r.reverts {
				r.reverts[i].at = time.Now().Add(-time.Duration(minutes[i]) * time.Minute)
			}
		}
		age(25, 15, 7)
		Expect(r.competitor(time.Now(), 5*time.Minute)).NotTo(BeNil(), "it has a pace of its own")
		age(9, 8, 7)
		Expect(r.competitor(time.Now(), 5*time.Minute)).To(BeNil())
	})

	ginkgo.It("does not when it writes the group's size, or trails a busy scaler", func() {
		wrote("7", "7", "7", "4", "5", "6")
		Expect(r.competitor(time.Now(), time.Hour)).To(BeNil())
	})
})
