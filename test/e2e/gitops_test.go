package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// poolInGit is the manifest of a pool that addPool made. An extra is YAML entries that end with a comma.
func poolInGit(pool *testbed.Pool, extraMetadata, extraSpec string) string {
	return fmt.Sprintf(
		"{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, metadata: {%s namespace: %s, name: %s}, spec: "+
			"{%s clusterName: %[2]s, "+
			"template: {spec: {clusterName: %[2]s, version: v1.34.3, bootstrap: {dataSecretName: bootstrap}, "+
			"infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: %[5]s}}}}}",
		extraMetadata, cluster.Name, pool.Name, extraSpec, pool.Infrastructure().GetName())
}

var _ = Describe("GitOps", func() {
	It("shows Argo CD, Flux and kubectl each state of a binding", func() {
		look := func(argoCD string, status kstatus.Status, flux, message string) types.GomegaMatcher {
			return And(HaveField("ArgoCD", argoCD), HaveField("KStatus", status), HaveField("Flux", flux),
				HaveField("Message", ContainSubstring(message)))
		}
		unseen := look("Progressing", kstatus.InProgressStatus, "inProgress", "yet to act")
		wait := func(timeout string) (string, error) {
			return bed.Management.Run(ctx, "kubectl", "-n", cluster.Name, "wait", "--for=condition=Ready", "sb/web",
				"--timeout="+timeout)
		}

		By("new, then waiting for its pool, then Ready")
		bed.KillOperator()
		b := bindAs("web", "web")
		Expect(b.health()).To(unseen)
		startOperator()
		Eventually(b.health).Should(look("Progressing", kstatus.InProgressStatus, "inProgress", "PoolNotFound: "))
		addPool("web", 2)
		Expect(wait("1m")).To(ContainSubstring("condition met"))
		Eventually(b.health).Should(look("Healthy", kstatus.CurrentStatus, "current", "Ready: "))

		By("edited while it still says Ready, then Stalled")
		bed.KillOperator()
		b.edit("maxReplicas: 50")
		Expect(b.health()).To(unseen)
		Expect(wait("0")).Error().To(MatchError(ContainSubstring("condition not met")))
		startOperator()
		Eventually(b.health).Should(look("Degraded", kstatus.FailedStatus, "failed", "BoundsOutOfRange: "))

		By("frozen, then suspended")
		b.edit("maxReplicas: null, freeze: true")
		Eventually(b.health).Should(look("Suspended", kstatus.InProgressStatus, "current", "Frozen: "))
		b.edit("freeze: null, suspend: true")
		Eventually(b.health).Should(look("Suspended", kstatus.InProgressStatus, "current", "Suspended: "))

		By("deleted, which waits while it is suspended")
		b.delete()
		Eventually(b.condition(v1alpha1.ConditionBound)).Should(beFalse("Suspended"))
		Expect(b.health()).To(look("Progressing", kstatus.TerminatingStatus, "inProgress", "Pending deletion"))

		By("new in a paused cluster")
		Expect(bed.Management.Merge(ctx, cluster.Object(), "spec: {paused: true}")).To(Succeed())
		Eventually(b.ready).Should(beFalse("Paused"))
		Eventually(bindAs("late", "web").health).Should(look("Suspended", kstatus.InProgressStatus, "current", "Paused: "))
	})

	It("leaves the size alone in either mode under Argo CD, and spreads no tracking metadata", slow, func() {
		example := readConfig[struct{ Spec application }]("argocd", "application.yaml").Spec
		By("in ClusterAPI mode, where the pool's own count decides it")
		expectSyncsToKeepReplicas(example)

		By("in Cloud mode")
		fleet := readConfig[struct {
			Spec struct{ Template struct{ Spec application } }
		}]("argocd", "applicationset.yaml").Spec.Template.Spec
		ignoringNothing := application{SyncPolicy: example.SyncPolicy}
		profile := func(placement string) string {
			return "{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerProfile, metadata: {name: default}, spec: " +
				"{placement: " + placement +
				", clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}}"
		}
		others := []string{
			"{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {AWS_ACCESS_KEY_ID: id, " +
				"AWS_SECRET_ACCESS_KEY: key}}",
			profile("Workload"),
			"{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerBinding, metadata: {name: workers}, " +
				"spec: {poolRef: {name: workers}, scaler: cluster-autoscaler, clusterAutoscaler: {priority: 5}}}",
		}
		pool, b := addPool("workers", 2), binding("workers")
		outdated, bare := poolInGit(pool, "annotations: {"+minSize+": '1', "+maxSize+": '3'},",
			"replicas: 2,"), poolInGit(pool, "", "")
		example.sync(append(others, outdated)...)
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 6)).To(Succeed())
		Eventually(replicasOf(pool)).Should(Equal(6))
		Eventually(b.status).Should(HaveField("Replicas", HaveValue(BeEquivalentTo(6))))
		instances := must(instancesOf(pool)())
		keepSyncing := func(app application, manifest string) {
			GinkgoHelper()
			for range 5 {
				app.sync(append(others, manifest)...)
				nudge(pool)
				Expect(instancesOf(pool)()).To(ConsistOf(instances))
			}
		}

		By("with an old count, bounds or mark in Git, under either example; then with none in Git, nor ignored")
		changes := changesSince()
		keepSyncing(example, outdated)
		keepSyncing(fleet, outdated)
		for _, app := range []application{example, fleet} {
			keepSyncing(app, poolInGit(pool, "annotations: {"+mark+": 'false'},", ""))
		}
		Expect(changes()).To(BeEmpty(), "the operator has had nothing to repair")
		Expect(replicasOf(pool)()).To(Equal(6))
		keepSyncing(ignoringNothing, bare)
		Eventually(replicasOf(pool)).Should(Equal(6))

		By("no tracking metadata, wherever the scaler runs")
		Expect(tracked(cluster.Workload, "kube-system", "cluster-autoscaler")).To(BeEmpty())
		others[1] = profile("Management")
		example.sync(others...)
		Eventually(managementReleases).Should(ConsistOf(HaveField("Status", "deployed")))
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(tracked(bed.Management, cluster.Name, cluster.Name+"-cluster-autoscaler")).To(ConsistOf("Secret/keys"))
		Expect(fmt.Sprint(must(tagsOf(pool)()))).NotTo(ContainSubstring(trackedBy))

		By("even with the old count applied again and again, by a tool that is then named")
		keepSyncing(ignoringNothing, outdated)
		Eventually(func() (metav1.Condition, error) {
			ignoringNothing.sync(outdated)
			return b.ready()
		}).Should(beFalse("CompetingWriter", `"argocd-controller"`, "spec.replicas"))
		sayWhatToChange := And(ContainSubstring("/spec/replicas"), ContainSubstring("spec.ignoreDifferences"),
			ContainSubstring("RespectIgnoreDifferences=true"))
		Expect(b.health()).To(And(HaveField("ArgoCD", "Degraded"), HaveField("Message", sayWhatToChange)))
		Eventually(replicasOf(pool)).Should(Equal(6))
		Consistently(instancesOf(pool), syncPeriod).Should(ConsistOf(instances))

		By("once the binding is pruned, Argo CD shows that only among its events")
		b.delete()
		Eventually(func() []corev1.Event {
			ignoringNothing.sync(outdated)
			var events corev1.EventList
			Expect(bed.Management.List(ctx, &events, client.InNamespace(cluster.Name),
				client.MatchingFields{"involvedObject.uid": string(must(b.get()).UID)})).To(Succeed())
			return events.Items
		}).Should(ContainElement(HaveField("Message", And(ContainSubstring("stays marked"), sayWhatToChange))))
		Expect(instancesOf(pool)()).To(ConsistOf(instances))
	})

	It("has a policy that refuses a replace, and lets the operator unbind and orphan", func() {
		must(bed.Management.Run(ctx, "kubectl", "apply", "-k", testbed.Root("config", "policy")))
		DeferCleanup(func() { must(bed.Management.Run(ctx, "kubectl", "delete", "-k", testbed.Root("config", "policy"))) })
		replace := func(pool *testbed.Pool, args ...string) error {
			file := filepath.Join(GinkgoT().TempDir(), "pool.yaml")
			Expect(os.WriteFile(file, []byte("---\n"+poolInGit(pool, "", "replicas: 2,")), 0o600)).To(Succeed())
			_, err := bed.Management.Run(ctx, "kubectl", append([]string{"replace", "-f", file}, args...)...)
			return err
		}
		web, batch := addPool("web", 5), addPool("batch", 2)
		handedBack, orphaned := bind(web), bind(batch, "deletionPolicy: Orphan")
		Eventually(handedBack.ready).Should(beTrue("Ready"))
		Eventually(orphaned.ready).Should(beTrue("Ready"))
		instances := must(instancesOf(web)())

		refusal := MatchError(ContainSubstring("would lose nodes without the annotation " + mark))
		Eventually(replace).WithArguments(web, "--dry-run=server").Should(refusal)
		Eventually(replace).WithArguments(web).Should(refusal)

		orphaned.delete()
		handedBack.deleteAndWait()
		Expect(annotationsOf(web)()).NotTo(Or(HaveKey(mark), HaveKey(v1alpha1.ClaimAnnotation)))
		Expect(instancesOf(web)()).To(ConsistOf(instances))
		Eventually(annotationsOf(batch)).Should(And(HaveKey(mark), Not(HaveKey(HavePrefix("scalerbinding.dev/")))))
		Eventually(replace).WithArguments(batch).Should(Succeed())
	})
})

