package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A chain follows a bid from the sum of its lines, through each charge that a total counts, to its last total.
type chain struct {
	*file
	bid *bid
	// net is the price before charges, and running the last total that was explained. steps holds each of those.
	net, running money.Decimal
	started      bool
	steps        []money.Decimal
	// price is the figure that states net, if one does.
	price *figure
	// pending holds the figures that no total has counted yet, and passed those of them that a total went by.
	pending []*figure
	passed  map[*figure]bool
	// counted holds what totals count, with the sign that they give it.
	counted []addend
	// rated holds the discounts that are only a rate.
	rated map[*figure]bool
	// lots holds the lot of each charge that a lot's own total counts.
	lots map[*figure]string
	// held is the tax that the price is said to hold.
	held money.Decimal
}

type addend struct {
	*figure
	signed money.Decimal
}

// chain settles a bid's price, discount, freight and tax from the figures that are no items.
func (f *file) chain(b *bid, figures []*figure) {
	c := &chain{file: f, bid: b, passed: map[*figure]bool{}, rated: map[*figure]bool{}, lots: map[*figure]string{}}
	if c.started = b.base.lines > 0 && !b.open; c.started {
		c.net, c.running, c.steps = b.base.printed, b.base.printed, []money.Decimal{b.base.printed, b.base.worked}
	} else {
		c.start(figures)
	}
	for i, f := range figures {
		c.follow(f, figures[i+1:])
	}
	// A total may stand above its parts.
	for _, f := range slices.Clone(c.pending) {
		if f.valued && f.Is.IsSum() && slices.Contains(c.pending, f) && (c.isStep(f.value) || c.explain(f)) {
			c.remove(f)
		}
	}
	c.conclude(figures)
}

// start takes the price of a bid with no lines from its first subtotal or price, or else from a total.
func (c *chain) start(figures []*figure) {
	const lastResort = 3 // a supplier's total with words that are not understood, which are then asked about
	for tier, kinds := range [][]reading.Kind{{reading.IsRevised}, {reading.IsSubtotal, reading.IsPrice}, {reading.IsTotal, reading.IsAward}, {reading.IsTotal}} {
		i := slices.IndexFunc(figures, func(f *figure) bool {
			return f.valued && slices.Contains(kinds, f.Is) && (!f.Partly || f.table != 0 || tier == lastResort && !c.Tabulation && len(c.bid.lines) == 0) && !f.Several
		})
		if i < 0 {
			continue
		}
		f := figures[i]
		c.net, c.running, c.started, c.price = f.value, f.value, true, f
		if f.Partly && !c.Tabulation {
			c.bid.unread.add(offer.Passage{Text: f.text, At: f.at, Amount: &f.value})
		}
		for j, above := range figures {
			switch {
			case j >= i && (f.Name != offer.Freight || above.Is != reading.IsFreight):
			case !above.valued || f.Is == reading.IsPrice || f.Is == reading.IsSubtotal:
			case above.Is == reading.IsFreight && !above.Partly && above.Name == "" || above.Is == reading.IsTax && !above.Partly && f.Basis != "net":
				c.net, c.counted, above.matched = c.net.Sub(above.value), append(c.counted, addend{above, above.value}), true
				c.bid.note(f.at, fmt.Sprintf("The total was taken to include %s.", notation.Quote(above.text)))
			case f.Is == reading.IsRevised && above.Is.IsSum():
				above.matched = true
			}
		}
		c.steps = []money.Decimal{c.net, f.value}
		c.takeParts(figures[:i])
		c.takeListPrice(figures[:i])
		return
	}
}

// takeParts finds the amounts above a lone total that add up to it.
func (c *chain) takeParts(above []*figure) {
	parts := slices.DeleteFunc(slices.Clone(above), func(f *figure) bool { return f.matched || !f.valued || f.Is.IsSum() })
	for _, a := range addends(parts, money.Decimal{}, c.net) {
		a.matched, c.bid.confirmed = true, true
		if a.Is == reading.IsDiscount {
			c.net, c.counted = c.net.Sub(a.signed), append(c.counted, a)
		}
	}
}

// takeListPrice finds a discount that is already off the price, since it leads there from an amount above it.
func (c *chain) takeListPrice(above []*figure) {
	for i := 1; i < len(above); i++ {
		list, discount := above[i-1], above[i]
		if discount.Is != reading.IsDiscount || discount.matched || !list.valued || list.Is.IsCharge() || list.value.Cmp(c.net) <= 0 {
			continue
		}
		if discount.matched = true; addends([]*figure{discount}, list.value, c.price.value) == nil {
			c.leave(discount)
		}
	}
}

func (c *chain) isStep(value money.Decimal) bool {
	return slices.ContainsFunc(c.steps, func(step money.Decimal) bool { return near(step, value, c.bid.base.lines) })
}

