package azure

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/capacity"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

const allowed = "allowedNamespaces: {list: [kube-system]}, "

// locateAs locates a pool in a cluster with these settings, whose identity is the last that signIn applied.
func locateAs(settings, kind, body string) (*infra.Group, error) {
	GinkgoHelper()
	target := poolWith(kind, body)
	name := target.Template.Spec.InfrastructureRef.Name
	Expect(server.ApplyInfrastructure(ctx, "AzureCluster", "kube-system", name,
		"spec: {identityRef: {kind: AzureClusterIdentity, namespace: default, name: capz}, "+
			"location: westeurope, resourceGroup: rg, "+settings+"}")).To(Succeed())
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: name}}
	cluster.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: infra.InfrastructureGroup, Kind: "AzureCluster", Name: name,
	}
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	provider := New(objects, objects, time.Minute)
	provider.transport = azure
	return provider.Locate(ctx, cluster, target)
}

func machineOf(size string) string {
	return "{vmSize: " + size + ", osDisk: {osType: Linux, diskSizeGB: 100}}"
}

func scaleSetOf(size string) string {
	return "spec: {location: westeurope, template: " + machineOf(size) + "}"
}

var _ = Describe("Where CAPZ can sign in and the operator cannot,", func() {
	const elsewhere = "type: UserAssignedIdentityCredential"
	template := func(size string) string {
		return "{spec: {template: {spec: " + machineOf(size) + "}}, " +
			"status: {capacity: {cpu: '8', memory: 64Gi}, nodeInfo: {architecture: amd64, operatingSystem: linux}}}"
	}
	machine := func(kind, body string) capacity.Machine {
		GinkgoHelper()
		Expect(signIn(allowed+elsewhere, "", "")).Error().To(HaveOccurred())
		return suite.Must(suite.Must(locateAs("subscriptionID: sub", kind, body)).Machine(ctx, &infra.State{}))
	}

	DescribeTable("a template's status gives the size, and a note says why", func(identity, secret, settings, why string) {
		_, _ = signIn(allowed+identity, secret, "")
		group := suite.Must(locateAs(settings, templateKind, template("Standard_E8s_v5")))
		found := suite.Must(group.Machine(ctx, &infra.State{Zones: []string{"2"}}))
		Expect(fmt.Sprint(found.Resources.Cpu(), found.Resources.Memory(), found.Resources.StorageEphemeral())).
			To(Equal("8 64Gi 100Gi"))
		Expect(found).To(And(HaveField("Unknown", ""), HaveField("Notes", ConsistOf(ContainSubstring(why))),
			HaveField("Labels", HaveKeyWithValue("topology.kubernetes.io/zone", "westeurope-2"))))
		Expect(group.Scaled.Cloud).To(BeEmpty(), "the operator needs no rights in Azure")
		Expect(azure.Calls()).To(BeEmpty())

		Expect(locateAs(settings, scaleSetKind, scaleSetOf("Standard_E8s_v5"))).To(HaveField("NoAccess",
			MatchError(And(ContainSubstring(why), ContainSubstring("mode: ClusterAPI")))))
	},
		Entry(nil, elsewhere, "", "subscriptionID: sub", "files in CAPZ's pod"),
		Entry(nil, "type: ServicePrincipalCertificate, certPath: /absent", "", "subscriptionID: sub", "certPath"),
		Entry(nil, "type: ServicePrincipal", azureserver.Secret, "", "subscriptionID"),
		Entry(nil, "type: ServicePrincipal", azureserver.Secret, "subscriptionID: sub, azureEnvironment: AzureGermanCloud",
			"AzureGermanCloud"),
	)

	It("a constrained size has the cpus that its name leaves it", func() {
		found := machine(templateKind, template("Standard_E8-2s_v5"))
		Expect(found.Resources.Cpu().String()).To(Equal("2"))
	})

	It("a size with GPUs has a note that they are not counted", func() {
		Expect(machine(templateKind, template("Standard_NC12s_v3")).Notes).To(ContainElement(ContainSubstring("GPUs")))
	})

	It("a scale set, which has no such status, needs the binding's figures", func() {
		in := &capacity.Inputs{Machine: machine(scaleSetKind, scaleSetOf("Standard_D4ps_v5"))}
		Expect(capacity.Compose(in)).Error().
			To(MatchError(And(ContainSubstring("files in CAPZ's pod"), ContainSubstring("spec.capacity.resources"))))
		Expect(in.Machine.Labels).To(HaveKeyWithValue("kubernetes.io/arch", "arm64"))
	})

	DescribeTable("an identity that CAPZ could not use either is still refused", func(identity string) {
		Expect(signIn(identity, "", "")).Error().To(HaveOccurred())
		Expect(locateAs("subscriptionID: sub", templateKind, template("Standard_E8s_v5"))).Error().
			To(HaveField("Reason", v1alpha1.ReasonIdentityNotAllowed))
	}, Entry(nil, elsewhere), Entry(nil, allowed+"type: ServicePrincipal"))
})

