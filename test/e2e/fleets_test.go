package e2e

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

type plannedScaler struct{ Cluster, Action, Stage string }

// fleetPlan is the part of `plan -o json` that sums up a fleet.
type fleetPlan struct {
	Pools   []struct{ Cluster, Binding, Action string }
	Scalers []plannedScaler
	Freezes []struct{ Stopped bool }
	Unknown []struct{ Cluster, Reason string }
}

// fleetPlugin runs the plugin with no namespace.
func fleetPlugin(input string, args ...string) testbed.Outcome {
	GinkgoHelper()
	return must(bed.RunPlugin(ctx, bed.Management, input, args...))
}

func planFleet(code int, files string, more ...string) fleetPlan {
	GinkgoHelper()
	planned := fleetPlugin(files, planArgs(append(more, "-o", "json")...)...)
	Expect(planned.Code).To(Equal(code), planned.Err+planned.Out)
	var plan struct{ Fleet fleetPlan }
	Expect(json.Unmarshal([]byte(planned.Out), &plan)).To(Succeed())
	return plan.Fleet
}

func objectOf(manifest string) *unstructured.Unstructured {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(manifest), object)).To(Succeed())
	return object
}

func argoHealthOf(manifest string) func() (string, error) {
	return func() (string, error) {
		object := objectOf(manifest)
		if err := bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
			return "", err
		}
		status, message := runHealthCheck(object)
		return status + ": " + message, nil
	}
}

