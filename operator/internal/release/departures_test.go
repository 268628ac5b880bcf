package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

var _ = Describe("A binding that is gone", func() {
	orphan := func(name string) {
		annotation := map[string]string{v1alpha1.OrphanedAnnotation: string(w.key.Scaler)}
		w.orphans = append(w.orphans,
			pool.From(&clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotation}}))
	}

	It("is forgotten once no pod knows its pool", func() {
		w.running(web, gpu)
		w.remove("web", w.store.Withdraw)
		Expect(w.soon()).To(write("upgrade gpu:5"))
		Expect(w.store.Snapshot(w.key).Submissions).To(HaveKey("web"))
		w.rollOut()
		w.reconcile()
		Expect(w.store.Snapshot(w.key).Submissions).NotTo(HaveKey("web"))
	})

	It("frees the cluster for another scaler if it was the last", func() {
		w.running(web)
		w.pods = nil
		w.remove("web", w.store.Withdraw)
		Expect(w.soon()).To(write("uninstall", "clean up"))
		Expect(w.reserved).To(BeFalse())
	})

	It("does not keep the cluster reserved for a scaler that was refused", func() {
		w.workload.Minor = 29
		w.check(gpu)
		w.join(web)
		w.remove("web", w.store.Withdraw)
		w.soon()
		Expect(w.reserved).To(BeFalse())
	})

	It("has its pool taken out after a restart, and only then is the pool's annotation removed", func() {
		w.running(web, gpu)
		clear(w.bindings)
		orphan("web")
		orphan("gpu")
		w.restart()
		w.unreachable = noRoute
		Expect(w.soon()).To(BeEmpty())
		w.unreachable = nil
		Expect(w.soon()).To(write("uninstall"))
		w.endPods()
		Expect(w.soon()).To(write("clean up", "patch MachinePool/web", "patch MachinePool/gpu"))
	})

	It("guard 10: leaves the annotation while an old pod knows the pool", Label("guard"), func() {
		w.running(web, gpu)
		w.remove("web", w.store.Withdraw)
		orphan("web")
		Expect(w.soon()).To(write("upgrade gpu:5"))
		w.startPod()
		Expect(w.soon()).To(BeEmpty())
		w.endPods()
		Expect(w.soon()).To(write("patch MachinePool/web"))
	})

	It("leaves the annotation on a pool that is still in the release", func() {
		w.running(web)
		orphan("web")
		Expect(w.soon()).To(BeEmpty())
	})

	It("has the annotation's removal tried again", func() {
		orphan("web")
		w.failing["PatchOrphan"] = errors.New("denied")
		w.soon()
		Expect(w.last.Err).To(MatchError("denied"))
		Expect(w.soon()).To(write("patch MachinePool/web"))
	})

	It("fails no other pool when the annotation's removal loses a race", func() {
		w.running(gpu)
		orphan("web")
		w.failing["PatchOrphan"] = apierrors.NewConflict(schema.GroupResource{}, "web", errors.New("changed"))
		w.reconcile()
		Expect(w.last.Err).NotTo(HaveOccurred())
		Expect(w.store.Status(w.key, "gpu").Result).To(HaveField("Problem", BeNil()))
		Expect(w.soon()).To(write("patch MachinePool/web"))
	})

	DescribeTable("guard 11: after a restart, as one that has submitted nothing", Label("guard"),
		func(crdDeleted, orphaned bool, writes ...string) {
			w.running(web, gpu)
			delete(w.bindings, "web")
			if w.crdDeleted = crdDeleted; orphaned {
				orphan("web")
			}
			w.restart()
			w.join(gpu)
			Expect(w.soon()).To(HaveExactElements(writes))
		},
		Entry("loses its entry", false, false, "upgrade gpu:5"),
		Entry("keeps its entry if it went with the CRD", true, false),
		Entry("but not if it had orphaned its pool", true, true, "upgrade gpu:5"),
	)
})
