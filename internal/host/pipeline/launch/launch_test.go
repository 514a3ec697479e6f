package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/awstest"
)

var (
	running         = corev1.PodStatus{Phase: corev1.PodRunning}
	pastItsDeadline = []batchv1.JobCondition{{Type: batchv1.JobFailureTarget, Status: "True", Reason: "DeadlineExceeded"}}
)

func TestAPodGetsItsInputsAndItsClaimsArePinned(t *testing.T) {
	r := newRig(t)
	r.writeOutput(r.entry("A"), r.entry("B"))
	worked := r.succeeded()

	staged := r.aws.Calls("PUT /work/" + thePod.In())
	if len(staged) != 3 || path.Base(staged[2].Operation) != pipeline.ManifestFile {
		t.Errorf("want a canary, the source and then the manifest; got %s", staged)
	}
	for _, call := range r.aws.Calls("PUT") {
		if strings.Contains(string(call.Body), r.task.Token) {
			t.Errorf("%s holds the task token", call.Operation)
		}
	}
	outcome, err := pipeline.Load[pipeline.Outcome](t.Context(), r.work, worked.Outcome)
	r.must(err)
	if len(worked.Cases) != 2 || outcome.Claims[1].Version == "" {
		t.Fatalf("%+v, %+v", worked, outcome)
	}
	if claim, err := pipeline.Load[pipeline.Entry](t.Context(), r.work, outcome.Claims[1].Ref); err != nil || claim.CaseID != "B" {
		t.Errorf("%+v, %v", claim, err)
	}
}

func TestTheJobIsSandboxedAndHoldsNoToken(t *testing.T) {
	for _, noVM := range []bool{false, true} {
		r := newRig(t)
		r.env.NoVM, r.task.Execution.RedriveCount = noVM, 1
		r.answered()
		job := r.created[0]
		spec := job.Spec.Template.Spec
		if text, _ := json.Marshal(job); strings.Contains(string(text), r.task.Token) || !strings.HasSuffix(job.Name, "-3") ||
			*spec.RuntimeClassName != deployment.RuntimeClass || *spec.AutomountServiceAccountToken || *job.Spec.BackoffLimit != 0 {
			t.Errorf("%s", text)
		}
		if init := spec.InitContainers[0].SecurityContext; *init.Privileged == noVM || (*init.RunAsUser == 0) == noVM {
			t.Errorf("with NoVM %t the init step has %v", noVM, init)
		}
		env := map[string]string{}
		for _, v := range spec.InitContainers[0].Env {
			env[v.Name] = v.Value
		}
		if got, err := deployment.Load(deployment.Worker, func(name string) string { return env[name] }); err != nil || got.NoVM != noVM {
			t.Errorf("the pod reads its settings as %+v, %v", got, err)
		}
	}
}

func TestADeadTokenStopsTheLauncherAndItsJob(t *testing.T) {
	for _, code := range []string{"TaskTimedOut", "TaskDoesNotExist", "InvalidToken"} {
		for alive := range 2 {
			r := newRig(t)
			r.pods = func(int) []corev1.Pod { return pod(thePod, running) }
			r.aws.On("SendTaskHeartbeat", func(awstest.Call) awstest.Reply {
				if len(r.aws.Calls("SendTaskHeartbeat")) > alive {
					return awstest.JSONError(code)
				}
				return awstest.OK("{}")
			})
			if c := r.answered(); c != (callback{}) || len(r.created) != alive {
				t.Errorf("%s: %d Jobs and the callback %+v", code, len(r.created), c)
			}
			if len(r.deletions) != 1 || *r.deletions[0].PropagationPolicy != metav1.DeletePropagationBackground {
				t.Errorf("%s: deletions %v", code, r.deletions)
			}
		}
	}
}

func TestAPodThatMustProveItsVMAvoidsGraviton(t *testing.T) {
	for noVM, want := range map[bool]string{false: "amd64", true: ""} {
		r := newRig(t)
		r.env.NoVM = noVM
		r.answered()
		if got := r.created[0].Spec.Template.Spec.NodeSelector["kubernetes.io/arch"]; got != want {
			t.Errorf("with NoVM %t the pod asks for %q", noVM, got)
		}
	}
}

