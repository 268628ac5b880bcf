package helm

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

var _ = It("stores a revision as Helm's own driver does", func() {
	secrets := corev1client.NewForConfigOrDie(server.Config).Secrets(metav1.NamespaceDefault)
	helms := driver.NewSecrets(secrets)
	drivers := map[string]driver.Driver{"helms": helms, "ours": newSecretsDriver(secrets)}
	chart, err := load("escalator")
	Expect(err).NotTo(HaveOccurred())
	revision := &releasev1.Release{
		Name: "stored", Version: 3, Chart: chart, Config: map[string]any{"text": "<a & b>"},
		Labels: map[string]string{"team": "a"}, Info: &releasev1.Info{Status: common.StatusPendingUpgrade},
	}
	type stored struct {
		Type     corev1.SecretType
		Keys     []string
		Labels   map[string]string
		Revision any
	}
	read := func(name string) stored {
		secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
		Expect(err).NotTo(HaveOccurred())
		decoded, err := helms.Get(name)
		Expect(err).NotTo(HaveOccurred())
		keys := slices.Sorted(maps.Keys(secret.Labels))
		delete(secret.Labels, "createdAt")
		delete(secret.Labels, "modifiedAt")
		return stored{secret.Type, keys, secret.Labels, decoded}
	}

	for name, store := range drivers {
		Expect(store.Create(name, revision)).To(Succeed())
		DeferCleanup(func() error { return secrets.Delete(ctx, name, metav1.DeleteOptions{}) })
		Expect(store.Create(name, revision)).To(MatchError(driver.ErrReleaseExists))
	}
	Expect(read("ours")).To(Equal(read("helms")))

	revision.SetStatus(common.StatusDeployed, "Done")
	for name, store := range drivers {
		Expect(store.Update(name, revision)).To(Succeed())
	}
	Expect(read("ours")).To(Equal(read("helms")))
})
