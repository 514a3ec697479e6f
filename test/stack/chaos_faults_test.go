//go:build stack

package stack_test

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// A fault strikes some of the calls that are about one case.
type fault struct {
	// Two faults with one target could together use up its retries, so no case gets both.
	target string
	name   string
	aim    func(*harness.Call) bool
	strike func(blow)
	// It lets fewer than spread of those calls pass, and then strikes up to most in a row, or all if most is 0.
	spread, most int
}

// A blow is one call that a fault has picked. Its share is seeded, and between 0 and 1.
type blow struct {
	*harness.Call
	t     *testing.T
	send  func(context.Context)
	share float64
}

// passingFaults must still leave a report.
func passingFaults() []fault {
	tasks := invoking(deployment.Admit, deployment.Correlate, deployment.Gates, deployment.Publish)
	return []fault{
		{"queue", "an event is delivered twice at once", invoking(deployment.Intake), twiceAtOnce, 1, 1},
		{"queue", "a task is delivered twice at once", invoking(deployment.Launch), twiceAtOnce, 1, 1},
		{"queue", "a task is delivered again afterwards", invoking(deployment.Launch), again, 1, 1},
		{"task", "a function runs twice at once", tasks, twiceAtOnce, 4, 4},
		{"queue", "a message is late", invoking(deployment.Intake, deployment.Launch), late, 2, 2},
		{"S3", "S3 refuses a function", byFunction("s3:"), refuse, 30, 4},
		{"S3", "S3 loses its answer to a function", byFunction("s3:PutObject"), loseAnswer, 20, 4},
		{"pod", "S3 refuses a pod", byPod("s3:"), refuse, 16, 4},
		{"pod", "S3 loses its answer to a pod", byPod("s3:PutObject"), loseAnswer, 6, 4},
		{"S3", "S3 loses its answer about a report's file", writing("/runs/"), loseAnswer, 8, 4},
		{"S3", "S3 cuts a download short", reading("/sources/"), cutShort, 9, 2},
		{"gateway", "DynamoDB throttles", calling("dynamodb:"), throttle, 8, 2},
		{"gateway", "DynamoDB loses its answer to the gateway", calling("dynamodb:PutItem"), loseAnswer, 4, 2},
		{"queue", "Step Functions throttles intake", calling("states:StartExecution"), throttle, 1, 2},
		{"queue", "the launcher's callback loses its answer", byFunction("states:SendTaskSuccess"), loseAnswer, 1, 1},
		{"task", "Lambda throttles", tasks, throttle, 4, 2},
		{"queue", "SQS throttles the task", calling("sqs:SendMessage"), throttle, 1, 2},
		{"task", "a function is killed", tasks, killAfter(150 * time.Millisecond), 4, 2},
		{"queue", "a launcher is killed", invoking(deployment.Launch), killAfter(3 * time.Second), 1, 1},
		{"pod", "a pod is killed", byPod("s3:"), killPod, 16, 1},
		{"pod", "a pod is killed after its draft", writing("/claims/"), killPod, 1, 1},
		{"supplier", "the supplier API answers 500", calling("supplier:"), refuse, 3, 2},
		{"supplier", "the supplier API takes a draft and answers 500", calling("supplier:POST"), loseAnswer, 1, 2},
		{"supplier", "the supplier API hangs", calling("supplier:"), hang, 3, 1},
	}
}

// A doom is a fault that never stops once it has begun. It must leave a recorded failure that gives its cause.
type doom struct {
	fault
	cause string
}

func dooms() []doom {
	lasting := func(name string, aim func(*harness.Call) bool, strike func(blow), spread int) fault {
		return fault{name: name, aim: aim, strike: strike, spread: spread}
	}
	return []doom{
		{lasting("the supplier API hangs on every draft", calling("supplier:POST"), hang, 1), string(evidence.SupplierDraft)},
		{lasting("the supplier API stays down", calling("supplier:"), refuse, 3), "answered 500"},
		{lasting("S3 stops taking the report", writing("/runs/"), deny, 8), "AllAccessDisabled"},
		{lasting("every pod is killed", byPod("s3:PutObject"), killPod, 6), "status 137"},
		{lasting("every launcher dies", invoking(deployment.Launch), func(b blow) { b.Crash() }, 1), pipeline.DeadLettered},
	}
}

