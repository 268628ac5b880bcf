package scalerbinding

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/binding"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/operator/internal/pool"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

// builderIndexer gives a fake client the controller's indexes.
type builderIndexer struct{ *fake.ClientBuilder }

func (b builderIndexer) IndexField(_ context.Context, kind client.Object, name string, of client.IndexerFunc) error {
	b.WithIndex(kind, name, of)
	return nil
}

func clientWith(objects ...client.Object) client.WithWatch {
	scheme := runtime.NewScheme()
	Expect(clusterv1.AddToScheme(scheme)).To(Succeed())
	Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	builder := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...)
	Expect(Index(context.Background(), builderIndexer{builder})).To(Succeed())
	return builder.Build()
}

func poolOn(name, cluster, kind, object string) *clusterv1.MachinePool {
	made := &clusterv1.MachinePool{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: name}}
	made.Spec.ClusterName = cluster
	made.Spec.Template.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{Kind: kind, Name: object}
	return made
}

func webBinding(namespace string) *v1alpha1.ScalerBinding {
	return &v1alpha1.ScalerBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"},
		Spec: v1alpha1.ScalerBindingSpec{
			PoolRef: v1alpha1.PoolReference{Kind: v1alpha1.PoolKindMachinePool, Name: "web"},
		},
	}
}

func deletedBinding() *v1alpha1.ScalerBinding {
	object := webBinding("prod")
	object.DeletionTimestamp, object.Finalizers = new(metav1.Now()), []string{"example.com/held"}
	return object
}

// namingProvider names each group after its pool, in capitals.
type namingProvider struct{ infra.Provider }

func (namingProvider) Locate(_ context.Context, _ *clusterv1.Cluster, of *pool.Pool) (*infra.Group, error) {
	return &infra.Group{ID: infra.ID{Name: strings.ToUpper(of.GetName())}}, nil
}

var _ = Describe("The controller", func() {
	providers := &infra.Registry{Fallback: namingProvider{}}

	It("finds the groups of the Cluster's other pools of the same kind", func(ctx context.Context) {
		web := poolOn("web", "c", "Managed", "web")
		c := &Controller{Providers: providers, Client: clientWith(web, poolOn("copy", "c", "Managed", "copy"),
			poolOn("of-another-cluster", "d", "Managed", "a"), poolOn("of-another-kind", "c", "Other", "b"))}
		f := &binding.Facts{Observed: binding.Observed{Binding: webBinding("prod"), Pool: pool.From(web)}}
		g := suite.Must(c.describe(ctx, f, web.Spec.Template.Spec.InfrastructureRef))
		Expect(c.siblings(ctx, f, &g)).To(ConsistOf(HaveField("Group.ID.Name", "COPY")))
	})

	It("finds the bindings that hold a group, in any namespace", func(ctx context.Context) {
		with := func(namespace, group string, poolUID types.UID) client.Object {
			object := webBinding(namespace)
			object.Status.Group, object.Status.Pool = group, &v1alpha1.PoolStatus{Name: "web", UID: poolUID}
			return object
		}
		c := &Controller{Client: clientWith(
			with("holder", "ours", "1"), with("refused", "ours", ""), with("elsewhere", "another", "2"))}
		g := binding.Group{Reading: infra.Reading{State: &infra.State{CloudID: "ours"}}}
		c.addHolders(ctx, &g)
		Expect(g.Holders).To(ConsistOf(HaveField("Namespace", "holder")))
	})

	DescribeTable("reads the pool", Label("guard"),
		func(ctx context.Context, object *v1alpha1.ScalerBinding, source string) {
			c := &Controller{
				Providers: providers,
				Client:    clientWith(poolOn("web", "c", "Managed", "cached")),
				Live:      clientWith(poolOn("web", "c", "Managed", "live")),
			}
			Expect(suite.Must(c.observe(ctx, object)).Pool.Template.Spec.InfrastructureRef.Name).To(Equal(source))
		},
		Entry("from the cache while its binding stays", webBinding("prod"), "cached"),
		Entry("guard 7: from the API server once its binding is deleted", deletedBinding(), "live"),
	)

	It("guard 7: does nothing for a deleted binding that it cannot confirm", Label("guard"), func(ctx context.Context) {
		c := &Controller{Client: clientWith(deletedBinding()), Live: interceptor.NewClient(clientWith(), interceptor.Funcs{
			Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, into client.Object, _ ...client.GetOption,
			) error {
				Expect(into).To(BeAssignableToTypeOf(&v1alpha1.ScalerBinding{}), "it went on from the cached copy")
				return context.DeadlineExceeded
			},
		})}
		request := reconcile.Request{NamespacedName: client.ObjectKeyFromObject(deletedBinding())}
		Expect(c.Reconcile(ctx, request)).Error().To(MatchError(context.DeadlineExceeded))
	})
})
