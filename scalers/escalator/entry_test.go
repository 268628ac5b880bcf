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

// cluster has one node in the pool's group, with some pods.
type cluster struct {
	others []*corev1.Node
	pods   []corev1.Pod
}

func (c *cluster) Nodes() (own, others []*corev1.Node, err error) {
	return []*corev1.Node{{}}, c.others, nil
}

func (c *cluster) Pods(context.Context, string) ([]corev1.Pod, error) { return c.pods, nil }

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
		workload = &cluster{}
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

	It("needs a label", func() {
		candidate.Capacity.Labels = nil
		Expect(refusal()).To(say(v1alpha1.ReasonNodeLabelRequired, "spec.escalator.nodeLabel"))
	})
})
