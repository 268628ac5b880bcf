package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// allows evaluates the actions and resources of a policy for one call.
func allows(policy string, call testbed.Call) bool {
	var document struct {
		Statement []struct{ Action, Resource []string }
	}
	Expect(json.Unmarshal([]byte(policy), &document)).To(Succeed())
	group := "arn:aws:autoscaling:us-east-1:*:autoScalingGroup:*:autoScalingGroupName/" + call.Form.Get(
		"Tags.member.1.ResourceId")
	return slices.ContainsFunc(document.Statement, func(statement struct{ Action, Resource []string }) bool {
		return slices.ContainsFunc(statement.Action, func(action string) bool {
			return strings.HasSuffix(action, ":"+call.Action)
		}) &&
			(statement.Resource[0] == "*" || slices.Contains(statement.Resource, group))
	})
}

var _ = Describe("The plugin", slow, func() {
	It("generates bindings that change no size, with the policy that they need, and then shows and explains them", func() {
		useOperator() // It remembers no machine type, so it makes every call.
		annotated := func(minimum, maximum int) testbed.PoolSpec {
			return testbed.PoolSpec{
				Pool: fmt.Sprintf("metadata: {annotations: {%s: '%d', %s: '%d'}}", minSize, minimum, maxSize, maximum),
			}
		}
		pools := []*testbed.Pool{
			addPool("web", 4, annotated(2, 6)), addPool("short", 1, annotated(3, 5)),
			addPool("gpu", 0, testbed.PoolSpec{
				Infrastructure: "awsLaunchTemplate: {instanceType: g4dn.xlarge}",
				Bootstrap: "joinConfiguration: {nodeRegistration: {taints: [{key: gpu, effect: NoSchedule}], " +
					"kubeletExtraArgs: [{name: node-labels, value: team=ml}]}}",
			}),
		}
		addPool("fixed", 1, testbed.PoolSpec{Infrastructure: "{minSize: null, maxSize: null}"})
		must(cluster.AddPoolOf(ctx, "MachineDeployment", "other", "ExampleMachineTemplate", "spec: {}", testbed.PoolSpec{}))
		instances := func() (all []string) {
			for _, pool := range pools {
				all = append(all, must(instancesOf(pool)())...)
			}
			return all
		}
		before := instances()

		generated := plugin("", "generate", cluster.Name)
		Expect(generated).To(And(HaveField("Code", 0), HaveField("Out", ContainSubstring("# Its bounds were 3 and 5")),
			HaveField("Err",
				And(ContainSubstring("skipped MachinePool fixed"), ContainSubstring("MachineDeployment other: it needs")))))
		policy := plugin(generated.Out, "iam", cluster.Name, "-f", "-", "--for", "operator").Out
		everything := func(testbed.Call) bool { return true }
		calls := len(bed.AWS.Front.Calls(everything))
		Expect(bed.Management.Manifest(ctx, generated.Out)).To(Succeed())
		Eventually(allReady("web", "short", "gpu")).Should(Succeed())
		Expect(scaledGroups()).To(ConsistOf("2:6:web", "1:5:short", "0:10:gpu"))
		Consistently(instances).Should(ConsistOf(before))
		Expect(plugin("", "generate", cluster.Name).Out).To(BeEmpty())
		made := bed.AWS.Front.Calls(everything)[calls:]
		Expect(made).To(And(ContainElement(HaveField("Action", "CreateOrUpdateTags")),
			HaveEach(Satisfy(func(call testbed.Call) bool { return allows(policy, call) }))))
		Expect(policy).NotTo(Or(ContainSubstring("fixed"), ContainSubstring("SetDesiredCapacity")))

		By("status")
		binding("short").edit("freeze: true")
		Eventually(binding("short").ready).Should(beFalse("Frozen"))
		Eventually(func() string { return plugin("", "status").Out }).Should(Equal(cluster.Name + "/" + cluster.Name + `
└─ cluster-autoscaler in the workload cluster's kube-system
   ├─ gpu     0 ●─────────┤ 10   size 0    Ready
   ├─ short   1 ●─────────┤ 5    size 1    Frozen
   │    spec.freeze is set, so no scaler knows the pool and its size holds still; unset it to go on
   └─ web     2 ├────●────┤ 6    size 4    Ready
`))
		Expect(plugin("", "status", "gpu").Out).
			To(And(MatchRegexp(`resource nvidia.com/gpu +1 +MachineType`), MatchRegexp(`label team +ml +Bootstrap`)))
		Expect(plugin("", "status", "-A", "-o", "yaml").Out).
			To(And(ContainSubstring("kind: List"), ContainSubstring("kind: ScalerBinding")))
		Expect(plugin("", "status", "absent")).To(And(HaveField("Code", 2), HaveField("Err", ContainSubstring("not found"))))
		Expect(must(bed.RunPlugin(ctx, bed.Management, "", "__complete", "status", "-n", cluster.Name, "")).Out).
			To(HavePrefix("gpu\nshort\nweb\n"))

		By("why")
		Expect(cluster.Workload.Manifest(ctx, `
{apiVersion: v1, kind: PersistentVolume, metadata: {name: data}, spec: {capacity: {storage: 1Gi}, accessModes: `+
			`[ReadWriteOnce], csi: {driver: ebs, volumeHandle: v},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.ebs.csi.aws.com/zone, operator: `+
			`In, values: [us-east-1b]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: default, name: data}, spec: {volumeName: data, `+
			`accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: default, name: logs}, spec: {selector: {matchLabels: {a: `+
			`b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: c, resources: {requests: {cpu: `+
			`500m}}}]}}}}`)).To(Succeed())
		const training = "nodeSelector: {team: ml}, tolerations: [{key: gpu, operator: Exists}], containers: [{name: c, " +
			"image: c, resources: {limits: {nvidia.com/gpu: 1, cpu: 2}}}]"
		Expect(plugin("{apiVersion: batch/v1, kind: Job, metadata: {name: train}, spec: {template: {spec: {"+training+
			", volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]}}}}", "why", cluster.Name, "-f", "-").Out).To(
			ContainSubstring("✗ gpu\n      volume: the volume of claim data needs topology.ebs.csi.aws.com/zone In " +
				"[us-east-1b], but its nodes have topology.ebs.csi.aws.com/zone=us-east-1a"))
		Expect(cluster.AddPendingPod(ctx, "train", "{"+training+"}")).To(Succeed())
		Expect(plugin("", "why", cluster.Name, "--pod", "default/train").Out).To(And(
			ContainSubstring("✓ gpu could wake"), ContainSubstring("scaler: Frozen"),
			ContainSubstring("2 cpu beside the 500m that DaemonSets take"),
			ContainSubstring("Not considered: affinity between pods")))
		Eventually(sizeOf(pools[2])).Should(Equal(1), "and it does")
	})
})
