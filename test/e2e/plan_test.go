package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// plugin runs the built kubectl plugin in the spec's namespace, with input on its standard input.
func plugin(input string, args ...string) testbed.Outcome {
	GinkgoHelper()
	return must(bed.RunPlugin(ctx, bed.Management, input, append(args, "--namespace="+cluster.Name)...))
}

func bindingFile(name, spec string) string {
	return fmt.Sprintf("---\napiVersion: scalerbinding.dev/v1alpha1\nkind: ScalerBinding\nmetadata: {name: %s, "+
		"namespace: %s}\nspec: {%s}\n", name, cluster.Name, spec)
}

type plannedChange struct {
	Kind, Name    string
	Before, After json.RawMessage
}

func planArgs(more ...string) []string {
	return append([]string{"plan", "-f", "-", "--spot-api-url=" + bed.Spot.URL}, more...)
}

// liveStateOf reads what a change is about with other tools than the operator's.
func liveStateOf(change plannedChange) (state any) {
	GinkgoHelper()
	name, inWorkload := strings.CutSuffix(change.Name, " in "+cluster.Name+"/"+cluster.Name)
	server := map[bool]*testbed.APIServer{true: cluster.Workload, false: bed.Management}[inWorkload]
	namespace, name := path.Split(name)
	read := func(tool string, args ...string) (decoded map[string]any) {
		Expect(
			json.Unmarshal([]byte(must(server.Run(ctx, tool, append(args, name, "-n", path.Clean(namespace), "-o", "json")...))),
				&decoded)).To(Succeed())
		return decoded
	}
	switch change.Kind {
	case "Tags":
		return must(bed.AWS.Group(ctx, name)).Tags
	case "HelmRelease":
		return read("helm", "get", "values")
	case "SpotRequest":
		Expect(bed.Spot.Calls()).To(ContainElement(HavePrefix("PUT")))
		var sent struct{ LaunchSpec map[string]any }
		var group map[string]any
		Expect(errors.Join(json.Unmarshal(change.After, &sent),
			json.Unmarshal([]byte(bed.Spot.Groups(cluster.Name)[0]), &group))).To(Succeed())
		maps.DeleteFunc(group, func(field string, _ any) bool { return sent.LaunchSpec[field] == nil })
		return map[string]any{"launchSpec": group}
	}
	object := read("kubectl", "get", change.Kind)
	metadata, spec := object["metadata"].(map[string]any), object["spec"]
	maps.DeleteFunc(metadata, func(field string, _ any) bool {
		return field != "labels" && field != "annotations" && (field != "finalizers" || change.Kind != "ScalerBinding")
	})
	switch change.Kind {
	case "ConfigMap":
		return object["data"]
	case "Secret":
		return map[string]any{"keys": slices.Sorted(maps.Keys(object["data"].(map[string]any)))}
	case "ScalerBinding":
		// No plan can know the UID of a binding that has yet to be created.
		if annotations, _ := metadata["annotations"].(map[string]any); !strings.Contains(string(change.Before),
			v1alpha1.BindingUIDAnnotation) {
			delete(annotations, v1alpha1.BindingUIDAnnotation)
		}
		return map[string]any{"metadata": metadata}
	case "MachinePool", "MachineDeployment":
		return map[string]any{"metadata": metadata, "spec": map[string]any{"replicas": spec.(map[string]any)["replicas"]}}
	}
	return map[string]any{"spec": spec}
}

