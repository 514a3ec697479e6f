// Package decide names the winner of each part of a matrix, where one can be proven, and otherwise says what must be asked.
//
// A contest (contest.go) is one row, decided (verdict.go), ranked and reported (outcome.go). It is held up by slips that
// change the winner (slips.go), by ties (tie.go), and by passages (passages.go) that bear on it (bearing.go, common.go).
// Lots that depend on each other are decided together (allocate.go), as a problem for package allot (problem.go).
package decide

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A Decision is who wins each part of a matrix, or what stands in the way.
type Decision struct {
	*price.Matrix
	// Contests are in the order of the parts.
	Contests []*Contest
	// Comparison has all but advice. The flags of a split award are still only in its lots.
	Comparison award.Comparison
	// Inquiry is the matrix's, with the answers that deciding met.
	Inquiry *ask.Inquiry
}

// A judge makes a decision.
type judge struct {
	*Decision
	searcher *allot.Searcher
	// all holds every passage, general those about no one bid, and leftovers each bid's own.
	all, general []*leftover
	leftovers    [][]*leftover
	// open holds what may be asked about a bid's passages, once they have been sorted.
	open map[*price.Bid][]openMatter
	// common is the id of the question about what every bid says, if one was put, and commonFate what became of it.
	common     string
	commonFate award.Fate
}

// Award holds a contest for each part. An error means that the case is invalid, unless an answer that the
// decision's inquiry has met mends it in another round; so there is a decision even then.
// The searcher is used only where lots depend on each other.
func Award(m *price.Matrix, searcher *allot.Searcher) (*Decision, error) {
	e := &judge{searcher: searcher, Decision: &Decision{Matrix: m, Inquiry: m.Inquiry.Fork()}, leftovers: make([][]*leftover, len(m.Bids)), open: map[*price.Bid][]openMatter{}}
	e.sortPassages()
	if e.AllSealed() {
		return e.Decision, e.rankOnMarks()
	}
	together := e.dependent()
	var hearings []*hearing
	for i := range e.Parts {
		k, err := e.begin(i)
		if err != nil {
			return e.Decision, err
		}
		if hearings, e.Contests = append(hearings, k), append(e.Contests, k.Contest); together {
			k.rank()
		} else {
			k.decideAlone()
		}
	}
	if !together {
		e.closeAlone(hearings)
	}
	c := &e.Comparison
	if c.Outcome, c.Lots = e.Contests[0].result, []award.Lot{}; e.Split() {
		if err := e.share(hearings, together).awardByPart(c); err != nil {
			return e.Decision, err
		}
	}
	e.Comparison = e.report(c)
	return e.Decision, nil
}

// report adds to an outcome all that describes the case and the bids.
func (e *judge) report(decided *award.Comparison) award.Comparison {
	c := award.Comparison{
		Schema: award.Schema, CaseID: e.ID, Description: e.Description, Currency: e.Currency,
		EvaluationDate: e.EvaluationDate, TaxBasis: e.TaxBasis, Method: e.Method, Estimate: e.Estimate,
		Requirements: e.Tested, AvailabilityChecked: e.Facts.Availability != nil,
		Items: e.Catalog.Items, Outcome: decided.Outcome, Lots: decided.Lots, Allocation: decided.Allocation, Scenarios: decided.Scenarios, Notes: e.Notes,
	}
	for i := range c.Suppliers {
		out := &c.Suppliers[i]
		b := e.Bid(out.ID)
		v := b.Versions[0]
		out.Terms, out.Lines, out.Alternates, out.Withdrawn = v.Terms, v.ItemLines, v.Alternates, b.Entry.Withdrawn
		out.Unmatched, out.Levelling = v.Unmatched, b.Levelling
		if len(v.ItemLines) > 0 || len(v.Terms) > 0 {
			out.Currency = v.Currency
		}
		for _, n := range slices.Concat(v.Notes, v.OwnNotes) {
			out.Notes = append(out.Notes, award.Note{Text: n.Text, From: b.Cite(n.At)})
		}
	}
	c.Passages, c.Readings = e.passages(), e.readings()
	e.reportPanel(&c)
	c.Answered = e.Inquiry.Answered()
	return c
}

func (e *judge) readings() (all []award.Reading) {
	for _, f := range e.Facts.Readings {
		if f.Reading != nil {
			all = append(all, award.Reading{Source: f.Source, By: f.Reading.By, Proof: *cmp.Or(f.Proof, &reading.Proof{})})
		}
	}
	return all
}
