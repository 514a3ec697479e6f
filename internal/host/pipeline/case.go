package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

const judgementSchema = "bidproof/verdict/1"

// A judgement ties a verdict to the bytes that it was reached on.
type judgement struct {
	Schema    string      `json:"schema"`
	Admission string      `json:"admission_sha256"`
	Claim     string      `json:"claim_sha256"`
	Verdict   run.Verdict `json:"verdict"`
}

// A File is an open Case: the documents that correlate, gates and publish all work from.
type File struct {
	Case
	Admission *run.Admission
	Outcome   *Outcome
	Claim     *run.Claim

	work   *s3.Store
	pinned PinnedClaim
}

// Open loads the bytes that the launcher recorded. Where they are not a claim about this very run and
// attempt, the file gets a claim that says so, and the run ends as a recorded failure.
func (c Case) Open(ctx context.Context, work *s3.Store) (f *File, err error) {
	f = &File{Case: c, work: work}
	if f.Admission, err = Load[run.Admission](ctx, work, c.Batch.Admission); err != nil {
		return nil, err
	}
	if f.Outcome, err = Load[Outcome](ctx, work, c.Outcome); err != nil {
		return nil, err
	}
	if c.Index < 0 || c.Index >= len(f.Outcome.Claims) {
		return nil, fmt.Errorf("%s has no claim %d", c.Outcome.Key, c.Index)
	}
	f.pinned = f.Outcome.Claims[c.Index]

	f.Claim, err = Load[run.Claim](ctx, work, f.pinned.Ref)
	switch {
	case errors.Is(err, errAltered), errors.Is(err, ErrMalformed):
		// The decoder's words are left out: they may quote the pod's, which nothing has scanned for a key.
		f.refuse("%s is not the well-formed claim that the launcher recorded", f.pinned.Key)
	case err != nil:
		return nil, err
	case (Entry{f.Claim.Evidence.RunID, f.Claim.Evidence.CaseID}) != f.pinned.Entry || f.Claim.Evidence.Attempt != f.Outcome.Attempt:
		f.refuse("%s is about another run, case or attempt", f.pinned.Key)
	}
	return f, nil
}

func (f *File) refuse(format string, args ...any) {
	f.Claim = f.pinned.Failed(f.Outcome.Attempt, run.Errorf(run.GateFailed, format, args...))
}

// Failed returns the claim of a run that has nothing to show but its cause.
func (e Entry) Failed(attempt int, cause *run.Error) *run.Claim {
	return &run.Claim{Evidence: run.Evidence{Schema: run.EvidenceSchema, RunID: e.RunID, CaseID: e.CaseID, Attempt: attempt, Error: cause}}
}

// RunID returns the run that f is about.
func (f *File) RunID() run.ID { return f.pinned.RunID }

// VerdictOf returns the verdict that the state refers to, provided that it is that stage's, on these bytes.
func (f *File) VerdictOf(ctx context.Context, stage deployment.Part) (run.Verdict, error) {
	if path.Dir(f.Verdict.Key) != path.Dir(deployment.VerdictKey(stage, f.Batch.Tenant, f.RunID(), "")) {
		return run.Verdict{}, fmt.Errorf("run %s has no verdict of %s", f.RunID(), stage)
	}
	j, err := Load[judgement](ctx, f.work, f.Verdict)
	if err != nil {
		return run.Verdict{}, err
	}
	if j.Claim != f.pinned.SHA256 || j.Admission != f.Batch.Admission.SHA256 {
		return run.Verdict{}, fmt.Errorf("the verdict of %s on run %s is about other evidence", stage, f.RunID())
	}
	return j.Verdict, nil
}

// Judge stores a stage's verdict, and returns the state for the next stage. One that differs from an earlier verdict
// only in its time gives way to it: that time is in the report, of which a Publish may have written a part.
func (f *File) Judge(ctx context.Context, stage deployment.Part, verdict run.Verdict) (Case, error) {
	j := judgement{judgementSchema, f.Batch.Admission.SHA256, f.pinned.SHA256, verdict}
	timeless := j
	timeless.Verdict.Finished = time.Time{}
	data, err := json.Marshal(timeless)
	if err != nil {
		return Case{}, err
	}
	next := f.Case
	_, next.Verdict, err = Settle(ctx, f.work, deployment.VerdictKey(stage, f.Batch.Tenant, f.RunID(), store.Digest(data)), &j)
	return next, err
}