// expectSyncsToKeepReplicas binds a MachineDeployment, syncs it, and unbinds it.
func expectSyncsToKeepReplicas(app application) {
	pool := must(cluster.AddPoolOf(ctx, "MachineDeployment", "batch", "ExampleMachineTemplate",
		"{spec: {}, status: {capacity: {cpu: 8, memory: 32Gi}}}", testbed.PoolSpec{}))
	inGit := func(metadata, spec string) string {
		return "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {namespace: " + cluster.Name +
			", name: batch, " + metadata + "}, " + spec + "}"
	}
	bounds := func(maximum string) string {
		return "annotations: {" + minSize + ": '0', " + maxSize + ": '" + maximum + "'}"
	}

	By("one sync drops replicas along with bounds that were already right")
	Expect(bed.Management.Manifest(ctx, inGit(bounds("10"), "spec: {replicas: 4}"), client.FieldOwner("git"))).
		To(Succeed())
	b := apply("batch", "poolRef: {kind: MachineDeployment, name: batch}", "scaler: cluster-autoscaler", bounded)
	Eventually(b.ready).Should(beTrue("Ready"))
	Expect(bed.Management.Manifest(ctx, inGit("", ""), client.FieldOwner("git"))).To(Succeed())
	Expect(replicasOf(pool)()).To(Equal(4))

	By("Git has an old maximum")
	// With the operator down, no repair can hide what a sync did.
	bed.KillOperator()
	for size := 5; size < 10; size++ {
		must(bed.Management.Run(ctx, "kubectl", "-n", cluster.Name, "scale", "machinedeployment/batch",
			fmt.Sprint("--replicas=", size)))
		app.sync(inGit(bounds("3"), ""))
		Expect(replicasOf(pool)()).To(Equal(size))
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(maxSize, "10"))
	}
	startOperator()
	b.deleteAndWait()
}

// tracked names the objects that have tracking metadata anywhere in them, among the kinds that the operator creates.
func tracked(server *testbed.APIServer, namespace, release string) (names []string) {
	GinkgoHelper()
	Expect(server.Run(ctx, "helm", "get", "all", "-n", namespace, release)).NotTo(ContainSubstring(trackedBy))
	var list unstructured.UnstructuredList
	Expect(json.Unmarshal([]byte(must(server.Run(ctx, "kubectl", "get", "-n", namespace, "-o", "json",
		"deployments,pods,serviceaccounts,secrets,configmaps,roles,rolebindings,clusterroles,clusterrolebindings,events"))),
		&list)).To(Succeed())
	var all []string
	for _, object := range list.Items {
		name := object.GetKind() + "/" + object.GetName()
		if all = append(all, name); strings.Contains(fmt.Sprint(object.Object), trackedBy) {
			names = append(names, name)
		}
	}
	Expect(all).To(ContainElements("Deployment/"+release, "Secret/"+release+"-cloud-keys"))
	return names
}
