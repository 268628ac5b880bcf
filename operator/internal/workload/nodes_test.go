package workload

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// pagedNodes has a page for each continue token that is still valid.
type pagedNodes struct {
	client.Client
	pages map[string]corev1.NodeList
}

func (p pagedNodes) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	page, valid := p.pages[(&client.ListOptions{}).ApplyOptions(options).Continue]
	if !valid {
		return errors.New("the token has expired")
	}
	*into.(*corev1.NodeList) = page
	return nil
}

var _ = Describe("ListNodes", func() {
	page := func(next string, ids ...string) (list corev1.NodeList) {
		list.Continue = next
		for _, id := range ids {
			list.Items = append(list.Items, corev1.Node{Spec: corev1.NodeSpec{ProviderID: id}})
		}
		return list
	}
	list := func(ctx context.Context, pages map[string]corev1.NodeList) ([]*corev1.Node, error) {
		return (&API{Client: pagedNodes{pages: pages}}).ListNodes(ctx, func(id string) bool { return id != "other" })
	}

	It("takes the wanted nodes from every page", func(ctx SpecContext) {
		Expect(list(ctx, map[string]corev1.NodeList{"": page("2", "a", "other"), "2": page("", "b")})).To(
			HaveExactElements(HaveField("Spec.ProviderID", "a"), HaveField("Spec.ProviderID", "b")))
	})

	It("returns none if a later page fails", func(ctx SpecContext) {
		Expect(list(ctx, map[string]corev1.NodeList{"": page("2", "a")})).Error().To(
			HaveField("Reason", v1alpha1.ReasonClusterUnreachable))
	})
})
