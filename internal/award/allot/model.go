package allot

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
)

// A model is a query as an integer program. Each step of a supplier's rebates is a seller of its own, with a switch that says
// whether it is used and a binary for each bid. That gives the solver far tighter bounds than one sum for each supplier does.
// Wherever floating point cannot be exact, the model allows more than the problem does, never less.
type model struct {
	*Problem
	query
	program mip.Program
	// costs is by column, and takes by lot.
	costs []*big.Rat
	takes [][]take
	// sellers is by the column of its switch.
	sellers map[int]seller
	only    []seller
	// rival is the allocation that an upset must beat, at its worst.
	rival *Assessment
}

// A take is the column that gives a lot to a supplier.
type take struct{ supplier, column int }

// A term is a column with an exact factor.
type term struct {
	column int
	factor *big.Rat
}

// A payment holds the sums that bound what a supplier is paid.
type payment struct{ least, most []term }

// A seller is one step of one supplier.
type seller struct{ supplier, step int }

// newModel uses only some sellers, unless only is nil.
func newModel(p *Problem, q query, only []seller) *model {
	m := &model{Problem: p, query: q, only: only, sellers: map[int]seller{}, takes: make([][]take, len(p.Quantities))}
	if q.Goal == upset && q.Exclude != nil {
		m.rival = p.Assess(q.Exclude[0])
		m.Ceiling = p.dearest(m.rival)
	}
	var switches []int
	var payments []payment
	for i := range p.Suppliers {
		own, paid := m.supplier(i)
		switches, payments = append(switches, own...), append(payments, paid)
	}
	for lot, offered := range p.offered() {
		if offered {
			var columns []int
			for _, t := range m.takes[lot] {
				columns = append(columns, t.column)
			}
			m.count(columns, mip.Equal, 1)
		}
	}
	if most := p.Limits.MaxSuppliers; most > 0 {
		m.count(switches, mip.AtMost, most)
	}
	if least := p.Limits.MinSuppliers; least > 0 {
		m.count(switches, mip.AtLeast, least)
	}
	if share := p.share(); share != nil {
		m.limitShares(share, payments)
	}
	for _, known := range q.Exclude {
		given := slices.DeleteFunc(slices.Clone(known), func(s int) bool { return s == Nobody })
		m.count(m.columns(func(s, lot int) bool { return known[lot] == s }), mip.AtMost, len(given)-1)
	}
	if q.Goal == upset && (m.rival == nil || p.doubters(func(s int, b *Bid) bool { return m.rival.Allocation[b.Lot] == s }) == nil) {
		// Whatever no doubt touches has been compared as read.
		m.count(m.columns(func(s, lot int) bool { return p.Suppliers[s].doubtful(p.Suppliers[s].Bid(lot)) }), mip.AtLeast, 1)
	}
	return m
}

// columns returns those of the takes that pass a test.
func (m *model) columns(test func(supplier, lot int) bool) (columns []int) {
	for lot, takes := range m.takes {
		for _, t := range takes {
			if test(t.supplier, lot) {
				columns = append(columns, t.column)
			}
		}
	}
	return columns
}

func (m *model) column(kind mip.Kind, cost *big.Rat) int {
	m.costs = append(m.costs, cost)
	return m.program.Add(kind, 0)
}

// A ledger collects what one supplier is paid.
type ledger struct {
	*Supplier
	payment
	// fractions holds the parts of its charges that are under one unit of money, in units.
	fractions []term
	// signed is set where a charge is negative.
	signed bool
}

// supplier adds a supplier's columns and rows, and returns its switches.
func (m *model) supplier(i int) (switches []int, _ payment) {
	l := &ledger{Supplier: &m.Suppliers[i]}
	steps := l.steps()
	if !m.paidMatters(l.Supplier) {
		steps = Terms{}.steps()
	}
	for k, st := range steps {
		if l.reaches(st) && (m.only == nil || slices.Contains(m.only, seller{i, k})) {
			on := m.seller(i, l, st)
			switches, m.sellers[on] = append(switches, on), seller{i, k}
		}
	}
	if len(switches) > 1 {
		m.count(switches, mip.AtMost, 1)
	}
	m.round(l)
	return switches, l.payment
}

func (m *model) paidMatters(s *Supplier) bool {
	return m.share() != nil || m.Goal != anyAtAll && !s.Weight.IsZero()
}

// reaches reports whether some order might be on a step and keep the supplier's terms.
func (s *Supplier) reaches(st step) bool {
	least := greater(st.from, s.Minimum)
	if len(s.Bids) < max(1, s.AllOrNone) {
		return false
	}
	if least == nil {
		return true
	}
	all := new(big.Rat)
	for _, b := range s.Bids {
		all.Add(all, rat.Max(b.Order.Hi, new(big.Rat)))
	}
	return all.Cmp(least) >= 0 && (s.Maximum == nil || least.Cmp(s.Maximum) <= 0) && (st.until == nil || least.Cmp(st.until) < 0)
}

func greater(a, b *big.Rat) *big.Rat {
	if a == nil || b != nil && b.Cmp(a) > 0 {
		return b
	}
	return a
}

