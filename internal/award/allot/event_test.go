package allot_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

// An event is a small case in whole cents, with arithmetic of its own that shares nothing with the product's.
type event struct {
	quantities []int64
	bidders    []bidder
	limits     limits
	ties       string
	weighted   bool
}

type limits struct{ maxSuppliers, minSuppliers, maxLots, maxShare int64 }

type bidder struct {
	// prices holds a unit price for each item, or 0 for none. A term of 0 is not stated.
	prices                                                    []int64
	discount, freight, minimum, maximum, capacity, mark, plus int64
	allOrNone                                                 bool
	rebates                                                   [][2]int64
	// The doubts: a fee that may be due, a delivery time that is not stated, and an amount for the first item that is too low by slip.
	fee, slip int64
	undated   bool
	// out is set in a resolution in which it fails.
	out bool
}

func draw(seed uint64) event {
	r := rand.New(rand.NewPCG(seed, 16))
	sometimes := func(in int, value int64) int64 { return value * int64(1-min(1, r.IntN(in))) }
	e := event{ties: []string{"review", "listed_first"}[r.IntN(2)], weighted: r.IntN(6) == 0}
	// Few prices make ties. Large ones, a cent apart, lie within a solver's usual tolerance of each other.
	scale, cents := []int64{100, 100, 3701, 1_000_000_007}[r.IntN(4)], r.Int64N(3)
	spread := int64(4)
	if seed%4 == 1 {
		spread, cents = 2, cents/2
	}
	for range 2 + r.IntN(4) {
		e.quantities = append(e.quantities, 1+r.Int64N(3))
	}
	for range 2 + r.IntN(3) {
		b := bidder{discount: sometimes(5, 3), freight: sometimes(2, scale*r.Int64N(4)), capacity: sometimes(6, 1+r.Int64N(8)), allOrNone: r.IntN(8) == 0, mark: 5 + r.Int64N(2), plus: sometimes(10, 5)}
		for i := range e.quantities {
			if b.prices = append(b.prices, scale*(5+r.Int64N(spread))+r.Int64N(cents+1)); i > 0 && r.IntN(6) == 0 {
				b.prices[i] = 0
			}
		}
		// A bound is the price of some of its items, or a cent beside that.
		bound := func() (sum int64) {
			for i, price := range b.prices {
				sum += int64(r.IntN(2)) * price * e.quantities[i]
			}
			return max(1, sum*(100-b.discount)/100+r.Int64N(3)-1)
		}
		if b.minimum, b.maximum = sometimes(3, bound()), sometimes(4, bound()); b.maximum > 0 && b.maximum < b.minimum {
			b.minimum, b.maximum = b.maximum, b.minimum
		}
		for range r.IntN(5) - 2 {
			if from := bound(); !slices.ContainsFunc(b.rebates, func(step [2]int64) bool { return step[0] == from }) {
				b.rebates = append(b.rebates, [2]int64{from, []int64{1, 3, 10, 25}[r.IntN(4)]})
			}
		}
		if seed%3 == 0 {
			b.fee, b.undated, b.slip = sometimes(5, scale*(1+r.Int64N(3))/2), r.IntN(6) == 0, sometimes(6, scale)
		}
		e.bidders = append(e.bidders, b)
	}
	e.limits = limits{sometimes(2, 1+r.Int64N(3)), sometimes(4, 2+r.Int64N(2)), sometimes(3, 1+r.Int64N(3)), sometimes(3, 40+10*r.Int64N(4))}
	if e.limits == (limits{}) {
		e.limits.maxSuppliers = 4
	}
	return e
}

func money(cents int64) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

// pairs writes the keys that have a value.
func pairs(format func(int64) string, all ...any) (text string) {
	for i := 0; i < len(all); i += 2 {
		if value := all[i+1].(int64); value != 0 {
			text += fmt.Sprintf("%s: %s, ", all[i], format(value))
		}
	}
	return text
}

