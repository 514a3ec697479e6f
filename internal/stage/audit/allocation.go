package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/run"
)

// allocation is part of the outcome, where the lots depend on each other. It is there while the run needs review too.
func allocation(published *Run) (r rows) {
	c := &published.Comparison
	if a := c.Allocation; a != nil {
		r.add("the allocation's total", figure.Amount(c.Currency, a.Total))
		r.add("proven the best", fmt.Sprint(a.Proven))
		for _, o := range a.Orders {
			r.add(o.Supplier+", wins", strings.Join(o.Lots, ", "))
			r.add(o.Supplier+", is paid", fmt.Sprintf("%s, for an order of %s less a rebate of %s (%s%%) plus freight of %s, which is %s%% of the total",
				c.Currency.Format(o.Price), o.Order.Grouped(), o.Rebate.Grouped(), o.RebatePercent, o.Freight.Grouped(), o.SharePercent))
		}
	}
	return r
}

// scenarios are what other allocations would come to.
func scenarios(published *Run) (r rows) {
	c := &published.Comparison
	for _, s := range c.Scenarios {
		r.add("scenario "+s.ID, strings.Join(strings.Fields(fmt.Sprintln(s.Status, figure.Amount(c.Currency, s.Total), strings.Join(s.Suppliers, ", "))), " "))
	}
	a := deref(c.Allocation)
	r.add("a better allocation could save", number(a.CouldSave))
	for _, l := range a.Limits {
		r.add("cost of "+l.Limit, c.Currency.Format(l.Cost))
	}
	for _, l := range a.Lost {
		r.add("lot "+l.Lot+", "+l.Supplier+", lost to", l.Limit)
	}
	for _, l := range a.Conflict {
		r.add("in conflict", strings.TrimSpace(l.Of+" "+l.Limit))
	}
	return r
}

// jointKind is the kind of a decision on lots that depend on each other. Only an allocation that came first settles a review.
func jointKind(c *award.Comparison, awards map[string]string) run.DecisionKind {
	chosen := make([]string, len(c.Lots))
	for i, lot := range c.Lots {
		chosen[i] = awards[lot.ID]
	}
	if maps.Equal(awards, leaders(c)) || slices.ContainsFunc(c.Allocation.Tied, func(tied []string) bool { return slices.Equal(tied, chosen) }) {
		return run.Settles
	}
	return run.Overrides
}

// leaders holds the best allocation that was found.
func leaders(c *award.Comparison) map[string]string {
	awards := map[string]string{}
	for _, lot := range c.Lots {
		if lot.Leader != nil {
			awards[lot.ID] = *lot.Leader
		}
	}
	return awards
}

// consequences says what a decision that departs from a joint allocation comes to, and which conditions it breaks.
func (v *Verified) consequences(awards map[string]string) string {
	c := &v.Comparison
	if c.Allocation == nil || len(awards) == 0 || maps.Equal(awards, leaders(c)) {
		return ""
	}
	orders, broken, err := compare.Orders(v.Facts.Facts, awards)
	if err != nil {
		return "What this allocation comes to is not known: " + err.Error() + "."
	}
	total := orders[0].Price
	for _, o := range orders[1:] {
		total = total.Add(o.Price)
	}
	text := "This allocation comes to " + c.Currency.Format(total) + "."
	for _, b := range broken {
		if b.Of == "" {
			text += " It breaks the limit of " + b.Rule + "."
		} else {
			text += " It breaks " + b.Of + "'s " + b.Rule + "."
		}
	}
	return text
}
