package award_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
)

// solver is the real one. Where the scenario says so, it claims to have stopped 100 units of cost short of a proof.
func (s scenario) solver(t *testing.T) mip.Solver {
	return func(p *mip.Program) (mip.Answer, error) {
		a, err := miptest.Solver(t)(p)
		if s.stopped {
			a.Finished, a.Floor = false, a.Floor-100
		}
		return a, err
	}
}

// three has each supplier cheapest for one item. The terms go to c, and limits into the method.
func three(limits, terms string) string {
	return `items: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]
method: {award: per_item, limits: {` + limits + `}}
suppliers:
  - {id: a, lines: [{item: x, unit_price: 100.01}, {item: y, unit_price: 130}, {item: z, unit_price: 150}]}
  - {id: b, lines: [{item: x, unit_price: 140}, {item: y, unit_price: 100}, {item: z, unit_price: 120}]}
  - {id: c, terms: {` + terms + `}, lines: [{item: x, unit_price: 160}, {item: y, unit_price: 170}, {item: z, unit_price: 100}]}
`
}

func whole(terms string) string {
	return "items: [{id: x, quantity: 10}]\nsuppliers:\n  - {id: a, terms: {" + terms + "}, lines: [{item: x, unit_price: 10}]}\n  - {id: b, lines: [{item: x, unit_price: 10.5}]}"
}

// pair gives x to a and y to b, unless a's proposal, which begins with keys, ties its lots. method and other go into the case.
func pair(name, keys, method, other, want string) scenario {
	return scenario{name: name, want: want,
		files: map[string]string{"a.json": `{` + keys + `, "lines": [{"item": "x", "unit_price": 1000}, {"item": "y", "unit_price": 3000}]}`},
		yaml: "items: [{id: x, description: Gloves, quantity: 1}, {id: y, description: Masks, quantity: 1}]\nmethod: {award: per_item, " + method + "}\n" +
			"suppliers: [{id: a, source: a.json}, {id: b, terms: {" + other + "}, lines: [{item: x, unit_price: 1200}, {item: y, unit_price: 2000}]}]\n"}
}

func (s scenario) with(change func(*scenario)) scenario {
	change(&s)
	return s
}

