package pool

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A pool", func() {
	var p *Pool
	apply := func(annotations string) {
		Expect(server.Manifest(ctx,
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, metadata: {namespace: default, name: web,
      labels: {topology.cluster.x-k8s.io/pool-name: workers}, annotations: `+annotations+`},
      spec: {replicas: 2, clusterName: c, template: {spec: {clusterName: c, bootstrap: {dataSecretName: b}, `+
				`infrastructureRef: {apiGroup: a.io, kind: A, name: a}}}}}`,
		)).To(Succeed())
		p = suite.Must(Get(ctx, server, "default", v1alpha1.PoolReference{Kind: v1alpha1.PoolKindMachinePool, Name: "web"}))
	}
	create := func(annotations string) {
		apply(annotations)
		DeferCleanup(func() { Expect(server.Delete(ctx, p.Object)).To(Succeed()) })
	}

	It("is not patched from a stale read", func() {
		create("{}")
		Expect(server.Merge(ctx, &clusterv1.MachinePool{ObjectMeta: *p.Object.(*clusterv1.MachinePool).ObjectMeta.DeepCopy()},
			"spec: {replicas: 9}")).To(Succeed())
		patch := p.Patch()
		patch.SetClaim("web")
		Expect(send(patch, server)).To(Satisfy(apierrors.IsConflict))
	})

	It("is handed back from a claim in its stored form, with its bounds widened to its size", func() {
		create(`{scalerbinding.dev/claim: '{"binding":"web","previous":{"a":"old","b":null}}', a: new, b: new, c: theirs,
      cluster.x-k8s.io/replicas-managed-by: cluster-autoscaler,
      cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "5", ` +
			`cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"}`)
		patch := p.Patch()
		patch.Unmark(v1alpha1.ScalerClusterAutoscaler)
		patch.HandBack()
		Expect(send(patch, server)).To(Succeed())
		Expect(p.GetAnnotations()).To(Equal(map[string]string{
			"a": "old", "c": "theirs", clusterv1.AutoscalerMinSizeAnnotation: "2", clusterv1.AutoscalerMaxSizeAnnotation: "8",
		}))
	})

	It("keeps the mark and bounds that it came with when their applier drops them, but only while a scaler may "+
		"know it", func() {
		const fromGit = `{cluster.x-k8s.io/replicas-managed-by: git,
      cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1", ` +
			`cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "8"}`
		save := func(change func(*Patch)) string {
			patch := p.Patch()
			change(patch)
			Expect(send(patch, client.WithFieldOwner(server, FieldManager))).To(Succeed())
			return p.GetResourceVersion()
		}
		bind := func(patch *Patch) {
			patch.SetClaim("web")
			patch.Mark(v1alpha1.ScalerClusterAutoscaler)
			patch.SetBounds(1, 8)
		}
		create(fromGit)
		Expect(save(bind)).To(Equal(save(bind)), "the second pass writes nothing")
		held := p.GetAnnotations()
		apply("{}")
		Expect(p.GetAnnotations()).To(And(HaveLen(4), Equal(held)))

		apply(fromGit)
		save(func(patch *Patch) {
			patch.Orphan()
			patch.Annotations[v1alpha1.OrphanedAnnotation] = "spot"
		})
		apply("{}")
		Expect(p.GetAnnotations()).To(HaveLen(4))

		apply(fromGit)
		save(func(patch *Patch) { delete(patch.Annotations, v1alpha1.OrphanedAnnotation) })
		Expect(p.GetAnnotations()).To(HaveLen(3))
		apply("{}")
		Expect(p.GetAnnotations()).To(BeEmpty())
	})

	It("knows its owner's annotations from ours, through edits, a restore, an orphaning and an unbind", func() {
		keys, ours := []string{"labels", "cpu"}, map[string]string{"labels": "theirs,ours", "cpu": "2"}
		save := func(change func(*Patch)) {
			patch := p.Patch()
			change(patch)
			Expect(send(patch, client.WithFieldOwner(server, FieldManager))).To(Succeed())
		}
		publish := func(patch *Patch) {
			patch.SetClaim("web")
			patch.Remember(keys, p.Authored(keys, ours))
			patch.Publish(ours)
		}
		edit := func(metadata string) {
			Expect(server.Merge(ctx, p.Object, "metadata: "+metadata)).To(Succeed())
		}
		create("{labels: theirs}")
		for _, step := range []func(*Patch){publish, (*Patch).Orphan, publish, (*Patch).HandBack, publish} {
			save(step)
			Expect(p.Authored(keys, ours)).To(Equal(map[string]string{"labels": "theirs"}))
		}

		edit("{managedFields: [{}]}")
		Expect(p.Authored(keys, nil)).To(Equal(map[string]string{"labels": "theirs"}), "a restore is no edit")
		Expect(p.Authored(keys, ours)).To(Equal(map[string]string{"labels": "theirs"}))
		edit("{annotations: {labels: null, cpu: '4'}}")
		save(publish)
		save((*Patch).HandBack)
		Expect(p.GetAnnotations()).To(Equal(map[string]string{"cpu": "4"}))
	})

	It("conflicts with a topology that sets its replicas", func() {
		create("{}")
		cluster := &clusterv1.Cluster{}
		cluster.Spec.Topology.Workers.MachinePools = []clusterv1.MachinePoolTopology{
			{Name: "other", Replicas: ptr.To[int32](1)}, {Name: "workers"},
		}
		Expect(p.TopologyConflict(cluster)).To(Succeed())
		cluster.Spec.Topology.Workers.MachinePools[1].Replicas = ptr.To[int32](1)
		Expect(p.TopologyConflict(cluster)).To(HaveField("Reason", v1alpha1.ReasonTopologySetsReplicas))
	})
})

func send(patch *Patch, writer client.Writer) error {
	if update := patch.Update(); update != nil {
		err := update.Send(ctx, writer)
		*update.Before = *update.After
		return err
	}
	return nil
}
