package e2e

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// bothSides are the entries of a table whose spec takes cutOffAtEachWrite's first argument.
var bothSides = []TableEntry{Entry("just before it", false), Entry("just after it", true)}

func keepsInstances(pool *testbed.Pool) func() {
	GinkgoHelper()
	instances := must(instancesOf(pool)())
	return func() { Expect(instancesOf(pool)()).To(ContainElements(instances)) }
}

func keepsReplicas(pool *testbed.Pool) func() {
	GinkgoHelper()
	most := must(replicasOf(pool)())
	return func() {
		now := must(replicasOf(pool)())
		Expect(now).To(BeNumerically(">=", most))
		most = now
	}
}

func (b binding) isReady(g Gomega) { g.Expect(b.ready()).To(beTrue("Ready")) }

func (b binding) isGone(g Gomega) { g.Expect(b.exists()).To(BeFalse()) }

// cutOffAtEachWrite returns a function that replaces each operator that is cut off, until a job is done, and returns
// the writes that they died at. It calls unharmed after each death.
func cutOffAtEachWrite(lands bool, unharmed func()) func(done func(Gomega)) []string {
	GinkgoHelper()
	wire, management := &testbed.Tripwire{Lands: lands}, must(bed.Management.OperatorFront(ctx))
	DeferCleanup(management.Close)
	management.Intercept(wire.Intercept)
	frontWorkload().Intercept(wire.Intercept)
	bed.AWS.Front.Inject(wire.Fault)
	bed.Azure().Inject(wire.Before(bed.Azure().Forward))
	bed.Spot.Inject(wire.Before(bed.Spot.Routes.ServeHTTP))
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(kubeconfig, must(management.Kubeconfig()), 0o600)).To(Succeed())
	flags := []string{"--kubeconfig=" + kubeconfig, "--namespace=" + cluster.Name, "--handover-period=100ms"}
	useOperator(flags...)

	return func(done func(Gomega)) []string {
		GinkgoHelper()
		Eventually(func(g Gomega) {
			for wire.Tripped() {
				bed.KillOperator()
				unharmed()
				wire.Reset()
				// A write that the last one had under way can still arrive, and cut this one off as it starts.
				if err := tryOperator(flags...); !wire.Tripped() {
					Expect(err).NotTo(HaveOccurred())
				}
			}
			unharmed()
			records := append(must(helmRecords(cluster.Workload, "")), must(helmRecords(bed.Management, cluster.Name))...)
			g.Expect(len(records)).To(BeNumerically("<=", 5), "history is bounded")
			done(g)
		}).WithTimeout(5 * time.Minute).Should(Succeed())
		return wire.Forget()
	}
}

// expectNoScalerLeft covers what the scaler wrote itself, too.
func expectNoScalerLeft(name string) {
	GinkgoHelper()
	const kinds = "deployments,secrets,configmaps,serviceaccounts,roles,rolebindings"
	Expect(cluster.Workload.Run(ctx, "kubectl", "get", "-A", "-o", "name",
		kinds+",leases,clusterroles,clusterrolebindings")).NotTo(ContainSubstring(name))
	Expect(bed.Management.Run(ctx, "kubectl", "get", "-n", cluster.Name, "-o", "name", kinds)).
		NotTo(ContainSubstring(name))
}
