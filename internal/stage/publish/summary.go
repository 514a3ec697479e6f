package publish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// summarize takes a nil comparison for a run that has none to publish.
func summarize(origin run.Origin, e *run.Evidence, c *award.Comparison, finished time.Time) *run.Summary {
	s := &run.Summary{Origin: origin, Finished: finished, ModelTokens: e.Explanation.InputTokens + e.Explanation.OutputTokens}
	s.Result = run.Result{
		Schema: run.SummarySchema, CaseID: e.CaseID, RunID: e.RunID, Error: e.Error,
		Suppliers: []award.Standing{}, Lots: []run.LotResult{}, Questions: []award.Question{}, Review: []award.Finding{}, Flags: []award.Finding{},
	}
	for _, check := range e.Checks {
		if check.Passed {
			s.ChecksPassed++
		}
	}
	if c == nil {
		s.Status = e.Error.Status()
		return s
	}
	s.Description, s.Budget, s.Estimate, s.Total = c.Description, c.Budget, c.Estimate, c.Total
	s.Status, s.Winner, s.Suppliers, s.Screens, s.Sensitivity = c.Status, c.Winner, standings(c.Suppliers), c.Screens, c.Sensitivity
	s.Review, s.Flags = append(s.Review, c.Review...), append(s.Flags, memo.Flags(c, e.Explanation.InVain())...)
	s.Leader, s.Questions, s.Answered = c.Leader, append(s.Questions, c.Questions...), c.Answered
	s.Allocation, s.Scenarios = c.Allocation, c.Scenarios
	s.Envelopes = c.Envelopes
	s.Explanation = &run.Authorship{By: e.Explanation.By()}
	if c.Currency != "" {
		s.Currency = &c.Currency
	}
	for _, l := range c.Lots {
		s.Lots = append(s.Lots, run.LotResult{
			ID: l.ID, Status: l.Status, Winner: l.Winner, Leader: l.Leader, Questions: l.Questions, Suppliers: standings(l.Suppliers),
			Review: l.Review, Flags: l.Flags, Screens: l.Screens, Sensitivity: l.Sensitivity,
		})
	}
	return s
}

// bidDate is the date that a tabulation gives its bids, or else that of the latest bid, if any is dated.
func bidDate(facts *award.Facts) (latest offer.When) {
	see := func(o *offer.Offer) {
		if o != nil && o.Submitted != nil {
			latest = max(latest, o.Submitted.When.Date())
		}
	}
	for _, file := range facts.Readings {
		see(file.Offer)
		for _, t := range file.Tabulations {
			if t.Date != "" {
				return t.Date.Date()
			}
			for i := range t.Offers {
				see(&t.Offers[i])
			}
		}
	}
	return latest
}

func standings(bids []award.Bid) []award.Standing {
	all := make([]award.Standing, len(bids))
	for i, b := range bids {
		all[i] = b.Standing
	}
	return all
}

// Published returns the summary of a run that has its attestation, or store.ErrNotFound.
// It completes the index for a writer that was stopped just after its commit.
func Published(ctx context.Context, reports store.Store, tenant run.Tenant, id run.ID) (*run.Summary, error) {
	if _, err := reports.Get(ctx, path.Join(tenant.RunDir(id), run.AttestationFile)); err != nil {
		return nil, err
	}
	return adopt(ctx, reports, tenant.RunDir(id))
}

func adopt(ctx context.Context, reports store.Store, dir string) (*run.Summary, error) {
	data, err := reports.Get(ctx, path.Join(dir, run.SummaryFile))
	if err != nil {
		return nil, err
	}
	var s run.Summary
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("%s: %w", reports.Locate(path.Join(dir, run.SummaryFile)), err)
	}
	return index(ctx, reports, &s)
}

// ErrUnlisted is matched by the only error that comes with a summary: the run is whole, and its line for dashboards is not written.
var ErrUnlisted = errors.New("the run is published, but no dashboard lists it yet")

// index lists a run for the dashboards, and returns its summary with Dir filled in.
func index(ctx context.Context, reports store.Store, s *run.Summary) (*run.Summary, error) {
	data, err := line(s)
	if err == nil {
		err = reports.Create(ctx, s.Tenant.SummaryKey(s.RunID, s.Started, s.Published()), data)
	}
	if s.Dir = reports.Locate(s.Tenant.RunDir(s.RunID)); !s.Published() {
		s.Dir = reports.Locate(s.Tenant.FailureDir(s.RunID))
	}
	switch {
	case err == nil || errors.Is(err, store.ErrExists):
		return s, nil
	case s.Published():
		return s, fmt.Errorf("%w: %w", ErrUnlisted, err)
	}
	return nil, err
}