func plain(n int64) string { return fmt.Sprint(n) }

func (e event) yaml() string {
	var y strings.Builder
	l, scoring := e.limits, ""
	if e.weighted {
		scoring = ", type: weighted, price: {weight: 60}, criteria: [{id: quality, weight: 40, max: 10}]"
	}
	fmt.Fprintf(&y, "currency: USD\nrequirements: {max_delivery_days: 30}\nscenarios: [{id: without, without: [s0]}]\nmethod: {award: per_item, ties: %s, limits: {%s}%s}\nitems:\n", e.ties,
		pairs(plain, "max_suppliers", l.maxSuppliers, "min_suppliers", l.minSuppliers, "max_lots", l.maxLots, "max_share_percent", l.maxShare), scoring)
	for i, q := range e.quantities {
		fmt.Fprintf(&y, "  - {id: i%d, quantity: %d}\n", i, q)
	}
	y.WriteString("suppliers:\n")
	for s, b := range e.bidders {
		terms := pairs(money, "freight", b.freight, "minimum_order", b.minimum, "maximum_order", b.maximum, "setup_fee", b.fee) +
			pairs(plain, "discount_percent", b.discount, "capacity", b.capacity) + fmt.Sprintf("all_or_none: %t", b.allOrNone)
		if !b.undated {
			terms += ", delivery_days: 10"
		}
		var steps, lines []string
		for _, step := range b.rebates {
			steps = append(steps, fmt.Sprintf("{from: %s, percent: %d}", money(step[0]), step[1]))
		}
		if steps != nil {
			terms += ", rebates: [" + strings.Join(steps, ", ") + "]"
		}
		for i, price := range b.prices {
			if amount := price * e.quantities[i]; price > 0 {
				lines = append(lines, fmt.Sprintf("{item: i%d, unit_price: %s, amount: %s}", i, money(price), money(amount-b.slip*int64(1-min(1, i)))))
			}
		}
		fmt.Fprintf(&y, "  - {id: s%d, penalty_percent: %d, terms: {%s}, lines: [%s]", s, b.plus, terms, strings.Join(lines, ", "))
		if e.weighted {
			fmt.Fprintf(&y, ", scores: {quality: %d}", b.mark)
		}
		y.WriteString("}\n")
	}
	return y.String()
}

// A trial is one allocation, with what it breaks.
type trial struct {
	winners []int
	total   int64
	cost    *big.Rat
	// unscored is what freight and rebates would add to a weighted cost, were they worth the price's weight.
	unscored *big.Rat
	broken   []string
}

// amount is a line's after the discount, in hundredths of a cent. In a resolution, slip is what is taken off the first.
func (e event) amount(s, i int, resolved bool) int64 {
	b := e.bidders[s]
	amount := b.prices[i] * e.quantities[i]
	if resolved && i == 0 {
		amount -= b.slip
	}
	return amount * (100 - b.discount)
}

