package award_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func inOrder(budget int, more string) string {
	return fmt.Sprintf(`
requirements: {budget: %d}
items: [{id: base, quantity: 1}, {id: x, quantity: 1, alternate: "1"}, {id: y, quantity: 1, alternate: "2"}]
method: {alternates_in_order: ["1", "2"]}
suppliers:
  - {id: a, lines: [{item: base, unit_price: 100}, {item: x, unit_price: 40}, {item: y, unit_price: 5}]}
  - {id: b, lines: [{item: base, unit_price: 110}, {item: x, unit_price: 20}, {item: y, unit_price: 30}]}
%s`, budget, more)
}

func TestAlternatesAreTakenInOrderWhileAnEligibleBidIsWithinTheBudget(t *testing.T) {
	const (
		late    = "  - {id: c, valid_until: 2020-01-01, lines: [{item: base, unit_price: 1}, {item: x, unit_price: 1}, {item: y, unit_price: 1}]}"
		fee     = "  - {id: c, terms: {setup_fee: 20}, lines: [{item: base, unit_price: 111}, {item: x, unit_price: 20}, {item: y, unit_price: 1}]}"
		twice   = "  - {id: c, lines: [{item: base, unit_price: 50}, {item: x, unit_price: 1}, {item: y, unit_price: 1}, {item: y, unit_price: 200}]}"
		oneSum  = "  - {id: c, terms: {price: 120}}"
		lacking = "  - {id: c, lines: [{item: base, unit_price: 90}]}"
	)
	for _, s := range []struct {
		budget  int
		more    string
		answers []string
		want    string
	}{
		{145, "", nil, "a wins [1 2]"},
		{144, "", nil, "b wins [1]"},
		{129, "", nil, "a wins []"}, // a could afford the second alone, but that is out of order
		{99, "", nil, "no_award []"},
		{135, late, nil, "b wins [1]"},
		{135, lacking, nil, "b wins [1]"},
		{129, lacking, nil, "c wins []"},
		{135, fee, nil, "needs_review [1 2]"},
		{135, fee, say("as_read"), "c wins [1 2]"},
		{135, fee, say("add:20"), "b wins [1]"},
		{135, twice, say("exclude"), "b wins [1]"}, // the doubt is about the second alternate, and the bid stays out without it
		{135, twice, say("add:-1"), "c wins [1]"},
		{135, oneSum, nil, "needs_review [1 2]"},
		{135, oneSum, say("as_read"), "c wins [1 2]"},
		{135, oneSum, say("set:no"), "needs_review [1]"},
		{135, oneSum, say("set:no", "add:5"), "c wins [1]"},
		{135, oneSum, say("set:no", "set:no"), "b wins [1]"},
	} {
		c := evaluate(t, scenario{yaml: inOrder(s.budget, s.more), answers: s.answers}.facts(t))
		got := string(c.Status)
		if c.Winner != nil {
			got = *c.Winner + " wins"
		}
		if got = fmt.Sprint(got, " ", c.Method.Alternates); got != s.want || len(c.Answered) != len(s.answers) {
			t.Errorf("within %d, with %q and %v: %s on %d answers, want %s", s.budget, s.more, s.answers, got, len(c.Answered), s.want)
		}
		if b := c.Bid("c"); s.more == twice && b.Price.String() != "51.00" {
			t.Errorf("%v about the second alternate made the price without it %s", s.answers, b.Price)
		}
	}
}

func TestAnAlternateInOrderThatNoBidOffersIsNamed(t *testing.T) {
	for list, want := range map[string]string{`["1", "9"]`: `alternates_in_order` + "`" + `) include "9"`, `["1", "Alt-1"]`: `"1" and "Alt-1", which are the same`} {
		_, err := compare.Bids(scenario{yaml: "requirements: {budget: 9}\nmethod: {alternates_in_order: " + list + "}\nsuppliers: " +
			`[{id: a, lines: [{item: p, amount: 1}, {item: q, alternate: "1", amount: 1}]}]`}.facts(t))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", list, err)
		}
	}
}

func TestAlternatesInOrderGiveTheAwardOfTheLongestRunThatHasOne(t *testing.T) {
	names := []string{"1", "2", "3"}
	rapid.Check(t, func(t *rapid.T) {
		f := award.Facts{Case: tender.Case{ID: "roof", EvaluationDate: "2026-03-01", Method: tender.DefaultMethod()}}
		f.Case.Requirements.Budget = between(t, "budget", 0, 30, 10)
		for _, name := range append([]string{""}, names...) {
			f.Case.Items = append(f.Case.Items, tender.Item{ID: "item" + name, Quantity: money.FromInt(1), Alternate: name})
		}
		longest := 0
		for _, id := range []string{"a", "b", "c"} {
			o, sum := &offer.Offer{}, money.Decimal{}
			for n, item := range f.Case.Items[:rapid.IntRange(1, 4).Draw(t, "priced")] {
				price := between(t, "price", -2, 8, 10) // an alternate may be a deduction
				if n == 0 {
					price = between(t, "base", 7, 20, 10)
				}
				o.Lines, sum = append(o.Lines, offer.Line{Item: item.ID, UnitPrice: price}), sum.Add(*price)
				if sum.Cmp(*f.Case.Requirements.Budget) <= 0 {
					longest = max(longest, n)
				}
			}
			f.Case.Suppliers = append(f.Case.Suppliers, tender.Supplier{ID: id, Entered: o})
		}
		plain := clone(t, f)
		f.Case.Method.AlternatesInOrder, plain.Case.Method.Alternates = names, names[:longest]
		if got, want := evaluate(t, f), evaluate(t, plain); summary(got) != summary(want) || !slices.Equal(got.Method.Alternates, names[:longest]) {
			t.Fatalf("with %v: %s\nwant, with %d: %s", got.Method.Alternates, summary(got), longest, summary(want))
		}
	})
}
