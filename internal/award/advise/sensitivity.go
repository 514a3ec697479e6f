package advise

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// comparisonsPerBid bounds the work on prices to win, which is otherwise quadratic in a weighted award.
const comparisonsPerBid = 64

// sensitivity describes a recommended award by the offers as they were read. It is nil where the winner's figures are not all known.
func (k *scrutiny) sensitivity() *award.Sensitivity {
	w := k.Ranked[0]
	if !w.Scored() {
		return nil
	}
	s := &award.Sensitivity{PricesToWin: k.pricesToWin()}
	if len(k.Ranked) == 1 {
		return s
	}
	second := k.Ranked[1]
	s.RunnerUp = second.ID
	if second.Measure != nil && w.Measure != nil {
		gap := rat.Sub(second.Measure, w.Measure)
		s.Margin = money.Rounded(gap, k.Currency.Places())
		if k.Method.Type != tender.LowestPrice {
			s.Margin = new(money.UnitPrice(money.Round(gap, 4).Rat(), 2))
		}
		if w.Measure.Sign() != 0 {
			s.MarginPercent = money.Rounded(rat.Mul(rat.Quo(gap, rat.Abs(w.Measure)), rat.Int(100)), 2)
		}
		if !money.Plausible(s.Margin, s.MarginPercent) {
			s.Margin, s.MarginPercent = nil, nil
		}
	}
	if k.Method.Type == tender.Weighted {
		s.WeightFlips, s.Reversals = k.weightFlips(), k.reversals()
	}
	return s
}

// pricesToWin covers the ranked losers, nearest first, and then those that failed on price alone.
func (k *scrutiny) pricesToWin() (prices []award.PriceToWin) {
	frontier := k.frontier()
	for _, c := range k.Contenders[1:] {
		onPriceAlone := len(c.Failures) == 1 && c.Failures.Has(award.OverBudget) && len(c.Doubts) == 0 && !c.Version.Open
		if !c.Scored() || c.Rank == 0 && !onPriceAlone {
			continue
		}
		if len(prices)*len(frontier) > comparisonsPerBid*len(k.Contenders) {
			break
		}
		prices = append(prices, award.PriceToWin{Supplier: c.ID, Price: k.priceToWin(c, frontier)})
	}
	return prices
}

// frontier returns the ranked bids that no cheaper bid outscores on the criteria.
// Whatever the lowest price becomes, one of them is the bid to beat.
func (k *scrutiny) frontier() (frontier []*decide.Contender) {
	if !k.Relative() {
		return nil
	}
	for _, c := range slices.SortedStableFunc(slices.Values(k.Ranked), func(a, b *decide.Contender) int {
		return cmp.Or(a.Cost.Shown.Cmp(b.Cost.Shown), b.Points.Shown.Cmp(a.Points.Shown))
	}) {
		last := len(frontier) - 1
		if last < 0 || c.Points.Shown.Cmp(frontier[last].Points.Shown) > 0 ||
			k.Method.Ties != tender.TiesToReview && c.Points.Shown.Cmp(frontier[last].Points.Shown) == 0 {
			frontier = append(frontier, c)
		}
	}
	return frontier
}

// A limit is the evaluated price below which a bid wins, or at which it does if inclusive.
// With a nil cost no price will do, and with an unbounded one any will.
type limit struct {
	cost      *big.Rat
	inclusive bool
}

func (k *scrutiny) priceToWin(c *decide.Contender, frontier []*decide.Contender) *money.Decimal {
	l, factor, places := k.costToWin(c, frontier), match.Adjustment(c.Entry), k.Currency.Places()
	if l.cost == nil || factor.Sign() == 0 {
		return nil
	}
	level := rat.Quo(rat.Sub(l.cost, c.Version.RunningCost().Shown), factor)
	price := rat.Floor(level, places)
	if !l.inclusive && price.Cmp(level) == 0 {
		price = rat.Sub(price, rat.Unit(places))
	}
	if budget := k.Parts[k.Index].Budget; budget != nil {
		price = rat.Min(price, rat.Floor(budget.Rat(), places))
	}
	if price.Sign() < 0 || price.Cmp(c.Price.Shown) >= 0 {
		return nil
	}
	return money.Rounded(price, places)
}

func (k *scrutiny) costToWin(c *decide.Contender, frontier []*decide.Contender) limit {
	w, points := k.Ranked[0], c.Points.Shown
	first := k.Precedes(c.Bid, w.Bid)
	switch {
	case k.Method.Type == tender.LowestPrice:
		return limit{w.Cost.Shown, first}
	case k.Method.Type == tender.PricePerPoint && points.Sign() > 0 && w.Measure != nil:
		return limit{rat.Mul(w.Measure, points), first}
	case !k.Relative() && k.Ahead(c, w, k.Measure(c.Cost.Shown, points, nil), w.Measure):
		return limit{cost: span.Anything().Hi}
	case !k.Relative():
		return limit{}
	}
	// need is the share of the price's weight with which the bid draws level.
	weight, linear := k.Method.Price.Weight.Rat(), k.Method.Price.Formula == tender.Linear
	need := rat.Quo(rat.Neg(rat.Add(w.Measure, points)), weight)
	switch sign := need.Sign(); {
	case sign < 0 || sign == 0 && (first || !linear && k.Lowest.Sign() > 0):
		return limit{cost: span.Anything().Hi}
	case k.Lowest.Sign() <= 0 && need.Cmp(rat.Int(1)) < 0:
		return limit{k.Lowest, true}
	case need.Cmp(rat.Int(1)) < 0 && linear:
		return limit{rat.Mul(k.Lowest, rat.Sub(rat.Int(2), need)), first}
	case need.Cmp(rat.Int(1)) < 0:
		return limit{rat.Quo(k.Lowest, need), first}
	}
	return k.undercut(c, frontier)
}

