// Package e2e runs the built manager, as its ServiceAccount, on the test bed.
package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const syncPeriod = time.Second

// These start the longest specs first, so that no test bed is left to run one alone at the end.
const (
	slow    = SpecPriority(1)
	slowest = SpecPriority(2)
)

var (
	ctx = context.Background()
	bed *testbed.Bed
	// cluster is the running spec's own.
	cluster  *testbed.Cluster
	clusters int
	failed   bool
)

func TestEndToEnd(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	SetDefaultConsistentlyDuration(3 * syncPeriod)
	SetDefaultConsistentlyPollingInterval(250 * time.Millisecond)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func() {
	// Only the API servers and etcd inherit this. They take most of the suite's CPU time, much of it to collect garbage.
	GinkgoT().Setenv("GOGC", "200")
	dir := must(os.MkdirTemp("", "scalerbinding-e2e-"))
	bed = must(testbed.Start(ctx, dir, func(step string) { By(step) }))
	DeferCleanup(func() {
		bed.Stop()
		if failed {
			fmt.Println("\nThe logs are in", dir)
		} else {
			Expect(os.RemoveAll(dir)).To(Succeed())
		}
	})
	startOperator()
})

// startOperator restarts the operator with short periods, unless args set others.
func startOperator(args ...string) {
	GinkgoHelper()
	Expect(tryOperator(args...)).To(Succeed())
}

func tryOperator(args ...string) error {
	return bed.StartOperator(ctx,
		append([]string{"--cloud-sync-period=" + syncPeriod.String(), "--handover-period=1s"}, args...)...)
}

// useOperator runs the operator with other flags until the spec ends.
func useOperator(args ...string) {
	GinkgoHelper()
	startOperator(args...)
	DeferCleanup(func() { startOperator() })
}

var _ = BeforeEach(func() {
	clusters++
	name := fmt.Sprintf("c%d", clusters)
	for _, label := range CurrentSpecReport().Labels() {
		if fixed, found := strings.CutPrefix(label, "cluster:"); found {
			name = fixed
		}
	}
	cluster = must(bed.NewCluster(ctx, name))
	if !bed.Operator.Running() {
		startOperator()
	}
	DeferCleanup(func() {
		bed.AWS.Front.Inject(nil)
		bed.AWS.ProviderFront.Inject(nil)
		bed.Azure().Inject(nil)
		bed.Spot.Inject(nil)
		Expect(cluster.Remove(ctx)).To(Succeed())
	})
	watchStatusesForSecrets()
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		failed = true
		output, _ := bed.Management.Run(ctx, "kubectl", "get", "sb", "-o", "wide", "-n", cluster.Name)
		AddReportEntry("Bindings in "+cluster.Name, fmt.Sprint(output, "The kubelet's last error: ", cluster.Scalers.Err()))
	}
})

// These hold for every spec.
var _ = AfterEach(func() {
	Expect(cluster.Scalers.Violations()).To(BeEmpty(), "a scaler must only ever know marked pools")
	logged := string(must(os.ReadFile(bed.Operator.Log)))
	Expect(strings.Contains(logged, "DATA RACE")).To(BeFalse(), "see the race in %s", bed.Operator.Log)
	Expect(secretIn(logged)).To(BeEmpty(), "in the log")
	var events corev1.EventList
	Expect(bed.Management.List(ctx, &events, client.InNamespace(cluster.Name))).To(Succeed())
	Expect(secretIn(string(must(json.MarshalIndent(events, "", " "))))).To(BeEmpty(), "in an event")
	Expect(bed.AWS.Strays()).To(BeEmpty(), "nothing may try to leave loopback")
	Expect(bed.AWS.Front.Calls(testbed.Call.Writes)).To(
		Or(BeEmpty(), HaveEach(HaveField("Action", BeElementOf("CreateOrUpdateTags", "DeleteTags")))),
		"the operator may only write tags")
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
