package openstackserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// The secrets that sign in. The one user is capo (id u), the one project is prod (id p), and the one application
// credential is ci (id a). All are in the domain Default (id default).
const (
	Password          = "marker-openstack-password"
	ApplicationSecret = "marker-openstack-application"
	Token             = "marker-openstack-token"
)

// otherEndpoints are those beside the public ones of region One, with what their paths start with.
var otherEndpoints = []struct{ region, access, prefix string }{
	{"One", "internal", "/internal"}, {"One", "admin", "/admin"}, {"Two", "public", "/two"},
}

// named is a reference to a user, a project or a domain.
type named struct {
	ID, Name, Password string
	Domain             *named
}

// is follows Keystone: an id stands alone, and a name means something only within a domain.
func (n *named) is(id, name string) bool {
	if n == nil || n.ID != "" {
		return n != nil && n.ID == id
	}
	return n.Name == name && (name == "Default" || n.Domain.is("default", "Default"))
}

type signInRequest struct {
	Identity struct {
		Methods     []string
		Password    struct{ User named }
		Token       named
		Application struct {
			ID, Name, Secret string
			User             *named
		} `json:"application_credential"`
	}
	Scope *struct{ Project *named }
}

// check says whether the request signs in, and whether its token has a project.
func (r *signInRequest) check() (valid, hasProject bool) {
	identity := &r.Identity
	switch application := &identity.Application; {
	case slices.Contains(identity.Methods, "application_credential"):
		known := application.ID == "a" || application.Name == "ci" && application.User.is("u", "capo")
		// It has a project of its own, and may not ask for any.
		return known && application.Secret == ApplicationSecret && r.Scope == nil, true
	case slices.Contains(identity.Methods, "password"):
		valid = identity.Password.User.is("u", "capo") && identity.Password.User.Password == Password
	case slices.Contains(identity.Methods, "token"):
		valid = identity.Token.ID == Token
	}
	return valid && (r.Scope == nil || r.Scope.Project.is("p", "prod")), r.Scope != nil
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	var request struct{ Auth signInRequest }
	if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&request) != nil {
		s.fail(w, http.StatusBadRequest, "error")
		return
	}
	valid, hasProject := request.Auth.check()
	if !valid {
		s.fail(w, http.StatusUnauthorized, "error")
		return
	}
	id, token := fmt.Sprint("marker-session-", len(s.calls)), object{"expires_at": "2100-01-01T00:00:00.000000Z"}
	// A token with no scope has no catalog.
	if s.tokens[id] = hasProject; hasProject {
		token["project"] = object{"id": "p", "name": "prod"}
		token["catalog"] = []object{s.service("compute", "/nova/v2.1"), s.service("image", "/glance")}
	}
	w.Header().Set("X-Subject-Token", id)
	answer(w, http.StatusCreated, object{"token": token})
}

func (s *Server) service(kind, path string) object {
	var endpoints []object
	add := func(region, access, prefix string) {
		endpoints = append(endpoints,
			object{"interface": access, "region": region, "region_id": region, "url": s.URL + prefix + path})
	}
	for _, other := range otherEndpoints {
		add(other.region, other.access, other.prefix)
	}
	add("One", "public", "")
	return object{"type": kind, "endpoints": endpoints}
}

func (s *Server) keystoneVersions(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusMultipleChoices, object{"versions": object{"values": []object{
		{"id": "v3.14", "status": "stable", "links": []object{{"rel": "self", "href": s.URL + "/v3/"}}},
	}}})
}