var _ = It("A subscription may end in a newline, as for CAPZ", func() {
	usualAccount()
	group := suite.Must(locateAs(`subscriptionID: "sub\n"`, scaleSetKind, scaleSetOf("Standard_D2s_v3")))
	Expect(group.Machine(ctx, &infra.State{})).To(HaveField("Unknown", ""))
})

// echo plays a proxy that answers a sign-in with the request that it got.
type echo struct{ status int }

func (e echo) Do(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodPost {
		return azure.Do(request)
	}
	answer := httptest.NewRecorder()
	answer.WriteHeader(e.status)
	_, _ = io.Copy(answer, request.Body)
	response := answer.Result()
	response.Request = request
	return response, nil
}

var _ = Describe("A failed sign-in says why, and quotes no secret,", func() {
	failure := func(kind, secret string) error {
		account, err := signIn(allowed+"type: "+kind, secret, "")
		if err != nil {
			return err
		}
		return account.Read(ctx, []infra.ID{web})[web].Err
	}
	say := func(words string) OmegaMatcher {
		return MatchError(And(ContainSubstring(words), Not(ContainSubstring("marker")), Not(ContainSubstring("BEGIN"))))
	}

	It("with a wrong client secret", func() {
		Expect(failure("ServicePrincipal", "marker-wrong")).To(say("AADSTS7000215"))
	})

	It("with a certificate that is damaged, or has no key", func() {
		chain, key, err := cert.GenerateSelfSignedCertKey("capz", nil, nil)
		Expect(err).NotTo(HaveOccurred())
		for _, secret := range []string{"marker", string(chain), string(chain) + strings.Replace(string(key), "M", "!", 1)} {
			Expect(failure("ServicePrincipalCertificate", secret)).To(say("certificate with its key"))
		}
	})

	It("with a token file that is missing, or a token that is not federated", func() {
		token := filepath.Join(GinkgoT().TempDir(), "token")
		GinkgoT().Setenv("AZURE_FEDERATED_TOKEN_FILE", token)
		Expect(failure("WorkloadIdentity", "")).To(And(say(token), say("api://AzureADTokenExchange")))
		Expect(os.WriteFile(token, []byte("marker-other"), 0o600)).To(Succeed())
		Expect(failure("WorkloadIdentity", "")).To(say("AADSTS700213"))
	})

	DescribeTable("with an answer that repeats the request", func(status int) {
		usualAccount()
		objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
		provider, settings := New(objects, objects, time.Minute), &clusterSpec{SubscriptionID: "sub"}
		provider.transport, settings.IdentityRef.Namespace, settings.IdentityRef.Name = echo{status}, "default", "capz"
		Expect(suite.Must(provider.account(ctx, "kube-system", settings)).Read(ctx, []infra.ID{web})[web].Err).
			To(say("signing in"))
	}, Entry(nil, http.StatusOK), Entry(nil, http.StatusBadGateway))

	It("and nor does a refusal that repeats the access token", func() {
		azure.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			http.Error(w, r.Header.Get("Authorization"), http.StatusForbidden)
			return true
		})
		Expect(failure("ServicePrincipal", azureserver.Secret)).
			To(MatchError(And(ContainSubstring("HTTP 403"), Not(ContainSubstring("capz-by")))))
	})
})
