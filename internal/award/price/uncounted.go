package price

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Words in a term's name that tell what it is, beside those that notation.IsCost knows.
const (
	costWords    = "|fee|cost|charge|surcharge|"
	serviceWords = "|packaging|packing|commissioning|maintenance|training|travel|tooling|assembly|implementation|migration|onboarding|" +
		"disposal|removal|transport|transportation|mobilization|mobilisation|labor|labour|hosting|customs|"
	// upkeepWords name a cost only together with one of periodWords, as in annual_support.
	upkeepWords = "|support|service|licence|license|"
	periodWords = "|annual|yearly|quarterly|monthly|"
	rebateWords = "|rebate|discount|credit|"
	// A term that names a currency is a cost unless one of otherSumWords shows it to be some other sum.
	otherSumWords = "|bond|guarantee|security|turnover|revenue|liability|cover|coverage|indemnity|estimate|budget|" +
		"subtotal|total|tax|vat|minimum|limit|penalty|damages|policy|"
	recurringWords = periodWords + "annually|weekly|daily|hourly|per|recurring|rent|rental|subscription|rate|"
	percentWords   = "|percent|percentage|pct|"
	// rateWords name what is as often a percentage as an amount, unless it is written with cents.
	rateWords    = "|discount|rebate|surcharge|"
	measureWords = "|day|week|month|year|hour|minute|time|period|date|term|count|weight|kg|score|included|code|center|centre|number|id|method|"

	totalNames = "|total|grand_total|total_amount|total_cost|total_due|amount_due|"
)

// countedTerms are those that the arithmetic itself uses.
var countedTerms = []string{offer.Price, offer.Freight, offer.AnnualCost, offer.DiscountPercent, offer.TaxRate, offer.TaxIncluded, notation.TaxAmount}

// A looseTerm is one that neither the arithmetic nor the case knows.
type looseTerm struct {
	offer.Term
	name  string
	words []string
}

func (t looseTerm) mentions(list string) bool { return mentions(t.words, list) }

// A looseCost is an amount that might be paid once, or any number of times if its term recurs.
type looseCost struct {
	looseTerm
	amount span.Span
}

// findUncounted asks once about all the loose terms that look like money.
func (e *pricer) findUncounted(v *Version) {
	var totals []string
	var costs []looseCost
	for _, name := range slices.Sorted(maps.Keys(v.Terms)) {
		t := looseTerm{v.Terms[name], name, strings.Fields(notation.Words(name))}
		switch rebate := t.mentions(rebateWords); {
		case e.named[name] || slices.Contains(countedTerms, name) || slices.Contains(v.OrderTerms.names, name):
		case strings.Contains(totalNames, "|"+name+"|") && v.number(name) != nil:
			totals = append(totals, name)
		case t.Bool != nil && t.Number == nil, t.measured(), t.Number != nil && t.Number.Sign() == 0:
		case rebate && t.Number == nil:
			if strings.ContainsAny(t.Text, "123456789") {
				v.note(t.At, "The term %s, given as %s, is not a plain figure, so nothing was taken off the price.", notation.Quote(name), phrase.TermText(t.Term))
			}
		case rebate && t.mentions(costWords): // a fee_rebate, or a credit_card_fee
			costs = append(costs, looseCost{t, e.worth(v, t).Or(e.worth(v, t).Through(rat.Neg))})
		case rebate:
			costs = append(costs, looseCost{t, e.worth(v, t).Through(func(r *big.Rat) *big.Rat { return rat.Neg(rat.Abs(r)) })})
		case t.isCost(v.wholeBase()):
			costs = append(costs, looseCost{t, e.worth(v, t)})
		}
	}
	once, recurring := span.Zero(), span.Zero()
	var names, said []string
	for _, c := range costs {
		if c.mentions(recurringWords) {
			recurring = recurring.Plus(span.Perhaps(c.amount.Times(span.Anything())))
		} else {
			once = once.Plus(span.Perhaps(c.amount))
		}
		names = append(names, c.name)
		said = append(said, fmt.Sprintf("the term %s, given as %s, was not counted (%s)", notation.Quote(c.name), phrase.TermText(c.Term), v.bid.Cite(c.At)))
	}
	for _, name := range totals {
		if t, excess := v.Terms[name], e.excess(v, name, once); excess.Cmp(rat.Int(1)) >= 0 { // Less than one unit of money is rounding.
			once, names = once.Plus(span.Perhaps(span.Exactly(excess))), append(names, name)
			said = append(said, fmt.Sprintf("the %s of %s is more than the price, charges and tax that are stated (%s)", name, phrase.TermText(t), v.bid.Cite(t.At)))
		}
	}
	all := ask.Reason{Examples: said[:min(len(said), phrase.MostExamples)], Count: len(said)}
	if names != nil && e.ask(v.bid, &v.Doubts, v.costDoubt(names...), "%s", strings.TrimSuffix(all.Text(), ".")) == nil {
		v.extra, v.running = v.extra.Plus(once), v.running.Plus(recurring)
	}
}

