package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/openstackserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// plantedSecret matches the start of every secret in the tests: "marker-", or "marker." in a join token. The rest are
// what base64 makes of it at each of its three offsets.
var plantedSecret = regexp.MustCompile(`marker-|marker\.[0-9a-f]{16}|bWFya2Vy|1hcmtlci|tYXJrZXI`)

// secretIn returns the first line that has a secret.
func secretIn(text string) string {
	for line := range strings.Lines(text) {
		if plantedSecret.MatchString(line) {
			return line
		}
	}
	return ""
}

// watchStatusesForSecrets looks at every status that a binding has during the spec, with its conditions and its notes.
func watchStatusesForSecrets() {
	GinkgoHelper()
	watching, stop := context.WithCancel(ctx)
	// A watch from the latest version times out whenever the server's cache lags behind etcd.
	changes := must(bed.Management.Watch(watching, &v1alpha1.ScalerBindingList{},
		&client.ListOptions{Namespace: cluster.Name, Raw: &metav1.ListOptions{ResourceVersion: "0"}}))
	leak := make(chan string, 1)
	go func() {
		var found string
		for change := range changes.ResultChan() {
			if changed, ok := change.Object.(*v1alpha1.ScalerBinding); ok && found == "" {
				status, _ := json.MarshalIndent(changed.Status, "", " ")
				found = secretIn(string(status))
			} else if !ok && watching.Err() == nil {
				found += fmt.Sprint("the watch failed: ", change.Object)
			}
		}
		leak <- found
	}()
	DeferCleanup(func() {
		stop()
		Expect(<-leak).To(BeEmpty(), "in a binding's status")
	})
}

// bootstrapsWithSecrets each set the label kind, and have a secret wherever people keep one, and where a slip puts one.
var bootstrapsWithSecrets = map[string]string{
	"KubeadmConfigTemplate": `
joinConfiguration:
  discovery: {bootstrapToken: {token: marker.0123456789abcdef, apiServerEndpoint: "127.0.0.1:6443"}}
  patches: {directory: /etc/kubernetes/patches}
  nodeRegistration:
    kubeletExtraArgs:
    - {name: node-labels, value: "kind=KubeadmConfigTemplate,key=marker-label/x"}
    - {name: max-pods, value: marker-pods}
    - {name: kube-reserved, value: memory=marker-reserved}
users: [{name: admin, passwd: marker-password}]
preKubeadmCommands: ["TOKEN=marker-command /opt/join --max-pods=50 --node-labels=a=b"]
files:
- {path: /etc/kubernetes/patches/kubeletconfiguration+merge.yaml, content: "maxPods: marker-patch"}
- {path: /etc/kubernetes/patches/kubeletconfiguration1+json.yaml, content: "marker-broken: ["}
- {path: /etc/default/kubelet, encoding: base64, content: bWFya2VyLWVuY29kZWQ=}`,
	"EKSConfigTemplate": `
kubeletExtraArgs: {node-labels: kind=EKSConfigTemplate, register-with-taints: "a=b:NoSchedule --token=marker-flag"}
dockerConfigJson: '{"auths": {"registry.test": {"password": "marker-registry"}}}'
preBootstrapCommands: ["export TOKEN=marker-command KUBELET_EXTRA_ARGS=--max-pods=50"]
files: [{path: /etc/kubernetes/kubelet/kubelet-config.json, content: "{marker-file"}]`,
	"NodeadmConfigTemplate": `
kubelet:
  flags: [--node-labels=kind=NodeadmConfigTemplate, "--node-labels=a", marker-stray, --max-pods=marker-pods]
  config: {kubeReserved: {memory: marker-reserved}, providerID: marker-config}
containerd: {config: 'password = "marker-registry"'}
preNodeadmCommands: ["setup-local-disks --token marker-command"]`,
	"RKE2ConfigTemplate": `
agentConfig:
  nodeLabels: [kind=RKE2ConfigTemplate, "token: marker-label"]
  kubelet: {extraArgs: ["--token marker-flag"], extraEnv: {TOKEN: marker-variable}}
preRKE2Commands: ["echo 'token: marker-command' >> /etc/rancher/rke2/config.yaml"]
files: [{path: /etc/rancher/rke2/config.yaml.d/token.yaml, content: "token: marker-file"}]`,
	"KThreesConfigTemplate": `
agentConfig: {nodeLabels: [kind=KThreesConfigTemplate], kubeletArgs: ["--token marker-flag"]}
files: [{path: /etc/rancher/k3s/config.yaml.d/token.yaml, content: "token: [marker-file"}]`,
	"K0sWorkerConfigTemplate": `
args: [--labels=kind=K0sWorkerConfigTemplate, --taints marker-stray/a/b, --profile=marker-profile]`,
	"CK8sConfigTemplate": `
extraKubeletArgs: {--node-labels: kind=CK8sConfigTemplate, --max-pods: marker-pods}`,
	"TalosConfigTemplate": `
generateType: none
data: "machine: {token: marker-token, nodeLabels: {kind: TalosConfigTemplate}}"
strategicPatches: ["cluster: {secret: *marker-patch}"]`,
}

