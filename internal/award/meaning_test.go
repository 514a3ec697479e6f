package award_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
)

func TestAnAnswerLapsesWhenTheCaseChangesWhatItMeans(t *testing.T) {
	const (
		fees   = "# no currency\nsuppliers: [{id: a, terms: {price: 900, currency: USD, tax_percent: 10, setup_fee: 200}}, {id: b, terms: {price: 1000, currency: USD, tax_percent: 10}}]"
		mixed  = "# no currency\nsuppliers: [{id: a, terms: {price: 900, currency: USD, setup_fee: 200}}, {id: b, terms: {price: 1000, currency: EUR}}]"
		top    = "# no currency\n"
		yen    = top + "currency: JPY\nexchange_rates: {USD: 150}\n"
		listed = "items: [{id: x, quantity: 10}]\nsuppliers: [{id: a, terms: {setup_fee: 30}, lines: [{item: x, unit_price: 9}]}, {id: b, lines: [{item: x, unit_price: 10}]}]"
		sent   = "suppliers: [{id: a, source: a.csv}, {id: b, terms: {price: 1900}}]"
		marked = "method: {type: weighted, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10}]}\n" +
			"suppliers: [{id: a, terms: {price: 9}, scores: {q: {ann: 8}}}, {id: b, terms: {price: 9}, scores: {q: {ann: 7, bo: 7}}}]"
		chairs = "items: [{id: x, description: Desk, quantity: 10}, {id: y, description: Chair, quantity: 20}]\nsuppliers: [{id: a, source: a.csv}]"
	)
	swivel := map[string]string{"a.csv": "Description,Quantity,Unit price\nDesk,10,100\nSwivel chair,20,40\n"}
	for _, c := range []struct {
		name, yaml, answers, from, to string
		kept                          int
	}{
		{"another currency", fees, "add:50", top, yen, 0},
		{"another tax basis", fees, "add:50", top, top + "tax_basis: gross\n", 0},
		{"the bids' own currency", fees, "add:50", top, top + "currency: USD\n", 1},
		{"a percentage", fees, "add:5%", top, yen, 1},
		{"a currency that an answer gave", mixed, "set:USD set:1.1 add:50", top, top, 3},
		{"a rate to another currency", mixed, "set:USD set:1.1 add:50", top, yen, 0},
		{"other quantities", listed, "add:30", "quantity: 10", "quantity: 100", 0},
		{"a percentage of other quantities", listed, "add:30%", "quantity: 10", "quantity: 100", 1},
		{"freight that is then entered", sent, "add:50", "a.csv", "a.csv, terms: {freight: 50}", 0},
		{"another term that is entered", sent, "add:50", "a.csv", "a.csv, terms: {delivery_days: 5}", 1},
		{"a rival's freight", sent, "add:50", "1900", "1900, freight: 50", 1},
		{"another scale", marked, "set:9", "max: 10", "max: 100", 0},
		{"other weights", marked, "set:9", "50}, criteria: [{id: q, weight: 50", "40}, criteria: [{id: q, weight: 60", 1},
		{"another item", chairs, "as_read", "Chair", "Safe", 0},
		{"another unit", chairs, "as_read", "Chair", "Chair, unit: box", 0},
		{"an item that it is not about", chairs, "as_read", "Desk", "DESK", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := scenario{yaml: c.yaml}
			switch c.yaml {
			case chairs:
				s.files = swivel
			case sent:
				s.files = map[string]string{"a.csv": swivel["a.csv"] + "Carriage is charged separately at cost.,,\n"}
			}
			before := s.facts(t)
			for typed := range strings.FieldsSeq(c.answers) {
				asked := evaluate(t, before)
				for _, q := range asked.Questions {
					if q.Check(typed) == nil {
						before.Answers = append(before.Answers, asked.Bind(&before, tender.Answer{Question: q.ID, Answer: typed, By: "Kim"}))
						break
					}
				}
			}
			if settled := evaluate(t, before); settled.Status != award.Recommended || len(settled.Answered) != len(strings.Fields(c.answers)) {
				t.Fatalf("%s, by %+v", summary(settled), settled.Answered)
			}
			s.yaml = strings.Replace(c.yaml, c.from, c.to, 1)
			after := s.facts(t)
			after.Answers = before.Answers
			if got := evaluate(t, after); len(got.Answered) != c.kept {
				t.Errorf("%s, by %+v", summary(got), got.Answered)
			}
		})
	}
}

func TestAnItemAnswerLapsesWithTheItemThatItNames(t *testing.T) {
	const yaml = `items: [{id: x, description: Pipe, quantity: 1}, {id: y, description: Chair, quantity: 1}]
suppliers: [{id: a, lines: [{item: x, description: Pipe in steel, unit_price: 5}]}]`
	first := scenario{yaml: yaml}.facts(t)
	asked := evaluate(t, first)
	answer := asked.Bind(&first, tender.Answer{Question: asked.Suppliers[0].Lines[0].Quoted.Question, Answer: "item:y", By: "Kim"})
	for item, kept := range map[string]int{"Chair": 1, "Safe": 0} {
		facts := scenario{yaml: strings.Replace(yaml, "Chair", item, 1)}.facts(t)
		facts.Answers = []tender.Answer{answer}
		if got := evaluate(t, facts); len(got.Answered) != kept {
			t.Errorf("%s: %s, by %+v", item, summary(got), got.Answered)
		}
	}
}