var _ = Describe("The walk-through of a fleet", slowest, func() {
	It("goes as its plans say", func() {
		blocks := blocksOf("fleets.md", "yaml")
		profile, set, incident := strings.Replace(blocks[0], "soak: 10m", "soak: 2s", 1), blocks[1], blocks[3]
		projectText, appText, _ := strings.Cut(blocks[2], "---\n")
		var project struct {
			Spec struct{ ClusterResourceWhitelist []metav1.GroupKind }
		}
		var app struct{ Spec application }
		Expect(yaml.Unmarshal([]byte(projectText), &project)).To(Succeed())
		Expect(yaml.Unmarshal([]byte(appText), &app)).To(Succeed())
		const syncWave = "argocd.argoproj.io/sync-wave"
		Expect(objectOf(profile).GetAnnotations()[syncWave]).To(HavePrefix("-"))
		Expect(objectOf(set).GetAnnotations()).NotTo(HaveKey(syncWave))

		canary, all := cluster, []*testbed.Cluster{}
		inEach := func(do func(), clusters ...*testbed.Cluster) {
			defer func() { cluster = canary }()
			for _, cluster = range clusters {
				do()
			}
		}
		nameOf := func(c *testbed.Cluster) string { return c.Name + "/" + c.Name }
		pools := map[*testbed.Cluster]*testbed.Pool{}
		join := func(c *testbed.Cluster, labels string) *testbed.Cluster {
			inEach(func() {
				pools[c] = addPool("web", 2)
				Expect(bed.Management.Merge(ctx, pools[c].Object(), "metadata: {labels: {autoscale: 'true'}}")).To(Succeed())
				Expect(bed.Management.Merge(ctx, c.Object(), "metadata: {labels: {"+labels+"}}")).To(Succeed())
			}, c)
			all = append(all, c)
			return c
		}
		another := func(suffix string) *testbed.Cluster {
			c := must(bed.NewCluster(ctx, canary.Name+suffix))
			DeferCleanup(func() { Expect(c.Remove(ctx)).To(Succeed()) })
			return join(c, "env: prod")
		}
		// Only with these does the kubelet fail to pull an image.
		Expect(canary.RunControllers(ctx)).To(Succeed())
		join(canary, "env: prod, ring: canary")
		addPool("fixed", 1)
		rest := another("-rest")
		roleOf := func(c *testbed.Cluster) string { return "arn:aws:iam::111122223333:role/" + c.Name + "-scaler" }

		By("the plan, and the roles")
		writes := changesSince()
		planned := planFleet(1, profile+"---\n"+set)
		Expect(writes()).To(BeEmpty())
		Expect(planned.Pools).To(And(HaveEach(HaveField("Action", "Bound")),
			ConsistOf(HaveField("Cluster", nameOf(canary)), HaveField("Cluster", nameOf(rest)))))
		Expect(planned.Scalers).
			To(ConsistOf(plannedScaler{nameOf(canary), "Install", ""}, plannedScaler{nameOf(rest), "Install", ""}))
		Expect(plugin(profile+"---\n"+set, "iam", canary.Name, "-f", "-").Out).To(And(ContainSubstring(roleOf(canary)),
			ContainSubstring("system:serviceaccount:kube-system:cluster-autoscaler"),
			ContainSubstring(pools[canary].GroupName), Not(ContainSubstring("fixed"))))

		By("the sync, and a cluster that comes later")
		for _, manifest := range []string{profile, set} {
			object := objectOf(manifest)
			Expect(project.Spec.ClusterResourceWhitelist).
				To(ContainElement(metav1.GroupKind(object.GroupVersionKind().GroupKind())))
			app.Spec.sync(manifest)
			DeferCleanup(func() { Expect(bed.Management.Delete(ctx, object)).To(Succeed()) })
			Eventually(argoHealthOf(manifest)).Should(HavePrefix("Healthy"))
		}
		late := another("-late")
		Eventually(argoHealthOf(set)).Should(HaveSuffix("3 of 3 pools are Ready"))
		Eventually(argoHealthOf(profile)).Should(And(HavePrefix("Healthy"), ContainSubstring("3 of 3")))
		b, starts := binding(planned.Pools[0].Binding), map[*testbed.Cluster]int{}
		inEach(func() {
			Expect(bindingsInCluster()).To(ConsistOf(HaveField("Name", string(b))))
			var account corev1.ServiceAccount
			key := client.ObjectKey{Namespace: "kube-system", Name: "cluster-autoscaler"}
			Expect(cluster.Workload.Get(ctx, key, &account)).To(Succeed())
			Expect(account.Annotations).To(ContainElement(roleOf(cluster)))
			starts[cluster] = cluster.Scalers.Starts()
		}, all...)
		Expect(fleetPlugin(profile+"---\n"+set, planArgs()...)).
			To(And(HaveField("Code", 0), HaveField("Out", HaveSuffix("Nothing would change.\n"))))

		By("a bad image")
		withImage := func(image string) string {
			return strings.Replace(profile, "clusterAutoscaler:\n", "clusterAutoscaler:\n      image: "+image+"\n", 1)
		}
		app.Spec.sync(withImage(testbed.UnpullableImage))
		Eventually(argoHealthOf(profile)).Should(HavePrefix("Degraded: RolloutHalted"))
		Eventually(func() string { return fleetPlugin("", "status", "-A").Out }).Should(And(
			ContainSubstring("workers   3 of 3 pools Ready"),
			ContainSubstring("▶ canary   0 of 1 updated, 1 failed\n  (rest)   0 of 2 updated, 2 waiting\n"),
			ContainSubstring("Failed: "+nameOf(canary)), ContainSubstring("a change waits in stage (rest) of prod")))
		Eventually(func() []plannedScaler {
			var plan struct{ Fleet fleetPlan }
			Expect(json.Unmarshal([]byte(fleetPlugin(profile, planArgs("-o", "json")...).Out), &plan)).To(Succeed())
			return plan.Fleet.Scalers
		}).Should(BeEmpty(), "a revert restarts nothing")

		By("mending it")
		mended := withImage("mended.test/cluster-autoscaler")
		restarts := planFleet(1, mended).Scalers
		Expect(restarts).To(HaveExactElements(plannedScaler{nameOf(canary), "Restart", "canary"},
			plannedScaler{nameOf(late), "Restart", "(rest)"}, plannedScaler{nameOf(rest), "Restart", "(rest)"}))
		starts[canary] = canary.Scalers.Starts()
		app.Spec.sync(mended)
		Eventually(func() (string, error) {
			if rest.Scalers.Starts() > starts[rest] || late.Scalers.Starts() > starts[late] {
				Expect(b.status()).To(HaveField("Rollout.State", v1alpha1.RolloutUpdated))
			}
			return argoHealthOf(profile)()
		}).Should(HavePrefix("Healthy"))
		var happened []plannedScaler
		inEach(func() {
			Expect(cluster.Scalers.Starts()).To(Equal(starts[cluster] + 1))
			Expect(sizeOf(pools[cluster])()).To(Equal(2))
			happened = append(happened, plannedScaler{nameOf(cluster), "Restart", must(b.status()).Rollout.Stage})
		}, all...)
		Expect(happened).To(ConsistOf(restarts))

		By("the plans of a freeze, of a deletion, and of an edit that unbinds")
		Expect(planFleet(1, incident).Freezes).To(And(HaveLen(3), HaveEach(HaveField("Stopped", true))))
		Expect(planFleet(1, "", "--delete=sbs/workers")).
			To(And(HaveField("Pools", HaveEach(HaveField("Action", "Kept"))), HaveField("Scalers", BeEmpty())))
		Expect(planFleet(1, strings.Replace(set, `autoscale: "true"`, "autoscale: never", 1)+"  unmatchedPolicy: Delete\n")).
			To(And(HaveField("Pools", HaveEach(HaveField("Action", "Unbound"))),
				HaveField("Scalers", HaveEach(HaveField("Action", "Uninstall")))))

		By("a user with rights in one namespace")
		must(bed.Management.Run(ctx, "kubectl", "create", "rolebinding", "tenant", "-n", canary.Name,
			"--clusterrole=cluster-admin", "--user=tenant"))
		Expect(plugin("", "status", "--as=tenant")).To(And(HaveField("Code", 0),
			HaveField("Out", ContainSubstring(string(b))), HaveField("Err", ContainSubstring("may not list"))))
		Expect(plugin(set, planArgs("--as=tenant")...)).To(And(HaveField("Out", ContainSubstring("selects 1 pool\n")),
			HaveField("Err", ContainSubstring("may not list ScalerBindingSets"))))

		By("a cluster that cannot be reached")
		Expect(late.SetKubeconfig(ctx, map[string][]byte{"value": nil})).To(Succeed())
		Expect(planFleet(2, profile)).To(And(HaveField("Scalers", HaveLen(2)),
			HaveField("Unknown", ConsistOf(HaveField("Cluster", nameOf(late))))))
	})
})
