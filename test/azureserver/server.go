// Package azureserver is a stateful stand-in for Azure. Its resource APIs are the Azure SDK's own fake servers.
package azureserver

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	computefake "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	resourcesfake "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3/fake"
)

// Secret is the only client secret that signs in.
const Secret = "marker-azure-secret"

// Hosts are the public cloud's.
var Hosts = []string{"management.azure.com", "login.microsoftonline.com"}

// ScaleSet is a virtual machine scale set.
type ScaleSet struct {
	ResourceGroup, Name string
	Capacity            int64
	Zones               []string
	Tags                map[string]string
	// Deleting are the numbers of the machines that are on their way out.
	Deleting []int
}

// ID is the scale set's resource id.
func (s *ScaleSet) ID() string {
	return "/subscriptions/sub/resourceGroups/" + s.ResourceGroup +
		"/providers/Microsoft.Compute/virtualMachineScaleSets/" + s.Name
}

// Fault answers a request in the server's place, or returns false to let it through.
type Fault func(http.ResponseWriter, *http.Request) bool

// Server is one subscription. Every list comes one item to a page.
type Server struct {
	mu        sync.Mutex
	scaleSets []*ScaleSet
	calls     []string
	fault     Fault
	// begun has a fake for each call, which its later pages go back to. A fake keeps one place in a list for all its
	// callers, so one that was shared would hand out the old pages of a caller that was killed.
	begun []route
}

type route struct {
	api       string
	transport policy.Transporter
}

// New returns a Server with no scale sets.
func New() *Server { return &Server{} }

// fakes are by the last segment of a request's path.
func (s *Server) fakes() map[string]route {
	return map[string]route{
		"virtualMachineScaleSets": {"VirtualMachineScaleSetsClient.NewListPager",
			computefake.NewVirtualMachineScaleSetsServerTransport(&computefake.VirtualMachineScaleSetsServer{
				NewListPager: s.listScaleSets,
			})},
		"virtualMachines": {"VirtualMachineScaleSetVMsClient.NewListPager",
			computefake.NewVirtualMachineScaleSetVMsServerTransport(
				&computefake.VirtualMachineScaleSetVMsServer{NewListPager: s.listMachines})},
		"skus": {
			"ResourceSKUsClient.NewListPager",
			computefake.NewResourceSKUsServerTransport(&computefake.ResourceSKUsServer{NewListPager: listSKUs}),
		},
		"default": {"TagsClient.BeginUpdateAtScope",
			resourcesfake.NewTagsServerTransport(&resourcesfake.TagsServer{BeginUpdateAtScope: s.updateTags})},
	}
}

// With runs a function on a scale set, making it first if need be.
func (s *Server) With(resourceGroup, name string, use func(*ScaleSet)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.scaleSets, func(set *ScaleSet) bool {
		return set.ResourceGroup == resourceGroup && set.Name == name
	})
	if at < 0 {
		at, s.scaleSets = len(s.scaleSets), append(s.scaleSets,
			&ScaleSet{ResourceGroup: resourceGroup, Name: name, Tags: map[string]string{}})
	}
	use(s.scaleSets[at])
}

// Calls returns the method, host, path and bearer token of every request so far.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Inject sets the fault that every request to a resource API meets. Nil removes it.
func (s *Server) Inject(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Refuse answers with an error whose message is different every time, as Azure's are.
func Refuse(status int, code string) Fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Retry-After", "2")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"error": {"code": %q, "message": "request %p"}}`, code, r)
		return true
	}
}

// Do serves a request with no network, whatever its host.
func (s *Server) Do(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, request)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, fmt.Sprintf("%s %s%s %s", r.Method, r.Host, r.URL.Path, r.Header.Get("Authorization")))
	if !strings.HasPrefix(r.Host, "management.") {
		signIn(w, r)
		return
	}
	if s.fault != nil && s.fault(w, r) {
		return
	}
	s.Forward(w, r)
}

// Forward serves a request to a resource API with no fault. Only a Fault may use it.
func (s *Server) Forward(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	call, err := strconv.Atoi(query.Get("call"))
	if err != nil {
		fake, known := s.fakes()[path.Base(r.URL.Path)]
		if !known {
			http.Error(w, "the operator has no business with this API", http.StatusMethodNotAllowed)
			return
		}
		call, s.begun = len(s.begun), append(s.begun, fake)
		query.Set("call", strconv.Itoa(call))
	}
	fake := s.begun[call]
	r = r.Clone(context.WithValue(context.WithoutCancel(r.Context()), runtime.CtxAPINameKey{}, fake.api))
	r.URL.Scheme, r.URL.Host, r.URL.RawQuery = "https", r.Host, query.Encode()
	response, err := fake.transport.Do(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = response.Body.Close() }()
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body)
}

