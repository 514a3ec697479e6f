package price

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// OrderTerms are an offer's conditions on its order as a whole, in its own currency and on its own tax basis.
type OrderTerms struct {
	allot.Terms
	// Unsure is set where a condition is stated that cannot be used.
	Unsure bool
	// freight is paid once under a split award.
	freight span.Span
	// names are those of the terms that were used.
	names []string
}

// Amounts are a cell's price taken apart, unrounded, and without what is paid once for any number of lots.
type Amounts struct {
	// Order is its lines after the discount, in the bid's own money. Goods is the same in the case's, and Fixed is the lot's freight.
	Order, Goods, Fixed span.Span
}

// Amounts returns those of a cell of a split award.
func (c *Cell) Amounts() Amounts {
	if c.amounts == nil {
		return Amounts{c.Price, c.Price, span.Zero()}
	}
	return *c.amounts
}

// Or returns a widened to take in b.
func (a Amounts) Or(b Amounts) Amounts {
	return Amounts{a.Order.Or(b.Order), a.Goods.Or(b.Goods), a.Fixed.Or(b.Fixed)}
}

// Binds reports whether what the offer is paid for one lot, or whether it may win it, can depend on its other lots.
func (v *Version) Binds() bool {
	return v.OrderTerms.Bind() || v.OrderTerms.Unsure || !v.OrderTerms.freight.IsZero()
}

// Once returns what the offer is paid once under a split award, in the case's money.
func (v *Version) Once() span.Span {
	factor, _ := v.bid.answered(allParts)
	extra := v.extra
	if !extra.IsZero() {
		extra.Shown = new(big.Rat)
	}
	return v.OrderTerms.freight.Times(factor).Plus(extra).Times(v.Tax).Times(v.Rate)
}

const allParts = -1

// answered returns the factor, and then the amount, by which answers change a bid's price for a part.
func (b *Bid) answered(part int) (factor, amount span.Span) {
	factor, amount = span.One(), span.Zero()
	for _, s := range b.Settled {
		switch {
		case !s.Is(award.AddToPrice) || s.Doubt.Part != nil && *s.Doubt.Part != part:
		case s.Percent:
			factor = factor.Times(span.Exactly(rat.PercentOn(s.Number.Rat())))
		default:
			amount = amount.Plus(span.Exactly(s.Number.Rat()))
		}
	}
	return factor, amount
}

// takeApart gives a priced cell its amounts, unless they are all its price. tax is the factor for its lines.
func (c *Cell) takeApart(part int, order, freight, tax span.Span) {
	factor, amount := c.answered(part)
	conversion := tax.Times(c.Version.Rate)
	a := Amounts{order.Times(factor), order.Times(factor).Times(conversion).Plus(amount), freight.Times(factor).Times(conversion)}
	if !amount.IsZero() && conversion.Lo.Sign() > 0 {
		a.Order = a.Order.Plus(amount.Times(conversion.Through(rat.Inv)))
	}
	if a.Order != a.Goods || !a.Fixed.IsZero() || !a.Goods.Exact() || !c.Price.Exact() || a.Goods.Lo.Cmp(c.Price.Lo) != 0 {
		c.amounts = new(a)
	}
}

// readOrderTerms leaves alone a capacity that the case itself names, which is that of the goods.
func (e *pricer) readOrderTerms(v *Version) {
	if e.Facts.NoOrderTerms {
		return
	}
	t := &v.OrderTerms
	t.Minimum, t.Maximum = e.orderBound(v, offer.MinimumOrder, "minimum order", award.AnAmount), e.orderBound(v, offer.MaximumOrder, "maximum order", award.AnAmount)
	if len(e.Catalog.Items) > 0 && !e.named[offer.Capacity] {
		t.Capacity = e.orderBound(v, offer.Capacity, "capacity", award.ANumber)
	}
	if term, stated := v.Terms[offer.AllOrNone]; stated && e.Split() {
		t.names = append(t.names, offer.AllOrNone)
		if term.Bool == nil {
			e.askAboutOrderTerm(v, offer.AllOrNone, "a condition of all or none", "")
		} else if *term.Bool {
			t.AllOrNone = len(v.tallies)
		}
	}
	for step := 1; step <= offer.MaxRebates; step++ {
		fromName, percentName := offer.RebateNames(step)
		if v.number(fromName) == nil || v.number(percentName) == nil {
			break
		}
		from, percent := e.termAmount(v, fromName), v.number(percentName)
		if from.Shown != nil && percent.Sign() >= 0 && percent.Cmp(money.FromInt(100)) <= 0 {
			t.Rebates, t.names = append(t.Rebates, allot.Rebate{From: from.Shown, Percent: percent.Rat()}), append(t.names, fromName, percentName)
		}
	}
	slices.SortStableFunc(t.Rebates, func(a, b allot.Rebate) int { return a.From.Cmp(b.From) })
}

