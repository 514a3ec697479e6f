package match

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// settleCurrency fixes the currency of the comparison, and the budget in it.
func (e *Field) settleCurrency() error {
	r := e.Requirements
	if e.Currency == "" {
		if _, rated := e.ExchangeRates[r.BudgetCurrency]; !rated {
			e.Currency = r.BudgetCurrency
		}
	}
	if e.Currency == "" {
		e.Currency = e.onlyCurrency()
	}
	signs, named := map[string]bool{}, map[money.Currency]bool{}
	for _, b := range e.Bids {
		if b.Offer != nil {
			named[NamedCurrency(b.Offer)] = true
		}
		if b.Offer != nil && b.Offer.CurrencySign != "" {
			signs[b.Offer.CurrencySign] = true
		}
	}
	for _, b := range e.Bids {
		b.Assumed = e.assumes(b, named)
		b.Currency = cmp.Or(b.Currency, e.Currency)
		if b.Offer == nil || b.Offer.CurrencySign == "" || b.Offer.Currency != "" {
			continue
		}
		// A sign that cannot be the expected currency stands as a currency for which there is no rate.
		if sign := b.Offer.CurrencySign; !notation.SignFits(sign, b.Currency) && (b.Currency != "" || len(signs) > 1) {
			b.Currency = money.Currency(phrase.Clip(sign, 8))
		}
	}
	e.Budget = r.Budget
	if r.Budget != nil && r.BudgetCurrency != "" && r.BudgetCurrency != e.Currency {
		rate := e.Rate(r.BudgetCurrency)
		if rate == nil {
			return e.Invalid("", "the budget is in %s but the case is in %s; add the exchange rate (`exchange_rates`)", r.BudgetCurrency, e.Currency)
		}
		e.Budget = money.Rounded(rat.Mul(r.Budget.Rat(), rate), e.Currency.Places())
	}
	return nil
}

// assumes reports whether a bid that names no currency may be in another than the case's. named holds those that the bids name.
func (e *Field) assumes(b *Bid, named map[money.Currency]bool) bool {
	switch {
	case b.File == "" || b.Sealed || b.Currency != "" || b.Offer == nil:
		return false
	case b.Offer.CurrencyUnsaid || NamedCurrency(b.Offer) != "":
		return b.Offer.CurrencyUnsaid
	case b.Tabulated: // a blank is no way to write the case's, if other rows spell that out
		return named[e.Currency] && e.Currency != ""
	}
	// A format of bidproof's own means the case's currency by none.
	return e.Facts.Case.Currency == "" || slices.ContainsFunc(b.Earlier, func(old *Bid) bool { return cmp.Or(old.statedCurrency(), e.Currency) != e.Currency })
}

// statedCurrency is the one that the bid's source or its entry names.
func (b *Bid) statedCurrency() money.Currency {
	return cmp.Or(NamedCurrency(cmp.Or(b.Offer, &offer.Offer{})), cmp.Or(b.Entered, &offer.Offer{}).Currency, b.Currency)
}

// onlyCurrency returns the one currency that the bids name and the case has no rate for.
// Bids that were set aside have a say only where the others name none.
func (e *Field) onlyCurrency() money.Currency {
	live, all := map[money.Currency]bool{}, map[money.Currency]bool{}
	for _, b := range e.Bids {
		for _, o := range []*offer.Offer{b.Offer, b.Entered} {
			if o == nil {
				continue
			}
			c := cmp.Or(NamedCurrency(o), b.Currency)
			if _, rated := e.ExchangeRates[c]; c != "" && !rated {
				all[c] = true
				if !b.SetAside() {
					live[c] = true
				}
			}
		}
	}
	if len(live) == 0 {
		live = all
	}
	if len(live) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(live))[0]
}

// CurrenciesInUse returns the case's, those that it has rates for, and those of the bids that stand, in any round.
func (e *Field) CurrenciesInUse() []money.Currency {
	all := map[money.Currency]bool{e.Currency: true}
	for c := range e.ExchangeRates {
		all[c] = true
	}
	for _, b := range e.Bids {
		if b.Offer != nil && !b.SetAside() {
			for _, round := range slices.Concat([]*Bid{b}, b.Earlier) {
				all[cmp.Or(round.statedCurrency(), e.Currency)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// NamedCurrency returns the currency that an offer names for itself, its price or all its lines.
func NamedCurrency(o *offer.Offer) money.Currency {
	c := cmp.Or(o.Currency, o.Terms[offer.Price].Currency)
	if c == "" && len(o.Lines) > 0 && !slices.ContainsFunc(o.Lines, func(l offer.Line) bool { return l.Currency != o.Lines[0].Currency }) {
		return o.Lines[0].Currency
	}
	return c
}

// Rate returns what one unit of c costs in the case's currency, or nil.
func (e *Field) Rate(c money.Currency) *big.Rat {
	if c == e.Currency {
		return rat.Int(1)
	}
	if rate, ok := e.ExchangeRates[c]; ok {
		return rate.Rat()
	}
	return nil
}

// settleTaxBasis gives no say to an offer that holds no price, such as one that was withdrawn unopened.
func (e *Field) settleTaxBasis() {
	if e.TaxBasis != "" {
		return
	}
	e.TaxBasis = tender.Net
	for _, b := range e.Bids {
		if b.Offer == nil || len(b.Offer.Lines) == 0 && b.Offer.Terms[offer.Price].Number == nil {
			continue
		}
		included := b.Offer.Terms[offer.TaxIncluded].Bool
		if e.supplements(b) {
			included = cmp.Or(included, b.Entered.Terms[offer.TaxIncluded].Bool)
		}
		if included == nil || !*included {
			e.TaxBasis = tender.Net
			return
		}
		e.TaxBasis = tender.Gross
	}
}
