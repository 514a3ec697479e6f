package decide

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A sharing puts the rows of a split award to package allot.
type sharing struct {
	*judge
	hearings []*hearing
	// suppliers are in the order of the rule for ties, and place finds one by its Order.
	suppliers  []*price.Bid
	place      []int
	quantities []*big.Rat
	// joint is set where the lots of the award itself depend on each other.
	joint bool
}

// A variant is one way to make the award.
type variant struct {
	name   string
	limits tender.Limits
	// without holds the bids that are withdrawn. passed holds bids that cannot win, but still count towards a lot's lowest price.
	without, passed map[*price.Bid]bool
}

func (e *judge) share(hearings []*hearing, joint bool) *sharing {
	s := &sharing{judge: e, hearings: hearings, joint: joint, suppliers: slices.Clone(e.Bids), place: make([]int, len(e.Bids)), quantities: e.Quantities()}
	if e.Method.Ties == tender.Earliest {
		when := func(b *price.Bid) offer.When { return cmp.Or(b.Versions[0].Submitted, &offer.Moment{}).When }
		slices.SortStableFunc(s.suppliers, func(a, b *price.Bid) int { return when(a).Compare(when(b)) })
	}
	for i, b := range s.suppliers {
		s.place[b.Order] = i
	}
	return s
}

// dependent reports whether the lots depend on each other: the buyer sets a limit, or a bid that might win has terms that span lots.
func (e *judge) dependent() bool {
	return e.Split() && (e.Method.Limits != tender.Limits{} || slices.ContainsFunc(e.Rows, func(r price.Row) bool {
		return slices.ContainsFunc(r.Cells, func(c *price.Cell) bool {
			return c.State != price.Ineligible && slices.ContainsFunc(c.Versions, (*price.Version).Binds)
		})
	}))
}

// An entry is a cell as one problem sees it.
type entry struct {
	*price.Cell
	amounts price.Amounts
}

func asRead(s span.Span) span.Span {
	if s.Exact() {
		return s
	}
	return span.Exactly(cmp.Or(s.Shown, new(big.Rat)))
}

// settled returns a cell with every doubt left as it was read, if it then stands.
func settled(c *price.Cell) (entry, bool) {
	if !c.StandsAsRead || !c.Scored() {
		return entry{}, false
	}
	a := c.Amounts()
	if c.State != price.Eligible || !c.Price.Exact() || !c.Cost.Exact() || !c.Points.Exact() {
		c = c.Copy()
		c.State, c.Price, c.Cost, c.Points = price.Eligible, asRead(c.Price), asRead(c.Cost), asRead(c.Points)
	}
	return entry{c, price.Amounts{Order: asRead(a.Order), Goods: asRead(a.Goods), Fixed: asRead(a.Fixed)}}, true
}

// unsettled returns a cell with all that its doubts, its slips and its passages could make of it, if it might stand.
func (k *hearing) unsettled(c *price.Cell) (entry, bool) {
	own, a := &Contender{Cell: c.Copy()}, c.Amounts()
	if stated := k.stated(c); stated != nil {
		if stated.State != c.State {
			own.State = price.Undecided
		}
		own.Price, own.Cost, a = c.Price.Or(stated.Price), c.Cost.Or(stated.Cost), a.Or(stated.Amounts())
	}
	if before := own.Price.Lo; slices.ContainsFunc(k.leftovers[c.Order], k.moves) {
		if k.lower(own); own.Price.Lo.Cmp(before) < 0 {
			a.Goods.Lo, a.Order.Lo = rat.Sub(a.Goods.Lo, rat.Sub(before, own.Price.Lo)), rat.Mul(a.Order.Lo, rat.Quo(own.Price.Lo, before))
		}
	}
	return entry{own.Cell, a}, own.State != price.Ineligible
}

// stated returns a cell by its supplier's own figures, if it has a slip that nobody has settled.
func (k *hearing) stated(c *price.Cell) *price.Cell {
	row := k.Rows[k.Index]
	if len(c.Slips) == 0 || row.Stated == nil || k.corrected[c.Bid] {
		return nil
	}
	return row.Stated[slices.IndexFunc(row.Cells, func(own *price.Cell) bool { return own.Bid == c.Bid })]
}

// doubtful returns the bids about which something could be asked.
func (s *sharing) doubtful() map[*price.Bid]bool {
	found := map[*price.Bid]bool{}
	for _, k := range s.hearings {
		for _, c := range k.Contenders {
			if len(c.Doubts) > 0 || c.State == price.Undecided || k.stated(c.Cell) != nil || slices.ContainsFunc(k.leftovers[c.Order], k.moves) {
				found[c.Bid] = true
			}
		}
	}
	return found
}

