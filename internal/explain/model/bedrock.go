package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/bidproof/bidproof/internal/explain/explanation"
)

// bedrockStops lists every stop reason. One that is added later ends the turn, as a refusal does.
var bedrockStops = map[types.StopReason]stop{
	types.StopReasonEndTurn:                    finished,
	types.StopReasonToolUse:                    finished,
	types.StopReasonStopSequence:               finished,
	types.StopReasonMaxTokens:                  truncated,
	types.StopReasonMalformedModelOutput:       malformed,
	types.StopReasonMalformedToolUse:           malformed,
	types.StopReasonGuardrailIntervened:        refused,
	types.StopReasonContentFiltered:            refused,
	types.StopReasonModelContextWindowExceeded: refused,
}

func newBedrock(ctx context.Context, config Config, id string) (func(*retrier) chat, error) {
	if config.AWS == nil {
		loaded, err := awsconfig.LoadDefaultConfig(ctx)
		if err != nil {
			return nil, fmt.Errorf("load the AWS configuration for Bedrock: %w", err)
		}
		config.AWS = &loaded
	}
	if config.AWS.Region == "" {
		return nil, errors.New("no AWS Region is set for Bedrock; set AWS_REGION")
	}
	client := bedrockruntime.NewFromConfig(*config.AWS, func(o *bedrockruntime.Options) {
		o.HTTPClient = config.HTTPClient
		if config.URL != "" {
			o.BaseEndpoint = &config.URL
		}
		// AWS_BEARER_TOKEN_BEDROCK would otherwise replace the role that the run has proved it holds.
		o.BearerAuthTokenProvider, o.AuthSchemePreference = nil, []string{"sigv4"}
		o.RetryMaxAttempts, o.Retryer = 0, aws.NopRetryer{}
	})
	// Tool choice stays automatic and no sampling field is sent: models differ in what they refuse.
	offered := &types.ToolConfiguration{}
	for _, tool := range tools {
		var schema any
		if err := json.Unmarshal(tool.schema, &schema); err != nil {
			return nil, err
		}
		offered.Tools = append(offered.Tools, &types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: &tool.name, Description: &tool.description, InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(schema)},
		}})
	}
	return func(retries *retrier) chat {
		return &converse{client, retries, bedrockruntime.ConverseInput{
			ModelId: &id, ToolConfig: offered,
			System:          []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: explanation.Prompt}},
			InferenceConfig: &types.InferenceConfiguration{MaxTokens: aws.Int32(maxTokens)},
		}}
	}, nil
}

type converse struct {
	client  *bedrockruntime.Client
	retries *retrier
	input   bedrockruntime.ConverseInput
}

func (c *converse) send(ctx context.Context, text string, results []result) (reply, error) {
	user := types.Message{Role: types.ConversationRoleUser}
	for _, r := range results {
		user.Content = append(user.Content, &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
			ToolUseId: &r.id, Content: []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: r.text}},
		}})
	}
	if text != "" {
		user.Content = append(user.Content, &types.ContentBlockMemberText{Value: text})
	}
	c.input.Messages = append(c.input.Messages, user)
	var output *bedrockruntime.ConverseOutput
	if err := c.retries.do(ctx, func() *failure {
		var err error
		if output, err = c.client.Converse(ctx, &c.input); err != nil {
			if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.HTTPStatusCode() != 0 {
				return answered(response.HTTPStatusCode(), err.Error(), bedrockFailure(err))
			}
			return unanswered(err, bedrockFailure(err))
		}
		return nil
	}); err != nil {
		return reply{}, err
	}
	if output.StopReason == "" {
		return reply{}, errors.New("the endpoint's answer is not a Converse response; check the model URL")
	}
	r := reply{reason: string(output.StopReason), stop: refused}
	if known, ok := bedrockStops[output.StopReason]; ok {
		r.stop = known
	}
	if usage := output.Usage; usage != nil {
		r.inputTokens = int(aws.ToInt32(usage.InputTokens) + aws.ToInt32(usage.CacheReadInputTokens) + aws.ToInt32(usage.CacheWriteInputTokens))
		r.outputTokens = int(aws.ToInt32(usage.OutputTokens))
	}
	assistant := types.Message{Role: types.ConversationRoleAssistant}
	if message, ok := output.Output.(*types.ConverseOutputMemberMessage); ok {
		assistant.Content = r.read(message.Value.Content)
	}
	c.input.Messages = append(c.input.Messages, assistant)
	return r, nil
}

// bedrockFailures are the errors that the SDK's own rules would not repeat, or not for long enough.
var bedrockFailures = map[string]failureKind{
	"ThrottlingException": throttle, "ServiceUnavailableException": throttle, "ModelNotReadyException": throttle,
	"ModelTimeoutException": outage, "ModelErrorException": outage,
}

func bedrockFailure(err error) failureKind {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		if strings.Contains(answer.ErrorMessage(), dailyQuota) {
			return lasting
		}
		if kind, known := bedrockFailures[answer.ErrorCode()]; known {
			return kind
		}
	}
	if retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool() {
		return outage
	}
	return lasting
}

// read takes the text and the calls from a message. It returns the blocks to send back: all of
// them as they came, signed reasoning included, but for those that Converse itself would refuse.
func (r *reply) read(blocks []types.ContentBlock) (replay []types.ContentBlock) {
	for _, block := range blocks {
		switch block := block.(type) {
		case nil, *types.UnknownUnionMember:
			continue
		case *types.ContentBlockMemberText:
			if strings.TrimSpace(block.Value) == "" {
				continue
			}
			r.text += block.Value
		case *types.ContentBlockMemberToolUse:
			c := call{id: aws.ToString(block.Value.ToolUseId), name: aws.ToString(block.Value.Name)}
			if block.Value.Input == nil {
				block.Value.Input = document.NewLazyDocument(struct{}{})
			}
			if c.id != "" { // without arguments the call counts as malformed
				c.arguments, _ = block.Value.Input.MarshalSmithyDocument()
			}
			r.calls = append(r.calls, c)
		}
		replay = append(replay, block)
	}
	return replay
}

func (c *converse) retract() {
	c.input.Messages[len(c.input.Messages)-1].Content = []types.ContentBlock{&types.ContentBlockMemberText{Value: placeholder}}
}
