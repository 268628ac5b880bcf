package testbed

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// varying is what differs between two tries at the same write: revisions, versions, sizes and times.
	varying = regexp.MustCompile(`\b[0-9]+|\.v[0-9]+$`)
	// editedInSteps are the objects that get several different writes in one job.
	editedInSteps = regexp.MustCompile(`(cluster\.x-k8s\.io|scalerbinding\.dev)/`)
	helmStatus    = regexp.MustCompile(
		`pending-install|pending-upgrade|deployed|superseded|failed|uninstalling|uninstalled`)
)

// Tripwire cuts a process off at each write that it has not met before. From then on nothing gets through, just as if
// the process had been killed at that instant, until Reset.
type Tripwire struct {
	// Lands says whether the write is made before the cut.
	Lands bool

	mu      sync.Mutex
	met     []string
	tripped bool
}

// Intercept is an Interceptor.
func (t *Tripwire) Intercept(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.Method == http.MethodGet || strings.Contains(r.URL.Path, "/leases") && r.Method != http.MethodDelete {
		t.pass("", w, r, next)
		return
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	write := r.Method + " " + varying.ReplaceAllString(r.URL.Path, "")
	switch {
	case strings.Contains(write, "/events"):
		write = "an event"
	case strings.Contains(write, "/secrets"):
		write += " " + string(helmStatus.Find(body))
	case editedInSteps.MatchString(write) && !strings.HasSuffix(write, "/status"):
		write += " " + varying.ReplaceAllString(string(body), "")
	}
	t.pass(write, w, r, next)
}

// Before returns a fault that does the same in front of Azure or Spot.
func (t *Tripwire) Before(api http.HandlerFunc) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		t.Intercept(w, r, api)
		return true
	}
}

// Fault does the same for AWS.
func (t *Tripwire) Fault(call Call, w http.ResponseWriter) bool {
	if !call.Writes() {
		return false
	}
	t.pass(call.Action, w, nil, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { call.Forward(w) }))
	return true
}

func (t *Tripwire) pass(write string, w http.ResponseWriter, r *http.Request, next http.Handler) {
	t.mu.Lock()
	dead, trips := t.tripped, !t.tripped && write != "" && !slices.Contains(t.met, write)
	if trips {
		t.tripped, t.met = true, append(t.met, write)
		if t.Lands {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
	}
	t.mu.Unlock()
	if dead || trips {
		http.Error(w, "cut off", http.StatusServiceUnavailable)
		return
	}
	next.ServeHTTP(w, r)
}

// Tripped reports whether the process has been cut off.
func (t *Tripwire) Tripped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.tripped
}

// Reset lets the next process through.
func (t *Tripwire) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tripped = false
}

// Forget returns the writes that were met, and has each of them trip the wire again.
func (t *Tripwire) Forget() (met []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	met, t.met = t.met, nil
	return met
}
