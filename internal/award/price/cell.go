package price

import (
	"math/big"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
)

// An Eligibility is whether a bid may win, over every way of settling its doubts.
type Eligibility int

// The eligibilities, from the best.
const (
	Eligible Eligibility = iota
	Undecided
	Ineligible
)

// A Cell is one bid in one part. Its spans take in every version of the bid that could be
// eligible; all else describes the source's.
type Cell struct {
	*Bid
	Version *Version
	State   Eligibility
	// StandsAsRead is set where nothing fails the bid if every doubt leaves it as it was read.
	StandsAsRead bool
	// Twinned is set where another offer of the same supplier may be the one that stands.
	Twinned bool

	// Price and Cost, the evaluated price, are in the case's currency.
	Price, Cost, Points span.Span
	// Shared is how much of Price.Hi comes from charges that are paid once, however many lots are won.
	Shared *big.Rat
	// Partial is the price of what an incomplete bid does price.
	Partial *big.Rat

	// amounts is nil where they are all the price.
	amounts *Amounts
	waived  []waiver

	// Overdrawn is an answer that takes the price below zero.
	Overdrawn *award.Reply

	// Budget is nil where the part has none.
	Budget                  *award.Test
	Working                 []award.Step
	Failures, Doubts, Slips ask.Reasons
}

// priceCell enters a bid in a part. With asStated, the supplier's own amounts and total are used
// where they disagree with its unit prices.
func (e *pricer) priceCell(b *Bid, part int, asStated bool) *Cell {
	if b.Sealed {
		return sealedCell(b)
	}
	c := e.assess(b.Versions[0], part, asStated)
	reach := *c
	for _, v := range b.Versions[1:] {
		other := e.assess(v, part, asStated)
		if other.State != c.State {
			c.State = Undecided
		}
		switch {
		case other.State == Ineligible:
		case reach.State == Ineligible:
			reach = *other
		default:
			reach.amounts = new(reach.Amounts().Or(other.Amounts()))
			reach.Price, reach.Cost, reach.Points = reach.Price.Or(other.Price), reach.Cost.Or(other.Cost), reach.Points.Or(other.Points)
			reach.Shared = rat.Min(reach.Shared, other.Shared)
		}
	}
	if len(b.Versions) > 1 {
		c.amounts = new(c.Amounts().Or(reach.Amounts()))
	}
	c.Price.Lo, c.Price.Hi, c.Cost.Lo, c.Cost.Hi = reach.Price.Lo, reach.Price.Hi, reach.Cost.Lo, reach.Cost.Hi
	c.Points.Lo, c.Points.Hi, c.Shared = reach.Points.Lo, reach.Points.Hi, reach.Shared
	if c.State != Ineligible {
		c.Failures = nil
	}
	c.Doubts.Include(b.Doubts)
	e.askPlainly(c)
	return c
}

// assess prices and tests one version for one part.
func (e *pricer) assess(v *Version, part int, asStated bool) *Cell {
	c := &Cell{Bid: v.bid, Version: v, Points: v.points}
	if e.Parts[part].Budget != nil {
		c.Budget = &award.Test{}
	}
	c.Failures.Include(v.Failures)
	c.Doubts.Include(v.Doubts)
	t := v.tallies[part]
	if t != nil {
		c.waive(t)
	}
	if t != nil && e.exclude(v.bid, t.excluded, t.maybeExcluded, &c.Failures, &c.Doubts) || v.Open {
		c.State = Undecided
	}
	e.priceUp(c, part, e.doubtZero(c, e.baseOf(c, part, asStated)))
	if c.Failures.Has(award.Incomplete) {
		if len(c.Working) > 0 {
			c.Partial, c.Working = c.Price.Shown, c.Working[:1]
		}
		c.Price, c.Cost = span.Anything(), span.Anything()
	} else if budget := e.Parts[part].Budget; budget != nil {
		e.testBudget(c, *budget)
	}
	if !e.Split() && len(e.Lots) > 0 && (c.Price.Shown != nil || c.Price.Bounded()) {
		e.testLotBudgets(c)
	}
	if len(c.Failures) > 0 {
		c.State = Ineligible
	}
	c.StandsAsRead = c.State != Ineligible && (c.Budget == nil || c.Budget.Margin == nil || c.Budget.Margin.Sign() >= 0)
	return c
}

// Scored reports whether the offer as read gives all that ranking needs.
func (c *Cell) Scored() bool { return c.Cost.Shown != nil && c.Points.Shown != nil }

// Copy returns a cell whose figures, state and doubts a later step may change.
func (c *Cell) Copy() *Cell {
	own := *c
	own.Doubts = nil
	own.Doubts.Include(c.Doubts)
	return &own
}