func TestALauncherHoldsItsMessageForTheVisibilityTimer(t *testing.T) {
	r := newRig(t)
	r.aws.Always("ChangeMessageVisibility", awstest.JSONError("AccessDeniedException")) // which must not cost the run
	r.writeOutput(r.entry("A"))
	r.succeeded()
	type hold struct {
		QueueURL, ReceiptHandle string
		VisibilityTimeout       int
	}
	var got hold
	for _, call := range r.aws.Calls("ChangeMessageVisibility") {
		r.must(json.Unmarshal(call.Body, &got))
	}
	if got != (hold{"https://sqs.us-east-1.amazonaws.com/123456789012/bidproof-work.fifo", "receipt", 16 * 60}) {
		t.Errorf("%+v", got)
	}
}

func TestAThrottledHeartbeatIsNotADeadToken(t *testing.T) {
	r := newRig(t)
	r.aws.Always("SendTaskHeartbeat", awstest.JSONError("ThrottlingException"))
	r.writeOutput(r.entry("A"))
	r.succeeded()
}

func TestOnlyAlreadyExistsIsAdopted(t *testing.T) {
	jobs, why := batchv1.Resource("jobs"), errors.New("exceeded quota")
	for name, c := range map[string]struct {
		refusal *apierrors.StatusError
		creates int
	}{
		"already exists":   {apierrors.NewAlreadyExists(jobs, "j"), 0},
		"a quota conflict": {apierrors.NewConflict(corev1.Resource("resourcequotas"), "q", why), 1},
		"a full quota":     {apierrors.NewForbidden(jobs, "j", why), 1},
	} {
		r := newRig(t)
		r.refusals = append(r.refusals, c.refusal)
		r.writeOutput(r.entry("A"))
		if r.succeeded(); len(r.created) != c.creates {
			t.Errorf("%s: created %d Jobs", name, len(r.created))
		}
	}
}

func TestTheNextLauncherCarriesOnWithTheSamePod(t *testing.T) {
	r := newRig(t)
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	r.pods = func(look int) []corev1.Pod {
		if look < 2 {
			return pod(thePod, running)
		}
		kill()
		return append(pod("twin", running), pod(thePod, corev1.PodStatus{Phase: corev1.PodSucceeded})...)
	}
	if r.deliver(ctx) {
		t.Fatal("a killed launcher finished its message")
	}
	r.writeOutput(r.entry("A"))
	if r.succeeded(); len(r.created) != 1 || len(r.deletions) != 0 || len(r.aws.Calls("PUT /work/work/twin")) != 0 {
		t.Errorf("%d Jobs, %d deletions, writes %s", len(r.created), len(r.deletions), r.aws.Calls("PUT /work/work/twin"))
	}
}

func TestARecordedOutcomeIsSentAgainWithoutTheCluster(t *testing.T) {
	r := newRig(t)
	r.writeOutput(r.entry("A"))
	r.aws.Always("SendTaskSuccess", awstest.JSONError("ServiceUnavailable"))
	if r.deliver(t.Context()) {
		t.Fatal("a lost callback finished its message")
	}
	r.aws.Always("SendTaskSuccess", awstest.OK("{}"))
	before := len(r.tokens)
	r.succeeded()
	if sent := r.aws.Calls("SendTaskSuccess"); len(r.tokens) != before || string(sent[0].Body) != string(sent[1].Body) {
		t.Errorf("%d more calls to the cluster; callbacks %s", len(r.tokens)-before, sent)
	}
}

