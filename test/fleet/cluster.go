package fleet

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/test/awsserver"
	"github.com/scalerbinding/scalerbinding/test/testbed"
)

// Cluster is a simulated cluster. Its name is also that of its namespace in both API servers.
type Cluster struct {
	Name  string
	Pools int
	// EKS makes its pools node groups.
	EKS bool
	// Shard is the value of its watch-filter label, if it has one.
	Shard string
	// Kubeconfig is the workload API server's own, unless it is set.
	Kubeconfig []byte
}

// Clusters describes some clusters that differ only in the number that ends their names.
func Clusters(count int, like Cluster) []Cluster {
	clusters := slices.Repeat([]Cluster{like}, count)
	for i := range clusters {
		clusters[i].Name += strconv.Itoa(i)
	}
	return clusters
}

// Pool is one of a cluster's pools. Its name is also that of its group and its binding.
type Pool struct{ Cluster, Name string }

// PoolsOf lists the clusters' pools.
func PoolsOf(clusters ...Cluster) (pools []Pool) {
	for _, cluster := range clusters {
		for i := range cluster.Pools {
			pools = append(pools, Pool{Cluster: cluster.Name, Name: fmt.Sprintf("%s-pool%d", cluster.Name, i)})
		}
	}
	return pools
}

// Add creates clusters as their provider would have left them, with no bindings.
func (f *Fleet) Add(ctx context.Context, clusters ...Cluster) error {
	shared, err := os.ReadFile(f.Workload.Kubeconfig)
	if err != nil {
		return err
	}
	return Each(clusters, func(c Cluster) error {
		if c.Kubeconfig == nil {
			c.Kubeconfig = shared
		}
		return errors.Join(
			f.Workload.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.Name}}),
			f.Management.Manifest(ctx, c.manifest()))
	})
}

func (c *Cluster) manifest() string {
	var documents []string
	add := func(api, kind, name, body string) {
		documents = append(documents,
			fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, labels: {%s: %[3]s, %[6]s: %[7]q}}, %s}",
				api, kind, c.Name, name, clusterv1.ClusterNameLabel, clusterv1.WatchLabel, c.Shard, body))
	}
	ref := func(api, kind, name string) string {
		return fmt.Sprintf("{apiGroup: %s, kind: %s, name: %s}", path.Dir(api), kind, name)
	}
	documents = append(documents, "{apiVersion: v1, kind: Namespace, metadata: {name: "+c.Name+"}}")
	add("v1", "Secret", c.Name+"-kubeconfig", "data: {value: "+base64.StdEncoding.EncodeToString(c.Kubeconfig)+"}")
	add(v1alpha1.GroupVersion.String(), "ScalerProfile", v1alpha1.DefaultProfileName, "spec: {namespace: "+c.Name+"}")
	settings := "infrastructureRef: " + ref(testbed.InfrastructureAPI, "AWSCluster", c.Name)
	if c.EKS {
		settings = "controlPlaneRef: " + ref(testbed.ControlPlaneAPI, "AWSManagedControlPlane", c.Name)
		add(testbed.ControlPlaneAPI, "AWSManagedControlPlane", c.Name,
			"spec: {region: "+testbed.Region+", eksClusterName: "+c.Name+"}")
	} else {
		add(testbed.InfrastructureAPI, "AWSCluster", c.Name, "spec: {region: "+testbed.Region+"}")
	}
	add(clusterv1.GroupVersion.String(), "Cluster", c.Name, "spec: {"+settings+"}")
	for _, pool := range PoolsOf(*c) {
		kind, spec := "AWSMachinePool",
			"providerID: created, minSize: 0, maxSize: 10, awsLaunchTemplate: {instanceType: m5.large, rootVolume: {size: 80}}"
		if c.EKS {
			kind, spec = "AWSManagedMachinePool", "eksNodegroupName: "+pool.Name+
				", instanceType: m5.large, scaling: {minSize: 0, maxSize: 10}"
		}
		add(testbed.InfrastructureAPI, kind, pool.Name, "spec: {"+spec+"}")
		add(clusterv1.GroupVersion.String(), "MachinePool", pool.Name, fmt.Sprintf(
			"spec: {clusterName: %[1]s, replicas: %d, template: {spec: {clusterName: %[1]s, bootstrap: {dataSecretName: "+
				"bootstrap}, infrastructureRef: %[3]s}}}",
			c.Name, awsserver.InitialSize, ref(testbed.InfrastructureAPI, kind, pool.Name)))
	}
	return strings.Join(documents, "\n---\n")
}

