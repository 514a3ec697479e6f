package price

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Step adds a row to the working, unless its total is unknown.
func (c *Cell) Step(kind award.StepKind, label string, total span.Span, currency money.Currency, at offer.Place) {
	c.stepFrom(kind, label, total, currency, c.Cite(at))
}

func (c *Cell) stepFrom(kind award.StepKind, label string, total span.Span, currency money.Currency, from award.Citation) {
	if total.Shown != nil {
		c.Working = append(c.Working, award.Step{Kind: kind, Label: label, Total: money.Round(total.Shown, currency.Places()), Currency: currency, From: from})
	}
}

// priceUp leads from the base to the price and the evaluated price.
func (e *pricer) priceUp(c *Cell, part int, total span.Span) {
	v := c.Version
	total = total.Times(v.kept)
	if v.kept.Shown != nil && !v.kept.IsOne() {
		t := v.Terms[offer.DiscountPercent]
		c.Step(award.StepDiscount, "Less "+phrase.TermText(t)+"% discount", total, v.Currency, t.At)
	}
	if total = c.lessShares(part, total); !e.Split() {
		total = e.orderWhole(c, total)
	}
	order, lot := total, v.lotFreight[part]
	if freight := v.freight.Plus(span.Exactly(lot.Value.Rat())); !freight.IsZero() {
		total = total.Plus(freight)
		if freight.Shown != nil && freight.Shown.Sign() != 0 {
			c.Step(award.StepFreight, "Plus freight of "+phrase.AmountIn(v.Currency, freight.Shown), total, v.Currency, cmp.Or(lot.At, v.Terms[offer.Freight].At))
		}
	}
	tax, rate := v.Tax, phrase.TermText(v.Terms[offer.TaxRate])+"%"
	if own := e.ownTax(v, part); own != nil {
		tax, rate = span.Exactly(own), "its lines' rates"
	}
	total = total.Times(tax)
	if tax.Exact() && !tax.IsOne() {
		t, label := v.Terms[offer.TaxRate], "Less included tax at "
		if e.Gross() {
			label = "Plus tax at "
		}
		c.Step(award.StepTax, label+rate, total, v.Currency, t.At)
	}
	total = total.Times(v.Rate)
	if v.Currency != e.Currency {
		c.stepFrom(award.StepExchange, "Converted at "+strings.TrimSpace(string(e.Currency)+" "+e.ExchangeRates[v.Currency].String())+" per "+string(v.Currency), total, e.Currency, award.Cite(e.File, ""))
	}

	total = e.applyAnswers(c, part, total)

	extra := v.extra.Times(v.Tax).Times(v.Rate)
	extra.Shown = new(big.Rat)
	c.Shared = extra.Hi
	c.Price = total.Plus(extra).Through(e.Round)
	if e.Split() {
		c.takeApart(part, order, span.Exactly(lot.Value.Rat()), tax)
	}
	if c.Price.Shown != nil && money.Rounded(c.Price.Shown, 0).Magnitude() > 24 {
		c.Doubts.Add(award.UnreadableProposal, "the price comes to an amount that no real bid could (%s)", c.Source)
		c.Price, c.amounts, c.Working, c.State = span.Anything(), nil, nil, Undecided
	}

	c.Cost = c.Price
	if s := c.Entry; !s.PenaltyPercent.Equal(s.PreferencePercent) {
		net, label := s.PenaltyPercent.Sub(s.PreferencePercent), "Plus %s%% penalty, for ranking only"
		if net.Sign() < 0 {
			label = "Less %s%% preference, for ranking only"
		}
		c.Cost = c.Cost.Times(span.Exactly(match.Adjustment(s)))
		c.stepFrom(award.StepAdjustment, fmt.Sprintf(label, net.Abs().Trim()), c.Cost, e.Currency, award.Cite(e.File, s.At))
	}
	running := v.RunningCost()
	c.Cost = c.Cost.Plus(running)
	if running.Shown != nil && running.Shown.Sign() != 0 {
		t, life := v.Terms[offer.AnnualCost], e.Method.LifeCycle
		c.Step(award.StepLifeCycle, fmt.Sprintf("Plus %s a year for %s, discounted at %s%%", cmp.Or(t.Currency, v.Currency).Format(*t.Number),
			figure.Count(life.Years, "year"), life.DiscountRate.Trim()), c.Cost, e.Currency, t.At)
	}
}

// applyAnswers changes a price by the percentages that people gave, and then by the amounts. It shows every answer in the working.
func (e *pricer) applyAnswers(c *Cell, part int, total span.Span) span.Span {
	for _, s := range slices.SortedStableFunc(slices.Values(c.Settled), func(a, b ask.Settlement) int { return match.TrueFirst(a.Percent, b.Percent) }) {
		if s.Doubt.Part != nil && *s.Doubt.Part != part || s.Is(award.Exclude) {
			continue
		}
		label, way := "Answered "+phrase.Clip(s.Answer.Answer, 100), "Plus "
		if s.Number.Sign() < 0 {
			way = "Less "
		}
		switch {
		case s.Is(award.AsRead):
			label = "Confirmed as read"
		case s.Is(award.AddToPrice) && s.Percent:
			total, label = total.Times(span.Exactly(rat.PercentOn(s.Number.Rat()))), way+phrase.Grouped(s.Number.Abs())+"%, as answered"
		case s.Is(award.AddToPrice):
			total, label = total.Plus(span.Exactly(s.Number.Rat())), way+e.Currency.Format(s.Number.Abs())+", as answered"
		}
		if s.Is(award.AddToPrice) && s.Number.Sign() < 0 && total.Shown != nil && total.Shown.Sign() < 0 {
			c.Overdrawn = s.Reply
		}
		c.stepFrom(award.StepAnswer, label+" "+s.Signature(), total, e.Currency, award.Citation("question "+s.Question))
	}
	return total
}

