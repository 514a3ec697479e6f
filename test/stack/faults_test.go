//go:build stack

package stack_test

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// invocations returns the finished calls of a function for one tenant.
func invocations(n *harness.Tenant, function deployment.Part) []*harness.Call {
	return stack.Calls(func(c *harness.Call) bool { return n.Invocation(c, function) })
}

func wantPods(t *testing.T, n *harness.Tenant, want int) {
	t.Helper()
	if got := len(stack.Pods.Of(n.Name)); got != want {
		t.Errorf("there were %d pods, want %d", got, want)
	}
}

func TestADuplicateEventStartsNothing(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "duplicate")
	upload := n.Drop("rfp")
	message := func(c *harness.Call) events.SQSMessage {
		batch := harness.Decode[events.SQSEvent](t, c.Body).Records
		return batch[slices.IndexFunc(batch, func(m events.SQSMessage) bool { return strings.Contains(m.Body, upload.Key) })]
	}
	// StartExecution answers a repeat in one way while the execution runs, and in another after it.
	for round := 1; round <= 2; round++ {
		harness.Await(t, "intake", func() bool { return len(invocations(n, deployment.Intake)) >= round })
		harness.Must(sqs.NewFromConfig(stack.Admin).SendMessage(t.Context(), &sqs.SendMessageInput{
			QueueUrl: stack.QueueURL(deployment.IntakeQueue), MessageBody: new(message(invocations(n, deployment.Intake)[0]).Body),
		}))(t)
		n.Outcome(upload).Recommends(t, "northstar")
	}
	harness.Await(t, "the last duplicate", func() bool { return len(invocations(n, deployment.Intake)) >= 3 })
	for _, c := range invocations(n, deployment.Intake) {
		if id := message(c).MessageId; strings.Contains(c.Reply.Body.String(), id) {
			t.Errorf("intake handed message %s back", id)
		}
	}
	if started := n.Executions(); len(started) != 1 || len(n.Results()) != 1 {
		t.Errorf("got the executions %v and the results %v, want one of each", started, n.Results())
	}
	wantPods(t, n, 1)
}

// pause holds the first call that matches, after its server has answered, until resume is called.
func pause(t *testing.T, match func(*harness.Call) bool) (await func() *harness.Call, resume func()) {
	var held atomic.Pointer[harness.Call]
	resumed, resume := context.WithCancel(t.Context())
	stack.Intercept(t, func(c *harness.Call, send func(context.Context)) {
		if match(c) {
			if send(c.Request.Context()); held.CompareAndSwap(nil, c) {
				<-resumed.Done()
			}
		}
	})
	return func() *harness.Call {
		harness.Await(t, "the call to hold", func() bool { return held.Load() != nil })
		return held.Load()
	}, resume
}

// This runs alone, since admit has to be called within source_wait of the upload.
func TestACaseWaitsForItsProposals(t *testing.T) {
	n := stack.Tenant(t, "early")
	admitted, resume := pause(t, func(c *harness.Call) bool { return n.Invocation(c, deployment.Admit) })
	upload := n.PutExample("rfp", "case.yaml")
	if got := harness.Decode[pipeline.Admitted](t, admitted().Reply.Body.Bytes()); got.Next != pipeline.NextWait {
		t.Fatalf("admit answered %+v", got)
	}
	n.PutExample("rfp", harness.Proposals()...)
	resume()
	n.Outcome(upload).Recommends(t, "northstar")
}

func TestAProposalThatNeverArrivesIsNamed(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "missing")
	n.Outcome(n.PutExample("rfp", "northstar.json", "cedar.json", "case.yaml")).Failed(t, run.InvalidInput, "harbor.json")
	wantPods(t, n, 0)
}

func TestAnInvalidCaseIsNotRetried(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "invalid")
	mistyped := bytes.Replace(harness.Example(t, "case.yaml"), []byte("budget:"), []byte("budgit:"), 1)
	n.Outcome(n.Put("rfp", "case.yaml", mistyped)).Failed(t, run.InvalidInput, "budgit")
	if got := len(invocations(n, deployment.Admit)); got != 1 {
		t.Errorf("admit ran %d times", got)
	}
}

func TestAProposalReplacedMidRunChangesNothing(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "replaced")
	admitted, resume := pause(t, func(c *harness.Call) bool { return n.Invocation(c, deployment.Admit) })
	upload, original := n.Drop("rfp"), harness.Example(t, "cedar.json")
	admitted()
	winning := bytes.Replace(original, []byte("130000"), []byte("100000"), 1)
	n.Put("rfp", "cedar.json", winning)
	resume()
	o := n.Outcome(upload).Recommends(t, "northstar")
	if !bytes.Contains(o.Files[run.AdmissionFile], []byte(store.Digest(original))) {
		t.Errorf("the report does not pin the proposal that was admitted:\n%s", o.Files[run.AdmissionFile])
	}
	// The control: admitted afresh, the replacement wins.
	n.Outcome(n.PutExample("rfp", "case.yaml")).Recommends(t, "cedar")
}

