package azure

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/operator/internal/contract"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var (
	ctx    = context.Background()
	server *testbed.APIServer
	azure  *azureserver.Server
)

func TestSuite(t *testing.T) { suite.Run(t, "azure") }

var _ = BeforeSuite(func() {
	server = suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
})

var _ = BeforeEach(func() { azure = azureserver.New() })

// signIn gives every credential the stand-in as its transport, so that none can reach a network.
func signIn(spec, secret, environment string) (*account, error) {
	GinkgoHelper()
	Expect(server.Manifest(ctx,
		fmt.Sprintf(
			"{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: keys}, stringData: {clientSecret: %q}}",
			secret))).To(Succeed())
	Expect(server.ApplyInfrastructure(ctx, identityKind, "default", "capz",
		"spec: {tenantID: tenant, clientID: capz, clientSecret: {name: keys}, "+spec+"}")).To(Succeed())
	objects := &contract.Objects{Reader: server, Mapper: server.RESTMapper()}
	provider := New(objects, objects, time.Minute)
	provider.transport = azure
	settings := &clusterSpec{SubscriptionID: "sub", Environment: environment}
	settings.IdentityRef.Namespace, settings.IdentityRef.Name = "default", "capz"
	return provider.account(ctx, "kube-system", settings)
}

func usualAccount() *account {
	return suite.Must(signIn("type: ServicePrincipal, allowedNamespaces: {list: [kube-system]}", azureserver.Secret, ""))
}

func callsTo(suffix string) []string {
	return slices.DeleteFunc(azure.Calls(), func(call string) bool { return !strings.Contains(call, suffix+" ") })
}

func answerWith(body string) {
	azure.Inject(func(w http.ResponseWriter, _ *http.Request) bool {
		_, _ = w.Write([]byte(body))
		return true
	})
}

var web = infra.ID{Parent: "rg", Name: "web"}

var _ = Describe("The cluster's identity", func() {
	DescribeTable("signs in", func(kind, environment, host, how string) {
		token := filepath.Join(GinkgoT().TempDir(), "token")
		Expect(os.WriteFile(token, []byte("federated"), 0o600)).To(Succeed())
		GinkgoT().Setenv("AZURE_FEDERATED_TOKEN_FILE", token)
		secret := azureserver.Secret
		if how == "certificate" {
			chain, key, err := cert.GenerateSelfSignedCertKey("capz", nil, nil)
			Expect(err).NotTo(HaveOccurred())
			secret = string(chain) + string(key)
		}
		Expect(suite.Must(signIn("allowedNamespaces: {list: [kube-system]}, type: "+kind, secret, environment)).
			Read(ctx, []infra.ID{web})).To(BeEmpty())
		Expect(callsTo("/virtualMachineScaleSets")).
			To(ConsistOf(And(HavePrefix("GET "+host+"/"), HaveSuffix("Bearer capz-by-"+how))))
	},
		Entry(nil, "ServicePrincipal", "AzurePublicCloud", "management.azure.com", "secret"),
		Entry(nil, "ManualServicePrincipal", "AzureChinaCloud", "management.chinacloudapi.cn", "secret"),
		Entry(nil, "ServicePrincipalCertificate", "AzureUSGovernmentCloud", "management.usgovcloudapi.net", "certificate"),
		Entry(nil, "WorkloadIdentity", "", "management.azure.com", "federated"),
		Entry(nil, "UserAssignedMSI", "", "management.azure.com", "managed"),
	)

	DescribeTable("is refused", func(spec, secret, message string) {
		Expect(signIn(spec, secret, "")).Error().
			To(And(HaveField("Reason", v1alpha1.ReasonIdentityNotAllowed), MatchError(ContainSubstring(message))))
	},
		Entry(nil, "type: ServicePrincipal", "s", "may not be used"),
		Entry(nil, "type: ServicePrincipal, allowedNamespaces: {list: [default]}", "s", "may not be used"),
		Entry(nil, "type: ServicePrincipal, allowedNamespaces: {list: [other], selector: {matchLabels: {a: b}}}", "s",
			"may not be used"),
		Entry(nil, "type: ServicePrincipalCertificate, certPath: /absent, allowedNamespaces: {list: [kube-system]}", "",
			"is not read"),
		Entry(nil, "type: UserAssignedIdentityCredential, allowedNamespaces: {list: [kube-system]}", "",
			"files in CAPZ's pod"),
	)

	It("says that a wrong secret failed, without quoting it", func() {
		account := suite.Must(signIn("type: ServicePrincipal, allowedNamespaces: {list: [kube-system]}", "marker-wrong", ""))
		Expect(account.Read(ctx, []infra.ID{web})[web].Err).
			To(MatchError(And(ContainSubstring("signing in"), Not(ContainSubstring("marker")))))
	})
})