// signIn plays Entra ID and the managed identity endpoint. Its token says who signed in, and how.
func signIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	tenant := "https://" + r.Host + "/tenant"
	how := "managed"
	switch {
	case strings.HasSuffix(r.URL.Path, "/discovery/instance"):
		_, _ = fmt.Fprintf(w, `{"tenant_discovery_endpoint": "%s/v2.0/.well-known/openid-configuration", "metadata": []}`,
			tenant)
		return
	case strings.HasSuffix(r.URL.Path, "/openid-configuration"):
		_, _ = fmt.Fprintf(w,
			`{"token_endpoint": "%[1]s/oauth2/v2.0/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`,
			tenant)
		return
	case r.FormValue("client_assertion") == "federated":
		how = "federated"
	case r.FormValue("client_assertion") != "":
		how = "certificate"
	case r.FormValue("client_secret") == Secret:
		how = "secret"
	case r.Method == http.MethodPost:
		http.Error(w, `{"error": "invalid_client"}`, http.StatusUnauthorized)
		return
	}
	_, _ = fmt.Fprintf(w, `{"access_token": "%s-by-%s", "expires_in": 3600, "token_type": "Bearer"}`,
		r.FormValue("client_id"), how)
}

func (s *Server) listScaleSets(
	group string, _ *armcompute.VirtualMachineScaleSetsClientListOptions,
) (pages azfake.PagerResponder[armcompute.VirtualMachineScaleSetsClientListResponse]) {
	var page armcompute.VirtualMachineScaleSetsClientListResponse
	// The SDK would leave a nil list out, which Azure never does.
	page.Value = []*armcompute.VirtualMachineScaleSet{}
	pages.AddPage(http.StatusOK, page, nil)
	for _, set := range s.scaleSets {
		if !strings.EqualFold(set.ResourceGroup, group) {
			continue
		}
		item := &armcompute.VirtualMachineScaleSet{
			ID: new(set.ID()), Name: new(set.Name), SKU: &armcompute.SKU{Capacity: new(set.Capacity)},
			Tags: map[string]*string{},
		}
		for key, value := range set.Tags {
			item.Tags[key] = &value
		}
		for _, zone := range set.Zones {
			item.Zones = append(item.Zones, &zone)
		}
		page.Value = []*armcompute.VirtualMachineScaleSet{item}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}

func (s *Server) listMachines(
	group, name string, _ *armcompute.VirtualMachineScaleSetVMsClientListOptions,
) (pages azfake.PagerResponder[armcompute.VirtualMachineScaleSetVMsClientListResponse]) {
	var page armcompute.VirtualMachineScaleSetVMsClientListResponse
	page.Value = []*armcompute.VirtualMachineScaleSetVM{}
	for _, set := range s.scaleSets {
		for _, number := range set.Deleting {
			if strings.EqualFold(set.ResourceGroup, group) && set.Name == name {
				page.Value = append(page.Value, &armcompute.VirtualMachineScaleSetVM{
					ID:         new(fmt.Sprint(set.ID(), "/virtualMachines/", number)),
					Properties: &armcompute.VirtualMachineScaleSetVMProperties{ProvisioningState: new("Deleting")},
				})
			}
		}
	}
	pages.AddPage(http.StatusOK, page, nil)
	return pages
}

func (s *Server) updateTags(
	_ context.Context, scope string, patch armresources.TagsPatchResource,
	_ *armresources.TagsClientBeginUpdateAtScopeOptions,
) (
	answer azfake.PollerResponder[armresources.TagsClientUpdateAtScopeResponse], failure azfake.ErrorResponder,
) {
	at := slices.IndexFunc(s.scaleSets, func(set *ScaleSet) bool { return set.ID() == "/"+scope })
	if at < 0 || *patch.Operation == armresources.TagsPatchOperationReplace {
		failure.SetResponseError(http.StatusNotFound, "ResourceNotFound")
		return answer, failure
	}
	for key, value := range patch.Properties.Tags {
		switch tags := s.scaleSets[at].Tags; {
		case strings.ContainsAny(key, `<>%&\?/`):
			failure.SetResponseError(http.StatusBadRequest, "InvalidTagNameCharacters")
		case *patch.Operation == armresources.TagsPatchOperationMerge:
			tags[key] = *value
		case tags[key] == *value:
			delete(tags, key)
		}
	}
	answer.SetTerminalResponse(http.StatusOK, armresources.TagsClientUpdateAtScopeResponse{}, nil)
	return answer, failure
}

func listSKUs(
	*armcompute.ResourceSKUsClientListOptions,
) (pages azfake.PagerResponder[armcompute.ResourceSKUsClientListResponse]) {
	for name, capabilities := range map[string]string{
		"Standard_D2s_v3":    "vCPUs=2 MemoryGB=8 CpuArchitectureType=x64",
		"Standard_DS1_v2":    "vCPUs=1 MemoryGB=3.5 CpuArchitectureType=x64",
		"Standard_D4ps_v5":   "vCPUs=4 MemoryGB=16 CpuArchitectureType=Arm64",
		"Standard_NC12s_v3":  "vCPUs=12 MemoryGB=224 GPUs=2 CpuArchitectureType=x64",
		"Standard_NV32as_v4": "vCPUs=32 MemoryGB=112 GPUs=1 CpuArchitectureType=x64",
		"Standard_E8-2s_v5":  "vCPUs=8 vCPUsAvailable=2 MemoryGB=64 CpuArchitectureType=x64",
	} {
		sku := &armcompute.ResourceSKU{Name: &name, ResourceType: new("virtualMachines")}
		for capability := range strings.FieldsSeq(capabilities) {
			key, value, _ := strings.Cut(capability, "=")
			sku.Capabilities = append(sku.Capabilities, &armcompute.ResourceSKUCapabilities{Name: &key, Value: &value})
		}
		var page armcompute.ResourceSKUsClientListResponse
		page.Value = []*armcompute.ResourceSKU{sku}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}
