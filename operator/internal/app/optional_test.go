package app

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// failingMapper has the same error for every kind.
type failingMapper struct {
	meta.RESTMapper
	err error
}

func (m failingMapper) RESTMapping(schema.GroupKind, ...string) (*meta.RESTMapping, error) {
	return nil, m.err
}

var _ = Describe("A cache whose API server forbids every list", func() {
	start := func(namespace string, discovery error) cache.Cache {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
		}))
		DeferCleanup(server.Close)
		options := Defaults()
		options.Namespace = namespace
		given := options.Cache()
		given.Scheme, given.Mapper, given.ByObject = Scheme(), failingMapper{err: discovery}, nil
		started := suite.Must(options.NewCache(&rest.Config{Host: server.URL}, given))
		ctx, stop := context.WithCancel(context.Background())
		DeferCleanup(stop)
		go func() { _ = started.Start(ctx) }()
		Expect(started.WaitForCacheSync(ctx)).To(BeTrue())
		return started
	}

	DescribeTable("has no sets or cluster profiles while their CRDs are missing",
		func(ctx context.Context, namespace string) {
			started := start(namespace, &meta.NoKindMatchError{})
			Expect(started.List(ctx, &v1alpha1.ScalerBindingSetList{})).To(Succeed())
			Expect(started.List(ctx, &v1alpha1.ClusterScalerProfileList{})).To(Succeed())
			Expect(started.List(ctx, &clusterv1.ClusterList{})).To(MatchError(meta.IsNoMatchError, "no match"))
		}, Entry("in every namespace", ""), Entry("with --namespace", "prod"))

	It("does not take a failure of discovery for a missing CRD", func(ctx context.Context) {
		started := start("", errors.New("discovery is down"))
		Expect(started.List(ctx, &clusterv1.ClusterList{})).NotTo(MatchError(meta.IsNoMatchError, "no match"))
		ctx, stop := context.WithTimeout(ctx, 300*time.Millisecond)
		defer stop()
		Expect(started.List(ctx, &v1alpha1.ClusterScalerProfileList{})).NotTo(Succeed())
	})
})
