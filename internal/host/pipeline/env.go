package pipeline

import (
	"context"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

// An Env is all that a handler is built from. Log must write JSON, one record a line.
type Env struct {
	deployment.Settings
	AWS aws.Config
	Log *slog.Logger
}

// LoadAWS returns the configuration of a function or a pod. The SDK's own three tries are too few where giving
// up is dear: a probe that cannot reach S3 fails its run, and a launcher's message stays hidden for minutes.
func LoadAWS(ctx context.Context) (aws.Config, error) {
	return config.LoadDefaultConfig(ctx, config.WithRetryer(func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.MaxBackoff = 8, 2*time.Second })
	}))
}

// For returns the log of one run. A batch that is not yet split into runs gives its own id.
func (e Env) For(o run.Origin, id run.ID) *slog.Logger {
	return deployment.RunLog(e.Log, o.Tenant, o.Batch, id)
}

// Consume handles each message, and reports only those that failed, so that SQS delivers only those again.
func (e Env) Consume(ctx context.Context, event events.SQSEvent, handle func(context.Context, string) error) events.SQSEventResponse {
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	for _, message := range event.Records {
		if err := handle(ctx, message.Body); err != nil {
			e.Log.Error("the message goes back to its queue", "message_id", message.MessageId, "error", err)
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
		}
	}
	return response
}
