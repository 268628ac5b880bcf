package infra

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

// AllowedNamespaces says which namespaces may use a provider's identity.
type AllowedNamespaces struct {
	List     []string              `json:"list"`
	Selector *metav1.LabelSelector `json:"selector"`
}

// DropEmptySelector is for a provider that cannot tell an empty selector from none.
func (a *AllowedNamespaces) DropEmptySelector() {
	if a != nil && a.Selector != nil && reflect.ValueOf(*a.Selector).IsZero() {
		a.Selector = nil
	}
}

// MissingIdentity turns the failure to find an identity into a refusal.
func MissingIdentity(err error) error {
	if missing, ok := errors.AsType[*problem.Problem](err); ok {
		return problem.New(v1alpha1.ReasonIdentityNotAllowed, "%s", missing.Message)
	}
	return err
}

// Check follows the providers' rule: unset allows none, {} allows all, and otherwise the list or the selector must
// match.
func (a *AllowedNamespaces) Check(ctx context.Context, reader client.Reader, namespace, identity string) error {
	refusal := problem.New(v1alpha1.ReasonIdentityNotAllowed,
		"%s may not be used from namespace %s; add the namespace to those that it allows", identity, namespace)
	switch {
	case a == nil:
		return refusal
	case reflect.ValueOf(*a).IsZero(), slices.Contains(a.List, namespace):
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(a.Selector)
	if err != nil || selector.Empty() {
		return refusal
	}
	object := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
	if err := reader.Get(ctx, client.ObjectKey{Name: namespace}, object); err != nil {
		return fmt.Errorf("reading the labels of namespace %s: %w", namespace, err)
	}
	if !selector.Matches(labels.Set(object.Labels)) {
		return refusal
	}
	return nil
}
