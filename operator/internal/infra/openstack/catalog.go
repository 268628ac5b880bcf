package openstack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
)

// maxPages stops a reply whose pages never end.
const maxPages = 100

// errIncomplete keeps a part that is missing from passing for "none", which would publish a node with no GPU or the
// wrong architecture.
var errIncomplete = errors.New("its answer is incomplete")

var errEndless = errors.New("its pages do not end")

// findFlavor returns nil unless Nova has exactly one that matches.
func findFlavor(ctx context.Context, nova *gophercloud.ServiceClient, chosen choice) (*flavors.Flavor, error) {
	if chosen.ID != "" {
		flavor, err := flavors.Get(ctx, nova, url.PathEscape(chosen.ID)).Extract()
		if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return nil, confirmAbsence(ctx, nova, "flavors", "detail")
		}
		return byID(flavor, err, wholeFlavor)
	}
	all, err := list(ctx, nova, nova.ServiceURL("flavors", "detail"), "",
		func(p *page) []flavors.Flavor { return p.Flavors })
	if err != nil {
		return nil, err
	}
	// One with no name could be the one that is wanted.
	return only(slices.DeleteFunc(all, func(flavor flavors.Flavor) bool {
		return flavor.Name != chosen.Filter.Name && flavor.Name != ""
	}), wholeFlavor)
}

func wholeFlavor(flavor flavors.Flavor) bool {
	return flavor.ID != "" && flavor.Name != "" && flavor.VCPUs > 0 && flavor.RAM > 0
}

func extraSpecs(
	ctx context.Context, nova *gophercloud.ServiceClient, flavor *flavors.Flavor,
) (map[string]string, error) {
	extra, err := flavors.ListExtraSpecs(ctx, nova, flavor.ID).Extract()
	if err == nil && extra == nil {
		return nil, errIncomplete
	}
	return extra, err
}

// findImage returns nil unless Glance has exactly one that matches.
func findImage(ctx context.Context, glance *gophercloud.ServiceClient, chosen choice) (*images.Image, error) {
	switch {
	case chosen.ID != "":
		image, err := images.Get(ctx, glance, url.PathEscape(chosen.ID)).Extract()
		if gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return nil, confirmAbsence(ctx, glance, "images")
		}
		return byID(image, err, wholeImage)
	case chosen.Filter.Name == "" && len(chosen.Filter.Tags) == 0:
		return nil, nil
	}
	query, err := images.ListOpts{Name: chosen.Filter.Name, Tags: chosen.Filter.Tags}.ToImageListQuery()
	if err != nil {
		return nil, err
	}
	all, err := list(ctx, glance, glance.ServiceURL("images"), query, func(p *page) []images.Image { return p.Images })
	if err != nil {
		return nil, err
	}
	return only(all, wholeImage)
}

func wholeImage(image images.Image) bool { return image.ID != "" }

// confirmAbsence makes sure that a 404 came from the service, by asking for the start of a list. A proxy that has lost
// its route gives a 404 for that too.
func confirmAbsence(ctx context.Context, service *gophercloud.ServiceClient, list ...string) error {
	//nolint:bodyclose // gophercloud closes what it decodes.
	_, err := service.Get(ctx, service.ServiceURL(list...)+"?limit=1", &page{}, nil)
	return err
}

func byID[T any](item *T, err error, whole func(T) bool) (*T, error) {
	switch {
	case err != nil:
		return nil, err
	case item == nil || !whole(*item):
		return nil, errIncomplete
	}
	return item, nil
}

func only[T any](matches []T, whole func(T) bool) (*T, error) {
	switch {
	case slices.ContainsFunc(matches, func(item T) bool { return !whole(item) }):
		return nil, errIncomplete
	case len(matches) != 1:
		return nil, nil
	}
	return &matches[0], nil
}

// page is part of Nova's list or of Glance's.
type page struct {
	Flavors    []flavors.Flavor   `json:"flavors"`
	NovaLinks  []gophercloud.Link `json:"flavors_links"`
	Images     []images.Image     `json:"images"`
	GlanceNext string             `json:"next"`
}

// nextQuery is empty on the last page.
func (p *page) nextQuery() (string, error) {
	link, err := gophercloud.ExtractNextURL(p.NovaLinks)
	if link = cmp.Or(link, p.GlanceNext); link == "" || err != nil {
		return "", err
	}
	next, err := url.Parse(link)
	if err != nil {
		return "", errIncomplete
	}
	return "?" + next.RawQuery, nil
}

// list fails as a whole, since part of an answer cannot show that a name is unique. gophercloud's pager would take a
// page with no list in it for the end.
func list[T any](
	ctx context.Context, service *gophercloud.ServiceClient, address, query string, itemsOf func(*page) []T,
) (all []T, err error) {
	for range maxPages {
		var current page
		//nolint:bodyclose // gophercloud closes what it decodes.
		if _, err := service.Get(ctx, address+query, &current, nil); err != nil {
			return nil, err
		}
		items := itemsOf(&current)
		if items == nil {
			return nil, errIncomplete
		}
		if query, err = current.nextQuery(); err != nil {
			return nil, err
		}
		if all = append(all, items...); query == "" {
			return all, nil
		}
	}
	return nil, errEndless
}
