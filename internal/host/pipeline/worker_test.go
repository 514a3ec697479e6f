package pipeline_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/pipeline/worker"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/awstest"
)

func (r *rig) stagedWorker() *worker.Worker {
	_, a := r.admission(r.submit(localtest.Workstations(), "case.yaml", run.Options{}))
	return r.worker(a)
}

func TestEachCheckOfThePodCanFailAndStopsItBeforeAnySource(t *testing.T) {
	reply := func(operation string, reply awstest.Reply) func(*rig, *worker.Worker) {
		return func(r *rig, _ *worker.Worker) { r.aws.Always(operation, reply) }
	}
	for id, breakIt := range map[evidence.ID]func(*rig, *worker.Worker){
		evidence.AWSCredentials:     func(r *rig, w *worker.Worker) { w.AWS = r.aws.Config },
		evidence.AWSRole:            reply("GetCallerIdentity", identity("worker-admin")),
		evidence.AWSNoModelKey:      func(_ *rig, w *worker.Worker) { w.Environ = []string{"AWS_BEARER_TOKEN_BEDROCK=x"} },
		evidence.AWSReadDenied:      reply("GET /work/work/pod-1-canary/out", awstest.S3Error(403, "ExpiredToken")),
		evidence.AWSOverwriteDenied: reply("PUT /work/work/pod-1-canary/out", awstest.Reply{}),
		evidence.AWSDeleteDenied:    reply("DELETE /work/work/pod-1-canary", awstest.Reply{}),
		evidence.AWSReadBack:        reply("GET /work/work/pod-1/out/canary", awstest.OK("changed")),
		evidence.GuestProven:        func(_ *rig, w *worker.Worker) { w.NoVM, w.Root = false, fstest.MapFS{} },
	} {
		r := newRig(t)
		w := r.stagedWorker()
		breakIt(r, w)
		cause := r.claims(w)[0].Evidence.Error
		if cause == nil || !strings.HasPrefix(cause.Message, "check "+string(id)) || len(r.aws.Calls("GET /work/work/pod-1/in/sources")) > 0 {
			t.Errorf("%s: %v", id, cause)
		}
		for _, call := range r.aws.Calls("DELETE") {
			if !strings.HasSuffix(call.Operation, "/"+pipeline.CanaryFile) {
				t.Errorf("a probe tried %s", call.Operation)
			}
		}
	}
}

func TestARefusalCountsOnlyBesideItsControl(t *testing.T) {
	r := newRig(t)
	w := r.stagedWorker()
	r.aws.Always("GET /work/work/pod-1/in/canary", awstest.S3Error(403, "AccessDenied"))
	if cause := r.claims(w)[0].Evidence.Error; cause == nil || !strings.Contains(cause.Message, "its own input reads") {
		t.Error(cause)
	}
}

func TestAPodThatCannotGiveEvidenceSaysWhy(t *testing.T) {
	for want, arrange := range map[string]func(*rig, *worker.Worker){
		"started twice":  func(r *rig, w *worker.Worker) { r.claims(w) },
		"no inputs came": func(_ *rig, w *worker.Worker) { w.Pod, w.Timers.Worker = "twin", 50*time.Millisecond },
		"the worker's error holds one of the run's keys": func(r *rig, _ *worker.Worker) {
			r.aws.Always("PUT /work/"+thePod.Out()+"/claims", awstest.S3Error(400, "the-pod-secret"))
		},
		"left holds one of the run's keys": func(_ *rig, w *worker.Worker) {
			w.Scratch = fstest.MapFS{"left": {Data: []byte("the-pod-secret")}}
		},
	} {
		r := newRig(t)
		w := r.stagedWorker()
		arrange(r, w)
		if err := w.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func tabulation(cases int) localtest.Files {
	table := "case,supplier,price\n"
	for i := range cases {
		table += fmt.Sprintf("c%d,elm,1000\nc%[1]d,oak,1100\n", i)
	}
	return localtest.Files{"bids.csv": table}
}

func TestATabulationOfTooManyCasesIsInvalid(t *testing.T) {
	r := newRig(t)
	cases := r.cases(r.submit(tabulation(deployment.MaxCases+1), "bids.csv", run.Options{}), nil)
	r.wantStatus(r.finish(cases[0]).RunID, "bids invalid bids.csv holds 1001 cases")
}

func TestAListOfCasesMustFollowFromTheAdmission(t *testing.T) {
	r := newRig(t)
	_, bare := r.admission(r.submit(tabulation(2), "bids.csv", run.Options{}))
	_, single := r.admission(r.submit(localtest.Workstations(), "case.yaml", run.Options{}))
	entry := func(a *run.Admission, caseID string) pipeline.Entry {
		return pipeline.Entry{RunID: run.DeriveID(string(a.Batch), caseID), CaseID: caseID}
	}
	for name, c := range map[string]struct {
		admission *run.Admission
		runs      []pipeline.Entry
	}{
		"a case twice":                 {bare, []pipeline.Entry{entry(bare, "c0"), entry(bare, "c0")}},
		"another batch's run":          {bare, []pipeline.Entry{entry(single, "c0")}},
		"a second case of a case file": {single, []pipeline.Entry{{RunID: single.Batch, CaseID: "rfp-001"}, entry(single, "c0")}},
		"a case file renamed":          {single, []pipeline.Entry{{RunID: single.Batch, CaseID: "other"}}},
	} {
		if (pipeline.Listing{Schema: pipeline.ListingSchema, Runs: c.runs}).Check(c.admission) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}
