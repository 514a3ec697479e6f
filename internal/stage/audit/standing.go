package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
)

// ErrReplaced is matched by the error for acting on a run that a later one has replaced.
var ErrReplaced = errors.New("this run has been replaced")

// InStore reports whether d is the run's own place in a store. Of a copy, nobody can tell what came after it.
func (d Dir) InStore(s *run.Summary) bool { return d.Key == s.Tenant.RunDir(s.RunID) }

// Standing fails if the run in d has been replaced.
func (d Dir) Standing(ctx context.Context, s *run.Summary) error {
	if !d.InStore(s) {
		return nil
	}
	latest, err := history.Latest(ctx, d.Store, s)
	if err != nil || latest == s {
		return err
	}
	return fmt.Errorf("%w; %w", ErrReplaced, run.Errorf(run.InvalidInput, "use run %s, which stands in its place", latest.RunID))
}

// ErrUnsettled is matched by the error for a run whose award waits for a person.
var ErrUnsettled = errors.New("this run has no award yet")

// Settle returns the run's award, if that is the one that stands for its purchase.
func (d Dir) Settle(ctx context.Context, r *Run) (*run.Settled, error) {
	if err := d.final(ctx, r); err != nil {
		return nil, err
	}
	awards, settled := r.Awards()
	if !settled && r.Comparison.Sealed() {
		return nil, unsettled("its prices are still sealed, so open them first (`bidproof open`)")
	} else if !settled {
		return nil, unsettled("it needs review, so answer its questions or decide it first (`bidproof answer` or `bidproof decide`)")
	}
	s := &run.Settled{Summary: &r.Summary, Facts: &r.Facts.Facts, Comparison: &r.Comparison, Awards: awards}
	for _, d := range r.Decisions {
		s.Earlier = append(s.Earlier, d.Decision)
	}
	if n := len(s.Earlier); n > 0 {
		s.Decision, s.Earlier = &s.Earlier[n-1], s.Earlier[:n-1]
	}
	return s, nil
}

func unsettled(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrUnsettled, run.Errorf(run.InvalidInput, format, args...))
}

// final fails if the run is replaced, or if a decision on an earlier run is still in force.
func (d Dir) final(ctx context.Context, r *Run) error {
	if err := d.Standing(ctx, &r.Summary); err != nil || len(r.Decisions) > 0 || !d.InStore(&r.Summary) {
		return err
	}
	earlier, err := history.DecidedBefore(ctx, d.Store, &r.Summary)
	if err != nil || earlier == "" {
		return err
	}
	return unsettled("it replaces run %s, whose decision stands until this one is decided, so decide it first (`bidproof decide`)", earlier)
}
