// Package spotserver is a stateful stand-in for Spot's API, written from its published description.
package spotserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// The only credentials that the server takes.
const (
	Token   = "marker-spot-token"
	Account = "act-marker&1"
)

// Group is a virtual node group, as JSON.
type Group = map[string]any

// Fault answers a request in the server's place, or returns false to let it through.
type Fault func(http.ResponseWriter, *http.Request) bool

// Server is one Spot account.
type Server struct {
	*httptest.Server
	// Routes serves a request with no fault.
	Routes *http.ServeMux

	mu     sync.Mutex
	oceans []map[string]string
	beats  map[string]time.Time
	groups map[string]Group
	nodes  map[string]int
	made   int
	calls  []string
	fault  Fault
}

type handler func(r *http.Request, body Group) (items []any, refusal string)

// Start serves an empty account on loopback.
func Start() *Server {
	s := &Server{
		Routes: http.NewServeMux(), beats: map[string]time.Time{}, groups: map[string]Group{}, nodes: map[string]int{},
	}
	const specs = "/ocean/aws/k8s/launchSpec"
	for pattern, handle := range map[string]handler{
		"GET /ocean/aws/k8s/cluster": s.listOceans, "GET /ocean/aws/k8s/cluster/{id}/nodes": s.listNodes,
		"GET /ocean/k8s/cluster/{id}/controllerHeartbeat": s.heartbeat,
		"GET " + specs: s.listGroups, "POST " + specs: s.create, "PUT " + specs + "/{id}": s.update,
		"POST " + specs + "/autoScalingGroup/import": s.draft, "POST " + specs + "/eksNodeGroup/import": s.draft,
	} {
		s.Routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, handle) })
	}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var fault Fault
		s.with(func() { s.calls, fault = append(s.calls, r.Method+" "+r.URL.Path), s.fault })
		if fault == nil || !fault(w, r) {
			s.Routes.ServeHTTP(w, r)
		}
	}))
	return s
}

func (s *Server) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// Answer writes Spot's envelope.
func Answer(w http.ResponseWriter, status int, code string, items ...any) {
	response := map[string]any{
		"status": map[string]any{"code": status, "message": http.StatusText(status)}, "items": items, "count": len(items),
	}
	if code != "" {
		response["errors"] = []map[string]string{{"code": code, "message": "refused by the stand-in"}}
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).
		Encode(map[string]any{"request": map[string]any{"id": time.Now().String()}, "response": response})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, handle handler) {
	if r.Header.Get("Authorization") != "Bearer "+Token || r.URL.Query().Get("accountId") != Account {
		Answer(w, http.StatusUnauthorized, "UNAUTHORIZED")
		return
	}
	var body struct{ LaunchSpec Group }
	if r.Method != http.MethodGet && json.NewDecoder(r.Body).Decode(&body) != nil {
		Answer(w, http.StatusBadRequest, "ValidationError")
		return
	}
	s.with(func() {
		if items, refusal := handle(r, body.LaunchSpec); refusal != "" {
			Answer(w, http.StatusBadRequest, refusal)
		} else {
			Answer(w, http.StatusOK, "", items...)
		}
	})
}

func (s *Server) listOceans(*http.Request, Group) (items []any, _ string) {
	for _, ocean := range s.oceans {
		items = append(items, ocean)
	}
	return items, ""
}

func (s *Server) heartbeat(r *http.Request, _ Group) ([]any, string) {
	last, state := s.beats[r.PathValue("id")], "INACTIVE"
	if time.Since(last) < 6*time.Second {
		state = "ACTIVE"
	}
	return []any{map[string]any{"status": state, "lastHeartbeat": last}}, ""
}

func (s *Server) listNodes(r *http.Request, _ Group) (items []any, _ string) {
	id := r.URL.Query().Get("launchSpecId")
	for i := range s.nodes[id] {
		items = append(items, map[string]string{"instanceId": fmt.Sprint("i-", i), "launchSpecId": id})
	}
	return items, ""
}

func (s *Server) listGroups(r *http.Request, _ Group) (items []any, _ string) {
	for _, group := range s.groups {
		if group["oceanId"] == r.URL.Query().Get("oceanId") {
			items = append(items, group)
		}
	}
	return items, ""
}

// draft stores nothing. Its userData says what was imported.
func (s *Server) draft(r *http.Request, _ Group) ([]any, string) {
	query := r.URL.Query()
	source := query.Get("autoScalingGroupName") + query.Get("eksClusterName") + query.Get("eksNodeGroupName")
	if source == "" || query.Get("oceanId") == "" {
		return nil, "ValidationError"
	}
	return []any{
		Group{"name": "imported", "oceanId": query.Get("oceanId"), "imageId": "ami-imported", "userData": source},
	}, ""
}

func (s *Server) create(_ *http.Request, group Group) ([]any, string) {
	if group["id"] != nil || group["oceanId"] == nil || hasBuiltInLabel(group) {
		return nil, "ValidationError"
	}
	s.made++
	id := fmt.Sprint("ols-", s.made)
	group["id"], s.groups[id] = id, group
	return []any{group}, ""
}

// update replaces the fields that are sent.
func (s *Server) update(r *http.Request, changes Group) ([]any, string) {
	group := s.groups[r.PathValue("id")]
	switch {
	case group == nil:
		return nil, "NOT_FOUND"
	case changes["id"] != nil || hasBuiltInLabel(changes):
		return nil, "ValidationError"
	}
	maps.Copy(group, changes)
	return []any{group}, ""
}

func hasBuiltInLabel(group Group) bool {
	labels, _ := json.Marshal(group["labels"])
	return strings.Contains(string(labels), `"kubernetes.io/`) ||
		strings.Contains(string(labels), `"topology.kubernetes.io/`)
}

// AddOcean makes an Ocean cluster whose id is "o-" and its identifier.
func (s *Server) AddOcean(identifier string) {
	s.with(func() {
		s.oceans = append(s.oceans, map[string]string{"id": "o-" + identifier, "controllerClusterId": identifier})
	})
}

// AddGroup makes a group with some nodes in an Ocean cluster, and returns its id.
func (s *Server) AddGroup(identifier string, nodes int, group Group) (id string) {
	group["oceanId"] = "o-" + identifier
	s.with(func() {
		s.create(nil, group)
		id, _ = group["id"].(string)
		s.nodes[id] = nodes
	})
	return id
}

// DeleteGroup deletes a group, as someone in Spot's console would.
func (s *Server) DeleteGroup(id string) { s.with(func() { delete(s.groups, id) }) }

// Groups returns an Ocean cluster's groups, each as JSON.
func (s *Server) Groups(identifier string) (groups []string) {
	s.with(func() {
		for _, id := range slices.Sorted(maps.Keys(s.groups)) {
			if s.groups[id]["oceanId"] == "o-"+identifier {
				encoded, _ := json.Marshal(s.groups[id])
				groups = append(groups, string(encoded))
			}
		}
	})
	return groups
}

// Beat is an agent's heartbeat.
func (s *Server) Beat(token, account, identifier string) error {
	if token != Token || account != Account {
		return errors.New("the agent's credentials are wrong")
	}
	s.with(func() { s.beats["o-"+identifier] = time.Now() })
	return nil
}

// Calls returns the method and path of every request so far.
func (s *Server) Calls() (calls []string) {
	s.with(func() { calls = slices.Clone(s.calls) })
	return calls
}

// Inject sets the fault that every request meets. Nil removes it.
func (s *Server) Inject(fault Fault) { s.with(func() { s.fault = fault }) }
