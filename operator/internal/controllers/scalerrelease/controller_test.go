package scalerrelease

import (
	"encoding/json"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/helm"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
	"github.com/scalerbinding/scalerbinding/operator/internal/release"
)

var _ = Describe("The controller", func() {
	It("guard 9: gives a result to the request that the reconcile began with", Label("guard"), func() {
		c := &Controller{Store: membership.NewStore(membership.Events{
			Submitted: func(membership.Key, membership.Request) {}, Answered: func(client.ObjectKey, bool) {},
		})}
		for _, binding := range []string{"changes", "waits"} {
			c.Store.Submit(autoscaler, binding, membership.Leave{})
		}
		f := &release.Facts{Observed: release.Observed{Key: autoscaler, Requests: c.Store.Snapshot(autoscaler)}}
		c.Store.Submit(autoscaler, "changes", membership.Join{})
		c.Store.Submit(autoscaler, "changes", membership.Leave{})
		c.publish(f, &release.Decision{Results: map[string]membership.Result{"changes": {}, "waits": {}}})
		Expect(c.Store.Status(autoscaler, "changes").Result).To(BeNil())
		Expect(c.Store.Status(autoscaler, "waits").Result).NotTo(BeNil())
	})

	It("reserves a cluster for one of two scalers that exclude each other", func() {
		var c Controller
		spot := membership.Key{Cluster: cluster, Scaler: v1alpha1.ScalerSpot}
		reserveSpot := func(key membership.Key) v1alpha1.Scaler {
			return c.reservations.reserve(key, []v1alpha1.Scaler{autoscaler.Scaler})
		}
		Expect(c.reservations.reserve(autoscaler, []v1alpha1.Scaler{spot.Scaler})).To(BeEmpty())
		Expect(reserveSpot(spot)).To(Equal(autoscaler.Scaler))
		Expect(reserveSpot(membership.Key{Scaler: spot.Scaler})).To(BeEmpty(), "in another cluster")
		c.publish(&release.Facts{Observed: release.Observed{Key: autoscaler}}, &release.Decision{Unreserve: true})
		Expect(reserveSpot(spot)).To(BeEmpty())
	})

	It("reserves it for a second autoscaler as for the first", func() {
		var c Controller
		Expect(c.reservations.reserve(autoscaler.SecondIn(v1alpha1.ModeCloud), nil)).To(BeEmpty())
		spot := membership.Key{Cluster: cluster, Scaler: v1alpha1.ScalerSpot}
		Expect(c.reservations.reserve(spot, []v1alpha1.Scaler{autoscaler.Scaler})).To(Equal(autoscaler.Scaler))
	})

	It("puts off the uninstall of a stopped scaler only while others are being stopped", func() {
		var all stops
		var first, second, running state
		now := time.Now()
		all.made(&first, now.Add(-time.Millisecond))
		all.made(&second, now)
		Expect(all.wait(&first, now)).To(Equal(stopsFirst))
		Expect(all.wait(&second, now)).To(BeZero())
		Expect(all.wait(&running, now)).To(BeZero())
		Expect(all.wait(&first, now.Add(stopsFirst))).To(BeZero())
		all.made(&running, now.Add(time.Hour))
		Expect(all.wait(&first, now.Add(time.Hour))).To(BeZero(), "for a later freeze")
	})

	It("finds an orphaned pool's release by its note", func() {
		orphan := &clusterv1.MachinePool{}
		orphan.Namespace, orphan.Spec.ClusterName = "prod", "c"
		Expect(orphanKeys(orphan)).To(BeEmpty())
		orphan.Annotations = map[string]string{v1alpha1.OrphanedAnnotation: "cluster-autoscaler"}
		Expect(orphanKeys(orphan)).To(ConsistOf(autoscaler))
	})

	DescribeTable("takes no record from values", func(record any) {
		Expect(recordIn(helm.Values{"record": record})).To(BeNil())
	},
		Entry("that have none", nil),
		Entry("where a part of it cannot be read", map[string]any{"minor": 34, "pools": "many"}),
	)

	It("logs no text of a profile", func() {
		record := &release.Record{Settings: release.Settings{Profile: &v1alpha1.ScalerProfileSpec{RegistryMirror: "marker"}}}
		Expect(json.Marshal(logged(record))).To(And(ContainSubstring(`"profile"`), Not(ContainSubstring("marker"))))
	})
})
