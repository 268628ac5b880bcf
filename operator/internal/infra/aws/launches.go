package aws

import (
	"cmp"
	"context"
	"strings"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
)

// oldActivity is the age at which a failed launch no longer explains anything.
const oldActivity = time.Hour

// launchFailure returns the error of a group's latest launch, if that failed.
func (a *account) launchFailure(ctx context.Context, state *infra.State) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	answer, err := a.autoscaling.DescribeScalingActivities(ctx, &autoscaling.DescribeScalingActivitiesInput{
		AutoScalingGroupName: &state.Name, MaxRecords: awssdk.Int32(20),
	})
	if err != nil {
		return "", unavailable("autoscaling:DescribeScalingActivities", err)
	}
	// The newest come first.
	for _, activity := range answer.Activities {
		description := awssdk.ToString(activity.Description)
		switch {
		case !strings.HasPrefix(description, "Launching"), time.Since(awssdk.ToTime(activity.StartTime)) > oldActivity:
		case activity.StatusCode == astypes.ScalingActivityStatusCodeSuccessful:
			return "", nil
		case activity.StatusCode == astypes.ScalingActivityStatusCodeFailed,
			activity.StatusCode == astypes.ScalingActivityStatusCodeCancelled:
			return cmp.Or(awssdk.ToString(activity.StatusMessage), description), nil
		}
	}
	return "", nil
}
