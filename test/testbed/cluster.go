package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The versions of the providers' APIs.
const (
	InfrastructureAPI = "infrastructure.cluster.x-k8s.io/v1beta2"
	BootstrapAPI      = "bootstrap.cluster.x-k8s.io/v1beta2"
	ControlPlaneAPI   = "controlplane.cluster.x-k8s.io/v1beta2"
)

// Cluster is a Cluster in a namespace of the same name, with an API server of its own.
type Cluster struct {
	Name     string
	Workload *APIServer
	// Scalers runs the scalers' pods, in whichever cluster they are.
	Scalers *Kubelet

	bed  *Bed
	stop func()
	cleanups
}

const clusterManifest = `
apiVersion: v1
kind: Namespace
metadata:
  name: %[1]s
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: %[1]s
  namespace: %[1]s
  annotations: {cluster.x-k8s.io/managed-by: testbed}
spec:
  region: %[2]s
  sshKeyName: ""
  controlPlaneEndpoint: {host: 127.0.0.1, port: 6443}
  network:
    vpc: {id: %[3]s}
    subnets:
    - {id: %[4]s, availabilityZone: %[2]sa}
    - {id: %[5]s, availabilityZone: %[2]sb}
---
apiVersion: controlplane.cluster.x-k8s.io/v1
kind: StandInControlPlane
metadata: {name: %[1]s, namespace: %[1]s}
status:
  initialization: {controlPlaneInitialized: true}
---
apiVersion: v1
kind: Secret
metadata: {name: bootstrap, namespace: %[1]s}
stringData: {value: "#cloud-config\n# marker-user-data", format: cloud-config}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: %[1]s, namespace: %[1]s}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: %[1]s}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: StandInControlPlane, name: %[1]s}
`

// NewCluster creates a Cluster whose workload API server is separate, so that a write to the wrong one fails a test.
func (b *Bed) NewCluster(ctx context.Context, name string) (*Cluster, error) {
	server, err := b.takeServer()
	if err != nil {
		return nil, err
	}
	c := &Cluster{Name: name, Workload: server, bed: b}
	c.Scalers = startKubelet(c)
	c.onStop(func() { _ = server.Stop() })
	c.onStop(c.Scalers.stop)
	c.stop = sync.OnceFunc(c.cleanUp)
	b.onStop(c.stop)
	if err := c.create(ctx); err != nil {
		return nil, fmt.Errorf("creating Cluster %s: %w", name, err)
	}
	return c, nil
}

func (c *Cluster) create(ctx context.Context) error {
	management, aws := c.bed.Management, c.bed.AWS
	// The API servers take a moment to pick up new webhooks, and to make their own namespaces.
	var last error
	if poll(ctx, func(ctx context.Context) (bool, error) {
		last = errors.Join(
			management.Manifest(ctx, fmt.Sprintf(clusterManifest, c.Name, Region, aws.VPC, aws.Subnets[0], aws.Subnets[1])),
			c.Workload.Merge(ctx, Object("v1", "Namespace", "", "kube-system"),
				"metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}"))
		return last == nil, nil
	}) != nil {
		return last
	}
	kubeconfig, err := os.ReadFile(c.Workload.Kubeconfig)
	if err != nil {
		return err
	}
	status := fmt.Sprintf(
		"status: {ready: true, networkStatus: {securityGroups: {node: {id: %s, name: a}, lb: {id: %s, name: b}}}}",
		aws.securityGroups[0], aws.securityGroups[1])
	err = errors.Join(
		c.SetKubeconfig(ctx, map[string][]byte{"value": kubeconfig}),
		management.Merge(ctx, Object(InfrastructureAPI, "AWSCluster", c.Name, c.Name), status),
		c.AddNode(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "control-plane"}, Spec: corev1.NodeSpec{
			ProviderID: "aws:///" + Region + "a/i-00000000000000000",
			Taints:     []corev1.Taint{{Key: "node-role.kubernetes.io/control-plane", Effect: corev1.TaintEffectNoSchedule}},
		}}))
	if err != nil {
		return err
	}
	return poll(ctx, func(ctx context.Context) (bool, error) {
		cluster := c.Object()
		err := management.Get(ctx, client.ObjectKeyFromObject(cluster), cluster)
		return ptr.Deref(cluster.Status.Initialization.InfrastructureProvisioned, false), err
	})
}

// Object names the Cluster.
func (c *Cluster) Object() *clusterv1.Cluster {
	return &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: c.Name, Name: c.Name}}
}

// SetKubeconfig replaces the data of the Secret that Cluster API keeps the kubeconfig in.
func (c *Cluster) SetKubeconfig(ctx context.Context, data map[string][]byte) error {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: c.Name, Name: c.Name + "-kubeconfig", Labels: map[string]string{clusterv1.ClusterNameLabel: c.Name},
		},
		Type: clusterv1.ClusterSecretType, Data: data,
	}
	if err := c.bed.Management.Update(ctx, secret); client.IgnoreNotFound(err) != nil || err == nil {
		return err
	}
	return c.bed.Management.Create(ctx, secret)
}

// AddNode registers a node as Ready, as its kubelet and the node lifecycle controller would.
func (c *Cluster) AddNode(ctx context.Context, node *corev1.Node) error {
	node.Status.Capacity = node.Status.Allocatable
	node.Status.Conditions = []corev1.NodeCondition{
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()},
	}
	// Cluster API takes a Machine for available only once its kubelet has reported these.
	for _, pressure := range []corev1.NodeConditionType{
		corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure,
	} {
		node.Status.Conditions = append(node.Status.Conditions,
			corev1.NodeCondition{Type: pressure, Status: corev1.ConditionFalse})
	}
	return client.IgnoreAlreadyExists(c.Workload.Create(ctx, node.DeepCopy()))
}

// Remove takes the cluster away by force, so that it costs the tests after it nothing.
func (c *Cluster) Remove(ctx context.Context) error {
	management := c.bed.Management
	errs := []error{client.IgnoreNotFound(management.Merge(ctx, c.Object(), "spec: {paused: true}"))}
	for _, kind := range [][2]string{
		{clusterv1.GroupVersion.String(), "Cluster"}, {"scalerbinding.dev/v1alpha1", "ScalerBinding"},
		{clusterv1.GroupVersion.String(), "MachinePool"}, {clusterv1.GroupVersion.String(), "MachineDeployment"},
		{clusterv1.GroupVersion.String(), "MachineSet"}, {clusterv1.GroupVersion.String(), "Machine"},
		{InfrastructureAPI, "AWSMachinePool"},
	} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(Object(kind[0], kind[1]+"List", "", "").GroupVersionKind())
		if err := management.List(ctx, &list, client.InNamespace(c.Name)); !meta.IsNoMatchError(err) {
			errs = append(errs, client.IgnoreNotFound(err))
		}
		for i := range list.Items {
			errs = append(errs, client.IgnoreNotFound(management.Delete(ctx, &list.Items[i])),
				client.IgnoreNotFound(management.Merge(ctx, &list.Items[i], "metadata: {finalizers: null}")))
		}
	}
	go c.stop()
	return errors.Join(errs...)
}
