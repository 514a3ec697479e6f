package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
)

// awardByPart returns the outcome of a split award as a whole, from the contest for each part.
func (e *judge) awardByPart(contests []*Contest) award.Outcome {
	o := award.Outcome{Status: award.Recommended, Budget: e.Budget, Review: []award.Finding{}, Flags: []award.Finding{}}
	winners := make([]*Contender, len(contests))
	sums := make([]bidSum, len(e.Bids))
	for i, b := range e.Bids {
		sums[i].Contender = &Contender{Cell: &price.Cell{Bid: b, Version: b.Versions[0], State: price.Ineligible, Budget: &award.Test{}, Price: span.Zero(), Cost: span.Zero()}}
	}
	var questions ask.QuestionList
	for i, k := range contests {
		winners[i], o.Review = k.Winner(), append(o.Review, k.result.Review...)
		for _, q := range k.result.Questions {
			questions.Add(q)
		}
		for _, c := range k.Contenders {
			sums[c.Order].add(c)
		}
	}
	total := e.testTotal(&o, winners, e.Budget, "")
	e.testLotTotals(&o, winners)
	for _, q := range o.Questions {
		questions.Add(q)
	}
	award.SortFindings(o.Review)
	o.Questions = questions.InOrderOf(o.Review)
	switch {
	case len(o.Review) > 0:
		o.Status = award.NeedsReview
	case slices.Contains(winners, nil):
		o.Status = award.NoAward
	default:
		o.Total = money.Rounded(total.Shown, e.Currency.Places())
	}
	e.listSums(&o, sums)
	return o
}

// testTotal adds up the winners' prices, and asks for review if they exceed a budget or might. A part with no winner has nil.
func (e *judge) testTotal(o *award.Outcome, winners []*Contender, budget *money.Decimal, lot string) span.Span {
	total := span.Zero()
	ids, seen := []string{}, map[*price.Bid]bool{}
	for _, w := range winners {
		if w == nil {
			continue
		}
		price := w.Price
		if !seen[w.Bid] {
			seen[w.Bid], ids = true, append(ids, w.ID)
		} else if w.Shared.Sign() != 0 {
			price.Hi = rat.Max(rat.Sub(price.Hi, w.Shared), cmp.Or(price.Shown, price.Lo))
		}
		total = total.Plus(price)
	}
	if budget == nil || total.Hi.Cmp(budget.Rat()) <= 0 {
		return total
	}
	name := "the budget"
	if lot != "" {
		name = "lot " + lot + "'s budget"
	}
	message := fmt.Sprintf("The winning bids might exceed %s of %s, depending on how the doubts flagged in them are settled.", name, e.Currency.Format(*budget))
	if total.Shown != nil && total.Shown.Cmp(budget.Rat()) > 0 {
		message = fmt.Sprintf("The winning bids come to %s, which is %s over %s of %s.",
			e.Amount(total.Shown), e.Amount(rat.Sub(total.Shown, budget.Rat())), name, e.Currency.Format(*budget))
	}
	slices.Sort(ids)
	keys := []string{lot, budget.Trim().String(), fmt.Sprint(total.Shown)}
	for _, id := range ids {
		keys = append(keys, e.ByID[id].Identity())
	}
	q := ask.Doubt{Code: award.AwardOverBudget, Shared: award.Digest(keys...), Question: message + " Is the award approved all the same?",
		Options: []award.Option{ask.AsRead("The award is approved at this total")}}.Put(ids...)
	if e.Inquiry.Answer(q, ask.Doubt{}) == nil {
		o.Review = append(o.Review, award.Finding{Code: award.AwardOverBudget, Suppliers: ids, Message: message, Questions: []string{q.ID}})
		o.Questions = append(o.Questions, q)
	}
	return total
}

// testLotTotals holds the winners of a lot's items against that lot's budget, where items are awarded singly.
func (e *judge) testLotTotals(o *award.Outcome, winners []*Contender) {
	if e.Method.Award != tender.PerItem {
		return
	}
	byLot := map[string][]*Contender{}
	for i, item := range e.Catalog.Items {
		if lot := e.Catalog.LotOf(i); item.Counted {
			byLot[lot] = append(byLot[lot], winners[e.PartOf[i]])
		}
	}
	for _, lot := range e.Lots {
		e.testTotal(o, byLot[e.Catalog.Fold(lot.ID)], lot.Budget, lot.ID)
	}
}

// A bidSum is a bid's total over the parts that it prices in full. It is eligible, and within budget, if it is so for any.
type bidSum struct {
	*Contender
	entered, complete int
}

func (s *bidSum) add(c *Contender) {
	s.entered++
	s.State = min(s.State, c.State)
	s.Failures.Include(c.Failures)
	if c.Budget == nil || c.Budget.Met != nil && *c.Budget.Met {
		s.Budget.Met = new(true)
	}
	if !c.Failures.Has(award.Incomplete) {
		s.complete++
		s.Price, s.Cost = s.Price.Plus(c.Price), s.Cost.Plus(c.Cost)
	}
}

// listSums gives the top level its suppliers, and the doubts of any that stands in no lot.
func (e *judge) listSums(o *award.Outcome, sums []bidSum) {
	for _, s := range sums {
		if s.entered == 0 {
			s.Failures.Include(s.Version.Failures)
			s.Failures.Add(award.Incomplete, "no lot or item is priced (%s)", s.Source)
			s.Doubts.Include(s.Version.Doubts, s.Bid.Doubts)
			for _, r := range s.Doubts {
				o.Flags = append(o.Flags, r.About(s.Subject))
			}
		}
		if s.State != price.Ineligible {
			s.Failures = nil
		}
		if s.complete == 0 {
			s.Price, s.Cost = span.Anything(), span.Anything()
		}
		if s.Budget.Met == nil && s.Failures.Has(award.OverBudget) {
			s.Budget.Met = new(false)
		}
		s.Step(award.StepBase, "Sum of "+figure.Count(s.complete, e.PartNoun()), s.Price, e.Currency, "")
	}
	slices.SortFunc(sums, func(a, b bidSum) int { return ByPrice(a.Contender, b.Contender) })
	o.Suppliers = make([]award.Bid, len(sums))
	for i, s := range sums {
		o.Suppliers[i] = award.Bid{Standing: s.standing(e.Currency.Places()), Source: s.Source, Tests: e.testsOf(s.Contender), Working: s.Working, Points: s.Version.Breakdown}
	}
}
