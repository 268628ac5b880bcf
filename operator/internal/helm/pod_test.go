package helm

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/operator/internal/workload"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/scalers/clusterautoscaler"
	"github.com/scalerbinding/scalerbinding/scalers/escalator"
	"github.com/scalerbinding/scalerbinding/scalers/spot"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

const everyPodField = `
replicas: 2
metrics: {}
pod:
  annotations: {note: "{{ fail 1 }}", cluster-autoscaler.kubernetes.io/safe-to-evict: "true"}
  labels: {team: "1e3", owner: someone}
  hostNetwork: true
  dnsPolicy: Default
  env: [{name: TEXT, value: "$(AWS_SECRET_ACCESS_KEY) {{ fail 1 }}\n---"}, {name: https_proxy, value: "http://proxy"}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: ["no"]}]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 5, preference: {matchExpressions: [{key: fast, operator: Exists}]}}
`

// specOf renders a profile that is given as YAML.
func specOf(scaler scalers.Scaler, profile, caBundle string, kubeconfig *scalers.Kubeconfig) *Spec {
	given := scalers.Release{
		Pools: []scalers.Pool{{Group: scalers.Group{Cloud: scalers.AWS, Region: "r", Name: "web"}}}, Minor: 34,
		Namespace: "kube-system", Labels: map[string]string{"owner": "us"}, CredentialsSecret: "keys",
		CABundle: caBundle, Kubeconfig: kubeconfig,
	}
	Expect(yaml.UnmarshalStrict([]byte(profile), &given.Profile)).To(Succeed())
	return suite.Must(NewSpec(scaler.Traits().Release, suite.Must(scalers.Render(scaler, given)).Values))
}

func installed[T client.Object](name string, into T) T {
	GinkgoHelper()
	Expect(server.Get(ctx, client.ObjectKey{Namespace: "kube-system", Name: name}, into)).To(Succeed())
	return into
}

var _ = DescribeTable("A profile's pod, replicas and metrics reach", func(scaler scalers.Scaler, inManagement bool) {
	var kubeconfig *scalers.Kubeconfig
	weights := []any{HaveField("Weight", int32(100)), HaveField("Weight", int32(5))}
	if inManagement {
		kubeconfig, weights = &scalers.Kubeconfig{Secret: "c-kubeconfig", Key: "value"}, weights[1:]
	}
	Expect(release.Apply(specOf(scaler, "{}", "", kubeconfig), nil)).To(Succeed())
	plain := deployment()
	Expect(release.Apply(specOf(scaler, "metrics: {}", "", kubeconfig), nil)).To(Succeed())
	Expect(deployment().Generation).To(Equal(plain.Generation), "metrics restart nothing")

	Expect(release.Apply(specOf(scaler, everyPodField, "PEM\n", kubeconfig), nil)).To(Succeed())
	Expect(suite.Must(release.Last()).Drift(ctx, server)).To(BeZero())
	spec := deployment().Spec
	pod, selector := spec.Template, spec.Selector.MatchLabels
	Expect(spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	Expect(spec.Strategy.RollingUpdate.MaxUnavailable.IntVal).To(BeEquivalentTo(1))
	Expect(pod.Labels).To(And(HaveKeyWithValue("team", "1e3"), HaveKeyWithValue("owner", "us")))
	Expect(pod.Annotations).To(Equal(
		map[string]string{"note": "{{ fail 1 }}", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}))
	Expect(pod.Spec).To(And(HaveField("HostNetwork", true), HaveField("DNSPolicy", corev1.DNSDefault),
		HaveField("TopologySpreadConstraints", ConsistOf(HaveField("LabelSelector.MatchLabels", HaveKey("owner")))),
		HaveField("Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms", HaveLen(1)),
		HaveField("Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution", HaveExactElements(weights...)),
		HaveField("Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution",
			ConsistOf(HaveField("PodAffinityTerm.TopologyKey", corev1.LabelHostname))),
		HaveField("Volumes", ContainElement(HaveField("ConfigMap", HaveValue(HaveField("Name", "scaler-ca-bundle")))))))
	container := pod.Spec.Containers[0]
	Expect(container.Env).To(ContainElements(
		corev1.EnvVar{Name: "TEXT", Value: "$$(AWS_SECRET_ACCESS_KEY) {{ fail 1 }}\n---"},
		And(HaveField("Name", "NO_PROXY"), HaveField("Value", HavePrefix("$(KUBERNETES_SERVICE_HOST),"))),
		corev1.EnvVar{Name: "SSL_CERT_DIR", Value: "/etc/ca-bundle:/etc/ssl/certs"}))
	Expect(container.VolumeMounts).To(
		And(ContainElement(HaveField("MountPath", "/etc/ca-bundle")), HaveLen(len(plain.Spec.Template.Spec.Volumes)+1)))
	Expect(installed("scaler-ca-bundle", &corev1.ConfigMap{}).Data).To(Equal(map[string]string{"ca.crt": "PEM\n"}))
	Expect(installed("scaler", &policyv1.PodDisruptionBudget{}).Spec.Selector.MatchLabels).To(Equal(selector))
	Expect(installed("scaler-metrics", &corev1.Service{}).Spec).To(And(HaveField("Selector", selector), HaveField("Ports",
		ConsistOf(And(HaveField("Name", "metrics"), HaveField("Port", container.Ports[0].ContainerPort))))))

	Expect(release.Apply(specOf(scaler, "metrics: {service: false}", "", kubeconfig), nil)).To(Succeed())
	Expect(deployment().Spec).To(Equal(plain.Spec))
	Expect(server.Run(ctx, "kubectl", "get", "services,pdb", "-n", "kube-system", "-o", "name")).To(BeEmpty())
},
	Entry("cluster-autoscaler", clusterautoscaler.Scaler{}, false),
	Entry("cluster-autoscaler in the management cluster", clusterautoscaler.Scaler{}, true),
	Entry("escalator", escalator.Scaler{}, false),
	Entry("escalator in the management cluster", escalator.Scaler{}, true),
	Entry("Spot's agent", func() scalers.Scaler { ocean, _ := spot.New("http://127.0.0.1", nil); return ocean }(), false),
)

var _ = It("A release whose name no Service can have still gets one", func() {
	api := suite.Must(workload.NewAPI(server.Config))
	dotted := suite.Must(Open(api.Config, workload.Mapper, "kube-system", "1.prod-escalator"))
	DeferCleanup(dotted.Uninstall)
	Expect(dotted.Apply(specOf(escalator.Scaler{}, "metrics: {}", "", nil), nil)).To(Succeed())
	Expect(server.Run(ctx, "kubectl", "get", "services", "-n", "kube-system", "-o", "name")).
		To(MatchRegexp(`^service/escalator-\w{8}-metrics`))
})
