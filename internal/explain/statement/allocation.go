package statement

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// allocation says what the limits cost and what rests on the solver, where the lots depend on each other.
func (o *Offer) allocation() {
	c, a := o.c, o.c.Allocation
	if a == nil {
		return
	}
	if text := memo.SharingOf(c).Reliance(); text != "" {
		o.add(Risks, "solver", text)
	}
	if a.Total == nil {
		return
	}
	if c.Status != award.Recommended {
		var ids []string
		for _, order := range a.Orders {
			ids = append(ids, order.Supplier)
		}
		who, named := names(o.bids(ids))
		o.add(Outcome, "allocation", sentence("The best allocation found costs %s, and uses %s", c.Currency.Format(*a.Total), who), named...)
	}
	if !a.Proven {
		text := "The search ended before it proved this allocation the best."
		if a.CouldSave != nil && c.Method.Type == tender.LowestPrice {
			text += " " + sentence("Another could save at most %s", c.Currency.Format(*a.CouldSave))
		}
		o.add(Risks, "unproven_best", text).Required = true
	}
	for _, l := range a.Limits {
		o.add(Comparison, "limit."+l.Limit, sentence("The limit of %s %s", l.Rule, o.costs(l)))
	}
	o.lost(a.Lost)
}

func (o *Offer) costs(l award.LimitCost) string {
	amount := o.c.Currency.Format(l.Cost.Abs())
	switch {
	case !l.Proven && l.Cost.Sign() == 0:
		return "costs nothing, by the best allocations found"
	case !l.Proven:
		amount = "about " + amount
	}
	return map[int]string{1: "costs " + amount, 0: "costs nothing", -1: "lowers the total by " + amount}[l.Cost.Sign()]
}

// lost is required, since a bid that ranks first and does not win is what a reader will ask about.
func (o *Offer) lost(losses []award.Loss) {
	var lots, ids []string
	for _, l := range losses {
		lots, ids = append(lots, l.Lot), append(ids, l.Supplier)
	}
	if lots == nil {
		return
	}
	who, named := names(o.bids(ids))
	o.add(Comparison, "lost", sentence("For %s, the limits or the suppliers' terms pass over the bid that ranks first: %s", o.lotNames(slices.Compact(lots)), who), named...).Required = true
}

// paid says how an order comes to its price. It is empty where the order is paid as it stands.
func (o *Offer) paid(supplier string) string {
	if o.c.Allocation == nil {
		return ""
	}
	for _, order := range o.c.Allocation.Orders {
		if order.Supplier != supplier || order.Rebate.Sign() == 0 && order.Freight.Sign() == 0 {
			continue
		}
		text := "That is an order of " + o.c.Currency.Format(order.Order)
		if order.Rebate.Sign() != 0 {
			text += ", less a rebate of " + o.c.Currency.Format(order.Rebate)
		}
		if order.Freight.Sign() != 0 {
			text += ", plus freight of " + o.c.Currency.Format(order.Freight)
		}
		return text + "."
	}
	return ""
}

// scenarios sets the award against those that other limits would give.
func (o *Offer) scenarios() {
	c, total := o.c, o.c.Total
	if c.Allocation != nil {
		total = c.Allocation.Total
	}
	var ids []string
	for _, s := range c.Scenarios {
		ids = append(ids, s.ID)
	}
	keys := newKeys(ids)
	for _, s := range first(c.Scenarios, maxBids) {
		under := "In the scenario “" + prose.Clip(s.ID, memo.MaxName) + "”"
		switch {
		case s.ID == tender.NoLimits && (c.Allocation == nil || c.Method.Limits == tender.Limits{}):
			continue // it is the award itself
		case s.ID == tender.NoLimits:
			under = "With no limits"
		case s.ID == tender.OneSupplier:
			under = "With one supplier for everything"
		}
		text, named := o.scenario(s, total)
		o.add(Comparison, "scenario."+keys[s.ID], under+", "+text, named...)
	}
}

func (o *Offer) scenario(s award.Scenario, total *money.Decimal) (string, []*award.Bid) {
	switch {
	case s.Status == award.NoAward:
		return "no complete award is possible.", nil
	case s.Total == nil:
		return "the result would need review.", nil
	}
	who, named := names(o.bids(s.Suppliers))
	text := "the award would go to " + who + " for " + o.c.Currency.Format(*s.Total)
	if total != nil {
		text += ", which is " + figure.PriceGap(o.c.Currency, *s.Total, *total, "this one")
	}
	if s.Status == award.NeedsReview {
		return text + ". That result would need review.", named
	}
	return text + ".", named
}
