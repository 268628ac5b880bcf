package release

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
)

var _ = Describe("A profile's keys", func() {
	use := func(credentials v1alpha1.Credentials) {
		w.profile("default").ClusterAutoscaler.Credentials = credentials
	}

	It("are copied outside Helm, trimmed, and only as far as the scaler needs them", func() {
		use(w.secret("keys", "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=marker\n", "other=private"))
		w.running(web)
		Expect(w.copiedKeys[inWorkload]).To(Equal(
			map[string][]byte{"AWS_ACCESS_KEY_ID": []byte("id"), "AWS_SECRET_ACCESS_KEY": []byte("marker")}))
		Expect(w.deployed().Runtime.CredentialsSecret).To(Equal("cluster-autoscaler-cloud-keys"))
		Expect(json.Marshal(w.deployed())).NotTo(ContainSubstring("marker"))
	})

	It("are read once a period, and restart the scaler when they change", func() {
		use(w.awsKeys("keys", "old"))
		w.running(web)
		before := w.inputs()
		w.awsKeys("keys", "new")
		Expect(w.soon()).To(BeEmpty())
		Expect(w.after(period)).To(write("upgrade web:10"))
		Expect(w.copiedKeys[inWorkload]).To(HaveKeyWithValue("AWS_SECRET_ACCESS_KEY", []byte("new")))
		Expect(w.inputs()).NotTo(Equal(before))
	})

	It("lose their copy when the profile turns to a role", func() {
		use(w.awsKeys("keys", "s"))
		w.running(web)
		use(v1alpha1.Credentials{ServiceAccountAnnotations: map[string]v1alpha1.AnnotationValue{"role": "arn"}})
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.ServiceAccountAnnotations).To(HaveKey("role"))
		Expect(w.copiedKeys).To(BeEmpty())
	})

	It("keep their copy when the Secret goes, even as a pool leaves", func() {
		use(w.awsKeys("keys", "s"))
		w.running(web, gpu)
		clear(w.secrets)
		w.leave(web)
		Expect(w.after(period)).To(write("upgrade gpu:5"))
		Expect(w.copiedKeys).To(HaveKey(inWorkload))
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonInvalidCredentials))
	})

	It("are not read in ClusterAPI mode", func() {
		use(w.awsKeys("keys", "s"))
		w.running(inClusterAPIMode(web))
		Expect(w.copiedKeys).To(BeEmpty())
	})

	DescribeTable("keep a pool out", func(arrange func(), words string) {
		arrange()
		w.check(web)
		w.join(gpu)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(v1alpha1.ReasonInvalidCredentials, words))
		Expect(w.reserved).To(BeFalse())
	},
		Entry("when one is missing", func() { use(w.secret("keys", "AWS_ACCESS_KEY_ID=id")) }, "AWS_SECRET_ACCESS_KEY"),
		Entry("when the Secret is", func() {
			use(w.awsKeys("keys", "s"))
			clear(w.secrets)
		}, "Secret keys, which ScalerProfile default names, does not exist"),
		Entry("when Spot has none", func() { w.key.Scaler = v1alpha1.ScalerSpot }, "Spot needs a token"),
	)
})