// killWorkers kills a tenant's first few workers, each when it has made all its calls and has yet to write its claim.
func killWorkers(t *testing.T, n *harness.Tenant, count int32) {
	var killed atomic.Int32
	stack.Intercept(t, func(c *harness.Call, _ func(context.Context)) {
		if n.Claiming(c) && killed.Add(1) <= count {
			if err := stack.KillWorker(t.Context(), c.By.Pod); err != nil {
				t.Error(err)
			}
			<-c.Request.Context().Done()
			c.Answer(http.StatusBadGateway, "")
		}
	})
}

func TestAKilledPodIsTriedAgain(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "killed-once")
	killWorkers(t, n, 1)
	o := n.Outcome(n.Drop("rfp")).Recommends(t, "northstar")
	if o.Evidence.Attempt != 2 || len(o.Evidence.EarlierCalls) == 0 {
		t.Errorf("the report is of attempt %d, with the earlier calls %v", o.Evidence.Attempt, o.Evidence.EarlierCalls)
	}
}

func TestAPodThatCannotFinishGivesItsCause(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]struct {
		cause string
		edit  func(*corev1.PodSpec)
	}{
		"killed": {cause: "status 137"},
		// containerd does not always say OOMKilled, and the cause speaks of memory either way.
		"out-of-memory": {"of memory", func(pod *corev1.PodSpec) {
			little := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("8Mi")}
			pod.Containers[0].Resources = corev1.ResourceRequirements{Limits: little, Requests: little}
		}},
		"no-image": {"could not be pulled", func(pod *corev1.PodSpec) { pod.InitContainers[0].Image = harness.MissingImage }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := stack.Tenant(t, name)
			if fault.edit != nil {
				stack.EditPods(t, n.Name, fault.edit)
			} else {
				killWorkers(t, n, pipeline.Tries)
			}
			n.Outcome(n.Drop("rfp")).Failed(t, run.Infrastructure, fault.cause)
			wantPods(t, n, pipeline.Tries)
		})
	}
}

func TestTheNextLauncherAdoptsAKilledOnesJob(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "launcher")
	var launchers atomic.Int32
	first, kill := context.WithCancel(t.Context())
	defer kill()
	stack.Intercept(t, func(c *harness.Call, send func(context.Context)) {
		if n.Invocation(c, deployment.Launch) && launchers.Add(1) == 1 {
			send(first)
		}
	})
	working, resume := pause(t, n.Claiming)
	upload := n.Drop("rfp")
	working()
	kill()
	harness.Await(t, "the second launcher", func() bool { return launchers.Load() == 2 })
	resume()
	if o := n.Outcome(upload).Recommends(t, "northstar"); o.Evidence.Attempt != 1 {
		t.Errorf("the report is of attempt %d", o.Evidence.Attempt)
	}
	wantPods(t, n, 1)
}

func TestADeadLetterIsARecordedFailure(t *testing.T) {
	t.Parallel()
	t.Run("work", func(t *testing.T) {
		t.Parallel()
		n := stack.Tenant(t, "dead-task")
		stack.Intercept(t, func(c *harness.Call, _ func(context.Context)) {
			if n.Invocation(c, deployment.Launch) {
				c.Crash()
			}
		})
		n.Outcome(n.Drop("rfp")).Failed(t, run.Infrastructure, pipeline.DeadLettered)
		if got := len(invocations(n, deployment.Launch)); got != deployment.MaxReceives {
			t.Errorf("the task was delivered %d times", got)
		}
	})
	t.Run("intake", func(t *testing.T) {
		t.Parallel()
		n := stack.Tenant(t, "dead-event")
		stack.Intercept(t, func(c *harness.Call, _ func(context.Context)) {
			if c.Action == "states:StartExecution" && bytes.Contains(c.Body, []byte(n.Name)) {
				c.Answer(http.StatusBadRequest, `{"__type":"ExecutionLimitExceeded"}`)
			}
		})
		n.Result(n.Drop("rfp").Batch()).Failed(t, run.Infrastructure, "dead")
	})
}

// The first Publish dies before it commits, and the second after it has done everything.
func TestARepeatedPublishLeavesOneReport(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "repeated")
	var tries atomic.Int32
	var once sync.Once
	first, kill := context.WithCancel(t.Context())
	defer kill()
	stack.Intercept(t, func(c *harness.Call, send func(context.Context)) {
		if c.Action == "s3:PutObject" && strings.Contains(c.Resource, "/repeated/") && strings.HasSuffix(c.Resource, run.AttestationFile) {
			once.Do(func() {
				kill()
				c.Answer(http.StatusBadGateway, "")
			})
		} else if n.Invocation(c, deployment.Publish) {
			switch tries.Add(1) {
			case 1:
				send(first)
			case 2:
				send(t.Context())
				c.Crash()
			}
		}
	})
	verify(t, n.Outcome(n.Drop("rfp")).Recommends(t, "northstar"))
	if got := tries.Load(); got != 3 {
		t.Errorf("publish ran %d times", got)
	}
}
