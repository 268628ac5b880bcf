package packaging

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// everything sets each value that needs nothing else in the cluster.
const everything = `
image: {repository: "registry.test:5000/scalerbinding", tag: "1.10", pullPolicy: Always}
imagePullSecrets: [{name: pull}]
replicas: 3
watchNamespace: prod
watchFilter: blue
serviceAccount: {name: own, annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/x"}}
extraArgs: ["--capa-namespace={{ not a template }}"]
env: [{name: AWS_REGION, value: eu-west-1}, {name: RELATED_IMAGE_ESCALATOR, value: "mirror.test/escalator:1"}]
envFrom: [{secretRef: {name: other}}]
extraVolumes: [{name: tls, secret: {secretName: tls}}]
extraVolumeMounts: [{name: tls, mountPath: /tls}]
resources: {limits: {memory: 1Gi}}
podAnnotations: {a: "true"}
podLabels: {b: "1", app.kubernetes.io/name: ignored}
nodeSelector: {role: system}
tolerations: [{operator: Exists}]
affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: ` +
	`{matchExpressions: [{key: c, operator: Exists}]}}]}}
priorityClassName: system-cluster-critical
topologySpreadConstraints:
- {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
- {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {b: "1"}}}
`

var _ = Describe("The chart", func() {
	DescribeTable("passes helm lint --strict", func(values string) {
		Expect(helm("lint", "--strict", chart, "--kube-version", "1.34.0", "--values", valuesFile(values))).
			To(ContainSubstring("0 chart(s) failed"))
	},
		Entry("as it is", ""),
		Entry("with every value", everything+"serviceMonitor: {enabled: true, interval: 1m, labels: {release: x}}"),
	)

	It("puts each value where it belongs", func() {
		objects := fromChart(everything)
		Expect(only[corev1.ServiceAccount](objects, "ServiceAccount")).
			To(And(HaveField("Name", "own"), HaveField("Annotations", HaveKey("eks.amazonaws.com/role-arn"))))
		Expect(grants(objects)).
			To(And(HaveKey(namespace+"/own by a ClusterRoleBinding"), HaveKey(namespace+"/own by a RoleBinding")))

		deployment := only[appsv1.Deployment](objects, "Deployment").Spec
		Expect(deployment.Replicas).To(HaveValue(BeEquivalentTo(3)))
		Expect(deployment.Template).To(And(HaveField("Annotations", HaveKeyWithValue("a", "true")),
			HaveField("Labels", And(HaveKeyWithValue("b", "1"), HaveKeyWithValue("app.kubernetes.io/name", "scalerbinding")))))
		Expect(deployment.Template.Spec).To(And(
			HaveField("ServiceAccountName", "own"), HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "pull"))),
			HaveField("NodeSelector", HaveKey("role")), HaveField("Tolerations", HaveLen(1)),
			HaveField("Affinity.NodeAffinity", Not(BeNil())),
			HaveField("PriorityClassName", "system-cluster-critical"),
			HaveField("Volumes", ConsistOf(HaveField("Name", "tls"), HaveField("Name", "azure-identity-token"))),
			HaveField("TopologySpreadConstraints", HaveExactElements(
				HaveField("LabelSelector", deployment.Selector),
				HaveField("LabelSelector.MatchLabels", map[string]string{"b": "1"}))),
		))
		manager := deployment.Template.Spec.Containers[0]
		Expect(manager).To(And(
			HaveField("Image", "registry.test:5000/scalerbinding:1.10"), HaveField("ImagePullPolicy", corev1.PullAlways),
			HaveField("Args", ContainElements("--leader-elect", "--namespace=prod", "--watch-filter=blue",
				"--capa-namespace={{ not a template }}")),
			HaveField("Env", ContainElements(HaveField("Name", "AWS_REGION"), HaveField("Name", "RELATED_IMAGE_SPOT_CONTROLLER"),
				HaveField("Value", "mirror.test/escalator:1"))),
			HaveField("Env", Not(ContainElement(HaveField("Value", ContainSubstring("atlassian"))))),
			HaveField("EnvFrom", ConsistOf(HaveField("SecretRef.Name", "other"))),
			HaveField("VolumeMounts", ConsistOf(HaveField("MountPath", "/tls"), HaveField("MountPath", azureTokens))),
		))
		Expect(manager.Resources.Limits.Memory().String()).To(Equal("1Gi"))
	})

	It("prefers a digest to a tag", func() {
		digest := "sha256:" + strings.Repeat("a", 64)
		deployment := only[appsv1.Deployment](fromChart("image: {tag: x, digest: '"+digest+"'}"), "Deployment")
		Expect(deployment.Spec.Template.Spec.Containers[0].Image).To(Equal("scalerbinding@" + digest))
	})

	It("leaves out what is turned off", func() {
		Expect(fromChart("{crds: {install: false}, serviceAccount: {create: false}, podDisruptionBudget: {enabled: false}}")).
			NotTo(
				ContainElement(HaveField("GetKind()",
					BeElementOf("CustomResourceDefinition", "ServiceAccount", "PodDisruptionBudget", "ServiceMonitor"))))
	})

	DescribeTable("has Prometheus check the certificate only when told how", func(given string, want map[string]any) {
		monitor := only[unstructured.Unstructured](fromChart("serviceMonitor: {enabled: true, tlsConfig: "+given+"}"),
			"ServiceMonitor")
		Expect(monitor.Object["spec"]).To(HaveKeyWithValue("endpoints", ConsistOf(HaveKeyWithValue("tlsConfig", want))))
	},
		Entry(nil, "{}", map[string]any{"insecureSkipVerify": true}),
		Entry(nil, "{serverName: metrics}", map[string]any{"serverName": "metrics"}),
	)

	It("has Prometheus scrape its Service with a token that can only read metrics", func() {
		objects := fromChart("serviceMonitor: {enabled: true, interval: 1m, labels: {release: x}}")
		monitor, service, token := only[unstructured.Unstructured](objects, "ServiceMonitor"), only[corev1.Service](objects,
			"Service"), only[corev1.Secret](objects, "Secret")
		Expect(monitor.GetLabels()).To(HaveKeyWithValue("release", "x"))
		selector, _, _ := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
		Expect(selector).NotTo(BeEmpty())
		for key, value := range selector {
			Expect(service.Labels).To(HaveKeyWithValue(key, value))
		}
		Expect(monitor.Object["spec"]).To(HaveKeyWithValue("endpoints", ConsistOf(And(
			HaveKeyWithValue("port", service.Spec.Ports[0].Name), HaveKeyWithValue("interval", "1m"),
			HaveKeyWithValue("authorization", HaveKeyWithValue("credentials", HaveKeyWithValue("name", token.Name))),
		))))
		holder := namespace + "/" + token.Annotations[corev1.ServiceAccountNameKey] + " by a ClusterRoleBinding"
		Expect(grants(objects)).To(HaveKeyWithValue(holder, ConsistOf(HaveField("NonResourceURLs", ConsistOf("/metrics")))))
	})

	DescribeTable("refuses", func(release, values, complaint string) {
		Expect(renderChart(release, values)).Error().To(MatchError(ContainSubstring(complaint)))
	},
		Entry(nil, "a", "replicaCount: 3", "replicaCount"),
		Entry(nil, "a", "replicas: -1", "replicas"),
		Entry(nil, "a", "image: {repository: 'registry.test/scalerbinding:1'}", "repository"),
		Entry(nil, "a", "image: {tag: 1.10}", "tag"),
		Entry(nil, "a", "watchNamespace: 'a,b'", "watchNamespace"),
		Entry(nil, "a", "env: {AWS_REGION: x}", "env"),
		Entry(nil, strings.Repeat("a", 50), "watchFilter: blue", "set fullnameOverride"),
	)
})

