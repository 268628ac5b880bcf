package testbed

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// moto cannot carry CAPA's EKS controllers, so the test bed does their part: it has their real CRDs, and makes the
// node group and its Auto Scaling group itself.

const eksRole = "arn:aws:iam::123456789012:role/eks"

// BecomeEKS gives the cluster an AWSManagedControlPlane, and an EKS cluster of the same name.
func (c *Cluster) BecomeEKS(ctx context.Context) error {
	_, err := c.bed.AWS.EKS.CreateCluster(ctx, &eks.CreateClusterInput{
		Name: &c.Name, RoleArn: aws.String(eksRole),
		ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: c.bed.AWS.Subnets[:]},
	})
	return errors.Join(err,
		c.bed.Management.Manifest(ctx, fmt.Sprintf(
			"apiVersion: %s\nkind: AWSManagedControlPlane\nmetadata: {namespace: %[2]s, name: %[2]s}\nspec: {region: %s, "+
				"eksClusterName: %[2]s}",
			ControlPlaneAPI, c.Name, Region)),
		c.bed.Management.Merge(ctx, c.Object(), "spec: {controlPlaneRef: {kind: AWSManagedControlPlane}}"))
}

// AddManagedPool applies a MachinePool with an AWSManagedMachinePool, and makes its node group.
func (c *Cluster) AddManagedPool(ctx context.Context, name, instanceType string, spec PoolSpec) (*Pool, error) {
	cloud := c.bed.AWS
	created, err := cloud.EKS.CreateNodegroup(ctx, &eks.CreateNodegroupInput{
		ClusterName: &c.Name, NodegroupName: &name, NodeRole: aws.String(eksRole), Subnets: cloud.Subnets[:1],
		InstanceTypes: []string{instanceType}, AmiType: ekstypes.AMITypesAl2023X8664Standard,
		ScalingConfig: &ekstypes.NodegroupScalingConfig{
			MinSize: aws.Int32(0), MaxSize: aws.Int32(10), DesiredSize: spec.Replicas,
		},
	})
	if err != nil {
		return nil, err
	}
	p := &Pool{
		Name: name, GroupName: *created.Nodegroup.Resources.AutoScalingGroups[0].Name,
		cluster: c, infraKind: "AWSManagedMachinePool", infraName: name,
	}
	return p, errors.Join(
		cloud.CreateGroup(ctx, p.GroupName, instanceType, *spec.Replicas),
		cloud.Tag(ctx, p.GroupName, map[string]string{"eks:cluster-name": c.Name, "eks:nodegroup-name": name}),
		p.apply(ctx, spec,
			fmt.Sprintf("{eksNodegroupName: %s, instanceType: %s, scaling: {minSize: 0, maxSize: 10}}", name, instanceType)),
		c.bed.Management.Merge(ctx, p.Infrastructure(), "status: {ready: true}"))
}

// ReconcileNodegroup does once what CAPA does for a node group that exists. Like CAPA, it gets no further than an
// update that EKS refuses.
func (p *Pool) ReconcileNodegroup(ctx context.Context) error {
	cloud, management, object := p.cluster.bed.AWS, p.cluster.bed.Management, p.Infrastructure()
	var wanted struct {
		Spec struct {
			AdditionalTags map[string]string `json:"additionalTags"`
			Scaling        *struct {
				MinSize *int32 `json:"minSize"`
				MaxSize *int32 `json:"maxSize"`
			} `json:"scaling"`
		} `json:"spec"`
	}
	machinePool, poolErr := p.Get(ctx)
	scaling, scalingErr := p.nodegroupScaling(ctx)
	err := errors.Join(poolErr, scalingErr, management.Get(ctx, client.ObjectKeyFromObject(object), object),
		runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &wanted))
	if _, paused := object.GetAnnotations()[clusterv1.PausedAnnotation]; err != nil || paused {
		return err
	}
	if mark, marked := machinePool.Annotations[clusterv1.ReplicasManagedByAnnotation]; marked && mark != "false" {
		if err := management.Merge(ctx, machinePool, fmt.Sprintf("spec: {replicas: %d}", *scaling.DesiredSize)); err != nil {
			return err
		}
	}
	update := *scaling
	update.DesiredSize = machinePool.Spec.Replicas
	if limits := wanted.Spec.Scaling; limits != nil {
		update.MinSize, update.MaxSize = limits.MinSize, limits.MaxSize
	}
	if *update.DesiredSize != *scaling.DesiredSize || *update.MinSize != *scaling.MinSize ||
		*update.MaxSize != *scaling.MaxSize {
		if err := p.setNodegroupScaling(ctx, &update); err != nil {
			return err
		}
		_, err = cloud.Autoscaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{
			AutoScalingGroupName: &p.GroupName,
			MinSize:              update.MinSize, MaxSize: update.MaxSize, DesiredCapacity: update.DesiredSize,
		})
	}
	return errors.Join(err, p.keepOnlyTags(ctx, wanted.Spec.AdditionalTags))
}

