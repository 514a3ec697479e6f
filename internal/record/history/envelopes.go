package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// A Ranking is the first run of two envelopes, as far as opening it needs.
type Ranking struct {
	run.Opening
	Admission  run.Admission
	Comparison award.Comparison
}

// Openable fails, with run.InvalidInput, unless the run's prices are waiting to be opened.
func (r *Ranking) Openable() error {
	switch c := &r.Comparison; {
	case c.Envelopes == nil:
		return run.Errorf(run.InvalidInput, "run %s has no sealed prices; only a case of two envelopes has (`envelopes: 2`)", r.Run)
	case !c.Sealed():
		return run.Errorf(run.InvalidInput, "run %s is the one that opened the prices, so there is nothing left to open", r.Run)
	case c.Status == award.NeedsReview:
		return run.Errorf(run.InvalidInput, "the marks of run %s are not final; answer its questions first, and open the run that this gives", r.Run)
	case c.Status != award.TechnicalRanked:
		return run.Errorf(run.InvalidInput, "no bid of run %s passed, so no price may be opened", r.Run)
	}
	return nil
}

// Ranking returns a run that a trusted key signed, that still stands and that nobody has decided.
func (p *Past) Ranking(ctx context.Context, t run.Tenant, id run.ID) (*Ranking, error) {
	link, err := Link(ctx, p.Reports, t, id)
	if err != nil {
		return nil, err
	}
	if link.Run != id {
		return nil, run.Errorf(run.InvalidInput, "run %s has been replaced; use run %s, which stands in its place", id, link.Run)
	}
	if decided, err := Decided(ctx, p.Reports, t, id); err != nil {
		return nil, err
	} else if decided {
		return nil, run.Errorf(run.InvalidInput, "run %s is decided, with no award, so its prices stay sealed; to go on after all, run the case again", id)
	}
	envelope, err := p.Reports.Get(ctx, path.Join(t.RunDir(id), run.AttestationFile))
	trusted, keyErr := p.Keys(ctx)
	if err := errors.Join(err, keyErr); err != nil {
		return nil, err
	}
	signed, _, err := attest.Open[run.Attested](envelope, trusted)
	if err != nil || signed.Predicate.RunID != id {
		return nil, run.Errorf(run.InvalidInput, "run %s does not verify, so nothing was opened: %v", id, cmp.Or(err, errors.New("its attestation is another run's")))
	}
	r := &Ranking{Opening: run.Opening{Run: id, Attestation: store.Digest(envelope)}}
	read := func(name string, into any) error {
		data, err := p.Reports.Get(ctx, path.Join(t.RunDir(id), name))
		if err != nil {
			return err
		}
		if !slices.Contains(signed.Subjects, attest.SubjectOf(name, data)) {
			return run.Errorf(run.InvalidInput, "%s of run %s has changed since it was signed, so nothing was opened", name, id)
		}
		return json.Unmarshal(data, into)
	}
	var facts award.Facts
	err = cmp.Or(read(run.AdmissionFile, &r.Admission), read(run.ComparisonFile, &r.Comparison), read(run.FactsFile, &facts))
	r.Marks = run.MarksIn(&facts)
	return r, err
}

// OpenedBefore returns the latest run of an admission's purchase that showed prices, or "".
func OpenedBefore(ctx context.Context, reports store.Store, a *run.Admission) (run.ID, error) {
	earlier, err := Predecessors(ctx, reports, &run.Summary{Origin: a.Origin, Identity: a.Identity("")})
	if err != nil {
		return "", err
	}
	for _, id := range earlier {
		before, err := load[run.Admission](ctx, reports, path.Join(a.Tenant.RunDir(id), run.AdmissionFile))
		switch {
		case err != nil:
			return "", fmt.Errorf("run %s: %w", id, err)
		case !before.Case.Method.TwoEnvelopes() || before.Opening != nil:
			return id, nil
		case before.OpenedBefore != "":
			return before.OpenedBefore, nil
		}
	}
	return "", nil
}
