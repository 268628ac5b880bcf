// Package openstackserver is a stand-in for Keystone, Nova and Glance, with a certificate of its own.
package openstackserver

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// object is a JSON object.
type object = map[string]any

// Server is one cloud, with the regions One and Two. Every list comes one item to a page.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	refusals map[string]int
	calls    []string
	// tokens says of each valid token whether it has a project.
	tokens map[string]bool
}

// Start serves on loopback.
func Start() *Server {
	s := &Server{refusals: map[string]int{}, tokens: map[string]bool{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.keystoneVersions)
	routes.HandleFunc("POST /v3/auth/tokens", s.signIn)
	routes.HandleFunc("GET /nova/v2.1/flavors/detail", s.signedIn(s.listFlavors))
	routes.HandleFunc("GET /nova/v2.1/flavors/{id}", s.signedIn(s.showFlavor))
	routes.HandleFunc("GET /nova/v2.1/flavors/{id}/os-extra_specs", s.signedIn(s.showExtraSpecs))
	routes.HandleFunc("GET /glance/{$}", glanceVersions)
	routes.HandleFunc("GET /glance/v2/images", s.signedIn(s.listImages))
	routes.HandleFunc("GET /glance/v2/images/{id}", s.signedIn(s.showImage))
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, r.Method+" "+r.URL.Path)
		for _, other := range otherEndpoints {
			r.URL.Path = strings.TrimPrefix(r.URL.Path, other.prefix)
		}
		if status := s.refusals[strings.Split(r.URL.Path, "/")[1]]; status != 0 {
			s.fail(w, status, "error")
			return
		}
		routes.ServeHTTP(w, r)
	}))
	return s
}

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// fail answers with an error whose message is different every time.
func (s *Server) fail(w http.ResponseWriter, status int, kind string) {
	answer(w, status, object{kind: object{"code": status, "message": fmt.Sprint("req-", len(s.calls))}})
}

func (s *Server) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch hasProject, valid := s.tokens[r.Header.Get("X-Auth-Token")]; {
		case !valid:
			s.fail(w, http.StatusUnauthorized, "error")
		case !hasProject:
			s.fail(w, http.StatusForbidden, "forbidden")
		default:
			next(w, r)
		}
	}
}

func indexOf(items []object, id string) int {
	return slices.IndexFunc(items, func(item object) bool { return item["id"] == id })
}

// pageOf returns the item after the request's marker, which must be an item's id. As in Nova and Glance, a full page
// has a link even if nothing follows, so the last page is an empty one.
func pageOf(items []object, r *http.Request) (page []object, nextQuery string, valid bool) {
	query := r.URL.Query()
	at := indexOf(items, query.Get("marker"))
	if at < 0 && query.Has("marker") || at+1 == len(items) {
		return []object{}, "", at >= 0 || !query.Has("marker")
	}
	query.Set("marker", fmt.Sprint(items[at+1]["id"]))
	return items[at+1 : at+2], query.Encode(), true
}

// Refuse has a service (v3, nova or glance) answer with a status. 0 ends that.
func (s *Server) Refuse(service string, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[service] = status
}

// ExpireTokens ends every session.
func (s *Server) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

// Calls returns the method and path of every request so far.
func (s *Server) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Secret returns the data of a Secret for the cloud named openstack, as CAPO's own scripts write it.
func (s *Server) Secret() map[string]string {
	return map[string]string{
		"cacert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})),
		"clouds.yaml": fmt.Sprintf("clouds:\n  openstack:\n    region_name: One\n    cacert: /etc/certs/cacert\n    auth: "+
			"{auth_url: %s/v3, username: capo, password: %s, project_id: p, user_domain_name: Default}\n", s.URL, Password),
	}
}
