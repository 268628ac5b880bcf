package model

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

func init() {
	for _, kind := range pool.Kinds {
		poolOf[bindingset.Name(v1alpha1.PoolReference{Kind: kind, Name: "a"})] = "a"
	}
}

// runSet makes the next write of a set that selects pool a. It decides by the operator's cache, and the write fails if
// the binding has changed since.
func (w *world) runSet() {
	if w.operator == nil {
		return
	}
	w.operator.catchUp()
	cache := w.operator.cache
	set := v1alpha1.ScalerBindingSet{ObjectMeta: metav1.ObjectMeta{Name: "set", UID: "set"}}
	spec := &set.Spec.Template.Spec
	if spec.Scaler = w.strategy.scaler; w.strategy != cloudMode {
		spec.MinReplicas, spec.MaxReplicas = new(int32(0)), new(int32(largestGroup))
	}
	f := &bindingset.Facts{
		Sets: []v1alpha1.ScalerBindingSet{set}, Cluster: named[*clusterv1.Cluster](cache, clusterName),
		Pool: pool.From(cache.get(objectKey{string(w.strategy.poolKind), namespace, "a"})),
	}
	for _, b := range all[*v1alpha1.ScalerBinding](cache) {
		if poolOf[b.Name] == "a" {
			f.Bindings = append(f.Bindings, *b)
		}
	}
	write := bindingset.Decide(f).Write
	if write == nil {
		return
	}
	current := write.Before != nil && slices.ContainsFunc(w.bindings(), func(b *v1alpha1.ScalerBinding) bool {
		return b.ResourceVersion == write.Before.ResourceVersion
	})
	switch {
	case write.After == nil && current:
		w.management.remove(theOperator, write.Before)
	case current, write.Before == nil && w.management.objects.get(keyOf(write.After)) == nil:
		w.management.put(theOperator, write.After)
	}
}
