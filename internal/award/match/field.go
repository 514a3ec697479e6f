// Package match settles what is the same for every bid: who bid (assemble.go, tabulation.go), in which money (currency.go),
// for which items (package catalog), and in which parts the award is made (parts.go).
package match

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Field is a case with what its bids settle together. The Case's Currency and TaxBasis are those of the comparison.
type Field struct {
	tender.Case
	Facts award.Facts
	// Inquiry holds the answers that earlier rounds met, which the bids have taken in.
	Inquiry *ask.Inquiry
	// Bids are the live ones, in the order of the case.
	Bids []*Bid
	ByID map[string]*Bid
	// AnyDated is set where some bid, live or revised, has a date of submission.
	AnyDated bool
	Notes    []award.Note
	// Contract is the tabulation's own name for this case, and unread its passages about no one bid.
	Contract string
	Unread   []offer.Passage
	// Budget is in the Case's Currency.
	Budget *money.Decimal

	Catalog *catalog.Catalog
	// listed holds the bids that have an offer, in the catalog's order.
	listed []*Bid
	Parts  []Part
	// PartOf holds each counted item's part, and partIndex finds a part by its folded id.
	PartOf    []int
	PartIndex map[string]int
	// HasBudget is set where any part has a budget of its own.
	HasBudget bool
	// LeftOut is an evaluator whose marks do not count, for advice on what they decide.
	LeftOut      string
	keepsRevised bool
}

// Bids lines up a case's bids. An error means that the case is invalid, and its message names the place.
func Bids(facts award.Facts, answers *ask.Inquiry) (*Field, error) {
	return (&Field{Case: facts.Case, Facts: facts, Inquiry: answers.Fork()}).lineUp()
}

func (e *Field) lineUp() (*Field, error) {
	if e.AllSealed() { // the marks are for the whole bid, and only the price files say what it covers
		e.Method.Award, e.Method.Limits, e.Method.Alternates, e.Method.AlternatesInOrder = tender.Whole, tender.Limits{}, nil, nil
		e.Items, e.Lots, e.Scenarios = nil, nil, nil
	}
	for _, step := range []func() error{e.validate, e.assemble, e.gatherMarks, e.amend, e.settleCurrency} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	e.settleTaxBasis()
	e.listItems()
	if err := cmp.Or(e.checkAlternates(), e.checkLots(), e.divide(), e.indexParts()); err != nil {
		return nil, err
	}
	for _, b := range e.Bids {
		if b.Offer != nil && b.Entered != nil {
			e.supplement(b)
		}
	}
	if !slices.ContainsFunc(e.everyRound(), func(b *Bid) bool { return b.Entered != nil }) {
		e.Catalog.Seal()
	}
	e.Inquiry.Split, e.Inquiry.Basis = e.Split(), e.basisWords()
	e.Inquiry.Enter(award.Frame{Case: &e.Facts.Case, Currency: e.Currency, TaxBasis: e.TaxBasis, Items: e.Catalog.Items})
	for _, b := range e.Bids {
		b.Settled = e.Inquiry.SettledFor(b.ID)
	}
	return e, nil
}

// amend puts into the facts those answers of earlier rounds that change them.
func (e *Field) amend() error {
	for _, b := range e.Bids {
		for _, s := range e.Inquiry.SettledFor(b.ID) {
			switch {
			case s.Is(award.Exclude):
				b.ExcludedAs = s.Reply
			case !s.Is(award.SetValue) && !s.Is(award.ForItem):
			case s.Doubt.AmendCase != nil:
				s.Doubt.AmendCase(&e.Case, s.Reply)
			case s.Doubt.Amend != nil:
				if b.Offer == nil {
					b.Offer, b.Entered, b.Lost = &offer.Offer{}, b.Entry.Entered, nil
				}
				b.Offer = Editable(b.Offer)
				s.Doubt.Amend(b.Offer, s.Reply)
			}
		}
	}
	return nil
}

// basisWords says how a price is counted: "in USD without tax".
func (e *Field) basisWords() string {
	return strings.TrimSpace(phrase.InCurrency(e.Currency) + " " + phrase.WithOrWithout(e.Gross()) + " tax")
}

// Invalid is an error about the case as a whole, or about one place in its file.
func (e *Field) Invalid(at offer.Place, format string, args ...any) error {
	file := e.File
	if file == "" && e.Tabulation != nil {
		file = e.Tabulation.Name
	}
	return fmt.Errorf("%s: %s", award.Cite(cmp.Or(file, e.ID), at), fmt.Sprintf(format, args...))
}

// Amount writes a figure in the case's currency.
func (e *Field) Amount(r *big.Rat) string { return phrase.AmountIn(e.Currency, r) }

// SupplierIDs returns the ids that Bids gives to the live bids, in the order of the case.
func SupplierIDs(facts award.Facts) ([]string, error) {
	e := &Field{Case: facts.Case, Facts: facts}
	if err := e.assemble(); err != nil {
		return nil, err
	}
	ids := make([]string, len(e.Bids))
	for i, b := range e.Bids {
		ids[i] = b.ID
	}
	return ids, nil
}

// Round rounds to the minor unit of the case's currency.
func (e *Field) Round(r *big.Rat) *big.Rat { return money.Round(r, e.Currency.Places()).Rat() }

// Adjustment is the factor for a supplier's penalty and preference.
func Adjustment(s tender.Supplier) *big.Rat {
	if s.PenaltyPercent.Sign() == 0 && s.PreferencePercent.Sign() == 0 {
		return rat.Int(1)
	}
	return rat.PercentOn(s.PenaltyPercent.Sub(s.PreferencePercent).Rat())
}

// Gross reports whether prices are compared with tax.
func (e *Field) Gross() bool { return e.TaxBasis == tender.Gross }

// PriceDoubt is a doubt that leaves the whole price unknown. A person can state that price, unless the award is split.
func (e *Field) PriceDoubt(code award.Code, about string) ask.Doubt {
	d := ask.Doubt{Code: code, About: about, Question: "Enter its lines in the case, or set it aside."}
	if e.Split() {
		return d
	}
	gross, currency := e.Gross(), e.Currency
	d.Question = "What is its price?"
	d.Options = []award.Option{ask.SetTo(award.AnAmount, "Its whole price is that amount, "+e.basisWords())}
	d.Amend = func(o *offer.Offer, a *award.Reply) {
		o.Lines, o.FreightByLot, o.Currency, o.CurrencySign, o.CurrencyUnsaid = nil, nil, currency, "", false
		delete(o.Terms, offer.Freight)
		delete(o.Terms, offer.DiscountPercent)
		o.Terms[offer.Price] = offer.Term{Number: &a.Number, At: a.Place()}
		o.Terms[offer.TaxIncluded] = offer.Term{Bool: &gross, At: a.Place()}
	}
	return d
}