// worth returns what a loose term would add to the price, in the bid's currency.
func (e *pricer) worth(v *Version, t looseTerm) span.Span {
	n := v.number(t.name)
	if n == nil {
		return span.Anything()
	}
	share := span.Exactly(rat.Quo(n.Rat(), rat.Int(100))).Times(v.wholeBase())
	switch {
	case t.Percent || t.mentions(percentWords):
		return share
	case t.Currency == "" && t.mentions(rateWords) && n.Places() != 2 && n.Abs().Cmp(money.FromInt(100)) < 0:
		return e.termAmount(v, t.name).Or(share)
	}
	return *e.termAmount(v, t.name)
}

// excess returns what a grand total holds beyond the base, the stated charges, the loose costs and the tax.
func (e *pricer) excess(v *Version, name string, loose span.Span) *big.Rat {
	known := v.wholeBase().Times(v.kept).Plus(v.freight).Plus(v.OrderTerms.freight).Plus(v.extra).Plus(loose)
	for _, f := range v.lotFreight {
		known = known.Plus(span.Exactly(f.Value.Rat()))
	}
	if included := v.Terms[offer.TaxIncluded].Bool; !*cmp.Or(included, new(e.Gross())) {
		if tax := v.number(notation.TaxAmount); tax != nil {
			known = known.Plus(span.Exactly(tax.Rat()))
		} else if rate := v.number(offer.TaxRate); rate != nil {
			known = known.Times(span.Exactly(rat.PercentOn(rate.Rat())))
		}
	}
	return rat.Sub(e.termAmount(v, name).Hi, known.Hi)
}

func (v *Version) wholeBase() span.Span {
	if len(v.Lines) == 0 {
		return v.Lump
	}
	return span.Exactly(v.Total.Rat())
}

func (t looseTerm) isCost(base span.Span) bool {
	switch {
	case t.Number == nil:
		return t.mentions(costWords) && !notation.Free(t.Text) && !notation.NoBid(t.Text) && notation.Words(t.Text) != "none"
	case t.mentions(costWords):
		return true
	case t.mentions(otherSumWords):
		return false
	case t.mentions("|insurance|"): // A premium is at most a tenth of the price, and the sum insured is not.
		if t.Percent {
			base = span.Exactly(rat.Int(100))
		}
		return base.Shown != nil && rat.Mul(t.Number.Rat(), rat.Int(10)).Cmp(base.Shown) <= 0
	}
	return t.Currency != "" || notation.IsCost(t.name) || t.mentions(serviceWords) || t.mentions(upkeepWords) && t.mentions(periodWords)
}

// measured reports whether the name ends in a measure that is not money, as training_days does and fee_per_day does not.
func (t looseTerm) measured() bool {
	return len(t.words) > 0 && mentions(t.words[len(t.words)-1:], measureWords) && !slices.Contains(t.words, "per")
}

func mentions(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool {
		return strings.Contains(list, "|"+w+"|") || len(w) > 2 && strings.Contains(list, "|"+strings.TrimSuffix(w, "s")+"|")
	})
}
