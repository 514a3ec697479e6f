package finish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/publish"
)

const parallelFailures = 16

// Record gives a result to the runs that the state machine could not.
type Record struct {
	reporter
	states *sfn.Client
}

// NewRecord returns the record function.
func NewRecord(env pipeline.Env) *Record {
	return &Record{newReporter(env), sfn.NewFromConfig(env.AWS)}
}

// Handle answers messages of the ended queue and of the dead-letter queues.
func (r *Record) Handle(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
	return r.env.Consume(ctx, event, r.record), nil
}

func (r *Record) record(ctx context.Context, body string) error {
	var ended statusChange
	if json.Unmarshal([]byte(body), &ended) == nil && ended.Type == "Step Functions Execution Status Change" {
		return r.ended(ctx, ended)
	}
	dead := deployment.Metrics{deployment.DeadLetters: 1}
	if task, err := pipeline.ParseTask(body); err == nil {
		r.env.Emit(r.env.For(task.Batch.Origin, task.Batch.Batch), "a task is a dead letter", dead)
		// The execution then fails, and comes back here as an event.
		_, err := r.states.SendTaskFailure(ctx, &sfn.SendTaskFailureInput{
			TaskToken: &task.Token, Error: new(pipeline.DeadLettered), Cause: new(undelivered(deployment.Launch)),
		})
		if pipeline.TokenDead(err) {
			return nil
		}
		return err
	}
	if upload, at, err := pipeline.ParseUpload(body); err == nil && upload.Starts() {
		origin, _ := pipeline.OriginOf(upload, at) // a key that names no tenant still gets its result
		r.env.Emit(r.env.For(origin, origin.Batch), "an upload's event is a dead letter", dead, "key", upload.Key)
		return r.fail(ctx, origin, fmt.Sprintf("no execution started for %s: %s", upload.Key, undelivered(deployment.Intake)))
	}
	r.env.Emit(r.env.Log, "a dead letter belongs to no run", dead, "body", pipeline.Clip(body))
	return nil
}

func undelivered(consumer deployment.Part) string {
	return fmt.Sprintf("its message became a dead letter after %d deliveries; the log of the %s function says why", deployment.MaxReceives, consumer)
}

// A statusChange is the event of Step Functions. Its input is null where that was too large to include.
type statusChange struct {
	Type   string `json:"detail-type"`
	Detail struct {
		ARN       string `json:"executionArn"`
		Name      string `json:"name"`
		Status    string `json:"status"`
		StartDate int64  `json:"startDate"`
		Input     string `json:"input"`
		Error     string `json:"error"`
		Cause     string `json:"cause"`
	} `json:"detail"`
}

func (r *Record) ended(ctx context.Context, event statusChange) error {
	d := event.Detail
	if !slices.Contains(deployment.EndedStatuses(), d.Status) {
		return nil
	}
	// An unusable input is not why this execution ended, since Admit answers that with a result.
	_, origin, _ := pipeline.Execution{ID: d.ARN, Name: d.Name, StartTime: time.UnixMilli(d.StartDate), Input: []byte(d.Input)}.Origin()
	var function struct{ ErrorMessage string } // a function's error arrives as JSON
	if json.Unmarshal([]byte(d.Cause), &function) == nil {
		d.Cause = cmp.Or(function.ErrorMessage, d.Cause)
	}
	words := []string{"the execution ended as " + d.Status, d.Error, pipeline.Clip(d.Cause)}
	if d.Error == "States.Timeout" && d.Cause == "" {
		words = append(words, "no launcher answered before the state's timer ran out")
	}
	cause := strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), ": ")
	r.env.For(origin, origin.Batch).Warn("an execution ended early", "execution", d.ARN, "cause", cause)
	return r.fail(ctx, origin, fmt.Sprintf("%s (once that is mended, redrive %s)", cause, d.ARN))
}

// fail records the cause for each of a batch's runs that has no result.
func (r *Record) fail(ctx context.Context, origin run.Origin, cause string) error {
	listing, err := r.runsOf(ctx, origin)
	if err == nil {
		err = r.list(ctx, origin, listing)
	}
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFailures)
	for _, entry := range listing.Runs {
		group.Go(func() error {
			// A report is Publish's to complete and announce: this function may not write even its summary.
			if _, err := r.reports.Get(ctx, path.Join(origin.Tenant.RunDir(entry.RunID), run.AttestationFile)); !errors.Is(err, store.ErrNotFound) {
				return err
			}
			summary, err := publish.FailRun(ctx, r.reports, origin, entry.RunID, entry.CaseID, run.Errorf(run.Infrastructure, "%s", cause))
			if err != nil {
				return err
			}
			return r.announce(ctx, summary)
		})
	}
	return group.Wait()
}

// runsOf returns a batch's runs, as far as they came to be known.
func (r *Record) runsOf(ctx context.Context, origin run.Origin) (listing pipeline.Listing, err error) {
	keys, err := r.work.List(ctx, deployment.AttemptDir(origin.Tenant, origin.Batch))
	if err != nil {
		return listing, err
	}
	for _, key := range slices.DeleteFunc(keys, func(key string) bool { return path.Base(key) != pipeline.OutcomeFile }) {
		if outcome, _, err := pipeline.Find[pipeline.Outcome](ctx, r.work, key); err != nil {
			return listing, err
		} else if len(outcome.Claims) > 0 {
			return outcome.Listing(), nil
		}
	}
	only := pipeline.Entry{RunID: origin.Batch, CaseID: origin.Name()}
	admission, _, err := pipeline.Find[run.Admission](ctx, r.work, deployment.AdmissionKey(origin.Tenant, origin.Batch))
	if err == nil {
		only.CaseID = admission.Case.ID
	} else if !errors.Is(err, store.ErrNotFound) {
		return listing, err
	}
	return pipeline.Listing{Schema: pipeline.ListingSchema, Runs: []pipeline.Entry{only}}, nil
}
