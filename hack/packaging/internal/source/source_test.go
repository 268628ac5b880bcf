package source

import (
	"context"
	"log"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/hack/packaging/internal/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "Source") }

var _ = Describe("Pinning", func() {
	var host string
	// push returns the digest of a new image for two architectures.
	push := func(image string) string {
		index := suite.Must(random.Index(16, 1, 2))
		Expect(remote.WriteIndex(suite.Must(name.ParseReference(image)), index)).To(Succeed())
		return suite.Must(index.Digest()).String()
	}

	BeforeEach(func() {
		for _, variable := range []string{
			"HOME", "DOCKER_CONFIG", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "REGISTRY_AUTH_FILE",
		} {
			GinkgoT().Setenv(variable, GinkgoT().TempDir()+"/none")
		}
		server := httptest.NewServer(registry.New(registry.Logger(log.New(GinkgoWriter, "", 0))))
		DeferCleanup(server.Close)
		host = server.Listener.Addr().String()
	})

	It("gives the manager and every scaler the digest of its index", func(ctx context.Context) {
		operator := suite.Must(Load(suite.Root("config")))
		Expect(operator.SetImage(host + "/scalerbinding:1.2.3")).To(Succeed())
		manager := host + "/scalerbinding@" + push(operator.Manager().Image)
		var want []any
		for _, variable := range operator.ScalerImages() {
			variable.Value = host + "/" + path.Base(variable.Value)
			repository := variable.Value[:strings.LastIndex(variable.Value, ":")]
			want = append(want, HaveField("Value", repository+"@"+push(variable.Value)))
		}
		Expect(want).NotTo(BeEmpty())

		Expect(operator.PinImages(ctx)).To(Succeed())
		Expect(operator.Manager().Image).To(Equal(manager))
		Expect(operator.ScalerImages()).To(HaveExactElements(want...))

		installer := filepath.Join(GinkgoT().TempDir(), "install.yaml")
		Expect(operator.WriteInstaller(installer)).To(Succeed())
		Expect(strings.Count(string(suite.Must(os.ReadFile(installer))), "@sha256:")).To(Equal(len(want) + 1))
	})

	It("leaves a digest as it is", func(ctx context.Context) {
		image := host + "/never-pushed@sha256:" + strings.Repeat("a", 64)
		Expect(Pin(ctx, image)).To(Equal(image))
	})

	It("says to push an image that is missing", func(ctx context.Context) {
		Expect(Pin(ctx, host+"/missing:1")).Error().To(MatchError(ContainSubstring("/missing:1; push it first")))
	})
})

var _ = DescribeTable("An image is refused", func(image string) {
	Expect(CheckImage(image)).To(MatchError(ContainSubstring("is not an image with a tag or a digest")))
},
	Entry(nil, ""), Entry(nil, "registry.test/scalerbinding"), Entry(nil, "registry.test:5000/scalerbinding"),
	Entry(nil, "https://registry.test/scalerbinding:1"), Entry(nil, "registry.test/Scaler Binding:1"),
	Entry(nil, "scalerbinding@sha256:abc"),
)

var _ = Describe("Loading", func() {
	It("refuses a role that is bound to someone else, which the bundle and the chart would give to the manager", func() {
		config := GinkgoT().TempDir()
		Expect(os.CopyFS(config, os.DirFS(suite.Root("config")))).To(Succeed())
		binding := filepath.Join(config, "rbac", "role_binding.yaml")
		edited := strings.Replace(string(suite.Must(os.ReadFile(binding))), "kind: ServiceAccount, name: manager",
			"kind: ServiceAccount, name: other", 1)
		Expect(os.WriteFile(binding, []byte(edited), 0o600)).To(Succeed())
		Expect(Load(config)).Error().
			To(MatchError(ContainSubstring("ClusterRole scalerbinding-manager is not bound to just")))
	})
})
