// Package compare takes the four steps from a case's facts to its comparison, exactly and with no side effect.
package compare

import (
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/advise"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/price"
)

// Bids compares a case's bids. The same facts always give the same comparison.
// An error means that the case is invalid, and its message names the place.
func Bids(facts award.Facts) (*award.Comparison, error) {
	d, err := Decide(facts)
	if err != nil {
		return nil, err
	}
	return advise.On(d), nil
}

// Decide is Bids without the advice. An answer is found by its doubt, and may change what came before that,
// so the steps are taken again until they meet no new one.
func Decide(facts award.Facts) (*decide.Decision, error) {
	for answers := ask.New(facts.Answers); ; {
		field, err := match.Bids(facts, answers)
		if err != nil {
			return nil, err
		}
		priced, err := price.Bids(field)
		if err != nil {
			return nil, err
		}
		decided, err := decide.Award(priced)
		if !decided.Inquiry.SettlesMore(answers) {
			return decided, err
		}
		answers = decided.Inquiry
	}
}