func invoking(functions ...deployment.Part) func(*harness.Call) bool {
	return func(c *harness.Call) bool {
		return slices.ContainsFunc(functions, func(f deployment.Part) bool { return c.Invokes(f, "") })
	}
}

func calling(action string) func(*harness.Call) bool {
	return func(c *harness.Call) bool { return strings.HasPrefix(c.Action, action) }
}

func reading(folder string) func(*harness.Call) bool {
	return func(c *harness.Call) bool { return c.Action == "s3:GetObject" && strings.Contains(c.Resource, folder) }
}

func writing(folder string) func(*harness.Call) bool {
	return func(c *harness.Call) bool { return c.Action == "s3:PutObject" && strings.Contains(c.Resource, folder) }
}

func byFunction(action string) func(*harness.Call) bool {
	return func(c *harness.Call) bool { return calling(action)(c) && c.By != nil && c.By.Pod == "" }
}

func byPod(action string) func(*harness.Call) bool {
	return func(c *harness.Call) bool { return calling(action)(c) && c.By != nil && c.By.Pod != "" }
}

func twiceAtOnce(b blow) {
	var twin sync.WaitGroup
	twin.Go(func() { stack.Invoke(b.Request.Context(), b.Resource, bytes.Clone(b.Body)) })
	b.send(b.Request.Context())
	twin.Wait()
}

func again(b blow) {
	b.send(b.Request.Context())
	b.send(b.Request.Context())
}

func late(b blow) { time.Sleep(b.of(3 * time.Second)) }

func refuse(b blow) {
	if b.share < 0.5 && calling("s3:")(b.Call) {
		b.Answer(http.StatusServiceUnavailable, "<Error><Code>SlowDown</Code></Error>")
	} else {
		b.Answer(http.StatusInternalServerError, "")
	}
}

// deny is an error that no SDK retries, so that the test does not wait out every pause.
func deny(b blow) { b.Answer(http.StatusForbidden, "<Error><Code>AllAccessDisabled</Code></Error>") }

func loseAnswer(b blow) {
	b.send(b.Request.Context())
	refuse(b)
}

func cutShort(b blow) {
	b.send(b.Request.Context())
	b.Reply.Body.Truncate(int(b.share * float64(b.Reply.Body.Len())))
}

func throttle(b blow) {
	b.Answer(http.StatusTooManyRequests, `{"message":"Rate Exceeded."}`)
	b.Reply.Header().Set("X-Amzn-Requestid", "throttled") // moto needs one
	b.Reply.Header().Set("X-Amzn-Errortype", "TooManyRequestsException")
}

// killAfter takes its answer from a function that has finished by then.
func killAfter(most time.Duration) func(blow) {
	return func(b blow) {
		ctx, kill := context.WithTimeout(b.Request.Context(), b.of(most))
		defer kill()
		b.send(ctx)
		b.Crash()
	}
}

func killPod(b blow) {
	if err := stack.KillWorker(b.Request.Context(), b.By.Pod); err != nil {
		b.t.Errorf("pod %s was not killed: %v", b.By.Pod, err)
	} else {
		<-b.Request.Context().Done()
	}
	b.Answer(http.StatusBadGateway, "")
}

// hang outlasts the caller. The server has seen the request in half of the blows.
func hang(b blow) {
	if b.share < 0.5 {
		b.send(b.Request.Context())
	}
	<-b.Request.Context().Done()
	b.Answer(http.StatusGatewayTimeout, "")
}

func (b blow) of(d time.Duration) time.Duration { return time.Duration(b.share * float64(d)) }
