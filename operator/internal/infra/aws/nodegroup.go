package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"golang.org/x/sync/errgroup"
	"k8s.io/utils/ptr"

	"github.com/scalerbinding/scalerbinding/api/v1alpha1"
	"github.com/scalerbinding/scalerbinding/internal/problem"
	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const parallelNodegroupReads = 8

var mayLackASG = []ekstypes.NodegroupStatus{
	ekstypes.NodegroupStatusCreating, ekstypes.NodegroupStatusCreateFailed, ekstypes.NodegroupStatusDeleting,
	ekstypes.NodegroupStatusDeleteFailed,
}

// describeNodegroup completes a Group for an AWSManagedMachinePool.
func describeNodegroup(group *infra.Group, infraObject *poolObject, settings *clusterSpec) error {
	if settings.EKSClusterName == "" || infraObject.Spec.NodegroupName == "" {
		return problem.New(v1alpha1.ReasonWaitingForProvider,
			"%s has no eksNodegroupName, or its control plane no eksClusterName; check that CAPA is running with EKS enabled",
			group.Object)
	}
	group.ID = infra.ID{Parent: settings.EKSClusterName, Name: infraObject.Spec.NodegroupName}
	group.Description = "EKS node group " + infraObject.Spec.NodegroupName
	group.Created, group.Scaled.Parent, group.Scaled.ManagedName = infraObject.Status.Ready, group.ID.Parent, group.ID.Name
	group.MinField, group.MaxField = "scaling.minSize", "scaling.maxSize"
	group.SizeMustFit = true
	if scaling := infraObject.Spec.Scaling; scaling.MinSize != nil && scaling.MaxSize != nil {
		group.Limits = &infra.Limits{Min: *scaling.MinSize, Max: *scaling.MaxSize}
	}
	group.Tags.Advice = func(tags []scalers.Tag) string {
		effect := "this replaces no node"
		if infraObject.Spec.LaunchTemplate != nil {
			effect = "this makes a new launch template version, so EKS replaces every node"
		}
		var advice strings.Builder
		fmt.Fprintf(&advice, "add these lines to spec.additionalTags of %s (%s):", group.Object, effect)
		for _, tag := range tags {
			fmt.Fprintf(&advice, "\n  %s: %q", tag.Key, tag.Value)
		}
		return advice.String()
	}
	return nil
}

// readNodegroups describes each node group, which EKS cannot batch. Failures go into results.
func (a *account) readNodegroups(
	ctx context.Context, ids []infra.ID, results map[infra.ID]infra.Result,
) map[infra.ID]*ekstypes.Nodegroup {
	nodegroups := map[infra.ID]*ekstypes.Nodegroup{}
	var mu sync.Mutex
	var calls errgroup.Group
	calls.SetLimit(parallelNodegroupReads)
	for _, id := range ids {
		if id.Parent == "" {
			continue
		}
		calls.Go(func() error {
			answer, err := a.eks.DescribeNodegroup(ctx,
				&eks.DescribeNodegroupInput{ClusterName: &id.Parent, NodegroupName: &id.Name})
			if err == nil {
				err = whole(answer.Nodegroup)
			}
			mu.Lock()
			defer mu.Unlock()
			// The code alone will not do: a source of credentials can fail with the same one.
			if _, missing := errors.AsType[*ekstypes.ResourceNotFoundException](err); err == nil {
				nodegroups[id] = answer.Nodegroup
			} else if !missing {
				results[id] = infra.Result{Err: unavailable("eks:DescribeNodegroup", err)}
			}
			return nil
		})
	}
	_ = calls.Wait()
	return nodegroups
}

// whole refuses an answer that would pass for a node group's absence. The SDK takes even an empty body for a success.
func whole(nodegroup *ekstypes.Nodegroup) error {
	if nodegroup == nil {
		return errEmptyAnswer
	}
	if asgOf(nodegroup) == "" && !slices.Contains(mayLackASG, nodegroup.Status) {
		return errors.New("its answer lacks the node group's Auto Scaling group")
	}
	return nil
}

func asgOf(nodegroup *ekstypes.Nodegroup) string {
	if nodegroup == nil || nodegroup.Resources == nil || len(nodegroup.Resources.AutoScalingGroups) == 0 {
		return ""
	}
	return awssdk.ToString(nodegroup.Resources.AutoScalingGroups[0].Name)
}

// completed lays a node group, if there is one, over its ASG. The size is the node group's, because CAPA reads that.
func completed(asg infra.Result, nodegroup *ekstypes.Nodegroup) infra.Result {
	if asg.State == nil || nodegroup == nil {
		return asg
	}
	if nodegroup.ScalingConfig == nil || nodegroup.ScalingConfig.DesiredSize == nil {
		return infra.Result{Err: unavailable("eks:DescribeNodegroup", errors.New("its answer lacks the node group's size"))}
	}
	state := *asg.State
	state.Size = *nodegroup.ScalingConfig.DesiredSize
	if state.Size != asg.State.Size {
		state.Unsettled = fmt.Sprintf("EKS reports a desired size of %d, and its Auto Scaling group %s has %d", state.Size,
			state.Name, asg.State.Size)
	}
	// During an update EKS raises the ASG's maximum, and that room is not the scaler's.
	state.Limits = infra.Limits{
		Min: state.Limits.Clamp(ptr.Deref(nodegroup.ScalingConfig.MinSize, state.Limits.Min)),
		Max: state.Limits.Clamp(ptr.Deref(nodegroup.ScalingConfig.MaxSize, state.Limits.Max)),
	}
	state.Updating = nodegroup.Status == ekstypes.NodegroupStatusUpdating
	// The ASG's own template is a copy that EKS makes.
	state.Template = awssdk.ToString(ptr.Deref(nodegroup.LaunchTemplate, ekstypes.LaunchTemplateSpecification{}).Id)
	state.MachineTypes = nodegroup.InstanceTypes
	state.DiskGiB = int64(awssdk.ToInt32(nodegroup.DiskSize))
	state.ImageFamily = string(nodegroup.AmiType)
	return infra.Result{State: &state}
}
