package source

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// Selected returns the Clusters that the ClusterScalerProfile of an event selects.
func Selected(ctx context.Context, reader client.Reader, object client.Object) sets.Set[client.ObjectKey] {
	p, _ := object.(*v1alpha1.ClusterScalerProfile)
	clusters, err := Clusters(ctx, reader, p)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot pass an event on")
	}
	keys := sets.New[client.ObjectKey]()
	for _, cluster := range clusters {
		keys.Insert(client.ObjectKeyFromObject(cluster))
	}
	return keys
}

// SpecChanged passes the events of profiles that can change a release. Those that are there at the start change none,
// since each release is reconciled anyway.
func SpecChanged() predicate.Predicate {
	return predicate.Funcs{CreateFunc: isNew, UpdateFunc: predicate.GenerationChangedPredicate{}.Update}
}

// LayersChanged passes the events of profiles, of either kind, that can change which layers a binding has, or whether
// they freeze it or keep its nodes.
func LayersChanged() predicate.Predicate {
	matters := func(object client.Object) any {
		if p, is := object.(*v1alpha1.ClusterScalerProfile); is {
			return []any{
				p.Spec.ClusterSelector, p.Spec.NamespaceSelector, p.Spec.Profile.Freeze,
				p.Spec.Profile.ClusterAutoscaler.ScaleDown,
			}
		}
		p, _ := object.(*v1alpha1.ScalerProfile)
		return []any{p.Spec.Freeze, p.Spec.ClusterAutoscaler.ScaleDown}
	}
	return predicate.Funcs{CreateFunc: isNew, UpdateFunc: func(update event.UpdateEvent) bool {
		return !reflect.DeepEqual(matters(update.ObjectOld), matters(update.ObjectNew))
	}}
}

// FreezeBegan passes the events of profiles, of either kind, that have just come to set freeze.
func FreezeBegan() predicate.Predicate {
	freezes := func(object client.Object) bool {
		if p, is := object.(*v1alpha1.ClusterScalerProfile); is {
			return p.Spec.Profile.Freeze
		}
		p, _ := object.(*v1alpha1.ScalerProfile)
		return p.Spec.Freeze
	}
	return predicate.Funcs{
		CreateFunc: func(created event.CreateEvent) bool { return isNew(created) && freezes(created.Object) },
		UpdateFunc: func(update event.UpdateEvent) bool { return !freezes(update.ObjectOld) && freezes(update.ObjectNew) },
		DeleteFunc: func(event.DeleteEvent) bool { return false },
	}
}

func isNew(created event.CreateEvent) bool { return !created.IsInInitialList }

// NamespaceReselected passes the events of a namespace that some ClusterScalerProfile begins or ceases to select.
func NamespaceReselected(ctx context.Context, reader client.Reader) predicate.Predicate {
	only := predicate.NewPredicateFuncs(func(client.Object) bool { return false })
	only.UpdateFunc = func(update event.UpdateEvent) bool {
		before, after := update.ObjectOld.GetLabels(), update.ObjectNew.GetLabels()
		if maps.Equal(before, after) {
			return false
		}
		all, err := list(ctx, reader)
		return err != nil || slices.ContainsFunc(all, func(p v1alpha1.ClusterScalerProfile) bool {
			return p.Spec.NamespaceSelector.Matches(before) != p.Spec.NamespaceSelector.Matches(after)
		})
	}
	return only
}
