package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// gatherMarks gives each bid its marks, from its entry, the score sheets and the consensus, and from its earlier rounds.
func (e *Field) gatherMarks() error {
	if len(e.Method.Criteria) == 0 {
		return nil
	}
	byID := map[string]*Bid{}
	for _, b := range e.everyRound() {
		byID[b.ID], b.Marks = b, map[string]award.Marked{}
		for criterion, marks := range b.Entry.Scores {
			own := award.Marked{Criterion: criterion}
			for _, m := range marks {
				own.Marks = append(own.Marks, award.Mark{By: m.By, Value: m.Value, Comment: m.Comment, From: award.Cite(e.File, m.At)})
			}
			b.Marks[criterion] = own
		}
	}
	for _, file := range e.Facts.Readings {
		for _, s := range cmp.Or(file.ScoreSheet, &offer.ScoreSheet{}).Scores {
			if err := e.addScore(byID[s.Supplier], s, award.Cite(file.Source, s.At)); err != nil {
				return err
			}
		}
	}
	for _, c := range e.Consensus {
		if err := e.addConsensus(c, byID); err != nil {
			return err
		}
	}
	for _, b := range e.Bids {
		b.inherit(e.Method.Marked())
	}
	return nil
}

func (e *Field) addScore(b *Bid, s offer.Score, from award.Citation) error {
	known := slices.ContainsFunc(e.Method.Marked(), func(c tender.Criterion) bool { return c.ID == s.Criterion })
	switch {
	case b == nil || s.Mark != nil && (!known || s.Evaluator == "" || len(e.Panel) > 0 && e.Evaluator(s.Evaluator) == ""):
		return fmt.Errorf("%s: this is for a bid, a criterion or an evaluator that the case does not have; correct the sheet", from)
	case s.Mark == nil:
		b.Comments = append(b.Comments, award.Comment{By: s.Evaluator, Criterion: s.Criterion, Text: s.Comment, From: from})
		return nil
	}
	own := b.Marks[s.Criterion]
	for i, m := range own.Marks {
		switch same := notation.FoldName(m.By) == notation.FoldName(s.Evaluator); {
		case m.By == "":
			return fmt.Errorf("%s: %s also has a score for %s that names no evaluator (%s); remove one, or enter an agreed score as a consensus", from, b.ID, s.Criterion, m.From)
		case same && !m.Value.Equal(*s.Mark):
			return fmt.Errorf("%s: %s gave %s %s for %s here, and %s at %s; keep one", from, s.Evaluator, b.ID, s.Mark, s.Criterion, m.Value, m.From)
		case same && (m.Comment == "" || s.Comment == "" || m.Comment == s.Comment):
			own.Marks[i].Comment = cmp.Or(m.Comment, s.Comment)
			return nil
		case same:
			own.Marks[i].Comment += " " + s.Comment
			return nil
		}
	}
	own.Criterion, own.Marks = s.Criterion, append(own.Marks, award.Mark{By: s.Evaluator, Value: *s.Mark, Comment: s.Comment, From: from})
	b.Marks[s.Criterion] = own
	return nil
}

// addConsensus finds a tabulation's bidder by its name too.
func (e *Field) addConsensus(c tender.Consensus, byID map[string]*Bid) error {
	b := byID[c.Supplier]
	if i := slices.IndexFunc(e.Bids, func(b *Bid) bool { return b.Supplier == notation.FoldName(c.Supplier) }); b == nil && i >= 0 {
		b = e.Bids[i]
	}
	if b == nil {
		return e.Invalid(c.At, "no bid is called %s; give the bidder's name as it stands in the tabulation", notation.Quote(c.Supplier))
	}
	own := b.Marks[c.Criterion]
	if own.Consensus != nil {
		return e.Invalid(c.At, "a score for %s on %s is also agreed at %s; keep one", b.ID, c.Criterion, own.Consensus.From)
	}
	own.Criterion, own.Consensus = c.Criterion, &award.Consensus{Score: c.Score, Reason: c.Reason, From: award.Cite(e.File, c.At)}
	b.Marks[c.Criterion] = own
	return nil
}

// inherit keeps, for each criterion, the marks of the latest round that has any, and no consensus from before them.
func (b *Bid) inherit(criteria []tender.Criterion) {
	for _, c := range criteria {
		own := b.Marks[c.ID]
		for _, earlier := range b.Earlier {
			if theirs := earlier.Marks[c.ID]; len(own.Marks) == 0 && theirs.Criterion != "" {
				own = award.Marked{Criterion: c.ID, Marks: theirs.Marks, Consensus: cmp.Or(own.Consensus, theirs.Consensus), Round: earlier.ID}
			}
		}
		b.Marks[c.ID] = own
	}
	for _, earlier := range b.Earlier {
		b.Comments = append(b.Comments, earlier.Comments...)
	}
}
