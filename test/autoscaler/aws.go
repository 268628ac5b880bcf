package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"sigs.k8s.io/cluster-autoscaler/pkg/cloudprovider"
	"sigs.k8s.io/cluster-autoscaler/pkg/config/dynamic"

	"github.com/scalerbinding/scalerbinding/test/nodetemplate"
)

// newAWS serves the Auto Scaling groups in --nodes. It knows no instance types, so a group's tags must say it all.
func newAWS(ctx context.Context, nodes []string) (source, error) {
	if os.Getenv("AWS_ENDPOINT_URL") == "" {
		return nil, errors.New("this program is for the test bed alone; set AWS_ENDPOINT_URL to its emulator")
	}
	settings, err := awsconfig.LoadDefaultConfig(ctx)
	if err != nil {
		return nil, err
	}
	specs := make([]*dynamic.NodeGroupSpec, len(nodes))
	for i, text := range nodes {
		if specs[i], err = dynamic.SpecFromString(text, true); err != nil {
			return nil, err
		}
	}
	api := autoscaling.NewFromConfig(settings)
	return func(ctx context.Context) (groups []*group, _ error) {
		for _, spec := range specs {
			found, err := readASG(ctx, api, spec)
			if err != nil {
				return nil, err
			}
			if found != nil {
				groups = append(groups, found)
			}
		}
		return groups, nil
	}, nil
}

func readASG(ctx context.Context, api *autoscaling.Client, spec *dynamic.NodeGroupSpec) (*group, error) {
	answer, err := api.DescribeAutoScalingGroups(ctx,
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{spec.Name}})
	if err != nil || len(answer.AutoScalingGroups) == 0 {
		return nil, err
	}
	asg, tags := answer.AutoScalingGroups[0], map[string]string{}
	for _, tag := range asg.Tags {
		tags[*tag.Key] = aws.ToString(tag.Value)
	}
	g := &group{
		id: spec.Name, minimum: spec.MinSize, maximum: spec.MaxSize, size: int(*asg.DesiredCapacity),
		template: nodetemplate.FromAWSTags(tags),
		option: func(name string) string {
			return tags["k8s.io/cluster-autoscaler/node-template/autoscaling-options/"+name]
		},
		resize: func(ctx context.Context, size int) error {
			_, err := api.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{
				AutoScalingGroupName: &spec.Name, DesiredCapacity: new(int32(size)),
			})
			return err
		},
		remove: func(ctx context.Context, providerID string) error {
			_, err := api.TerminateInstanceInAutoScalingGroup(ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
				InstanceId: new(path.Base(providerID)), ShouldDecrementDesiredCapacity: new(true),
			})
			return err
		},
	}
	for _, instance := range asg.Instances {
		id := fmt.Sprintf("aws:///%s/%s", *instance.AvailabilityZone, *instance.InstanceId)
		g.instances, g.recognized = append(g.instances, cloudprovider.Instance{Id: id}), append(g.recognized, id)
	}
	return g, nil
}
