package release

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
)

var _ = Describe("A binding that is gone", func() {
	orphan := func(name string) {
		note := map[string]string{v1alpha1.OrphanedAnnotation: string(w.key.Scaler)}
		w.orphans = append(w.orphans,
			pool.From(&clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: note}}))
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

	It("has its pool taken out after a restart, and only then is the pool's note removed", func() {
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

	It("guard 10: leaves the note while an old pod knows the pool", Label("guard"), func() {
		w.running(web, gpu)
		w.remove("web", w.store.Withdraw)
		orphan("web")
		Expect(w.soon()).To(write("upgrade gpu:5"))
		w.startPod()
		Expect(w.soon()).To(BeEmpty())
		w.endPods()
		Expect(w.soon()).To(write("patch MachinePool/web"))
	})

	It("leaves the note on a pool that is still in the release", func() {
		w.running(web)
		orphan("web")
		Expect(w.soon()).To(BeEmpty())
	})

	It("has the note's removal tried again", func() {
		orphan("web")
		w.failing["PatchOrphan"] = errors.New("conflict")
		w.soon()
		Expect(w.last.Err).To(MatchError("conflict"))
		Expect(w.soon()).To(write("patch MachinePool/web"))
	})
})
