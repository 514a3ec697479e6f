package allot

import (
	"math"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// independent reports whether each lot can be decided alone: nothing ties the lots together, not even rounding.
func (p *Problem) independent() bool {
	return p.Limits == tender.Limits{} && !slices.ContainsFunc(p.Suppliers, func(s Supplier) bool {
		return s.Bind() || s.Unsure || !s.Freight.IsZero() || !s.Burden.IsZero() || !s.Weight.IsZero() && !p.inUnits(&s)
	})
}

// whole reports whether an amount's bounds need no rounding.
func (p *Problem) whole(s span.Span) bool {
	units := int64(math.Pow10(p.Places))
	fits := func(r *big.Rat) bool { return r.IsInt() || r.Denom().IsInt64() && units%r.Denom().Int64() == 0 }
	return fits(s.Lo) && fits(s.Hi)
}

func (p *Problem) inUnits(s *Supplier) bool {
	return !slices.ContainsFunc(s.Bids, func(b Bid) bool { return !p.whole(b.Goods) || !p.whole(b.Fixed) })
}

// alone is what a bid costs, without its supplier's terms.
func (s *Supplier) alone(b *Bid) span.Span {
	return b.Goods.Plus(b.Fixed).Times(s.Weight).Plus(b.Merit)
}

// cheapest gives each lot to the first of its best bids. If some lot has two, it returns a second allocation as good.
func (p *Problem) cheapest() []*Assessment {
	first, best := slices.Repeat(Allocation{Nobody}, len(p.Quantities)), make([]*big.Rat, len(p.Quantities))
	second := slices.Clone(first)
	for s := range p.Suppliers {
		for i := range p.Suppliers[s].Bids {
			b := &p.Suppliers[s].Bids[i]
			switch cost := p.Suppliers[s].alone(b).Lo; {
			case best[b.Lot] == nil || cost.Cmp(best[b.Lot]) < 0:
				first[b.Lot], second[b.Lot], best[b.Lot] = s, s, cost
			case cost.Cmp(best[b.Lot]) == 0:
				second[b.Lot] = s
			}
		}
	}
	if slices.Equal(first, second) {
		return []*Assessment{p.Assess(first)}
	}
	return []*Assessment{p.Assess(first), p.Assess(second)}
}

// wholes gives everything to one supplier, for each that bids for all that has a bid.
func (p *Problem) wholes() (all []*Assessment) {
	lots := len(slices.DeleteFunc(p.offered(), func(offered bool) bool { return !offered }))
	for i, s := range p.Suppliers {
		if len(s.Bids) == lots && lots > 0 {
			whole := slices.Repeat(Allocation{Nobody}, len(p.Quantities))
			for _, b := range s.Bids {
				whole[b.Lot] = i
			}
			all = append(all, p.Assess(whole))
		}
	}
	return all
}

// obvious returns the only allocations that need trying, where it takes no search to list them.
func (p *Problem) obvious() (all []*Assessment, ok bool) {
	switch {
	case !slices.Contains(p.offered(), true) || p.independent():
		return p.cheapest(), true
	case p.Limits.MaxSuppliers == 1:
		return p.wholes(), true
	}
	return nil, false
}