var _ = Describe("Scale sets", func() {
	It("are read with one list for each resource group, however either is spelled", func() {
		azure.With("RG", "Web", func(set *azureserver.ScaleSet) { set.Capacity = 4 })
		azure.With("RG", "batch", func(*azureserver.ScaleSet) {})
		results := usualAccount().Read(ctx,
			[]infra.ID{web, {Parent: "Rg", Name: "batch"}, {Parent: "rg", Name: "absent"}, {Parent: "other", Name: "web"}})
		Expect(results).To(HaveLen(2))
		Expect(results[web].State).To(And(HaveField("Name", "Web"), HaveField("Size", int32(4))))
		Expect(callsTo("/virtualMachineScaleSets")).To(HaveLen(2))
	})

	It("are unknown when a later page fails", func() {
		azure.With("rg", "web", func(*azureserver.ScaleSet) {})
		azure.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			return strings.Contains(r.URL.Path, "fake_page") && azureserver.Refuse(http.StatusNotFound, "NotFound")(w, r)
		})
		Expect(usualAccount().Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("HTTP 404 NotFound")))
	})

	It("are unknown when the answer is over the limit", Label("faults"), func() {
		answerWith(strings.Repeat(" ", cloudcall.MaxReply+1))
		Expect(usualAccount().Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("limit of 32 MiB")))
	})

	It("are unknown when the pages do not end", Label("faults"), func() {
		pages := 0
		azure.Inject(func(w http.ResponseWriter, r *http.Request) bool {
			next := r.URL.String()
			if pages++; pages > 500 {
				next = ""
			}
			_, _ = fmt.Fprintf(w, `{"value": [], "nextLink": %q}`, next)
			return true
		})
		Expect(usualAccount().Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("pages do not end")))
		Expect(pages).To(Equal(500))
	})

	It("are unknown when one has no name, and gone when the list is empty", Label("faults"), func() {
		answerWith(`{"value": [{}]}`)
		Expect(usualAccount().Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("incomplete")))
		answerWith(`{"value": []}`)
		Expect(usualAccount().Read(ctx, []infra.ID{web})).To(BeEmpty())
	})

	It("are not asked for again until Retry-After has passed", func() {
		account, now := usualAccount(), time.Now()
		account.now = func() time.Time { return now }
		azure.Inject(azureserver.Refuse(http.StatusTooManyRequests, "Throttled"))
		for range 2 {
			Expect(account.Read(ctx, []infra.ID{web})[web].Err).To(MatchError(ContainSubstring("429")))
			azure.Inject(nil)
			now = now.Add(time.Second)
		}
		Expect(callsTo("/virtualMachineScaleSets")).To(HaveLen(1))
		Expect(account.Read(ctx, []infra.ID{web})).To(BeEmpty())
	})

	It("have CAPZ's short name for a Windows pool until it has a provider id", func() {
		var infraObject poolObject
		infraObject.Spec.Template.OSDisk.OSType = "Windows"
		Expect(scaleSetID("windows-workers", &infraObject, &clusterSpec{NodeResourceGroup: "nodes"})).
			To(Equal(infra.ID{Parent: "nodes", Name: "win-rkers"}))
	})
})

var _ = DescribeTable("No list is taken from", Label("faults"), func(body string) {
	answerWith(body)
	account, incomplete := usualAccount(), And(HaveField("Reason", v1alpha1.ReasonCloudUnavailable),
		MatchError(ContainSubstring("incomplete")))
	Expect(account.Read(ctx, []infra.ID{web})).To(ConsistOf(HaveField("Err", incomplete)))
	Expect(account.deleting(ctx, "rg", "web")).Error().To(incomplete)
	Expect(account.sizesIn(ctx, "westeurope")).Error().To(incomplete)
},
	Entry("an answer with nothing in it", ""),
	Entry("an answer with no list", "{}"),
	Entry("a null item", `{"value": [null]}`),
)

var _ = It("No machine size is taken from a list with a null capability", Label("faults"), func() {
	answerWith(`{"value": [{"name": "a", "resourceType": "virtualMachines", "capabilities": [null]}]}`)
	Expect(usualAccount().sizesIn(ctx, "westeurope")).Error().To(MatchError(ContainSubstring("incomplete")))
})

var _ = It("A machine has its size's figures, from one list for the location", func() {
	account := usualAccount()
	for name, expected := range map[string]string{
		"standard_ds1_v2": "amd64 cpu=1 memory=3584Mi", "Standard_D4ps_v5": "arm64 cpu=4 memory=16Gi",
		"Standard_E8-2s_v5":  "amd64 cpu=2 memory=64Gi",
		"Standard_NC12s_v3":  "amd64 cpu=12 memory=224Gi nvidia.com/gpu=2",
		"Standard_NV32as_v4": "amd.com/gpu=1 amd64 cpu=32 memory=112Gi nvidia.com/gpu=0",
	} {
		spec := &MachineSpec{VMSize: name}
		spec.OSDisk.OSType = "Windows"
		machine := suite.Must(account.describe(ctx, "westeurope", spec, nil))
		facts := []string{machine.Labels["kubernetes.io/arch"]}
		for resource, amount := range machine.Resources {
			facts = append(facts, string(resource)+"="+amount.String())
		}
		Expect(facts).To(ConsistOf(strings.Fields(expected)))
		Expect(machine.Labels).To(HaveKeyWithValue("kubernetes.io/os", "windows"))
	}
	Expect(account.describe(ctx, "westeurope", &MachineSpec{VMSize: "Standard_Z9"}, nil)).
		To(HaveField("Unknown", ContainSubstring("Standard_Z9")))
	Expect(callsTo("/skus")).To(HaveLen(1))
})
