package allot

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
)

func (b *Bid) certain() bool {
	return !b.Unsure && b.Order.Certain() && b.Goods.Certain() && b.Fixed.Certain() && b.Merit.Certain()
}

// certain reports whether all but the supplier's bids is beyond doubt.
func (s *Supplier) certain() bool {
	return !s.Unsure && s.Freight.Certain() && s.Weight.Certain() && s.Burden.Certain()
}

// doubtful reports whether a doubt touches a supplier's bid.
func (s *Supplier) doubtful(b *Bid) bool { return !s.certain() || !b.certain() }

// doubters returns the suppliers of which a doubt touches a bid that passes a test.
func (p *Problem) doubters(test func(s int, b *Bid) bool) (found []int) {
	for i := range p.Suppliers {
		if s := &p.Suppliers[i]; slices.ContainsFunc(s.Bids, func(b Bid) bool { return s.doubtful(&b) && test(i, &b) }) {
			found = append(found, i)
		}
	}
	return found
}

// Doubtful reports whether any figure or bid is in doubt.
func (p *Problem) Doubtful() bool { return p.doubters(func(int, *Bid) bool { return true }) != nil }

// Suspects returns suppliers whose doubts might put another allocation in the place of best, which is the best as read,
// or nil if there is none. It returns none only if best stands however the doubts are settled.
func (s *Searcher) Suspects(purpose string, p *Problem, best Allocation) ([]int, error) {
	if !p.Doubtful() {
		return nil, nil
	}
	within := func(all ...Allocation) []int {
		return p.doubters(func(s int, b *Bid) bool {
			return slices.ContainsFunc(all, func(a Allocation) bool { return a != nil && a[b.Lot] == s })
		})
	}
	if found := p.doubters(func(s int, b *Bid) bool { return p.unsettles(best, s, b) }); found != nil {
		return found, nil
	}
	var worst *Assessment
	if best != nil {
		if worst = p.Assess(best); worst.Broken != nil || p.rebateInDoubt(worst) {
			return within(best), nil
		}
	}
	if rivals, ok := p.obviousRivals(worst); ok {
		return within(rivals...), nil
	}
	q := query{Goal: upset}
	if best != nil {
		q.Exclude = []Allocation{best}
	}
	switch r, err := s.ask(purpose, p, q); {
	case err != nil || r.allocation == nil && r.Finished:
		return nil, err
	case r.allocation != nil:
		return p.culprits(best, r.allocation), nil
	}
	return p.doubters(func(int, *Bid) bool { return true }), nil
}

// unsettles reports whether a doubtful bid stops the award whatever else is offered: it wins but may not stand or
// has no highest price, or it has no lowest, or it is for a lot that would otherwise have no winner.
func (p *Problem) unsettles(best Allocation, i int, b *Bid) bool {
	s := &p.Suppliers[i]
	cost := s.alone(b).Plus(s.Freight).Plus(s.Burden).Plus(b.Order).Plus(b.Goods).Plus(b.Fixed)
	if !cost.Through(rat.Neg).Bounded() && cost.Lo.Sign() < 0 {
		return true
	}
	return best != nil && (best[b.Lot] == Nobody || best[b.Lot] == i && (b.Unsure || s.Unsure || !cost.Bounded()))
}

// dearest is the most that an allocation could cost, charge by charge and unrounded, with room for all that rounding could do to it and to a rival.
func (p *Problem) dearest(a *Assessment) *big.Rat {
	cost := new(big.Rat)
	for i := range p.Suppliers {
		s, o := &p.Suppliers[i], a.Orders[i]
		if s.Weight.Bounded() && (len(s.Rebates) > 0 || !s.certain() || !p.whole(s.Freight) || !p.inUnits(s)) {
			cost.Add(cost, rat.Mul(s.Weight.Hi, rat.Unit(p.Places)))
		}
		if o == nil {
			continue
		}
		cost.Add(cost, s.Freight.Times(s.Weight).Plus(s.Burden).Hi)
		kept := Kept(s.Reached(o.Order)...)
		for _, b := range s.Bids {
			if a.Allocation[b.Lot] == i {
				cost.Add(cost, b.Goods.Times(kept).Plus(b.Fixed).Times(s.Weight).Plus(b.Merit).Hi)
			}
		}
	}
	return cost
}

func (p *Problem) rebateInDoubt(a *Assessment) bool {
	return slices.ContainsFunc(a.Winners(), func(s int) bool { return len(p.Suppliers[s].Reached(a.Orders[s].Order)) > 1 })
}

// culprits returns the doubtful suppliers whose lots differ between two allocations, or failing that all the doubtful winners.
func (p *Problem) culprits(best, rival Allocation) []int {
	wins := func(a Allocation, s, lot int) bool { return a != nil && a[lot] == s }
	if found := p.doubters(func(s int, b *Bid) bool { return wins(best, s, b.Lot) != wins(rival, s, b.Lot) }); found != nil {
		return found
	}
	return p.doubters(func(s int, b *Bid) bool { return wins(rival, s, b.Lot) })
}

// obviousRivals returns the allocations that might be as good as worst, with worst itself if there are any, where that takes no search.
func (p *Problem) obviousRivals(worst *Assessment) (rivals []Allocation, ok bool) {
	switch {
	case p.independent() && worst != nil:
		return p.rivalsByLot(worst.Allocation), true
	case p.Limits.MaxSuppliers != 1:
		return nil, false
	}
	for _, a := range p.wholes() {
		sure := p.doubters(func(s int, _ *Bid) bool { return a.Orders[s] != nil }) == nil
		switch {
		case sure && a.Broken != nil:
		case worst == nil:
			rivals = append(rivals, a.Allocation)
		case !slices.Equal(a.Allocation, worst.Allocation) && a.Cost.Lo.Cmp(worst.Cost.Hi) <= 0:
			rivals = append(rivals, a.Allocation, worst.Allocation)
		}
	}
	return rivals, true
}

// rivalsByLot returns two partial allocations: a doubtful rival for each lot that has one, and the winners that are challenged.
func (p *Problem) rivalsByLot(best Allocation) []Allocation {
	rivals, challenged := slices.Repeat(Allocation{Nobody}, len(best)), slices.Repeat(Allocation{Nobody}, len(best))
	held := make([]span.Span, len(best))
	for lot, s := range best {
		if s != Nobody {
			held[lot] = p.Suppliers[s].alone(p.Suppliers[s].Bid(lot))
		}
	}
	for i := range p.Suppliers {
		s := &p.Suppliers[i]
		for _, b := range s.Bids {
			if best[b.Lot] != i && s.alone(&b).Lo.Cmp(held[b.Lot].Hi) <= 0 {
				if challenged[b.Lot] = best[b.Lot]; s.doubtful(&b) {
					rivals[b.Lot] = i
				}
			}
		}
	}
	return []Allocation{rivals, challenged}
}