var _ = It("The chart's ServiceMonitor is accepted by the Prometheus Operator's CRD", func() {
	server := startCluster()
	Expect(server.InstallAddonCRDs()).To(Succeed())
	for _, values := range []string{
		"{enabled: true}", "{enabled: true, interval: 1m, labels: {release: x}, tlsConfig: {serverName: metrics}}",
	} {
		monitor := only[unstructured.Unstructured](fromChart("serviceMonitor: "+values), "ServiceMonitor")
		monitor.SetNamespace(metav1.NamespaceDefault)
		Expect(server.Create(ctx, &monitor, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))).
			To(Succeed())
	}
})

var _ = Describe("The chart, in a cluster,", Ordered, func() {
	var server *testbed.APIServer
	install := func(release, from, values string) error {
		_, err := server.Run(ctx, "helm", "upgrade", "--install", release, from, "--namespace", namespace, "--values",
			valuesFile(values))
		return err
	}
	shortNames := func() []string {
		var crd apiextensionsv1.CustomResourceDefinition
		Expect(server.Get(ctx, client.ObjectKey{Name: "scalerbindings.scalerbinding.dev"}, &crd)).To(Succeed())
		return crd.Spec.Names.ShortNames
	}
	binding := &v1alpha1.ScalerBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "kept"},
		Spec: v1alpha1.ScalerBindingSpec{
			PoolRef: v1alpha1.PoolReference{Name: "kept"}, Scaler: v1alpha1.ScalerClusterAutoscaler,
		},
	}

	BeforeAll(func() {
		server = startCluster()
		suite.Must(server.Run(ctx, "kubectl", "apply", "-f", testbed.Root("config", "olm", "v0", "namespace.yaml")))
	})

	It("installs under the restricted Pod Security Standard", func() {
		Expect(install("scalerbinding", chart, "")).To(Succeed())
		expectRestrictedPod(server, "scalerbinding-manager")
		Eventually(server.Create).WithArguments(ctx, binding).Should(Succeed())
	})

	It("refuses a second operator that would serve the same bindings", func() {
		Expect(install("second", chart, "crds: {install: false}")).
			To(MatchError(ContainSubstring("cannot be imported into the current release")))
	})

	It("upgrades the CRDs", func() {
		next := GinkgoT().TempDir()
		Expect(os.CopyFS(next, os.DirFS(chart))).To(Succeed())
		crd := filepath.Join(next, "generated", "crds", "scalerbindings.scalerbinding.dev.yaml")
		Expect(os.WriteFile(crd, []byte(strings.Replace(string(suite.Must(os.ReadFile(crd))), "- sb\n", "- next\n", 1)),
			0o600)).To(Succeed())

		Expect(shortNames()).To(ConsistOf("sb"))
		Expect(install("scalerbinding", next, "watchFilter: green")).To(Succeed())
		Expect(shortNames()).To(ConsistOf("next"))
	})

	It("runs a second shard beside the first, each with pods of its own", func() {
		Expect(install("blue", chart, everything+"crds: {install: false}")).To(Succeed())
		expectRestrictedPod(server, "scalerbinding-blue-manager")

		for release, name := range map[string]string{"scalerbinding": "scalerbinding", "blue": "scalerbinding-blue"} {
			var deployment appsv1.Deployment
			var budget policyv1.PodDisruptionBudget
			var service corev1.Service
			for object, suffix := range map[client.Object]string{
				&deployment: "-manager", &budget: "-manager", &service: "-metrics",
			} {
				Expect(server.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name + suffix}, object)).To(Succeed())
			}
			Expect([]map[string]string{
				deployment.Spec.Selector.MatchLabels, budget.Spec.Selector.MatchLabels, service.Spec.Selector,
			}).To(
				HaveEach(HaveKeyWithValue("app.kubernetes.io/instance", release)))
		}
	})

	It("keeps the CRDs and the bindings when it stops installing them, and when it is uninstalled", func() {
		expectKept := func() {
			GinkgoHelper()
			var crds apiextensionsv1.CustomResourceDefinitionList
			Expect(server.List(ctx, &crds)).To(Succeed())
			shipped := suite.Must(filepath.Glob(testbed.Root("config", "crd", "bases", "*.yaml")))
			Expect(crds.Items).To(And(HaveLen(len(shipped)), HaveEach(HaveField("DeletionTimestamp", BeNil()))))
			Expect(server.Get(ctx, client.ObjectKeyFromObject(binding), binding)).To(Succeed())
		}
		Expect(install("scalerbinding", chart, "crds: {install: false}")).To(Succeed())
		expectKept()

		Expect(install("scalerbinding", chart, "crds: {install: true}")).To(Succeed())
		suite.Must(server.Run(ctx, "helm", "uninstall", "scalerbinding", "blue", "--namespace", namespace))
		Expect(server.Run(ctx, "kubectl", "get", "deployments,clusterroles", "--all-namespaces", "-l",
			"app.kubernetes.io/name=scalerbinding", "-o", "name")).To(BeEmpty())
		expectKept()
	})
})
