package release

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A second autoscaler", func() {
	const (
		cloud, clusterAPI = v1alpha1.ModeCloud, v1alpha1.ModeClusterAPI
		field             = "clusterAutoscaler.allowSecondAutoscaler"
	)
	var (
		machines         = inClusterAPIMode(gpu)
		moreMachines     = inClusterAPIMode(entry("batch", 3))
		secondClusterAPI = Location{v1alpha1.PlacementManagement, "prod", "c-cluster-autoscaler-clusterapi"}
		memories         map[v1alpha1.Mode]Memory
	)
	restart := func() {
		w.restart()
		memories = map[v1alpha1.Mode]Memory{}
	}
	BeforeEach(restart)
	allow := func(allowed bool) { w.profile("default").ClusterAutoscaler.AllowSecondAutoscaler = &allowed }
	// second reconciles that release once.
	second := func(mode v1alpha1.Mode) []string {
		GinkgoHelper()
		first := w.memory
		w.key.Second, w.memory = mode, memories[mode]
		defer func() { memories[mode], w.key.Second, w.memory = w.memory, "", first }()
		return w.soon()
	}
	// all reconciles each release twice, since a transfer ends a reconcile.
	all := func() (writes []string) {
		GinkgoHelper()
		for range 2 {
			writes = slices.Concat(writes, w.soon(), second(cloud), second(clusterAPI))
		}
		return writes
	}
	both := func(first, next scalers.Pool) {
		GinkgoHelper()
		allow(true)
		w.running(first)
		w.check(next)
		Expect(all()).To(BeEmpty())
		Expect(w.result(next.Binding)).To(beMet())
		w.join(next)
		Expect(all()).To(HaveExactElements(HavePrefix("install " + next.Binding)))
		w.rollOut()
		Expect(all()).To(BeEmpty())
		Expect([]*membership.Result{w.result(first.Binding), w.result(next.Binding)}).To(HaveEach(beMet()))
	}
	nameAt := func(at Location) string { return w.deployments[at].Labels[v1alpha1.ScalerLabel] }
	lease := func(namespace string) {
		held := leaseHeldSince(w.now.Add(time.Hour))
		held.Namespace = namespace
		w.foreign.Leases = append(w.foreign.Leases, held)
	}
	// move loses all that was in the management cluster.
	move := func() {
		for at := range w.revisions {
			if at.InManagement() {
				w.uninstall(Uninstall{At: at})
			}
		}
		w.endPods()
		restart()
	}

	It("is refused by default, with the way to allow it", func() {
		w.running(web)
		w.check(machines)
		Expect(all()).To(BeEmpty())
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerConflict, field, "the same pending pod"))

		allow(true)
		Expect(all()).To(write("upgrade web:10"))
		Expect(w.result("gpu")).To(beMet())
		Expect(w.deployments[inWorkload].Generation).To(BeEquivalentTo(1), "the first does not restart")
	})

	DescribeTable("has a release, labels and a namespace of its own",
		func(placement v1alpha1.Placement, first, next scalers.Pool, firstAt, at Location, suffix, roles string) {
			w.profile("default").Placement = placement
			next.Priority = new(int32(1))
			both(first, next)
			Expect(w.revisions).To(HaveLen(2))
			Expect(nameAt(firstAt)).To(Equal("cluster-autoscaler"))
			Expect(w.revisions[firstAt].values.Args).To(ContainElement("--namespace=kube-system"))
			Expect(nameAt(at)).To(Equal("cluster-autoscaler" + suffix))
			Expect(w.revisions[at].values.Args).To(ContainElement("--namespace=scalerbinding" + suffix))
			Expect(w.revisions[at].values.RoleNamespace).To(Equal(roles))
			second(modeOf(next))
			Expect(performed[ReadHeartbeat]().Like.GetNamespace()).To(Equal("scalerbinding" + suffix))
			Expect(w.result(next.Binding).Scaler.Release).To(Equal(at.Name))

			By("and leaves alone")
			w.leave(next)
			Expect(second(modeOf(next))).To(HaveExactElements(HavePrefix("uninstall")))
			Expect(performed[Uninstall]()).To(And(HaveField("At", at), HaveField("RoleNamespace", roles)))
			Expect(w.labelledLease).To(Equal("scalerbinding" + suffix))
			Expect(w.result(next.Binding)).To(say(v1alpha1.ReasonScalerStopping))
			w.endPods()
			Expect(all()).To(write("clean up"))
			Expect(w.result(next.Binding)).To(beMet())
		},
		Entry("in ClusterAPI mode", v1alpha1.Placement(""), web, machines, inWorkload, secondClusterAPI, "-clusterapi", ""),
		Entry("despite placement Workload", v1alpha1.PlacementWorkload, web, machines, inWorkload, secondClusterAPI,
			"-clusterapi", ""),
		Entry("in Cloud mode", v1alpha1.PlacementWorkload, machines, web, inManagement, inWorkload, "-cloud",
			"scalerbinding-cloud"),
		Entry("beside the first", v1alpha1.PlacementManagement, machines, web, inManagement,
			Location{v1alpha1.PlacementManagement, "prod", "c-cluster-autoscaler-cloud"}, "-cloud", ""),
	)

	It("can be allowed by any layer, and forbidden by a later one", func() {
		w.layer("fleet").ClusterAutoscaler.AllowSecondAutoscaler = new(true)
		allow(false)
		w.running(web)
		w.check(machines)
		all()
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerConflict))
		w.profile("default").ClusterAutoscaler.AllowSecondAutoscaler = nil
		all()
		Expect(w.result("gpu")).To(beMet())
	})

	DescribeTable("finishes an uninstall that a crash cut short", func(left func(), writes OmegaMatcher) {
		both(web, machines)
		left()
		w.terminate(func(pod *runningPod) bool { return pod.at == secondClusterAPI })
		w.endPods()
		restart()
		w.join(web)
		w.leave(machines)
		Expect(all()).To(writes)
		Expect(w.result("gpu")).To(beMet())
	},
		Entry("with Helm's record left", func() { delete(w.deployments, secondClusterAPI) },
			write("uninstall in prod", "clean up")),
		Entry("with its Lease left", func() {
			lease("scalerbinding-clusterapi")
			w.uninstall(Uninstall{At: secondClusterAPI, LabelLease: &w.foreign.Leases[0]})
		}, write("clean up")),
	)

	It("goes to the younger of two pools that come together", func() {
		allow(true)
		w.joinWith(membership.Profile{Name: "default", Since: start}, machines)
		w.join(web)
		Expect(all()).To(ConsistOf("install web:10", "install gpu:5 in prod"))
		Expect(w.revisions).To(HaveKey(secondClusterAPI))
	})

	It("stays the second without the first, through a restart too", func() {
		both(web, machines)
		w.leave(web)
		Expect(all()).To(write("uninstall"))
		w.endPods()
		Expect(all()).To(write("clean up"))
		restart()
		w.join(machines)
		Expect(all()).To(BeEmpty())
		w.join(moreMachines, web)
		Expect(all()).To(ConsistOf("upgrade batch:3 gpu:5 in prod", "install web:10"))
		Expect(nameAt(inWorkload)).To(Equal("cluster-autoscaler"))
	})

	It("tells a binding nothing of the first before that has looked at it", func() {
		both(web, machines)
		restart()
		w.join(web)
		Expect(all()).To(BeEmpty())
		Expect(w.store.Status(w.key, "web").Deployed).NotTo(BeNil())
		Expect(w.store.Status(w.key, "gpu").Deployed).To(BeNil())
		w.keep(machines)
		Expect(all()).To(BeEmpty())
		Expect(w.store.Status(w.key, "gpu").Deployed.Entry("gpu")).NotTo(BeNil())
	})

	DescribeTable("gets the Leave of its pool after a restart", func(unreachable bool) {
		both(web, machines)
		if restart(); unreachable {
			w.unreachable = noRoute
		}
		w.leave(machines)
		Expect(all()).To(write("uninstall in prod"))
		Expect(w.result("gpu").Problem).To(HaveOccurred(), "its pod has yet to stop")
	}, Entry("as a rule", false), Entry("while the workload cluster is down", true))

	It("lets go of an orphan after a restart, and only then does the annotation go", func() {
		both(web, machines)
		restart()
		delete(w.bindings, "gpu")
		w.orphans = []*pool.Pool{pool.From(&clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{
			Name: "gpu", Annotations: map[string]string{v1alpha1.OrphanedAnnotation: "cluster-autoscaler"},
		}})}
		Expect(w.soon()).To(BeEmpty())
		Expect(w.last.Wake).To(HaveValue(Equal(w.key.SecondIn(clusterAPI))))
		Expect(all()).To(write("uninstall in prod"))
		w.endPods()
		Expect(all()).To(ContainElement("patch MachinePool/gpu"))
	})

	It("gives back a binding that was created again in the other mode, once it has forgotten the pool", func() {
		both(web, machines)
		w.join(gpu)
		Expect(all()).To(write("uninstall in prod"))
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerStopping))
		w.endPods()
		Expect(slices.Concat(all(), all())).To(ContainElement("upgrade gpu:5 web:10"))
		Expect(w.revisions).To(HaveLen(1))
	})

	It("is the second again after a move, and waits for its own Lease", func() {
		w.profile("default").Placement = v1alpha1.PlacementManagement
		both(web, machines)
		move()
		lease("scalerbinding-clusterapi")
		w.join(machines)
		Expect(all()).To(BeEmpty())
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerStopping, "scalerbinding-clusterapi/cluster-autoscaler"))
		w.foreign.Leases[0].Spec.HolderIdentity = nil
		w.join(web)
		Expect(all()).To(ConsistOf("install web:10 in prod", "install gpu:5 in prod"))
		Expect(w.revisions[secondClusterAPI].values.Record.has(machines.Name)).To(BeTrue())
	})

	It("comes back after a move although it is no longer allowed", func() {
		both(web, machines)
		allow(false)
		move()
		lease("scalerbinding-clusterapi")
		w.foreign.Leases[0].Spec.HolderIdentity = nil
		w.join(web, machines)
		Expect(all()).To(ContainElement("install gpu:5 in prod"))
	})

	It("scales on with a warning once it is not allowed, and takes no new pool", func() {
		w.profile("default").Placement = v1alpha1.PlacementWorkload
		both(web, machines)
		allow(false)
		w.check(moreMachines)
		w.check(entry("api", 2))
		Expect(all()).To(HaveEach(HavePrefix("upgrade")))
		Expect(w.deployments).To(And(HaveLen(2), HaveEach(HaveField("Generation", BeEquivalentTo(1)))))
		Expect(w.result("gpu").Health.Notice).To(beProblem(v1alpha1.ReasonScalerConflict, "scales on", field))
		Expect(w.result("web").Health.Notice).NotTo(HaveOccurred())
		Expect(w.result("batch")).To(say(v1alpha1.ReasonScalerConflict, field))
		Expect(w.result("api")).To(beMet())

		By("and alone it is the cluster's one autoscaler")
		w.leave(web)
		w.leave(entry("api", 2))
		Expect(all()).To(write("uninstall"))
		w.endPods()
		all()
		Expect(w.result("gpu").Health.Notice).NotTo(HaveOccurred())
		Expect(w.result("batch")).To(beMet())
		w.check(web)
		all()
		Expect(w.result("web")).To(say(v1alpha1.ReasonScalerConflict, field))
	})

	It("has the cloud's credentials to itself, and the first keeps what it ran with", func() {
		credentials := &w.profile("default").ClusterAutoscaler.Credentials
		credentials.PodLabels = v1alpha1.Labels{"team": "a"}
		w.running(machines)
		before := w.deployed().Runtime
		allow(true)
		*credentials = w.awsKeys("keys", "s")
		credentials.PodLabels = v1alpha1.Labels{"team": "a", "identity": "b"}
		credentials.ServiceAccountAnnotations = map[string]v1alpha1.AnnotationValue{"eks.amazonaws.com/role-arn": "r"}
		w.join(web)
		Expect(all()).To(ContainElement("install web:10"))
		Expect(w.revisions[inManagement].values.Runtime).To(Equal(before))
		Expect(w.revisions[inWorkload].values.Runtime).To(And(
			HaveField("PodLabels", HaveLen(2)), HaveField("ServiceAccountAnnotations", HaveLen(1))))
		Expect(w.copiedKeys).To(And(HaveLen(1), HaveKey(inWorkload)))
	})

	It("in ClusterAPI mode takes nothing that is for the workload cluster's nodes", func() {
		shared := w.profile("default")
		shared.Placement, shared.Pod.HostNetwork = v1alpha1.PlacementWorkload, new(true)
		shared.Scheduling.NodeSelector = v1alpha1.Labels{"pool": "system"}
		both(web, machines)
		Expect(w.revisions[inWorkload].values.Runtime.NodeSelector).To(HaveKey("pool"))
		Expect(w.revisions[secondClusterAPI].values.Runtime.NodeSelector).NotTo(HaveKey("pool"))
		Expect(w.revisions[secondClusterAPI].values.Record.Profile.Pod.HostNetwork).To(BeNil())
	})

	DescribeTable("looks for a foreign scaler", func(arrange func(), outcome OmegaMatcher) {
		allow(true)
		w.running(machines)
		arrange()
		w.check(web)
		all()
		Expect(w.result("web")).To(outcome)
	},
		Entry("but not in the first's Lease", func() { lease("kube-system") }, beMet()),
		Entry("in its own Lease", func() { lease("scalerbinding-cloud") }, say(v1alpha1.ReasonForeignScaler)),
		Entry("in a Deployment", func() {
			w.foreign.Deployments = []appsv1.Deployment{{}}
			w.foreign.Deployments[0].Spec.Template.Spec.Containers = []corev1.Container{{Image: "r/cluster-autoscaler:v1"}}
		}, say(v1alpha1.ReasonForeignScaler)),
	)

	It("is not installed beside a foreign Lease that keeps the first out", func() {
		allow(true)
		lease("kube-system")
		w.check(web)
		w.check(machines)
		Expect(all()).To(BeEmpty())
		Expect([]*membership.Result{w.result("web"), w.result("gpu")}).To(HaveEach(say(v1alpha1.ReasonForeignScaler)))
	})

	It("shares the cluster with escalator, which gets no pool that either autoscaler knows", func() {
		both(web, machines)
		batch := entry("batch", 3)
		batch.Escalator = &v1alpha1.EscalatorOptions{NodeLabel: &v1alpha1.NodeLabel{Key: "pool", Value: "batch"}}
		autoscalers := w.memory
		w.key.Scaler, w.memory = v1alpha1.ScalerEscalator, Memory{}
		for _, taken := range []scalers.Pool{web, gpu} {
			taken.Binding = "rival"
			taken.Escalator = &v1alpha1.EscalatorOptions{NodeLabel: &v1alpha1.NodeLabel{Key: "pool", Value: "rival"}}
			w.check(taken)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("rival")).To(say(v1alpha1.ReasonScalerStopping, "does not know the pool"))
		}
		w.running(batch)
		Expect(w.result("batch")).To(beMet())

		w.key.Scaler, w.memory = v1alpha1.ScalerClusterAutoscaler, autoscalers
		Expect(all()).To(BeEmpty())
		Expect(w.deployments).To(And(HaveLen(3), HaveEach(HaveField("Generation", BeEquivalentTo(1)))))
		Expect([]*membership.Result{w.result("web"), w.result("gpu")}).To(HaveEach(beMet()))
	})

	It("may have a profile of its own", func() {
		w.running(web)
		w.profile("machines").ClusterAutoscaler.AllowSecondAutoscaler = new(true)
		w.joinWith(named("machines"), machines)
		Expect(all()).To(write("install gpu:5 in prod"))
		w.rollOut()
		w.check(moreMachines)
		Expect(all()).To(BeEmpty())
		Expect([]*membership.Result{w.result("web"), w.result("gpu")}).To(HaveEach(beMet()))
		Expect(w.result("batch")).To(say(v1alpha1.ReasonProfileConflict, "uses machines"))
	})

	It("is allowed by the first's profile too, since after a freeze either may be the first", func() {
		w.profile("machines").ClusterAutoscaler.AllowSecondAutoscaler = new(true)
		w.joinWith(named("machines"), machines)
		Expect(all()).To(write("install gpu:5 in prod"))
		w.rollOut()
		w.join(web)
		Expect(all()).To(write("install web:10"))
		w.rollOut()
		w.check(entry("api", 2))
		all()
		Expect(w.result("web")).To(And(beMet(), HaveField("Health.Notice", BeNil())))
		Expect(w.result("api")).To(beMet())
	})

	It("is not installed for a pool that was claimed already, unless it is allowed", func() {
		w.running(web)
		w.join(machines)
		Expect(all()).To(BeEmpty())
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerConflict, field))
	})

	It("is not chosen while the first's mode cannot be seen", func() {
		allow(true)
		w.running(web)
		restart()
		w.unreachable = noRoute
		w.joinWith(membership.Profile{Name: "default", Since: start}, web)
		w.join(machines)
		Expect(all()).To(BeEmpty())
		w.unreachable = nil
		Expect(all()).To(write("install gpu:5 in prod"))
		Expect(w.revisions).To(And(HaveKey(inWorkload), HaveKey(secondClusterAPI)))
	})

	It("keeps Spot out by itself", func() {
		w.addOurs(w.key.SecondIn(cloud).Name(), web.Name)
		w.useSpot()
		w.check(gpu)
		w.soon()
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonScalerConflict, "bindings for cluster-autoscaler,"))
	})

	It("goes with its Cluster", func() {
		both(web, machines)
		restart()
		w.cluster, w.unreachable = nil, noRoute
		Expect(second(clusterAPI)).To(write("uninstall in prod"))
	})
})
