package release

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

var _ = Describe("A profile's CA bundle", Ordered, ContinueOnFailure, func() {
	var first, second, key string
	BeforeAll(func() {
		chain, private, err := cert.GenerateSelfSignedCertKey("example.com", nil, nil)
		Expect(err).NotTo(HaveOccurred())
		both := suite.Must(cert.ParseCertsPEM(chain))
		first, second = string(suite.Must(cert.EncodeCertificates(both[0]))),
			string(suite.Must(cert.EncodeCertificates(both[1])))
		key = string(private)
	})
	BeforeEach(func() {
		w.useProfile("pod: {caBundleRef: {name: roots}}")
		w.roots = &corev1.ConfigMap{Data: map[string]string{"ca.crt": first}}
	})

	It("has only the ConfigMap's certificates, however they were pasted", func() {
		w.roots.Data = map[string]string{"a": "# Ours\n  " + strings.ReplaceAll(first, "\n", "\r\n  ") + key, "b": "private"}
		w.roots.BinaryData = map[string][]byte{"c": []byte(strings.TrimSpace(second))}
		w.running(web)
		Expect(w.deployed().Runtime.CABundle).To(Equal(first + second))
		w.useProfile("pod: {caBundleRef: {name: roots, key: c}}")
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.CABundle).To(Equal(second))
	})

	It("is read once a period, restarts the scaler when it changes, and goes with the field", func() {
		w.running(web)
		before := w.inputs()
		w.roots.Data["ca.crt"] = second
		Expect(w.soon()).To(BeEmpty())
		Expect(w.after(period)).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.CABundle).To(Equal(second))
		Expect(w.inputs()).NotTo(Equal(before))
		w.useProfile("")
		Expect(w.soon()).To(write("upgrade web:10"))
		Expect(w.deployed().Runtime.CABundle).To(BeEmpty())
	})

	It("stays when the ConfigMap goes, even as a pool leaves after a restart", func() {
		w.running(web, gpu)
		w.roots = nil
		w.restart()
		w.join(gpu)
		w.leave(web)
		Expect(w.after(period)).To(write("upgrade gpu:5"))
		Expect(w.deployed().Runtime.CABundle).To(Equal(first))
		Expect(w.result("gpu")).To(say(v1alpha1.ReasonInvalidCABundle))
	})

	It("also reaches Spot's agent in the variable that it reads", func() {
		w.useSpot()
		w.join(web)
		w.soon()
		Expect(w.deployed().Env).To(ContainElement(And(HaveField("Name", "USER_ENV_CERTIFICATES"),
			HaveField("ValueFrom.ConfigMapKeyRef.Name", "spot-controller-ca-bundle"))))
	})

	DescribeTable("keeps a pool out", func(arrange func(), reason, words string) {
		arrange()
		w.join(web)
		Expect(w.soon()).To(BeEmpty())
		Expect(w.result("web")).To(say(reason, words))
	},
		Entry("when it is missing", func() { w.roots = nil }, "InvalidCABundle", "create it in namespace prod"),
		Entry("when its key is", func() { w.useProfile("pod: {caBundleRef: {name: roots, key: k}}") },
			"InvalidCABundle", "has no key k"),
		Entry("when it is no certificate", func() { w.roots.Data["ca.crt"] = key }, "InvalidCABundle", "no certificate"),
		Entry("when it is too big", func() { w.roots.Data["ca.crt"] = strings.Repeat(first, 300) },
			"InvalidCABundle", "240 KiB"),
		Entry("when it is too big for a variable of Spot's agent", func() {
			w.useSpot()
			w.roots.Data["ca.crt"] = strings.Repeat(first, 150)
		}, "InvalidCABundle", "120 KiB"),
		Entry("when env would undo it", func() {
			w.useProfile("pod: {caBundleRef: {name: roots}, env: [{name: SSL_CERT_DIR, value: /x}]}")
		}, "ProfileConflict", "pod.env has SSL_CERT_DIR"),
	)
})
