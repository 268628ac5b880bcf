package openstackserver

import "net/http"

// The flavors are as microversion 2.1 gives them, which is what a request that names none gets: with no extra specs,
// and with "" for no swap.
var (
	flavors = []object{
		{"id": "f1", "name": "small", "vcpus": 2, "ram": 4096, "disk": 20, "swap": ""},
		{"id": "f2", "name": "gpu", "vcpus": 16, "ram": 122880, "disk": 0, "swap": ""},
		{"id": "f3", "name": "vgpu", "vcpus": 4, "ram": 7500, "disk": 40, "swap": 512},
	}
	extraSpecs = map[string]object{
		"f1": {}, "f2": {"pci_passthrough:alias": "a100:2, nvme:1"}, "f3": {"resources:VGPU": "1"},
	}
)

func (s *Server) listFlavors(w http.ResponseWriter, r *http.Request) {
	page, next, valid := pageOf(flavors, r)
	if !valid {
		s.fail(w, http.StatusBadRequest, "badRequest")
		return
	}
	body := object{"flavors": page}
	if next != "" {
		// Behind a proxy, Nova's links often name a host that only the proxy knows.
		body["flavors_links"] = []object{{"rel": "next", "href": "http://nova.invalid/v2.1/flavors/detail?" + next}}
	}
	answer(w, http.StatusOK, body)
}

func (s *Server) showFlavor(w http.ResponseWriter, r *http.Request) {
	if at := indexOf(flavors, r.PathValue("id")); at >= 0 {
		answer(w, http.StatusOK, object{"flavor": flavors[at]})
		return
	}
	s.fail(w, http.StatusNotFound, "itemNotFound")
}

func (s *Server) showExtraSpecs(w http.ResponseWriter, r *http.Request) {
	if specs, known := extraSpecs[r.PathValue("id")]; known {
		answer(w, http.StatusOK, object{"extra_specs": specs})
		return
	}
	s.fail(w, http.StatusNotFound, "itemNotFound")
}
