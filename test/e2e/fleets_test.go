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
		argo := strings.Split(blocks[2], "---\n")
		var project struct {
			Spec struct{ ClusterResourceWhitelist []metav1.GroupKind }
		}
		var app, freezeApp struct{ Spec application }
		for i, into := range []any{&project, &app, &freezeApp} {
			Expect(yaml.Unmarshal([]byte(argo[i]), into)).To(Succeed())
		}
		Expect(profile+set+incident).NotTo(ContainSubstring("argocd.argoproj.io/"),
			"with a wave or a hook, each commit would wait for the rollout")
		Expect(objectOf(profile).GetName() < objectOf(set).GetName()).To(BeTrue(), "Argo CD applies a wave in name order")

		canary, all := cluster, []*testbed.Cluster{}
		inEach := func(do func(), clusters ...*testbed.Cluster) {
			defer func() { cluster = canary }()
			for _, cluster = range clusters {
				do()
			}
		}
		nameOf := func(c *testbed.Cluster) string { return c.Name + "/" + c.Name }
		pools := map[*testbed.Cluster]*testbed.Pool{}
		join := func(c *testbed.Cluster, labels string) {
			inEach(func() {
				pools[c] = addPool("web", 2)
				Expect(bed.Management.Merge(ctx, pools[c].Object(), "metadata: {labels: {autoscale: 'true'}}")).To(Succeed())
				Expect(bed.Management.Merge(ctx, c.Object(), "metadata: {labels: {"+labels+"}}")).To(Succeed())
			}, c)
			all = append(all, c)
		}
		// Only with these does the kubelet fail to pull an image.
		Expect(canary.RunControllers(ctx)).To(Succeed())
		join(canary, "env: prod, ring: canary")
		addPool("fixed", 1)
		roleOf := func(c *testbed.Cluster) string { return "arn:aws:iam::111122223333:role/" + c.Name + "-scaler" }

		By("the plan, and the roles")
		writes := changesSince()
		planned := planFleet(1, profile+"---\n"+set)
		Expect(writes()).To(BeEmpty())
		Expect(planned.Pools).To(ConsistOf(And(HaveField("Action", "Bound"), HaveField("Cluster", nameOf(canary)))))
		Expect(planned.Scalers).To(ConsistOf(plannedScaler{nameOf(canary), "Install", ""}))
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
		}
		rest := must(bed.NewCluster(ctx, canary.Name+"-rest"))
		DeferCleanup(func() { Expect(rest.Remove(ctx)).To(Succeed()) })
		Eventually(argoHealthOf(set)).Should(And(HavePrefix("Healthy"), HaveSuffix("1 of 1 pools are Ready")))
		join(rest, "env: prod")
		Eventually(argoHealthOf(set)).Should(HaveSuffix("2 of 2 pools are Ready"))
		Eventually(argoHealthOf(profile)).Should(And(HavePrefix("Healthy"), ContainSubstring("2 of 2")))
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
			ContainSubstring("workers   2 of 2 pools Ready"),
			ContainSubstring("▶ canary   0 of 1 updated, 1 failed\n  (rest)   0 of 1 updated, 1 waiting\n"),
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
			plannedScaler{nameOf(rest), "Restart", "(rest)"}))
		starts[canary] = canary.Scalers.Starts()
		app.Spec.sync(mended)
		Eventually(func() (string, error) {
			if rest.Scalers.Starts() > starts[rest] {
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
		Expect(planFleet(1, incident).Freezes).To(And(HaveLen(2), HaveEach(HaveField("Stopped", true))))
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
		Expect(rest.SetKubeconfig(ctx, map[string][]byte{"value": nil})).To(Succeed())
		Expect(planFleet(2, profile)).To(And(HaveField("Scalers", HaveLen(1)),
			HaveField("Unknown", ConsistOf(HaveField("Cluster", nameOf(rest))))))

		By("the freeze, which does not wait for that one")
		freezeApp.Spec.sync(incident)
		DeferCleanup(func() { Expect(bed.Management.Delete(ctx, objectOf(incident))).To(Succeed()) })
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(sizeOf(pools[canary])()).To(Equal(2))
	})
})