func (e event) try(winners []int, resolved bool) trial {
	t := trial{winners: slices.Clone(winners), cost: new(big.Rat), unscored: new(big.Rat)}
	test := func(broken bool, name string) {
		if broken && !slices.Contains(t.broken, name) {
			t.broken = append(t.broken, name)
		}
	}
	var paid []int64
	for s, b := range e.bidders {
		var order, lots, quantity, priced, from, rebate int64
		for i, winner := range winners {
			if priced += min(1, b.prices[i]); winner == s {
				order, lots, quantity = order+e.amount(s, i, resolved), lots+1, quantity+e.quantities[i]
			}
		}
		if lots == 0 {
			continue
		}
		for _, step := range b.rebates {
			if order >= step[0]*100 && step[0] >= from {
				from, rebate = step[0], step[1]
			}
		}
		own := (order*(100-rebate)+5000)/10000 + b.freight
		if resolved {
			own += b.fee
		}
		paid, t.total = append(paid, own), t.total+own
		t.cost.Add(t.cost, big.NewRat(own*(100+b.plus), 100))
		if e.weighted && (b.freight > 0 || b.rebates != nil) {
			t.unscored.Add(t.unscored, new(big.Rat).Mul(big.NewRat(own*100-order, 100), big.NewRat(60*(100+b.plus), 1)))
		}
		test(order < b.minimum*100, fmt.Sprintf("s%d minimum_order", s))
		test(b.maximum > 0 && order > b.maximum*100, fmt.Sprintf("s%d maximum_order", s))
		test(b.capacity > 0 && quantity > b.capacity, fmt.Sprintf("s%d capacity", s))
		test(b.allOrNone && lots < priced, fmt.Sprintf("s%d all_or_none", s))
		test(e.limits.maxLots > 0 && lots > e.limits.maxLots, " max_lots")
	}
	test(e.limits.maxSuppliers > 0 && int64(len(paid)) > e.limits.maxSuppliers, " max_suppliers")
	test(int64(len(paid)) < e.limits.minSuppliers, " min_suppliers")
	test(e.limits.maxShare > 0 && slices.Max(paid)*100 > e.limits.maxShare*t.total, " max_share_percent")
	if e.weighted {
		t.cost = e.points(winners, resolved)
	}
	return t
}

// points is less for more.
func (e event) points(winners []int, resolved bool) *big.Rat {
	sum := new(big.Rat)
	for i, winner := range winners {
		price := func(s int) int64 {
			own := (e.amount(s, i, resolved) + 50) / 100
			if resolved {
				own += e.bidders[s].fee
			}
			return own * (100 + e.bidders[s].plus)
		}
		lowest := price(winner)
		for s, b := range e.bidders {
			if b.prices[i] > 0 && !b.out {
				lowest = min(lowest, price(s))
			}
		}
		points := new(big.Rat).Add(big.NewRat(60*lowest, price(winner)), big.NewRat(4*e.bidders[winner].mark, 1))
		sum.Sub(sum, points.Mul(points, big.NewRat(lowest, 1)))
	}
	return sum
}

// all tries every allocation. With resolved, each fee is due and each slip governs.
func (e event) all(resolved bool) (trials []trial) {
	var next func(winners []int)
	next = func(winners []int) {
		if len(winners) == len(e.quantities) {
			trials = append(trials, e.try(winners, resolved))
			return
		}
		for s, b := range e.bidders {
			if b.prices[len(winners)] > 0 && !b.out {
				next(append(winners, s))
			}
		}
	}
	next(nil)
	return trials
}

// best returns the allocations that keep every condition at the least cost.
func best(trials []trial) (level []trial) {
	for _, t := range trials {
		switch {
		case t.broken != nil:
		case level == nil || t.cost.Cmp(level[0].cost) < 0:
			level = []trial{t}
		case t.cost.Cmp(level[0].cost) == 0:
			level = append(level, t)
		}
	}
	return level
}

// outdone reports whether freight and rebates, if they earned points, would favour another of the trials.
func (t trial) outdone(trials []trial) bool {
	counted := func(t trial) *big.Rat { return new(big.Rat).Add(t.cost, t.unscored) }
	return slices.ContainsFunc(trials, func(other trial) bool { return other.broken == nil && counted(other).Cmp(counted(t)) < 0 })
}

// resolutions returns the event with each doubt settled each way.
func (e event) resolutions() []event {
	all := []event{e}
	for s, b := range e.bidders {
		for _, way := range []struct {
			open   bool
			settle func(*bidder)
		}{{b.fee > 0, func(b *bidder) { b.fee = 0 }}, {b.slip > 0, func(b *bidder) { b.slip = 0 }}, {b.undated, func(b *bidder) { b.out = true }}} {
			for _, other := range all {
				if other.bidders = slices.Clone(other.bidders); way.open {
					way.settle(&other.bidders[s])
					all = append(all, other)
				}
			}
		}
	}
	return all
}
