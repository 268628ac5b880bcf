package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/spotserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// installation is a pool, and the binding that a released manager was given for it.
type installation struct {
	// prepare makes all that the user and the providers made.
	prepare func() *testbed.Pool
	binding []string
	// gains are the arguments and variables that today's scaler needs beyond the released one's.
	gains []string
}

const startupTaint = "--startup-taint=node.cluster.x-k8s.io/uninitialized"

// Each entry's label names its cluster, whose name is part of what was stored.
var _ = DescribeTable("What format 1 stored is opened with no change of size or mark", Label("upgrade"), func(given installation) {
	file := filepath.Join("testdata", "format1", cluster.Name+".yaml")
	pool := given.prepare()
	if os.Getenv("RECORD_FIXTURES") != "" {
		Eventually(apply("web", given.binding...).ready).Should(beTrue("Ready"))
		Consistently(binding("web").ready).Should(beTrue("Ready"))
		Expect(os.WriteFile(file, must(yaml.Marshal(record(pool))), 0o600)).To(Succeed())
		return
	}
	written := must(pool.Get(ctx))
	var stored fixture
	// The one address in a fixture is that of Spot's stand-in.
	text := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAll(must(os.ReadFile(file)), []byte(bed.Spot.URL))
	Expect(yaml.UnmarshalStrict(text, &stored)).To(Succeed())
	bed.KillOperator()
	stored.restore(pool)
	scalers := len(scalerDeployments())
	Eventually(cluster.Scalers.Starts).Should(Equal(scalers))
	before, startedWith := must(pool.Get(ctx)), scalerInputs()
	unchanged := func(g Gomega) {
		now := must(pool.Get(ctx))
		g.Expect(now.Spec.Replicas).To(Equal(before.Spec.Replicas))
		for _, key := range []string{mark, minSize, maxSize} {
			g.Expect(now.Annotations[key]).To(Equal(before.Annotations[key]))
		}
		g.Expect(groupTags(pool)).To(Equal(stored.Tags))
	}

	startOperator()
	b := binding("web")
	// A new generation shows that the verdict is today's manager's, and not the stored one.
	b.edit("suspend: false")
	Eventually(func(g Gomega) {
		unchanged(Default)
		b.isReady(g)
	}).Should(Succeed())
	Consistently(unchanged).Should(Succeed())
	Expect(scalerInputs()).To(ConsistOf(slices.Concat(startedWith, given.gains)))
	Expect(cluster.Scalers.Starts()).To(Equal(scalers+min(len(given.gains), 1)), "only new arguments restart a scaler")
	upgraded := must(b.get())
	Expect(upgraded.Annotations).To(HaveKeyWithValue(v1alpha1.BindingUIDAnnotation, string(upgraded.UID)), "a restored backup must be told from it")
	Expect(bed.Spot.Groups(cluster.Name)).To(HaveLen(len(stored.SpotGroups)))

	By("and is handed back whole")
	b.deleteAndWait()
	Expect(pool.Get(ctx)).To(And(HaveField("Spec.Replicas", Equal(before.Spec.Replicas)), HaveField("Annotations", Not(HaveKey(HavePrefix("scalerbinding.dev/"))))))
	Expect(groupTags(pool)).NotTo(HaveKey(MatchRegexp("node-template|scalerbinding")))
	Expect(scalerDeployments()).To(BeEmpty())
	for key, value := range written.Annotations {
		Expect(annotationsOf(pool)()).To(HaveKeyWithValue(key, value), "the user wrote it")
	}
},
	Entry("cluster-autoscaler on AWS", Label("cluster:aws"), installation{
		prepare: func() *testbed.Pool {
			applyKeys("{AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key}")
			applyProfile("default", "{clusterAutoscaler: {scanInterval: 5s, credentials: {secretRef: {name: keys}}}}")
			pool := addPool("web", 2, labelled("web"))
			must(pool.RegisterNodes(ctx))
			return pool
		},
		binding: []string{"poolRef: {name: web}", "scaler: cluster-autoscaler", "maxReplicas: 8", "clusterAutoscaler: {priority: 5}"},
		gains:   []string{startupTaint},
	}),
	Entry("cluster-autoscaler in the management cluster, with a mark that was set by hand", Label("cluster:management"), installation{
		prepare: func() *testbed.Pool {
			applyProfile("default", "{placement: Management}")
			return addPool("web", 2, testbed.PoolSpec{Pool: "metadata: {annotations: {" + mark + ": by-hand}}"})
		},
		binding: []string{"poolRef: {name: web}", "scaler: cluster-autoscaler"},
		gains:   []string{startupTaint},
	}),
	Entry("cluster-autoscaler on Azure", Label("cluster:azure"), installation{
		prepare: func() *testbed.Pool {
			pool, _ := addScaleSet(useAzure(), "web", 2)
			return pool
		},
		binding: []string{"poolRef: {name: web}", "scaler: cluster-autoscaler", bounded},
		gains:   []string{startupTaint},
	}),
	Entry("cluster-autoscaler in ClusterAPI mode", Label("cluster:clusterapi"), installation{
		prepare: func() *testbed.Pool {
			return must(cluster.AddPoolOf(ctx, "MachineDeployment", "web", "ExampleMachineTemplate", "{spec: {}, status: {capacity: {cpu: 8, memory: 32Gi}}}",
				testbed.PoolSpec{Replicas: new(int32(2)), Pool: "metadata: {annotations: {" + capacity + "labels: pool=ci}}"}))
		},
		binding: []string{"poolRef: {kind: MachineDeployment, name: web}", "scaler: cluster-autoscaler", bounded},
		gains: []string{startupTaint, "CAPI_VERSION=v1beta1",
			"--node-group-auto-discovery=clusterapi:namespace=clusterapi,clusterName=clusterapi,cluster.x-k8s.io/deployment-name=web"},
	}),
	Entry("escalator", Label("cluster:escalator"), installation{
		prepare: func() *testbed.Pool { return addPool("web", 2, labelled("web")) },
		binding: []string{"poolRef: {name: web}", "scaler: escalator"},
	}),
	Entry("Spot", Label("cluster:spot"), installation{
		prepare: func() *testbed.Pool {
			bed.Spot.AddOcean(cluster.Name)
			applyKeys(fmt.Sprintf("{token: %s, account: %q}", spotserver.Token, spotserver.Account))
			applyProfile("default", "{spot: {credentials: {secretRef: {name: keys}}}}")
			return addPool("web", 2, labelled("web"))
		},
		binding: []string{"poolRef: {name: web}", "scaler: spot", "spot: {import: true}", "maxReplicas: 20"},
	}),
	Entry("AKS", Label("cluster:aks"), installation{
		prepare: func() *testbed.Pool {
			return must(cluster.AddPoolOf(ctx, "MachinePool", "web", "AzureManagedMachinePool",
				"{spec: {mode: User, sku: small, scaling: {minSize: 2, maxSize: 5}}, status: {ready: true, replicas: 3}}",
				testbed.PoolSpec{Replicas: new(int32(3)), Pool: "metadata: {annotations: {" + mark + ": aks}}"}))
		},
		binding: []string{"poolRef: {name: web}", "scaler: aks", bounded},
	}),
)

func scalerDeployments() (all []appsv1.Deployment) {
	GinkgoHelper()
	for _, server := range []*testbed.APIServer{cluster.Workload, bed.Management} {
		var list appsv1.DeploymentList
		Expect(server.List(ctx, &list, client.MatchingLabels{v1alpha1.ClusterNameLabel: cluster.Name})).To(Succeed())
		all = append(all, list.Items...)
	}
	return all
}

// scalerInputs lists the image, arguments and variables of the cluster's scalers.
func scalerInputs() (inputs []string) {
	GinkgoHelper()
	for _, deployment := range scalerDeployments() {
		container := deployment.Spec.Template.Spec.Containers[0]
		inputs = append(append(inputs, container.Image), container.Args...)
		for _, variable := range container.Env {
			inputs = append(inputs, variable.Name+"="+variable.Value)
		}
	}
	return inputs
}
