package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// surroundings are what a profile's pod and metrics depend on.
type surroundings struct {
	roots    *corev1.ConfigMap
	classes  map[string]*schedulingv1.PriorityClass
	services []corev1.Service
	trusted  bool
}

func specFrom(text string) *v1alpha1.ScalerProfileSpec {
	GinkgoHelper()
	var spec v1alpha1.ScalerProfileSpec
	Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), &spec)).To(Succeed())
	return &spec
}

func (w *world) useProfile(text string) {
	GinkgoHelper()
	w.profiles["default"] = specFrom(text)
}

func warnOf(reason string, words ...string) OmegaMatcher {
	return And(beMet(), HaveField("Health.Notice", beProblem(reason, words...)))
}

func haveNoWarning() OmegaMatcher { return And(beMet(), HaveField("Health.Notice", BeNil())) }

var _ = It("A profile's own NO_PROXY is passed on as it is", func() {
	w.useProfile("pod: {env: [{name: HTTPS_PROXY, value: proxy}, {name: no_proxy, value: .corp}]}")
	w.running(web)
	Expect(w.deployed().Env[1:]).To(Equal(
		[]corev1.EnvVar{{Name: "HTTPS_PROXY", Value: "proxy"}, {Name: "no_proxy", Value: ".corp"}}))
})

var _ = Describe("A ServiceMonitor", func() {
	BeforeEach(func() { w.useProfile("metrics: {serviceMonitor: true}") })

	It("is left out, with a warning, until the cluster has its CRD", func() {
		w.failing["ListServiceMonitors"] = apierrors.NewNotFound(schema.GroupResource{}, "")
		w.running(web)
		Expect(w.deployed().Metrics).To(And(HaveField("Service", true), HaveField("ServiceMonitor", false)))
		Expect(w.result("web")).To(warnOf(v1alpha1.ReasonOptionIgnored, "the workload cluster lacks the CRD"))

		clear(w.failing)
		Expect(w.after(period)).To(write("upgrade web:10"))
		Expect(w.deployed().Metrics.ServiceMonitor).To(BeTrue())
		Expect(w.deployments[inWorkload].Generation).To(BeEquivalentTo(1))
		w.after(period)
		w.after(period)
		Expect(w.did()).NotTo(ContainElement("ListServiceMonitors"))
		Expect(w.result("web")).To(haveNoWarning())
	})

	It("stays, and holds up no stop, while it cannot be told whether the CRD is there", func() {
		w.running(web, gpu)
		w.failing["ListServiceMonitors"] = errors.New("timeout")
		w.leave(gpu)
		Expect(w.later()).To(write("upgrade web:10"))
		Expect(w.deployed().Metrics.ServiceMonitor).To(BeTrue())
	})
})

func unschedulable(why string) corev1.PodStatus {
	return corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: why,
	}}}
}

var _ = Describe("A scaler with two replicas", func() {
	// second adds the other pod of a rollout that has finished.
	second := func(status corev1.PodStatus, works bool) {
		w.addPod(status, works)
		w.pods[1].Name, w.deployments[w.pods[1].at].Status.UpdatedReplicas = "someone", 2
	}
	BeforeEach(func() { w.useProfile("replicas: 2") })

	It("is Ready with both", func() {
		w.running(web)
		second(corev1.PodStatus{}, true)
		w.soon()
		Expect(w.result("web")).To(haveNoWarning())
	})

	It("is Ready with one, says why the other has no node, and then asks no more", func() {
		w.join(web)
		w.soon()
		w.rollOut()
		second(unschedulable("Insufficient cpu"), false)
		w.soon()
		Expect(w.result("web")).To(warnOf(v1alpha1.ReasonNoStandby, "Insufficient cpu"))
		w.after(period)
		Expect(w.did()).NotTo(ContainElement("ReadPods"))
		Expect(w.result("web")).To(warnOf(v1alpha1.ReasonNoStandby, "Insufficient cpu"))
	})

	It("is not Ready when the one that is available only stands by", func() {
		w.key.Scaler = v1alpha1.ScalerEscalator
		w.join(web)
		w.soon()
		w.rollOut()
		second(corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}},
		}}}, false)
		w.soon()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStale, "the leading pod", "exited with code 1"))
	})

	It("has not let a pool go while the standby knows it", func() {
		w.running(web, gpu)
		second(corev1.PodStatus{}, true)
		standby := w.pods[1]
		w.leave(gpu)
		w.soon()
		w.rollOut()
		w.pods = append(w.pods, standby)
		w.soon()
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerStopping, "someone"))
		w.endPods()
		w.soon()
		Expect(w.result("gpu")).To(beMet())
	})
})

var _ = Describe("A scaler in the host's network", func() {
	const noPorts = "1 node(s) didn't have free ports for the requested pod ports"
	stall := func(revision string, status corev1.PodStatus) {
		w.addPod(status, false)
		w.pods[len(w.pods)-1].Labels = w.key.Labels()
		w.pods[len(w.pods)-1].Labels["pod-template-hash"] = revision
	}

	It("keeps an old pod that holds no port until its successor runs, and stops any other first", func() {
		w.running(web)
		w.later()
		w.useProfile("pod: {hostNetwork: true}")
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.StopOnePod).To(BeFalse())
		w.rollOut()
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.StopOnePod).To(BeTrue())
		Expect(w.after(period)).To(BeEmpty())
	})

	It("keeps its old pod until one with a new image runs", func() {
		w.useProfile("pod: {hostNetwork: true}")
		w.running(web)
		w.useProfile("pod: {hostNetwork: true}, clusterAutoscaler: {image: wrong}")
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.StopOnePod).To(BeFalse())
		stall("new", cannotPull)
		Expect(w.later()).To(BeEmpty())
		w.join(gpu)
		Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
		Expect(w.deployed().Runtime).To(And(HaveField("StopOnePod", false), HaveField("StopOldPods", false)))
	})

	DescribeTable("gives up its last old pod", func(stops bool, successors ...corev1.PodStatus) {
		w.useProfile("replicas: 2, pod: {hostNetwork: true}")
		w.running(web)
		w.join(gpu)
		w.soon()
		for _, status := range successors {
			stall("new", status)
		}
		Expect(w.soon()).To(BeEmpty())
		w.after(crowdedAfter)
		Expect(w.deployed().Runtime.StopOldPods).To(Equal(stops))
	},
		Entry("when it holds the only node's ports", true, unschedulable(noPorts), unschedulable(noPorts)),
		Entry("when it repels its successor", true, unschedulable("didn't match pod anti-affinity rules")),
		Entry("but not for a successor that has a node and fails there", false, cannotPull, unschedulable(noPorts)),
		Entry("nor for one that no node suits", false, unschedulable("didn't match Pod's node affinity/selector")),
	)
})