// undercut returns the limit for a bid that has to become the cheapest, and so push every other score down.
func (k *scrutiny) undercut(c *decide.Contender, frontier []*decide.Contender) limit {
	weight := k.Method.Price.Weight.Rat()
	l := limit{k.Lowest, true}
	for _, other := range frontier {
		// share is the most of the price's weight that the other bid may keep.
		share := rat.Add(rat.Int(1), rat.Quo(rat.Sub(c.Points.Shown, other.Points.Shown), weight))
		next := limit{inclusive: k.Precedes(c.Bid, other.Bid)}
		switch {
		case other == c || share.Cmp(rat.Int(1)) > 0:
			continue
		case share.Sign() < 0 || share.Sign() == 0 && !next.inclusive:
			return limit{}
		case k.Method.Price.Formula == tender.Linear:
			next.cost = rat.Quo(other.Cost.Shown, rat.Sub(rat.Int(2), share))
		default:
			next.cost = rat.Mul(other.Cost.Shown, share)
		}
		if other.Cost.Shown.Sign() <= 0 && share.Cmp(rat.Int(1)) < 0 {
			next = limit{cost: other.Cost.Shown}
		}
		if order := next.cost.Cmp(l.cost); order < 0 || order == 0 && !next.inclusive {
			l = next
		}
	}
	return l
}

func (k *scrutiny) weightFlips() (flips []award.WeightFlip) {
	try := func(id string, weight money.Decimal, share func(*decide.Contender) *big.Rat) {
		if flip := k.weightFlip(weight, share); flip != nil {
			flip.Criterion = id
			flips = append(flips, *flip)
		}
	}
	if p := k.Method.Price; p != nil {
		try(award.PriceID, p.Weight, func(c *decide.Contender) *big.Rat { return k.PriceShare(c.Cost.Shown, k.Lowest) })
	}
	for i, criterion := range k.Method.Criteria {
		try(criterion.ID, criterion.Weight, func(c *decide.Contender) *big.Rat { return c.Version.Shares[i] })
	}
	return flips
}

// weightFlip moves one weight, leaving the others and the pass marks as they are, to the nearest
// hundredth at which a rival is level with the winner or ahead.
func (k *scrutiny) weightFlip(weight money.Decimal, share func(*decide.Contender) *big.Rat) *award.WeightFlip {
	w, rivals, from := k.Ranked[0], k.Ranked[1:], weight.Rat()
	own := share(w)
	gains := make([]*big.Rat, len(rivals))
	var change *big.Rat
	for i, c := range rivals {
		gains[i] = rat.Sub(share(c), own)
		if gains[i].Sign() == 0 {
			continue
		}
		level := rat.Add(from, rat.Quo(rat.Sub(c.Measure, w.Measure), gains[i]))
		to := rat.Floor(level, 2)
		if gains[i].Sign() > 0 && to.Cmp(level) < 0 {
			to = rat.Add(to, rat.Unit(2))
		}
		step := rat.Sub(to, from)
		if to.Sign() >= 0 && (change == nil || cmp.Or(rat.Abs(step).Cmp(rat.Abs(change)), step.Cmp(change)) < 0) {
			change = step
		}
	}
	if change == nil {
		return nil
	}
	flip := &award.WeightFlip{From: weight, To: money.Round(rat.Add(from, change), 2).Trim()}
	var best *big.Rat
	for i, c := range rivals {
		if m := rat.Sub(c.Measure, rat.Mul(change, gains[i])); best == nil || m.Cmp(best) < 0 {
			best, flip.Winner = m, c.ID
		}
	}
	if !money.Plausible(&flip.To) {
		return nil
	}
	return flip
}

// reversals removes the one bid that can matter: a loser that alone sets the lowest price.
func (k *scrutiny) reversals() []award.Reversal {
	cheapest := slices.IndexFunc(k.Ranked, func(c *decide.Contender) bool { return c.Cost.Shown.Cmp(k.Lowest) == 0 })
	if !k.Relative() || cheapest <= 0 {
		return nil
	}
	var field []*decide.Contender
	for i, c := range k.Ranked {
		if i != cheapest {
			field = append(field, &decide.Contender{Cell: &price.Cell{Bid: c.Bid, Price: c.Price, Cost: span.Exactly(c.Cost.Shown), Points: span.Exactly(c.Points.Shown)}})
		}
	}
	reversal := award.Reversal{Without: k.Ranked[cheapest].ID}
	if d := k.Decide(field); d.Status == award.Recommended {
		reversal.Winner = d.Leader.ID
	}
	if reversal.Winner == k.Ranked[0].ID {
		return nil
	}
	return []award.Reversal{reversal}
}
