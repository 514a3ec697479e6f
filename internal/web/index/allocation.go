package index

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// allocate prices an award of lots that depend on each other. With freight and rebates, the lots' own prices
// are not what is paid, so it has no total unless the orders are those of the awards.
func (r *Run) allocate(s *run.Summary, awards map[string]string, orders []award.Order) {
	ordered, paid := map[string]string{}, map[string]*money.Decimal{}
	firms := map[string]string{}
	for _, bid := range s.Suppliers {
		firms[bid.ID] = supplierKey(cmp.Or(bid.Name, bid.ID))
	}
	var total money.Decimal
	for _, order := range orders {
		for _, lot := range order.Lots {
			ordered[lot] = order.Supplier
		}
		total, paid[firms[order.Supplier]] = total.Add(order.Price), plus(paid[firms[order.Supplier]], &order.Price)
	}
	if len(awards) > 0 && maps.Equal(ordered, awards) {
		r.setTotal(s, total, len(awards))
	}
	for i := range r.Bids {
		bid := &r.Bids[i]
		if bid.Awarded = nil; r.Total != nil {
			bid.Awarded = paid[bid.firm()]
		}
		lost := slices.IndexFunc(s.Allocation.Lost, func(l award.Loss) bool { return firms[l.Supplier] == bid.firm() })
		if lost >= 0 && len(bid.Lost) > 0 && len(awards) > 0 && r.Decision != run.Overrides {
			others := slices.DeleteFunc(bid.Lost, func(code award.Code) bool { return code == Outranked })
			bid.Lost, bid.Why = append(others, NotAllocated), s.Allocation.Lost[lost].Message
		}
	}
}

// Of is the function Of, but also prices a decision that departs from the run's allocation, which takes the run's facts.
// Where those cannot be read or priced, the award has no total.
func (b *Book) Of(ctx context.Context, s *run.Summary, decisions []audit.Decision) *Run {
	r := Of(s, decisions)
	if s.Allocation == nil || r.Total != nil || len(decisions) == 0 || len(r.Winners()) == 0 {
		return r
	}
	awards := decisions[len(decisions)-1].Awards
	if published, err := audit.Load(ctx, b.dir(s.RunID)); err == nil {
		orders, _, _ := compare.Orders(published.Facts.Facts, awards) // there are none with an error
		r.allocate(s, awards, orders)
	}
	return r
}
