package clusterautoscaler

import (
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func poolOf(name string) scalers.Pool {
	return scalers.Pool{Binding: name, Max: 10, Group: scalers.Group{Cloud: scalers.AWS, Region: "eu-west-1", Name: name}}
}

func releaseOf(pools ...scalers.Pool) scalers.Release {
	return scalers.Release{Pools: pools, Minor: 34, Namespace: "kube-system"}
}

var _ = Describe("Rendering", func() {
	DescribeTable("picks the image", func(minor int, override, mirror, expected string) {
		release := releaseOf(poolOf("web"))
		release.Minor, release.Profile.ClusterAutoscaler.Image, release.Profile.RegistryMirror = uint(minor), override, mirror
		Expect(suite.Must(Scaler{}.Render(release)).Values.Runtime.Image).To(Equal(expected))
	},
		Entry("for the oldest minor", 30, "", "", "registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.7"),
		Entry("for the newest known", 36, "", "", "registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.1"),
		Entry("for a newer one", 38, "", "", "registry.k8s.io/autoscaling/cluster-autoscaler:v1.38.0"),
		Entry("from a mirror", 35, "", "mirror.test:5000/k8s/",
			"mirror.test:5000/k8s/autoscaling/cluster-autoscaler:v1.35.2"),
		Entry("with the minor's tag when the profile gives none", 33, "own.test:5000/ca", "mirror.test",
			"own.test:5000/ca:v1.33.6"),
		Entry("as the profile pins it, on any version", 28, "own.test/ca@sha256:abc", "", "own.test/ca@sha256:abc"),
	)

	It("refuses a cluster that is too old for the default image", func() {
		release := releaseOf(poolOf("web"))
		release.Minor = 29
		Expect(Scaler{}.Render(release)).Error().To(MatchError(ContainSubstring("Kubernetes 1.29")))
	})

	It("turns every option of the profile into its flag, and keeps the kubelet from expanding any", func() {
		release := releaseOf(poolOf("web"))
		release.Profile.ClusterAutoscaler = v1alpha1.ClusterAutoscalerProfile{
			Expander: "most-pods", ScanInterval: "20s", ScaleDownUnneededTime: "3m", ScaleDownDelayAfterAdd: "4m",
			MaxNodeProvisionTime:          "5m",
			ScaleDownUtilizationThreshold: ptr.To[int32](7), BalanceSimilarNodeGroups: ptr.To(true),
			SkipNodesWithLocalStorage: ptr.To(false), SkipNodesWithSystemPods: ptr.To(false),
			StartupTaints: []v1alpha1.LabelKey{"warming"}, ExtraArgs: []string{"--user-agent=$(AWS_SECRET_ACCESS_KEY)"},
		}
		values := suite.Must(Scaler{}.Render(release)).Values
		Expect(values.Args).To(ContainElements(
			"--expander=most-pods", "--scan-interval=20s", "--scale-down-unneeded-time=3m", "--scale-down-delay-after-add=4m",
			"--max-node-provision-time=5m", "--scale-down-utilization-threshold=0.07", "--balance-similar-node-groups=true",
			"--skip-nodes-with-local-storage=false", "--skip-nodes-with-system-pods=false", "--startup-taint=warming",
			"--user-agent=$$(AWS_SECRET_ACCESS_KEY)"))
		Expect(values.Env).To(ConsistOf(corev1.EnvVar{Name: "AWS_REGION", Value: "eu-west-1"}))
	})

	It("lists every pool for the priority expander once any has a priority, each matching only itself", func() {
		Expect(suite.Must(Scaler{}.Render(releaseOf(poolOf("web")))).ConfigMaps).To(BeEmpty())

		spot := poolOf("a.b")
		spot.Priority = ptr.To[int32](50)
		rendering := suite.Must(Scaler{}.Render(releaseOf(spot, poolOf("axb"), poolOf("a.b-2"))))
		Expect(rendering.Values.Args).To(ContainElement("--expander=priority,least-waste"))
		var priorities map[int][]string
		Expect(yaml.Unmarshal([]byte(rendering.ConfigMaps["cluster-autoscaler-priority-expander"]["priorities"]),
			&priorities)).To(Succeed())
		Expect(priorities).To(And(HaveKeyWithValue(50, HaveLen(1)), HaveKeyWithValue(0, HaveLen(2))))
		pattern := regexp.MustCompile(priorities[50][0])
		Expect([]bool{pattern.MatchString("a.b"), pattern.MatchString("axb"), pattern.MatchString("a.b-2")}).
			To(Equal([]bool{true, false, false}))
	})

	DescribeTable("signs in to Azure in exactly one way",
		func(secret string, profile v1alpha1.ClusterAutoscalerProfile, labels int, expected ...corev1.EnvVar) {
			release := releaseOf(scalers.Pool{Group: scalers.Group{
				Cloud: scalers.Azure, Parent: "RG", Subscription: "sub", Region: "west", Environment: "AzureChinaCloud",
			}})
			release.CredentialsSecret, release.Profile.ClusterAutoscaler = secret, profile
			values := suite.Must(Scaler{}.Render(release)).Values
			Expect(values.Env).To(ConsistOf(append(expected, []corev1.EnvVar{
				{Name: "ARM_CLOUD", Value: "AzureChinaCloud"}, {Name: "ARM_RESOURCE_GROUP", Value: "RG"},
				{Name: "ARM_SUBSCRIPTION_ID", Value: "sub"},
				{Name: "ARM_VM_TYPE", Value: "vmss"}, {Name: "LOCATION", Value: "west"},
				{Name: "AZURE_ENABLE_DYNAMIC_INSTANCE_LIST", Value: "true"},
			}...)))
			Expect(values.Runtime.PodLabels).To(HaveLen(labels))
		},
		Entry("a Secret", "keys", v1alpha1.ClusterAutoscalerProfile{}, 0),
		Entry("a workload identity", "", v1alpha1.ClusterAutoscalerProfile{
			Container: v1alpha1.Container{Credentials: v1alpha1.Credentials{
				ServiceAccountAnnotations: map[string]v1alpha1.AnnotationValue{"azure.workload.identity/client-id": "id"},
			}}}, 1, corev1.EnvVar{Name: "ARM_USE_WORKLOAD_IDENTITY_EXTENSION", Value: "true"}),
		Entry("a managed identity", "", v1alpha1.ClusterAutoscalerProfile{AzureUserAssignedIdentityID: "id"}, 0,
			corev1.EnvVar{Name: "ARM_USE_MANAGED_IDENTITY_EXTENSION", Value: "true"},
			corev1.EnvVar{Name: "ARM_USER_ASSIGNED_IDENTITY_ID", Value: "id"}),
	)

	It("always names Cluster API's start-up taint, and can read its bounds back", func() {
		odd := poolOf("a:b $c")
		odd.Min = 2
		values := suite.Must(Scaler{}.Render(releaseOf(poolOf("web"), odd))).Values
		Expect(values.Args).To(ContainElement("--startup-taint=node.cluster.x-k8s.io/uninitialized"))
		Expect(boundsIn(&corev1.PodSpec{Containers: []corev1.Container{{Args: values.Args}}})).
			To(Equal(map[string]scalers.Bounds{"web": {Max: 10}, "a:b $c": {Min: 2, Max: 10}}))
	})

	It("lets the autoscaler discover a MachineDeployment's MachineSets and Machines too", func() {
		const rule = "--node-group-auto-discovery=clusterapi:namespace=prod,clusterName=east,"
		args := suite.Must(Scaler{}.Render(clusterAPIRelease("", "MachineDeployment/web", "MachinePool/batch"))).Values.Args
		Expect(slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--node-group") })).
			To(ConsistOf(
				rule+"scalerbinding.dev/pool=web", rule+"cluster.x-k8s.io/deployment-name=web",
				rule+"scalerbinding.dev/pool=batch"))
	})

	DescribeTable("counts another autoscaler unless it discovers only other Clusters", func(args string, expected bool) {
		container := &corev1.Container{
			Image: "cluster-autoscaler", Args: strings.Fields(strings.ReplaceAll(args, "RULE", "--node-group-auto-discovery")),
		}
		Expect(Scaler{}.Recognizes(container, types.NamespacedName{Namespace: "prod", Name: "mgmt"})).To(Equal(expected))
	},
		Entry(nil, "RULE=clusterapi:clusterName=east", false),
		Entry(nil, "RULE clusterapi:namespace=staging", false),
		Entry(nil, "RULE=clusterapi:namespace=staging,clusterName=mgmt", false),
		Entry(nil, "RULE=clusterapi:cluster.x-k8s.io/cluster-name=east", false),
		Entry(nil, "RULE=clusterapi:clusterName=east RULE=clusterapi:clusterName=mgmt", true),
		Entry(nil, "RULE=clusterapi:namespace=prod", true),
		Entry(nil, "RULE=clusterapi:clusterName=$(CLUSTER)", true),
		Entry(nil, "RULE=asg:tag=clusterName=east", true),
	)

	DescribeTable("recognizes another autoscaler", func(image, command string, expected bool) {
		Expect(Scaler{}.Recognizes(&corev1.Container{Image: image, Command: []string{command}},
			types.NamespacedName{Namespace: "prod", Name: "mgmt"})).To(Equal(expected))
	},
		Entry("by image", "mirror.test:5000/k8s/cluster-autoscaler:v1.34.0", "", true),
		Entry("by command", "own.test/scaler@sha256:abc", "./cluster-autoscaler", true),
		Entry("but not DNS's", "registry.k8s.io/cpa/cluster-proportional-autoscaler:v1", "/cluster-proportional-autoscaler",
			false),
	)
})
