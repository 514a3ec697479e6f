//go:build stack

package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A poller is an event source mapping. It reads its queue under the function's role, as Lambda does.
type poller struct {
	template.EventSource
	url      *string
	queue    *sqs.Client
	stack    *Stack
	limit    atomic.Int32
	inFlight atomic.Int32
}

func (s *Stack) startPollers() error {
	return each(s, "AWS::Lambda::EventSourceMapping", func(_ string, source template.EventSource) error {
		name, fifo := strings.CutSuffix(lastOf(source.EventSourceArn), ".fifo")
		queue, err := sqs.NewFromConfig(s.Admin).GetQueueUrl(s.ctx, &sqs.GetQueueUrlInput{QueueName: new(lastOf(source.EventSourceArn))})
		if err != nil {
			return err
		}
		p := &poller{EventSource: source, stack: s, url: queue.QueueUrl, queue: sqs.NewFromConfig(s.Config(s.functions[lastOf(source.FunctionName)].as))}
		p.limit.Store(int32(cmp.Or(source.ScalingConfig.MaximumConcurrency, 4)))
		s.pollers[deployment.Queue(strings.TrimPrefix(name, s.Settings[deployment.Intake].Name+"-"))] = p
		go p.poll(s.ctx, fifo)
		return nil
	})()
}

// QueueURL returns the address of one of the deployment's queues.
func (s *Stack) QueueURL(q deployment.Queue) *string { return s.pollers[q].url }

// Delivering reports whether a function is working on a message of any queue.
func (s *Stack) Delivering() bool {
	for _, p := range s.pollers {
		if p.inFlight.Load() > 0 {
			return true
		}
	}
	return false
}

// Overpoll lets n invocations take from a queue at once, whatever the template says, until restore is called.
func (s *Stack) Overpoll(q deployment.Queue, n int) (restore func()) {
	limit := &s.pollers[q].limit
	before := limit.Swap(int32(n))
	return func() { limit.Store(before) }
}

func (p *poller) poll(ctx context.Context, fifo bool) {
	in := &sqs.ReceiveMessageInput{
		QueueUrl: p.url, MaxNumberOfMessages: int32(p.BatchSize), WaitTimeSeconds: 20,
		MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameAll},
	}
	if fifo {
		in.WaitTimeSeconds = 0 // during a long poll moto does not see that a group has become free
	}
	for ctx.Err() == nil {
		if p.inFlight.Load() < p.limit.Load() {
			if out, err := p.queue.ReceiveMessage(ctx, in); err == nil && len(out.Messages) > 0 {
				p.inFlight.Add(1)
				go p.deliver(ctx, out.Messages)
				continue
			}
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// deliver ends the visibility timeout of a failed message at once, so that no test waits for it.
func (p *poller) deliver(ctx context.Context, messages []types.Message) {
	defer p.inFlight.Add(-1)
	failed := p.invoke(ctx, messages)
	for _, m := range messages {
		var err error
		if failed(*m.MessageId) {
			_, err = sqs.NewFromConfig(p.stack.Admin).ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{QueueUrl: p.url, ReceiptHandle: m.ReceiptHandle, VisibilityTimeout: 1})
		} else {
			_, err = p.queue.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: p.url, ReceiptHandle: m.ReceiptHandle})
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			log.Print(err)
		}
	}
}

func (p *poller) invoke(ctx context.Context, messages []types.Message) (failed func(id string) bool) {
	var event events.SQSEvent
	for _, m := range messages {
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: *m.MessageId, ReceiptHandle: *m.ReceiptHandle, Body: *m.Body, Attributes: m.Attributes,
			EventSource: "aws:sqs", EventSourceARN: p.EventSourceArn,
		})
	}
	payload, _ := json.Marshal(event)
	answer, ok := p.stack.Invoke(ctx, p.FunctionName, payload)
	var reply events.SQSEventResponse
	if !ok || slices.Contains(p.FunctionResponseTypes, "ReportBatchItemFailures") && json.Unmarshal(answer, &reply) != nil {
		return func(string) bool { return true }
	}
	return func(id string) bool {
		return slices.Contains(reply.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: id})
	}
}
