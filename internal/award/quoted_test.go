package award_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
)

func TestAConvertedLineShowsItsWorking(t *testing.T) {
	for line, want := range map[string]string{
		"unit_price: 2":                     "",
		"unit: t, unit_price: 1500":         "USD 1,500 per t; × 0.001 (t per kg) = 1.50 per kg; × 250 = USD 375.00",
		"unit: kg, per: 25, unit_price: 40": "USD 40 per 25 kg; ÷ 25 = 1.60 per kg; × 250 = USD 400.00",
		"unit: kg, unit_price: 2, tiers: [{from: 100, unit_price: 1.80}]": "USD 1.80 per kg, the tier from 100; × 250 = USD 450.00",
		"unit: kg, currency: EUR, unit_price: 2":                          "EUR 2 per kg; × 250 = EUR 500.00; × 1.1 (USD per EUR) = USD 550.00",
	} {
		c := evaluate(t, scenario{yaml: "exchange_rates: {EUR: 1.1}\nitems: [{id: salt, quantity: 250, unit: kg}]\n" +
			"suppliers: [{id: a, terms: {currency: USD}, lines: [{item: salt, " + line + "}]}]"}.facts(t))
		if q := c.Suppliers[0].Lines[0].Quoted; q == nil && want != "" || q != nil && q.Working != want {
			t.Errorf("%s: %+v, want %s", line, q, want)
		}
	}
}

func TestASureMatchCanBeChangedToAnyItemOfALongList(t *testing.T) {
	var items, lines []string
	for i := range 300 {
		items, lines = append(items, fmt.Sprintf("{id: p%d, description: Pipe %[1]d, quantity: %d}", i, i+1)), append(lines, fmt.Sprintf("{item: p%d, unit_price: 1}", i))
	}
	lines[0], lines[299] = "{item: p0, description: Pipe 0 in steel, unit_price: 5}", "{item: p299, description: Pipe 299 in steel, unit_price: 2}"
	f := scenario{yaml: "items: [" + strings.Join(items, ", ") + "]\nsuppliers: [{id: a, lines: [" + strings.Join(lines, ", ") + "]}]"}.facts(t)
	before := evaluate(t, f)
	for line, typed := range map[int]string{0: "item:p299", 299: "item:p0"} {
		quoted := before.Suppliers[0].Lines[line].Quoted
		if err := before.Question(quoted.Question).Check(typed); err != nil || quoted.Match != award.MatchAlike {
			t.Fatalf("%+v: %v", quoted, err)
		}
		f.Answers = append(f.Answers, tender.Answer{Question: quoted.Question, Answer: typed, By: "Kim"})
	}
	after := evaluate(t, f)
	if more := after.Suppliers[0].Price.Sub(*before.Suppliers[0].Price); more.String() != "897.00" || len(after.Answered) != 2 {
		t.Errorf("the price rose by %s on %d answers; 300 at 5 and 1 at 2 are 897 more than the other way round", more, len(after.Answered))
	}
}
