package decide

import (
	"cmp"
	"math/big"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
)

func (k *hearing) outcome() award.Outcome {
	p := k.Parts[k.Index]
	o := award.Outcome{Status: k.Status, Budget: p.Budget, Review: k.review, Flags: k.flags, Suppliers: make([]award.Bid, len(k.Contenders))}
	for _, findings := range [][]award.Finding{o.Review, o.Flags} {
		for i := range findings {
			findings[i].Lot = p.ID
		}
		award.SortFindings(findings)
	}
	if o.Questions = k.questions.InOrderOf(o.Review); len(k.first) == 1 {
		o.Leader = new(k.first[0].ID)
	}
	for i, c := range k.Contenders {
		o.Suppliers[i] = k.describe(c)
	}
	if w := k.winner(); w != nil {
		o.Winner, o.Total = new(w.ID), o.Bid(w.ID).Price
	}
	return o
}

func (k *hearing) describe(c *Contender) award.Bid {
	places := k.Currency.Places()
	b := award.Bid{Standing: c.standing(places), Source: c.Source, Tests: k.testsOf(c), Working: c.Working}
	if c.Rank > 0 {
		b.Rank = new(c.Rank)
	}
	if k.Relative() && c.Rank > 0 && c.Cost.Shown != nil {
		points := rat.Mul(k.Method.Price.Weight.Rat(), k.PriceShare(c.Cost.Shown, k.Lowest))
		b.Points = []award.Points{{Criterion: award.PriceID, Raw: *b.EvaluatedPrice, Points: money.Round(points, 2), From: c.Working[0].From}}
	}
	b.Points = append(b.Points, c.Version.Breakdown...)
	switch {
	case c.Measure == nil:
	case k.Method.Type == tender.Weighted:
		b.Score = new(money.Round(c.Measure, 2).Neg())
	case k.Method.Type == tender.PricePerPoint && c.Points.Shown.Cmp(big.NewRat(1, 1e9)) > 0:
		b.Score = new(money.UnitPrice(money.Round(c.Measure, 4).Rat(), 2))
	}
	return b
}

// testsOf returns a bid's tests in the order of the comparison's requirements.
func (e *judge) testsOf(c *Contender) []award.Test {
	if !e.HasBudget {
		return c.Tests()
	}
	budget := *cmp.Or(c.Budget, &award.Test{Met: new(true)})
	budget.Requirement = award.BudgetID
	return append([]award.Test{budget}, c.Tests()...)
}

func (c *Contender) standing(places int) award.Standing {
	s := award.Standing{ID: c.ID, Name: c.Name, Price: money.Rounded(c.Price.Shown, places), Failures: []award.Failure{}}
	if n := len(c.Working) - 1; n >= 0 && s.Price != nil && c.Working[n].Total.Places() == places && c.Working[n].Total.Equal(*s.Price) {
		s.Price = &c.Working[n].Total // one copy of a figure that every line of an award by item has
	}
	s.EvaluatedPrice = s.Price
	if c.Cost.Shown != c.Price.Shown {
		s.EvaluatedPrice = money.Rounded(c.Cost.Shown, places)
	}
	if c.State != price.Undecided {
		s.Eligible = new(c.State == price.Eligible)
	}
	for _, r := range c.Failures {
		s.Failures = append(s.Failures, award.Failure{Code: r.Code, Message: r.Sentence()})
	}
	return s
}

// Jointly is a finding about several bids, whose names begin the message.
func Jointly(code award.Code, group []*Contender, rest string) award.Finding {
	f := award.Finding{Code: code}
	var names []string
	for _, c := range group {
		f.Suppliers, names = append(f.Suppliers, c.ID), append(names, c.Name)
	}
	f.Message = phrase.Listing(names, len(names)) + " " + rest
	return f
}
