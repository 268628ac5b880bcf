package app

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/operator/internal/headroom"
	"github.com/scalerbinding/scalerbinding/scalers"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "app") }

var _ = It("The manager's manifest has a variable for each default image, and each variable replaces "+
	"its image", func() {
	var manager appsv1.Deployment
	Expect(yaml.Unmarshal(suite.Must(os.ReadFile("../../../config/manager/manager.yaml")), &manager)).To(Succeed())
	shipped, renamed := map[string]string{}, scalers.Images{}
	for _, variable := range manager.Spec.Template.Spec.Containers[0].Env {
		if strings.HasPrefix(variable.Name, scalers.RelatedImagePrefix) {
			shipped[variable.Name], renamed[variable.Name] = variable.Value, variable.Name
		}
	}

	used := map[string]string{renamed.Resolve(headroom.Image, "", ""): headroom.Image.Reference}
	for _, scaler := range suite.Must(Scalers(new(Defaults()))) {
		for minor := uint(30); minor < 100; minor++ {
			image := func(images scalers.Images) string {
				release := scalers.Release{Pools: make([]scalers.Pool, 1), Minor: minor, CredentialsSecret: "keys", Images: images}
				return suite.Must(scaler.Render(release)).Values.Runtime.Image
			}
			// A minor that is newer than the table gets its first release, which no bundle can list.
			if !strings.HasSuffix(image(nil), fmt.Sprintf(":v1.%d.0", minor)) {
				used[image(renamed)] = image(nil)
			}
		}
	}
	Expect(used).To(Equal(shipped))
})
