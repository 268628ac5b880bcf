package release

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A scaler that has rolled out", func() {
	DescribeTable("serves no pool while its status", func(arrange func(), reason, words string) {
		w.running(web)
		Expect(w.result("web")).To(beMet())
		arrange()
		Expect(w.reconcile()).To(BeEmpty())
		Expect(w.result("web")).To(say(reason, words))
	},
		Entry("is absent", func() { w.status.absent = true }, v1alpha1.ReasonScalerStarting, "has not written ConfigMap"),
		Entry("is Initializing", func() { w.status.state = "Initializing" }, v1alpha1.ReasonScalerStarting, "Initializing"),
		Entry("is an hour old", func() { w.status.age = time.Hour }, v1alpha1.ReasonScalerStale, "has not updated"),
		Entry("lacks the group", func() { w.status.groups["web"] = "absent" }, v1alpha1.ReasonPoolNotSeen, "not list web"),
		Entry("has other bounds", func() { w.status.groups["web"] = "health: {maxSize: 4}" },
			v1alpha1.ReasonScalerStarting, "0 to 4"),
		Entry("finds the cluster unhealthy", func() { w.status.cluster = "status: Unhealthy" },
			v1alpha1.ReasonClusterUnhealthy, "scales no pool"),
	)

	It("serves the other pools while it finds one unhealthy", func() {
		w.status.groups["gpu"] = "health: {status: Unhealthy, nodeCounts: {registered: {ready: 1, unready: {total: 5}}}}"
		w.running(web, gpu)
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonPoolUnhealthy, "1 ready, 5 unready"))
		Expect(w.result("web")).To(beMet())
	})

	DescribeTable("serves a pool, with a notice,", func(arrange func(), notice OmegaMatcher) {
		arrange()
		w.running(web)
		Expect(w.result("web")).To(And(beMet(), HaveField("Health.Notice", notice)))
	},
		Entry("while it backs off", func() {
			w.status.groups["web"] = "scaleUp: {status: Backoff, backoffInfo: {errorMessage: no capacity}}"
		}, beProblem(v1alpha1.ReasonBackingOff, "no capacity")),
		Entry("while its version is not the cluster's", func() {
			w.profile("default").ClusterAutoscaler.Image = "autoscaler:v1.31.5"
		}, beProblem(v1alpha1.ReasonVersionSkew, "1.31.5", "1.34")),
	)

	It("has its version published, and is upgraded with the cluster past a flag that has gone", func() {
		w.workload.Minor, w.profile("default").ClusterAutoscaler.ExtraArgs = 32, []string{"--max-empty-bulk-delete=5"}
		w.running(web)
		Expect(w.published().Version).To(Equal("1.32.7"))
		w.workload.Minor = 33
		Expect(w.soon()).To(write("upgrade web:10"))
		w.rollOut()
		w.after(period)
		Expect(w.deployed().Args).NotTo(ContainElement(HavePrefix("--max-empty")))
		Expect(w.result("web")).To(And(beMet(), HaveField("Health.Notice", beProblem(v1alpha1.ReasonOptionIgnored))))
	})

	It("is judged by what the management cluster serves, in ClusterAPI mode", func() {
		w.apis.Versions = map[string][]string{"machinedeployments.cluster.x-k8s.io": {"v1beta1", "v1beta2"}}
		w.running(inClusterAPIMode(web))
		Expect(w.deployed().Env).To(ContainElement(corev1.EnvVar{Name: "CAPI_VERSION", Value: "v1beta1"}))
	})

	It("goes by its Lease if it is escalator", func() {
		w.key.Scaler = v1alpha1.ScalerEscalator
		w.running(web)
		Expect(w.result("web")).To(And(beMet(), HaveField("Bounds", BeNil())))
		w.status.age = time.Minute
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStale, "kube-system/escalator-leader-elect"))
	})

	It("is stale when its pod stops working", func() {
		w.running(web)
		w.crash(waitingFor("CreateContainerError", "no space"))
		w.reconcile()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStale, "has stopped working", "no space"))
	})

	It("costs no list of pods while its Deployment has none", func() {
		w.join(web)
		w.soon()
		w.after(w.last.RequeueAfter)
		Expect(w.did()).NotTo(ContainElement("ReadPods"))
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStarting, "has not rolled out"))
	})

	It("is starting again after a change, whatever the old pod says", func() {
		w.running(web)
		w.join(gpu)
		w.soon()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStarting, "has not rolled out"))
	})
})

