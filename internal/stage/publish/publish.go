// Package publish renders a gated run's documents, signs them and writes them once.
package publish

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/version"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/stage/gates"
)

// Sources holds the admitted inputs by their digest.
type Sources interface {
	Get(ctx context.Context, key string) ([]byte, error)
}

// A Publisher writes runs to Reports.
type Publisher struct {
	Reports store.Store
	// Sources is nil where the inputs were admitted straight into Reports.
	Sources Sources
	Signer  attest.Signer
	// Secrets, if set, scans each document before it is written.
	Secrets *secret.Scanner
}

// Publish writes the report of a claim that passed the gates, and records the failure of any other.
// It can be repeated, and then completes and returns what is already there.
func (p Publisher) Publish(ctx context.Context, a *run.Admission, claim *run.Claim, v run.Verdict) (*run.Summary, error) {
	e := merge(a, claim, v)
	if summary, err := Published(ctx, p.Reports, a.Tenant, e.RunID); !errors.Is(err, store.ErrNotFound) {
		return summary, err
	}
	if e.Error != nil {
		return record(ctx, p.Reports, a.Origin, e, v.Finished)
	}
	summary := summarize(a.Origin, e, claim.Comparison, v.Finished)
	summary.Identity, summary.BidDate = a.Identity(claim.Contract()), bidDate(claim.Facts)
	analysis, err := explanation.Analysis(claim.Comparison, e.Explanation)
	if err != nil {
		return nil, err
	}
	files, err := p.files(ctx, &report.Run{Admission: a, Facts: claim.Facts, Comparison: claim.Comparison, Evidence: e, Summary: summary, Analysis: analysis})
	if err == nil {
		err = errors.Join(history.Remember(ctx, p.Reports, p.Signer, a, claim), history.Mark(ctx, p.Reports, summary, a, claim.Comparison))
	}
	if err != nil {
		return nil, err
	}
	err = p.Reports.Commit(ctx, a.Tenant.RunDir(e.RunID), files)
	if errors.Is(err, store.ErrExists) {
		// No two signatures are alike, so a writer that lost a race adopts the winner's.
		if stored, readErr := Published(ctx, p.Reports, a.Tenant, e.RunID); readErr == nil {
			return stored, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return index(ctx, p.Reports, summary)
}

// merge returns the evidence that is kept: the worker's, with what the later stages found.
func merge(a *run.Admission, claim *run.Claim, v run.Verdict) *run.Evidence {
	e := claim.Evidence
	// The id becomes a key, so the worker may name only a run of this batch.
	if _, id := a.CaseFor(e.CaseID); e.RunID != id || e.CaseID == "" {
		e.RunID, e.CaseID = a.Batch, a.Case.ID
	}
	if v.Withheld {
		if e = (run.Evidence{RunID: e.RunID, CaseID: a.Case.ID}); v.Error == nil {
			v.Error = run.Errorf(run.GateFailed, "the worker's output holds a key")
		}
	}
	e.Schema, e.Checks = run.EvidenceSchema, slices.Concat([]evidence.Check{}, e.Checks, v.Checks)
	e.NotApplicable, e.EarlierCalls, e.Error = v.NotApplicable, v.EarlierCalls, v.Error
	if e.Error == nil {
		e.Error = run.AsError(run.GateFailed, gates.Passed([]evidence.ID{evidence.GateComparison, evidence.GateExplanation}, v.Checks))
	}
	return &e
}

// files returns everything in the run's folder, the attestation last.
func (p Publisher) files(ctx context.Context, r *report.Run) (files []store.File, err error) {
	var subjects []attest.Subject
	for _, in := range r.Admission.Inputs {
		if in.Refused != "" {
			continue
		}
		name, key := path.Join(run.InputsDir, in.Name), r.Admission.Tenant.SourceKey(in.SHA256)
		if err := p.copySource(ctx, key, in); err != nil {
			return nil, err
		}
		files = append(files, store.File{Name: name, From: key})
		subjects = append(subjects, attest.Subject{Name: name, Digest: attest.Digest{SHA256: in.SHA256}})
	}
	rendered, err := documents(r)
	if err != nil {
		return nil, fmt.Errorf("rendering the report: %w", err)
	}
	for _, f := range rendered {
		subject, err := p.subject(f)
		if err != nil {
			return nil, fmt.Errorf("rendering %s: %w", f.Name, err)
		}
		files, subjects = append(files, f), append(subjects, subject)
	}
	attested := run.Attested{
		RunID: r.Summary.RunID, CaseID: r.Summary.CaseID, Tenant: r.Summary.Tenant, Status: r.Summary.Status,
		Program: version.String(), Finished: r.Summary.Finished, Sandbox: r.Evidence.Sandbox,
	}
	for _, c := range r.Evidence.Checks {
		attested.Checks = append(attested.Checks, c.ID)
	}
	envelope, err := attest.Sign(p.Signer, subjects, attested)
	return append(files, store.File{Name: run.AttestationFile, Data: envelope}), err
}

func (p Publisher) copySource(ctx context.Context, key string, in run.Input) error {
	if p.Sources == nil {
		return nil
	}
	data, err := p.Sources.Get(ctx, key)
	if err != nil {
		return err
	}
	if store.Digest(data) != in.SHA256 {
		return fmt.Errorf("%s is no longer the file that was admitted", in.Name)
	}
	return p.Reports.Create(ctx, key, data)
}
