package spot

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

const (
	callTimeout = 10 * time.Second
	// Spot counts calls over a minute. This is the wait when it does not say how much of that is left.
	rateWindow  = time.Minute
	longestWait = 15 * time.Minute

	hiddenUserData = "<user data>"
)

// api is Spot's REST API, for one token and account.
type api struct {
	base           *url.URL
	http           *http.Client
	token, account string
	// holds has the problem to answer with, for each token and route that must not be called just now.
	holds *cache.Expiring
}

// call is one request. Its route is its path without any id, since that is what Spot limits.
type call struct {
	method, route string
	ids           []string
	query         url.Values
	body          any
	// userData is in the body, and may hold secrets.
	userData string
}

func (c *call) path() string {
	path := c.route
	for _, id := range c.ids {
		path = strings.Replace(path, "{id}", url.PathEscape(id), 1)
	}
	return path
}

func (c *call) incomplete() error {
	return unavailable(c.method+" "+c.route, "its answer is incomplete")
}

type envelope[T any] struct {
	Response *struct {
		Items  list[T] `json:"items"`
		Count  *int    `json:"count"`
		Errors []struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		} `json:"errors"`
	} `json:"response"`
}

// list tells null, which Spot's API does not allow and which proves nothing, from a list that is empty or left out.
type list[T any] struct {
	all  []T
	null bool
}

func (l *list[T]) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, &l.all)
	l.null = l.all == nil
	return err
}

// whole reports whether a list has all its items. An empty one must say so, or a pool could be imported twice.
func (e *envelope[T]) whole() bool {
	items := e.Response.Items
	if count := e.Response.Count; count != nil {
		return !items.null && len(items.all) >= *count
	}
	return items.all != nil
}

// do makes a call and returns its items. It never retries: the next period does.
func do[T any](ctx context.Context, a *api, c call) ([]T, error) {
	name, holdKey := c.method+" "+c.route, [3]string{a.token, c.method, c.route}
	if held, found := a.holds.Get(holdKey); found {
		waiting, _ := held.(error)
		return nil, waiting
	}
	status, header, body, err := a.send(ctx, c)
	if err != nil {
		failure := unavailable(name, a.redact(problem.Stable(err), &c))
		// A service that hangs would otherwise hold a worker for every cluster in turn.
		if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
			a.holds.Set(holdKey, failure, rateWindow/2)
		}
		return nil, failure
	}

	var reply envelope[T]
	readable := json.Unmarshal(body, &reply) == nil && reply.Response != nil
	if status == http.StatusOK && readable && len(reply.Response.Errors) == 0 {
		if c.method == http.MethodGet && !reply.whole() {
			return nil, c.incomplete()
		}
		return reply.Response.Items.all, nil
	}
	cause := fmt.Sprintf("HTTP %d", status)
	if readable && len(reply.Response.Errors) > 0 {
		for _, failure := range reply.Response.Errors {
			cause += ", " + strings.TrimPrefix(failure.Code+": "+failure.Message, ": ")
		}
		cause = a.redact(cause, &c)
	} else if status == http.StatusOK {
		cause = "its answer is not in the documented form"
	}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, problem.New(v1alpha1.ReasonInvalidCredentials,
			"Spot refused %s (%.300s); check the token and the account in the profile's Secret", name, cause)
	case http.StatusTooManyRequests:
		// A call before the reset would make the block longer.
		limited := unavailable(name, "HTTP 429: the rate limit is reached, and the operator is waiting for it to reset")
		a.holds.Set(holdKey, limited, resetAfter(header))
		return nil, limited
	}
	return nil, unavailable(name, cause)
}

// redact hides what an error may quote of the request.
func (a *api) redact(text string, c *call) string {
	hidden := []string{a.token, "<token>", a.account, "<account>", url.QueryEscape(a.account), "<account>"}
	if c.userData != "" {
		hidden = append(hidden, c.userData, hiddenUserData)
	}
	return strings.NewReplacer(hidden...).Replace(text)
}

func (a *api) send(ctx context.Context, c call) (status int, header http.Header, reply []byte, err error) {
	query := url.Values{"accountId": {a.account}}
	maps.Copy(query, c.query)
	var body bytes.Buffer
	if c.body != nil {
		if err := json.NewEncoder(&body).Encode(c.body); err != nil {
			return 0, nil, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, c.method,
		strings.TrimSuffix(a.base.String(), "/")+c.path()+"?"+query.Encode(), &body)
	if err != nil {
		return 0, nil, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "scalerbinding")
	response, err := a.http.Do(request)
	cloudcall.Observe(string(v1alpha1.ScalerSpot), c.method+" "+c.route, response)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The URL holds the account, which comes from a Secret.
		return 0, nil, nil, failed.Err
	} else if err != nil {
		return 0, nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, response.Header, reply, err
}

func resetAfter(header http.Header) time.Duration {
	seconds, err := strconv.ParseUint(header.Get("X-RateLimit-Reset"), 10, 16)
	if err != nil || seconds == 0 {
		return rateWindow
	}
	return min(time.Duration(seconds)*time.Second, longestWait)
}

func unavailable(call, cause string) *problem.Problem {
	return problem.New(v1alpha1.ReasonCloudUnavailable, "Spot's %s failed (%.300s); nothing is changed until it works",
		call, cause)
}