var _ = DescribeTable("A scaler that has never worked says why it is starting", func(arrange func(), words ...string) {
	w.join(web)
	w.soon()
	Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStarting, "has not rolled out"))
	Expect(w.did()).NotTo(ContainElement(BeElementOf("ReadPods", "ReadHeartbeat")))
	arrange()
	Expect(w.after(w.last.RequeueAfter)).To(BeEmpty())
	Expect(w.result("web")).To(say(v1alpha1.ReasonScalerStarting, words...))
},
	Entry("for a quota", func() {
		w.deployments[inWorkload].Status.Conditions = []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue, Message: "exceeded quota"},
		}
	}, "exceeded quota"),
	Entry("for a deadline", func() {
		w.deployments[inWorkload].Status.Conditions = []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"},
		}
	}, "ProgressDeadlineExceeded"),
	Entry("for want of a node", func() {
		w.stall(corev1.PodStatus{Conditions: []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: "Unschedulable", Message: "0/3 nodes"},
		}})
	}, "Unschedulable: 0/3 nodes"),
	Entry("for its image", func() { w.stall(cannotPull) }, "pod kube-system/revision-1", "Back-off pulling image"),
	Entry("for a crash", crashAtStart, "code 255", `saying "no region"`),
)

func crashAtStart() {
	exit := &corev1.ContainerStateTerminated{ExitCode: 255, Message: "starting\nno region"}
	container := corev1.ContainerStatus{State: corev1.ContainerState{Terminated: exit}}
	w.stall(corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{container}})
}

var _ = DescribeTable("A scaler that does not start is told of its node's identity",
	func(pool scalers.Pool, arrange, fail func(), advice OmegaMatcher) {
		arrange()
		w.join(pool)
		w.soon()
		fail()
		w.after(period)
		Expect(w.result("web")).To(And(say(v1alpha1.ReasonScalerStarting), HaveField("Problem.Message", advice)))
	},
	Entry("when it crashes", web, func() {}, crashAtStart, ContainSubstring("httpPutResponseHopLimit: 2")),
	Entry("when it runs and never loops", web, func() { w.status.absent = true }, func() { w.rollOut() },
		ContainSubstring("web identity")),
	Entry("if it is escalator", web, func() { w.key.Scaler = v1alpha1.ScalerEscalator }, crashAtStart,
		ContainSubstring("hop limit")),
	Entry("on Azure", on(scalers.Azure, "rg", web), func() {}, crashAtStart, ContainSubstring("managed identity")),
	Entry("but not if it has never run", web, func() {}, func() { w.stall(cannotPull) },
		Not(ContainSubstring("identity"))),
	Entry("nor in ClusterAPI mode", inClusterAPIMode(web), func() {}, crashAtStart, Not(ContainSubstring("identity"))),
	Entry("nor with keys", web, func() {
		w.profile("default").ClusterAutoscaler.Credentials = w.awsKeys("keys", "s3cret")
	}, crashAtStart, Not(ContainSubstring("identity"))),
	Entry("nor with a web identity", web, func() {
		w.profile("default").ClusterAutoscaler.Credentials.ServiceAccountAnnotations = map[string]v1alpha1.AnnotationValue{
			"eks.amazonaws.com/role-arn": "arn",
		}
	}, crashAtStart, Not(ContainSubstring("identity"))),
)

var _ = Describe("Linked groups", func() {
	linking := func(binding string, after scalers.PoolHealth) scalers.GroupWrite {
		send := func(context.Context) (scalers.PoolHealth, error) { return after, nil }
		return scalers.GroupWrite{Binding: binding, Send: send}
	}
	BeforeEach(func() {
		w.useSpot()
		w.groups.Pools = map[string]scalers.PoolHealth{"web": {}, "gpu": {}}
		w.running(web, gpu)
	})

	It("are read once a period, with the keys", func() {
		Expect(performed[ReadLinkedGroups]().Release.Keys).To(HaveKeyWithValue("SPOTINST_TOKEN", []byte("t")))
		w.after(period - time.Second)
		Expect(w.did()).NotTo(ContainElement("ReadLinkedGroups"))
		Expect(w.last.RequeueAfter).To(BeNumerically("~", time.Second, time.Millisecond))
		Expect(w.result("web")).To(beMet())
	})

	It("are read at once when a binding wants something else of them, which restarts nothing", func() {
		limited := web
		limited.DesiredGroup = &scalers.DesiredGroup{Max: new(int32(3))}
		w.join(limited)
		Expect(w.reconcile()).To(BeEmpty())
		Expect(performed[ReadLinkedGroups]().Release.Pools).To(ContainElement(limited))
	})

	It("get each write once, and its outcome is the pool's health", func() {
		refused := scalers.PoolHealth{Problem: problem.New(v1alpha1.ReasonCloudUnavailable, "HTTP 500")}
		w.groupWrites = []scalers.GroupWrite{linking("gpu", refused), linking("web", scalers.PoolHealth{Link: "ols-1"})}
		Expect(w.after(period)).To(write("write the group of MachinePool/gpu", "write the group of MachinePool/web"))
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(And(beMet(), HaveField("Health.Link", "ols-1")))
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonCloudUnavailable, "HTTP 500"))
	})

	It("that cannot be read are every pool's problem", func() {
		w.groups = scalers.Health{Problem: problem.New(v1alpha1.ReasonOceanClusterNotFound, "typo")}
		Expect(w.after(period)).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonOceanClusterNotFound))
	})
})
