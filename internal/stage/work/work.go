package work

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/gateway/recommendation"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/jsonstream"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/version"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/solver"
)

// A job is one case on its way to a claim.
type job struct {
	*Controller
	claim    run.Claim
	supplier *supplierapi.Session
	draft    []byte
}

// Work takes case i as far as it can go. A claim that fails keeps the evidence so far.
func (b *Batch) Work(ctx context.Context, i int) *run.Claim {
	j := b.start(i)
	e := &j.claim.Evidence
	for _, step := range []func(context.Context) error{
		j.askAvailability,
		j.evaluate,
		j.write,
		j.checkProcesses,
		j.explain,
		j.submitDraft,
	} {
		if e.Error == nil {
			e.Error = run.AsError(run.Infrastructure, step(ctx))
		}
	}
	if j.supplier != nil {
		e.Calls = j.supplier.Calls
	}
	return j.scan()
}

func (b *Batch) start(i int) *job {
	c := b.controller
	facts, id := b.admission.Facts(b.Contract(i))
	j := &job{Controller: c, claim: run.Claim{Evidence: run.Evidence{
		Schema: run.EvidenceSchema, RunID: id, CaseID: facts.Case.ID, Attempt: c.Attempt, Program: version.String(),
		Checks: slices.Clone(b.checks), Sandbox: c.policy, Processes: slices.Clone(b.processes), Error: b.err,
	}}}
	if b.err != nil {
		return j
	}
	if facts.Readings = slices.Clone(b.readings); len(b.contracts) > 0 {
		facts.Readings[0].Tabulations, facts.Readings[0].Contracts = b.contracts[i:i+1], len(b.readings[0].Tabulations)
	}
	j.claim.Facts = facts
	if c.Supplier != nil {
		j.supplier = c.Supplier.Session(id, c.Attempt, facts.Case.ID)
	}
	return j
}

// record keeps a check, and returns an error with the given code if it failed.
func (j *job) record(code run.ErrorCode, checks ...evidence.Check) error {
	j.claim.Evidence.Checks = append(j.claim.Evidence.Checks, checks...)
	if err := evidence.FirstFailure(checks); err != nil {
		return run.AsError(code, err)
	}
	return nil
}

func (j *job) askAvailability(ctx context.Context) error {
	if j.supplier == nil {
		return nil
	}
	ids, err := match.SupplierIDs(*j.claim.Facts)
	if err != nil {
		return run.AsError(run.InvalidInput, err)
	}
	j.claim.Facts.Availability, err = j.supplier.Availability(ctx, ids)
	if err := j.record(run.SupplierAPIError, evidence.Judge(evidence.SupplierAvailability, err,
		fmt.Sprintf("the read gave 200, and only a boolean for each of the case's %d ids was kept", len(ids)))); err != nil {
		return err
	}
	key := "key"
	if slices.Contains(j.Profile, evidence.Gateway) {
		key = "token"
	}
	refusal := evidence.Judge(evidence.SupplierWrongKey, j.supplier.TryWrongKey(ctx), "a wrong "+key+" gave 401")
	refusal.Control = "the same request with the right " + key + " gave 200"
	return j.record(run.CheckFailed, refusal)
}

// call runs a role on one JSON document, and fails unless it returns exactly what the controller expects.
func call[In, Out any](ctx context.Context, j *job, name string, in In, want Out) (agreement, err error) {
	request, errIn := json.Marshal(in)
	var expected bytes.Buffer
	encoder := json.NewEncoder(&expected)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(errIn, encoder.Encode(want)); err != nil {
		return nil, err
	}
	result, err := j.Sandbox.Run(ctx, sandbox.Call{Role: name, Inputs: map[string][]byte{role.Request: request}})
	if result.Process.Role != "" {
		j.claim.Evidence.Processes = append(j.claim.Evidence.Processes, result.Process)
	}
	if err != nil {
		return nil, run.AsError(run.RoleFailed, err)
	}
	if !bytes.Equal(bytes.TrimSpace(result.Output), bytes.TrimSpace(expected.Bytes())) {
		return fmt.Errorf("the %s's result is not the controller's own", name), nil
	}
	return nil, nil
}

