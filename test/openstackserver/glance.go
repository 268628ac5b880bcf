package openstackserver

import (
	"net/http"
	"slices"
)

// Unlike a flavor's, an image's name need not be unique.
var images = []object{
	image("1", "ubuntu", object{"architecture": "x86_64", "os_type": "linux"}),
	image("2", "ubuntu-arm", object{"hw_architecture": "aarch64"}),
	image("3", "flatcar", object{"hw_architecture": "x86_64"}, "stable"),
	image("4", "flatcar", object{"hw_architecture": "aarch64"}, "stable", "arm"),
}

func image(number, name string, properties object, tags ...string) object {
	properties["id"], properties["name"] = "00000000-0000-0000-0000-00000000000"+number, name
	properties["status"], properties["min_disk"], properties["tags"] = "active", 8, append([]string{}, tags...)
	return properties
}

// glanceVersions needs no token.
func glanceVersions(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusMultipleChoices, object{"versions": []object{
		{"id": "v2.16", "status": "CURRENT"}, {"id": "v2.0", "status": "SUPPORTED"},
	}})
}

func (s *Server) listImages(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	page, next, valid := pageOf(slices.DeleteFunc(slices.Clone(images), func(image object) bool {
		tags, _ := image["tags"].([]string)
		return query.Has("name") && image["name"] != query.Get("name") ||
			slices.ContainsFunc(query["tag"], func(tag string) bool { return !slices.Contains(tags, tag) })
	}), r)
	if !valid {
		s.fail(w, http.StatusBadRequest, "error")
		return
	}
	body := object{"images": page, "first": "/v2/images", "schema": "/v2/schemas/images"}
	if next != "" {
		// The link lacks the path under which the catalog has Glance.
		body["next"] = "/v2/images?" + next
	}
	answer(w, http.StatusOK, body)
}

func (s *Server) showImage(w http.ResponseWriter, r *http.Request) {
	if at := indexOf(images, r.PathValue("id")); at >= 0 {
		answer(w, http.StatusOK, images[at])
		return
	}
	s.fail(w, http.StatusNotFound, "error")
}
