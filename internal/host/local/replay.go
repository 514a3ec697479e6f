package local

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
	"github.com/bidproof/bidproof/internal/sandbox/solver"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/work"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Replay reads a verified run's originals again, in the sandbox, and fails unless they give its facts and its outcome.
// Each file gets the reading that the facts pinned for it, if any.
func Replay(ctx context.Context, box *sandbox.Sandbox, dir audit.Dir, v *audit.Verified) error {
	_, checks := selftest.Prove(ctx, box, selftest.Subjects{})
	if err := evidence.FirstFailure(checks); err != nil {
		return err
	}
	a, facts := v.Admission, v.Facts.Facts
	if !a.Bare() {
		data, err := dir.Get(ctx, path.Join(run.InputsDir, a.File))
		if err != nil {
			return err
		}
		if err := reparse(&a, data); err != nil {
			return v.Refused(err)
		}
		facts.Case = a.Case
	}
	a.Readings = maps.Clone(a.Readings)
	for _, file := range facts.Readings {
		if file.Reading == nil || file.Failure != "" {
			continue
		}
		if a.Readings == nil {
			a.Readings = map[string]*reading.Reading{}
		}
		a.Readings[file.Source] = file.Reading
	}
	readings, processes, err := work.Read(ctx, box, originals{dir, &a}, &a)
	if err != nil {
		return err
	}
	if err := evidence.FirstFailure([]evidence.Check{evidence.CheckProcesses(processes)}); err != nil && len(processes) > 0 {
		return err
	}
	if facts.Readings = readings; a.Case.Tabulation != nil {
		contracts, err := work.Contracts(&a, readings[0])
		if err != nil {
			return v.Refused(err)
		}
		readings[0].Tabulations = slices.DeleteFunc(contracts, func(t offer.Tabulation) bool {
			_, id := a.CaseFor(t.CaseID)
			return id != v.Evidence.RunID
		})
	}
	return v.Replay(facts, solver.Confined(ctx, box, new([]evidence.Process)))
}

// reparse takes the case from its file again, but for what admission fixed.
func reparse(a *run.Admission, data []byte) error {
	c, err := casefile.Parse(a.File, data)
	if err != nil {
		return err
	}
	undated := a.Today()
	if a.Amendment != nil {
		undated = a.Case.EvaluationDate
	}
	c.File, c.EvaluationDate, c.Method.Unread = a.File, cmp.Or(c.EvaluationDate, undated), cmp.Or(a.Options.Unread, c.Method.Unread)
	for _, source := range c.Sources() {
		if a.Seal(source.Name) != "" {
			continue
		}
		i := slices.IndexFunc(a.Sources(), func(in run.Input) bool { return slices.Contains(c.NamesOf(source), in.Name) })
		if i < 0 {
			return fmt.Errorf("%s names %s, which the run does not hold", a.File, source.Name)
		}
		source.Name = a.Sources()[i].Name
	}
	a.Case = c
	return nil
}

// originals serves a run's inputs by the keys that they were admitted under.
type originals struct {
	dir       audit.Dir
	admission *run.Admission
}

func (o originals) Get(ctx context.Context, key string) ([]byte, error) {
	for _, in := range o.admission.Inputs {
		if o.admission.Tenant.SourceKey(in.SHA256) == key {
			return o.dir.Get(ctx, path.Join(run.InputsDir, in.Name))
		}
	}
	return nil, store.ErrNotFound
}
