package bootstrap

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("The operator's role lets it read each registered kind, and that kind's template", func() {
	var role rbacv1.ClusterRole
	Expect(yaml.Unmarshal(suite.Must(os.ReadFile(testbed.Root("config", "rbac", "role.yaml"))), &role)).To(Succeed())
	for kind := range registry {
		name := strings.ToLower(kind)
		Expect(role.Rules).To(ContainElement(And(
			HaveField("Resources", ContainElements(name+"s", name+"templates")),
			HaveField("Verbs", ConsistOf("get", "list", "watch")),
		)), "give %s its two RBAC markers, and run `make generate`", kind)
	}
})