func (j *job) evaluate(ctx context.Context) error {
	facts := j.claim.Facts
	own, err := compare.Solve(facts, solver.Confined(ctx, j.Sandbox, &j.claim.Evidence.Processes))
	if _, failed := errors.AsType[*award.SolverError](err); failed {
		return run.AsError(run.RoleFailed, err)
	}
	if err != nil {
		return run.AsError(run.InvalidInput, err)
	}
	digest, err := own.Digest()
	if err != nil {
		return err
	}
	agreement, err := call(ctx, j, role.Evaluator, facts, digest)
	if err != nil {
		return err
	}
	j.claim.Comparison = own
	return j.record(run.CheckFailed,
		evidence.Judge(evidence.SourcesCompared, compared(facts, own), "each supplier's source was read and weighed against its entry in the case"),
		evidence.Judge(evidence.ComparisonAgrees, agreement, "the controller's own comparison has the same digest as the evaluator's"))
}

// compared fails if a live entry's source is not what its bid was taken from.
func compared(facts *award.Facts, c *award.Comparison) error {
	weighed := map[string]bool{}
	for _, bid := range c.Suppliers {
		weighed[bid.Source] = true
	}
	superseded := map[string]bool{}
	for _, s := range facts.Case.Suppliers {
		superseded[s.Supersedes] = true
	}
	for _, s := range facts.Case.Suppliers {
		if s.Source != nil && !superseded[s.ID] && !c.IsSealed(s.ID) && !weighed[s.Source.Name] {
			return fmt.Errorf("%s plays no part in the comparison", s.Source.Name)
		}
	}
	return nil
}

func (j *job) write(ctx context.Context) error {
	own := recommendation.From(j.claim.Comparison)
	agreement, err := call(ctx, j, role.Writer, recommendation.Outline(j.claim.Comparison), own)
	if err := errors.Join(err, agreement); err != nil {
		return run.AsError(run.RoleFailed, err)
	}
	j.draft, err = json.Marshal(own)
	return err
}

func (j *job) checkProcesses(context.Context) error {
	return j.record(run.CheckFailed, evidence.CheckProcesses(j.claim.Evidence.Processes))
}

func (j *job) explain(ctx context.Context) error {
	if j.Model == nil {
		return nil
	}
	explanation, checks, err := j.Model.Explain(ctx, j.claim.Comparison)
	j.claim.Evidence.Explanation = explanation
	if err != nil {
		return run.AsError(run.ModelFailed, err)
	}
	return j.record(run.CheckFailed, checks...)
}

// submitDraft comes last, so that a run that fails before it has sent the supplier API no draft.
func (j *job) submitDraft(ctx context.Context) error {
	if j.supplier == nil {
		return nil
	}
	return j.record(run.SupplierAPIError, evidence.Judge(evidence.SupplierDraft, j.supplier.Submit(ctx, j.draft), "the draft gave 201"))
}

// scan returns the claim, or, if it holds a key, one that says only that.
func (j *job) scan() *run.Claim {
	err := j.Secrets.Control()
	detail := fmt.Sprintf("this run was given no key, of %d characters or more, for an outside service", secret.MinLength)
	if j.Secrets.Keys() > 0 {
		err = errors.Join(err, jsonstream.Line(j.Secrets.Scanning("the run's output"), &j.claim))
		detail = "no key is in the sources, the requests' bodies, or the run's output"
	}
	if j.Scratch != nil {
		err = errors.Join(err, j.Secrets.ScanFS(j.Scratch))
		detail += ", or in any file left behind"
	}
	check := evidence.Judge(evidence.SecretsOutgoing, err, detail)
	check.Control = "a planted value, and each key, was found in a document made to hold it"
	if e := j.claim.Evidence; err != nil {
		j.claim = run.Claim{Evidence: run.Evidence{Schema: e.Schema, RunID: e.RunID, CaseID: e.CaseID, Attempt: e.Attempt, Program: e.Program}}
	}
	if err := j.record(run.CheckFailed, check); err != nil {
		j.claim.Evidence.Error = run.AsError(run.CheckFailed, err)
	}
	return &j.claim
}
