// Package launch runs one Kubernetes Job for each task of the work queue, and answers the task.
// Every step can be repeated, so that the next launcher carries on where a killed one stopped.
//
// launch.go takes a task from its message to its answer, and step.go follows the Job in between. job.go is the
// Job's spec, exchange.go what goes into and out of its pod, and cause.go the words for one that failed.
package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

// A Handler consumes the work queue.
type Handler struct {
	env    pipeline.Env
	work   *s3.Store
	states *sfn.Client
	queues *sqs.Client
	// pause follows a look that failed, or a watch that did. quiet is the longest wait for a pod to change,
	// and so spaces the heartbeats, and the looks at a Job that has no pod.
	pause, quiet time.Duration

	mu      sync.Mutex
	cluster *cluster
}

// New returns the launch function. It finds the cluster when the first task comes.
func New(env pipeline.Env) *Handler {
	return &Handler{
		env: env, work: s3.New(env.AWS, env.WorkBucket), states: sfn.NewFromConfig(env.AWS), queues: sqs.NewFromConfig(env.AWS),
		pause: time.Second, quiet: 10 * time.Second,
	}
}

// Handle answers a batch of messages.
func (h *Handler) Handle(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
	for _, message := range event.Records {
		if err := h.hold(ctx, message); err != nil {
			h.env.Log.Warn("the message keeps its queue's visibility timeout", "error", err)
		}
	}
	return h.env.Consume(ctx, event, h.launch), nil
}

// hold puts the visibility timer in the place of the queue's timeout. That is long enough for Lambda to wait out
// throttling, and so far longer than the task of a killed launcher should wait for the next.
func (h *Handler) hold(ctx context.Context, message events.SQSMessage) error {
	queue, err := arn.Parse(message.EventSourceARN)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, holdTimeout)
	defer cancel()
	_, err = h.queues.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{
		QueueUrl:      new(fmt.Sprintf("https://sqs.%s.amazonaws.com/%s/%s", queue.Region, queue.AccountID, queue.Resource)),
		ReceiptHandle: &message.ReceiptHandle, VisibilityTimeout: int32(h.env.Timers.Visibility.Seconds()),
	})
	return err
}

// holdTimeout keeps a VPC with no route to SQS from using up the launcher's time.
const holdTimeout = 5 * time.Second

// An attempt is one task, and what this launcher has so far learned of its Job.
type attempt struct {
	*Handler
	task pipeline.Task
	log  *slog.Logger

	admission       *run.Admission
	created, staged bool
	pod             deployment.PodUID
	since           time.Time
	// seen selects the Job's pods, from the version at which the last look saw them. It is nil if that look failed.
	seen *metav1.ListOptions
	// waiting is the last reason that the pod gave for not running, and pullFailing since when that was its image.
	waiting     string
	pullFailing time.Time
}

func (h *Handler) launch(ctx context.Context, body string) error {
	task, err := pipeline.ParseTask(body)
	if err != nil {
		return err
	}
	a := &attempt{Handler: h, task: task, log: h.env.For(task.Batch.Origin, task.Batch.Batch).With("job", jobName(task))}
	if err := a.run(ctx); errors.Is(err, errAbandoned) {
		a.log.Info("nobody waits for this task")
		a.deleteJob(ctx)
	} else if err != nil {
		return fmt.Errorf("run %s: %w", task.Batch.Batch, err)
	}
	return nil
}

var errAbandoned = errors.New("the task's token is dead")

func (a *attempt) run(ctx context.Context) error {
	if !a.awaited(ctx) {
		return errAbandoned
	}
	outcome, ref, err := pipeline.Find[pipeline.Outcome](ctx, a.work, a.key(pipeline.OutcomeFile))
	if errors.Is(err, store.ErrNotFound) {
		if outcome, err = a.supervise(ctx); err == nil {
			outcome.Schema, outcome.Attempt = pipeline.OutcomeSchema, a.task.Attempt()
			outcome, ref, err = pipeline.Settle(ctx, a.work, a.key(pipeline.OutcomeFile), outcome)
		}
	}
	if err != nil {
		return err
	}
	return a.answer(ctx, outcome, ref)
}

func (a *attempt) key(name string) string {
	return path.Join(deployment.AttemptDir(a.task.Batch.Tenant, a.task.Batch.Batch), strconv.Itoa(a.task.Attempt()), name)
}

func (a *attempt) awaited(ctx context.Context) bool {
	_, err := a.states.SendTaskHeartbeat(ctx, &sfn.SendTaskHeartbeatInput{TaskToken: &a.task.Token})
	if err != nil && !pipeline.TokenDead(err) {
		a.log.Warn("the heartbeat failed", "error", err)
	}
	return !pipeline.TokenDead(err)
}

// supervise steps until the Job has an outcome. A step that fails is simply taken again, since handing the
// message back would cost its whole visibility timeout. It gives up in time to say why.
func (a *attempt) supervise(ctx context.Context) (*pipeline.Outcome, error) {
	patience := (a.env.Timers.Job + a.env.Timers.Launch) / 2
	stepCtx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	trouble, beat := "", time.Now()
	for {
		outcome, err := a.step(stepCtx)
		if outcome != nil {
			return outcome, nil
		}
		if err != nil && stepCtx.Err() == nil {
			trouble, a.seen = err.Error(), nil
			a.log.Warn("a step failed, and will be taken again", "error", err)
		}
		a.rest(stepCtx)
		if stepCtx.Err() != nil {
			return failure("the Job had no outcome after %s: %s", patience, cmp.Or(trouble, a.waiting, "it was still running")), ctx.Err()
		}
		if time.Since(beat) >= a.quiet {
			if beat = time.Now(); !a.awaited(ctx) {
				return nil, errAbandoned
			}
		}
	}
}

func (a *attempt) answer(ctx context.Context, outcome *pipeline.Outcome, ref pipeline.Ref) (err error) {
	if outcome.Failure != "" {
		a.env.Emit(a.log, "the Job failed", deployment.Metrics{deployment.JobsFailed: 1}, "cause", outcome.Failure)
		a.deleteJob(ctx) // it may still hold a place, or be about to start
		_, err = a.states.SendTaskFailure(ctx, &sfn.SendTaskFailureInput{
			TaskToken: &a.task.Token, Error: new(pipeline.JobFailed), Cause: &outcome.Failure,
		})
	} else {
		a.log.Info("the Job finished", "cases", len(outcome.Claims))
		worked := pipeline.Worked{Batch: a.task.Batch, Outcome: ref}
		for i := range outcome.Claims {
			worked.Cases = append(worked.Cases, i)
		}
		output, _ := json.Marshal(worked) // it was decoded from JSON
		_, err = a.states.SendTaskSuccess(ctx, &sfn.SendTaskSuccessInput{TaskToken: &a.task.Token, Output: new(string(output))})
	}
	if pipeline.TokenDead(err) {
		return errAbandoned
	}
	return err
}
