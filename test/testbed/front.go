package testbed

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scalerbinding/scalerbinding/test/awsserver"
)

var accessKey = regexp.MustCompile(`Credential=([^/]+)/`)

// Call is one request to AWS.
type Call struct {
	// Action is the API's name for it, or the method and path for a REST API.
	Action    string
	Form      url.Values
	AccessKey string
	Header    http.Header
	// Forward has moto answer the call. Only a Fault may use it.
	Forward func(http.ResponseWriter)
}

// GomegaString keeps a failure's list of calls short enough to be printed whole.
func (c Call) GomegaString() string { return c.Action }

// Writes reports whether the call would change anything.
func (c Call) Writes() bool {
	return !strings.HasPrefix(c.Action, "Describe") && !strings.HasPrefix(c.Action, "GET ") && c.Action != "AssumeRole"
}

// Fault answers a call in moto's place, or returns false to let it through.
type Fault func(Call, http.ResponseWriter) bool

// Front is a proxy for moto that records calls and injects faults.
type Front struct {
	*httptest.Server
	mu    sync.Mutex
	calls []Call
	fault Fault
}

func startFront(moto http.Handler) *Front {
	f := &Front{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // The caller was killed half way, and AWS would not act on that either.
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body))
		call := Call{Action: form.Get("Action"), Form: form, Header: r.Header}
		if call.Action == "" {
			call.Action = r.Method + " " + r.URL.Path
		}
		if match := accessKey.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
			call.AccessKey = match[1]
		}
		f.mu.Lock()
		f.calls = append(f.calls, call)
		fault := f.fault
		f.mu.Unlock()
		call.Forward = func(w http.ResponseWriter) { moto.ServeHTTP(w, r) }
		if fault == nil || !fault(call, w) {
			call.Forward(w)
		}
	}))
	return f
}

func proxyTo(target string) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = "http", strings.TrimPrefix(target, "http://"), ""
		},
		Transport: &http.Transport{},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
}

// Calls returns those that match, oldest first.
func (f *Front) Calls(match func(Call) bool) []Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.calls), func(call Call) bool { return !match(call) })
}

// Action matches the calls of one action.
func Action(name string) func(Call) bool {
	return func(call Call) bool { return call.Action == name }
}

// Inject sets the fault that every call meets. Nil removes it.
func (f *Front) Inject(fault Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fault = fault
}

// Refuse answers an action with an error.
func Refuse(action string, status int, code string) Fault {
	return func(call Call, w http.ResponseWriter) bool {
		if call.Action != action {
			return false
		}
		refusal := &awsserver.Refusal{Status: status, Code: code, Message: "refused by the test"}
		refusal.Write(w, call.Form.Get("Action"))
		return true
	}
}
