package binding_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

// competing has a tool put its own count back three times over a size of 7.
var competing = all(bound, size(7), settle, replicas(2), settle, replicas(2), settle, replicas(2), settle)

func resetByFlux(w *world) {
	edited := copyOf(w.pool)
	edited.Object.(*clusterv1.MachinePool).Spec.Replicas = new(int32(2))
	w.savePool(edited, "kustomize-controller")
	settle(w)
}

func mentionsNoApplication(w *world) {
	Expect(w.binding.Status.Conditions).NotTo(ContainElement(HaveField("Message", ContainSubstring("Application"))))
}

var _ = DescribeTable("Another writer", play,
	Entry("guard 8: is named when it keeps putting its own count back, and undone only once a period", guard,
		competing, stalled("CompetingWriter", `"argocd-controller"`, "spec.replicas"), changedNothing, hasReplicas(2),
		after(syncPeriod), wrote("pool replicas=7"), replicas(2), settle, changedNothing),
	Entry("guard 8: is noticed even if the provider undoes each write before a reconcile", guard,
		bound, replicas(1), replicas(2), replicas(1), replicas(2), replicas(1), replicas(2), settle,
		stalled("CompetingWriter")),
	Entry("guard 8: keeps the mark on until it has been quiet, even across a restart", guard,
		competing, deleted, after(time.Minute), notReady("CompetingWriter", "stays marked"),
		func(w *world) {
			Expect(meta.IsStatusConditionFalse(w.binding.Status.Conditions, v1alpha1.ConditionReplicasSynced)).To(BeTrue())
		},
		restart, after(90*time.Second), isMarked, after(time.Minute), bindingIsGone, lacksAnnotation(mark), hasReplicas(7)),
	Entry("guard 2: does not delay the mark's return", guard, competing, without(mark), once, wrote("pool +mark")),
	Entry("is named when it keeps removing an annotation",
		bound, without(maxSize), settle, without(maxSize), settle, without(maxSize), settle,
		stalled("CompetingWriter", maxSize)),
	Entry("is told what to change in the Application if it is Argo CD, in an event too once the binding is pruned",
		competing, stalled("CompetingWriter", "/spec/replicas", "ignoreDifferences", "RespectIgnoreDifferences=true"),
		deleted, settle, notReady("CompetingWriter", "stays marked", "/spec/replicas", "RespectIgnoreDifferences=true"),
		did("event Warning CompetingWriter: MachinePool web stays marked"), settle, didNot("event")),
	Entry("is given an annotation as a JSON pointer",
		bound, annotated(maxSize, "3"), settle, annotated(maxSize, "3"), settle, annotated(maxSize, "3"), settle,
		stalled("CompetingWriter", "/metadata/annotations/cluster.x-k8s.io~1cluster-api-autoscaler-node-group-max-size")),
	Entry("is not told to ignore the replicas of a scale set, whose provider could send an old count",
		azurePool, bounds(0, 10), competing, stalled("CompetingWriter", "manifest in Git"), mentionsNoApplication),
	Entry("hears nothing of Argo CD if it is another tool",
		bound, size(7), settle, resetByFlux, resetByFlux, resetByFlux,
		stalled("CompetingWriter", `"kustomize-controller"`), mentionsNoApplication),
	Entry("holds up an unbind for twice its own pace after it has stopped, and no longer",
		bound, size(7), settle, replicas(2), after(5*time.Minute), replicas(2), after(5*time.Minute), replicas(2), deleted,
		after(9*time.Minute), notReady("CompetingWriter"), after(2*time.Minute), bindingIsGone, hasReplicas(7)),
	Entry("is not suspected of the operator's own changes",
		bound, bounds(0, 5), settle, bounds(0, 6), settle, bounds(0, 5), settle, bounds(0, 6), settle, bounds(0, 5), settle,
		bounds(0, 6), settle, ready("Ready")),
	Entry("is not the provider, following a busy scaler",
		bound, size(4), replicas(3), settle, size(5), replicas(4), replicas(3), settle, size(6), replicas(6), settle,
		ready("Ready")),
)
