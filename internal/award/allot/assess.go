package allot

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// An Assessment is an allocation with its exact figures.
type Assessment struct {
	Allocation
	// Orders is by supplier, and nil for one that wins nothing.
	Orders []*Order
	// Total is what is paid, and Cost what allocations are ranked by.
	Total, Cost span.Span
	// Broken lists the conditions that it breaks, or that a doubt might make it break.
	Broken []Condition
	merit  span.Span
}

// An Order is the sum of the bids that one supplier wins.
type Order struct {
	Lots                int
	Order, Goods, Fixed span.Span
	Paid                span.Span
	quantity            *big.Rat
}

// Assess prices an allocation, and tests it against every condition. Each lot's supplier must have a bid for it.
func (p *Problem) Assess(allocation Allocation) *Assessment {
	a := &Assessment{Allocation: allocation, Orders: make([]*Order, len(p.Suppliers))}
	merits := []span.Span{span.Zero()}
	for lot, s := range allocation {
		if s != Nobody {
			b := p.Suppliers[s].Bid(lot)
			a.Orders[s], merits = p.add(a.Orders[s], b), append(merits, b.Merit)
		}
	}
	for s, o := range a.Orders {
		p.price(s, o)
	}
	a.merit = sum(merits)
	p.judge(a)
	return a
}

// sum adds by halves, since a running total of unlike fractions grows longer with each.
func sum(all []span.Span) span.Span {
	if len(all) == 1 {
		return all[0]
	}
	return sum(all[:len(all)/2]).Plus(sum(all[len(all)/2:]))
}

// add returns a new order that holds a bid too.
func (p *Problem) add(o *Order, b *Bid) *Order {
	if o == nil {
		return &Order{Lots: 1, Order: b.Order, Goods: b.Goods, Fixed: b.Fixed, quantity: p.Quantities[b.Lot]}
	}
	return &Order{Lots: o.Lots + 1, Order: o.Order.Plus(b.Order), Goods: o.Goods.Plus(b.Goods), Fixed: o.Fixed.Plus(b.Fixed), quantity: rat.Add(o.quantity, p.Quantities[b.Lot])}
}

// remove undoes add, for a bid that is beyond doubt.
func (p *Problem) remove(o *Order, b *Bid) *Order {
	if o.Lots == 1 {
		return nil
	}
	return &Order{Lots: o.Lots - 1, Order: less(o.Order, b.Order), Goods: less(o.Goods, b.Goods), Fixed: less(o.Fixed, b.Fixed), quantity: rat.Sub(o.quantity, p.Quantities[b.Lot])}
}

func less(a, b span.Span) span.Span { return a.Plus(b.Through(rat.Neg)) }

// price fills in what an order is paid, and returns the order.
func (p *Problem) price(supplier int, o *Order) *Order {
	if s := &p.Suppliers[supplier]; o != nil {
		o.Paid = o.Goods.Times(Kept(s.Reached(o.Order)...)).Plus(o.Fixed).Plus(s.Freight).Through(p.round)
	}
	return o
}

func (s *Supplier) cost(o *Order) span.Span {
	if o == nil {
		return span.Zero()
	}
	return o.Paid.Times(s.Weight).Plus(s.Burden)
}

// judge fills in an assessment from its orders.
func (p *Problem) judge(a *Assessment) {
	a.Total, a.Cost = span.Zero(), a.merit
	test := func(broken bool, name string, of int) {
		if c := (Condition{name, of}); broken && !slices.Contains(a.Broken, c) {
			a.Broken = append(a.Broken, c)
		}
	}
	winners := a.Winners()
	test(p.Limits.MaxSuppliers > 0 && len(winners) > p.Limits.MaxSuppliers, MaxSuppliers, Nobody)
	test(len(winners) < p.Limits.MinSuppliers, MinSuppliers, Nobody)
	for _, i := range winners {
		a.Total, a.Cost = a.Total.Plus(a.Orders[i].Paid), a.Cost.Plus(p.Suppliers[i].cost(a.Orders[i]))
	}
	for _, i := range winners {
		s, o := &p.Suppliers[i], a.Orders[i]
		test(p.Limits.MaxLots > 0 && o.Lots > p.Limits.MaxLots, MaxLots, Nobody)
		if share := p.share(); share != nil {
			test(o.Paid.Hi.Cmp(rat.Mul(share, rat.Add(o.Paid.Hi, rat.Sub(a.Total.Lo, o.Paid.Lo)))) > 0, MaxShare, Nobody)
		}
		test(o.Lots < s.AllOrNone, offer.AllOrNone, i)
		test(s.Minimum != nil && o.Order.Lo.Cmp(s.Minimum) < 0, offer.MinimumOrder, i)
		test(s.Maximum != nil && o.Order.Hi.Cmp(s.Maximum) > 0, offer.MaximumOrder, i)
		test(s.Capacity != nil && o.quantity.Cmp(s.Capacity) > 0, offer.Capacity, i)
	}
}

// Winners returns the suppliers that win something.
func (a *Assessment) Winners() (winners []int) {
	for s, o := range a.Orders {
		if o != nil {
			winners = append(winners, s)
		}
	}
	return winners
}

// Moved assesses the allocation with one lot given to another of its bidders.
func (p *Problem) Moved(a *Assessment, lot, to int) *Assessment {
	from := a.Allocation[lot]
	old, taken := p.Suppliers[from].Bid(lot), p.Suppliers[to].Bid(lot)
	b := &Assessment{Allocation: slices.Clone(a.Allocation), Orders: slices.Clone(a.Orders), merit: less(a.merit, old.Merit).Plus(taken.Merit)}
	b.Allocation[lot], b.Orders[from], b.Orders[to] = to, p.price(from, p.remove(a.Orders[from], old)), p.price(to, p.add(a.Orders[to], taken))
	p.judge(b)
	return b
}

// neighbours returns up to most of the allocations that differ from a in one lot, keep every condition, and cost no more.
// Those that cost less are all returned.
func (p *Problem) neighbours(a *Assessment, most int) (found []*Assessment) {
	saved := make([]*big.Rat, len(a.Allocation))
	for lot, from := range a.Allocation {
		if from != Nobody {
			s := &p.Suppliers[from]
			saved[lot] = less(s.cost(a.Orders[from]).Plus(s.Bid(lot).Merit), s.cost(p.price(from, p.remove(a.Orders[from], s.Bid(lot))))).Lo
		}
	}
	full := len(a.Winners()) == p.Limits.MaxSuppliers
	for to := range p.Suppliers {
		s := &p.Suppliers[to]
		before := s.cost(a.Orders[to])
		for i := range s.Bids {
			b := &s.Bids[i]
			if from := a.Allocation[b.Lot]; from == to || full && a.Orders[to] == nil && a.Orders[from].Lots > 1 {
				continue
			}
			change := less(s.cost(p.price(to, p.add(a.Orders[to], b))).Plus(b.Merit), before).Lo.Cmp(saved[b.Lot])
			if change < 0 || change == 0 && len(found) < most {
				if moved := p.Moved(a, b.Lot, to); moved.Broken == nil {
					found = append(found, moved)
				}
			}
		}
	}
	return found
}
