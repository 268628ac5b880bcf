package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/config"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// session is a sign-in whose catalog has both services. One that lacks either is a failure, and so is not kept.
type session struct{ nova, glance *gophercloud.ServiceClient }

func connect(ctx context.Context, login *login) (*session, error) {
	// gophercloud asks a service for its versions without our context, so the client needs a limit of its own.
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: login.tls, IdleConnTimeout: time.Minute,
	}
	keystone, err := config.NewProviderClient(ctx, login.auth,
		config.WithHTTPClient(http.Client{Timeout: callTimeout, Transport: observed{transport}}))
	if err != nil {
		return nil, unavailable("signing in to Keystone", err)
	}
	var found session
	if found.glance, err = openstack.NewImageV2(keystone, login.endpoints); err != nil {
		return nil, unavailable("finding Glance", err)
	}
	if found.nova, err = openstack.NewComputeV2(keystone, login.endpoints); err != nil {
		return nil, unavailable("finding Nova", err)
	}
	return &found, nil
}

// observed counts calls by their method alone, since every site has paths of its own.
type observed struct{ next http.RoundTripper }

func (o observed) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := o.next.RoundTrip(request)
	cloudcall.Observe("openstack", request.Method, response)
	return response, err
}

func unavailable(action string, err error) error {
	return problem.New(v1alpha1.ReasonCloudUnavailable,
		"%s failed (%.400s); nothing is changed until it works, so if this lasts check the cluster's clouds.yaml", action,
		causeOf(err))
}

// quotable are the errors whose text is fixed.
var quotable = []error{
	errIncomplete, errEndless, cloudcall.ErrTooLarge,
	gophercloud.ErrMissingPassword{}, gophercloud.ErrAppCredMissingSecret{}, gophercloud.ErrUsernameOrUserID{},
	gophercloud.ErrDomainIDOrDomainName{}, gophercloud.ErrScopeDomainIDOrDomainName{},
	gophercloud.ErrDomainIDWithUserID{}, gophercloud.ErrDomainNameWithUserID{},
}

// causeOf quotes no error that it does not know. Many of gophercloud's hold a URL or the body of an answer, which has a
// request id in it, and may repeat the credentials that were sent.
func causeOf(err error) string {
	if again, ok := errors.AsType[*gophercloud.ErrUnableToReauthenticate](err); ok {
		return "signing in to Keystone again: " + causeOf(again.ErrReauth)
	}
	if refusal, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		return fmt.Sprintf("HTTP %d", refusal.Actual)
	}
	if _, ok := errors.AsType[*gophercloud.ErrEndpointNotFound](err); ok {
		return "Keystone's catalog does not have it; see that the cloud names a project, and the right region"
	}
	if unsent, ok := errors.AsType[*url.Error](err); ok && unsent.Op != "parse" {
		return problem.Stable(unsent.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return problem.Stable(err)
	}
	for _, known := range quotable {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return "its answer is not one that the operator can read"
}