// keepOnlyTags sets these tags on the Auto Scaling group, and deletes all others but EKS's own.
func (p *Pool) keepOnlyTags(ctx context.Context, tags map[string]string) error {
	cloud := p.cluster.bed.AWS
	group, err := cloud.Group(ctx, p.GroupName)
	if err != nil {
		return err
	}
	for key := range group.Tags {
		if _, wanted := tags[key]; !wanted && !strings.HasPrefix(key, "eks:") {
			_, failed := cloud.Autoscaling.DeleteTags(ctx, &autoscaling.DeleteTagsInput{
				Tags: []astypes.Tag{{ResourceId: &p.GroupName, ResourceType: aws.String("auto-scaling-group"), Key: &key}},
			})
			err = errors.Join(err, failed)
		}
	}
	if len(tags) == 0 {
		return err
	}
	return errors.Join(err, cloud.Tag(ctx, p.GroupName, tags))
}

// SetNodegroupSize changes what EKS reports, which on AWS follows the Auto Scaling group after a while.
func (p *Pool) SetNodegroupSize(ctx context.Context, size int32) error {
	scaling, err := p.nodegroupScaling(ctx)
	if err != nil {
		return err
	}
	scaling.DesiredSize = &size
	return p.setNodegroupScaling(ctx, scaling)
}

func (p *Pool) nodegroupScaling(ctx context.Context) (*ekstypes.NodegroupScalingConfig, error) {
	answer, err := p.cluster.bed.AWS.EKS.DescribeNodegroup(ctx,
		&eks.DescribeNodegroupInput{ClusterName: &p.cluster.Name, NodegroupName: &p.Name})
	if err != nil {
		return nil, err
	}
	return answer.Nodegroup.ScalingConfig, nil
}

func (p *Pool) setNodegroupScaling(ctx context.Context, scaling *ekstypes.NodegroupScalingConfig) error {
	_, err := p.cluster.bed.AWS.EKS.UpdateNodegroupConfig(ctx,
		&eks.UpdateNodegroupConfigInput{ClusterName: &p.cluster.Name, NodegroupName: &p.Name, ScalingConfig: scaling})
	return err
}

// CreateGroup makes an Auto Scaling group with limits of 0 and 10, without CAPA.
func (a *AWS) CreateGroup(ctx context.Context, name, instanceType string, size int32) error {
	_, err := a.Autoscaling.CreateLaunchConfiguration(ctx, &autoscaling.CreateLaunchConfigurationInput{
		LaunchConfigurationName: &name, ImageId: aws.String(LinuxImage), InstanceType: &instanceType,
	})
	if err != nil {
		return err
	}
	_, err = a.Autoscaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, LaunchConfigurationName: &name, VPCZoneIdentifier: &a.Subnets[0],
		MinSize: aws.Int32(0), MaxSize: aws.Int32(10), DesiredCapacity: &size,
	})
	return err
}

// DeleteGroup deletes an Auto Scaling group behind its provider's back.
func (a *AWS) DeleteGroup(ctx context.Context, name string) error {
	_, err := a.Autoscaling.DeleteAutoScalingGroup(ctx,
		&autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: &name, ForceDelete: aws.Bool(true)})
	return err
}
