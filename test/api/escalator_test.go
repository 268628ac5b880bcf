package api

import (
	"encoding/json"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/escalator"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

type emptyCluster struct{ scalers.Workload }

func (emptyCluster) Nodes() (own, others []*corev1.Node, err error) { return nil, nil, nil }

// anyEscalatorOptions draws values on both sides of every rule and default.
func anyEscalatorOptions(t *rapid.T) *v1alpha1.EscalatorOptions {
	number := func(values ...int32) *int32 {
		if !rapid.Bool().Draw(t, "set") {
			return nil
		}
		return new(rapid.SampledFrom(values).Draw(t, "number"))
	}
	period := func(values ...v1alpha1.Duration) v1alpha1.Duration {
		return rapid.SampledFrom(append([]v1alpha1.Duration{"", "", "", "0s"}, values...)).Draw(t, "period")
	}
	return &v1alpha1.EscalatorOptions{
		NodeLabel: &v1alpha1.NodeLabel{
			Key: "pool", Value: rapid.SampledFrom([]v1alpha1.LabelValue{"a", "true", "1", ""}).Draw(t, "value"),
		},
		TaintLowerThreshold: number(1, 39, 40, 0), TaintUpperThreshold: number(11, 69, 10, 70),
		ScaleUpThreshold:    number(41, 150, 40),
		SlowNodeRemovalRate: number(0, 5, 6, -1), FastNodeRemovalRate: number(2, 9, 1),
		SoftDeleteGracePeriod: period("1ms", "599s", "600s"), HardDeleteGracePeriod: period("1m1s", "1.5h", "60s"),
		ScaleUpCoolDownPeriod: period("1s"),
	}
}

var _ = It("Every escalator spec that the API accepts renders a configuration that meets escalator's rules", func() {
	var accepted, refused int
	suite.ForAll(func(t *rapid.T, g Gomega) {
		binding := &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "default"},
			Spec: v1alpha1.ScalerBindingSpec{
				PoolRef: v1alpha1.PoolReference{Name: "web"}, Scaler: v1alpha1.ScalerEscalator, Escalator: anyEscalatorOptions(t),
			}}
		err := server.Create(ctx, binding, client.DryRunAll)
		if apierrors.IsInvalid(err) {
			refused++
			return
		}
		g.Expect(err).NotTo(HaveOccurred())
		accepted++
		place, err := escalator.Scaler{}.BuildEntry(ctx, scalers.Candidate{
			Pool: scalers.Pool{Binding: binding.Name, Min: 3, Max: 3, Group: scalers.Group{Name: "default"}},
			Spec: &binding.Spec, Capacity: &v1alpha1.Capacity{}, Workload: emptyCluster{},
		})
		g.Expect(err).NotTo(HaveOccurred())
		rendering, err := escalator.Scaler{}.Render(scalers.Release{Pools: []scalers.Pool{place.Pool}})
		g.Expect(err).NotTo(HaveOccurred())

		var config map[string][]map[string]any
		g.Expect(json.Unmarshal([]byte(rendering.Values.Config), &config)).To(Succeed())
		g.Expect(config["node_groups"]).To(HaveLen(1))
		group := config["node_groups"][0]
		period := func(key string) time.Duration {
			parsed, err := time.ParseDuration(fmt.Sprint(group[key]))
			g.Expect(err).NotTo(HaveOccurred())
			return parsed
		}
		for _, key := range []string{"name", "label_key", "label_value", "cloud_provider_group_name"} {
			g.Expect(group[key]).To(And(BeAssignableToTypeOf(""), Not(BeEmpty())), key)
		}
		g.Expect(group["name"]).NotTo(Equal("default"), "that name counts other pods")
		g.Expect([]any{group["min_nodes"], group["max_nodes"]}).To(HaveEach(BeZero()))
		g.Expect(group["taint_lower_capacity_threshold_percent"]).To(BeNumerically(">", 0))
		g.Expect(group["taint_upper_capacity_threshold_percent"]).To(And(
			BeNumerically(">", group["taint_lower_capacity_threshold_percent"]),
			BeNumerically("<", group["scale_up_threshold_percent"])))
		g.Expect(group["slow_node_removal_rate"]).To(BeNumerically("<=", group["fast_node_removal_rate"]))
		g.Expect(period("soft_delete_grace_period")).
			To(And(BeNumerically(">", 0), BeNumerically("<", period("hard_delete_grace_period"))))
		g.Expect(period("scale_up_cool_down_period")).To(BeNumerically(">", 0))
	})
	Expect([]int{accepted, refused}).To(HaveEach(BeNumerically(">", 50)), "the cases must fall on both sides")
})

var _ = DescribeTable("A binding for another scaler is judged", func(spec, refusal string) {
	judge("ScalerBinding", "poolRef: {name: web}, "+spec, refusal)
},
	Entry(nil, "scaler: escalator, freeze: true", ""),
	Entry(nil, "scaler: escalator, escalator: {taintLowerThreshold: 40}", "below taintUpperThreshold (40 unless set)"),
	Entry(nil, "scaler: escalator, maxReplicas: 5", "follows the group's own limits"),
	Entry(nil, "scaler: escalator, mode: Cloud", "only for the scaler cluster-autoscaler"),
	Entry(nil, "scaler: cluster-autoscaler, escalator: {}", "only for the scaler escalator"),
	Entry(nil, "scaler: cluster-autoscaler, spot: {import: true}", "no other scaler takes one"),
	Entry(nil,
		"scaler: spot, spot: {virtualNodeGroupID: ols-1, import: false}, capacity: {labels: {a: b}}, maxReplicas: 5", ""),
	Entry(nil, "scaler: spot", "needs a spot block"),
	Entry(nil, "scaler: spot, spot: {import: false}", "either virtualNodeGroupID or import"),
	Entry(nil, "scaler: spot, spot: {virtualNodeGroupID: ols-1, import: true}", "either virtualNodeGroupID or import"),
	Entry(nil, "scaler: spot, spot: {import: true}, freeze: true", "remove freeze"),
	Entry(nil, "scaler: spot, spot: {import: true}, capacity: {resources: {cpu: 1}}", "capacity.resources"),
)
