package decide

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Rule says which of two bids is the better.
type Rule struct {
	method     tender.Method
	firstRules bool
	// drawn is the bid that a person put first in a tie.
	drawn *price.Bid
}

// A Verdict is what can be proven about one award. There is a winner only if it is eligible
// however the doubts are settled and, at its worst, beats every bid that might be eligible at
// that bid's best. Whatever cannot be proven so goes to a person.
type Verdict struct {
	Status award.Status
	// Leader is the eligible bid that is best when every doubt goes against every bid.
	// If any bid always wins, it is this one.
	Leader *Contender
	// threats are the bids that the leader is not proven to beat.
	threats []*Contender
	// floor and ceiling bound the lowest evaluated price, with the leader at its dearest.
	floor, ceiling *big.Rat
}

// Decide returns what can be proven about an award among some bids.
func (e *Rule) Decide(field []*Contender) Verdict {
	var d Verdict
	for _, c := range field {
		if c.State == price.Eligible && (d.ceiling == nil || c.Cost.Hi.Cmp(d.ceiling) < 0) {
			d.ceiling = c.Cost.Hi
		}
	}
	var best *big.Rat
	for _, c := range field {
		if c.State != price.Eligible {
			continue
		}
		if m := e.worst(c, d.ceiling); d.Leader == nil || e.Ahead(c, d.Leader, m, best) {
			d.Leader, best = c, m
		}
	}
	d.floor = d.ceiling
	for _, c := range field {
		if d.Leader != nil && c != d.Leader && c.State != price.Ineligible && e.Relative() {
			d.floor = rat.Min(d.floor, c.Cost.Lo)
		}
	}
	for _, c := range field {
		if c != d.Leader && c.State != price.Ineligible && (d.Leader == nil || !e.beats(d.Leader, c, d.floor, d.ceiling)) {
			d.threats = append(d.threats, c)
		}
	}
	switch {
	case len(d.threats) > 0, d.Leader != nil && d.Leader.Price.Shown == nil && (!e.firstRules || !d.Leader.Price.Bounded()):
		// Nobody can sign an award whose price is unknown, even to the only bidder.
		d.Status = award.NeedsReview
	case d.Leader == nil:
		d.Status = award.NoAward
	default:
		d.Status = award.Recommended
	}
	return d
}

// worst and best are a bid's measure with its doubts settled against it, and for it.
func (e *Rule) worst(c *Contender, lowest *big.Rat) *big.Rat {
	if e.method.Type == tender.PricePerPoint && c.Cost.Hi.Sign() < 0 && c.Points.Lo.Sign() > 0 {
		return e.Measure(c.Cost.Hi, c.Points.Hi, lowest)
	}
	return e.Measure(c.Cost.Hi, c.Points.Lo, lowest)
}

func (e *Rule) best(c *Contender, lowest *big.Rat) *big.Rat {
	if e.method.Type == tender.PricePerPoint && c.Cost.Lo.Sign() < 0 && c.Points.Hi.Sign() > 0 {
		// A credit is the greater for each point, the fewer points there are.
		if c.Points.Lo.Sign() == 0 {
			return rat.Mul(c.Cost.Lo, span.Anything().Hi)
		}
		return e.Measure(c.Cost.Lo, c.Points.Lo, lowest)
	}
	return e.Measure(c.Cost.Lo, c.Points.Hi, lowest)
}

// beats reports whether w at its worst is ahead of r at its best, wherever between floor and
// ceiling the other bids put the lowest price. The gap between two scores moves one way between
// the points at which a formula reaches zero, so those points and the two ends are all that need trying.
func (e *Rule) beats(w, r *Contender, floor, ceiling *big.Rat) bool {
	lowests := []*big.Rat{nil}
	if e.Relative() {
		ceiling = rat.Min(ceiling, r.Cost.Lo)
		lowests[0] = ceiling
		if floor.Cmp(ceiling) < 0 {
			for _, lowest := range []*big.Rat{floor, rat.Quo(w.Cost.Hi, rat.Int(2)), rat.Quo(r.Cost.Lo, rat.Int(2))} {
				lowests = append(lowests, rat.Min(ceiling, rat.Max(floor, lowest)))
			}
		}
	}
	return !slices.ContainsFunc(lowests, func(lowest *big.Rat) bool { return !e.Ahead(w, r, e.worst(w, lowest), e.best(r, lowest)) })
}

// Ahead reports whether a, with measure ma, comes strictly before b.
func (e *Rule) Ahead(a, b *Contender, ma, mb *big.Rat) bool {
	order := CompareMeasures(ma, mb)
	return order < 0 || order == 0 && e.Precedes(a.Bid, b.Bid)
}

// Precedes reports whether the tie rule is sure to put a before b.
func (e *Rule) Precedes(a, b *price.Bid) bool {
	if a == e.drawn || b == e.drawn {
		return b != e.drawn
	}
	if e.method.Ties != tender.Earliest {
		return e.method.Ties == tender.ListedFirst && a.Order < b.Order
	}
	for _, va := range a.Versions {
		for _, vb := range b.Versions {
			if va.Submitted == nil || vb.Submitted == nil || va.Submitted.When.Compare(vb.Submitted.When) >= 0 {
				return false
			}
		}
	}
	return true
}

// bears reports whether settling a bid's doubts might bear on an award that is undecided.
func (e *Rule) bears(d Verdict, c *Contender, threat bool) bool {
	switch {
	case d.Status != award.NeedsReview || c.State == price.Ineligible:
		return false
	case c == d.Leader:
		return c.Price.Shown == nil || !c.Cost.Certain() || !c.Points.Certain() || e.method.Ties == tender.Earliest && len(c.Versions) > 1
	}
	return threat || e.Relative() && c.Cost.Lo.Cmp(d.ceiling) < 0
}
