package price

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A share is what one charge of an offer does to the price of one part.
type share struct {
	// It is a factor for the part's lines, and then an amount that comes off them.
	factor, off span.Span
	// label is empty where nothing changes as read.
	label string
	at    offer.Place
	// lot is the key of the one that it is for, if any.
	lot string
}

// tieCharges counts each discount, freight and fee in the parts that it is for, and asks where it might be for other parts.
func (e *pricer) tieCharges(v *Version, itemOf []int) {
	if len(v.Charges) == 0 || len(v.tallies) == 0 || e.Facts.NoOrderTerms {
		return
	}
	// A term that a person has since changed is no longer the sum of the file's charges.
	stands := map[string]bool{offer.Fee: e.FeesApart(), offer.Shortfall: e.Split()}
	for _, c := range v.Charges {
		if !money.Plausible(c.Amount, c.Percent) || c.Amount == nil && (c.Percent == nil || c.Term != offer.DiscountPercent) {
			return
		}
		if t, stated := v.Terms[c.Term]; stated && t.At == c.At && t.Currency == "" && t.Number != nil && t.Number.Sign() >= 0 {
			stands[c.Term] = true
		}
	}
	// A whole award needs only a rate for some of the lines, since amounts add up the same wherever they stand.
	stands[offer.Freight] = stands[offer.Freight] && e.Split()
	stands[offer.DiscountPercent] = stands[offer.DiscountPercent] && slices.ContainsFunc(v.Charges, func(c offer.Charge) bool {
		return stands[offer.Fee] && c.Term == offer.Fee || c.Term == offer.DiscountPercent && (c.Amount == nil && !c.Whole() || c.Amount != nil && len(v.tallies) > 1)
	})
	if v.shares = map[int][]share{}; stands[offer.DiscountPercent] {
		v.Offer, v.kept = match.Editable(v.Offer), span.One()
		delete(v.Terms, offer.DiscountPercent)
	}
	lines := e.indexLines(v, itemOf)
	for _, c := range v.Charges {
		if !stands[c.Term] {
			continue
		}
		sums, found := lines.sums(c)
		switch c.Unsure = c.Unsure || !found; c.Term {
		case offer.DiscountPercent:
			e.tieDiscount(v, c, sums)
		case offer.Shortfall:
			e.askAboutShortfall(v, c, sums)
		default:
			e.tieFreight(v, c, sums)
		}
	}
}

// A lineIndex finds the lines that a charge is for.
type lineIndex struct {
	*pricer
	itemOf []int
	// amounts holds that of each counted item, and byLot the items under each folded name that the file, or else the case, gives a lot.
	amounts map[int]money.Decimal
	byLot   map[string][]int
}

func (e *pricer) indexLines(v *Version, itemOf []int) lineIndex {
	x := lineIndex{e, itemOf, map[int]money.Decimal{}, map[string][]int{}}
	for _, l := range v.ItemLines {
		if e.Catalog.Items[l.Item].Counted && v.tallies[e.PartOf[l.Item]] != nil {
			x.amounts[l.Item] = x.amounts[l.Item].Add(l.Amount)
		}
	}
	for i, item := range itemOf {
		if l := &v.Lines[i]; item != catalog.NoItem {
			lot := cmp.Or(e.Catalog.Fold(cmp.Or(l.Lot, l.Schedule)), e.Catalog.LotOf(item))
			x.byLot[lot] = append(x.byLot[lot], item)
		}
	}
	return x
}

// sums returns by part the sum of the lines that a charge is for. Where none is found, it returns them all.
func (x lineIndex) sums(c offer.Charge) (sums map[int]money.Decimal, found bool) {
	var items []int
	if lot := x.Catalog.Fold(c.Lot); c.Lot != "" {
		if items = slices.Clone(x.byLot[lot]); items == nil {
			for name, own := range x.byLot {
				if catalog.SameLot(name, lot) {
					items = append(items, own...)
				}
			}
		}
	} else if 0 <= c.From && c.From < c.To && c.To <= len(x.itemOf) {
		items = slices.Clone(x.itemOf[c.From:c.To])
	}
	if found = items != nil || c.Lot == "" && c.To == 0; items == nil {
		items = slices.Collect(maps.Keys(x.amounts))
	}
	slices.Sort(items)
	sums = map[int]money.Decimal{}
	for _, item := range slices.Compact(items) {
		if amount, counted := x.amounts[item]; counted {
			sums[x.PartOf[item]] = sums[x.PartOf[item]].Add(amount)
		}
	}
	return sums, found
}

// The answers about a charge that name no part.
const (
	forEach = "each"
	forNone = "none"
)

// askWhere asks which of some parts a charge is for. It returns the one that the answer names, or -1.
func (e *pricer) askWhere(v *Version, c offer.Charge, sums map[int]money.Decimal, options ...award.Option) (a *award.Reply, part int) {
	const mostOffered = 50
	d := ask.Doubt{Code: award.UncountedCost, About: "charge " + string(c.At) + " " + phrase.SameWords(c.Text), Quotes: v.bid.Quote(c.Text, c.At),
		Question: "What is it for?", Options: options, Adds: true}
	parts := slices.Sorted(maps.Keys(sums))
	parts = parts[:min(len(parts), mostOffered)]
	for i := 0; i < len(parts) && e.Split(); i++ {
		d.Options = append(d.Options, ask.SetTo(e.Parts[parts[i]].ID, "It is for that "+e.PartNoun()+" alone"))
	}
	a = e.ask(v.bid, &v.Doubts, d, "it is unclear how much of %s belongs to each %s (%s)", notation.Quote(phrase.Clip(c.Text, 200)), e.PartNoun(), v.bid.Cite(c.At))
	for _, part := range parts {
		if a.Is(award.SetValue) && a.Value == e.Parts[part].ID {
			return a, part
		}
	}
	return a, -1
}

