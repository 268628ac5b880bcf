package release

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/membership"
)

// layer adds a ClusterScalerProfile that selects the Cluster.
func (w *world) layer(name string) *v1alpha1.ScalerProfileSpec {
	added := &v1alpha1.ClusterScalerProfile{}
	added.Name = name
	w.clusterProfiles = append(w.clusterProfiles, added)
	return &added.Spec.Profile
}

var _ = Describe("A release's layers", func() {
	const slowly = "--scan-interval=1m"
	var fleet *v1alpha1.ScalerProfileSpec
	role := func() v1alpha1.AnnotationValue {
		return w.deployed().Record.Profile.ClusterAutoscaler.Credentials.ServiceAccountAnnotations["role"]
	}

	It("are not in the record, and change nothing, while they set nothing for the scaler", func() {
		w.profile("default").Namespace = "scalers"
		w.running(web)
		Expect(json.Marshal(w.deployed().Record.Settings)).
			To(BeEquivalentTo(`{"profileName":"default","profile":{"namespace":"scalers"},"minor":34}`))
		w.layer("incident").Freeze, w.layer("other").Escalator.Image, w.profile("default").Freeze = true, "a", true
		Expect(w.soon()).To(BeEmpty())
		w.clusterProfiles = nil
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(beMet())
	})

	It("keep a pool from being marked while they cannot be used", func() {
		w.layer("fleet").ClusterAutoscaler.Credentials.PodLabels = v1alpha1.Labels{"k": "${cluster.labels.no}"}
		w.check(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonInvalidProfile, "ClusterScalerProfile fleet", `label "no"`))
	})

	It("give Spot its Secret and its cluster, and are named for a Secret that is missing", func() {
		w.key.Scaler, w.cluster.Name = v1alpha1.ScalerSpot, "east"
		fleet = w.layer("fleet")
		fleet.Spot.ClusterIdentifier = "ocean-${cluster.name}"
		fleet.Spot.Credentials.SecretRef = &v1alpha1.LocalReference{Name: "${cluster.name}-spot"}
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonInvalidCredentials, "east-spot, which ClusterScalerProfile fleet"))
		w.secret("east-spot", "token=t", "account=a")
		w.restart()
		w.join(web)
		w.soon()
		Expect(w.deployed().Env).To(ContainElement(HaveField("Value", "ocean-east")))
	})

	Context("once they are deployed", func() {
		BeforeEach(func() {
			w.cluster.Labels = map[string]string{"account": "1"}
			fleet = w.layer("fleet")
			fleet.Namespace, fleet.ClusterAutoscaler.ScanInterval = "scalers", "1m"
			fleet.ClusterAutoscaler.Credentials.ServiceAccountAnnotations =
				map[string]v1alpha1.AnnotationValue{"role": "role-${cluster.labels.account}"}
			w.running(web, gpu)
			Expect(w.result("web").Scaler.Namespace).To(Equal("scalers"))
			Expect(role()).To(BeEquivalentTo("role-1"))
		})

		It("follow the Cluster's labels, and need no ScalerProfile", func() {
			Expect(w.result("web")).To(beMet())
			w.cluster.Labels["account"] = "2"
			Expect(w.soon()).To(write("upgrade gpu:5 web:10 in scalers"))
			Expect(role()).To(BeEquivalentTo("role-2"))
		})

		DescribeTable("stay as they are, and let a pool leave and a maximum fall", func(trouble func(), reason string) {
			trouble()
			w.restart()
			w.join(web, gpu)
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("gpu")).To(say(reason, "ClusterScalerProfile fleet"))
			w.leave(web)
			w.join(entry("gpu", 3))
			Expect(w.soon()).To(write("upgrade gpu:3 in scalers"))
			w.rollOut()
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(beMet())
			Expect(w.result("gpu")).To(And(say(reason), HaveField("Scaler.Namespace", "scalers")))
			Expect(role()).To(BeEquivalentTo("role-1"))
		},
			Entry("when a key is missing", func() { w.cluster.Labels = nil }, v1alpha1.ReasonInvalidProfile),
			Entry("when a valid merge is edited into one that is not", func() {
				fleet.ClusterAutoscaler.Credentials.PodLabels = v1alpha1.Labels{"k": "-${cluster.labels.account}"}
				Expect(w.soon()).To(BeEmpty())
			}, v1alpha1.ReasonInvalidProfile),
			Entry("when one no longer matches", func() { w.clusterProfiles = nil }, v1alpha1.ReasonProfileNotFound),
		)

		It("stay for a binding that is suspended", func() {
			w.clusterProfiles = nil
			for _, binding := range []string{"web", "gpu"} {
				w.submit(binding, membership.Keep{Pool: entry(binding, 0), Profile: anyProfile, Passive: true})
			}
			Expect(w.soon()).To(BeEmpty())
		})

		DescribeTable("are dropped", func(drop func()) {
			w.profile("default").Namespace = "scalers"
			drop()
			Expect(w.soon()).To(write("upgrade gpu:5 web:10 in scalers"))
			Expect(w.deployed().Args).NotTo(ContainElement(slowly))
			w.rollOut()
			w.clusterProfiles, w.cluster.Annotations = nil, nil
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(beMet())
		},
			Entry("when the Cluster asks", func() {
				w.clusterProfiles, w.cluster.Annotations = nil, map[string]string{v1alpha1.DropProfilesAnnotation: "fleet"}
			}),
			Entry("when one is emptied first", func() { *fleet = v1alpha1.ScalerProfileSpec{} }),
		)

		It("do not hide that the ScalerProfile has gone", func() {
			w.profile("default").ClusterAutoscaler.ScanInterval = "5s"
			Expect(w.soon()).To(write("upgrade gpu:5 web:10 in scalers"))
			w.rollOut()
			delete(w.profiles, "default")
			Expect(w.soon()).To(BeEmpty())
			Expect(w.result("web")).To(say(v1alpha1.ReasonProfileNotFound, "ScalerProfile default"))
		})
	})
})
