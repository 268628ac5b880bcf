package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("In the management cluster, a namespace's profile", func() {
	const (
		managed  = "placement: Management, "
		critical = "scheduling: {priorityClassName: system-node-critical}"
	)
	repel := func(term string) string {
		return "pod: {labels: {app: ours}, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
			"[{topologyKey: zone, " + term + "}]}}}"
	}
	grant := func(text string) {
		w.clusterProfiles = []*v1alpha1.ClusterScalerProfile{{
			ObjectMeta: metav1.ObjectMeta{Name: "admins"}, Spec: v1alpha1.ClusterScalerProfileSpec{Profile: *specFrom(text)},
		}}
	}
	BeforeEach(func() {
		w.classes = map[string]*schedulingv1.PriorityClass{
			"high": {Value: 1000}, "low": {Value: -1}, "usual": {Value: 10, GlobalDefault: true},
			"polite": {Value: 1000, PreemptionPolicy: new(corev1.PreemptNever)},
		}
		service := func(name string, selector map[string]string) corev1.Service {
			return corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.ServiceSpec{Selector: selector}}
		}
		w.services = []corev1.Service{
			service("webhook", map[string]string{"app": "webhook"}), service("external", nil),
			service("scrape", map[string]string{"app": "ours", v1alpha1.ScalerLabel: "cluster-autoscaler"}),
		}
	})

	harmful := []TableEntry{
		Entry(nil, "pod: {hostNetwork: true}", "pod.hostNetwork"),
		Entry(nil, critical, "scheduling.priorityClassName system-node-critical"),
		Entry(nil, "scheduling: {priorityClassName: high}", "scheduling.priorityClassName high"),
		Entry(nil, "scheduling: {tolerations: [{operator: Exists}]}", "scheduling.tolerations without a key"),
		Entry(nil, "scheduling: {tolerations: [{operator: Exists, effect: NoSchedule}]}", "scheduling.tolerations"),
		Entry(nil, "scheduling: {tolerations: [{key: node-role.kubernetes.io/control-plane}]}", "control-plane"),
		Entry(nil, "scheduling: {tolerations: [{key: node-role.kubernetes.io/master, operator: Exists}]}", "master"),
		Entry(nil, "scheduling: {tolerations: [{key: CriticalAddonsOnly, operator: Exists}]}", "CriticalAddonsOnly"),
		Entry(nil, repel("labelSelector: {}"), "pod.affinity.podAntiAffinity"),
		Entry(nil, repel("labelSelector: {matchLabels: {app: etcd}}"), "not the scaler's"),
		Entry(nil, repel("labelSelector: {matchExpressions: [{key: x, operator: DoesNotExist}]}"), "not the scaler's"),
		Entry(nil, repel("labelSelector: {matchLabels: {app: ours}}, namespaceSelector: {}"), "other namespaces"),
		Entry(nil, "pod: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "+
			"[{weight: 1, podAffinityTerm: {topologyKey: zone, namespaces: [other]}}]}}}", "pod.affinity.podAffinity"),
		Entry(nil, "pod: {annotations: {container.apparmor.security.beta.kubernetes.io/c: unconfined}}", "apparmor"),
		Entry(nil, "pod: {annotations: {k8s.v1.cni.cncf.io/networks: other/storage}}", "pod.annotations k8s.v1.cni"),
		Entry(nil, "pod: {annotations: {iam.amazonaws.com/role: admin}}", "iam.amazonaws.com/role"),
		Entry(nil, "pod: {labels: {app: webhook}}", "Service webhook"),
		Entry(nil, "clusterAutoscaler: {credentials: {podLabels: {aadpodidbinding: capz}}}", "credentials.podLabels"),
		Entry(nil, "pod: {env: [{name: KUBERNETES_SERVICE_HOST, value: elsewhere}]}", "pod.env KUBERNETES_SERVICE_HOST"),
		Entry(nil, "pod: {env: [{name: AWS_ENDPOINT_URL_STS, value: elsewhere}]}", "AWS_ENDPOINT_URL_STS"),
		Entry(nil, "pod: {env: [{name: AZURE_AUTHORITY_HOST, value: elsewhere}]}", "AZURE_AUTHORITY_HOST"),
	}

	DescribeTable("is refused, until an admin sets the same", func(setting, words string) {
		w.useProfile(managed + setting)
		w.check(gpu)
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("gpu")).To(
			say(v1alpha1.ReasonProfileNotAllowed, words, "ClusterScalerProfile", "--trusted-namespaces"))
		grant(managed + setting)
		Expect(w.soon()).To(write("install web:10 in prod"))
	}, harmful)

	DescribeTable("is not held to that in a workload cluster", func(setting, _ string) {
		w.useProfile(setting)
		w.running(web)
		Expect(w.result("web")).To(haveNoWarning())
	}, harmful[:4])

	DescribeTable("may have", func(setting string) {
		w.useProfile(managed + setting)
		w.running(web)
		Expect(w.result("web")).To(haveNoWarning())
		Expect(w.did()).NotTo(ContainElement("ReadNeighbours"), "a settled release asks nothing")
	},
		Entry(nil, "scheduling: {priorityClassName: low}"),
		Entry(nil, "scheduling: {priorityClassName: usual}"),
		Entry(nil, "scheduling: {priorityClassName: polite}"),
		Entry(nil, "scheduling: {tolerations: [{key: dedicated, value: scalers}]}"),
		Entry(nil, repel("labelSelector: {matchLabels: {app: ours}}, namespaces: [prod]")),
		Entry(nil, repel("labelSelector: {matchLabels: {app.kubernetes.io/name: cluster-autoscaler}}")),
		Entry(nil, "pod: {hostNetwork: false, annotations: {prometheus.io/scrape: 'true'}, "+
			"env: [{name: HTTPS_PROXY, value: proxy}]}"),
	)

	It("is refused in ClusterAPI mode too, which needs no placement", func() {
		w.useProfile(critical)
		w.join(inClusterAPIMode(web))
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed))
	})

	It("gets from a grant only what that sets", func() {
		grant(managed + "scheduling: {priorityClassName: system-cluster-critical, tolerations: [{operator: Exists}]}")
		w.useProfile(managed +
			"scheduling: {priorityClassName: system-node-critical, tolerations: [{key: CriticalAddonsOnly}]}")
		w.join(web)
		w.soon()
		Expect(w.result("web")).To(And(say(v1alpha1.ReasonProfileNotAllowed, "system-node-critical"),
			HaveField("Problem.Message", Not(ContainSubstring("tolerations")))))
	})

	DescribeTable("cannot turn an admin's setting to its own ends", func(admin, own, words string) {
		grant(admin)
		w.useProfile(own)
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed, "ClusterScalerProfile admins", words))
	},
		Entry(nil, "pod: {hostNetwork: true}", managed, "placement: Management"),
		Entry(nil, "placement: Workload, "+critical, managed, "placement: Management"),
		Entry(nil, managed+critical, "clusterAutoscaler: {resources: {requests: {cpu: 64}}}", "its own resources"),
		Entry(nil, managed+critical, "scheduling: {nodeSelector: {tenant: other}}", "its own scheduling.nodeSelector"),
		Entry(nil, managed+"pod: {hostNetwork: true}", "clusterAutoscaler: {image: mine}", "its own image"),
		Entry(nil, managed+"scheduling: {tolerations: [{operator: Exists}]}", "registryMirror: mine", "its own image"),
	)

	It("has a grant in ClusterAPI mode with no placement, keeps it through the admin's edits, but not with its own image",
		func() {
			grant(critical)
			w.useProfile("clusterAutoscaler: {scanInterval: 20s}")
			w.running(inClusterAPIMode(web))
			Expect(w.result("web")).To(haveNoWarning())
			grant(critical + ", clusterAutoscaler: {image: admins, resources: {requests: {cpu: 2}}}")
			Expect(w.soon()).To(write("upgrade web:10 in prod"))
			w.rollOut()
			w.useProfile("clusterAutoscaler: {image: mine}")
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed, "its own image"))
		})

	It("is not let in while its class cannot be read", func() {
		w.useProfile(managed + "scheduling: {priorityClassName: high}")
		w.failing["ReadNeighbours"] = errors.New("timeout")
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		clear(w.failing)
		w.soon()
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed))
	})

	It("cannot bring a privilege along from a workload cluster", func() {
		w.useProfile(critical)
		w.running(web)
		w.useProfile(managed + critical)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed))
	})

	Context("whose scaler already runs with a privilege", func() {
		const class = "scheduling: {priorityClassName: system-node-critical, "
		const had = managed + class + "tolerations: [{key: CriticalAddonsOnly}]}, "
		const small = "clusterAutoscaler: {resources: {requests: {cpu: 1}}}"
		BeforeEach(func() {
			w.trusted = true
			w.useProfile(had + small)
			w.running(web)
			Expect(w.result("web")).To(haveNoWarning())
			w.trusted = false
			w.restart()
			w.join(web)
		})

		It("keeps it with a warning, and its pools can change", func() {
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(warnOf(v1alpha1.ReasonProfileNotAllowed, "priorityClassName", "already runs"))
			w.join(gpu)
			Expect(w.soon()).To(write("upgrade gpu:5 web:10 in prod"))
			Expect(w.deployed().Runtime.PriorityClassName).To(Equal("system-node-critical"))
		})

		It("can give up a part, and cannot take that back", func() {
			w.useProfile(managed + critical + ", clusterAutoscaler: {scanInterval: 20s}")
			Expect(w.soon()).To(write("upgrade web:10 in prod"))
			w.useProfile(had + "clusterAutoscaler: {scanInterval: 20s}")
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed, "CriticalAddonsOnly"))
		})

		DescribeTable("gains no more, and can still stop", func(profile, words string) {
			w.useProfile(profile)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotAllowed, words))
			before := w.deployed().Record.Profile
			w.join(entry("web", 3))
			Expect(w.soon()).To(write("upgrade web:3 in prod"))
			Expect(w.deployed().Record.Profile).To(Equal(before))
		},
			Entry(nil, had+small+", pod: {hostNetwork: true}", "pod.hostNetwork"),
			Entry(nil, had+"clusterAutoscaler: {resources: {requests: {cpu: 64}}}", "the new resources"),
			Entry(nil, had+"clusterAutoscaler: {resources: {limits: {memory: 1Ti}}}", "the new resources"),
			Entry(nil, had+small+", replicas: 2", "the new replicas"),
			Entry(nil, managed+class+"nodeSelector: {tenant: other}}", "the new scheduling.nodeSelector"),
			Entry(nil, managed+class+"tolerations: [{key: dedicated}]}", "the new scheduling.tolerations"),
		)
	})
})
