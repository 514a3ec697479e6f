package casefile_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

func full(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/full.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryKeyReachesTheCase(t *testing.T) {
	c, err := casefile.Parse("case.yaml", full(t))
	if err != nil {
		t.Fatal(err)
	}
	r, m, ash, elm, oak := c.Requirements, c.Method, c.Suppliers[0], c.Suppliers[1], c.Suppliers[2]
	for want, got := range map[string][]any{
		"007 Every key USD 2026-03-01 2026-02-15T14:00:00-05:00 118000 net map[EUR:1.085]": {
			c.ID, c.Description, c.Currency, c.EvaluationDate, c.Deadline, c.Estimate, c.TaxBasis, c.ExchangeRates,
		},
		"125000 28 24 60": {r.Budget, r.MaxDeliveryDays, r.MinWarrantyMonths, r.MinValidityDays},
		"iso_9001 true {warranty_months 36 60 <nil>}":                                {r.Terms[0].Term, *r.Terms[0].Equals.Bool, r.Terms[1]},
		"[{1.10 Workstation 100 each A } {2  100   screens}] [{A 125000}]":           {c.Items, c.Lots},
		"weighted [screens] whole earliest extended {70 ratio} 15 {5 4}":             {m.Type, m.Alternates, m.Award, m.Ties, m.Arithmetic, *m.Price, m.MinPoints, *m.LifeCycle},
		"[{quality 20 10 6  <nil> <nil>} {speed 10 <nil> <nil> delivery_days 7 60}]": {m.Criteria},
		"bids/ash  quote.json e3b0 [{ann 8  line 37} {bo 7.5  line 37}] 6 elm true": {
			ash.Source.Name, ash.Source.SHA256[:4], ash.Scores["quality"], ash.PenaltyPercent, ash.Supersedes, ash.Entered == nil,
		},
		"2026-02-09 USD 120000 40 [{500 1100 line 45}] 5 No bid bond": {
			elm.Entered.Submitted.When, elm.Entered.Currency, elm.Entered.Terms["price"].Number, elm.Entered.Terms["freight"].Number,
			elm.Entered.Lines[0].Tiers, elm.PreferencePercent, elm.Excluded,
		},
		"oak true false": {oak.ID, oak.Unnamed, ash.Unnamed},
	} {
		if got := strings.TrimSpace(fmt.Sprintln(got...)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestABudgetInDollarsNamesTheCurrencyOnlyWhereTheCaseDoesNot(t *testing.T) {
	for more, want := range map[string]string{"": "USD USD", `"currency": "EUR",`: "EUR USD"} {
		c, err := casefile.Parse("case.json", []byte(`{"case_id": "x", `+more+`"requirements": {"budget_usd": 5}, "tabulation": "a.csv"}`))
		if got := string(c.Currency + " " + c.Requirements.BudgetCurrency); err != nil || got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

const weighted = "method: {type: weighted, price: {weight: 70}, criteria: [{id: q, weight: 30, max: 10}, {id: w, weight: 1, term: w, best: 1, worst: 0}]}\n"

func TestACriterionMayBeNamedPrice(t *testing.T) {
	const method = "method: {type: weighted, price: {weight: 70}, criteria: [{id: Price, weight: 30, max: 10}]}"
	if _, err := casefile.Parse("case.yaml", complete(method)); err != nil {
		t.Error(err)
	}
}

// mistakes pairs a faulty part of a case with the words of its one message.
// The JSON Schema must also refuse those whose words begin with "*".
var mistakes = [][2]string{
	{"panel: [ann]", "no criterion for evaluators to mark"},
	{weighted + "panel: [ann, Ann]", "on the panel twice"},
	{weighted + "panel: [ann]\nsuppliers: [{id: a, source: a.json, scores: {q: {bob: 3}}}]", `"bob" is not on the panel`},
	{weighted + "panel: [ann]\nsuppliers: [{id: a, source: a.json, scores: {q: [3, 4]}}]", "say whose each one is"},
	{weighted + "suppliers: [{id: a, source: a.json, scores: {q: {bob: {comment: Thin}}}}]", "*a mark has no score"},
	{weighted + "score_sheets: [a.json]", "give each use a file of its own"},
	{weighted + "consensus: [{supplier: a, criterion: q, score: 11, reason: x}]", "out of range"},
	{weighted + "consensus: [{supplier: a, criterion: q, score: 1}]", "*has no reason"},
	{weighted + "consensus: [{supplier: b, criterion: q, score: 1, reason: x}]", `no supplier has the id "b"`},
	{weighted + "consensus: [{supplier: a, criterion: w, score: 1, reason: x}]", `mark no criterion "w"`},
	{weighted + "consensus: [{supplier: a, criterion: q, score: 1, reason: x}, {supplier: a, criterion: q, score: 2, reason: y}]", "is also agreed"},
	{"method: {envelopes: 3}", "*use 1 or 2"},
	{"method: {envelopes: 2}\ntabulation: t.csv\nsuppliers: []", "shows every price at once"},
	{"method: {envelopes: 2}\nsuppliers: [{id: a, source: a.json, terms: {Shipping: 5}}]", "move this supplier's prices"},
	{"method: {envelopes: 2}\nsuppliers: [{id: a, price_usd: 5}]", "move this supplier's prices"},
	{"method: {envelopes: 2}\nsuppliers: [{id: a, technical: a.pdf}]", "has no price file"},
	{"suppliers: [{id: a, withdrawn: true}]", "*needs the reason"},
	{"requirements: {max_delivery_day: 30}", `*line 1: unknown key "max_delivery_day" in requirements; did you mean max_delivery_days?`},
	{"budget: 5", `*unknown key "budget" in the case`},
	{"schema: bidproof/case/2\nfuture: 1", "*use a newer one"},
	{"case_id: x\ncase_id: y", "line 2: the key \"case_id\" also stands at line 1"},
	{`case_id: "a\nb"`, "control character"},
	{"case_id:", "*has no reference"},
	{"currency: Dollars", "*not a currency code"},
	{"deadline: 03/04/2026", "could be 2026-04-03 or 2026-03-04"},
	{"tax_basis: nett", "*use net or gross"},
	{"currency: USD\nestimate: 5 EUR", "not the case's currency"},
	{"currency: USD\nexchange_rates: {EUR: 0}", "*above zero"},
	{"currency: USD\nexchange_rates: {USD: 1.08}", "the case's own currency"},
	{"exchange_rates: {EUR: 1.08}", "currency, which is not given"},
	{"requirements: {budget: 5, budget_usd: 5}", "*keep one"},
	{"requirements: {budget: -5}", "*above zero"},
	{"requirements: {budget: 125.000}", "could be 125000 or 125.00"},
	{"requirements: {budget: 125,000}", "*put the whole value in quotes"},
	{"requirements:\n  budget:", "*line 2: budget: this has no value"},
	{"requirements: [budget]", "*must be keys with values"},
	{"requirements: {max_delivery_days: 4-6 weeks}", "not a number"},
	{"requirements: {terms: [{term: ram}]}", "*sets no bound"},
	{"requirements: {terms: [{term: ram, min: 9, max: 8}]}", "swap them"},
	{"requirements: {terms: [{term: ram, min: lots}]}", "not a number"},
	{"requirements: {terms: [{term: ram, min: 1, equals: 1}]}", "*one kind of bound"},
	{"items: [{id: a, quantity: 1}, {id: A, quantity: 1}]", `the id "A" also stands`},
	{"items: [{id: a}]", "*an item has no quantity"},
	{"items: [{id: a, quantity: 0}]", "*above zero"},
	{"items: [desk]", "*an item must be keys with values"},
	{"items: [{id: a, quantity: 1, lot: A}, {id: b, quantity: 1, lot: a}]", "use one spelling"},
	{"items: [{id: a, quantity: 1, lot: A}]\nlots: [{id: B}]", `no item is in the lot "B"; did you mean "A"?`},
	{"items: [{id: a, quantity: 1}]\nmethod: {alternates: [x]}", "no item is in the alternate"},
	{"items: [{id: a, quantity: 1}]\nrequirements: {budget: 5}\nmethod: {alternates_in_order: [x]}", "no item is in the alternate"},
	{"method: {alternates_in_order: [x]}", "give the budget"},
	{"requirements: {budget: 5}\nmethod: {award: per_item, alternates_in_order: [x]}", "only where one supplier wins the whole"},
	{"requirements: {budget: 5}\nmethod: {alternates: [x], alternates_in_order: [x]}", "also stands at"},
	{"requirements: {budget: 5}\nmethod: {alternates_in_order: [a, b, c, d, e, f, g, h, i, j, k, l, m, n1, o, p, q, r, s, t, u]}", "at most 20 alternates"},
	{"items: [{id: a, quantity: 1}]\nmethod: {award: per_lot}", "is in no lot"},
	{"method: {criteria: [{id: q, weight: 9, max: 10}]}", "criteria: the method that was chosen"},
	{"method: {type: price_per_point}", "no points to give"},
	{"method: {type: weighted}", "has no weight for the price"},
	{"method: {type: price_per_point, criteria: [{id: q, weight: 9}]}", "*has no highest mark"},
	{"method: {type: price_per_point, criteria: [{id: q, weight: 9, max: 5, min_score: 6}]}", "from 0 to 5"},
	{"method: {type: price_per_point, criteria: [{id: q, weight: 9, max: 5}], min_points: 10}", "from 0 to 9"},
	{"method: {type: price_per_point, criteria: [{id: q, weight: 9, term: t, best: 1, worst: 1}]}", "no scale"},
	{"case_id: " + strings.Repeat("x", 201), "longer than 200 bytes"},
	{"suppliers: [{id: a, source: " + strings.Repeat("x", 701) + "}]", "longer than 700 bytes"},
	{"method: {life_cycle: {years: 101}}", "*from 1 to 100"},
	{"method: {life_cycle: {years: 2.5}}", "*a whole number"},
	{weighted + "suppliers: [{id: a, source: a, scores: {q: [5, 55]}}]", "line 2: q: 55 is out of range; it must be from 0 to 10"},
	{weighted + "suppliers: [{id: a, source: a, scores: {qq: 5}}]", "did you mean q?"},
	{weighted + "suppliers: [{id: a, source: a, scores: {w: 1}}]", "scored from the term"},
	{"suppliers: [{id: a, source: a, scores: {q: 5}}]", "no criteria to score"},
	{"suppliers: []", "has no bids"},
	{"suppliers: [{id: a}]", "has no offer"},
	{"suppliers: [{id: a, sorce: a}]", "*did you mean source?"},
	{"suppliers: [{id: a, source: a}, {id: a, source: b}]", "also stands"},
	{"suppliers: [{id: a, source: a}, {id: b, source: ./a}]", "also the source"},
	{"suppliers: [{id: a, source: x/../../a}]", `*"x/../../a" is outside`},
	{"suppliers: [{id: a, source: /a}]", "*outside"},
	{"suppliers: [{id: a, source: 'C:/a'}]", "outside"},
	{"suppliers: [{id: a, source: 's3://b/a'}]", "outside"},
	{`suppliers: [{id: a, source: '..\a'}]`, "*outside"},
	{`suppliers: [{id: a, source: 'x\a'}]`, "*backslash"},
	{"suppliers: [{id: a, source: case.yaml}]", "the case itself"},
	{"suppliers: [{id: a, source: a, sha256: abc}]", "*not a SHA-256"},
	{"suppliers: [{id: a, source: a, excluded: true}]", "*needs the reason"},
	{"suppliers: [{id: a, source: a, preference_percent: 100}]", "*under 100"},
	{"suppliers: [{id: a, source: a, supersedes: b}]", "no supplier has the id"},
	{"suppliers: [{id: a, source: a, supersedes: a}]", "superseding itself"},
	{"suppliers: [{id: a, price_usd: 5, terms: {price: 6}}]", "price is given twice"},
	{"suppliers: [{id: a, lines: [{item: x, colour: red}]}]", `*unknown key "colour" in a line`},
	{"tabulation: t.csv\nsuppliers: [{id: a, source: a}]", "the tabulation holds all the bids"},
	{"suppliers: [" + strings.Repeat("{id: a},", tender.MaxBids+1) + "]", "*the limit for one case"},
}

// complete adds what a part lacks to be a case.
func complete(part string) []byte {
	for _, line := range []string{"case_id: x", "suppliers: [{id: a, source: a.json}]"} {
		if key, _, _ := strings.Cut(line, " "); !strings.Contains(part, key) {
			part += "\n" + line
		}
	}
	return []byte(part)
}

func TestEachMistakeGetsOneMessageWithItsFileAndLine(t *testing.T) {
	for _, c := range mistakes {
		_, err := casefile.Parse("case.yaml", complete(c[0]))
		got := fmt.Sprint(err)
		if !strings.HasPrefix(got, "case.yaml, line ") || !strings.Contains(got, strings.TrimPrefix(c[1], "*")) || strings.Contains(got, "\n") {
			t.Errorf("%.100s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestSeveralMistakesAreReportedTogetherInOrder(t *testing.T) {
	_, err := casefile.Parse("case.yaml", complete("method: {ties: coin}\ncurrency: US\ndeadlin: 2026-01-01"))
	lines := strings.Split(fmt.Sprint(err), "\n")
	for i := range 3 {
		if len(lines) != 3 || !strings.HasPrefix(lines[i], fmt.Sprintf("case.yaml, line %d:", i+1)) {
			t.Fatal(err)
		}
	}
}

func FuzzACaseIsRefusedByNameOrSurvivesStorage(f *testing.F) {
	f.Add(full(f))
	for _, c := range mistakes[:len(mistakes)-1] {
		f.Add(complete(c[0]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := casefile.Parse("case.yaml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "case.yaml") {
				t.Fatal(err)
			}
			return
		}
		stored, _ := json.Marshal(c)
		if err := strictjson.Decode(stored, &tender.Case{}); err != nil || c.ID == "" {
			t.Fatalf("%s: %v", stored, err)
		}
	})
}
