package api

import (
	"context"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/pack"
	"github.com/bidproof/bidproof/internal/web/index"
)

// A Detail is one run, read from its own folder.
type Detail struct {
	Run     *index.Run   `json:"run"`
	Summary *run.Summary `json:"summary"`
	// Verification is nil for a run with no report, which nothing signs.
	Verification *Verification    `json:"verification"`
	Decisions    []audit.Decision `json:"decisions"`
	Files        []string         `json:"files"`
	// Shared are the inputs of a verified run that a pack can leave out.
	Shared []pack.Shared `json:"shared_inputs,omitempty"`
	// Record holds the documents of a run that verifies.
	Record *audit.Run `json:"-"`
}

// A Verification is what audit.Verify found.
type Verification struct {
	Verified bool     `json:"verified"`
	KeyID    string   `json:"key_id,omitempty"`
	Problems []string `json:"problems,omitempty"`
	// NotReproduced is set for an untouched run of another release whose outcome this release does not reach.
	NotReproduced bool `json:"not_reproduced,omitempty"`
	// Differences are the details of a verified run in which this release departs from the one that published it.
	Differences []string `json:"differences,omitempty"`
	// Caution is a doubt about a verified run's decisions that the store cannot settle.
	Caution string `json:"caution,omitempty"`
}

// locate prefers a report, which supersedes a failure.
func (s *Service) locate(ctx context.Context, tenant, name string) (book *index.Book, dir audit.Dir, published bool, err error) {
	id, err := run.ParseID(name)
	if err != nil {
		return nil, dir, false, errNoRun
	}
	if book, err = s.book(ctx, tenant); err != nil {
		return nil, dir, false, err
	}
	dir = audit.Dir{Store: book.Store, Key: book.Tenant.RunDir(id)}
	if _, err = dir.Get(ctx, run.AttestationFile); err == nil || errors.Is(err, store.ErrNotAFile) {
		return book, dir, true, nil
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, dir, false, err
	}
	// A run that has lost its attestation is told from one that is being written by its line, which comes last.
	if _ = book.Freshen(ctx); book.Listed(id) != nil { // without the index, it is only not found
		return book, dir, true, nil
	}
	dir.Key = book.Tenant.FailureDir(id)
	if _, err = dir.Get(ctx, run.SummaryFile); errors.Is(err, store.ErrNotFound) {
		err = errNoRun
	}
	return book, dir, false, err
}

// Run reads a run and verifies it. One that does not verify is still shown, with what is wrong.
func (s *Service) Run(ctx context.Context, tenant, id string) (*Detail, error) {
	book, dir, published, err := s.locate(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	d := &Detail{Decisions: []audit.Decision{}}
	if d.Files, err = book.Store.List(ctx, dir.Key); err != nil {
		return nil, err
	}
	for i, key := range d.Files {
		d.Files[i] = strings.TrimPrefix(key, dir.Key+"/")
	}
	if published {
		if err := s.verify(ctx, book.Tenant, dir, d); err != nil {
			return nil, err
		}
	}
	verified := d.Summary != nil
	if !verified {
		if d.Summary, err = s.summary(ctx, book, dir, d.Verification); err != nil {
			return nil, err
		}
	}
	if d.Run = book.Of(ctx, d.Summary, d.Decisions); verified && ctx.Err() == nil {
		book.Note(d.Run) // it may have a decision with no mark
	}
	return d, nil
}

// summary reads what there is of a run that is not verified. v is nil for one that has no report.
func (s *Service) summary(ctx context.Context, book *index.Book, dir audit.Dir, v *Verification) (summary *run.Summary, err error) {
	var problems []string
	if id := run.ID(path.Base(dir.Key)); v == nil {
		summary, err = book.Failure(ctx, id)
	} else {
		summary, _, err = book.Report(ctx, id)
		problems = v.Problems
	}
	if errors.Is(err, audit.ErrDamaged) {
		problems = append([]string{"this run is not verified, and its " + run.SummaryFile + " is missing, damaged or another run's; restore its folder from a copy"}, problems...)
		return nil, Refuse(http.StatusConflict, "%s", strings.Join(problems, "\n"))
	}
	return summary, err
}

// verify sets d.Summary only if the run verifies.
func (s *Service) verify(ctx context.Context, tenant run.Tenant, dir audit.Dir, d *Detail) error {
	keys, err := s.Backend.Keys(ctx)
	if err != nil {
		return err
	}
	v, err := audit.Verify(ctx, dir, keys)
	if err == nil && (v.Summary.Tenant != tenant || tenant.RunDir(v.Summary.RunID) != dir.Key) {
		err = errors.New("the folder holds another run")
	}
	if err != nil {
		problems := strings.ReplaceAll(err.Error(), dir.Store.Locate(dir.Key), "the run's folder") // the server's paths are its own
		d.Verification = &Verification{Problems: strings.Split(problems, "\n"), NotReproduced: errors.Is(err, audit.ErrNotReproduced)}
		unchecked, _ := audit.Decisions(ctx, dir) // one that cannot be read is among the problems
		d.Decisions = append(d.Decisions, unchecked...)
		return ctx.Err()
	}
	d.Verification, d.Summary = &Verification{Verified: true, KeyID: v.KeyID, Differences: v.Differences, Caution: v.Caution}, &v.Summary
	d.Decisions, d.Shared, d.Record = append(d.Decisions, v.Decisions...), pack.SharedIn(&v.Facts.Facts), v.Run
	return nil
}

// decidable finds a run that the caller may decide or answer. Where the caller has a name, by may not give one, and is set to it.
func (s *Service) decidable(ctx context.Context, tenant, id string, by *string) (*index.Book, audit.Dir, error) {
	book, dir, published, err := s.locate(ctx, tenant, id)
	caller, terms := CallerOf(ctx), s.Terms(ctx)
	switch {
	case err != nil:
		return nil, dir, err
	case terms.NoDecision != nil:
		return nil, dir, terms.NoDecision
	case !published:
		return nil, dir, Refuse(http.StatusConflict, "this run has no report, so there is nothing to decide")
	case caller.Name != "" && *by != "":
		return nil, dir, Refuse(http.StatusBadRequest, "a decision or an answer carries the name that you signed in with; leave by out")
	case caller.Name != "":
		*by = caller.Name
	}
	_, err = s.summary(ctx, book, dir, &Verification{})
	return book, dir, err
}

// Decide records a choice.
func (s *Service) Decide(ctx context.Context, tenant, id string, choice audit.Choice) (*audit.Decision, error) {
	book, dir, err := s.decidable(ctx, tenant, id, &choice.By)
	if err != nil {
		return nil, err
	}
	decision, err := s.Backend.Decide(ctx, dir, book.Tenant, choice)
	if err != nil {
		return nil, err
	}
	if err := book.Refresh(ctx); err != nil {
		s.Log.WarnContext(ctx, "a decision is recorded, but not indexed yet", "error", err)
	}
	return decision, nil
}
