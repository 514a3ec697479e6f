package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// Ranking returns the run as one whose prices are to be opened.
func (r *Run) Ranking() *history.Ranking {
	opening := run.Opening{Run: r.Summary.RunID, Attestation: r.Digest, Marks: run.MarksIn(&r.Facts.Facts)}
	return &history.Ranking{Opening: opening, Admission: r.Admission, Comparison: r.Comparison}
}

// Openable verifies a run, and fails unless its prices may be opened.
func Openable(ctx context.Context, d Dir, trusted []attest.PublicKey) (*Verified, error) {
	if _, err := d.attestation(ctx); err != nil {
		return nil, err
	}
	v, err := Verify(ctx, d, trusted)
	if err != nil {
		return nil, fmt.Errorf("nothing was opened, because %w:\n%w", ErrUnverified, err)
	}
	if !d.InStore(&v.Summary) {
		return nil, run.Errorf(run.InvalidInput, "this is a copy of run %s, and opening it would leave the run itself standing; give its folder in the store", v.Summary.RunID)
	}
	if err := d.Standing(ctx, &v.Summary); err != nil {
		return nil, err
	}
	return v, v.Ranking().Openable()
}

// opened holds a run that opened prices against the run that sealed them, where its store still has that.
func (v *Verified) opened(ctx context.Context, d Dir) error {
	opening := v.Admission.Opening
	if opening == nil || !d.InStore(&v.Summary) {
		return nil
	}
	first := Dir{d.Store, path.Join(path.Dir(d.Key), string(opening.Run))}
	if _, err := first.Get(ctx, run.AttestationFile); errors.Is(err, store.ErrNotFound) {
		v.Caution = strings.TrimSpace(fmt.Sprintf("%s Run %s, which signed the marks before the prices were opened, is not in this store, so this run was not held against it.", v.Caution, opening.Run))
		return nil
	}
	m, err := first.Manifest(ctx)
	if err != nil {
		return err
	}
	data, err := first.Get(ctx, run.AdmissionFile)
	var admission run.Admission
	if err != nil || store.Digest(m.envelope) != opening.Attestation || !m.Lists(run.AdmissionFile, data) || json.Unmarshal(data, &admission) != nil {
		return fmt.Errorf("run %s is no longer the one whose prices this run opened", opening.Run)
	}
	return v.Admission.Follows(&admission)
}

// isFinal reports whether a question was settled before the prices were opened, so that its answer may not change.
func (v *Verified) isFinal(q *award.Question) bool {
	return v.Admission.Opening != nil && (q.Code == award.MissingMark || q.Code == award.UnreadScores)
}