func TestTheLauncherLooksAgainAsSoonAsThePodChanges(t *testing.T) {
	r := newRig(t)
	r.pause, r.quiet = time.Hour, time.Hour
	exited := running // the phase lags
	exited.ContainerStatuses = []corev1.ContainerStatus{{Name: deployment.WorkerContainer, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}}}
	r.pods = func(look int) []corev1.Pod {
		return [][]corev1.Pod{nil, pod(thePod, running), pod(thePod, exited)}[min(look-1, 2)]
	}
	var from []string
	r.watch = func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		from = append(from, req.URL.Query().Get("labelSelector")+" "+req.URL.Query().Get("resourceVersion"))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"type": "MODIFIED", "object": {"apiVersion": "v1", "kind": "Pod"}}`)
	}
	r.writeOutput(r.entry("A"))
	r.succeeded()
	if own := batchv1.ControllerUidLabel + "=job-1"; r.looks != 3 || !slices.Equal(from, []string{own + " 1", own + " 2"}) {
		t.Errorf("want 3 looks, with a watch from the version of each but the last; got %d, and %q", r.looks, from)
	}
}

func TestAWatchThatTellsOfNothingOnlyDelaysTheNextLook(t *testing.T) {
	for _, silence := range []http.HandlerFunc{
		http.NotFound,
		func(http.ResponseWriter, *http.Request) {},
		func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() },
	} {
		r := newRig(t)
		r.watch, r.pods = silence, runsThenVanishes
		r.writeOutput(r.entry("A"))
		r.succeeded()
	}
}

func TestNothingIsCollectedWhileTheWorkerLives(t *testing.T) {
	r := newRig(t)
	r.writeOutput(r.entry("A"))
	prepared := running
	prepared.InitContainerStatuses = []corev1.ContainerStatus{{Name: deployment.InitContainer, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}}}
	r.pods = func(look int) []corev1.Pod {
		if look < 3 {
			return pod(thePod, prepared)
		}
		return pod(thePod, corev1.PodStatus{Phase: corev1.PodFailed})
	}
	if c := r.answered(); c.Error != pipeline.JobFailed {
		t.Errorf("%+v", c)
	}
}

func TestWorkOutlivesItsPod(t *testing.T) {
	r := newRig(t)
	r.pods = runsThenVanishes
	r.writeOutput(r.entry("A"))
	r.succeeded()
}

func runsThenVanishes(look int) []corev1.Pod {
	if look > 1 {
		return nil
	}
	return pod(thePod, running)
}

func TestEachFailureNamesItsCause(t *testing.T) {
	container := func(phase corev1.PodPhase, state corev1.ContainerState) func(*rig) {
		return func(r *rig) {
			r.env.Timers.Pull = 5 * time.Millisecond
			r.pods = func(int) []corev1.Pod {
				return pod(thePod, corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: "worker", State: state}}})
			}
		}
	}
	deadline := func(pods ...corev1.Pod) func(*rig) {
		return func(r *rig) {
			r.pods = func(int) []corev1.Pod { return pods }
			r.status.Conditions = pastItsDeadline
		}
	}
	unschedulable := corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: "Insufficient cpu"}}}
	for want, arrange := range map[string]func(*rig){
		"(OOMKilled): it ran out of memory": container(corev1.PodFailed, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled", Message: "a log line"}}),
		"(Error): no credentials":           container(corev1.PodFailed, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error", Message: "no credentials\n"}}),
		"could not be pulled":               container(corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: "not found"}}),
		"could not start: CreateContainerError: no room": func(r *rig) { // the kubelet says why only between its tries
			r.pods = func(look int) []corev1.Pod {
				status := corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "True"}}}
				if look == 1 {
					status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CreateContainerError", Message: "no room"}}}}
				} else {
					r.status.Conditions = pastItsDeadline
				}
				return pod(thePod, status)
			}
		},
		"never had a pod":           deadline(),
		"no node: Insufficient":     deadline(pod(thePod, unschedulable)...),
		"the pod was deleted":       func(r *rig) { r.pods = runsThenVanishes },
		"without its list":          func(*rig) {},
		"not a Kubernetes quantity": func(r *rig) { r.env.Memory = "lots" },
		"names 0 cases":             func(r *rig) { r.writeOutput() },
		"this batch cannot have":    func(r *rig) { r.writeOutput(pipeline.Entry{RunID: run.NewID(), CaseID: "A"}) },
		"evidence is refused": func(r *rig) {
			r.writeOutput(r.entry("A"))
			r.aws.Always("GET /work/"+pipeline.ClaimKey(thePod, r.entry("A").RunID), awstest.S3Error(404, "NoSuchKey"))
		},
		"too large": func(r *rig) {
			r.must(r.work.Create(r.Context(), path.Join(thePod.Out(), pipeline.ManifestFile), make([]byte, maxListingBytes+1)))
		},
		"denied by policy": func(r *rig) {
			r.refusals = append(r.refusals, apierrors.NewForbidden(batchv1.Resource("jobs"), "j", errors.New("denied by policy")))
		},
		"had no outcome after": func(r *rig) {
			r.env.Timers.Job, r.env.Timers.Launch = 20*time.Millisecond, 40*time.Millisecond
			r.pods = func(int) []corev1.Pod { return nil }
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			arrange(r)
			if c := r.answered(); c.Error != pipeline.JobFailed || !strings.Contains(c.Cause, want) || len(r.deletions) != 1 {
				t.Errorf("%+v, after %d deletions", c, len(r.deletions))
			}
		})
	}
}
