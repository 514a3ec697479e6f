// Package audit reads published runs: it verifies them, compares them, and appends people's decisions.
//
// verify.go checks what holds in every release: signatures, digests, and that the documents agree.
// chain.go reads and writes the decisions, and file.go checks one file alone.
// recompute.go checks the run by this release's rules. It and diff.go compare the labelled values of rows.go.
package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// A Dir is a run's folder in a store.
type Dir struct {
	Store store.Store
	Key   string
}

// Get returns one of the run's files.
func (d Dir) Get(ctx context.Context, name string) ([]byte, error) {
	return d.Store.Get(ctx, path.Join(d.Key, name))
}

// A Run is a published run's documents, as they are stored.
type Run struct {
	Summary    run.Summary
	Admission  run.Admission
	Facts      run.Facts
	Comparison award.Comparison
	Evidence   run.Evidence
	Decisions  []Decision
	// Digest is the SHA-256 of the attestation. Keeping it shows later that the run was not signed anew.
	Digest string
}

// A Decision is one link of a run's chain.
type Decision struct {
	run.Decision
	// Digest is the SHA-256 of the decision's file. Keeping the last one shows later that none was removed.
	Digest string `json:"digest"`
	// KeyID is set once the signature has been checked.
	KeyID string `json:"key_id,omitempty"`
	// Warning is set by Decide for a decision that is recorded, though not all went well.
	Warning string `json:"warning,omitempty"`
}

// Load reads a run, and refuses documents that are not those its attestation lists. It checks no signature: see Verify.
func Load(ctx context.Context, d Dir) (*Run, error) {
	if _, err := d.attestation(ctx); err != nil {
		return nil, err
	}
	m, err := d.Manifest(ctx)
	if err != nil {
		return nil, err
	}
	r, err := load(func(name string) ([]byte, error) {
		data, err := d.Get(ctx, name)
		if err == nil && !m.Lists(name, data) {
			err = fmt.Errorf("%s has changed since it was signed; verify the run to see more (`bidproof verify`)", d.Store.Locate(path.Join(d.Key, name)))
		}
		return data, err
	})
	if err != nil {
		return nil, err
	}
	r.Digest = store.Digest(m.envelope)
	r.Decisions, err = Decisions(ctx, d)
	return r, err
}

func (d Dir) attestation(ctx context.Context) ([]byte, error) {
	envelope, err := d.Get(ctx, run.AttestationFile)
	if errors.Is(err, store.ErrNotFound) {
		if _, err := d.Get(ctx, run.AdmissionFile); err == nil {
			return nil, damage("%s is missing, so nothing vouches for the other files; restore it from a copy of the run", run.AttestationFile)
		}
		return nil, run.Errorf(run.InvalidInput, "%s is not a published run; give the folder that holds %s", d.Store.Locate(d.Key), run.AttestationFile)
	}
	return envelope, err
}

func load(get func(name string) ([]byte, error)) (*Run, error) {
	var r Run
	for _, doc := range []struct {
		name, want string
		schema     *string
		into       any
	}{
		{run.SummaryFile, run.SummarySchema, &r.Summary.Schema, &r.Summary},
		{run.AdmissionFile, run.AdmissionSchema, &r.Admission.Schema, &r.Admission},
		{run.FactsFile, run.FactsSchema, &r.Facts.Schema, &r.Facts},
		{run.ComparisonFile, award.Schema, &r.Comparison.Schema, &r.Comparison},
		{run.EvidenceFile, run.EvidenceSchema, &r.Evidence.Schema, &r.Evidence},
	} {
		data, err := get(doc.name)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, doc.into); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", doc.name, err)
		}
		if *doc.schema != doc.want {
			return nil, fmt.Errorf("%s has the format %.60q, and this bidproof reads %s; use a later release", doc.name, *doc.schema, doc.want)
		}
	}
	if len(r.Admission.Inputs) == 0 {
		return nil, fmt.Errorf("%s is damaged: it lists no input", run.AdmissionFile)
	}
	return &r, nil
}

// Awards maps each awarded lot, or run.WholeAward, to its supplier: by the last decision, or else
// as recommended. It returns false while the run needs review or has its prices sealed, and nobody has decided.
func (r *Run) Awards() (map[string]string, bool) {
	if n := len(r.Decisions); n > 0 {
		return r.Decisions[n-1].Awards, true
	}
	return recommended(&r.Comparison), isSettled(&r.Comparison)
}

func isSettled(c *award.Comparison) bool {
	return c.Status != award.NeedsReview && c.Status != award.TechnicalRanked
}

func recommended(c *award.Comparison) map[string]string {
	awards := map[string]string{}
	for _, lot := range run.Lots(c) {
		if lot.Winner != nil {
			awards[lot.ID] = *lot.Winner
		}
	}
	return awards
}