// addNodes gives the workload API server as many nodes as a cluster of three pools has. Every cluster sees them.
func (f *Fleet) addNodes(ctx context.Context) error {
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "node-", Labels: map[string]string{},
	}, Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{}}}
	for _, name := range []corev1.ResourceName{
		"cpu", "memory", "pods", "ephemeral-storage", "hugepages-1Gi", "hugepages-2Mi",
	} {
		node.Status.Allocatable[name] = resource.MustParse("8")
	}
	for i := range 15 {
		node.Labels[fmt.Sprint("example.com/label-", i)] = "a-usual-value"
		node.Status.Images = append(node.Status.Images,
			corev1.ContainerImage{Names: []string{fmt.Sprintf("example.com/image@sha256:%064d", i)}})
	}
	return Each(slices.Repeat([]corev1.Node{node}, 3*awsserver.InitialSize), func(node corev1.Node) error {
		return f.Workload.Create(ctx, node.DeepCopy())
	})
}

// Bind creates the pools' bindings.
func (f *Fleet) Bind(ctx context.Context, pools ...Pool) error {
	return Each(pools, func(pool Pool) error {
		return f.Management.Create(ctx, &v1alpha1.ScalerBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: pool.Cluster, Name: pool.Name},
			Spec: v1alpha1.ScalerBindingSpec{
				PoolRef: v1alpha1.PoolReference{Name: pool.Name}, Scaler: v1alpha1.ScalerClusterAutoscaler,
			},
		})
	})
}

// AwaitReady waits until the pools' bindings are Ready.
func (f *Fleet) AwaitReady(ctx context.Context, pools ...Pool) error {
	for _, pool := range pools {
		var binding v1alpha1.ScalerBinding
		err := Await(ctx, pool.Name+" to be Ready", func(ctx context.Context) (bool, error) {
			err := f.Management.Get(ctx, client.ObjectKey{Namespace: pool.Cluster, Name: pool.Name}, &binding)
			return meta.IsStatusConditionTrue(binding.Status.Conditions, v1alpha1.ConditionReady), err
		})
		if err != nil {
			return fmt.Errorf("%w; it says %v", err,
				meta.FindStatusCondition(binding.Status.Conditions, v1alpha1.ConditionReady))
		}
	}
	return nil
}

func (f *Fleet) helmRecords(ctx context.Context, options ...client.ListOption) ([]metav1.PartialObjectMetadata, error) {
	records := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := f.Workload.List(ctx, &records, options...)
	return records.Items, err
}

// AwaitDeployed waits until each pool is in its scaler's Deployment, and Helm has no action under way.
func (f *Fleet) AwaitDeployed(ctx context.Context, pools ...Pool) error {
	return Await(ctx, "the releases to be deployed", func(ctx context.Context) (bool, error) {
		for len(pools) > 0 && slices.Contains(f.Scalers.groups(pools[0].Cluster), pools[0].Name) {
			pools = pools[1:]
		}
		if len(pools) > 0 {
			return false, nil
		}
		unfinished, err := labels.Parse("owner=helm,status notin (deployed,superseded)")
		if err != nil {
			return false, err
		}
		records, err := f.helmRecords(ctx, client.MatchingLabelsSelector{Selector: unfinished})
		return len(records) == 0, err
	})
}

// Revision returns the number of a cluster's newest Helm revision.
func (f *Fleet) Revision(ctx context.Context, cluster string) (newest int, err error) {
	records, err := f.helmRecords(ctx, client.InNamespace(cluster), client.MatchingLabels{"owner": "helm"})
	for _, record := range records {
		revision, _ := strconv.Atoi(record.Labels["version"])
		newest = max(newest, revision)
	}
	return newest, err
}
