package e2e

import (
	"fmt"
	"os"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Status tells the truth", func() {
	It("about an upgrade that fails, which is logged as one error and holds up no freeze", Label("matrix"), func() {
		web := addPool("web", 2)
		b, beside := bindReady(web, "maxReplicas: 5"), bindReady(addPool("other", 1))
		Expect(cluster.Workload.Manifest(ctx, `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: images}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}
  validations:
  - {expression: "object.spec.template.spec.containers.all(c, c.image.startsWith('registry.k8s.io/'))", message: `+
			`not from `+cluster.Name+`'s registry}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: images}
spec: {policyName: images, validationActions: [Deny]}`)).To(Succeed())
		Eventually(func() error {
			return cluster.Workload.Manifest(ctx,
				fmt.Sprintf(handInstalled, "default", fmt.Sprint("probe-", time.Now().UnixNano()), 0))
		}).ShouldNot(Succeed())

		bed.KillOperator()
		applyProfile("default", "{clusterAutoscaler: {image: registry.test/cluster-autoscaler}}")
		b.edit("maxReplicas: 8")
		startOperator()
		Eventually(b.ready).Should(beFalse("ReleaseFailed", "registry"))
		Expect(b.status()).To(And(haveMaximum(5), HaveField("Scaler.Image", HavePrefix("registry.k8s.io/"))))
		Eventually(func() int { return len(must(helmRecords(cluster.Workload, ""))) }).
			Should(BeNumerically(">=", 5), "it is retried")
		asError := regexp.MustCompile(`"level":"error".*not from ` + cluster.Name + "'s registry")
		Expect(asError.FindAllString(string(must(os.ReadFile(bed.Operator.Log))), -1)).To(HaveLen(1))

		b.edit("freeze: true")
		Eventually(b.ready).Should(beFalse("Frozen"))
		Expect(canGrow(web, 3)()).To(BeFalse())
		Eventually(beside.ready).Should(beFalse("ReleaseFailed"))
	})
})
