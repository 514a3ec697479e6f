// Package allot shares lots among suppliers where the lots depend on each other.
//
// A Problem is exact, and so is the Assessment of any allocation (assess.go). The solver only proposes: model.go puts a
// problem to it, and search.go holds each proposal against the problem, and asks again until nothing as good is left.
// doubt.go asks whether a doubt could change the answer, and conflict.go why there is none.
package allot

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Problem asks for the allocation that keeps every condition at the least cost. Only the bounds of its spans are used,
// and only Suspects takes a problem in which they differ.
type Problem struct {
	// Quantities has an entry for each lot.
	Quantities []*big.Rat
	// Suppliers are in the order of the rule for ties.
	Suppliers []Supplier
	Limits    tender.Limits
	// Places is how many decimal places a price is rounded to.
	Places int
}

// A Supplier is paid its goods less any rebate, its bids' fixed charges, and its freight, rounded once.
// It costs Weight times that, plus Burden and its bids' merits.
type Supplier struct {
	ID string
	Terms
	Freight, Weight, Burden span.Span
	// Unsure is set where its true terms may be stricter than these.
	Unsure bool
	// Bids are in the order of their lots.
	Bids []Bid
}

// Terms are a supplier's conditions. Nil, or 0, sets none. Amounts are held against the sum of its bids' Order.
type Terms struct {
	Minimum, Maximum, Capacity *big.Rat
	// AllOrNone is the number of lots that it must win, if any.
	AllOrNone int
	// Rebates are in the order of their starts.
	Rebates []Rebate
}

// A Rebate comes off the whole of an order that reaches From.
type Rebate struct{ From, Percent *big.Rat }

// A Bid is one supplier's for one lot.
type Bid struct {
	Lot int
	// Order is in the supplier's own money, and Goods is the same in the case's.
	Order, Goods, Fixed, Merit span.Span
	// Unsure is set where it may not be eligible.
	Unsure bool
}

// An Allocation holds for each lot the index of its supplier, or Nobody where it has no bid.
type Allocation []int

// Nobody stands for no supplier.
const Nobody = -1

// A Condition is one of the buyer's limits, or a term of the supplier at an index.
type Condition struct {
	Name string
	Of   int
}

// The names of the buyer's limits. Those of suppliers' terms are in package offer.
const (
	MaxSuppliers = "max_suppliers"
	MinSuppliers = "min_suppliers"
	MaxLots      = "max_lots"
	MaxShare     = "max_share_percent"
)

// Bid returns the supplier's bid for a lot, or nil.
func (s *Supplier) Bid(lot int) *Bid {
	if i, found := slices.BinarySearchFunc(s.Bids, lot, func(b Bid, lot int) int { return cmp.Compare(b.Lot, lot) }); found {
		return &s.Bids[i]
	}
	return nil
}

// Bind reports whether the terms make a supplier's lots depend on each other.
func (t Terms) Bind() bool {
	return t.Minimum != nil || t.Maximum != nil || t.Capacity != nil || t.AllOrNone > 0 || len(t.Rebates) > 0
}

// Same reports whether two sets of terms say the same.
func (t Terms) Same(u Terms) bool {
	same := func(a, b *big.Rat) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 }
	return same(t.Minimum, u.Minimum) && same(t.Maximum, u.Maximum) && same(t.Capacity, u.Capacity) && t.AllOrNone == u.AllOrNone &&
		slices.EqualFunc(t.Rebates, u.Rebates, func(a, b Rebate) bool { return same(a.From, b.From) && same(a.Percent, b.Percent) })
}

// A step is the orders, from one amount to just under another, that get one rebate. Nil leaves an end open.
type step struct{ from, until, percent *big.Rat }

func (t Terms) steps() []step {
	steps := []step{{percent: new(big.Rat)}}
	for i, r := range t.Rebates {
		steps[i].until = r.From
		steps = append(steps, step{from: r.From, percent: r.Percent})
	}
	return steps
}

// Reached returns the percentages of the rebates that an order might get, of which 0 is one if it might get none.
func (t Terms) Reached(order span.Span) (percents []*big.Rat) {
	for _, s := range t.steps() {
		if (s.from == nil || order.Hi.Cmp(s.from) >= 0) && (s.until == nil || order.Lo.Cmp(s.until) < 0) {
			percents = append(percents, s.percent)
		}
	}
	return percents
}

// Kept returns the part of an order that is paid after one of some rebates.
func Kept(percents ...*big.Rat) span.Span {
	if len(percents) == 1 && percents[0].Sign() == 0 {
		return span.One()
	}
	kept := span.Exactly(rat.PercentOn(rat.Neg(percents[0])))
	for _, percent := range percents[1:] {
		kept = kept.Or(Kept(percent))
	}
	return kept
}

func (p *Problem) round(r *big.Rat) *big.Rat { return money.Round(r, p.Places).Rat() }

// share returns the most that one supplier may be paid as a part of the total, or nil.
func (p *Problem) share() *big.Rat {
	if percent := p.Limits.MaxSharePercent; percent != nil {
		return rat.Quo(percent.Rat(), rat.Int(100))
	}
	return nil
}

// offered reports for each lot whether it has a bid.
func (p *Problem) offered() []bool {
	offered := make([]bool, len(p.Quantities))
	for _, s := range p.Suppliers {
		for _, b := range s.Bids {
			offered[b.Lot] = true
		}
	}
	return offered
}
