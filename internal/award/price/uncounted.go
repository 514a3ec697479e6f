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
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// countedTerms are those that the arithmetic itself uses.
var countedTerms = []string{offer.Price, offer.Freight, offer.AnnualCost, offer.DiscountPercent, offer.TaxRate, offer.TaxIncluded, notation.TaxAmount}

// A looseTerm is one that neither the arithmetic nor the case knows.
type looseTerm struct {
	offer.Term
	name string
	cost notation.Cost
}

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
		t := looseTerm{v.Terms[name], name, notation.CostOf(name, v.Terms[name])}
		switch bearing := t.cost.Bearing; {
		case e.named[name] || slices.Contains(countedTerms, name) || slices.Contains(v.OrderTerms.names, name):
		case bearing == notation.GrandTotal:
			totals = append(totals, name)
		case bearing == notation.VagueRebate && !e.Facts.NoOrderTerms:
			costs = append(costs, looseCost{t, v.mostOff(t).Through(rat.Neg)})
		case bearing == notation.VagueRebate:
			v.note(t.At, "The term %s, given as %s, is not a plain figure, so nothing was taken off the price.", notation.Quote(name), phrase.TermText(t.Term))
		case bearing == notation.Either:
			costs = append(costs, looseCost{t, e.worth(v, t).Or(e.worth(v, t).Through(rat.Neg))})
		case bearing == notation.Rebate:
			costs = append(costs, looseCost{t, e.worth(v, t).Through(func(r *big.Rat) *big.Rat { return rat.Neg(rat.Abs(r)) })})
		case bearing == notation.Charge, bearing == notation.Insurance && t.isPremium(v.wholeBase()):
			costs = append(costs, looseCost{t, e.worth(v, t)})
		default:
			v.leave(t)
		}
	}
	once, recurring := span.Zero(), span.Zero()
	var names, said []string
	for _, c := range costs {
		if c.cost.Recurs {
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

// leave keeps a term that is no cost as a passage, unless it is known to be harmless.
func (v *Version) leave(t looseTerm) {
	if _, known := notation.TermName(t.name); known || notation.Harmless(t.name, t.Term) {
		return
	}
	value := t.Text
	if t.Number != nil || t.Bool != nil {
		value = phrase.TermText(t.Term)
	}
	v.unused = append(v.unused, notation.PassageOf(t.name, value, t.At))
}

// Leftovers returns the passages of a bid. Under a split award any term or key may tie its lots together, so those that nothing uses count too.
func (m *Matrix) Leftovers(b *Bid) []offer.Passage {
	if !m.Split() || m.Facts.NoOrderTerms {
		return b.Unread
	}
	return slices.Concat(b.Unread, b.Versions[0].Unused, b.Versions[0].unused)
}

// mostOff bounds a rebate in words by its figures. With no percentage among them it could be the whole price.
func (v *Version) mostOff(t looseTerm) span.Span {
	p := notation.PassageOf(t.name, t.Text, t.At)
	if p.Percent == nil {
		return v.wholeBase()
	}
	off := v.wholeBase().Times(span.Exactly(rat.Quo(p.Percent.Rat(), rat.Int(100))))
	if p.Amount != nil {
		off = off.Or(span.Exactly(p.Amount.Rat()))
	}
	return off
}

// worth returns what a loose term would add to the price, in the bid's currency.
func (e *pricer) worth(v *Version, t looseTerm) span.Span {
	n := v.number(t.name)
	if n == nil {
		return span.Anything()
	}
	share := span.Exactly(rat.Quo(n.Rat(), rat.Int(100))).Times(v.wholeBase())
	switch {
	case t.cost.Percent:
		return share
	case t.cost.MaybePercent:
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

// isPremium reports whether an insurance is at most a tenth of the price, as a premium is and the sum insured is not.
func (t looseTerm) isPremium(base span.Span) bool {
	if t.Percent {
		base = span.Exactly(rat.Int(100))
	}
	return base.Shown != nil && rat.Mul(t.Number.Rat(), rat.Int(10)).Cmp(base.Shown) <= 0
}
