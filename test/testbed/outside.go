package testbed

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// outside is the proxy that every process is given for all hosts but loopback. Nothing gets past it.
type outside struct {
	*httptest.Server
	mu      sync.Mutex
	refused []string
}

func startOutside() *outside {
	o := &outside{}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.refused = append(o.refused, r.Host)
		http.Error(w, "the test bed stays on loopback", http.StatusForbidden)
	}))
	return o
}

func (o *outside) strays() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.refused)
}
