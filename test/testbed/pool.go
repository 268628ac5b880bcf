package testbed

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// PoolSpec says how a pool differs from the usual one: m5.large in one zone, with limits of 0 and 10.
type PoolSpec struct {
	// Replicas is left out of the manifest when nil.
	Replicas *int32
	// Pool is merged into the MachinePool, and Infrastructure into the spec of its infrastructure object, as YAML.
	Pool, Infrastructure string
	// Bootstrap is the spec of a bootstrap config of BootstrapKind, by default KubeadmConfig.
	Bootstrap, BootstrapKind string
}

// Pool is a MachinePool, or a MachineDeployment that is seen as one.
type Pool struct {
	Name string
	// GroupName is its Auto Scaling group's.
	GroupName string

	cluster   *Cluster
	kind      string
	infraKind string
	infraName string
	// infraAPI is empty for one of CAPA's.
	infraAPI string
	// nodes is set for a pool of AddWorkers.
	nodes *nodes
}

// AddPool applies a MachinePool with an AWSMachinePool, from which the real CAPA makes an Auto Scaling group.
func (c *Cluster) AddPool(ctx context.Context, name string, spec PoolSpec) (*Pool, error) {
	// CAPA names the group after its object, and all clusters share one account.
	p := &Pool{
		Name: name, GroupName: c.Name + "-" + name, cluster: c, infraKind: "AWSMachinePool", infraName: c.Name + "-" + name,
	}
	return p, p.apply(ctx, spec, fmt.Sprintf(
		"{minSize: 0, maxSize: 10, subnets: [{id: %s}], awsLaunchTemplate: {instanceType: m5.large, sshKeyName: '', ami: "+
			"{id: %s}}}",
		c.bed.AWS.Subnets[0], LinuxImage))
}

func (p *Pool) apply(ctx context.Context, spec PoolSpec, usualInfra string) error {
	namespace, management := p.cluster.Name, p.cluster.bed.Management
	object := func(api, kind, name, spec string) string {
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}, spec: %s}", api, kind, namespace,
			name, spec)
	}
	pool := []string{object(clusterv1.GroupVersion.String(), "MachinePool", p.Name, fmt.Sprintf(
		"{clusterName: %[1]s, template: {spec: {clusterName: %[1]s, version: v1.34.3, bootstrap: {dataSecretName: "+
			"bootstrap}, "+
			"infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %s, name: %s}}}}", namespace, p.infraKind,
		p.infraName)), spec.Pool}
	if spec.Replicas != nil {
		pool = append(pool, fmt.Sprintf("spec: {replicas: %d}", *spec.Replicas))
	}
	infra, err := merged(usualInfra, spec.Infrastructure)
	if err != nil {
		return err
	}
	documents := [][]string{{object(InfrastructureAPI, p.infraKind, p.infraName, infra)}}
	if spec.Bootstrap != "" {
		kind := cmp.Or(spec.BootstrapKind, "KubeadmConfig")
		bootstrap, err := merged("{}", spec.Bootstrap)
		if err != nil {
			return err
		}
		documents = append(documents, []string{object(BootstrapAPI, kind, p.Name, bootstrap)})
		pool = append(pool,
			fmt.Sprintf(
				"spec: {template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: %s, name: %s}}}}}",
				kind, p.Name))
	}
	for _, layers := range append(documents, pool) {
		document, err := merged(layers...)
		if err == nil {
			err = management.Manifest(ctx, document)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// merged lays YAML documents over one another, and returns JSON.
func merged(layers ...string) (string, error) {
	document := []byte("{}")
	for _, layer := range layers {
		patch, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(cmp.Or(layer, "{}"), "\t", " ")))
		if err == nil {
			document, err = jsonpatch.MergePatch(document, patch)
		}
		if err != nil {
			return "", fmt.Errorf("merging %q: %w", layer, err)
		}
	}
	return string(document), nil
}

// Object names the pool.
func (p *Pool) Object() *unstructured.Unstructured {
	return Object(clusterv1.GroupVersion.String(), cmp.Or(p.kind, "MachinePool"), p.cluster.Name, p.Name)
}

// Infrastructure names its infrastructure object.
func (p *Pool) Infrastructure() *unstructured.Unstructured {
	return Object(cmp.Or(p.infraAPI, InfrastructureAPI), p.infraKind, p.cluster.Name, p.infraName)
}

// Get reads the pool. The two kinds have the same names for all that the tests look at.
func (p *Pool) Get(ctx context.Context) (*clusterv1.MachinePool, error) {
	object, pool := p.Object(), &clusterv1.MachinePool{}
	if err := p.cluster.bed.Management.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
		return pool, err
	}
	return pool, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, pool)
}

// Group reads its Auto Scaling group.
func (p *Pool) Group(ctx context.Context) (*Group, error) {
	return p.cluster.bed.AWS.Group(ctx, p.GroupName)
}

// AwaitProvider waits until CAPA has made the group and recorded it.
func (p *Pool) AwaitProvider(ctx context.Context) error {
	return poll(ctx, func(ctx context.Context) (bool, error) {
		infra := p.Infrastructure()
		err := p.cluster.bed.Management.Get(ctx, client.ObjectKeyFromObject(infra), infra)
		ready, _, _ := unstructured.NestedBool(infra.Object, "status", "ready")
		return ready, err
	})
}

// LaunchTemplateVersion is the latest of the group's launch template. A new one would replace nodes.
func (p *Pool) LaunchTemplateVersion(ctx context.Context) (int64, error) {
	answer, err := p.cluster.bed.AWS.EC2.DescribeLaunchTemplates(ctx,
		&ec2.DescribeLaunchTemplatesInput{LaunchTemplateNames: []string{p.GroupName}})
	if err != nil {
		return 0, err
	}
	return *answer.LaunchTemplates[0].LatestVersionNumber, nil
}

// RegisterNodes gives each of the group's instances a Ready node, named after it. Each change is applied first.
func (p *Pool) RegisterNodes(ctx context.Context, changes ...func(*corev1.Node)) ([]string, error) {
	group, err := p.Group(ctx)
	if err != nil {
		return nil, err
	}
	for _, instance := range group.Raw.Instances {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{
				Name: *instance.InstanceId, Labels: map[string]string{corev1.LabelInstanceTypeStable: *instance.InstanceType},
			},
			Spec: corev1.NodeSpec{
				ProviderID: fmt.Sprintf("aws:///%s/%s", *instance.AvailabilityZone, *instance.InstanceId),
			},
			Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{
				corev1.ResourceCPU: resource.MustParse("1930m"), corev1.ResourceMemory: resource.MustParse("7400Mi"),
				corev1.ResourcePods: resource.MustParse("110"),
			}},
		}
		for _, change := range changes {
			change(node)
		}
		if err := p.cluster.AddNode(ctx, node); err != nil {
			return nil, err
		}
	}
	return group.Instances, nil
}
