package model

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// deletionPace is how long a busy API server takes from one binding to the next, once their CRD is being deleted.
const deletionPace = 2 * time.Second

var crdKey = objectKey{kind: "CustomResourceDefinition", name: "scalerbindings.scalerbinding.dev"}

func (w *world) crd() client.Object { return w.management.objects.get(crdKey) }

// uninstalling reports a CRD that is going or gone.
func (w *world) uninstalling() bool {
	return w.crd() == nil || !w.crd().GetDeletionTimestamp().IsZero()
}

func (w *world) installCRD() {
	if w.crd() != nil {
		return
	}
	for _, story := range w.stories {
		story.mustRunOn = false
	}
	w.management.put(user, &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{Kind: crdKey.kind},
		ObjectMeta: metav1.ObjectMeta{Name: crdKey.name, Finalizers: []string{"customresourcecleanup.apiextensions.k8s.io"}},
	})
}

func (w *world) deleteCRD() {
	if w.uninstalling() {
		return
	}
	for _, story := range w.stories {
		story.leftRunning = true
	}
	for _, b := range w.bindings() {
		if ready(b) && b.DeletionTimestamp.IsZero() && w.holds(b) {
			w.stories[poolOf[b.Name]].mustRunOn = true
		}
	}
	w.management.remove(user, w.crd())
}

// deleteNextBinding does the API server's part: the bindings go one at a time, and then their CRD.
func (w *world) deleteNextBinding() {
	if w.crd() == nil || !w.uninstalling() {
		return
	}
	if len(w.bindings()) == 0 {
		gone := copyOf(w.crd())
		gone.SetFinalizers(nil)
		w.management.put(user, gone)
		return
	}
	for _, b := range w.bindings() {
		if b.DeletionTimestamp.IsZero() && !time.Now().Before(w.nextDeletion) {
			w.nextDeletion = time.Now().Add(deletionPace)
			w.logf("  the API server deletes binding %s", b.Name)
			w.deleteBinding(b.Name)
		}
	}
}

func (w *world) bindings() []*v1alpha1.ScalerBinding {
	return all[*v1alpha1.ScalerBinding](w.management.objects)
}

// ready reports a binding that says that it is Ready, for the spec that it has.
func ready(b *v1alpha1.ScalerBinding) bool {
	return b.Status.ObservedGeneration == b.Generation &&
		meta.IsStatusConditionTrue(b.Status.Conditions, v1alpha1.ConditionReady)
}
