package aws

import (
	"context"
	"slices"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/scalerbinding/scalerbinding/operator/internal/infra"
	"github.com/scalerbinding/scalerbinding/scalers"
)

const tagsPerCall = 25

// WriteTags makes the only writes that the operator makes to AWS.
func (g *groupClient) WriteTags(ctx context.Context, state *infra.State, remove []string, set []scalers.Tag) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	tagged := func(key string) astypes.Tag {
		return astypes.Tag{ResourceId: &state.Name, ResourceType: awssdk.String("auto-scaling-group"), Key: &key}
	}
	for keys := range slices.Chunk(remove, tagsPerCall) {
		var input autoscaling.DeleteTagsInput
		for _, key := range keys {
			input.Tags = append(input.Tags, tagged(key))
		}
		if _, err := g.account.autoscaling.DeleteTags(ctx, &input); err != nil {
			return unavailable("autoscaling:DeleteTags", err)
		}
	}
	for tags := range slices.Chunk(set, tagsPerCall) {
		var input autoscaling.CreateOrUpdateTagsInput
		for _, tag := range tags {
			one := tagged(tag.Key)
			// On an instance, a key with a slash in it fails the launch when tags are served as metadata.
			one.Value, one.PropagateAtLaunch = &tag.Value, awssdk.Bool(false)
			input.Tags = append(input.Tags, one)
		}
		if _, err := g.account.autoscaling.CreateOrUpdateTags(ctx, &input); err != nil {
			return unavailable("autoscaling:CreateOrUpdateTags", err)
		}
	}
	return nil
}
