// Package compare takes the four steps from a case's facts to its comparison, exactly and with no side effect.
package compare

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/advise"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/price"
)

// Bids compares a case's bids. The same facts always give the same comparison.
// An error means that the case is invalid, and its message names the place, unless it is award.ErrUnsolved or an *award.SolverError.
func Bids(facts award.Facts) (*award.Comparison, error) { return Solve(&facts, nil) }

// Solve is Bids for facts that may lack the solver's proposals. It adds those that it needs to them.
func Solve(facts *award.Facts, solver mip.Solver) (*award.Comparison, error) {
	searcher := &allot.Searcher{Solver: solver, Searches: slices.Clip(facts.Searches)}
	d, err := takeInOrder(*facts, searcher)
	if err != nil {
		return nil, err
	}
	c := advise.On(d, searcher)
	facts.Searches = searcher.Searches
	return c, nil
}

// Orders prices any allocation of a split award whose lots depend on each other, and lists the conditions that it breaks.
// awards holds a supplier's id for each lot that is awarded.
func Orders(facts award.Facts, awards map[string]string) (orders []award.Order, broken []award.Condition, _ error) {
	d, err := Decide(facts)
	if err != nil {
		return nil, nil, err
	}
	return d.Orders(awards)
}

// Decide is Bids without the advice.
func Decide(facts award.Facts) (*decide.Decision, error) {
	return takeInOrder(facts, &allot.Searcher{Searches: facts.Searches})
}

// An answer is found by its doubt, and may change what came before that, so the steps are taken again until they meet no new one.
func settle(facts award.Facts, answers *ask.Inquiry, searcher *allot.Searcher) (*decide.Decision, error) {
	for {
		field, err := match.Bids(facts, answers)
		if err != nil {
			return nil, err
		}
		priced, err := price.Bids(field)
		if err != nil {
			return nil, err
		}
		decided, err := decide.Award(priced, searcher)
		if !decided.Inquiry.SettlesMore(answers) && !decided.Inquiry.FindUnheard() {
			return decided, err
		}
		answers = decided.Inquiry
	}
}
