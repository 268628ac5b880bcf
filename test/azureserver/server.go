// Package azureserver is a stateful stand-in for Azure. Its resource APIs are the Azure SDK's own fake servers.
package azureserver

import (
	"context"
	"errors"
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

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	computefake "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9/fake"
	resourcesfake "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3/fake"
)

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

// Server is the one subscription "sub". Every list comes one item to a page.
type Server struct {
	mu        sync.Mutex
	scaleSets []*ScaleSet
	calls     []string
	fault     Fault
	// tokens says of each Authorization header whether its token was issued for the resource APIs.
	tokens map[string]bool
	// begun has a fake for each call, which its later pages go back to. A fake keeps one place in a list for all its
	// callers, so one that was shared would hand out the old pages of a caller that was killed.
	begun []route
}

type route struct {
	api, version string
	transport    policy.Transporter
}

// New returns a Server with no scale sets.
func New() *Server { return &Server{tokens: map[string]bool{}} }

// fakes are by the last segment of a request's path. Each serves one API version, the one that its types are from.
func (s *Server) fakes() map[string]route {
	return map[string]route{
		"virtualMachineScaleSets": {"VirtualMachineScaleSetsClient.NewListPager", "2026-04-01",
			computefake.NewVirtualMachineScaleSetsServerTransport(&computefake.VirtualMachineScaleSetsServer{
				NewListPager: s.listScaleSets,
			})},
		"virtualMachines": {"VirtualMachineScaleSetVMsClient.NewListPager", "2026-04-01",
			computefake.NewVirtualMachineScaleSetVMsServerTransport(
				&computefake.VirtualMachineScaleSetVMsServer{NewListPager: s.listMachines})},
		"skus": {
			"ResourceSKUsClient.NewListPager", "2021-07-01",
			computefake.NewResourceSKUsServerTransport(&computefake.ResourceSKUsServer{NewListPager: listSKUs}),
		},
		"default": {"TagsClient.BeginUpdateAtScope", "2025-04-01",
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
		w.Header().Set("Content-Type", "application/json")
		if status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "2")
		}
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
		s.signIn(w, r)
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
	if refusal := s.check(r, fake.version); refusal != nil {
		refusal(w, r)
		return
	}
	r = r.Clone(context.WithValue(context.WithoutCancel(r.Context()), runtime.CtxAPINameKey{}, fake.api))
	r.URL.Scheme, r.URL.Host, r.URL.RawQuery = "https", r.Host, query.Encode()
	response, err := fake.transport.Do(r)
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		Refuse(refusal.StatusCode, refusal.ErrorCode)(w, r)
		return
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = response.Body.Close() }()
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body)
}

// check returns the refusal that Azure Resource Manager gives before a request reaches its API, if any.
func (s *Server) check(r *http.Request, version string) Fault {
	switch asked := r.URL.Query().Get("api-version"); {
	case !s.tokens[r.Header.Get("Authorization")]:
		return Refuse(http.StatusUnauthorized, "InvalidAuthenticationToken")
	case asked == "":
		return Refuse(http.StatusBadRequest, "MissingApiVersionParameter")
	case asked != version:
		return Refuse(http.StatusBadRequest, "InvalidApiVersionParameter")
	case !strings.HasPrefix(r.URL.Path, "/subscriptions/sub/"):
		return Refuse(http.StatusNotFound, "SubscriptionNotFound")
	case r.Method != http.MethodGet && !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		return Refuse(http.StatusUnsupportedMediaType, "UnsupportedMediaType")
	}
	return nil
}
