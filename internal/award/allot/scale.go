package allot

import (
	"math"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// How exact figures become floating point. The solver works to one part in a thousand million.
const (
	// widestRow and widestCost are the most units that a factor may have, for one unit still to be told apart.
	widestRow, widestCost = 10_000_000, 100_000_000
	// costError is how many units of cost the solver's arithmetic is taken to be out by.
	costError = 0.25
	// slack eases a row whose factors are about 1.
	slack = 1e-6
)

func float(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

func floats(terms []term, unit *big.Rat) []mip.Term {
	all := make([]mip.Term, 0, len(terms)+1)
	for _, t := range terms {
		if t.factor.Sign() != 0 {
			all = append(all, mip.Term{Column: t.column, Factor: float(rat.Quo(t.factor, unit))})
		}
	}
	return all
}

func capped(terms []term, most *big.Rat) []term {
	terms = slices.Clone(terms)
	for i := range terms {
		terms[i].factor = rat.Min(terms[i].factor, most)
	}
	return terms
}

func widest(terms []term) *big.Rat {
	most := new(big.Rat)
	for _, t := range terms {
		most = rat.Max(most, rat.Abs(t.factor))
	}
	return most
}

// divisor returns the greatest number of which every factor is a multiple, or nil if that is under finest or they are all 0.
func divisor(terms []term, finest *big.Rat) *big.Rat {
	grid := new(big.Rat)
	for _, t := range terms {
		if t.factor.Sign() == 0 {
			continue
		}
		a, b := new(big.Int).Mul(grid.Num(), t.factor.Denom()), new(big.Int).Mul(t.factor.Num(), grid.Denom())
		if grid.SetFrac(new(big.Int).GCD(nil, nil, a, b), b.Mul(grid.Denom(), t.factor.Denom())); grid.Cmp(finest) < 0 {
			return nil
		}
	}
	if grid.Sign() == 0 {
		return nil
	}
	return grid
}

// floorTo and ceilTo round to a multiple of grid.
func floorTo(r, grid *big.Rat) *big.Rat { return rat.Mul(rat.Floor(rat.Quo(r, grid), 0), grid) }
func ceilTo(r, grid *big.Rat) *big.Rat  { return rat.Neg(floorTo(rat.Neg(r), grid)) }

func (m *model) row(sense mip.Sense, bound float64, terms ...mip.Term) {
	m.program.Rows = append(m.program.Rows, mip.Row{Terms: terms, Sense: sense, Bound: bound})
}

// count bounds how many of some columns are taken.
func (m *model) count(columns []int, sense mip.Sense, bound int) {
	terms := make([]mip.Term, len(columns))
	for i, column := range columns {
		terms[i] = mip.Term{Column: column, Factor: 1}
	}
	m.row(sense, float64(bound), terms...)
}

// A side says how a sum must stand to its limit.
type side int

const (
	atLeast side = iota
	atMost
	under
)

// bound holds a sum against a limit, if there is one, while a switch is on. The limit moves to the nearest sum that the
// factors can make, so that a row of whole numbers is exact. Any other is eased by a hair, so that no allocation near
// the limit lies within the solver's tolerance of it.
func (m *model) bound(terms []term, on int, s side, limit *big.Rat) {
	if limit == nil {
		return
	}
	least, most := new(big.Rat), new(big.Rat)
	for _, t := range terms {
		if t.factor.Sign() < 0 {
			least.Add(least, t.factor)
		} else {
			most.Add(most, t.factor)
		}
	}
	if s == atLeast && least.Cmp(limit) >= 0 || s != atLeast && most.Cmp(limit) < 0 {
		return
	}
	sense, ease := mip.AtMost, 0.3
	if s == atLeast {
		terms, sense, ease = capped(terms, rat.Sub(limit, least)), mip.AtLeast, -ease
	}
	grid := divisor(terms, new(big.Rat))
	if grid == nil {
		grid = rat.Int(1)
	}
	switch s {
	case atLeast:
		limit = ceilTo(limit, grid)
	case atMost:
		limit = floorTo(limit, grid)
	case under:
		limit = rat.Sub(ceilTo(limit, grid), grid)
	}
	terms = append(capped(terms, rat.Add(rat.Sub(rat.Abs(limit), least), grid)), term{on, rat.Neg(limit)})
	unit := rat.Max(grid, rat.Quo(widest(terms), rat.Int(widestRow)))
	if unit == grid {
		ease = 0
	}
	m.row(sense, ease, floats(terms, unit)...)
}

// An objective is the model's costs as the solver gets them: counted from offset, in units.
type objective struct {
	terms        []term
	offset, unit *big.Rat
	// grid, unless it is nil, divides the difference between any two costs.
	grid *big.Rat
}

// objective counts each lot from its cheapest bid, which leaves small numbers.
func (m *model) objective() objective {
	o := objective{offset: new(big.Rat), terms: make([]term, len(m.costs))}
	for column, cost := range m.costs {
		o.terms[column] = term{column, cost}
	}
	for _, takes := range m.takes {
		if len(takes) == 0 {
			continue
		}
		least := m.costs[slices.MinFunc(takes, func(a, b take) int { return m.costs[a.column].Cmp(m.costs[b.column]) }).column]
		for _, t := range takes {
			o.terms[t.column].factor = rat.Sub(m.costs[t.column], least)
		}
		o.offset = rat.Add(o.offset, least)
	}
	o.grid = divisor(o.terms, rat.Quo(widest(o.terms), rat.Int(1e15)))
	if m.Ceiling != nil && !slices.ContainsFunc(o.terms, func(t term) bool { return t.factor.Sign() < 0 }) {
		// A bid that is far over the ceiling by itself need not blunt the others.
		o.terms = capped(o.terms, rat.Add(rat.Mul(rat.Abs(rat.Sub(m.Ceiling, o.offset)), rat.Int(2)), greater(o.grid, rat.Unit(m.Places))))
	}
	if o.unit = greater(o.grid, rat.Quo(widest(o.terms), rat.Int(widestCost))); o.unit.Sign() == 0 {
		o.unit = rat.Unit(m.Places)
	}
	return o
}

// floor turns the solver's into an exact cost that no allocation is under.
func (o objective) floor(units float64) *big.Rat {
	floor := rat.Mul(new(big.Rat).SetFloat64(units-mip.Margin-costError), o.unit)
	if o.grid == nil {
		return rat.Floor(rat.Add(o.offset, floor), 12)
	}
	return rat.Add(o.offset, ceilTo(floor, o.grid))
}

// setGoal gives the program its costs and its ceiling.
func (m *model) setGoal(o objective) {
	costs := floats(o.terms, o.unit)
	if m.Ceiling != nil {
		m.program.Ceiling = new(float(rat.Quo(rat.Sub(m.Ceiling, o.offset), o.unit)) + 2*costError)
	}
	switch {
	case m.Goal == earliest:
		m.row(mip.AtMost, *m.program.Ceiling, costs...)
		m.program.Ceiling = nil
		// Every answer costs the same, so the costs change nothing. They lead the search to the answers far sooner.
		if weight := min(1e9/max(1, float(rat.Quo(widest(o.terms), o.unit))), float64(lateness(len(m.Suppliers), 0, len(m.takes)))*10); o.unit == o.grid {
			for _, t := range costs {
				m.program.Columns[t.Column].Cost = math.Floor(weight) * t.Factor
			}
		}
		for lot, takes := range m.takes {
			for _, t := range takes {
				m.program.Columns[t.column].Cost += float64(lateness(t.supplier, lot, len(m.takes)))
			}
		}
	case m.Goal == leastCost || m.rival != nil:
		for _, t := range costs {
			m.program.Columns[t.Column].Cost = t.Factor
		}
	}
}
