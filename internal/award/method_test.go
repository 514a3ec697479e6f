package award_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	validity = "deadline: 2026-02-15\nrequirements: {min_validity_days: 60}\n"
	weighted = "method: {type: weighted, price: {weight: 50, formula: ratio}, criteria: [{id: q, weight: 50, max: 10}]}\n"
	perPoint = "method: {type: price_per_point, criteria: [{id: q, weight: 100, max: 100}]}\n"
	twoLots  = "items: [{id: x, quantity: 1, lot: A}, {id: y, quantity: 1, lot: B}]\n"
)

var methodScenarios = []scenario{
	{name: "bounds are inclusive",
		yaml: `requirements: {budget: 1000, max_delivery_days: 30, min_warranty_months: 24}
suppliers:
  - {id: cent, terms: {price: 1000.01, delivery_days: 30, warranty_months: 24}}
  - {id: edge, terms: {price: 1000, delivery_days: 30, warranty_months: 24}}
  - {id: day, terms: {price: 900, delivery_days: 31, warranty_months: 23}}`,
		want:  "edge | 1.edge=1000 day=900!late_delivery!insufficient_warranty cent=1000.01!over_budget",
		flags: "only_valid_bid(edge) lowest_bid_excluded(day)", says: "The delivery time is 31 days, and must be at most 30 days (case.yaml, line 5)."},
	{name: "no award is a result",
		yaml: "requirements: {budget: 10}\nsuppliers: [{id: a, terms: {price: 11}}]", want: "no_award | a=11!over_budget"},
	{name: "the deadline's day and the last valid day count",
		yaml: `deadline: 2026-02-15
suppliers:
  - {id: late, submitted: 2026-02-16, terms: {price: 90}}
  - {id: lapsed, submitted: 2026-02-01, valid_until: 2026-02-28, terms: {price: 95}}
  - {id: last, submitted: "2026-02-15T23:59:00-08:00", valid_until: 2026-03-01, terms: {price: 100}}`,
		want: "last | 1.last=100 late=90!late_bid lapsed=95!expired"},
	{name: "an undated bid among dated ones may be late",
		yaml: "deadline: 2026-02-15\nsuppliers: [{id: a, terms: {price: 90}}, {id: b, submitted: 2026-02-01, terms: {price: 95}}]",
		want: "needs_review | 1.b=95 a=90? | missing_term(a)"},
	{name: "so may one whose only rival was late",
		yaml: "deadline: 2026-02-15\nsuppliers: [{id: a, submitted: 2026-02-16, terms: {price: 90}}, {id: b, terms: {price: 95}}]",
		want: "needs_review | a=90!late_bid b=95? | missing_term(b)", says: "no date of submission"},
	{name: "a tabulation's bids need no date",
		yaml: "deadline: 2026-02-15", table: "A|1|1|1", want: "a | 1.a=1", flags: "deadline_not_tested(a)"},
	{name: "the deadline's day does not show that a bid met its hour",
		yaml: "deadline: 2026-02-15T12:00:00Z\nsuppliers: [{id: a, submitted: 2026-02-15, terms: {price: 90}}, {id: b, submitted: 2026-02-14, terms: {price: 95}}]",
		want: "needs_review | 1.b=95 a=90? | missing_term(a)"},
	{name: "the buyer's time of receipt settles that",
		yaml:  "deadline: 2026-02-15T12:00:00Z\nsuppliers: [{id: a, source: a.json, submitted: 2026-02-15T12:01:00Z}]",
		files: proposal(`{"submitted": "2026-02-15", "terms": {"price": 90}}`), want: "no_award | a=90!late_bid", flags: "-terms_mismatch",
		says: "Submitted on 2026-02-15 12:01 UTC, after the deadline of 2026-02-15 12:00 UTC"},
	{name: "times in different zones are compared as instants",
		yaml: "deadline: 2026-02-15T12:00:00+01:00\nsuppliers: [{id: a, submitted: 2026-02-15T06:00:30-05:00, terms: {price: 90}}]",
		want: "no_award | a=90!late_bid", says: "2026-02-15 06:00:30 UTC-05:00, after the deadline of 2026-02-15 12:00 UTC+01:00"},
	{name: "validity counts from the deadline, and an expired offer has one failure",
		yaml: validity + "suppliers: [{id: a, valid_until: 2026-04-15, terms: {price: 90}}, {id: b, submitted: 2026-02-01, valid_until: 2026-04-16, terms: {price: 95}}, {id: c, valid_until: 2026-02-20, terms: {price: 99}}]",
		want: "b | 1.b=95 a=90!insufficient_validity c=99!expired"},
	{name: "a deadline that only starts the validity needs no dates",
		yaml: validity + "suppliers: [{id: a, valid_until: 2026-04-15, terms: {price: 90}}, {id: b, valid_until: 2026-04-16, terms: {price: 95}}]",
		want: "b | 1.b=95 a=90!insufficient_validity", flags: "deadline_not_tested(b)", says: "nothing shows that the deadline of 2026-02-15 was met"},
	{name: "unless some bid has one, in whatever kind of file",
		yaml: validity + "suppliers: [{id: a, valid_until: 2026-04-16, terms: {price: 90}}, {id: b, source: b.csv}]",
		change: func(f *award.Facts) {
			dated := offer.Offer{Submitted: &offer.Moment{When: "2026-02-16"}, Terms: map[string]offer.Term{offer.Price: {Number: number("95")}}}
			f.Readings = []offer.File{{Source: "b.csv", Tabulations: []offer.Tabulation{{Offers: []offer.Offer{dated}}}}}
		},
		want: "needs_review | a=90? b=95!late_bid | missing_term(a)", flags: "-deadline_not_tested"},
	{name: "a deadline with no other use needs dates",
		yaml: "deadline: 2026-02-15\nsuppliers: [{id: a, terms: {price: 90}}]", want: "needs_review | a=90? | missing_term(a)"},
	{name: "a period of validity with an unclear start is asked about",
		yaml: validity + "suppliers: [{id: a, submitted: 2026-02-10, terms: {price: 90, validity_days: 60}}, {id: b, submitted: 2026-02-10, terms: {price: 95, validity_days: 65}}]",
		want: "needs_review | 1.b=95 a=90? | missing_term(a)"},
	{name: "the buyer's own requirements",
		yaml: `requirements: {terms: [{term: ram_gb, min: 16, max: 64}, {term: iso, equals: true}, {term: colour, equals: dark grey}]}
suppliers:
  - {id: a, terms: {price: 1, ram_gb: 128, iso: true, colour: dark grey}}
  - {id: b, terms: {price: 2, ram_gb: 16, iso: false, colour: red}}
  - {id: c, terms: {price: 3, ram_gb: 16, iso: true, colour: Dark-Grey}}
  - {id: d, terms: {price: 4, ram_gb: 16, iso: pending, colour: dark grey}}`,
		want: "c | 1.c=3 a=1!requirement_not_met b=2!requirement_not_met d=4?"},
	{name: "the signs of a grade count, and other punctuation does not",
		yaml: `requirements: {terms: [{term: class, equals: A++}, {term: cover, equals: parts & labour}]}
suppliers:
  - {id: a, terms: {price: 1, class: A, cover: parts & labour}}
  - {id: b, terms: {price: 2, class: A+, cover: parts & labour}}
  - {id: c, terms: {price: 3, class: a ++, cover: Parts + labour.}}`,
		want: "c | 1.c=3 a=1!requirement_not_met b=2!requirement_not_met"},
	{name: "a supplier that the API leaves out is unavailable",
		yaml:   "suppliers: [{id: a, terms: {price: 1}}, {id: b, terms: {price: 2}}, {id: c, terms: {price: 3}}]",
		change: func(f *award.Facts) { f.Availability = map[string]bool{"a": false, "c": true} },
		want:   "c | 1.c=3 a=1!unavailable b=2!unavailable"},
	{name: "a bid under the pass mark does not set the lowest price",
		yaml: `method: {type: weighted, price: {weight: 30, formula: ratio}, criteria: [{id: q, weight: 70, max: 100, min_score: 75}]}
suppliers: [{id: weak, terms: {price: 400}, scores: {q: 60}}, {id: a, terms: {price: 800}, scores: {q: [78, 82]}}, {id: b, terms: {price: 1000}, scores: {q: 90}}]`,
		want: "b | 1.b=1000@87 2.a=800@86 weak=400!below_min_score"},
	{name: "the criteria together have a pass mark",
		yaml: `method: {type: price_per_point, min_points: 50, criteria: [{id: q, weight: 100, max: 100}]}
suppliers: [{id: a, terms: {price: 10}, scores: {q: 49}}, {id: b, terms: {price: 100}, scores: {q: 50}}]`,
		want: "b | 1.b=100@2 a=10!below_min_score"},
	{name: "an unstated term leaves that open, unless even its best would not pass",
		yaml: `method: {type: price_per_point, min_points: 50, criteria: [{id: q, weight: 80, max: 80}, {id: w, weight: 20, term: warranty_months, best: 60, worst: 0}]}
suppliers: [{id: a, terms: {price: 10}, scores: {q: 29}}, {id: b, terms: {price: 20}, scores: {q: 30}}]`,
		want: "needs_review | a=10!below_min_score b=20? | missing_term(b)", says: "is at most 49"},
	{name: "linear price points stop at zero, and a term's points are clamped",
		yaml: `method: {type: weighted, price: {weight: 70, formula: linear}, criteria: [{id: w, weight: 30, term: warranty_months, best: 60, worst: 0}]}
suppliers: [{id: a, terms: {price: 1000, warranty_months: 12}}, {id: b, terms: {price: 1200, warranty_months: 72}}, {id: c, terms: {price: 3000, warranty_months: 30}}]`,
		want: "b | 1.b=1200@86 2.a=1000@76 3.c=3000@15"},
	{name: "ranking uses unrounded scores",
		yaml: weighted + "suppliers: [{id: a, terms: {price: 100000.01}, scores: {q: 5}}, {id: b, terms: {price: 100000}, scores: {q: 5}}]",
		want: "b | 1.b=100000@75 2.a=100000.01@75"},
	{name: "a lowest price of zero leaves the others no price points",
		yaml:    weighted + "suppliers: [{id: a, terms: {price: 0}, scores: {q: 1}}, {id: b, terms: {price: 10}, scores: {q: 10}}]",
		answers: say("as_read"), want: "a | 1.a=0@55 2.b=10@50"},
	{name: "a bid with no points comes last by price per point",
		yaml: perPoint + "suppliers: [{id: a, terms: {price: 1000}, scores: {q: 40}}, {id: b, terms: {price: 1600}, scores: {q: 80}}, {id: c, terms: {price: 1}, scores: {q: 0}}]",
		want: "b | 1.b=1600@20 2.a=1000@25 3.c=1"},
	{name: "an eligible bid needs its scores",
		yaml: weighted + "suppliers: [{id: a, terms: {price: 1}, scores: {q: 1}}, {id: b, source: a.json}]", files: proposal(`{"terms": {"price": 5}}`),
		want: "invalid: case.yaml, line 2: b has no score for q"},
	{name: "a failed one does not",
		yaml: weighted + "requirements: {budget: 2}\nsuppliers: [{id: a, terms: {price: 1}, scores: {q: 1}}, {id: b, terms: {price: 5}}]",
		want: "a | 1.a=1@55 b=5!over_budget"},
	{name: "each lot goes to its best bid",
		yaml: twoLots + `method: {award: per_lot}
suppliers:
  - {id: a, terms: {discount_percent: 50, freight: {B: 20}}, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 100}]}
  - {id: b, lines: [{item: y, unit_price: 60}]}`,
		want: "recommended | b=60 a=120 [A: a] [B: b]", flags: "single_bid(a)"},
	{name: "freight by lot adds up in a whole award, and counts against its lot's budget",
		yaml: twoLots + `lots: [{id: B, budget: 50}]
suppliers:
  - {id: a, terms: {freight: {A: 5, B: 11}}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 40}]}
  - {id: b, terms: {freight: {A: 11, B: 10}}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 40}]}`,
		want: "b | 1.b=62 a=57!over_budget"},
	{name: "one sum does not show that a lot is within its budget",
		yaml: twoLots + "lots: [{id: B, budget: 50}]\nsuppliers: [{id: a, terms: {price: 51}}]",
		want: "needs_review | a=51? | missing_term(a)"},
	{name: "nor what each lot costs",
		yaml: twoLots + "method: {award: per_lot}\nsuppliers: [{id: a, terms: {price: 51}}]",
		want: "needs_review | a? | missing_term(a) missing_term(a) [A: needs_review] [B: needs_review]"},
	{name: "a supplier that prices no lot is still listed",
		yaml: twoLots + "method: {award: per_lot}\nsuppliers: [{id: a, terms: {price: No bid}}, {id: b, lines: [{item: x, amount: 1}, {item: y, amount: 2}]}]",
		want: "recommended | b=3 a!incomplete [A: b] [B: b]"},
	{name: "a wrong total cannot govern a split award",
		yaml: twoLots + "method: {award: per_lot, arithmetic: extended}\nsuppliers: [{id: a, terms: {price: 9}, lines: [{item: x, amount: 1}, {item: y, amount: 2}]}]",
		want: "recommended | a=3 [A: a] [B: a]", says: "a total cannot be shared among lots"},
	{name: "a lot has its own budget, and may go unawarded",
		yaml: twoLots + "method: {award: per_lot}\nlots: [{id: B, budget: 50}]\nsuppliers: [{id: a, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 51}]}]",
		want: "no_award | a=151 [A: a] [B: no_award]"},
	{name: "a lot's budget binds a whole award too",
		yaml: twoLots + "lots: [{id: B, budget: 50}]\nsuppliers: [{id: a, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 51}]}, {id: b, lines: [{item: x, unit_price: 9}, {item: y, unit_price: 50}]}]",
		want: "b | 1.b=59 a=52!over_budget"},
	{name: "also where the tax rate is unknown",
		yaml: twoLots + `lots: [{id: B, budget: 50}]
suppliers:
  - {id: a, terms: {tax_included: true}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 101}]}
  - {id: b, terms: {tax_included: true}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 100}]}
  - {id: c, lines: [{item: x, unit_price: 450}, {item: y, unit_price: 50}]}`,
		want: "needs_review | 1.c=500 a!over_budget b? | unknown_tax_rate(b)", says: "at least USD 50.50 for lot B"},
	{name: "freight for lot 2 is not freight for item 2",
		yaml: `method: {award: per_item}
items: [{id: "2", quantity: 1, lot: "1"}, {id: "3", quantity: 1, lot: "2"}]
suppliers:
  - {id: a, terms: {freight: {"2": 40}}, lines: [{item: "2", unit_price: 10}, {item: "3", unit_price: 90}]}
  - {id: b, lines: [{item: "2", unit_price: 100}, {item: "3", unit_price: 100}]}`,
		want: "needs_review | a=100 b=200 | uncounted_cost(a) [2: a] [3: needs_review]"},
	{name: "but freight may be given by item",
		yaml: twoLots + "method: {award: per_item}\nsuppliers: [{id: a, terms: {freight: {y: 40}}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 2}]}]",
		want: "recommended | a=43 [x: a] [y: a]", flags: "-uncounted_cost"},
	{name: "a stored run did not count freight for the whole bid", change: func(f *award.Facts) { f.NoOrderTerms = true },
		yaml: twoLots + "method: {award: per_lot}\nsuppliers: [{id: a, terms: {freight: 10}, lines: [{item: x, unit_price: 50}, {item: y, unit_price: 95}]}, {id: b, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 100}]}]",
		want: "needs_review | a=145 b=200 | uncounted_cost(a) [A: a] [B: needs_review]"},
	{name: "freight counts once against the case's budget",
		yaml: twoLots + "method: {award: per_lot}\nrequirements: {budget: 110}\nsuppliers: [{id: a, terms: {freight: 10}, lines: [{item: x, unit_price: 50}, {item: y, unit_price: 50}]}]",
		want: "recommended | a=100 [A: a] [B: a]"},
	{name: "the winners together must fit the budget",
		yaml: twoLots + "method: {award: per_item}\nrequirements: {budget: 100}\nsuppliers: [{id: a, lines: [{item: x, unit_price: 80}]}, {id: b, lines: [{item: y, unit_price: 80}]}]",
		want: "needs_review | a=80 b=80 | award_over_budget(a,b) [x: a] [y: b]", says: "USD 60.00 over the budget"},
	{name: "and the winners of a lot's items must fit that lot's",
		yaml: twoLots + "method: {award: per_item}\nlots: [{id: B, budget: 79}]\nsuppliers: [{id: a, lines: [{item: x, unit_price: 80}]}, {id: b, lines: [{item: y, unit_price: 80}]}]",
		want: "needs_review | a=80 b=80 | award_over_budget(b) [x: a] [y: b]", says: "over lot B's budget"},
	{name: "an annual cost for the whole bid might fall on any lot",
		yaml: twoLots + `method: {award: per_lot, life_cycle: {years: 2, discount_rate: 0}}
suppliers:
  - {id: a, terms: {annual_cost: 5}, lines: [{item: x, unit_price: 89}, {item: y, unit_price: 90}]}
  - {id: b, terms: {annual_cost: 0}, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 100}]}`,
		want: "needs_review | a=179 b=200 | uncounted_cost(a) [A: a] [B: needs_review]"},
	{name: "an unreadable bid might be for any lot",
		yaml: twoLots + "method: {award: per_lot}\nsuppliers: [{id: a, source: a.json}, {id: b, lines: [{item: y, unit_price: 80}]}]", files: proposal("{"),
		want: "needs_review | b=80 a? | unreadable_proposal(a) unreadable_proposal(a) [A: needs_review] [B: needs_review]"},
	{name: "one supplier may bid for different lots in different offers",
		yaml: twoLots + "method: {award: per_lot}\nsuppliers: [{id: a, name: Acme, lines: [{item: x, unit_price: 1}]}, {id: b, name: Acme, lines: [{item: y, unit_price: 2}]}]",
		want: "recommended | a=1 b=2 [A: a] [B: b]"},
	{name: "thirty percent below the next bid is abnormally low",
		yaml: "suppliers: [{id: a, terms: {price: 70}}, {id: b, terms: {price: 100}}]", want: "a | 1.a=70 2.b=100", flags: "abnormally_low(a)"},
	{name: "a cent more is not",
		yaml: "suppliers: [{id: a, terms: {price: 70.01}}, {id: b, terms: {price: 100}}]", want: "a | 1.a=70.01 2.b=100", flags: "-abnormally_low"},
	{name: "forty percent below the others' mean is",
		yaml: "suppliers: [{id: a, terms: {price: 60}}, {id: b, terms: {price: 70}}, {id: c, terms: {price: 130}}]",
		want: "a | 1.a=60 2.b=70 3.c=130", flags: "abnormally_low(a) -abnormally_low(b)"},
}

func TestMethodsAndRequirements(t *testing.T) { play(t, methodScenarios) }