// seller adds one step of a supplier, and returns its switch.
func (m *model) seller(i int, l *ledger, st step) int {
	kept, link := Kept(st.percent), mip.AtMost
	if l.AllOrNone > 0 {
		link = mip.Equal
	}
	wins := m.rival != nil && m.rival.Orders[i] != nil
	sameRebate := wins && (!m.paidMatters(l.Supplier) || l.Reached(m.rival.Orders[i].Order)[0].Cmp(st.percent) == 0)
	on := m.charge(l, mip.Switch, l.Freight, l.Burden, wins)
	var highs, lows, quantities, lots []term
	for _, b := range l.Bids {
		x := m.charge(l, mip.Binary, b.Goods.Times(kept).Plus(b.Fixed), b.Merit, sameRebate && m.rival.Allocation[b.Lot] == i)
		m.takes[b.Lot] = append(m.takes[b.Lot], take{i, x})
		m.row(link, 0, mip.Term{Column: x, Factor: 1}, mip.Term{Column: on, Factor: -1})
		highs, lows = append(highs, term{x, b.Order.Hi}), append(lows, term{x, b.Order.Lo})
		quantities, lots = append(quantities, term{x, m.Quantities[b.Lot]}), append(lots, term{x, span.One().Lo})
	}
	m.bound(lots, on, atLeast, rat.Int(1))
	if most := m.Limits.MaxLots; most > 0 {
		m.bound(lots, on, atMost, rat.Int(int64(most)))
	}
	m.bound(quantities, on, atMost, l.Capacity)
	m.bound(highs, on, atLeast, greater(st.from, l.Minimum))
	m.bound(lows, on, atMost, l.Maximum)
	if m.share() != nil || !l.rising() {
		m.bound(lows, on, under, st.until)
	}
	return on
}

// rising reports whether a higher step is never dearer, so that the solver takes the highest one reached of its own accord.
func (s *Supplier) rising() bool {
	return slices.IsSortedFunc(s.Rebates, func(a, b Rebate) int { return a.Percent.Cmp(b.Percent) }) &&
		!slices.ContainsFunc(s.Bids, func(b Bid) bool { return b.Goods.Lo.Sign() < 0 })
}

// charge adds a column for which a supplier is paid an amount, and which costs more besides.
// Under a doubt, what the rival holds too is taken at its dearest and all else at its cheapest, which is the worst case for the rival.
func (m *model) charge(l *ledger, kind mip.Kind, paid, more span.Span, held bool) int {
	column := len(m.costs)
	if m.Goal != upset && m.paidMatters(l.Supplier) {
		l.signed = l.signed || paid.Lo.Sign() < 0
		if whole := rat.Floor(paid.Lo, m.Places); whole.Cmp(paid.Lo) != 0 {
			l.fractions = append(l.fractions, term{column, rat.Quo(rat.Sub(paid.Lo, whole), rat.Unit(m.Places))})
			paid = span.Exactly(whole)
		}
	}
	l.least, l.most = append(l.least, term{column, paid.Lo}), append(l.most, term{column, paid.Hi})
	cost := paid.Times(l.Weight).Plus(more)
	if held {
		return m.column(kind, cost.Hi)
	}
	return m.column(kind, cost.Lo)
}

// round adds the column for what a supplier's fractions round to, so that the solver ranks by the very total that is paid.
func (m *model) round(l *ledger) {
	if l.fractions == nil {
		return
	}
	unit, half := rat.Unit(m.Places), big.NewRat(1, 2)
	units := m.column(mip.Count, rat.Mul(unit, l.Weight.Lo))
	l.least = append(l.least, term{units, unit})
	l.most = l.least
	sum := append(floats(l.fractions, rat.Int(1)), mip.Term{Column: units, Factor: -1})
	// A half goes up, unless the price is negative. Where the fractions are too fine to tell, it may go either way.
	most := 0.5 + slack
	if grid := divisor(append(l.fractions, term{factor: half}), big.NewRat(1, 100_000)); grid != nil && !l.signed {
		most = 0.5 - float(grid)/2
	}
	m.row(mip.AtMost, most, sum...)
	if m.share() != nil {
		m.row(mip.AtLeast, -0.5-slack, sum...)
	}
}

// limitShares holds each supplier, at its least, against the total with all the others at their most.
func (m *model) limitShares(share *big.Rat, payments []payment) {
	// No payment need count for more than would let any one supplier have all that it asks.
	enough := rat.Unit(m.Places)
	for _, paid := range payments {
		own := new(big.Rat)
		for _, t := range paid.least {
			own.Add(own, rat.Abs(t.factor))
		}
		enough = rat.Max(enough, own)
	}
	scale := rat.Quo(enough, rat.Int(10_000))
	enough = rat.Quo(rat.Mul(enough, rat.Int(int64(len(payments)+1))), share)
	sum := func(terms []term) int {
		column := m.column(mip.Real, new(big.Rat))
		m.row(mip.Equal, 0, append(floats(capped(terms, enough), scale), mip.Term{Column: column, Factor: -1})...)
		return column
	}
	room, part := 100*slack, float(share)
	if m.Goal == upset { // Its payments are not rounded.
		room += float(rat.Quo(rat.Unit(m.Places), scale)) * float64(len(payments))
	}
	total := m.column(mip.Real, new(big.Rat))
	all := []mip.Term{{Column: total, Factor: -1}}
	for _, paid := range payments {
		least, whole := sum(paid.least), mip.Term{Column: total, Factor: -part}
		most, own := least, []mip.Term{whole, {Column: least, Factor: 1}}
		if m.Goal == upset {
			most = sum(paid.most)
			own = []mip.Term{whole, {Column: least, Factor: 1 - part}, {Column: most, Factor: part}}
		}
		m.row(mip.AtMost, room, own...)
		all = append(all, mip.Term{Column: most, Factor: 1})
	}
	m.row(mip.Equal, 0, all...)
}
