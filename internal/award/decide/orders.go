package decide

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// orders lists an allocation's, largest first. The rebate takes up any rounding, or else the order does.
func (s *sharing) orders(p *allot.Problem, a *allot.Assessment) []award.Order {
	all := []award.Order{}
	for _, i := range a.Winners() {
		o, supplier := a.Orders[i], p.Suppliers[i]
		percent := supplier.Reached(o.Order)[0]
		out := award.Order{Supplier: supplier.ID, RebatePercent: money.Round(percent, 6).Trim(), Price: money.Round(o.Paid.Lo, p.Places),
			Freight: money.Round(rat.Add(o.Fixed.Lo, supplier.Freight.Lo), p.Places)}
		if out.Order = out.Price.Sub(out.Freight); percent.Sign() != 0 {
			out.Order = money.Round(o.Goods.Lo, p.Places)
		}
		if out.Rebate = out.Order.Add(out.Freight).Sub(out.Price); a.Total.Lo.Sign() != 0 {
			out.SharePercent = money.Round(rat.Quo(rat.Mul(o.Paid.Lo, rat.Int(100)), a.Total.Lo), 2)
		}
		for lot, winner := range a.Allocation {
			if winner == i {
				out.Lots = append(out.Lots, s.Parts[lot].ID)
			}
		}
		all = append(all, out)
	}
	slices.SortFunc(all, func(a, b award.Order) int { return cmp.Or(b.Price.Cmp(a.Price), cmp.Compare(a.Supplier, b.Supplier)) })
	return all
}

// Orders prices any allocation of a split award as read, eligible or not, and lists the conditions that it breaks.
// awards holds a supplier's id for each lot that is awarded.
func (d *Decision) Orders(awards map[string]string) (orders []award.Order, broken []award.Condition, _ error) {
	s := (&judge{Decision: d}).share(nil, true)
	p, allocation := s.problem(variant{limits: d.Method.Limits}, nil), slices.Repeat(allot.Allocation{allot.Nobody}, len(d.Parts))
	for lot, part := range d.Parts {
		id, awarded := awards[part.ID]
		for _, c := range d.Rows[lot].Cells {
			if a := c.Amounts(); c.ID == id && c.Price.Shown != nil {
				allocation[lot] = s.place[c.Order]
				supplier := &p.Suppliers[allocation[lot]]
				supplier.Bids = append(supplier.Bids, allot.Bid{Lot: lot, Order: asRead(a.Order), Goods: asRead(a.Goods), Fixed: asRead(a.Fixed), Merit: span.Zero()})
			}
		}
		if awarded && allocation[lot] == allot.Nobody {
			return nil, nil, fmt.Errorf("%s has no price for %s %s", id, d.PartNoun(), part.ID)
		}
	}
	a := p.Assess(allocation)
	for _, c := range a.Broken {
		broken = append(broken, s.condition(c))
	}
	return s.orders(p, a), broken, nil
}

// condition words a limit or a term, without the name of its supplier.
func (s *sharing) condition(c allot.Condition) award.Condition {
	if limits := s.Method.Limits; c.Of == allot.Nobody {
		return award.Condition{Limit: c.Name, From: award.Cite(s.File, s.LimitsAt), Rule: map[string]string{
			allot.MaxSuppliers: "at most " + figure.Count(limits.MaxSuppliers, "supplier"),
			allot.MinSuppliers: "at least " + figure.Count(limits.MinSuppliers, "supplier"),
			allot.MaxLots:      "at most " + figure.Count(limits.MaxLots, s.PartNoun()) + " for one supplier",
			allot.MaxShare:     "at most " + phrase.Grouped(*cmp.Or(limits.MaxSharePercent, &money.Decimal{})) + "% of the total for one supplier",
		}[c.Name]}
	}
	b := s.suppliers[c.Of]
	v := b.Versions[0]
	out := award.Condition{Limit: c.Name, Of: b.ID, From: b.Cite(v.Terms[c.Name].At)}
	switch t := v.OrderTerms; c.Name {
	case offer.MinimumOrder:
		out.Rule = "minimum order of " + phrase.AmountIn(v.Currency, t.Minimum)
	case offer.MaximumOrder:
		out.Rule = "maximum order of " + phrase.AmountIn(v.Currency, t.Maximum)
	case offer.Capacity:
		out.Rule = "capacity of " + phrase.Number(t.Capacity)
	case offer.AllOrNone:
		out.Rule = "condition of all or none"
	}
	return out
}

// losses says of each lot that did not go to its best bid what giving it to that bid would have broken, or cost.
func (s *sharing) losses(p *allot.Problem, a *allot.Assessment) (all []award.Loss) {
	for lot, k := range s.hearings {
		for _, c := range k.Ranked {
			if k.Leader == nil {
				break
			}
			if to := s.place[c.Order]; CompareMeasures(c.Measure, k.Ranked[0].Measure) == 0 && CompareMeasures(c.Measure, k.Leader.Measure) < 0 && p.Suppliers[to].Bid(lot) != nil {
				loss := s.loss(p, a, lot, to)
				loss.Lot, loss.Supplier = s.Parts[lot].ID, c.ID
				loss.Message = fmt.Sprintf("The bid was ranked first for %s %s alone, but awarding it there would have %s.", s.PartNoun(), loss.Lot, loss.Message)
				all = append(all, loss)
			}
		}
	}
	return all
}

// loss puts the supplier's own terms before the buyer's limits, and those before a rival's terms.
func (s *sharing) loss(p *allot.Problem, a *allot.Assessment, lot, to int) award.Loss {
	moved, from := p.Moved(a, lot, to), a.Allocation[lot]
	var first *award.Condition
	var rules []string
	for _, whose := range []struct {
		of    int
		words string
	}{{to, "its own "}, {allot.Nobody, "the limit of "}} {
		for _, c := range moved.Broken {
			if c.Of == whose.of {
				broken := s.condition(c)
				first, rules = cmp.Or(first, &broken), append(rules, whose.words+broken.Rule)
			}
		}
	}
	rebate := func(a *allot.Assessment, i int) *big.Rat {
		if a.Orders[i] == nil {
			return new(big.Rat)
		}
		return p.Suppliers[i].Reached(a.Orders[i].Order)[0]
	}
	switch {
	case first != nil:
		return award.Loss{Limit: first.Limit, Of: first.Of, Message: "broken " + strings.Join(rules, " and ")}
	case moved.Broken != nil:
		return award.Loss{Limit: moved.Broken[0].Name, Of: p.Suppliers[moved.Broken[0].Of].ID, Message: "broken a condition of another supplier's offer"}
	case a.Orders[to] == nil && p.Suppliers[to].Freight.Lo.Sign() > 0:
		return award.Loss{Limit: offer.Freight, Of: p.Suppliers[to].ID, Message: "cost more in all, once its freight is counted"}
	case rebate(a, from).Sign() > 0:
		return award.Loss{Limit: offer.Rebates, Of: p.Suppliers[from].ID, Message: "cost more in all, once every offer's rebates are counted"}
	case rebate(moved, to).Cmp(rebate(a, to)) < 0:
		return award.Loss{Limit: offer.Rebates, Of: p.Suppliers[to].ID, Message: "cost more in all, once its rebates are counted"}
	}
	return award.Loss{Limit: "rounding", Message: "saved nothing in all, once each supplier's price is worked out and rounded"}
}
