package price

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// baseOf returns the part's base in the bid's currency, and records what its lines show.
func (e *pricer) baseOf(c *Cell, part int, asStated bool) span.Span {
	v, p := c.Version, &e.Parts[part]
	t, priceAt := v.tallies[part], v.Terms[offer.Price].At
	switch {
	case v.declined:
		c.Failures.Add(award.Incomplete, "no bid was made (%s)", c.Cite(priceAt))
	case len(v.Lines) == 0 && len(e.Parts) > 1:
		c.State = Undecided
		if v.Lump.Shown != nil {
			c.Doubts.Add(award.MissingTerm, "only a price for the whole is stated, and none by lot or item (%s)", c.Cite(priceAt))
		}
	case len(v.Lines) == 0 || v.Lump.Shown != nil:
		if len(v.Lines) > 0 {
			c.State = Undecided
			c.Doubts.Add(award.MissingTerm, "a price for the whole is stated, but none of the lines has one (%s)", c.Cite(priceAt))
		}
		c.Step(award.StepBase, "Stated price", v.Lump, v.Currency, priceAt)
		return e.withAlternates(c)
	case v.mayHaveMisnamed(p, t):
		c.State = Undecided
		if t != nil {
			c.Doubts.Include(t.doubts)
			return t.base(tender.UnitPriceGoverns).Or(t.base(tender.ExtendedGoverns)).Plus(span.Anything())
		}
	case t == nil && len(p.Needed) == 0 && !e.Facts.FirstRules && !slices.ContainsFunc(v.Lines, func(l offer.Line) bool { return l.Alternate == "" }):
		c.State = Undecided
		c.Doubts.Add(award.MissingTerm, "it prices only options, and the case takes none; list the one that is bought among the alternates to buy (`method.alternates`) (%s)", c.Source)
	case t == nil:
		c.Failures.Add(award.Incomplete, "no price is given for %s (%s)", cmp.Or(e.lacking(v, p.Needed, len(p.Needed)), "any item"), c.Source)
	default:
		return e.sumOfLines(c, part, t, asStated)
	}
	return span.Anything()
}

// withAlternates returns the base of an offer that is one sum. Such a sum must not decide how many alternates are
// bought until a person has said that it includes them.
func (e *pricer) withAlternates(c *Cell) span.Span {
	v, taken := c.Version, e.Method.Alternates
	if v.Lump.Shown == nil || c.SetAside() || !e.Method.TakesInOrder() {
		return v.Lump
	}
	names, at := strings.Join(taken, ", "), c.Cite(v.Terms[offer.Price].At)
	d := ask.Doubt{Code: award.MissingTerm, About: "alternates " + names, Question: "Does it?", Adds: true, Quotes: v.quoteTerm(offer.Price),
		Options: []award.Option{ask.AsRead("It includes them"), ask.SetTo("no", "It has no price for them")}}
	switch a := e.ask(c.Bid, &c.Doubts, d, "its price is one sum, which may not include the alternates %s (%s)", names, at); {
	case a == nil:
		c.State = Undecided
		return v.Lump.Or(v.Lump.Plus(span.Anything()))
	case a.Is(award.SetValue):
		c.Failures.Add(award.Incomplete, "no price is given for the alternates %s (%s)", names, at)
	}
	return v.Lump
}

// sumOfLines is the base of an offer that prices some of the part, by the case's rule for slips.
func (e *pricer) sumOfLines(c *Cell, part int, t *tally, asStated bool) span.Span {
	v, p, policy := c.Version, &e.Parts[part], e.Method.Arithmetic
	if lacks := len(p.Needed) - t.needed; lacks > 0 {
		c.Failures.Add(award.Incomplete, "no price is given for %s (%s)", e.lacking(v, p.Needed, lacks), c.Source)
	} else {
		c.Slips.Include(t.slips, v.misstatement)
	}
	if c.Doubts.Include(t.doubts); t.open {
		c.State = Undecided
	}

	base, label := t.base(policy), "Sum of "+figure.Count(t.lines, "line")
	if asStated {
		base = t.base(tender.ExtendedGoverns)
	}
	if len(c.Slips) > 0 && v.Misstated.Sign() != 0 && (len(e.Parts) == 1 || !e.Facts.NoOrderTerms) {
		// Where the total is of several parts, all the slip may lie in any one.
		switch total := t.base(tender.ExtendedGoverns).Plus(span.Exactly(v.Misstated.Rat())); {
		case asStated && len(v.tallies) > 1:
			base = base.Or(total.Through(notBelow(base)))
		case asStated:
			base = total.Or(base)
		case policy != tender.ExtendedGoverns:
		case len(v.tallies) == 1:
			base, label = total, "Stated total"
		case e.ask(c.Bid, &c.Doubts, e.totalDoubt(part), "%s", v.misstatement[0].Examples[0]) == nil:
			base = base.Or(total.Through(notBelow(base)))
		}
	}
	if len(c.Slips) > 0 && policy == tender.RejectSlips {
		c.Failures = append(c.Failures, ask.Reason{Code: award.ArithmeticError, Examples: c.Slips[0].Examples, Count: c.Slips[0].Count})
		c.Slips = nil
	}
	c.Step(award.StepBase, label, base, v.Currency, t.at)
	return base
}

// notBelow keeps a price from falling under nothing, unless it is a credit already.
func notBelow(price span.Span) func(*big.Rat) *big.Rat {
	floor := rat.Min(price.Lo, new(big.Rat))
	return func(r *big.Rat) *big.Rat { return rat.Max(r, floor) }
}

// totalDoubt is about a part's share of a misstated total.
func (e *pricer) totalDoubt(part int) ask.Doubt {
	id := e.Parts[part].ID
	return ask.Doubt{Code: award.TermsMismatch, About: id, Adds: true, Part: &part, Options: []award.Option{ask.AsRead("Its lines stand")},
		Question: "Does the total change the price of " + e.PartNoun() + " " + id + "?"}
}

// mayHaveMisnamed reports whether the items that an offer lacks could be its lines for no item.
// t is its tally for the part, or nil.
func (v *Version) mayHaveMisnamed(p *match.Part, t *tally) bool {
	lacks := len(p.Needed)
	if t != nil {
		lacks -= t.needed
	}
	return lacks > 0 && v.strays > 0 && (lacks <= v.strays || len(v.priced) == 0 || !v.bid.Listed.Declared)
}

// lacking names the first few of the count items that the offer does not price.
func (e *pricer) lacking(v *Version, items []int, count int) string {
	var names []string
	for _, i := range items {
		if v.priced[i] {
			continue
		}
		names = append(names, phrase.ItemName(e.Catalog.Items[i].ID, e.Catalog.Items[i].Description))
		if len(names) == phrase.MostExamples {
			break
		}
	}
	return phrase.Listing(names, count)
}