// atLeast words an amount, or else the least that it could be.
func (e *pricer) atLeast(s span.Span) string {
	if s.Shown == nil {
		return "at least " + e.Amount(s.Lo)
	}
	return e.Amount(s.Shown)
}

// RunningCost is the present value of the annual costs, on the case's tax basis and in its currency.
func (v *Version) RunningCost() span.Span { return v.running.Times(v.Tax).Times(v.Rate) }

func (e *pricer) testBudget(c *Cell, budget money.Decimal) {
	limit := budget.Rat()
	if price := money.Rounded(c.Price.Shown, e.Currency.Places()); price != nil {
		*c.Budget = award.Test{Stated: e.Currency.Format(*price), Value: price, Margin: new(budget.Sub(*price))}
		if len(c.Working) > 0 {
			c.Budget.From = c.Working[0].From
		}
	}
	switch {
	case c.Price.Hi.Cmp(limit) <= 0:
		c.Budget.Met = new(true)
	case c.Price.Lo.Cmp(limit) > 0:
		c.Budget.Met = new(false)
		c.Failures = slices.Insert(c.Failures, 0, ask.Reason{Code: award.OverBudget, Count: 1, Examples: []string{fmt.Sprintf("the price of %s is over the budget of %s (%s)",
			e.atLeast(c.Price), e.Currency.Format(budget), cmp.Or(c.Budget.From, c.Cite("")))}})
	default:
		c.State = Undecided
	}
}

// testLotBudgets holds each lot's share of a whole bid, without any freight for the whole, against the lot's budget.
func (e *pricer) testLotBudgets(c *Cell) {
	v := c.Version
	sums := map[string]money.Decimal{}
	for _, l := range v.ItemLines {
		if item := &e.Catalog.Items[l.Item]; item.Counted {
			sums[e.Catalog.LotOf(l.Item)] = sums[e.Catalog.LotOf(l.Item)].Add(l.Amount)
		}
	}
	freight := map[string]money.Decimal{}
	for lot, f := range v.FreightByLot {
		freight[e.Catalog.LotKey(lot)] = freight[e.Catalog.LotKey(lot)].Add(f.Value)
	}
	for _, lot := range e.Lots {
		if lot.Budget == nil || c.Price.Hi.Cmp(lot.Budget.Rat()) <= 0 {
			continue
		}
		if len(v.Lines) == 0 {
			d := ask.Doubt{Code: award.MissingTerm, About: "lot " + lot.ID + " " + lot.Budget.Trim().String(), Question: "Is its price for that lot within the budget?", Options: []award.Option{ask.AsRead("It is")}}
			if e.ask(c.Bid, &c.Doubts, d, "no price is stated for lot %s, which has a budget of its own (%s)", lot.ID, c.Source) == nil {
				c.State = Undecided
			}
			continue
		}
		key := e.Catalog.LotKey(lot.ID)
		lines := span.Exactly(sums[key].Rat())
		for _, s := range v.shares[0] {
			if lines = lines.Times(s.factor); s.lot == key {
				lines = lines.Plus(s.off.Through(rat.Neg))
			}
		}
		share := lines.Times(v.kept).Plus(span.Exactly(freight[key].Rat())).Times(v.Tax).Times(v.Rate).Through(e.Round)
		switch limit := lot.Budget.Rat(); {
		case share.Hi.Cmp(limit) <= 0:
		case share.Lo.Cmp(limit) <= 0 || c.Doubts.Has(award.DuplicateBid):
			c.State = Undecided
		default:
			c.Failures.Add(award.OverBudget, "the price of %s for lot %s is over that lot's budget of %s (%s)", e.atLeast(share), lot.ID, e.Currency.Format(*lot.Budget), c.Source)
		}
	}
}

// levelling returns the factor by which a line of the offer counts in its price, freight apart.
func (e *pricer) levelling(v *Version) *award.Levelling {
	factor := v.kept.Times(v.Tax).Times(v.Rate)
	if len(v.ItemLines) == 0 || !factor.Exact() || v.kept.IsOne() && v.Tax.IsOne() && v.Currency == e.Currency {
		return nil
	}
	for part := range v.tallies {
		if own := e.ownTax(v, part); own != nil && own.Cmp(v.Tax.Shown) != 0 {
			return nil
		}
	}
	l := &award.Levelling{Times: money.Round(factor.Shown, 20).Trim()}
	if !v.kept.IsOne() {
		l.Words = append(l.Words, "less "+phrase.TermText(v.Terms[offer.DiscountPercent])+"% discount")
	}
	if way := "less included tax at "; !v.Tax.IsOne() {
		if e.Gross() {
			way = "plus tax at "
		}
		l.Words = append(l.Words, way+phrase.TermText(v.Terms[offer.TaxRate])+"%")
	}
	if v.Currency != e.Currency {
		l.Words = append(l.Words, fmt.Sprintf("at %s %s per %s", e.Currency, e.ExchangeRates[v.Currency], v.Currency))
	}
	return l
}
