package workload

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = It("A cluster's version is read as EKS gives it, and again each period", func(ctx context.Context) {
	var minor atomic.Int32
	minor.Store(33)
	server := suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	front := suite.Must(server.Front())
	DeferCleanup(front.Close)
	front.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/version" {
			next.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"major": "1", "minor": "%[1]d+", "gitVersion": "v1.%[1]d.4-eks-abc"}`, minor.Load())
	})
	Expect(server.Manifest(ctx, fmt.Sprintf(
		"{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: c-kubeconfig}, stringData: {value: %q}}",
		suite.Must(front.Kubeconfig())))).To(Succeed())

	cluster, woken := client.ObjectKey{Namespace: "default", Name: "c"}, atomic.Int32{}
	clusters := NewClusters(ctx, server, 100*time.Millisecond, Events{
		ConnectionChanged: func(client.ObjectKey, v1alpha1.Scaler) { woken.Add(1) }, NodesChanged: func(client.ObjectKey) {},
	})
	open := func() (*Connection, error) { return clusters.Open(cluster, v1alpha1.ScalerEscalator) }
	Eventually(open).Should(HaveField("Minor()", uint(33)))
	Eventually(woken.Swap).WithArguments(int32(0)).ShouldNot(BeZero())
	minor.Store(34)
	Eventually(open).WithTimeout(10 * time.Second).Should(HaveField("Minor()", uint(34)))
	Eventually(woken.Load).ShouldNot(BeZero())
})

var _ = It("A new token beside the kubeconfig that a scaler mounts does not restart it", func(ctx context.Context) {
	mounted := func(token, server string) *Kubeconfig {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "c-kubeconfig"}, Data: map[string][]byte{
			"value": []byte("token: " + token), "token-file": []byte(token),
			"relative": []byte("{clusters: [{name: c, cluster: {server: " + server + "}}]}"),
		}}
		secrets := fake.NewClientBuilder().WithObjects(secret).Build()
		return suite.Must(readKubeconfig(ctx, secrets, client.ObjectKey{Name: "c"}))
	}
	first := mounted("first", "a")
	Expect(first.Mount.Key).To(Equal("relative"))
	Expect(mounted("second", "a").MountDigest).To(Equal(first.MountDigest))
	Expect(mounted("first", "b").MountDigest).NotTo(Equal(first.MountDigest))
})
