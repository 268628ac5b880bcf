package scalerrelease

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/change"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

var _ = Describe("Extra objects", func() {
	data := map[string]string{"priorities": "7: [web]"}
	wanted := release.WriteExtraObjects{
		Namespace: "kube-system", ConfigMaps: map[string]map[string]string{"priorities": data},
		At: usualPlace, Keys: map[string][]byte{"TOKEN": []byte("old")},
	}

	It("are written only when they differ", func() {
		ctx, t, written := targetWith(nil)
		changed := wanted
		changed.Keys = map[string][]byte{"TOKEN": []byte("new")}
		for _, action := range []release.WriteExtraObjects{wanted, wanted, changed} {
			Expect(t.writeExtraObjects(ctx, action)).To(BeEmpty())
		}
		const keys = "Secret cluster-autoscaler-cloud-keys"
		Expect(*written).To(Equal([]string{keys, "ConfigMap priorities", keys}))
		copied := &corev1.Secret{ObjectMeta: labelledAs(autoscaler, usualPlace.KeysSecret())}
		Expect(t.workload.Get(ctx, client.ObjectKeyFromObject(copied), copied)).To(Succeed())
		Expect(copied.Data).To(Equal(changed.Keys))
	})

	It("end as they began in a dry run that moves the scaler", func() {
		ctx, t, _ := targetWith(nil, &corev1.ConfigMap{ObjectMeta: labelledAs(autoscaler, "priorities"), Data: data})
		var last change.Change
		t.writer.DryRun = func(recorded change.Change) { last = recorded }
		Expect(t.deleteConfigMaps(ctx, nil, "it moves")).To(Succeed())
		Expect(t.writeExtraObjects(ctx, wanted)).To(BeEmpty())
		Expect(last).To(And(HaveField("Kind", "ConfigMap"), HaveField("After", data)))
	})

	It("leave someone else's ConfigMap as it is, and name it", func() {
		ctx, t, written := targetWith(nil, &corev1.ConfigMap{ObjectMeta: labelledAs(membership.Key{}, "priorities")})
		Expect(t.writeExtraObjects(ctx, wanted)).To(
			HaveKeyWithValue("priorities", HaveField("Reason", v1alpha1.ReasonForeignScaler)))
		Expect(t.pruneExtraObjects(ctx, release.PruneExtraObjects{At: usualPlace})).To(Succeed())
		Expect(*written).NotTo(ContainElement(HavePrefix("ConfigMap")))
	})

	It("are deleted when they are no longer needed, and Helm's own are not", func() {
		charts := &corev1.ConfigMap{ObjectMeta: labelledAs(autoscaler, "cluster-autoscaler")}
		charts.Labels["app.kubernetes.io/managed-by"] = "Helm"
		ctx, t, written := targetWith(nil, charts,
			&corev1.Secret{ObjectMeta: labelledAs(autoscaler, "sh.helm.release.v1.cluster-autoscaler.v1")})
		Expect(t.writeExtraObjects(ctx, wanted)).To(BeEmpty())
		*written = nil
		Expect(t.pruneExtraObjects(ctx, release.PruneExtraObjects{At: usualPlace, KeepConfigMaps: wanted.ConfigMaps})).
			To(Succeed())
		Expect(*written).To(BeEmpty())
		Expect(t.pruneExtraObjects(ctx, release.PruneExtraObjects{At: usualPlace, Keys: true})).To(Succeed())
		Expect(*written).To(Equal([]string{"Secret cluster-autoscaler-cloud-keys", "ConfigMap priorities"}))
	})
})