func TestNoTermIsDroppedInSilence(t *testing.T) {
	const (
		sums     = " | b=3200 a=4000 "
		shared   = "recommended" + sums + "[x: a] [y: b]"
		allToB   = "recommended" + sums + "[x: b] [y: b]"
		bothHeld = " [x: needs_review] [y: needs_review]"
		unread   = "needs_review" + sums + "| unread_content(a) unread_content(a)" + bothHeld
		unscored = "needs_review" + sums + "| uncounted_cost(a,b)" + bothHeld
		weighted = "type: weighted, price: {weight: 60}, criteria: [{id: w, weight: 40, term: warranty_months, best: 24, worst: 0}]"
	)
	requiring := func(term string) func(*scenario) {
		return func(s *scenario) { s.yaml += "requirements: {terms: [{term: " + term + ", max: 5000}]}" }
	}
	flagged := func(s *scenario) { s.flags = "uncounted_cost" }
	all := []scenario{
		pair("a required minimum binds", `"minimum_order": 1500`, "", "minimum_order: 0", allToB).with(requiring("minimum_order")),
		pair("under another spelling too", `"max_order": 900`, "", "max_order: 4000", allToB).with(requiring("max_order")),
		pair("labels and a time to pay are harmless", `"contact": {"email": "a@example.com"}, "terms": {"payment_terms": "Net 30", "setup_fee": 0, "all_or_none": false}`, "", "", shared),
		pair("so is what every bid has", `"terms": {"incoterms": "DDP"}`, "", "incoterms: DDP", shared),
		pair("a term that is typed into the case", `"id": "a"`, "", "moq: 5", "needs_review"+sums+"| unread_content(b) unread_content(b)"+bothHeld),
		pair("a person passes a note", `"notes": "Family firm"`, "", "", shared).with(func(s *scenario) { s.answers = say("as_read") }),
		pair("freight that points leave out", `"terms": {"warranty_months": 12, "freight": 201}`, weighted, "warranty_months: 12", unscored).with(flagged),
		pair("too little to matter", `"terms": {"warranty_months": 12, "freight": 100}`, weighted, "warranty_months: 12", shared).with(flagged),
		pair("a rebate that points leave out", `"terms": {"warranty_months": 12, "rebates": [{"from": 3500, "percent": 30}]}`, weighted, "warranty_months: 12", unscored).with(flagged),
		{name: "a rival's rebate in words, in a whole award", yaml: "suppliers: [{id: a, terms: {price: 100}}, {id: b, terms: {price: 110, rebate: 10% over 50}}]",
			want: "needs_review | 1.a=100 2.b=110 | uncounted_cost(b)"},
	}
	for _, keys := range []string{`"terms": {"moq": 150}`, `"terms": {"partial_award": false}`, `"conditions": {"minimum_order": 1500}`, `"notes": "All or none."`} {
		all = append(all, pair(keys, keys, "", "", unread))
	}
	for _, keys := range []string{`"rebates": "30% over 3500"`, `"terms": {"volume_discount": ["a third off both"]}`} {
		all = append(all, pair(keys, keys, "", "", "needs_review"+sums+"| uncounted_cost(a) [x: a] [y: needs_review]").with(flagged))
	}
	quoted := func(words, want string) scenario {
		return pair(words, "", "", "", want).with(func(s *scenario) {
			s.yaml = strings.Replace(s.yaml, "a.json", "a.csv", 1)
			s.files = map[string]string{"a.csv": "Item,Description,Quantity,Unit price,Amount\nx,Gloves,1,1000,1000\ny,Masks,1,3000,3000\n\n" + words + "\n"}
		})
	}
	play(t, append(all, quoted("Minimum order: 1500", allToB), quoted("Maximum order value,$900.00", allToB), quoted("All or none.", allToB),
		quoted("Minimum order: $500", shared), quoted("Minimum order: 500", "needs_review"+sums+"| unread_content(a)"+bothHeld),
		quoted("Maximum order: 900", unread), quoted("Minimum order: 1500 boxes", unread),
		quoted("30% rebate on orders over 3500", unread)))
}

const (
	sums   = " | b=360 a=380.01 c=430 "
	toAll  = "recommended" + sums + "[x: a] [y: b] [z: c]"
	toTwo  = "recommended" + sums + "[x: a] [y: b] [z: b]"
	held   = " [x: needs_review] [y: needs_review] [z: needs_review]"
	review = "needs_review" + sums + "| "
)

