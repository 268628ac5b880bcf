package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A rollout", slowest, func() {
	It("keeps a bad image to the canary, through a restart and a freeze, until it is mended", func() {
		canary, rest := cluster, must(bed.NewCluster(ctx, cluster.Name+"-rest"))
		DeferCleanup(func() { Expect(rest.Remove(ctx)).To(Succeed()) })
		inEach := func(do func(), clusters ...*testbed.Cluster) {
			defer func() { cluster = canary }()
			for _, cluster = range clusters {
				do()
			}
		}
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(`{apiVersion: scalerbinding.dev/v1alpha1,
kind: ClusterScalerProfile, metadata: {name: staged},
spec: {clusterSelector: {matchLabels: {fleet: staged}}, profile: {registryMirror: mirror.test},
rollout: {maxConcurrent: 5, stages: [{name: canary, clusterSelector: {matchLabels: {name: %s}}, soak: 2s}]}}}`,
			canary.Name))).To(Succeed())
		fleet := testbed.Object(v1alpha1.GroupVersion.String(), "ClusterScalerProfile", "", "staged")
		DeferCleanup(func() { Expect(bed.Management.Delete(ctx, fleet)).To(Succeed()) })
		edit := func(profile string) {
			Expect(bed.Management.Merge(ctx, fleet, "spec: {profile: {"+profile+"}}")).To(Succeed())
		}
		get := func() (profile v1alpha1.ClusterScalerProfile, err error) {
			return profile, bed.Management.Get(ctx, client.ObjectKeyFromObject(fleet), &profile)
		}
		ready := func() (metav1.Condition, error) {
			profile, err := get()
			found := ptr.Deref(meta.FindStatusCondition(profile.Status.Conditions, "Ready"), metav1.Condition{})
			if found.ObservedGeneration != profile.Generation {
				return metav1.Condition{}, err
			}
			return found, err
		}
		health := func() []any {
			Expect(bed.Management.Get(ctx, client.ObjectKeyFromObject(fleet), fleet)).To(Succeed())
			argo, _ := runHealthCheck(fleet)
			return []any{argo, must(kstatus.Compute(fleet)).Status}
		}
		const b, good = binding("web"), "mirror.test/"
		Expect(canary.RunControllers(ctx)).To(Succeed())
		pools := map[*testbed.Cluster]*testbed.Pool{}
		inEach(func() {
			Expect(bed.Management.Merge(ctx, cluster.Object(),
				"metadata: {labels: {fleet: staged, name: "+cluster.Name+"}}")).To(Succeed())
			pools[cluster] = addPool("web", 2)
			bind(pools[cluster])
		}, canary, rest)
		Eventually(ready).Should(beTrue("Ready", "2 of 2"))
		Expect(health()).To(HaveExactElements("Healthy", kstatus.CurrentStatus))

		By("an image that cannot be pulled")
		scaling := func(g Gomega) {
			for in, pool := range pools {
				g.Expect(in.Scalers.CanResize(pool.GroupName, 5)).To(BeTrue())
			}
			g.Expect(rest.Scalers.Starts()).To(Equal(1))
		}
		edit("clusterAutoscaler: {image: " + testbed.UnpullableImage + "}")
		Eventually(ready).Should(beFalse("RollingOut", "canary"))
		Expect(health()).To(HaveExactElements("Progressing", kstatus.InProgressStatus))
		halted := beFalse("RolloutHalted", canary.Name+"/"+canary.Name, "ImagePullBackOff")
		Eventually(func() (metav1.Condition, error) {
			scaling(Default)
			return ready()
		}).Should(halted)
		Expect(health()).To(HaveExactElements("Degraded", kstatus.FailedStatus))
		Eventually(b.ready).Should(beTrue("RolledBack", "ImagePullBackOff"))
		inEach(func() {
			Expect(b.ready()).To(beTrue("Ready"))
			Expect(b.status()).
				To(And(HaveField("Rollout.State", v1alpha1.RolloutWaiting), HaveField("Scaler.Image", HavePrefix(good))))
			Expect(releases()).To(ConsistOf(HaveField("Revision", "1")))
		}, rest)
		Eventually(func() (events eventsv1.EventList, err error) {
			return events, bed.Management.List(ctx, &events, client.MatchingFields{"regarding.name": "staged"})
		}).Should(HaveField("Items", ContainElement(And(HaveField("Reason", "RolloutHalted"), HaveField("Type", "Warning")))))

		By("a restart changes nothing")
		before, revisions := must(get()), must(releases())
		startOperator()
		awaitReads(2)
		Consistently(get).Should(HaveField("ResourceVersion", before.ResourceVersion))
		Expect(releases()).To(Equal(revisions))
		scaling(Default)

		By("one edit freezes the fleet")
		edit("freeze: true")
		inEach(func() {
			Eventually(b.ready).Should(beFalse("Frozen"))
			Expect(canGrow(pools[cluster], 3)()).To(BeFalse())
			Expect(sizeOf(pools[cluster])()).To(Equal(2))
		}, canary, rest)
		Eventually(ready).Should(halted)

		By("mending resumes it, in a shard that sees only the canary's namespace and one that sees the rest")
		useOperator("--namespace=" + canary.Name)
		shard := must(bed.RunManager(ctx, "--namespace="+rest.Name, "--cloud-sync-period=1s", "--handover-period=1s"))
		DeferCleanup(shard.Kill)
		edit("freeze: false, clusterAutoscaler: {image: mended.test/cluster-autoscaler}")
		Eventually(func() (metav1.Condition, error) {
			var ahead v1alpha1.ScalerBindingStatus
			inEach(func() { ahead = must(b.status()) }, rest)
			if ahead.Rollout != nil && ahead.Rollout.State == v1alpha1.RolloutUpdating {
				Expect(b.status()).To(HaveField("Rollout.State", v1alpha1.RolloutUpdated))
			}
			return ready()
		}).Should(beTrue("Ready", "2 of 2"))
		inEach(func() {
			Eventually(b.ready).Should(beTrue("Ready"))
			Expect(b.status()).To(HaveField("Scaler.Image", HavePrefix("mended.test/")))
			Expect(sizeOf(pools[cluster])()).To(Equal(2))
			Expect(cluster.Scalers.Violations()).To(BeEmpty())
		}, canary, rest)
		Expect(get()).To(HaveField("Annotations", HaveKeyWithValue(v1alpha1.RolledOutAnnotation, ContainSubstring("mended"))))
	})
})