// The suite looks for the secrets after every spec. This one plants them where no other does.
var _ = It("No secret of a bootstrap config or an identity is shown, even when it cannot be used", func() {
	token := filepath.Join(GinkgoT().TempDir(), "token")
	Expect(os.WriteFile(token, []byte("marker-federated"), 0o600)).To(Succeed())
	bed.OperatorEnv = []string{"AZURE_FEDERATED_TOKEN_FILE=" + token, "AWS_SECRET_ACCESS_KEY=marker-operator",
		"AWS_SESSION_TOKEN=marker-operator-session"}
	useOperator("--zap-log-level=10")
	bed.OperatorEnv = nil

	bindTemplate := func(name, kind, body string, pool testbed.PoolSpec) binding {
		GinkgoHelper()
		must(cluster.AddPoolOf(ctx, "MachineDeployment", name, kind, body, pool))
		return apply(name, "poolRef: {kind: MachineDeployment, name: "+name+"}", "scaler: cluster-autoscaler", bounded)
	}
	// tried waits until the operator has had the secret in hand, and has said what became of it.
	tried := func(name, kind, spec, outcome string) {
		GinkgoHelper()
		By(name)
		b := bindTemplate(name, kind, "spec: {template: {spec: {"+spec+"}}}", testbed.PoolSpec{})
		Eventually(b.ready).Should(HaveField("Message", ContainSubstring(outcome)))
	}
	applyObject := func(kind, namespace, name, spec string) {
		GinkgoHelper()
		Expect(bed.Management.ApplyInfrastructure(ctx, kind, namespace, name, "spec: {"+spec+"}")).To(Succeed())
	}
	applySecret := func(name string, data map[string]string) {
		GinkgoHelper()
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(
			"apiVersion: v1\nkind: Secret\nmetadata: {namespace: %s, name: %s}\nstringData: %s",
			cluster.Name, name, must(json.Marshal(data))))).To(Succeed())
	}
	useIdentity := func(clusterKind, kind, name string) {
		GinkgoHelper()
		must(bed.Management.Run(ctx, "kubectl", "patch", clusterKind, "-n", cluster.Name, cluster.Name, "--type=merge", "-p",
			fmt.Sprintf("spec: {identityRef: {kind: %s, name: %s}}", kind, name)))
	}

	for kind, spec := range bootstrapsWithSecrets {
		By(kind)
		name, api := strings.ToLower(kind), testbed.BootstrapAPI
		if kind == "TalosConfigTemplate" {
			api = "bootstrap.cluster.x-k8s.io/v1alpha3"
		}
		Expect(bed.Management.Manifest(ctx, fmt.Sprintf(
			"apiVersion: %s\nkind: %s\nmetadata: {namespace: %s, name: %s}\nspec:\n template:\n  spec:%s",
			api, kind, cluster.Name, name, strings.ReplaceAll(spec, "\n", "\n   ")))).To(Succeed())
		b := bindTemplate(name, "ExampleMachineTemplate", "{spec: {}, status: {capacity: {cpu: 2, memory: 8Gi}}}",
			testbed.PoolSpec{Pool: fmt.Sprintf("spec: {template: {spec: {bootstrap: {dataSecretName: null, configRef: "+
				"{apiGroup: bootstrap.cluster.x-k8s.io, kind: %s, name: %s}}}}}", kind, name)})
		Eventually(b.status).Should(And(HaveField("Capacity.Labels", HaveKeyWithValue("kind", kind)),
			HaveField("Capacity.Notes", Not(BeEmpty()))))
	}

	// AWS quotes the request that it refuses. The spec on trust has the static identity.
	bed.AWS.Front.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
		w.WriteHeader(http.StatusForbidden)
		cause := fmt.Sprintf("<Error><Code>Refused%s</Code><Message>No match.\n\nExpected '%s %s'</Message></Error>",
			call.Action, call.Header.Get("X-Amz-Security-Token"), call.Form.Get("ExternalId"))
		_, _ = fmt.Fprintf(w, "<ErrorResponse>%[1]s<Errors>%[1]s</Errors></ErrorResponse>", cause)
		return true
	})
	const awsMachine = "instanceType: r6i.8xlarge, ami: {id: " + testbed.LinuxImage + "}"
	tried("aws-controller", "AWSMachineTemplate", awsMachine, "RefusedDescribe")
	applyObject("AWSClusterRoleIdentity", "", cluster.Name, "roleARN: 'arn:aws:iam::123456789012:role/capa', "+
		"externalID: marker-external, allowedNamespaces: {}, "+
		"sourceIdentityRef: {kind: AWSClusterControllerIdentity, name: default}")
	useIdentity("awscluster", "AWSClusterRoleIdentity", cluster.Name)
	tried("aws-role", "AWSMachineTemplate", awsMachine, "RefusedAssumeRole")

	useAzure()
	for _, given := range []struct{ name, kind, secret, outcome string }{
		{"azure-secret", "ServicePrincipal", "marker-wrong", "signing in"},
		{"azure-manual", "ManualServicePrincipal", "marker-manual", "signing in"},
		{"azure-certificate", "ServicePrincipalCertificate", "-----BEGIN PRIVATE KEY-----\nmarker-key", "certificate"},
		{"azure-workload", "WorkloadIdentity", "marker-unused", "signing in"},
	} {
		name := given.name
		applySecret(name, map[string]string{"clientSecret": given.secret})
		applyObject("AzureClusterIdentity", cluster.Name, name, fmt.Sprintf("type: %s, tenantID: tenant, clientID: capz, "+
			"allowedNamespaces: {}, clientSecret: {name: %s, namespace: %s}", given.kind, name, cluster.Name))
		useIdentity("azurecluster", "AzureClusterIdentity", name)
		tried(name, "AzureMachineTemplate", azureMachine, given.outcome)
	}

	openstack := openstackserver.Start()
	DeferCleanup(openstack.Close)
	openstack.Refuse("v3", http.StatusUnauthorized)
	clouds, authority := openstack.Secret()["clouds.yaml"], openstack.Secret()["cacert"]
	for _, given := range []struct{ name, kind, clouds, authority, outcome string }{
		{"openstack-refused", "Secret", clouds, authority, "HTTP 401"},
		{"openstack-shared", "ClusterIdentity", clouds, authority, "HTTP 401"},
		{"openstack-broken", "Secret", "clouds: {openstack: {auth: marker-auth}}", authority, "clouds.yaml"},
		{"openstack-key", "Secret", clouds, "marker-key", "cacert"},
		{"openstack-url", "Secret", strings.Replace(clouds, "https://", "http://a:marker-url@", 1), authority, "signing in"},
	} {
		name := given.name
		applySecret(name, map[string]string{"clouds.yaml": given.clouds, "cacert": given.authority})
		if given.kind == "ClusterIdentity" {
			applyObject("OpenStackClusterIdentity", "", name, "secretRef: {namespace: "+cluster.Name+", name: "+name+"}")
		}
		tried(name, "OpenStackMachineTemplate", "flavor: gpu, image: {filter: {name: ubuntu-arm}}, "+
			"identityRef: {cloudName: openstack, type: "+given.kind+", name: "+name+"}", given.outcome)
	}

	Expect(secretIn(must(bed.Management.Run(ctx, "kubectl", "get", "machinedeployments", "-n", cluster.Name, "-o",
		"yaml")))).To(BeEmpty(), "on a pool")
})
