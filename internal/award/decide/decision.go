// Package decide names the winner of each part of a matrix, where one can be proven, and otherwise says what must be asked.
//
// A contest (contest.go) is one row, decided (verdict.go), ranked and reported (outcome.go). It is held up by slips that
// change the winner (slips.go), by ties (tie.go), and by passages (passages.go) that bear on it (bearing.go).
package decide

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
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
	// all holds every passage, general those about no one bid, and leftovers each bid's own.
	all, general []*leftover
	leftovers    [][]*leftover
	// open holds what may be asked about a bid's passages, once they have been sorted.
	open map[*price.Bid][]openMatter
}

// Award holds a contest for each part. An error means that the case is invalid, unless an answer that the
// decision's inquiry has met mends it in another round; so there is a decision even then.
func Award(m *price.Matrix) (*Decision, error) {
	e := &judge{Decision: &Decision{Matrix: m, Inquiry: m.Inquiry.Fork()}, leftovers: make([][]*leftover, len(m.Bids)), open: map[*price.Bid][]openMatter{}}
	e.sortPassages()
	for i := range e.Parts {
		k, err := e.hold(i)
		if err != nil {
			return e.Decision, err
		}
		e.Contests = append(e.Contests, k)
	}
	e.Comparison = e.report()
	return e.Decision, nil
}

func (e *judge) report() award.Comparison {
	c := award.Comparison{
		Schema: award.Schema, CaseID: e.ID, Description: e.Description, Currency: e.Currency,
		EvaluationDate: e.EvaluationDate, TaxBasis: e.TaxBasis, Method: e.Method, Estimate: e.Estimate,
		Requirements: e.Tested, AvailabilityChecked: e.Facts.Availability != nil,
		Items: e.Catalog.Items, Outcome: e.Contests[0].result, Lots: []award.Lot{}, Notes: e.Notes,
	}
	if e.Split() {
		c.Outcome, c.Lots = e.awardByPart(e.Contests), make([]award.Lot, len(e.Parts))
		for i, k := range e.Contests {
			c.Lots[i] = award.Lot{ID: e.Parts[i].ID, Outcome: k.result}
		}
	}
	for i := range c.Suppliers {
		out := &c.Suppliers[i]
		b := e.Bid(out.ID)
		v := b.Versions[0]
		out.Terms, out.Lines, out.Alternates = v.Terms, v.ItemLines, v.Alternates
		if len(v.ItemLines) > 0 || len(v.Terms) > 0 {
			out.Currency = v.Currency
		}
		for _, n := range slices.Concat(v.Notes, v.OwnNotes) {
			out.Notes = append(out.Notes, award.Note{Text: n.Text, From: b.Cite(n.At)})
		}
	}
	c.Answered, c.Passages, c.Readings = e.Inquiry.Answered(), e.passages(), e.readings()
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