func (c *chain) remove(f *figure) {
	c.pending = slices.DeleteFunc(c.pending, func(p *figure) bool { return p == f })
}

func (c *chain) follow(f *figure, later []*figure) {
	total := f.valued && (!f.Is.IsCharge() || f.Partly && f.Is != reading.IsTax) && f.Is != reading.IsFee
	switch {
	case f == c.price && len(c.bid.lines) == 0:
		c.pass(f)
	case !c.started || !total && !f.matched:
		c.pending = append(c.pending, f)
	case total && !near(c.running, f.value, c.bid.base.lines) && c.closeLot(f):
	case total && (near(c.running, f.value, c.bid.base.lines) || len(c.counted) == 0 && c.bid.contradicted == nil && c.bid.base.is(f.value)) && (f.Is.IsSum() || f.table != 0 || f.Is == reading.IsPayment || f.Is == reading.IsDerived):
		c.running = f.value
		c.confirm(f)
		c.pass(f)
	case f.matched || f.value.Sign() == 0 || c.isStep(f.value) && f.Is != "":
	case (f.after >= c.bid.lastBase || f.table == 0) && c.explain(f):
	case f.Is.IsSum() && !f.Partly && !f.Several && f.Alternate == "" && c.price == nil && !c.bid.confirmed && f.after >= c.bid.lastBase &&
		!slices.ContainsFunc(later, func(l *figure) bool {
			return l.valued && l.Is.IsSum() && l.Is != reading.IsRevised && c.bid.base.is(l.value)
		}):
		c.slip(f)
	default:
		c.pending = append(c.pending, f)
	}
}

// confirm records a figure that bears out the running total.
func (c *chain) confirm(f *figure) {
	if !f.matched && len(c.bid.lines) > 0 {
		c.bid.proof.Totals++
	}
	c.bid.confirmed = c.bid.confirmed || c.bid.contradicted == nil && len(c.bid.lines) > 0
	if len(c.counted) == 0 && f.Is.IsSum() && (c.price == nil || c.price.below) {
		c.price, c.net = f, f.value
	}
	if len(c.counted) == 0 {
		c.bid.basis = cmp.Or(c.bid.basis, f.Basis)
	}
	c.askAbout(f)
}

// askAbout asks about a supplier's own words for a total that is used, if they are not understood.
func (c *chain) askAbout(f *figure) {
	if !c.Tabulation && f.label != "" && (f.Is == "" || f.Partly && f.Is != reading.IsTax) {
		c.bid.unread.add(offer.Passage{Text: f.text, At: f.at})
	}
}

// pass records that a last total stands under charges that it does not count.
func (c *chain) pass(total *figure) {
	for _, f := range c.pending {
		c.passed[f] = c.passed[f] || total.Is == reading.IsTotal || total.Is == reading.IsAward
	}
	if len(c.counted) == 0 {
		c.bid.basis = cmp.Or(c.bid.basis, total.Basis)
	}
}

// explain looks among the pending figures for those that lead from the running total to this one.
func (c *chain) explain(total *figure) bool {
	candidates := slices.DeleteFunc(slices.Clone(c.pending), func(f *figure) bool {
		return f == total || f.Is.IsSum() && !f.Partly || f.Is == reading.IsDerived && !f.Partly || f.Is == reading.IsEstimate || f.valued && f.value.Sign() == 0
	})
	found := addends(candidates, c.running, total.value)
	if found == nil && total.Basis == "gross" && total.value.Cmp(c.running) > 0 && !c.has(reading.IsTax) && c.bid.basis != "gross" && len(candidates) == 0 {
		found = []addend{{&figure{Meaning: reading.Meaning{Is: reading.IsTax}, at: total.at}, total.value.Sub(c.running)}}
	}
	if found == nil || !total.Is.IsSum() && total.table == 0 && !slices.ContainsFunc(found, func(a addend) bool { return a.Is != "" }) || total.Is == reading.IsDerived && !total.Partly {
		return false
	}
	taxed := c.has(reading.IsTax)
	for _, a := range found {
		c.remove(a.figure)
		switch {
		case a.Is == reading.IsPayment && (!c.Tabulation || !a.Partly) || total.Is == reading.IsPayment:
		case taxed && a.Is != reading.IsFreight && a.Is != reading.IsTax && a.Is != reading.IsFee:
			c.leave(a.figure)
		default:
			c.counted = append(c.counted, a)
		}
	}
	c.running, c.steps, total.taxed = total.value, append(c.steps, total.value), c.has(reading.IsTax)
	c.bid.proof.Totals++
	c.bid.confirmed = c.bid.confirmed || c.bid.contradicted == nil
	c.askAbout(total)
	return true
}

