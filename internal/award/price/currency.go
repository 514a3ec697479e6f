package price

import (
	"cmp"
	"fmt"
	"math/big"
	"sync"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// farApart is how many times dearer or cheaper than its rivals a bare price may be, and still pass for one in their currency.
const farApart = 3

// doubtCurrencies widens the rate of each bid that names no currency, if the case gives cause to think of another than was assumed.
// An answer that gave a bid its currency holds when that cause has gone.
func (e *pricer) doubtCurrencies() {
	if e.Facts.NoOrderTerms || e.Currency == "" {
		return
	}
	inUse, named := sync.OnceValue(e.CurrenciesInUse), sync.OnceValue(e.namedBases)
	for _, b := range e.Bids {
		if b.Offer == nil || b.Sealed || !b.Assumed && len(e.Facts.Answers) == 0 {
			continue
		}
		source := b.Versions[0]
		d := currencyDoubt(source.Currency)
		// With no rate it is asked about already, and a sign that fits no currency has a rate of its own.
		if e.Inquiry.Answer(e.Inquiry.Question(b.Subject, d, "it names no currency"), d, b.ID) != nil ||
			!b.Assumed || source.Rate.Shown == nil || string(source.Currency) == source.CurrencySign {
			continue
		}
		if rate, cause := e.likelyRates(source, inUse(), named()); cause != "" {
			e.ask(b, &b.Doubts, d, "it names no currency, and %s (%s)", cause, b.Cite(cmp.Or(source.Terms[offer.Price].At, source.At)))
			for _, v := range b.Versions {
				v.Rate = v.Rate.Or(rate)
			}
		}
	}
}

// likelyRates spans the rates of the currencies that an offer may be in, and says why there is more than one.
func (e *pricer) likelyRates(v *Version, inUse []money.Currency, named *span.Span) (rate span.Span, cause string) {
	rate = v.Rate
	for _, c := range inUse {
		if c != v.Currency && (v.CurrencySign == "" || notation.SignFits(v.CurrencySign, c)) {
			other := span.Anything()
			if r := e.Rate(c); r != nil {
				other = span.Exactly(r)
			}
			rate, cause = rate.Or(other), cmp.Or(cause, "the case also has "+string(c))
		}
	}
	if base := v.convertedBase(); v.CurrencySign == "" && !e.Split() && !v.bid.Tabulated && base != nil && named != nil &&
		(rat.Mul(base, rat.Int(farApart)).Cmp(named.Lo) < 0 || base.Cmp(rat.Mul(named.Hi, rat.Int(farApart))) > 0) {
		rate, cause = rate.Or(span.Anything()), cmp.Or(cause, "its price is far from those that do")
	}
	return rate, cause
}

// namedBases spans the bases of the bids whose currency is known. It is nil for none.
func (e *pricer) namedBases() (all *span.Span) {
	for _, b := range e.Bids {
		if base := b.Versions[0].convertedBase(); base != nil && !b.Assumed && !b.SetAside() {
			all = new(span.Exactly(base).Or(*cmp.Or(all, new(span.Exactly(base)))))
		}
	}
	return all
}

// convertedBase is in the case's currency, and nil unless it is known and above zero.
func (v *Version) convertedBase() *big.Rat {
	if v.bid.Sealed {
		return nil
	}
	if base := v.wholeBase().Times(v.Rate).Shown; base != nil && base.Sign() > 0 {
		return base
	}
	return nil
}

func currencyDoubt(assumed money.Currency) ask.Doubt {
	return ask.Doubt{
		Code: award.MissingTerm, About: "its currency", Question: fmt.Sprintf("Is it in %s?", assumed),
		Options: []award.Option{ask.AsRead("It is in " + string(assumed)), ask.SetTo(award.ACurrency, "It is in that currency")},
		Amend: func(o *offer.Offer, a *award.Reply) {
			o.Currency, o.CurrencySign, o.CurrencyUnsaid = money.Currency(a.Value), "", false
		},
	}
}
