package statement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// marks gives each bid's standing while the prices are sealed.
func (o *Offer) marks() {
	for i := range first(o.c.Suppliers, maxBids) {
		b := &o.c.Suppliers[i]
		text := memo.Name(b) + " has no score"
		if b.Score != nil {
			text = memo.Name(b) + " has " + memo.Score(o.c, *b.Score) + " on the criteria"
		}
		switch {
		case b.Withdrawn != "":
			text = memo.Name(b) + " withdrew its bid."
		case b.IsIneligible():
			text += ". " + o.failures(b) + " Its price stays sealed."
		case o.c.Status == award.TechnicalRanked && b.Rank != nil:
			text += fmt.Sprintf(", and passes with rank %d. Its price may change that rank.", *b.Rank)
		default:
			text += ", as the marks stand."
		}
		o.add(Comparison, o.of("marks", b), text, b)
		if i < maxListed && b.IsEligible() {
			o.points(Comparison, b)
		}
	}
}

// panel says how the marks came about. It names no evaluator, and keeps their words from the model.
func (o *Offer) panel() {
	if text := memo.Envelopes(o.c); text != "" {
		o.add(Outcome, "envelopes", text)
	}
	for i := range first(o.c.Suppliers, maxBids) {
		b := &o.c.Suppliers[i]
		if card := o.c.Scorecard(b.ID); card != nil {
			o.consensus(b, card)
			o.disagreement(b, card)
		}
		o.rounds(b)
	}
}

func (o *Offer) consensus(b *award.Bid, card *award.Scorecard) {
	var agreed, reasons []string
	for _, m := range card.Criteria {
		if m.Consensus == nil {
			continue
		}
		text := figure.Quantity(m.Consensus.Score, "") + " for " + criterion(m.Criterion)
		if m.Mean != nil {
			text += " (the mean was " + figure.Quantity(money.Round(m.Mean.Rat(), 2), "") + ")"
		}
		agreed, reasons = append(agreed, text), append(reasons, "“"+prose.Clip(m.Consensus.Reason, memo.MaxDescription)+"”")
	}
	if agreed != nil {
		s := o.add(Comparison, o.of("consensus", b), sentence("The panel agreed to give %s %s", memo.Name(b), memo.Series(agreed, maxListed)), b)
		s.Detail = plural(len(reasons), "Its reason: ", "Its reasons: ") + strings.Join(first(reasons, maxListed), "; ") + "."
	}
}

// disagreement names the criteria whose marks lie a third of the scale apart or more, with no consensus.
func (o *Offer) disagreement(b *award.Bid, card *award.Scorecard) {
	byValue := func(x, y award.Mark) int { return x.Value.Cmp(y.Value) }
	var apart []string
	for _, k := range o.c.Method.Criteria {
		i := slices.IndexFunc(card.Criteria, func(m award.Marked) bool { return m.Criterion == k.ID && m.Consensus == nil && len(m.Marks) > 1 })
		if i < 0 || k.Max == nil {
			continue
		}
		low, high := slices.MinFunc(card.Criteria[i].Marks, byValue).Value, slices.MaxFunc(card.Criteria[i].Marks, byValue).Value
		if high.Sub(low).Mul(money.FromInt(3)).Cmp(*k.Max) >= 0 {
			apart = append(apart, fmt.Sprintf("%s (from %s to %s, out of %s)", criterion(k.ID), low.Trim(), high.Trim(), k.Max.Trim()))
		}
	}
	if apart != nil {
		o.add(Risks, o.of("apart", b), sentence("The evaluators' marks for %s are far apart on %s", memo.Name(b), memo.Series(apart, maxListed)), b)
	}
}

func (o *Offer) rounds(b *award.Bid) {
	offers := o.c.RoundsOf(b.ID)
	if len(offers) < 2 {
		return
	}
	text := memo.Name(b) + " made " + figure.Count(len(offers), "offer") + ", and only the last counts"
	if was, is := offers[0].Price, offers[len(offers)-1].Price; was != nil && is != nil {
		text += ". It is " + figure.PriceGap(o.c.Currency, *is, *was, "the first")
	}
	o.add(Comparison, o.of("rounds", b), text+".", b)
}

func criterion(id string) string { return memo.Spaced(prose.Clip(id, memo.MaxName)) }