// addends returns the fewest of the last figures that lead from one sum to another, each with the sign that does so.
func addends(figures []*figure, from, to money.Decimal) []addend {
	const farthest, most = 10, 5
	figures = slices.Clone(figures[max(0, len(figures)-farthest):])
	slices.SortStableFunc(figures, func(a, b *figure) int { return order(a) - order(b) })
	var try func(next, left int, sum money.Decimal) []addend
	try = func(next, left int, sum money.Decimal) []addend {
		if left == 0 {
			if near(sum, to, 1) {
				return []addend{}
			}
			return nil
		}
		for i := next; i < len(figures); i++ {
			for _, signed := range figures[i].signs(sum) {
				if rest := try(i+1, left-1, sum.Add(signed)); rest != nil {
					return append([]addend{{figures[i], signed}}, rest...)
				}
			}
		}
		return nil
	}
	for size := 1; size <= min(most, len(figures)); size++ {
		if found := try(0, size, from); found != nil {
			return found
		}
	}
	return nil
}

// order puts a discount in percent first and a tax in percent last, since each is of the sum before it.
// Of equal amounts, one that is understood goes before one that is not.
func order(f *figure) int {
	switch {
	case f.valued && f.Is != "":
		return 1
	case f.valued:
		return 2
	case f.Is == reading.IsDiscount:
		return 0
	}
	return 3
}

// signs returns what a figure could add to a sum.
func (f *figure) signs(sum money.Decimal) []money.Decimal {
	value := f.value
	if !f.valued && f.rate == nil {
		return nil
	} else if !f.valued {
		value = sum.Mul(*f.rate).Mul(cent).Round(2)
	}
	switch {
	case f.Is == reading.IsDiscount:
		return []money.Decimal{value.Abs().Neg()}
	case value.Sign() < 0 || (f.Is == reading.IsTax || f.Is == reading.IsFreight) && !f.Partly:
		return []money.Decimal{value}
	}
	return []money.Decimal{value, value.Neg()}
}

func (c *chain) has(kind reading.Kind) bool {
	return slices.ContainsFunc(c.counted, func(a addend) bool { return a.Is == kind })
}

// slip takes a total that the lines do not give for the price as stated, less the charges above it.
func (c *chain) slip(total *figure) {
	c.bid.proof.Slips++
	c.net, c.running, c.price, c.bid.contradicted = total.value, total.value, total, total
	for _, f := range slices.Clone(c.pending) {
		if f.valued && f.Is.IsCharge() && !f.Partly && f.after >= c.bid.lastBase && total.Is != reading.IsSubtotal {
			a := addend{f, f.signs(c.net)[0]}
			c.net, c.counted = c.net.Sub(a.signed), append(c.counted, a)
			c.remove(f)
		}
	}
	c.steps = append(c.steps, total.value, c.net)
	if len(c.counted) == 0 {
		c.bid.basis = cmp.Or(c.bid.basis, total.Basis)
	}
}

// conclude turns what was counted into the bid's terms, and accounts for the rest.
func (c *chain) conclude(figures []*figure) {
	b := c.bid
	for _, f := range c.pending {
		c.account(f)
	}
	c.listCharges(figures)
	sums, first := map[reading.Kind]money.Decimal{}, map[reading.Kind]*figure{}
	for _, a := range c.counted {
		kind := a.Is
		if !kind.IsCharge() || a.Partly && kind == reading.IsFreight {
			c.addFee(a)
			continue
		}
		if a.Partly && kind == reading.IsDiscount {
			c.askAbout(a.figure)
		}
		sums[kind], first[kind] = sums[kind].Add(a.signed), cmp.Or(first[kind], a.figure)
	}
	if c.started {
		b.net, b.steps, b.charged = &c.net, c.steps, sums[reading.IsDiscount].Add(sums[reading.IsFreight])
	}
	if c.price != nil && (len(b.lines) == 0 || c.price.value.Equal(c.net) || b.contradicted != nil) {
		b.put(offer.Price, offer.Term{Number: &c.net, At: c.price.at, Currency: c.price.currency})
	}
	if f := first[reading.IsDiscount]; f != nil {
		b.put(offer.DiscountPercent, offer.Term{Number: rateOf(sums[f.Is].Neg(), c.net, f.rate), At: f.at})
	}
	if f := first[reading.IsFreight]; f != nil {
		b.put(offer.Freight, offer.Term{Number: new(sums[f.Is]), At: f.at, Currency: f.currency})
	}
	if f := first[reading.IsTax]; f != nil {
		b.put(offer.TaxRate, offer.Term{Number: rateOf(sums[f.Is], c.net.Add(sums[reading.IsDiscount]).Add(sums[reading.IsFreight]), f.rate), At: f.at})
		b.put(offer.TaxIncluded, offer.Term{Bool: new(false), At: f.at})
	}
}

