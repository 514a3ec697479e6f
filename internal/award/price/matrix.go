// Package price makes the matrix of a field's bids, with a row for each part and a cell for each bid in it.
//
// A version is one offer that a bid could turn out to be (versions.go, differences.go, rounds.go). It has its lines placed (placement.go,
// scope.go) and priced (lines.go, item.go, extend.go), its charges read (charges.go, currency.go, uncounted.go), its points (points.go) and its
// tests (rules.go, dates.go, periods.go). A cell (cell.go, base.go, price.go) takes in all of a bid's versions, and knows no rival's price.
package price

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// A Matrix is every bid, priced and tested in every part that it may be for.
type Matrix struct {
	*match.Field
	// Bids are in the order of the field's, and rows in that of its parts.
	Bids []*Bid
	Rows []Row
	// Tested lists the requirements, in the order of each bid's tests.
	Tested []award.Requirement
	// Evaluators are those who marked a bid that stands.
	Evaluators []string
	// Skipped names each criterion that a member of the panel left out for every bid.
	Skipped []award.Note
	// Inquiry is the field's, with the answers that pricing met.
	Inquiry *ask.Inquiry
}

// A Bid is one of the field's, with every offer that it could turn out to be.
type Bid struct {
	match.Bid
	// Doubts are about which offer was made. versions are the offers that it could be, the source's first.
	Doubts   ask.Reasons
	Versions []*Version
	// Levelling is that of the source.
	Levelling *award.Levelling
}

// Bid returns the bid of a supplier of the field.
func (m *Matrix) Bid(id string) *Bid { return m.Bids[m.ByID[id].Order] }

// A pricer fills in a matrix.
type pricer struct {
	*Matrix
	// annuity is the present value of one unit a year, or nil without a life cycle.
	annuity *big.Rat
	rules   []rule
	// panels is by criterion.
	panels map[string]*panel
	// named holds the terms that requirements and criteria speak of.
	named map[string]bool
}

// Bids prices, scores and tests a field's bids. An error means that there are too many prices to rank.
func Bids(field *match.Field) (*Matrix, error) {
	e := &pricer{Matrix: &Matrix{Field: field, Inquiry: field.Inquiry.Fork()}}
	if life := e.Method.LifeCycle; life != nil {
		e.annuity = rat.Annuity(life.Years, life.DiscountRate.Rat())
	}
	for _, b := range field.Bids {
		e.Bids = append(e.Bids, &Bid{Bid: *b})
	}
	e.listPanels()
	e.listRules()
	for _, b := range e.Bids {
		e.listVersions(b)
	}
	e.doubtCurrencies()
	e.doubtFreeItems()
	entered, err := e.enter()
	if err != nil {
		return nil, err
	}
	e.Rows, e.Tested = make([]Row, len(entered)), e.requirements()
	for part, bids := range entered {
		e.Rows[part] = e.priceRow(bids, part)
	}
	for _, b := range e.Bids {
		b.Levelling = e.levelling(b.Versions[0])
		for _, v := range b.Versions {
			v.tallies, v.priced = nil, nil // the cells hold all that they showed
		}
	}
	return e.Matrix, nil
}

func (e *pricer) ask(b *Bid, list *ask.Reasons, d ask.Doubt, format string, args ...any) *award.Reply {
	return e.Inquiry.Ask(b.Subject, list, d, format, args...)
}

// mostEntries bounds the bids of all parts together. Each is ranked with its own working, and is a row of the workbook.
const mostEntries = 1_000_000

// enter returns for each part the bids that may be for it, in the order of their ids.
func (e *pricer) enter() ([][]*Bid, error) {
	entered, entries := make([][]*Bid, len(e.Parts)), 0
	for _, b := range slices.SortedFunc(slices.Values(e.Bids), func(a, b *Bid) int { return cmp.Compare(a.ID, b.ID) }) {
		for _, v := range b.Versions {
			for _, i := range e.partsOf(v) {
				if bids := entered[i]; len(bids) == 0 || bids[len(bids)-1] != b {
					entered[i], entries = append(bids, b), entries+1
				}
			}
		}
		if entries > mostEntries {
			return nil, e.Invalid("", "a split award can rank at most %s prices, and %s for %s give more; award by larger lots, or divide the case",
				phrase.Grouped(money.FromInt(mostEntries)), figure.Count(len(e.Bids), "bid"), figure.Count(len(e.Parts), e.PartNoun()))
		}
	}
	return entered, nil
}

// partsOf lists the parts that an offer prices, and those that its unknown or unmatched lines might be for.
func (e *pricer) partsOf(v *Version) []int {
	if !e.Split() {
		return []int{0}
	}
	if len(v.Lines) > 0 && v.strays == 0 || v.declined {
		return slices.Collect(maps.Keys(v.tallies))
	}
	var parts []int
	for i := range e.Parts {
		if t := v.tallies[i]; t != nil || len(v.Lines) == 0 || v.mayHaveMisnamed(&e.Parts[i], t) {
			parts = append(parts, i)
		}
	}
	return parts
}
