package workload

import (
	"context"
	"fmt"
	"runtime"
	"time"
	"weak"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// A fleet's plan makes Clusters for each of its clusters, whose Events lead to that cluster's whole dry run.
var _ = It("Clusters are freed when their context ends, and not at the next check", func(ctx context.Context) {
	server := suite.Must(testbed.StartAPIServer(GinkgoT().TempDir()))
	DeferCleanup(server.Stop)
	front := suite.Must(server.Front())
	DeferCleanup(front.Close)
	Expect(server.Manifest(ctx, fmt.Sprintf(
		"{apiVersion: v1, kind: Secret, metadata: {namespace: default, name: c-kubeconfig}, stringData: {value: %q}}",
		suite.Must(front.Kubeconfig())))).To(Succeed())

	used := func() weak.Pointer[Clusters] {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		clusters := NewClusters(ctx, server, time.Hour, Events{
			ConnectionChanged: func(client.ObjectKey, v1alpha1.Scaler) {}, NodesChanged: func(client.ObjectKey) {},
		})
		Eventually(clusters.Open).WithArguments(client.ObjectKey{Namespace: "default", Name: "c"}, v1alpha1.ScalerEscalator).
			ShouldNot(BeNil())
		return weak.Make(clusters)
	}()
	Eventually(func() bool {
		runtime.GC()
		return used.Value() == nil
	}).WithTimeout(10 * time.Second).Should(BeTrue())
})