// expectPlanToComeTrue plans a file and applies it. The operator must then make exactly the planned changes, of these
// kinds.
func expectPlanToComeTrue(file string, done func(Gomega), kinds ...string) {
	GinkgoHelper()
	writes, spotCalls := changesSince(), len(bed.Spot.Calls())
	planned := plugin(file, planArgs("-o", "json")...)
	Expect(planned.Code).To(Equal(1), planned.Err+planned.Out)
	Expect(writes()).To(BeEmpty())
	Expect(bed.Spot.Calls()[spotCalls:]).NotTo(ContainElement(Not(HavePrefix("GET"))))
	var plan struct{ Changes []plannedChange }
	Expect(json.Unmarshal([]byte(planned.Out), &plan)).To(Succeed())
	var plannedKinds []string
	for _, change := range plan.Changes {
		plannedKinds = append(plannedKinds, change.Kind)
	}
	Expect(plannedKinds).To(ConsistOf(kinds))

	Expect(bed.Management.Manifest(ctx, file)).To(Succeed())
	Eventually(done).Should(Succeed())
	for _, change := range plan.Changes {
		Expect(json.Marshal(liveStateOf(change))).To(MatchJSON(change.After), change.Kind+" "+change.Name)
	}
	Expect(plugin(file, planArgs()...)).To(And(HaveField("Out", BeEmpty()), HaveField("Code", 0)), "nothing is left to do")
}

func allReady(names ...binding) func(Gomega) {
	return func(g Gomega) {
		for _, name := range names {
			g.Expect(name.ready()).To(beTrue("Ready"))
		}
	}
}

