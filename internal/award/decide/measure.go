package decide

import (
	"math/big"

	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
)

// PriceShare returns the part of the price's weight that an evaluated price earns. The lowest earns
// all of it. Where the lowest is zero or less, the formulas leave nothing for the others.
func (e *Rule) PriceShare(own, lowest *big.Rat) *big.Rat {
	switch {
	case own.Cmp(lowest) <= 0:
		return rat.Int(1)
	case lowest.Sign() <= 0:
		return rat.Int(0)
	case e.method.Price.Formula == tender.Linear:
		return rat.Max(rat.Int(0), rat.Sub(rat.Int(2), rat.Quo(own, lowest)))
	}
	return rat.Quo(lowest, own)
}

// Relative reports whether one bid's price can change another's score.
func (e *Rule) Relative() bool {
	return e.method.Type == tender.Weighted && e.method.Price != nil && e.method.Price.Weight.Sign() > 0
}

// Measure returns what bids are ranked by, signed so that less is better.
// Under price_per_point, a bid with no points has no measure: it gets nil, which comes last.
func (e *Rule) Measure(cost, points, lowest *big.Rat) *big.Rat {
	switch {
	case e.method.Type == tender.LowestPrice:
		return cost
	case e.method.Type == tender.PricePerPoint && points.Sign() == 0:
		return nil
	case e.method.Type == tender.PricePerPoint:
		return rat.Quo(cost, points)
	case e.Relative():
		points = rat.Add(points, rat.Mul(e.method.Price.Weight.Rat(), e.PriceShare(cost, lowest)))
	}
	return rat.Neg(points)
}

// CompareMeasures puts the lesser first, and nil last.
func CompareMeasures(a, b *big.Rat) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return a.Cmp(b)
}