var limitScenarios = []scenario{
	{name: "a limit on suppliers", yaml: three("max_suppliers: 2", ""), want: toTwo},
	{name: "freight that outweighs a saving", yaml: three("", "freight: 21"), want: toTwo},
	{name: "freight that does not", yaml: three("", "freight: 19.99"), want: toAll},
	{name: "a minimum order missed by a cent", yaml: three("", "minimum_order: 100.01"), want: toTwo},
	{name: "a minimum order in another currency", yaml: "exchange_rates: {EUR: 2}\n" + three("", "minimum_order: EUR 50.01"), want: toTwo},
	{name: "a rebate comes off the whole order", yaml: three("", "rebates: [{from: 430, percent: 40}]"), want: "recommended" + sums + "[x: c] [y: c] [z: c]"},
	{name: "a capacity that the case requires is the goods'", yaml: "requirements: {terms: [{term: capacity, max: 5}]}\n" + whole("capacity: 1") + "\n", want: "a | 1.a=100 b=105?"},
	{name: "equal totals are a tie", yaml: three("", "freight: 20"), want: review + "tie(a,b,c)" + held, says: "at USD 320.01"},
	{name: "a person settles it", yaml: three("", "freight: 20"), answers: say("set:2"), want: toAll},
	{name: "the budget is tested against the total", yaml: "requirements: {budget: 305}\n" + three("", "freight: 5"),
		want: review + "award_over_budget(a,b,c) [x: a] [y: b] [z: c]", says: "USD 0.01 over the budget"},
	{name: "limits that conflict", yaml: three("max_suppliers: 2, max_lots: 1, max_share_percent: 90", "capacity: 7"), flags: "limits_conflict",
		want: "no_award" + sums + "[x: no_award] [y: no_award] [z: no_award]",
		says: "together: at most 2 suppliers (`max_suppliers`) (case.yaml, line 2); at most 1 item for one supplier (`max_lots`) (case.yaml, line 2)."},
	{name: "a term that cannot be used is asked about", yaml: three("", "minimum_order: one pallet"), want: review + "missing_term(c) missing_term(c) missing_term(c)" + held},
	{name: "and answered", yaml: three("", "minimum_order: one pallet"), answers: say("set:500"), want: toTwo},
	{name: "a fee too small to matter is not", yaml: three("max_lots: 2", "setup_fee: 19"), want: toAll, flags: "uncounted_cost"},
	{name: "a search that stops short", yaml: three("max_suppliers: 2", ""), stopped: true, want: review + "not_proven_best(a,b)" + held, says: "could save at most USD 1.00, or 0.32%"},
	{name: "by a share too small to write", yaml: strings.ReplaceAll(three("max_suppliers: 2", ""), "y, quantity: 1", "y, quantity: 1000"), stopped: true,
		want: "needs_review | b=100260 a=130250.01 c=170260 | not_proven_best(a,b)" + held, says: "or under 0.01%"},
	{name: "its best is accepted", yaml: three("max_suppliers: 2", ""), stopped: true, answers: say("as_read"), want: toTwo},
	{name: "a scenario leaves out a stranger", yaml: three("", "") + "scenarios: [{id: s, without: [oak]}]", want: `invalid: case.yaml, line 7: the scenario "s" leaves out "oak"`},
	{name: "a whole award under its minimum", yaml: whole("minimum_order: 100.01"), want: "b | 1.b=105 a=100!outside_order_terms", says: "under its own minimum of USD 100.01 (case.yaml, line 3)"},
	{name: "over its capacity", yaml: whole("capacity: 9"), want: "b | 1.b=105 a=100!outside_order_terms"},
	{name: "on its bounds", yaml: whole("capacity: 10, minimum_order: 100, maximum_order: 100, all_or_none: true"), want: "a | 1.a=100 2.b=105"},
	{name: "with a rebate after its discount, and before its freight", yaml: whole("discount_percent: 10, freight: 20, rebates: [{from: 90, percent: 10}, {from: 100, percent: 50}]"),
		want: "a | 1.a=101 2.b=105"},
	{name: "a proposal's terms", files: map[string]string{"a.json": `{"minimum_order": 200, "terms": {"price": 100}}`},
		yaml: "suppliers: [{id: a, source: a.json}, {id: b, terms: {price: 105}}]", want: "b | 1.b=105 a=100!outside_order_terms"},
}

func TestLimitsAndOrderTerms(t *testing.T) { play(t, limitScenarios) }

func TestLotsThatMayBeOneAreAskedAboutBeforeLimitsLeaveNoAward(t *testing.T) {
	const head = "Lot,Description,Quantity,Unit price\n"
	c := awardtest.Evaluate(t, "currency: USD\nmethod: {award: per_lot, limits: {max_suppliers: 1}}\nsuppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]",
		map[string]string{"a.csv": head + "North,Desk,1,10\nSouth,Chair,1,20\n", "b.csv": head + "1,Desk,1,11\n2,Chair,1,21\n"})
	if c.Status != award.NeedsReview || len(c.Questions) == 0 || c.Questions[0].Code != award.TermsMismatch {
		t.Errorf("%s, with %+v", summary(c), c.Questions)
	}
}
