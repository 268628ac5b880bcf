package packaging

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("The installer", func() {
	build := func(settings ...string) (path string, err error) {
		path = filepath.Join(GinkgoT().TempDir(), "install.yaml")
		_, err = run("make",
			append([]string{"-C", testbed.Root(), "build-installer", "PIN=", "INSTALLER=" + path}, settings...)...)
		return path, err
	}

	It("installs config/default, with the image asked for, in an empty cluster", func() {
		const image = "registry.test:5000/team/scalerbinding:1.2.3"
		path := suite.Must(build("IMG=" + image))
		objects := parse(string(suite.Must(os.ReadFile(path))))
		Expect(objects).To(HaveLen(len(fromConfig())))
		Expect(grants(objects)).To(BeComparableTo(grants(fromConfig())))
		Expect(only[appsv1.Deployment](objects, "Deployment").Spec.Template.Spec.Containers[0].Image).To(Equal(image))

		server := startCluster()
		suite.Must(server.Run(ctx, "kubectl", "apply", "--server-side", "--validate=strict", "--warnings-as-errors", "-f",
			path))
		expectRestrictedPod(server, "scalerbinding-manager")
	})

	DescribeTable("is not written for", func(setting, complaint string) {
		path, err := build(setting)
		Expect(err).To(MatchError(ContainSubstring(complaint)))
		Expect(path).NotTo(BeAnExistingFile())
	},
		Entry(nil, "IMG=registry.test/scalerbinding", "is not an image with a tag or a digest"),
		Entry(nil, "VERSION=v1.2.3", "write it like 0.1.0"),
	)
})

var _ = It("The manager brings its own time zones, since the image has none", func() {
	Expect(run("go", "list", "-deps", testbed.Root("operator", "cmd", "manager"))).To(ContainSubstring("\ntime/tzdata\n"))
})
