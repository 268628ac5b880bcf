package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

var _ = Describe("A fault", Label("matrix", "faults"), func() {
	It("in the workload cluster's API server or kubeconfig stops neither the mirror nor the scaler", func() {
		pool, front := addPool("web", 2), frontWorkload()
		b := bindReady(pool)
		pauseProvider(pool)
		outlast := func(cause string, size int) {
			GinkgoHelper()
			Expect(cluster.Scalers.Resize(ctx, pool.GroupName, int32(size))).To(Succeed())
			Eventually(replicasOf(pool)).Should(Equal(size))
			Eventually(b.ready).Should(beFalse("ClusterUnreachable", cause))
			Expect(annotationsOf(pool)()).To(HaveKey(mark))
		}

		By("a token that is revoked, and then replaced")
		front.Rotate()
		outlast("credentials", 3)
		useKubeconfigOf(front)
		Eventually(b.ready).Should(beTrue("Ready"))

		By("a server that never answers")
		front.Intercept(testbed.Hang)
		outlast("timed out", 4)
		By("and then refuses connections")
		front.Close()
		outlast("connection refused", 5)
		By("a deleted kubeconfig")
		Expect(bed.Management.Delete(ctx, testbed.Object("v1", "Secret", cluster.Name, cluster.Name+"-kubeconfig"))).
			To(Succeed())
		outlast("is missing", 6)

		frontWorkload()
		Eventually(b.ready).Should(beTrue("Ready"))
		Expect(releases()).To(ConsistOf(HaveField("Revision", "1")))
	})

	It("that hangs one binding's call to the cloud holds up no other, even with a single worker", func() {
		useOperator("--concurrency=1")
		healthy, stuck := addPool("web", 2), addPool("gpu", 2)
		bindReady(healthy)
		pauseProvider(healthy)
		var hanging atomic.Bool
		answer := make(chan struct{})
		letThrough := sync.OnceFunc(func() { close(answer) })
		DeferCleanup(letThrough)
		bed.AWS.Front.Inject(func(call testbed.Call, _ http.ResponseWriter) bool {
			if call.Action == "CreateOrUpdateTags" {
				hanging.Store(true)
				<-answer
			}
			return false
		})
		b := bind(stuck)
		Eventually(hanging.Load).Should(BeTrue())

		Expect(cluster.Scalers.Resize(ctx, healthy.GroupName, 5)).To(Succeed())
		Eventually(replicasOf(healthy)).Should(Equal(5))
		Expect(b.ready()).NotTo(beFalse("CloudUnavailable"), "the call has yet to time out")
		letThrough()
		Eventually(b.ready).Should(beTrue("Ready"))
	})

	It("that holds up the real provider across an unbind costs no node when it writes its old count back", func() {
		flags := []string{"--handover-period=6s"}
		useOperator(flags...)
		pool := addPool("web", 2)
		b := bindReady(pool)

		By("CAPA reads a size of 5, and is held")
		bed.KillOperator()
		resume := make(chan struct{})
		letGo := sync.OnceFunc(func() { close(resume) })
		var held atomic.Bool
		bed.AWS.ProviderFront.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
			if call.Form.Get("AutoScalingGroupNames.member.1") != pool.GroupName {
				return false
			}
			answer := httptest.NewRecorder()
			call.Forward(answer)
			if strings.Contains(answer.Body.String(), "<DesiredCapacity>5<") {
				held.Store(true)
				<-resume
			}
			_, _ = answer.Body.WriteTo(w)
			return true
		})
		DeferCleanup(letGo)
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 5)).To(Succeed())
		nudge(pool)
		Eventually(held.Load).Should(BeTrue())

		By("the scaler grows the group, and the binding is deleted")
		Expect(cluster.Scalers.Resize(ctx, pool.GroupName, 9)).To(Succeed())
		instances := must(instancesOf(pool)())
		startOperator(flags...)
		b.delete()
		Eventually(b.ready).Should(beFalse("HandingOver"))
		Eventually(replicasOf(pool)).Should(Equal(9))
		history := must(bed.Management.Watch(ctx, &clusterv1.MachinePoolList{},
			&client.ListOptions{Namespace: cluster.Name, Raw: &metav1.ListOptions{ResourceVersion: "0"}}))
		DeferCleanup(history.Stop)
		letGo()
		Eventually(history.ResultChan()).
			Should(Receive(HaveField("Object", HaveField("Spec.Replicas", HaveValue(BeEquivalentTo(5))))))

		Eventually(b.exists).Should(BeFalse())
		Expect(replicasOf(pool)()).To(Equal(9))
		Consistently(instancesOf(pool)).Should(ConsistOf(instances))
	})
})
