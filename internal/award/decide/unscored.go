package decide

import (
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// hasUnscored reports whether a part of what a supplier is paid belongs to no lot, and so earns no points.
func hasUnscored(s allot.Supplier) bool {
	return len(s.Bids) > 0 && (!s.Freight.IsZero() || len(s.Rebates) > 0)
}

// tryUnscored solves a weighted variant again with freight and rebates counted. A lot's points count by its lowest
// price, so under either formula a unit of money is worth at most the price's weight, and that is what it gets here.
func (s *sharing) tryUnscored(v variant, x *solution) error {
	if !s.hearings[0].Relative() || x.Best() == nil || !slices.ContainsFunc(x.problem.Suppliers, hasUnscored) {
		return nil
	}
	p := s.problem(v, nil)
	for i := range p.Suppliers {
		if supplier := &p.Suppliers[i]; hasUnscored(*supplier) {
			supplier.Weight = span.Exactly(rat.Mul(s.Method.Price.Weight.Rat(), match.Adjustment(s.suppliers[i].Entry)))
			for n, b := range supplier.Bids { // Its lines have their points already.
				supplier.Bids[n].Merit = b.Merit.Plus(b.Goods.Plus(b.Fixed).Times(supplier.Weight).Through(rat.Neg))
			}
		}
	}
	counted, err := s.searcher.Solve(v.name+", with points for freight and rebates", p, s.Method.Ties != tender.TiesToReview)
	if err != nil {
		return err
	}
	if a := counted.Best(); a != nil && a.Cost.Lo.Cmp(p.Assess(x.Best().Allocation).Cost.Lo) < 0 {
		x.unscored = a
	}
	return nil
}

// askAboutUnscored sets the allocation with the most points beside the one that freight and rebates favour.
func (s *sharing) askAboutUnscored(j *joint, x *solution) {
	d, suppliers := s.about(award.UncountedCost, x.Best(), x.unscored)
	var gives []string
	for lot, i := range x.unscored.Allocation {
		if i != x.Best().Allocation[lot] {
			gives = append(gives, s.Parts[lot].ID+" to "+s.suppliers[i].Name)
		}
	}
	d.Options = []award.Option{ask.AsRead("The allocation with the most points is awarded")}
	s.pose(j, d, suppliers, fmt.Sprintf("Freight and rebates on a whole order earn no points, and could change the award. The allocation with the most points comes to %s; giving %s comes to %s.",
		s.Amount(x.Best().Total.Lo), phrase.Listing(gives, len(gives)), s.Amount(x.unscored.Total.Lo)), "Do the points stand? If not, record a decision for the other allocation.")
}

// flagUnscored says so where points leave out a part of what is paid.
func (s *sharing) flagUnscored(j *joint, x *solution) {
	if !s.hearings[0].Relative() {
		return
	}
	for i, supplier := range x.problem.Suppliers {
		if b := s.suppliers[i]; hasUnscored(supplier) {
			at := b.Versions[0].Terms[offer.Freight].At
			if supplier.Freight.IsZero() {
				at = b.Versions[0].RebateAt()
			}
			j.flags = append(j.flags, award.Finding{Code: award.UncountedCost, Suppliers: []string{b.ID},
				Message: b.Name + ": freight and rebates on the whole order count in what it is paid, but in no lot's points (" + string(b.Cite(at)) + ")."})
		}
	}
}
