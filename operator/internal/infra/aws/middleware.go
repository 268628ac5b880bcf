package aws

import (
	"context"
	"errors"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/scalerbinding/scalerbinding/internal/cloudcall"
	"github.com/scalerbinding/scalerbinding/scalers"
)

// observeCalls counts each attempt at a call, and bounds its reply.
func observeCalls(stack *middleware.Stack) error {
	return errors.Join(
		stack.Finalize.Add(middleware.FinalizeMiddlewareFunc("CountAttempt", countAttempt), middleware.After),
		stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("BoundReply", boundReply), middleware.After))
}

func countAttempt(
	ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler,
) (middleware.FinalizeOutput, middleware.Metadata, error) {
	out, metadata, err := next.HandleFinalize(ctx, in)
	result := cloudcall.Success
	// AWS says that it is throttling with an error code, not with a status.
	if retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() {
		result = cloudcall.Throttled
	} else if err != nil {
		result = cloudcall.Failure
	}
	cloudcall.Count(string(scalers.AWS), awsmiddleware.GetOperationName(ctx), result)
	return out, metadata, err
}

func boundReply(
	ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler,
) (middleware.DeserializeOutput, middleware.Metadata, error) {
	out, metadata, err := next.HandleDeserialize(ctx, in)
	if response, ok := out.RawResponse.(*smithyhttp.Response); ok && err == nil {
		cloudcall.Bound(response.Response)
	}
	return out, metadata, err
}