// tieDiscount shares a discount among its lines in proportion. Unless its rate bears that out, any one part may have all of it, or none.
func (e *pricer) tieDiscount(v *Version, c offer.Charge, sums map[int]money.Decimal) {
	var sum money.Decimal
	for _, part := range sums {
		sum = sum.Add(part)
	}
	even := c.Amount == nil || c.Percent != nil && money.Round(rat.Mul(sum.Rat(), rat.Quo(c.Percent.Rat(), rat.Int(100))), v.Currency.Places()).Equal(*c.Amount)
	if len(sums) == 0 { // It is for lines that are not bought.
		return
	}
	open := c.Unsure && c.Amount == nil || (c.Unsure || !even) && len(sums) > 1
	if open {
		a, part := e.askWhere(v, c, sums, ask.AsRead("It is shared among the lines in proportion, whichever are bought"), ask.SetTo(forNone, "It is not given on this award"))
		if open = a == nil; part >= 0 {
			sums, sum = map[int]money.Decimal{part: sums[part]}, sums[part]
		} else if a.Is(award.SetValue) {
			return
		}
	}
	for part, own := range sums {
		s := share{factor: span.One(), off: span.Zero(), label: "Less " + notation.Quote(phrase.Clip(c.Text, 80)), at: c.At, lot: e.Catalog.LotKey(c.Lot)}
		switch {
		case c.Amount == nil && c.Lot == "" && c.To == 0:
			s.factor = span.Exactly(rat.PercentOn(c.Percent.Abs().Neg().Rat()))
		case c.Amount == nil:
			s.off = span.Exactly(rat.Mul(own.Rat(), rat.Quo(c.Percent.Abs().Rat(), rat.Int(100))))
		case len(sums) == 1:
			s.off = span.Exactly(c.Amount.Rat())
		case sum.Sign() > 0:
			s.off, s.label = span.Exactly(rat.Mul(c.Amount.Rat(), rat.Quo(own.Rat(), sum.Rat()))), "Less a share of "+notation.Quote(phrase.Clip(c.Text, 80))
		}
		if open {
			if s.factor, s.off = s.factor.Or(span.One()), s.off.Or(span.Zero()); c.Amount != nil {
				s.off = s.off.Or(span.Exactly(rat.Min(c.Amount.Rat(), rat.Max(own.Rat(), new(big.Rat)))))
			}
		}
		v.shares[part] = append(v.shares[part], s)
	}
}

// tieFreight moves freight or a fee from the order as a whole to the one part that it is for.
func (e *pricer) tieFreight(v *Version, c offer.Charge, sums map[int]money.Decimal) {
	amount, once := span.Exactly(c.Amount.Rat()), &v.OrderTerms.freight
	if c.Term == offer.Fee {
		*once = once.Plus(amount)
		v.note(c.At, "%s was counted with the freight.", notation.Quote(phrase.Clip(c.Text, 200)))
	}
	without, parts := once.Plus(amount.Through(rat.Neg)), slices.Collect(maps.Keys(sums))
	switch {
	case amount.IsZero() || c.Whole() || len(v.tallies) == 1 && c.Lot == "":
		return
	case len(sums) != 1 || c.Unsure:
		a, part := e.askWhere(v, c, sums, ask.AsRead("It is paid once, whatever is bought"), ask.SetTo(forEach, "It is paid for each "+e.PartNoun()))
		switch {
		case a == nil:
			*once = once.Or(without)
			for _, part := range parts {
				v.shares[part] = append(v.shares[part], share{factor: span.One(), off: span.Perhaps(amount.Through(rat.Neg))})
			}
			return
		case part >= 0:
			parts = []int{part}
		case !a.Is(award.SetValue):
			return
		}
	}
	*once = without
	for _, part := range parts {
		v.lotFreight[part] = offer.Figure{Value: v.lotFreight[part].Value.Add(*c.Amount), At: c.At}
	}
}

// askAboutShortfall lets each of a lot's parts be cheaper by all that its stated total falls short of its lines.
func (e *pricer) askAboutShortfall(v *Version, c offer.Charge, sums map[int]money.Decimal) {
	for _, part := range slices.Sorted(maps.Keys(sums)) {
		d := e.totalDoubt(part)
		d.About, d.Quotes = d.About+" "+string(c.At), v.bid.Quote(c.Text, c.At)
		if e.ask(v.bid, &v.tallies[part].doubts, d, "%s is %s less than its lines (%s)", notation.Quote(phrase.Clip(c.Text, 200)), v.Currency.Format(*c.Amount), v.bid.Cite(c.At)) == nil {
			v.shares[part] = append(v.shares[part], share{factor: span.One(), off: span.Perhaps(span.Exactly(c.Amount.Rat()))})
		}
	}
}

// lessShares takes a part's shares off its lines.
func (c *Cell) lessShares(part int, total span.Span) span.Span {
	for _, s := range c.Version.shares[part] {
		if total = total.Times(s.factor).Plus(s.off.Through(rat.Neg)).Through(notBelow(total)); s.label != "" {
			c.Step(award.StepDiscount, s.label, total, c.Version.Currency, s.at)
		}
	}
	return total
}