// addFee makes part of the price of an amount that a total counts. If its label is not understood, it may as well be a tax or a condition.
func (c *chain) addFee(a addend) {
	b := c.bid
	if c.net = c.net.Add(a.signed); len(b.lines) > 0 {
		b.lines = append(b.lines, offer.Line{Description: a.label, Amount: &a.signed, At: a.at, Currency: a.currency})
		b.addUp()
	}
	if a.Is != reading.IsFee && !c.Tabulation {
		passage := offer.Passage{Text: a.text, At: a.at}
		if a.signed.Sign() > 0 && a.after == len(b.lines)-1 && (a.rate != nil || c.price != nil) {
			passage.Amount = &a.signed
		}
		b.unread.add(passage)
	}
}

// account deals with a figure that no total counts.
func (c *chain) account(f *figure) {
	b := c.bid
	switch {
	case f.matched, f.valued && f.value.Sign() == 0 && f.Is != reading.IsFreight:
	case f.Is == reading.IsTax:
		c.accountForTax(f)
	case f.valued && c.isStep(f.value) && !f.Is.IsCharge() && f.Is != reading.IsFee:
		c.askAbout(f)
	case f.Is.IsSum() && !f.Partly && f.valued && c.started && !f.Several && f.Alternate == "":
		kind := offer.Standing
		if f.value.Cmp(c.running) < 0 {
			kind = offer.Unproven
		}
		b.proof.Slips++
		b.unread.add(offer.Passage{Text: fmt.Sprintf("%s, but the other figures make it %s", f.text, c.running.Grouped()), At: f.at, Kind: kind})
	case f.Is.IsSum() && f.listed:
		f.spare = f.Alternate == "" && f != b.withAlternates
	case f.Is == reading.IsPayment && !f.Partly, f.Is == reading.IsDerived && !f.Partly:
	case !f.Is.IsCharge() || f.Partly || c.has(f.Is) || c.passed[f] && (f.Is == reading.IsDiscount || f.Name == "" && f.value.Sign() != 0):
		c.leave(f)
	case f.Is == reading.IsDiscount && f.rate == nil && f.valued && c.started && !c.bid.confirmed && notation.IsNumber(f.shown) && (f.value.Places() == 2 || f.currency != "" || b.signed != ""):
		c.counted = append(c.counted, addend{f, f.value.Abs().Neg()})
	case f.Is == reading.IsDiscount && f.rate != nil:
		c.rated[f] = true
		b.put(offer.DiscountPercent, offer.Term{Number: f.rate, At: f.at})
	case f.Is == reading.IsFreight && f.valued && f.Name == "":
		c.counted = append(c.counted, addend{f, f.value})
	default:
		c.state(b, nameOf(f.label, f.Meaning), f.label, grid.Cell{Text: f.shown}, f.at)
	}
}

// accountForTax reads a tax that no total counts: a part of one that is counted, one that the price holds, or one that comes on top.
func (c *chain) accountForTax(f *figure) {
	b := c.bid
	if c.has(reading.IsTax) && (f.Partly || !f.valued || c.passed[f] || b.confirmed) {
		return
	}
	switch {
	case f.Partly && (f.rate == nil || !f.valued) || !c.started || f.valued && f.value.Cmp(c.running) > 0:
		c.leave(f)
	case !f.valued:
		if notation.Put(&b.stated, offer.TaxRate, offer.Term{Number: f.rate, At: f.at}) != nil {
			c.leave(f)
		}
	case c.passed[f] || f.Basis == "gross" || b.basis == "gross" || f.rate != nil && near(c.running.Sub(f.value).Mul(*f.rate).Mul(cent), f.value, 1):
		c.held = c.held.Add(f.value)
		b.put(offer.TaxRate, offer.Term{Number: rateOf(c.held, c.running.Sub(c.held), f.rate), At: f.at})
		b.put(offer.TaxIncluded, offer.Term{Bool: new(true), At: f.at})
	case f.rate != nil || f.value.Places() == 2 || f.value.Cmp(hundred) > 0:
		c.counted = append(c.counted, addend{f, f.value})
	default:
		c.leave(f) // a rate or an amount
	}
}

// leave asks about a figure. In a tabulation that is only if it sets the bid apart.
func (c *chain) leave(f *figure) {
	if c.Tabulation && !f.Is.IsCharge() && f.Is != reading.IsFee {
		c.bid.remarks = append(c.bid.remarks, remark{label: f.label, Meaning: f.Meaning, value: f.shown, at: f.at, number: &f.value, table: f.table, open: f.uncounted && !c.bid.confirmed && f.Is == ""})
		return
	}
	passage := offer.Passage{Text: f.text, At: f.at}
	if f.Is != reading.IsFee && f.Is != reading.IsFreight {
		if passage.Percent = f.rate; f.valued && f.value.Abs().Cmp(c.running) < 0 {
			passage.Amount = new(f.value.Abs())
		}
	}
	c.bid.unread.add(passage)
}
