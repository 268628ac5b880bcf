package scalerbindingset

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/operator/internal/bindingset"
	"github.com/scalerbinding/scalerbinding/test/suite"
)

func TestSuite(t *testing.T) { suite.Run(t, "scalerbindingset") }

type indexer struct{ *fake.ClientBuilder }

func (i indexer) IndexField(_ context.Context, of client.Object, name string, values client.IndexerFunc) error {
	i.WithIndex(of, name, values)
	return nil
}

var _ = Describe("A set over a MachinePool and a MachineDeployment of one name", func() {
	var (
		ctx         = context.Background()
		machinePool = bindingset.Key{Namespace: "prod", Kind: v1alpha1.PoolKindMachinePool, Name: "web"}
		deployment  = bindingset.Key{Namespace: "prod", Kind: v1alpha1.PoolKindMachineDeployment, Name: "web"}
		c           *Controller
		woken       []bindingset.Key
		refusal     error
		creates     int
	)
	BeforeEach(func() {
		scheme := runtime.NewScheme()
		Expect(errors.Join(clusterv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))).To(Succeed())
		web := metav1.ObjectMeta{Namespace: "prod", Name: "web", Labels: map[string]string{
			clusterv1.ClusterTopologyMachineDeploymentNameLabel: "entry",
		}}
		set := &v1alpha1.ScalerBindingSet{ObjectMeta: metav1.ObjectMeta{Name: "all", Generation: 1}}
		set.Spec.Template.Spec.Scaler = v1alpha1.ScalerClusterAutoscaler
		builder := fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(set).WithObjects(set,
			&clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "c"}},
			&clusterv1.MachinePool{ObjectMeta: web, Spec: clusterv1.MachinePoolSpec{ClusterName: "c"}},
			&clusterv1.MachineDeployment{ObjectMeta: web, Spec: clusterv1.MachineDeploymentSpec{ClusterName: "c"}},
		).WithInterceptorFuncs(interceptor.Funcs{
			Create: func(ctx context.Context, c client.WithWatch, object client.Object, _ ...client.CreateOption) error {
				if creates++; refusal != nil {
					return refusal
				}
				return c.Create(ctx, object)
			},
		})
		Expect(Index(ctx, indexer{builder})).To(Succeed())
		woken, refusal, creates = nil, nil, 0
		c = &Controller{
			Client: builder.Build(), Recorder: &events.FakeRecorder{}, RetryPeriod: time.Hour,
			WakePool: func(key bindingset.Key) { woken = append(woken, key) }, WakeSet: func(string) {},
		}
	})
	status := func() v1alpha1.ScalerBindingSetStatus {
		var set v1alpha1.ScalerBindingSet
		suite.Must(c.ReconcileSet(ctx, reconcile.Request{NamespacedName: client.ObjectKey{Name: "all"}}))
		Expect(c.Client.Get(ctx, client.ObjectKey{Name: "all"}, &set)).To(Succeed())
		return set.Status
	}
	look := func(keys ...bindingset.Key) {
		for _, key := range keys {
			suite.Must(c.ReconcilePool(ctx, key))
		}
	}
	write := func(name string, ref v1alpha1.PoolReference) *v1alpha1.ScalerBinding {
		written := &v1alpha1.ScalerBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: name}}
		written.Spec.PoolRef = ref
		Expect(c.Client.Create(ctx, written)).To(Succeed())
		return written
	}

	It("binds both, writes no status before it has seen both, and wakes them only once", func() {
		status()
		look(machinePool)
		Expect(status().Conditions).To(BeEmpty())
		look(deployment, deployment, machinePool)
		Expect(status().Matched).To(BeEquivalentTo(2))
		Expect(creates).To(Equal(2))
		Expect(woken).To(ConsistOf(machinePool, deployment))
	})

	It("wakes a cluster's pools together", func() {
		other := bindingset.Key{Namespace: "prod", Kind: v1alpha1.PoolKindMachinePool, Name: "web-of-d"}
		Expect(c.Client.Create(ctx, &clusterv1.MachinePool{
			ObjectMeta: metav1.ObjectMeta{Namespace: other.Namespace, Name: other.Name},
			Spec:       clusterv1.MachinePoolSpec{ClusterName: "d"},
		})).To(Succeed())
		status()
		Expect(woken).To(HaveLen(3))
		Expect(woken[:2]).To(ConsistOf(machinePool, deployment))
	})

	It("writes its status once in a period", func() {
		c.StatusPeriod = time.Hour
		status()
		look(machinePool, deployment)
		first := status()
		look(machinePool)
		Expect(status()).To(Equal(first))
		c.StatusPeriod = 0
		Expect(status()).NotTo(Equal(first))
	})

	It("goes through its pools once in a period, even if the status stays the same", func() {
		status()
		look(machinePool, deployment)
		status()
		c.StatusPeriod, c.tallies.byName["all"].summed = time.Hour, time.Time{}
		request := reconcile.Request{NamespacedName: client.ObjectKey{Name: "all"}}
		Expect(c.ReconcileSet(ctx, request)).To(BeZero())
		Expect(c.ReconcileSet(ctx, request)).To(HaveField("RequeueAfter", BeNumerically(">", time.Minute)))
	})

	It("leaves a ClusterClass's pool to a binding that names its entry", func() {
		written := write("mine", v1alpha1.PoolReference{Kind: deployment.Kind, ClusterName: "c", TopologyName: "entry"})
		Expect(c.poolsOfBinding(ctx, written)).To(ConsistOf(deployment))
		status()
		look(machinePool, deployment)
		Expect(status().NotReady).To(ContainElement(And(HaveField("Kind", deployment.Kind), HaveField("Binding", "mine"))))
		Expect(creates).To(Equal(2))
	})

	It("names what is refused, and does not try it again at each event", func() {
		write(bindingset.Name(deployment.Ref()), v1alpha1.PoolReference{Kind: deployment.Kind, Name: "other"})
		refusal, creates = apierrors.NewForbidden(schema.GroupResource{}, "web", errors.New("over quota")), 0
		status()
		look(machinePool, machinePool, machinePool, deployment, deployment)
		Expect(creates).To(Equal(1))
		Expect(status().NotReady).To(ConsistOf(HaveField("Message", ContainSubstring("over quota")),
			HaveField("Message", ContainSubstring("another pool has that name"))))
	})
})