// orderBound returns nil where a term sets no bound, or none that can be used.
func (e *pricer) orderBound(v *Version, name, label, word string) *big.Rat {
	t, stated := v.Terms[name]
	if !stated {
		return nil
	}
	v.OrderTerms.names = append(v.OrderTerms.names, name)
	switch n := v.number(name); {
	case n != nil && n.Sign() >= 0 && !t.Percent && (word == award.AnAmount || t.Currency == ""):
		bound := e.termAmount(v, name).Shown
		v.OrderTerms.Unsure = v.OrderTerms.Unsure || bound == nil
		return bound
	case t.Bool != nil && !*t.Bool, notation.Words(t.Text) == "none":
	default:
		e.askAboutOrderTerm(v, name, label, word)
	}
	return nil
}

func (e *pricer) askAboutOrderTerm(v *Version, name, label, word string) {
	t, d := v.Terms[name], v.termDoubt(award.MissingTerm, name, label, word)
	d.Options = append(d.Options, ask.AsRead("It does not limit the order"))
	if e.ask(v.bid, &v.Doubts, d, "the term %s is given as %s, which cannot be used (%s)", notation.Quote(name), phrase.TermText(t), v.bid.Cite(t.At)) == nil {
		v.OrderTerms.Unsure = true
	}
}

// orderWhole holds a whole award's order against the offer's terms, and returns it less any rebate.
func (e *pricer) orderWhole(c *Cell, order span.Span) span.Span {
	v := c.Version
	t := v.OrderTerms
	if t.Unsure {
		c.State = Undecided
	}
	if !t.Bind() || c.Failures.Has(award.Incomplete) {
		return order
	}
	factor, _ := c.answered(0)
	tested, inMoney := order.Times(factor), func(r *big.Rat) string { return phrase.AmountIn(v.Currency, r) }
	// sign is that of a value which breaks the bound, less the bound.
	test := func(name string, value span.Span, bound *big.Rat, sign int, words func(*big.Rat) string, format string) {
		switch {
		case bound == nil:
		case value.Lo.Cmp(bound) == sign && value.Hi.Cmp(bound) == sign:
			c.Failures.Add(award.OutsideOrderTerms, format+" (%s)", words(bound), c.Cite(v.Terms[name].At))
		case value.Lo.Cmp(bound) == sign || value.Hi.Cmp(bound) == sign:
			c.State = Undecided
		}
	}
	test(offer.MinimumOrder, tested, t.Minimum, -1, inMoney, "the order is under its own minimum of %s")
	test(offer.MaximumOrder, tested, t.Maximum, 1, inMoney, "the order is over its own maximum of %s")
	if t.Capacity != nil {
		test(offer.Capacity, span.Exactly(e.Quantities()[0]), t.Capacity, 1, phrase.Number, "the quantities are over its own capacity of %s")
	}
	kept := allot.Kept(t.Reached(tested)...)
	if kept.IsOne() {
		return order
	}
	if tested.Shown == nil {
		return order.Times(kept)
	}
	percent := t.Reached(span.Exactly(tested.Shown))[0]
	if order = order.Times(allot.Kept(percent).Or(kept)); percent.Sign() > 0 {
		c.Step(award.StepRebate, "Less "+phrase.Number(percent)+"% rebate", order, v.Currency, v.RebateAt())
	}
	return order
}

// RebateAt returns the place of the offer's first rebate.
func (v *Version) RebateAt() offer.Place {
	from, _ := offer.RebateNames(1)
	return v.Terms[from].At
}

// Quantities returns for each part the quantities of its items, added up.
func (m *Matrix) Quantities() []*big.Rat {
	sums := slices.Repeat([]*big.Rat{new(big.Rat)}, len(m.Parts))
	for i, item := range m.Catalog.Items {
		if item.Counted {
			sums[m.PartOf[i]] = rat.Add(sums[m.PartOf[i]], item.Quantity.Rat())
		}
	}
	return sums
}
