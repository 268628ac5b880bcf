package e2e

import (
	"net/http"
	"os"
	"regexp"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/scalerbinding/scalerbinding/test/azureserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const lifeCyclePrefix = "life-"

// UPGRADE_FROM_BIN names an earlier build of the manager, which then binds the pool. The restart is then an upgrade.
var _ = DescribeTable("A life cycle shows users what the golden files have", Label("golden"), func(given installation) {
	earlier := os.Getenv("UPGRADE_FROM_BIN")
	if earlier != "" {
		useOtherManager(earlier)
	}
	pool := given.prepare()
	if pool.Infrastructure().GetKind() == "AWSMachinePool" {
		// CAPA would race the operator to list the instances and to mirror the size.
		Eventually(pool.Get).WithArguments(ctx).Should(HaveField("Spec.ProviderIDList", HaveLen(2)))
		pauseProvider(pool)
	}
	golden := &goldenFiles{pool: pool}
	manifest := bindingManifest("web", given.binding...)
	log, told := followLog(pool), slices.Concat(given.story.bind, given.story.rest)

	By("planning")
	changes := ofThisCluster(changesSince())
	golden.expect("1-plan", func() any {
		planned := plugin(manifest, planArgs("-o", "yaml")...)
		var plan any
		Expect(yaml.Unmarshal([]byte(planned.Out), &plan)).To(Succeed())
		return map[string]any{"exitCode": planned.Code, "stderr": planned.Err, "stdout": plan}
	})
	Expect(changes()).To(BeEmpty())

	By("binding")
	b := apply("web", given.binding...)
	Eventually(b.ready).Should(beTrue("Ready"))
	golden.expectState("2-ready")
	Expect(plugin(manifest, planArgs()...)).To(Equal(testbed.Outcome{}), "nothing is left to do")

	By("restarting the manager")
	bed.KillOperator()
	if earlier != "" {
		// That build may log nothing.
		log, told = followLog(pool), given.story.rest
	}
	expectQuietRestart(b)

	By("growing the pool")
	growToFour(pool)
	Eventually(b.status).Should(HaveField("Replicas", HaveValue(BeEquivalentTo(4))))
	golden.expectState("3-resized")

	By("deleting the binding")
	b.deleteAndWait()
	golden.expectState("4-deleted")
	Eventually(cluster.Workload.Run).WithArguments(ctx, "kubectl", "get", "-A", "-o", "name", "leases,configmaps").
		ShouldNot(MatchRegexp("autoscaler|escalator|spot"), "what the scaler wrote itself goes too")

	By("reading the log")
	log.expectStory(told)
}, installations(lifeCyclePrefix))

// useOtherManager runs another build, until the operator is next started.
func useOtherManager(binary string) {
	GinkgoHelper()
	usual := os.Getenv("MANAGER_BIN")
	defer func() { Expect(os.Setenv("MANAGER_BIN", usual)).To(Succeed()) }()
	Expect(os.Setenv("MANAGER_BIN", binary)).To(Succeed())
	startOperator()
}

// expectQuietRestart starts a new manager. It must make and log no write for a settled binding, and restart no scaler.
func expectQuietRestart(b binding) {
	GinkgoHelper()
	logged := loggedSince()
	writes, changes, starts := ofThisCluster(writesSince()), ofThisCluster(changesSince()), cluster.Scalers.Starts()
	startOperator()
	Eventually(probe).WithArguments(bed.Operator, "/readyz").Should(Equal(http.StatusOK))
	Consistently(writes, 2*syncPeriod).Should(BeEmpty())
	Expect(logged()).To(BeEmpty())

	// A manager that is only slow writes nothing either. To judge a new generation it must have looked at everything.
	b.edit("suspend: false")
	Eventually(b.ready).Should(beTrue("Ready"))
	Expect(changes()).To(BeEmpty())
	Expect(logged()).NotTo(ContainElement(Not(Satisfy(loggedWrite.isStatus))))
	Expect(cluster.Scalers.Starts()).To(Equal(starts))
}

// ofThisCluster leaves out writes to other clusters' namespaces, where the operator may still be cleaning up after an
// earlier spec.
func ofThisCluster(writes func() []string) func() []string {
	namespace := regexp.MustCompile(`/namespaces/([^/]+)/`)
	return func() []string {
		return slices.DeleteFunc(writes(), func(write string) bool {
			found := namespace.FindStringSubmatch(write)
			return found != nil && found[1] != cluster.Name && found[1] != "kube-system"
		})
	}
}

// growToFour writes what the scaler, or for AKS the provider, would.
func growToFour(pool *testbed.Pool) {
	GinkgoHelper()
	switch pool.Infrastructure().GetKind() {
	case "AWSMachinePool":
		Expect(bed.AWS.Resize(ctx, pool.GroupName, 4)).To(Succeed())
	case "AzureMachinePool":
		bed.Azure().With("RG-"+cluster.Name, "Set-"+pool.Name, func(set *azureserver.ScaleSet) { set.Capacity = 4 })
	case "AzureManagedMachinePool":
		Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "status: {replicas: 4}")).To(Succeed())
		fallthrough
	default:
		Expect(bed.Management.Merge(ctx, pool.Object(), "spec: {replicas: 4}")).To(Succeed())
	}
}
