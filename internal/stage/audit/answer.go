package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
)

const (
	maxAnswers     = 1000
	maxAnswerBytes = 1000
	// listedQuestions is how many ids a message names.
	listedQuestions = 10
)

// A Reply is what a person answers to a run's questions.
type Reply struct {
	Answers []Said `json:"answers"`
	By      string `json:"-"`
	// Reason goes with each answer that has none of its own.
	Reason string `json:"reason,omitempty"`
}

// Said is the answer to one question.
type Said struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	Reason   string `json:"reason,omitempty"`
}

// Answerable verifies a run, and fails unless it may be answered: it is in its store, and is neither replaced nor decided.
func Answerable(ctx context.Context, d Dir, trusted []attest.PublicKey) (*Verified, error) {
	if _, err := d.attestation(ctx); err != nil {
		return nil, err
	}
	v, err := Verify(ctx, d, trusted)
	if err != nil {
		return nil, fmt.Errorf("nothing was answered, because %w:\n%w", ErrUnverified, err)
	}
	if !d.InStore(&v.Summary) {
		return nil, run.Errorf(run.InvalidInput, "this is a copy of run %s, and answering it would leave the run itself standing; give its folder in the store", v.Summary.RunID)
	}
	if err := d.Standing(ctx, &v.Summary); err != nil {
		return nil, err
	}
	if len(v.Decisions) > 0 {
		return nil, run.Errorf(run.InvalidInput, "this run is decided, so its questions are closed; to reopen them, run the case again and answer the new run")
	}
	return v, nil
}

// Answer returns the order to make a run again with a reply. A reply that does not fit gives run.InvalidInput.
func (v *Verified) Answer(r Reply) (*run.Order, error) {
	if len(r.Answers) == 0 && len(v.Comparison.Questions) == 0 {
		return nil, run.Errorf(run.InvalidInput, "there is nothing to answer: %s", v.openQuestions())
	}
	if err := filled("the name of who answers", r.By, maxName); err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	if len(r.Answers) == 0 || len(r.Answers) > maxAnswers {
		return nil, run.Errorf(run.InvalidInput, "give from 1 to %d answers; %s", maxAnswers, v.openQuestions())
	}
	o := &run.Order{Run: v.Summary.RunID, Admission: v.Admission, AskedSuppliers: v.Facts.Availability != nil}
	now := time.Now().UTC()
	var problems error
	for _, said := range r.Answers {
		if said.Reason == "" {
			said.Reason = r.Reason
		}
		a := tender.Answer{
			Question: strings.ToLower(strings.TrimSpace(said.Question)), Answer: strings.TrimSpace(said.Answer),
			By: strings.TrimSpace(r.By), Reason: strings.TrimSpace(said.Reason), Given: now,
		}
		problems = errors.Join(problems, v.fits(a, o.Answers))
		o.Answers = append(o.Answers, v.Comparison.Bind(&v.Facts.Facts, a))
	}
	if problems == nil {
		facts := v.Facts.Facts
		facts.Answers = slices.Concat(facts.Answers, o.Answers)
		// The new run has the solver, which is needed only once the answers have been found to fit.
		if _, err := compare.Bids(facts); !errors.Is(err, award.ErrUnsolved) {
			problems = err
		}
	}
	if problems != nil {
		return nil, run.AsError(run.InvalidInput, problems)
	}
	return o, nil
}

func (v *Verified) fits(a tender.Answer, before []tender.Answer) error {
	q := v.Comparison.Question(a.Question)
	switch {
	case q == nil:
		return fmt.Errorf("this run has no question %.40q; %s", a.Question, v.openQuestions())
	case v.isFinal(q):
		return fmt.Errorf("question %s is about the marks, which were final before the prices were opened; to change them on the record, evaluate the case again", q.ID)
	case slices.ContainsFunc(before, func(other tender.Answer) bool { return other.Question == a.Question }):
		return fmt.Errorf("question %s has two answers; give one", q.ID)
	case a.Reason == "" && strings.EqualFold(strings.TrimRight(a.Answer, ": "), award.Exclude):
		return fmt.Errorf("a bid is set aside only for a reason, which the supplier may ask to see; give one (`--reason`) with the answer to %s", q.ID)
	case a.Reason != "":
		if err := filled("the reason", a.Reason, maxReason); err != nil {
			return err
		}
	}
	if err := filled("the answer to "+q.ID, a.Answer, maxAnswerBytes); err != nil {
		return err
	}
	return q.Check(a.Answer)
}

func (v *Verified) openQuestions() string {
	var ids []string
	for _, q := range v.Comparison.Questions {
		ids = append(ids, q.ID)
	}
	switch {
	case len(ids) > listedQuestions:
		return fmt.Sprintf("the open questions are %s and %d more", strings.Join(ids[:listedQuestions], ", "), len(ids)-listedQuestions)
	case len(ids) > 0:
		return "the open questions are " + strings.Join(ids, ", ")
	case v.Comparison.Status == award.NeedsReview:
		return "it was published without questions, so run its case again to get them"
	}
	return "no question is open"
}
