package pipeline_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/awstest"
)

const noCause = `"error":null,"cause":null`

func (r *rig) ended(e pipeline.Execution, status, errorAndCause string) {
	r.Helper()
	if !r.record(awstest.ExecutionEnded(e.ID, e.Name, status, e.StartTime, string(e.Input), errorAndCause)) {
		r.Fatalf("the event went back to its queue:\n%s", &r.log)
	}
}

func TestAnExecutionThatEndsEarlyIsRecordedUnderItsRunID(t *testing.T) {
	for _, c := range []struct{ status, members, want string }{
		{"FAILED", `"error":"JobFailed","cause":"it ran out of memory"`, "rfp-001 failed the execution ended as FAILED: JobFailed: it ran out of memory (once that is mended, redrive arn:mine)"},
		{"FAILED", `"error":"InfrastructureError","cause":"{\"errorMessage\":\"S3 is down\"}"`, "InfrastructureError: S3 is down ("},
		{"FAILED", `"error":"States.Timeout","cause":null`, "no launcher answered"},
		{"TIMED_OUT", noCause, "ended as TIMED_OUT"},
		{"ABORTED", noCause, "ended as ABORTED"},
		{"SUCCEEDED", noCause, "pending"},
	} {
		r := newRig(t)
		e := r.submit(localtest.Workstations(), "case.yaml", run.Options{})
		e.ID, e.Name = "arn:mine", "mine"
		batch, _ := r.admission(e)
		r.ended(e, c.status, c.members)
		r.ended(e, c.status, strings.ReplaceAll(c.members, "memory", "time")) // the first cause stays
		r.wantStatus(batch.Batch, c.want)
	}
}

func TestARedriveSupersedesFailuresAndLeavesReportsAlone(t *testing.T) {
	r := newRig(t)
	e := r.submit(tabulation(3), "bids.csv", run.Options{})
	batch, _ := r.admission(e)
	r.ended(e, "FAILED", noCause)
	r.wantStatus(batch.Batch, "bids failed")

	cases := r.cases(e, nil)
	r.finish(cases[1])
	before := len(r.aws.Calls("PUT /reports/"))
	r.ended(e, "ABORTED", noCause)
	r.wantStatus(batch.Batch, "c0 failed", "c1 recommended", "c2 failed")
	written := r.aws.Calls("PUT /reports/")[before:]
	if len(written) == 0 {
		t.Error("no write of the failures was seen")
	}
	for _, call := range written {
		if key := call.Operation; !strings.Contains(key, "/failures/") && !strings.Contains(key, "/batches/") && !strings.HasSuffix(key, ".failed.json") {
			t.Errorf("record's role does not allow %s", key)
		}
	}
	r.finish(cases[0])
	r.finish(cases[2])
	r.wantStatus(batch.Batch, "c0 recommended", "c1 recommended", "c2 recommended")
}

func TestADeadEventFailsTheRunThatSubmitNamed(t *testing.T) {
	r := newRig(t)
	upload := deployment.Upload{Key: folder + "case.json", Version: "v1"}
	r.record(awstest.ObjectCreated(upload.Key, upload.Version))
	r.wantStatus(upload.Batch(), "rfp failed no execution started")
	r.wantMetric(deployment.DeadLetters, upload.Batch())
	r.wantMetric(deployment.RunsFailed, upload.Batch())
}

func TestADeadTaskFailsItsWaitingState(t *testing.T) {
	task := encode(pipeline.Task{Token: "token", Batch: pipeline.Batch{Origin: run.Origin{Batch: run.NewID()}}})
	for reply, done := range map[awstest.Reply]bool{
		awstest.OK("{}"): true, awstest.JSONError("TaskTimedOut"): true, awstest.JSONError("ThrottlingException"): false,
	} {
		r := newRig(t)
		r.aws.Always("SendTaskFailure", reply)
		if r.record(task) != done || !strings.Contains(string(r.aws.Calls("SendTaskFailure")[0].Body), pipeline.DeadLettered) {
			t.Errorf("after %v: %s", reply, &r.log)
		}
	}
}

func TestADeadLetterOfNoRunIsLoggedAndDropped(t *testing.T) {
	r := newRig(t)
	if !r.record("garbage") || !strings.Contains(r.log.String(), `"body":"garbage"`) {
		t.Error(&r.log)
	}
}
