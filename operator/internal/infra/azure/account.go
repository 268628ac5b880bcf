package azure

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/memo"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const (
	callTimeout = 30 * time.Second
	// maxPages stops a reply whose pages never end.
	maxPages    = 500
	longestHold = time.Hour
)

var errThrottled = errors.New("HTTP 429: Azure is throttling, and the operator is waiting as long as it asked")

// entraCode is the only part of a failed sign-in that is quoted.
var entraCode = regexp.MustCompile(`\bAADSTS\d{5,8}\b`)

// account is one identity's session in one subscription.
type account struct {
	// A ClientFactory would bring all of the SDK's other clients into the binary.
	scaleSets *armcompute.VirtualMachineScaleSetsClient
	machines  *armcompute.VirtualMachineScaleSetVMsClient
	skus      *armcompute.ResourceSKUsClient
	tags      *armresources.TagsClient
	sizes     *memo.Memo[string, map[string]size]
	// heldUntil is when, in Unix nanoseconds, Azure allows calls again.
	heldUntil atomic.Int64
	now       func() time.Time
}

func newAccount(
	subscription string, credential azcore.TokenCredential, options azcore.ClientOptions,
) (*account, error) {
	a := &account{sizes: memo.New[string, map[string]size](24 * time.Hour), now: time.Now}
	// The SDK's own retries would sleep through a read, and forget Retry-After at its end.
	options.Retry.MaxRetries, options.PerCallPolicies = -1, []policy.Policy{a}
	options.Transport = observed{cmp.Or[policy.Transporter](options.Transport, http.DefaultClient)}
	armOptions := &arm.ClientOptions{ClientOptions: options, DisableRPRegistration: true}
	var errs [4]error
	a.scaleSets, errs[0] = armcompute.NewVirtualMachineScaleSetsClient(subscription, credential, armOptions)
	a.machines, errs[1] = armcompute.NewVirtualMachineScaleSetVMsClient(subscription, credential, armOptions)
	a.skus, errs[2] = armcompute.NewResourceSKUsClient(subscription, credential, armOptions)
	a.tags, errs[3] = armresources.NewTagsClient(subscription, credential, armOptions)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("building Azure's clients: %w", err)
	}
	return a, nil
}

// Do implements policy.Policy: after a 429, nothing is sent until its Retry-After has passed.
func (a *account) Do(request *policy.Request) (*http.Response, error) {
	if a.now().UnixNano() < a.heldUntil.Load() {
		return nil, errThrottled
	}
	response, err := request.Next()
	if err != nil || response.StatusCode != http.StatusTooManyRequests {
		return response, err
	}
	wait, asked := time.Duration(0), response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		wait = at.Sub(a.now())
	}
	a.heldUntil.Store(a.now().Add(min(wait, longestHold)).UnixNano())
	_ = response.Body.Close()
	return nil, errThrottled
}

// observed is a transport rather than a policy, because the SDK has read the whole reply before any policy sees it.
type observed struct{ next policy.Transporter }

func (o observed) Do(request *http.Request) (*http.Response, error) {
	response, err := o.next.Do(request)
	// The paths of all our calls end in the kind of resource, but for those of tags and of their polling.
	resource := path.Base(request.URL.Path)
	if !slices.Contains([]string{"virtualMachineScaleSets", "virtualMachines", "skus"}, resource) {
		resource = "tags"
	}
	cloudcall.Observe(string(scalers.Azure), request.Method+" "+resource, response)
	return response, err
}

// unavailable words a failed call without the ids and times in Azure's answer.
func unavailable(action string, err error) error {
	cause := problem.Stable(err)
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		cause = fmt.Sprintf("HTTP %d %s", refusal.StatusCode, refusal.ErrorCode)
	} else if _, ok := errors.AsType[*azidentity.AuthenticationFailedError](err); ok {
		cause = "signing in as the cluster's identity failed"
		if code := entraCode.FindString(err.Error()); code != "" {
			cause += " with " + code
		}
	}
	return problem.New(v1alpha1.ReasonCloudUnavailable,
		"Azure could not %s (%.400s); nothing is changed until it works, so if this lasts check the cluster's identity and "+
			"its role", action, cause)
}
