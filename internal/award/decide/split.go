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

// awardByPart gives a comparison the outcome of a split award, its lots and its scenarios.
func (s *sharing) awardByPart(c *award.Comparison) error {
	variants, err := s.variants()
	if err != nil {
		return err
	}
	if s.joint {
		for _, b := range s.Bids {
			s.matters(b)
		}
	}
	if s.Inquiry.SettlesMore(s.Field.Inquiry) {
		return nil // There will be another round, so the solver would work in vain.
	}
	j := &joint{}
	if s.joint {
		if j, err = s.allocate(); err != nil {
			return err
		}
		c.Allocation = &j.Allocation
	}
	c.Outcome = s.addUp(s.Contests, j)
	for i, k := range s.Contests {
		c.Lots = append(c.Lots, award.Lot{ID: s.Parts[i].ID, Outcome: k.result})
	}
	c.Scenarios, err = s.scenarios(variants, &c.Outcome)
	j.Searched = len(s.searcher.Searches) > 0
	return err
}

// addUp returns the outcome of a split award as a whole, from the contest for each part.
func (e *judge) addUp(contests []*Contest, j *joint) award.Outcome {
	o := award.Outcome{Status: award.Recommended, Budget: e.Budget, Review: append([]award.Finding{}, j.review...), Flags: append([]award.Finding{}, j.flags...), Questions: j.questions}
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
	total := sumOf(winners)
	if j.solution != nil && j.solution.Best() != nil && !j.held {
		total = j.solution.total
	}
	e.testTotal(&o, total, winners, e.Budget, "")
	e.testLotTotals(&o, winners)
	for _, q := range o.Questions {
		questions.Add(q)
	}
	award.SortFindings(o.Review)
	o.Questions = questions.InOrderOf(o.Review)
	switch {
	case len(o.Review) > 0 || j.held:
		o.Status = award.NeedsReview
	case slices.Contains(winners, nil):
		o.Status = award.NoAward
	default:
		o.Total = money.Rounded(total.Shown, e.Currency.Places())
	}
	e.listSums(&o, sums)
	return o
}

// sumOf adds up the winners' prices. A part with no winner has nil.
func sumOf(winners []*Contender) span.Span {
	total, seen := span.Zero(), map[*price.Bid]bool{}
	for _, w := range winners {
		if w == nil {
			continue
		}
		price := w.Price
		if !seen[w.Bid] {
			seen[w.Bid] = true
		} else if w.Shared.Sign() != 0 {
			price.Hi = rat.Max(rat.Sub(price.Hi, w.Shared), cmp.Or(price.Shown, price.Lo))
		}
		total = total.Plus(price)
	}
	return total
}

// testTotal asks for review if what some winners are paid exceeds a budget, or might.
func (e *judge) testTotal(o *award.Outcome, total span.Span, winners []*Contender, budget *money.Decimal, lot string) {
	if budget == nil || total.Hi.Cmp(budget.Rat()) <= 0 {
		return
	}
	ids := []string{}
	for _, w := range winners {
		if w != nil && !slices.Contains(ids, w.ID) {
			ids = append(ids, w.ID)
		}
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
		own := byLot[e.Catalog.LotKey(lot.ID)]
		e.testTotal(o, sumOf(own), own, lot.Budget, lot.ID)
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
