package release

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/digest"
	"github.com/scalerbinding/scalerbinding/scalers"
)

var _ = Describe("A release's record", Label("guard"), func() {
	It("guard 17: is read and written in the stored form, field order included", func() {
		const stored = `{"pools":[{"binding":"b","name":"p","group":{"cloud":"aws","region":"r","name":"g"},"min":1,` +
			`"max":2,"startupTaints":["t"],"shape":"s","priority":3}],"profileName":"default","profile":{"namespace":"n"},` +
			`"credentials":"c","minor":34,"kubeconfig":{"secret":"k","key":"value"},"kubeconfigDigest":"d",` +
			`"ran":{"profileName":"old","minor":33}}`
		var decoded Record
		Expect(json.Unmarshal([]byte(stored), &decoded)).To(Succeed())
		Expect(json.Marshal(decoded)).To(BeEquivalentTo(stored))
	})

	It("guard 17: gives the pod the labels and the digests that it has always had", func() {
		w.profile("default").ClusterAutoscaler.Credentials = w.awsKeys("keys", "s")
		w.running(web)
		keys := digest.Of(json.RawMessage(`{"Cluster":{"Namespace":"prod","Name":"c"},"Scaler":"cluster-autoscaler"}`),
			json.RawMessage(`{"AWS_ACCESS_KEY_ID":"aWQ=","AWS_SECRET_ACCESS_KEY":"cw=="}`))
		pools := json.RawMessage(`[{"binding":"web","name":"MachinePool/web",` +
			`"group":{"cloud":"aws","region":"us-east-1","name":"web"},"min":0,"max":10}]`)
		Expect(w.deployed().Runtime.PodAnnotations).To(And(
			HaveKeyWithValue("scalerbinding.dev/inputs", digest.Of(pools, keys, "", nil)),
			HaveKeyWithValue("scalerbinding.dev/pools", "MachinePool/web")))
		Expect(w.deployed().Runtime.Labels).To(Equal(map[string]string{
			"scalerbinding.dev/cluster-namespace": "prod", "scalerbinding.dev/cluster-name": "c",
			"scalerbinding.dev/scaler": "cluster-autoscaler",
		}))
	})

	Context("that was edited in the workload cluster", func() {
		var record *Record
		BeforeEach(func() {
			w.running(web, gpu)
			record, w.revisions[inWorkload].digest = w.deployed().Record, "edited"
			for name, binding := range w.bindings {
				binding.Status.Scaler, binding.Status.Pool = &v1alpha1.ScalerStatus{}, &v1alpha1.PoolStatus{Name: name}
				w.bindings[name] = binding
			}
			w.restart()
		})

		It("guard 15: moves no scaler to the management cluster by its pools' cloud", func() {
			record.Pools = []scalers.Pool{inClusterAPIMode(gpu), inClusterAPIMode(web)}
			w.join(web)
			Expect(w.soon()).To(BeEmpty())
			w.join(gpu)
			Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
			Expect(w.deployed().Record.Pools).To(Equal([]scalers.Pool{gpu, web}))
		})

		It("guard 15: chooses no other cloud's keys for a pool that is only kept", func() {
			w.profile("default").ClusterAutoscaler.Credentials = w.secret("keys",
				"AWS_ACCESS_KEY_ID=a", "AWS_SECRET_ACCESS_KEY=b", "ARM_TENANT_ID=c", "ARM_CLIENT_ID=d", "ARM_CLIENT_SECRET=e")
			record.Pools[0].Group.Cloud = scalers.Azure
			w.keep(gpu)
			w.join(web)
			Expect(w.soon()).To(write("upgrade web:10"))
			Expect(w.copiedKeys[inWorkload]).NotTo(HaveKey("ARM_CLIENT_SECRET"))
		})

		It("guard 15: moves none by its profile's placement", func() {
			record.Profile = &v1alpha1.ScalerProfileSpec{Placement: v1alpha1.PlacementManagement}
			w.leave(web)
			Expect(w.soon()).To(write("upgrade gpu:5"))
			Expect(w.deployed().Runtime.KubeconfigSecret).To(BeEmpty())
		})

		It("guard 15: gets no Secret copied by naming another profile", func() {
			w.profile("admin").ClusterAutoscaler.Credentials = w.awsKeys("admin", "s")
			record.ProfileName = "admin"
			w.join(web)
			Expect(w.soon()).To(write("upgrade gpu:5 web:10"))
			Expect(w.did()).NotTo(ContainElement("ReadKeys"))
			Expect(w.copiedKeys).To(BeEmpty())
		})

		It("guard 15: gets no Secret mounted by the settings that are said to have run", func() {
			record.Ran = &Settings{Minor: 34, Kubeconfig: &scalers.Kubeconfig{Secret: "admin", Key: "value"}}
			w.revisions[inWorkload].digest = ""
			w.leave(web)
			w.join(gpu)
			Expect(w.soon()).To(write("upgrade gpu:5"))
			Expect(w.deployed().Runtime.KubeconfigSecret).To(BeEmpty())
		})

		It("guard 15: is never installed at another location", func() {
			w.profile("default").Placement = v1alpha1.PlacementManagement
			w.join(web, gpu)
			Expect(w.soon()).To(write("uninstall"))
			delete(w.profiles, "default")
			w.joinWith(named("default"), web, gpu)
			w.foreign.Releases = []map[string]string{{}}
			w.endPods()
			Expect(w.soon()).To(write("clean up"))
			Expect(w.revisions).To(BeEmpty())
		})
	})
})
