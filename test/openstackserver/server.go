// Package openstackserver is a stand-in for Keystone, Nova and Glance, with a certificate of its own.
package openstackserver

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

const password = "marker-openstack-password"

var (
	flavors = []string{
		`{"id": "f1", "name": "small", "vcpus": 2, "ram": 4096, "disk": 20}`,
		`{"id": "f2", "name": "gpu", "vcpus": 16, "ram": 122880, "disk": 0}`,
		`{"id": "f3", "name": "vgpu", "vcpus": 4, "ram": 7500, "disk": 40}`,
	}
	extraSpecs = map[string]string{
		"f1": `{}`, "f2": `{"pci_passthrough:alias": "a100:2, nvme:1"}`, "f3": `{"resources:VGPU": "1"}`,
	}
	images = map[string]string{
		"ubuntu": `{"id": "00000000-0000-0000-0000-000000000001", "name": "ubuntu", "min_disk": 8, "architecture": ` +
			`"x86_64", "os_type": "linux"}`,
		"ubuntu-arm": `{"id": "00000000-0000-0000-0000-000000000002", "name": "ubuntu-arm", "min_disk": 8, ` +
			`"hw_architecture": "aarch64"}`,
	}
)

// Server is one cloud. Every list comes in several pages.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	refusals map[string]int
	calls    int
}

// Start serves on loopback.
func Start() *Server {
	s := &Server{refusals: map[string]int{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v3/auth/tokens", s.signIn)
	for pattern, answer := range map[string]func(*http.Request) string{
		"GET /nova/v2.1/flavors/detail": s.listFlavors,
		"GET /nova/v2.1/flavors/{id}": func(r *http.Request) string {
			return wrap("flavor", withID(flavors, r.PathValue("id")))
		},
		"GET /nova/v2.1/flavors/{id}/os-extra_specs": func(r *http.Request) string {
			return wrap("extra_specs", extraSpecs[r.PathValue("id")])
		},
		"GET /glance/{$}": func(*http.Request) string {
			return `{"versions": [{"id": "v2.16", "status": "CURRENT"}]}`
		},
		"GET /nova/v2.1/{$}": func(*http.Request) string {
			return `{"version": {"id": "v2.1", "status": "CURRENT", "min_version": "2.1", "version": "2.96"}}`
		},
		"GET /glance/v2/images": listImages,
		"GET /glance/v2/images/{id}": func(r *http.Request) string {
			return withID([]string{images["ubuntu"], images["ubuntu-arm"]}, r.PathValue("id"))
		},
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch body := answer(r); {
			case r.Header.Get("X-Auth-Token") != "token":
				w.WriteHeader(http.StatusUnauthorized)
			case body == "":
				w.WriteHeader(http.StatusNotFound)
			default:
				_, _ = io.WriteString(w, body)
			}
		})
	}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls++
		w.Header().Set("Content-Type", "application/json")
		if status := s.refusals[strings.Split(r.URL.Path, "/")[1]]; status != 0 {
			http.Error(w, fmt.Sprintf(`{"request_id": "req-%d"}`, s.calls), status)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	return s
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), password) {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	service := func(kind, path string) string {
		return fmt.Sprintf(
			`{"type": %q, "endpoints": [{"interface": "public", "region": "One", "region_id": "One", "url": "%s/%s"}]}`, kind,
			s.URL, path)
	}
	w.Header().Set("X-Subject-Token", "token")
	w.WriteHeader(http.StatusCreated)
	_, _ = fmt.Fprintf(w, `{"token": {"expires_at": "2100-01-01T00:00:00Z", "catalog": [%s, %s]}}`,
		service("compute", "nova/v2.1"), service("image", "glance"))
}

func (s *Server) listFlavors(r *http.Request) string {
	at, _ := strconv.Atoi(r.URL.Query().Get("marker"))
	next := ""
	if at+1 < len(flavors) {
		next = fmt.Sprintf(`{"rel": "next", "href": "%s/nova/v2.1/flavors/detail?marker=%d"}`, s.URL, at+1)
	}
	return fmt.Sprintf(`{"flavors": [%s], "flavors_links": [%s]}`, flavors[at], next)
}

func listImages(r *http.Request) string {
	if r.URL.Query().Has("marker") {
		return `{"images": []}`
	}
	return fmt.Sprintf(`{"images": [%s], "next": "/v2/images?marker=1"}`, images[r.URL.Query().Get("name")])
}

func withID(items []string, id string) string {
	for _, item := range items {
		if strings.HasPrefix(item, fmt.Sprintf(`{"id": %q`, id)) {
			return item
		}
	}
	return ""
}

func wrap(key, item string) string {
	if item == "" {
		return ""
	}
	return fmt.Sprintf("{%q: %s}", key, item)
}

// Refuse has a service (v3, nova or glance) answer with a status. 0 ends that.
func (s *Server) Refuse(service string, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[service] = status
}

// Secret returns the data of a Secret for the cloud named openstack, as CAPO's own scripts write it.
func (s *Server) Secret() map[string]string {
	return map[string]string{
		"cacert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})),
		"clouds.yaml": fmt.Sprintf("clouds:\n  openstack:\n    region_name: One\n    cacert: /etc/certs/cacert\n    auth: "+
			"{auth_url: %s/v3, username: capo, password: %s, project_id: p, user_domain_name: Default}\n", s.URL, password),
	}
}