var _ = It("A rollout undoes a change on which two real autoscalers exit, and takes one on which they work",
	Label("real-scaler", "matrix"), func() {
		cluster.Scalers.UseRealScalers()
		Expect(cluster.RunControllers(ctx)).To(Succeed())
		Expect(bed.Management.Merge(ctx, cluster.Object(), "metadata: {labels: {fleet: real}}")).To(Succeed())
		Expect(bed.Management.Manifest(ctx, `{apiVersion: scalerbinding.dev/v1alpha1, kind: ClusterScalerProfile,
metadata: {name: real}, spec: {clusterSelector: {matchLabels: {fleet: real}}, rollout: {progressDeadline: 70s},
profile: {replicas: 2, clusterAutoscaler: {allowSecondAutoscaler: true, scanInterval: 2s}}}}`)).To(Succeed())
		fleet := testbed.Object(v1alpha1.GroupVersion.String(), "ClusterScalerProfile", "", "real")
		DeferCleanup(func() { Expect(bed.Management.Delete(ctx, fleet)).To(Succeed()) })
		var bindings []binding
		for _, pool := range [][2]string{{"MachinePool", "first"}, {"MachineDeployment", "second"}} {
			must(cluster.AddWorkers(ctx, pool[0], pool[1]))
			b := apply(pool[1], "poolRef: {kind: "+pool[0]+", name: "+pool[1]+"}", "scaler: cluster-autoscaler",
				"minReplicas: 0", "maxReplicas: 1")
			Eventually(b.ready).Should(beTrue("Ready"))
			bindings = append(bindings, b)
		}
		reach := func(argument, reason string, state v1alpha1.RolloutState) {
			GinkgoHelper()
			Expect(bed.Management.Merge(ctx, fleet,
				"spec: {profile: {clusterAutoscaler: {extraArgs: ["+argument+"]}}}")).To(Succeed())
			Eventually(func(g Gomega) {
				for _, b := range bindings {
					g.Expect(b.status()).To(HaveField("Rollout.State", state))
					g.Expect(b.ready()).To(beTrue(reason))
				}
			}).WithTimeout(2 * time.Minute).Should(Succeed())
		}
		reach("--ok-total-unready-count=many", "RolledBack", v1alpha1.RolloutFailed)
		Expect(bindings[0].ready()).To(beTrue("RolledBack", "CrashLoopBackOff"))
		reach("--ok-total-unready-count=4", "Ready", v1alpha1.RolloutUpdated)
	})