var _ = Describe("The plugin's plan", slow, func() {
	It("is what the operator then writes for cluster-autoscaler and escalator, installed or not", func() {
		web := addPool("web", 2)
		batch := addPool("batch", 0, labelled("batch"))
		nodes := must(web.RegisterNodes(ctx))
		applyKeys("{AWS_ACCESS_KEY_ID: marker-id, AWS_SECRET_ACCESS_KEY: marker-key}")
		const autoscaled = "poolRef: {name: web}, scaler: cluster-autoscaler, clusterAutoscaler: {priority: 3}"
		file := "{apiVersion: scalerbinding.dev/v1alpha1, kind: ScalerProfile, metadata: {name: default, namespace: " +
			cluster.Name +
			"}, spec: {clusterAutoscaler: {credentials: {secretRef: {name: keys}}}}}\n" +
			bindingFile("web", autoscaled) + bindingFile("batch", "poolRef: {name: batch}, scaler: escalator")

		By("a management cluster with no operator gives the same diff")
		bare := must(testbed.StartAPIServer(GinkgoT().TempDir()))
		DeferCleanup(bare.Stop)
		Expect(bare.InstallProviderCRDs(append(testbed.NeededCRDs, "kubeadmconfigs")...)).To(Succeed())
		for _, object := range append(clusterObjects(), web.Object(), web.Infrastructure(), batch.Object(),
			batch.Infrastructure(),
			testbed.Object(testbed.BootstrapAPI, "KubeadmConfig", cluster.Name, "batch"),
			testbed.Object("v1", "Secret", cluster.Name, "keys")) {
			transplant(bare, object)
		}
		diff := plugin(file, planArgs()...)
		uids := regexp.MustCompile("pool-uid: .*")
		Expect(uids.ReplaceAllString(must(bed.RunPlugin(ctx, bare, file, planArgs()...)).Out, "")).
			To(Equal(uids.ReplaceAllString(diff.Out, "")))
		Expect(diff.Out).To(And(ContainSubstring("\n+    "+mark+": escalator\n"),
			ContainSubstring("+++ planned: HelmRelease kube-system/escalator"),
			Not(ContainSubstring("marker")), Not(ContainSubstring("\x1b"))))

		expectPlanToComeTrue(file, allReady("web", "batch"),
			"ScalerBinding", "ScalerBinding", "MachinePool", "MachinePool", "Tags", "HelmRelease", "HelmRelease", "ConfigMap",
			"Secret")
		expectPlanToComeTrue(bindingFile("web", autoscaled+", maxReplicas: 7"), allReady("web"), "MachinePool", "HelmRelease")
		editNode(nodes[0], beingRemoved)
		Expect(plugin(bindingFile("web", autoscaled+", freeze: true"), planArgs()...)).To(And(
			HaveField("Out", And(ContainSubstring("\n-  unschedulable: true\n"), ContainSubstring("\n-- --nodes=0:7:"))),
			HaveField("Err", ContainSubstring("Frozen"))))
		Expect(nodeSpec(nodes[0])()).NotTo(beSchedulable)

		By("a paused pool does not stop the operator, so its edit is planned like any other")
		pause := func(value string) {
			Expect(bed.Management.Merge(ctx, web.Object(),
				"metadata: {annotations: {cluster.x-k8s.io/paused: "+value+"}}")).To(Succeed())
		}
		pause("''")
		Eventually(binding("web").ready).Should(beFalse("Paused"))
		Expect(plugin(bindingFile("web", autoscaled+", maxReplicas: 6"), planArgs()...)).To(And(HaveField("Code", 1),
			HaveField("Out", ContainSubstring("--nodes=0:6:")), HaveField("Err", ContainSubstring("note: "))))
		Expect(plugin(bindingFile("web", autoscaled+", maxReplicas: 7"), planArgs()...).Code).To(Equal(0))
		pause("null")

		By("or else the refusal")
		for input, said := range map[string]string{
			bindingFile("second", autoscaled): "refused: ScalerBinding " + cluster.Name +
				"/second: PoolAlreadyBound",
			bindingFile("web", autoscaled+", maxReplicas: 11"):             "BoundsOutOfRange",
			bindingFile("typo", "poolRef: {name: wbe}, scaler: escalator"): "PoolNotFound",
			bindingFile("web", "poolRef: {name: web}, scaler: escalator"):  "scaler cannot be changed",
			bindingFile("web", autoscaled+
				", maxReplica: 3"): "standard input: ScalerBinding web: unknown field spec.maxReplica",
			bindingFile("web", autoscaled) + bindingFile("web", autoscaled):      "keep one of them",
			strings.Replace(bindingFile("web", autoscaled), "v1alpha1", "v1", 1): "use scalerbinding.dev/v1alpha1",
		} {
			Expect(plugin(input, planArgs()...)).To(And(HaveField("Code", 2), HaveField("Err", ContainSubstring(said))))
		}
		limited := func(maxSize int) string {
			return fmt.Sprintf("{apiVersion: %s, kind: AWSMachinePool, metadata: {name: %s}, spec: {maxSize: %d}}\n",
				testbed.InfrastructureAPI, web.GroupName, maxSize) +
				bindingFile("web", autoscaled+", maxReplicas: 11")
		}
		Expect(plugin(limited(10), planArgs()...).Code).To(Equal(2))
		Expect(plugin(limited(11), planArgs()...)).
			To(And(HaveField("Code", 1), HaveField("Err", ContainSubstring("changed in the files"))))

		By("or that the user may not read enough")
		must(bed.Management.Run(ctx, "kubectl", "create", "rolebinding", "ci", "-n", cluster.Name,
			"--clusterrole=cluster-admin", "--user=ci"))
		Expect(plugin(limited(10), planArgs("--as=ci")...)).
			To(And(HaveField("Code", 2), HaveField("Err", ContainSubstring("the right to read"))))
	})

	It("is what the operator then writes for AKS and in ClusterAPI mode", Label("matrix"), func() {
		must(cluster.AddPoolOf(ctx, "MachinePool", "system", "AzureManagedMachinePool",
			"spec: {mode: System, sku: Standard_D2s_v3}", testbed.PoolSpec{Replicas: new(int32(3))}))
		must(cluster.AddPoolOf(ctx, "MachineDeployment", "workers", "ExampleMachineTemplate",
			"{spec: {}, status: {capacity: {cpu: 2, memory: 4Gi}}}", testbed.PoolSpec{}))
		expectPlanToComeTrue(
			bindingFile("system", "poolRef: {name: system}, scaler: aks, minReplicas: 1, maxReplicas: 9")+
				bindingFile("workers",
					"poolRef: {kind: MachineDeployment, name: workers}, scaler: cluster-autoscaler, minReplicas: 0, maxReplicas: 9"),
			func(g Gomega) {
				g.Expect(binding("system").ready()).To(beFalse("WaitingForProvider", "not confirmed"))
				allReady("workers")(g)
			},
			"ScalerBinding", "ScalerBinding", "MachinePool", "AzureManagedMachinePool", "MachineDeployment", "HelmRelease")
	})
})
