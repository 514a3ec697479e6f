package decide

import (
	"maps"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// mostPrices bounds the problem that the solver is given.
const mostPrices = 100_000

// A solution is how one variant ends.
type solution struct {
	allot.Outcome
	// problem is the variant as read, and total takes in the doubts too.
	problem *allot.Problem
	total   span.Span
	// suspects are the bids whose doubts could change it.
	suspects map[*price.Bid]bool
	// tied is set where the rule for ties does not choose among Level.
	tied bool
	// unscored is the allocation that would be better if freight and rebates on whole orders earned points, or nil.
	unscored *allot.Assessment
}

// solve finds a variant's best allocation as read. choose, if set, may settle a tie before the doubts are tried against it.
func (s *sharing) solve(v variant, choose func(*solution)) (*solution, error) {
	x := &solution{problem: s.problem(v, nil), suspects: map[*price.Bid]bool{}}
	prices := 0
	for _, supplier := range x.problem.Suppliers {
		prices += len(supplier.Bids)
	}
	if prices > mostPrices && v.limits.MaxSuppliers != 1 && (s.joint || v.limits != tender.Limits{}) {
		return nil, s.Invalid(s.LimitsAt, "limits, freight and order terms can be applied to at most %s prices, and there are %s; award by larger lots, or divide the case",
			phrase.Grouped(money.FromInt(mostPrices)), phrase.Grouped(money.FromInt(int64(prices))))
	}
	var err error
	if x.Outcome, err = s.searcher.Solve(v.name, x.problem, s.Method.Ties != tender.TiesToReview); err != nil {
		return nil, err
	}
	if x.tied = len(x.Level) > 1 && !s.separated(x.Level[0], x.Level[1]); x.tied && choose != nil {
		choose(x)
	}
	if err := s.tryUnscored(v, x); err != nil {
		return nil, err
	}
	return x, s.suspect(v, x)
}

// separated reports whether the rule for ties can tell apart the suppliers in which two allocations differ.
func (s *sharing) separated(a, b *allot.Assessment) bool {
	for lot, first := range a.Allocation {
		if second := b.Allocation[lot]; first != second {
			if one, other := s.suppliers[min(first, second)], s.suppliers[max(first, second)]; !s.hearings[lot].Precedes(one, other) {
				return false
			}
		}
	}
	return true
}

// mostRounds is how many sets of suspects are looked for. Any bid that is still in doubt after that is one too.
const mostRounds = 6

// suspect finds the bids whose doubts could change a solution. Each that it finds is then taken as read, to bring out the next.
func (s *sharing) suspect(v variant, x *solution) error {
	var best allot.Allocation
	if a := x.Best(); a != nil {
		best, x.total = a.Allocation, a.Total
	}
	open := s.doubtful()
	if best == nil { // An answer may change which lots there are, and who bid for them.
		for _, k := range s.hearings {
			for _, c := range k.Contenders {
				if c.Doubts.Has(award.TermsMismatch) {
					x.suspects[c.Bid] = true
				}
			}
		}
	}
	for round := 0; len(open) > 0; round++ {
		p := s.problem(v, open)
		if round == 0 && best != nil {
			x.total = x.total.Or(p.Assess(best).Total)
		}
		if !x.Proven { // Nothing can be shown to be harmless to an allocation that may not be the best.
			maps.Copy(x.suspects, open)
			return nil
		}
		found, err := s.searcher.Suspects(v.name+", with its doubts", p, best)
		if err != nil || len(found) == 0 {
			return err
		}
		// A doubt about a lot's lowest price touches every bid for it.
		found = slices.DeleteFunc(found, func(i int) bool { return !open[s.suppliers[i]] })
		if len(found) == 0 || round == mostRounds || v.name != theAward {
			maps.Copy(x.suspects, open)
			return nil
		}
		for _, i := range found {
			x.suspects[s.suppliers[i]] = true
			delete(open, s.suppliers[i])
		}
	}
	return nil
}

// unproven reports whether the search stopped before it showed all that the method needs.
func (s *sharing) unproven(x *solution) bool {
	return !x.Proven || !x.Complete && s.Method.Ties == tender.TiesToReview
}

// covers reports whether a solution gives every lot a supplier.
func (x *solution) covers() bool {
	return x.Best() != nil && !slices.Contains(x.Best().Allocation, allot.Nobody)
}

const theAward = "the award"

// allocate decides all the hearings together, and returns what it has to say of the award as a whole.
func (s *sharing) allocate() (*joint, error) {
	j := &joint{Allocation: award.Allocation{Orders: []award.Order{}}}
	x, err := s.solve(variant{name: theAward, limits: s.Method.Limits}, func(x *solution) { s.askAboutTie(j, x) })
	if err != nil {
		return nil, err
	}
	j.solution, j.Proven = x, x.Proven
	if s.unproven(x) {
		s.askAboutProof(j, x)
	}
	if x.unscored != nil {
		s.askAboutUnscored(j, x)
	}
	s.askAboutFirms(j)
	best := x.Best()
	held := len(j.review) > 0 || len(x.suspects) > 0
	for lot, k := range s.hearings {
		if best != nil && best.Allocation[lot] != allot.Nobody {
			k.Leader = k.Contenders[slices.IndexFunc(k.Contenders, func(c *Contender) bool { return c.Bid == s.suppliers[best.Allocation[lot]] })]
			k.first = []*Contender{k.Leader}
		}
		k.reportShared(x.suspects)
	}
	s.askAboutCommon(s.hearings)
	held = held || slices.ContainsFunc(s.hearings, func(k *hearing) bool { return len(k.review) > 0 })
	for _, k := range s.hearings {
		switch {
		case held && slices.ContainsFunc(k.Contenders, func(c *Contender) bool { return c.State != price.Ineligible }), len(k.review) > 0:
			k.Status = award.NeedsReview
		case k.Leader == nil:
			k.Status = award.NoAward
		default:
			k.Status = award.Recommended
		}
		k.close()
	}
	if j.held = held; best == nil {
		return j, s.explainConflict(j, x)
	}
	j.Total, j.Orders = money.Rounded(best.Total.Lo, s.Currency.Places()), s.orders(x.problem, best)
	if !held {
		j.Lost = s.losses(x.problem, best)
	}
	s.flagUnscored(j, x)
	return j, s.costLimits(j, x)
}

// A joint is the part of a split award's outcome that belongs to no one lot.
type joint struct {
	award.Allocation
	solution      *solution
	review, flags []award.Finding
	questions     []award.Question
	// held is set where the award needs review.
	held bool
}

// reportShared reports a lot's doubts, slips and passages, given the bids whose doubts could change the allocation.
func (k *hearing) reportShared(suspects map[*price.Bid]bool) {
	k.reportSlips("the lots might be shared out otherwise", suspects)
	k.referDoubts(func(c *Contender) bool { return suspects[c.Bid] && c.State != price.Ineligible })
	k.askAboutPassages(suspects, nil)
}

// costLimits solves the award again without each of the buyer's limits.
func (s *sharing) costLimits(j *joint, x *solution) error {
	all := x.problem.Conditions()
	terms := slices.DeleteFunc(slices.Clone(all), func(c allot.Condition) bool { return c.Of == allot.Nobody })
	if len(terms) == len(all) {
		return nil
	}
	byRule := s.Method.Ties != tender.TiesToReview
	free, err := s.searcher.Solve(tender.NoLimits, x.problem.Only(terms), byRule)
	for _, limit := range all[len(terms):] {
		lifted, p := free, x.problem.Only(slices.DeleteFunc(slices.Clone(all), func(c allot.Condition) bool { return c == limit }))
		if err == nil && (free.Best() == nil || p.Assess(free.Best().Allocation).Broken != nil) {
			lifted, err = s.searcher.Solve("the award without "+limit.Name, p, byRule)
		}
		if err != nil {
			return err
		}
		cost := new(big.Rat)
		if a := lifted.Best(); a != nil && a.Cost.Lo.Cmp(x.Best().Cost.Lo) < 0 {
			if x.Proven && x.problem.Assess(a.Allocation).Broken == nil {
				return allot.Untrue("it later found an allocation better than the one that it called the best")
			}
			cost.Sub(x.Best().Total.Lo, a.Total.Lo)
		}
		j.Limits = append(j.Limits, award.LimitCost{Condition: s.condition(limit), Cost: money.Round(cost, s.Currency.Places()), Proven: x.Proven && lifted.Proven})
	}
	return nil
}