// problem states a variant, with the doubts of the open bids and all else as read.
func (s *sharing) problem(v variant, open map[*price.Bid]bool) *allot.Problem {
	p := &allot.Problem{Quantities: s.quantities, Limits: v.limits, Places: s.Currency.Places(), Suppliers: make([]allot.Supplier, len(s.suppliers))}
	// Lots that stand alone are each rounded and ranked alone, as they would be in a run.
	alone := !s.joint && v.limits == tender.Limits{}
	for i, b := range s.suppliers {
		if p.Suppliers[i] = (allot.Supplier{ID: b.ID, Freight: span.Zero(), Weight: span.Zero(), Burden: span.Zero()}); !alone {
			s.terms(&p.Suppliers[i], b, open[b])
		}
		if v.passed != nil && !v.passed[b] { // it bids for every lot, and a list that grows needs twice the room
			p.Suppliers[i].Bids = make([]allot.Bid, 0, len(s.hearings))
		}
	}
	for lot, k := range s.hearings {
		entries := k.entries(v, open)
		lowest := lowestOf(entries)
		for _, c := range entries {
			if v.passed[c.Bid] {
				continue
			}
			supplier := &p.Suppliers[s.place[c.Order]]
			bid := allot.Bid{Lot: lot, Order: c.amounts.Order, Goods: c.amounts.Goods, Fixed: c.amounts.Fixed, Merit: span.Zero(), Unsure: c.State == price.Undecided}
			switch {
			case s.Method.Type == tender.Weighted:
				bid.Merit = k.merit(c.Cell, lowest)
			case alone:
				bid.Merit = c.Cost.Times(s.perPoint(c.Points))
			case open[c.Bid]:
				supplier.Weight = supplier.Weight.Or(s.weight(c.Bid, c.Points))
			}
			if alone {
				bid.Goods, bid.Fixed = c.Price, span.Zero()
			}
			if supplier.Bids = append(supplier.Bids, bid); supplier.AllOrNone > 0 && !c.Scored() {
				supplier.AllOrNone, supplier.Unsure = 0, true // It is unclear what it priced.
			}
		}
	}
	return p
}

// entries returns the cells of a row that might win.
func (k *hearing) entries(v variant, open map[*price.Bid]bool) (entries []entry) {
	for _, cell := range k.Rows[k.Index].Cells {
		c, stands := settled(cell)
		if open[cell.Bid] {
			c, stands = k.unsettled(cell)
		}
		if stands && !v.without[cell.Bid] && (k.Method.Type != tender.PricePerPoint || c.Points.Hi.Sign() > 0) {
			entries = append(entries, c)
		}
	}
	return entries
}

// lowestOf bounds a lot's lowest evaluated price.
func lowestOf(entries []entry) span.Span {
	var floor, ceiling, dearest *big.Rat
	for _, c := range entries {
		floor, dearest = rat.Min(cmp.Or(floor, c.Cost.Lo), c.Cost.Lo), rat.Max(cmp.Or(dearest, c.Cost.Hi), c.Cost.Hi)
		if c.State == price.Eligible {
			ceiling = rat.Min(cmp.Or(ceiling, c.Cost.Hi), c.Cost.Hi)
		}
	}
	return between(floor, cmp.Or(ceiling, dearest))
}

func between(lo, hi *big.Rat) span.Span {
	if lo == hi || lo.Cmp(hi) == 0 {
		return span.Exactly(lo)
	}
	return span.Between(lo, hi)
}

// merit is a bid's points, signed so that less is better, times its lot's lowest price.
func (k *hearing) merit(c *price.Cell, lowest span.Span) span.Span {
	points := span.Exactly(k.Measure(c.Cost.Lo, c.Points.Hi, lowest.Hi))
	if !c.Cost.Exact() || !c.Points.Exact() || !lowest.Exact() {
		points = between(points.Lo, k.Measure(c.Cost.Hi, c.Points.Lo, lowest.Lo))
	}
	return points.Times(lowest.Through(func(r *big.Rat) *big.Rat { return rat.Max(r, new(big.Rat)) }))
}

// perPoint is what a unit of evaluated price counts for.
func (s *sharing) perPoint(points span.Span) span.Span {
	switch {
	case s.Method.Type == tender.LowestPrice:
		return span.One()
	case s.Method.Type == tender.Weighted || points.Hi.Sign() == 0:
		return span.Zero()
	case points.Lo.Sign() == 0:
		return span.Between(rat.Inv(points.Hi), span.Anything().Hi)
	}
	return points.Through(rat.Inv)
}

// weight is what a unit that a supplier is paid counts for.
func (s *sharing) weight(b *price.Bid, points span.Span) span.Span {
	return s.perPoint(points).Times(span.Exactly(match.Adjustment(b.Entry)))
}

// terms fills in all of a supplier but its bids. Where its versions disagree on a condition, it gets none, and the best of their rebates.
func (s *sharing) terms(to *allot.Supplier, b *price.Bid, open bool) {
	v := b.Versions[0]
	to.Terms, to.Freight, to.Weight = v.OrderTerms.Terms, asRead(v.Once()), s.weight(b, asRead(v.Points()))
	if !open {
		return
	}
	best := new(big.Rat)
	for _, other := range b.Versions {
		to.Freight, to.Burden = to.Freight.Or(other.Once()), to.Burden.Or(other.RunningCost().Times(s.perPoint(other.Points())))
		to.Unsure = to.Unsure || other.OrderTerms.Unsure
		for _, r := range other.OrderTerms.Rebates {
			best = rat.Max(best, r.Percent)
		}
	}
	if slices.ContainsFunc(b.Versions, func(other *price.Version) bool { return !other.OrderTerms.Same(v.OrderTerms.Terms) }) {
		to.Terms, to.Unsure = allot.Terms{Rebates: []allot.Rebate{{From: new(big.Rat), Percent: best}}}, true
	}
}
