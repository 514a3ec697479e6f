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

// rivals gives the standing of the best bids. That of the cheapest is required, since its loss is what a reader will ask about.
func (o *Offer) rivals() {
	c, ahead := o.c, front(&o.c.Outcome)
	bids := memo.Notable(&c.Outcome, maxBids)
	for i, b := range bids {
		if b == ahead {
			continue
		}
		undercut := slices.ContainsFunc(bids, func(other *award.Bid) bool {
			return b.Price != nil && other.Price != nil && (other.Price.Cmp(*b.Price) < 0 || other == ahead && other.Price.Equal(*b.Price))
		})
		o.add(Comparison, o.of("bid", b), o.standing(b), b).Required = ahead != nil && b.Price != nil && !undercut
		if i <= maxListed && b.IsEligible() {
			o.working(b)
			o.terms(Comparison, b)
			o.points(Comparison, b)
		}
	}
}

func (o *Offer) standing(b *award.Bid) string {
	c, w := o.c, o.c.WinningBid()
	opening := memo.Name(b) + " bid " + o.offered(b)
	switch {
	case b.Withdrawn != "" && b.Price != nil:
		return sentence("%s withdrew its bid of %s", memo.Name(b), c.Currency.Format(*b.Price))
	case b.Withdrawn != "":
		return memo.Name(b) + " withdrew its bid."
	case c.IsSealed(b.ID):
		opening = "The price of " + memo.Name(b) + " was not opened"
	case b.Price == nil:
		opening = "The price of " + memo.Name(b) + " is not known"
	}
	if w != nil && w.Price != nil && b.Price != nil && b.Price.Cmp(*w.Price) < 0 {
		opening += ", which is " + figure.PriceGap(c.Currency, *b.Price, *w.Price, "the recommended price")
	}
	switch {
	case b.IsIneligible():
		return sentence("%s", opening) + " " + o.failures(b)
	case w == nil && b.IsEligible():
		return sentence("%s", opening) + " It is eligible."
	}
	return sentence("%s", opening) + " " + memo.WhyLost(c, &c.Outcome, b)
}

// failures goes by codes and numbers, since a failure's own message may quote the supplier.
func (o *Offer) failures(b *award.Bid) string {
	missed, told := o.tested(b, false), 0
	for _, f := range b.Failures {
		if slices.Contains(byRequirement, f.Code) {
			told++
		}
	}
	verdict := sentence("It is %s", strings.ToLower(memo.Verdict(&o.c.Outcome, b)))
	switch {
	case told == 0 || missed == nil:
		return verdict
	case told == len(b.Failures):
		return sentence("It is not eligible, since it misses %s", requirements(missed))
	}
	return verdict + " " + sentence("It misses %s", requirements(missed))
}

// byRequirement are the failures of which the requirement and its figures say all.
var byRequirement = []award.Code{award.LateDelivery, award.InsufficientWarranty, award.InsufficientValidity, award.RequirementNotMet, award.BelowMinScore}

// spread gives the range of the eligible prices, where there are too many to name each.
func (o *Offer) spread() {
	var prices []money.Decimal
	for i := range o.c.Suppliers {
		if b := &o.c.Suppliers[i]; b.IsEligible() && b.Price != nil {
			prices = append(prices, *b.Price)
		}
	}
	if len(prices) <= maxListed {
		return
	}
	low, high := slices.MinFunc(prices, money.Decimal.Cmp), slices.MaxFunc(prices, money.Decimal.Cmp)
	o.add(Comparison, "spread", sentence("The %d eligible prices run from %s to %s; the highest is %s",
		len(prices), o.c.Currency.Format(low), o.c.Currency.Format(high), figure.PriceGap(o.c.Currency, high, low, "the lowest")))
}

// lines says where the winner and the runner-up differ most.
func (o *Offer) lines() {
	c, w := o.c, o.c.WinningBid()
	if w == nil || c.Sensitivity == nil || len(c.Items) <= maxListed {
		return
	}
	rival := c.Bid(c.Sensitivity.RunnerUp)
	ours, theirs := o.amounts(w), o.amounts(rival)
	if ours == nil || theirs == nil {
		return
	}
	var differing []int
	gaps, lower := make([]money.Decimal, len(ours)), 0
	for i := range ours {
		if gaps[i] = theirs[i].Sub(ours[i]); gaps[i].Sign() != 0 {
			differing = append(differing, i)
		}
		if gaps[i].Sign() > 0 {
			lower++
		}
	}
	if differing == nil {
		return
	}
	slices.SortStableFunc(differing, func(i, j int) int { return gaps[j].Abs().Cmp(gaps[i].Abs()) })
	var largest []string
	for _, i := range first(differing, maxListed) {
		direction := "less"
		if gaps[i].Sign() < 0 {
			direction = "more"
		}
		largest = append(largest, fmt.Sprintf("%s %s for %s", c.Currency.Format(gaps[i].Abs()), direction, itemName(c.Items[i])))
	}
	s := o.add(Comparison, "lines", sentence("%s asks less than %s for %s, and more for %d", memo.Name(w), memo.Name(rival), figure.Count(lower, "item"), len(differing)-lower), w, rival)
	s.Detail = sentence("Where they differ most, it asks %s", strings.Join(largest, "; "))
}

// amounts returns a bid's amount for each item, or nil unless they add up to its price, so that they compare as they stand.
func (o *Offer) amounts(b *award.Bid) []money.Decimal {
	if b == nil || b.Price == nil || len(b.Working) > 1 {
		return nil
	}
	amounts, sum := make([]money.Decimal, len(o.c.Items)), money.Decimal{}
	for _, line := range b.Lines {
		if o.c.Items[line.Item].Counted {
			amounts[line.Item], sum = amounts[line.Item].Add(line.Amount), sum.Add(line.Amount)
		}
	}
	if !sum.Equal(*b.Price) {
		return nil
	}
	return amounts
}

func itemName(item award.Item) string {
	if item.Description != "" {
		return "“" + prose.Clip(item.Description, memo.MaxName) + "”"
	}
	return "item " + prose.Clip(item.ID, memo.MaxName)
}
