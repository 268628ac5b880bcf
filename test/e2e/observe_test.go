package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/test/testbed"
)

const (
	mark       = clusterv1.ReplicasManagedByAnnotation
	minSize    = clusterv1.AutoscalerMinSizeAnnotation
	maxSize    = clusterv1.AutoscalerMaxSizeAnnotation
	capacity   = "capacity.cluster-autoscaler.kubernetes.io/"
	templateAt = "k8s.io/cluster-autoscaler/node-template/"
)

// addPool makes a pool, and waits until CAPA has made its group.
func addPool(name string, replicas int32, specs ...testbed.PoolSpec) *testbed.Pool {
	GinkgoHelper()
	spec := append(specs, testbed.PoolSpec{})[0]
	spec.Replicas = &replicas
	pool := must(cluster.AddPool(ctx, name, spec))
	Expect(pool.AwaitProvider(ctx)).To(Succeed())
	return pool
}

func replicasOf(pool *testbed.Pool) func() (int, error) {
	return func() (int, error) {
		object, err := pool.Get(ctx)
		return int(ptr.Deref(object.Spec.Replicas, -1)), err
	}
}

func annotationsOf(pool *testbed.Pool) func() (map[string]string, error) {
	return func() (map[string]string, error) {
		object, err := pool.Get(ctx)
		return object.Annotations, err
	}
}

func fromGroup[T any](pool *testbed.Pool, pick func(*testbed.Group) T) func() (T, error) {
	return func() (value T, err error) {
		group, err := pool.Group(ctx)
		if err == nil {
			value = pick(group)
		}
		return value, err
	}
}

func sizeOf(pool *testbed.Pool) func() (int, error) {
	return fromGroup(pool, func(group *testbed.Group) int { return int(group.Desired) })
}

func instancesOf(pool *testbed.Pool) func() ([]string, error) {
	return fromGroup(pool, func(group *testbed.Group) []string { return group.Instances })
}

func tagsOf(pool *testbed.Pool) func() (map[string]string, error) {
	return fromGroup(pool, func(group *testbed.Group) map[string]string { return group.Tags })
}

// nudge makes CAPA reconcile a pool now rather than at its next resync.
func nudge(pool *testbed.Pool) {
	GinkgoHelper()
	object := must(pool.Get(ctx))
	Expect(bed.Management.Merge(ctx, object, "metadata: {labels: {nudged: v"+object.ResourceVersion+"}}")).To(Succeed())
}

// pauseProvider keeps CAPA from reading the group, and so from mirroring: whatever happens to spec.replicas is the
// operator's doing. The paused annotation would also keep the binding from being Ready.
func pauseProvider(pool *testbed.Pool) {
	refuse := testbed.Refuse("DescribeAutoScalingGroups", http.StatusForbidden, "AccessDenied")
	bed.AWS.ProviderFront.Inject(func(call testbed.Call, w http.ResponseWriter) bool {
		return call.Form.Get("AutoScalingGroupNames.member.1") == pool.GroupName && refuse(call, w)
	})
}

func resumeProvider(pool *testbed.Pool) {
	GinkgoHelper()
	bed.AWS.ProviderFront.Inject(nil)
	Expect(bed.Management.Merge(ctx, pool.Infrastructure(), "metadata: {labels: {resumed: 'true'}}")).To(Succeed())
}

type helmRelease struct{ Name, Namespace, Revision, Status string }

// releasesIn asks the real helm command.
func releasesIn(server *testbed.APIServer, scope string) (all []helmRelease, err error) {
	output, err := server.Run(ctx, "helm", "list", scope, "--all", "-o", "json")
	if err == nil {
		err = json.Unmarshal([]byte(output), &all)
	}
	return all, err
}

func releases() ([]helmRelease, error) { return releasesIn(cluster.Workload, "--all-namespaces") }

func managementReleases() ([]helmRelease, error) {
	return releasesIn(bed.Management, "--namespace="+cluster.Name)
}

func deploymentIn(server *testbed.APIServer, namespace, name string) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{}
	return deployment, server.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, deployment)
}

func autoscaler() (*appsv1.Deployment, error) {
	return deploymentIn(cluster.Workload, "kube-system", "cluster-autoscaler")
}

func autoscalerArgs() ([]string, error) {
	deployment, err := autoscaler()
	if err != nil {
		return nil, err
	}
	return deployment.Spec.Template.Spec.Containers[0].Args, nil
}

// scaledGroups returns the values of the autoscaler's --nodes flags, without the cluster's name.
func scaledGroups() ([]string, error) {
	args, err := autoscalerArgs()
	var groups []string
	for _, arg := range args {
		if value, found := strings.CutPrefix(arg, "--nodes="); found {
			groups = append(groups, strings.Replace(value, cluster.Name+"-", "", 1))
		}
	}
	return groups, err
}

func nodeSpec(name string) func() (corev1.NodeSpec, error) {
	return func() (corev1.NodeSpec, error) {
		var node corev1.Node
		err := cluster.Workload.Get(ctx, client.ObjectKey{Name: name}, &node)
		return node.Spec, err
	}
}

func editNode(name, patch string) {
	GinkgoHelper()
	Expect(cluster.Workload.Merge(ctx, testbed.Object("v1", "Node", "", name), patch)).To(Succeed())
}

// writesSince returns a function that lists the operator's writes from now on, to either API server and to any cloud.
func writesSince() func() []string {
	all := func() [][]string {
		var aws []string
		for _, call := range bed.AWS.Front.Calls(testbed.Call.Writes) {
			aws = append(aws, call.Action)
		}
		isRead := func(call string) bool {
			// Signing in to Azure changes nothing, and Spot's import only describes a group that could be created.
			return strings.HasPrefix(call, "GET ") || strings.Contains(call, "login.microsoftonline.com") ||
				strings.HasSuffix(call, "/import")
		}
		return [][]string{
			must(bed.Management.OperatorWrites()), must(cluster.Workload.OperatorWrites()),
			aws, slices.DeleteFunc(bed.Azure().Calls(), isRead), slices.DeleteFunc(bed.Spot.Calls(), isRead),
		}
	}
	before := all()
	return func() []string {
		var writes []string
		for i, now := range all() {
			writes = append(writes, now[len(before[i]):]...)
		}
		return writes
	}
}

// changesSince leaves out the writes that only say how the binding is doing.
func changesSince() func() []string {
	writes := writesSince()
	return func() []string {
		return slices.DeleteFunc(writes(), func(write string) bool {
			return strings.HasSuffix(write, "/status") || strings.Contains(write, "/events")
		})
	}
}

func groupReads() int { return len(bed.AWS.Front.Calls(testbed.Action("DescribeAutoScalingGroups"))) }

// awaitReads waits until the operator has read its groups some more times.
func awaitReads(count int) {
	GinkgoHelper()
	Eventually(groupReads).Should(BeNumerically(">=", groupReads()+count))
}
