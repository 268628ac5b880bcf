package escalator

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// cluster has some pods on each node in the pool's group.
type cluster struct {
	own, others []*corev1.Node
	pods        []corev1.Pod
}

func (c *cluster) Nodes() (own, others []*corev1.Node, err error) {
	return c.own, c.others, nil
}

func (c *cluster) Pods(context.Context, string) ([]corev1.Pod, error) { return c.pods, nil }

func nodeOf(name, pool string, ready corev1.ConditionStatus) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"pool": pool}},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
	}
}

var _ = Describe("A pool's entry", func() {
	var candidate scalers.Candidate
	var workload *cluster
	build := func() (scalers.Entry, error) { return Scaler{}.BuildEntry(context.Background(), candidate) }
	refusal := func() error {
		_, err := build()
		return err
	}
	deployedWith := func(value v1alpha1.LabelValue) *scalers.Pool {
		return &scalers.Pool{Escalator: &v1alpha1.EscalatorOptions{NodeLabel: &v1alpha1.NodeLabel{Key: "pool", Value: value}}}
	}
	BeforeEach(func() {
		workload = &cluster{own: []*corev1.Node{nodeOf("first", "web", corev1.ConditionTrue)}}
		Expect(yaml.UnmarshalStrict([]byte(`
- {metadata: {name: selects}, spec: {nodeSelector: {pool: web}}}
- {metadata: {name: daemon, ownerReferences: [{kind: DaemonSet}]}}
- {metadata: {name: static, annotations: {kubernetes.io/config.mirror: ""}}}
- metadata: {name: affine}
  spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
    {matchExpressions: [{key: pool, operator: In, values: [web]}]}]}}}}
- {metadata: {namespace: default, name: stray}}`), &workload.pods)).To(Succeed())
		candidate = scalers.Candidate{
			Spec: &v1alpha1.ScalerBindingSpec{Escalator: &v1alpha1.EscalatorOptions{}}, Workload: workload,
			Capacity: &v1alpha1.Capacity{Labels: map[string]string{"pool": "web"}},
		}
		candidate.Capacity.Sources.Labels = map[string]v1alpha1.Source{"pool": v1alpha1.SourceInfrastructure}
	})

	It("is refused for just the pods that escalator would not count", func() {
		Expect(refusal()).To(say(v1alpha1.ReasonUncountedPods, "the nodes of default/stray for empty"))
	})

	It("has the pool's only label, if uncounted pods are allowed", func() {
		candidate.Spec.Escalator.AllowUncountedPods = true
		Expect(suite.Must(build()).Pool.Escalator.NodeLabel).To(Equal(&v1alpha1.NodeLabel{Key: "pool", Value: "web"}))
	})

	It("is refused even then, if a node outside the group has the label", func() {
		candidate.Spec.Escalator.AllowUncountedPods = true
		workload.others = []*corev1.Node{
			{ObjectMeta: metav1.ObjectMeta{Name: "control-plane", Labels: map[string]string{"pool": "web"}}}, {},
		}
		Expect(refusal()).To(say(v1alpha1.ReasonUncountedPods, "outside the pool's group (control-plane)"))
	})

	It("has only a notice of such pods once it is deployed with the same label", func() {
		candidate.Deployed = deployedWith("web")
		Expect(suite.Must(build()).Notice).To(say(v1alpha1.ReasonUncountedPods, "default/stray"))
		candidate.Deployed = deployedWith("old")
		Expect(refusal()).To(say(v1alpha1.ReasonUncountedPods, "default/stray"))
	})

	It("is refused while a Ready node of the pool lacks the label, and only warned of that once deployed", func() {
		workload.pods, workload.own = nil, append(workload.own, nodeOf("joining", "", corev1.ConditionFalse))
		Expect(build()).To(HaveField("Notice", BeNil()))
		workload.own = append(workload.own, nodeOf("second", "wbe", corev1.ConditionTrue))
		Expect(refusal()).To(say(v1alpha1.ReasonNodeLabelRequired, "pool=web is not on the pool's nodes second,"))
		candidate.Deployed = deployedWith("web")
		Expect(suite.Must(build()).Notice).To(say(v1alpha1.ReasonNodeLabelRequired, "nodes second,"))
	})

	It("has both notices when the label is missing and pods are uncounted", func() {
		candidate.Deployed, workload.own[0].Labels = deployedWith("web"), nil
		Expect(suite.Must(build()).Notice).To(say(v1alpha1.ReasonUncountedPods, "NodeLabelRequired: "))
	})

	Context("with no Ready node", func() {
		BeforeEach(func() {
			workload.own = nil
			candidate.Spec.Escalator.NodeLabel = &v1alpha1.NodeLabel{Key: "pool", Value: "web"}
		})

		It("has no remark if the pool's settings give the label", func() {
			Expect(build()).To(And(HaveField("Notice", BeNil()), HaveField("Notes", BeEmpty())))
		})

		It("is refused if they give it another value, and only warned of that once deployed", func() {
			candidate.Capacity.Labels["pool"] = "batch"
			Expect(refusal()).To(say(v1alpha1.ReasonNodeLabelRequired, "give its nodes pool=batch"))
			candidate.Deployed = deployedWith("web")
			Expect(suite.Must(build()).Notice).To(say(v1alpha1.ReasonNodeLabelRequired, "give its nodes pool=batch"))
		})

		It("is warned if they give only other labels", func() {
			candidate.Spec.Escalator.NodeLabel.Key = "pol"
			Expect(suite.Must(build()).Notice).To(say(v1alpha1.ReasonNodeLabelRequired, "pol=web"))
		})

		It("has a note if they give none", func() {
			candidate.Capacity.Labels = nil
			Expect(build()).To(And(HaveField("Notice", BeNil()), HaveField("Notes", ConsistOf(ContainSubstring("pool=web")))))
		})
	})

	It("needs a label", func() {
		candidate.Capacity.Labels = nil
		Expect(refusal()).To(say(v1alpha1.ReasonNodeLabelRequired, "spec.escalator.nodeLabel"))
	})
})
