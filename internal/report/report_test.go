package report_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/test/expect"
)

// The texts of the case "hostile".
const (
	markupName  = `<img src=x onerror="alert(1)"> & </style></table> § _x0041_`
	formulaName = `=HYPERLINK("http://example.com","x")`
)

// cases cover every status, method and split, each step of the arithmetic, and figures that are not known.
var cases = map[string]string{
	"workstations": strings.Replace(memotest.Workstations, "case_id: rfp-001", "", 1),
	"limited":      memotest.Limited,
	"arithmetic": `
currency: EUR
estimate: 30000
exchange_rates: {USD: 0.9237, JPY: 0.0061}
requirements: {budget: 40000}
method: {alternates: [stands], life_cycle: {years: 5, discount_rate: 4}}
items:
  - {id: gloves, quantity: 24000, unit: each}
  - {id: shield, quantity: 12, alternate: shields}
  - {id: salt, quantity: 2.5, unit: kg}
  - {id: balance, quantity: 12}
  - {id: stand, quantity: 3, alternate: stands}
suppliers:
  - id: packs
    penalty_percent: 2.5
    terms: {currency: USD, discount_percent: 3, freight: 420, annual_cost: 150}
    lines: [{item: gloves, unit_price: 10, per: 12}, {item: salt, unit_price: 2.65, unit: lb}, {item: balance, unit_price: 900}, {item: stand, unit_price: 7}, {item: shield, unit_price: 95}]
  - id: tiers
    preference_percent: 5
    terms: {tax_included: true, tax_rate: 19, annual_cost: 119}
    lines: [{item: gloves, unit_price: 0.084}, {item: salt, unit_price: 1.01}, {item: balance, unit_price: 1740, tiers: [{from: 10, unit_price: 1620}]}, {item: stand, unit_price: 10, amount: 300}]
  - id: yen
    terms: {currency: JPY, annual_cost: 0}
    lines: [{item: gloves, unit_price: 15}, {item: salt, unit_price: 333}, {item: balance, amount: 3500001}, {item: stand, unit_price: 0}]
  - {id: partial, terms: {annual_cost: 1}, lines: [{item: salt, unit_price: 5}]}`,
	"extended": `
tax_basis: gross
method: {arithmetic: extended, life_cycle: {years: 3, discount_rate: 0}}
items: [{id: p, quantity: 3}, {id: q, quantity: 2}]
suppliers:
  - {id: x, terms: {tax_included: false, tax_rate: 7.7, annual_cost: 10}, lines: [{item: p, unit_price: 10, amount: 31}, {item: q, unit_price: 5}]}
  - {id: y, terms: {price: 99, annual_cost: 0}, lines: [{item: p, unit_price: 10}, {item: q, unit_price: 6}]}`,
	"weighted": `
method:
  type: weighted
  price: {weight: 60, formula: ratio}
  criteria: [{id: quality, weight: 25, max: 10, min_score: 5}, {id: speed, weight: 15, term: delivery_days, best: 10, worst: 40}]
suppliers:
  - {id: x, scores: {quality: [7, 8, 8]}, terms: {price: 1234.56, delivery_days: 21}}
  - {id: y, scores: {quality: 6}, terms: {price: 1100, delivery_days: 50}}
  - {id: z, scores: {quality: 4}, terms: {price: 900, delivery_days: 5}}`,
	"linear lots": `
currency: USD
requirements: {budget: 900}
method: {type: weighted, award: per_lot, price: {weight: 70, formula: linear}, criteria: [{id: price, weight: 30, max: 5}]}
items: [{id: p, quantity: 3, lot: North}, {id: q, quantity: 7, lot: South}, {id: r, quantity: 2, lot: North}]
lots: [{id: North, budget: 500}, {id: South}]
suppliers:
  - {id: x, scores: {price: 4}, terms: {freight: {North: 40}}, lines: [{item: p, unit_price: 10}, {item: q, unit_price: 50}, {item: r, unit_price: 1}]}
  - {id: y, scores: {price: 3}, lines: [{item: p, unit_price: 11}, {item: q, unit_price: 20}, {item: r, unit_price: 9}]}`,
	"per point": `
method: {type: price_per_point, criteria: [{id: quality, weight: 100, max: 9}]}
suppliers: [{id: x, scores: {quality: 7}, terms: {price: 5000}}, {id: y, scores: {quality: 0}, terms: {price: 10}}, {id: z, scores: {quality: 8}, terms: {price: 6000}}]`,
	"free": `
method: {type: weighted, price: {weight: 100, formula: ratio}}
suppliers: [{id: x, terms: {price: 0}}, {id: y, terms: {price: 10}}]`,
	"item unpriced": `
method: {award: per_item}
items: [{id: s, quantity: 1, alternate: spare}, {id: p, quantity: 1}, {id: q, quantity: 1}]
suppliers: [{id: x, lines: [{item: p, unit_price: 1}, {item: s, unit_price: 4}]}]`,
	"review": `
requirements: {max_delivery_days: 9}
items: [{id: p, quantity: 2}]
suppliers: [{id: x, source: x.json}, {id: y, lines: [{item: p, unit_price: 4}, {item: p, unit_price: 5}]}, {id: z, terms: {price: 50, delivery_days: 2}}]`,
	"price unknown": "tax_basis: net\nsuppliers: [{id: x, terms: {price: 5, tax_included: true}}, {id: y, terms: {price: 9}}]",
	"no award":      "requirements: {budget: 1}\nsuppliers: [{id: x, terms: {price: 5}}]",
	"outlier": `
items: [{id: p, quantity: 1}, {id: q, quantity: 1}]
suppliers:
  - {id: w, lines: [{item: p, unit_price: 90}, {item: q, unit_price: 5}]}
  - {id: x, lines: [{item: p, unit_price: 30}, {item: q, unit_price: 70}]}
  - {id: y, lines: [{item: p, unit_price: 31}, {item: q, unit_price: 71}]}
  - {id: z, lines: [{item: p, unit_price: 32}, {item: q, unit_price: 72}]}`,
	"hostile": fmt.Sprintf(`
description: %[1]q
method: {award: per_lot}
requirements: {terms: [{term: colour, equals: red}]}
items: [{id: "-1", description: %[2]q, quantity: 1, unit: "@x", lot: "+A"}, {id: b, description: %[1]q, quantity: 1, lot: <b>}]
suppliers:
  - {id: x, name: %[1]q, terms: {colour: red}, lines: [{item: "-1", unit_price: 1}, {item: b, unit_price: 1}]}
  - {id: y, name: %[2]q, terms: {colour: %[1]q}, lines: [{item: "-1", unit_price: 2}]}`, markupName, formulaName),
}

func runOf(facts award.Facts, profile ...evidence.Feature) *report.Run {
	e := &run.Evidence{RunID: run.DeriveID("test"), Program: "test"}
	var required []evidence.ID
	required, e.NotApplicable = evidence.Profile(profile).Checks()
	for _, id := range required {
		e.Checks = append(e.Checks, evidence.Check{ID: id, Passed: true, Detail: "measured " + string(id)})
	}
	return &report.Run{
		Admission: &run.Admission{Inputs: []run.Input{{Name: "case.yaml", SHA256: strings.Repeat("ab", 32), Size: 1234}}},
		Facts:     &facts, Comparison: expect.Must(compare.Bids(facts)), Evidence: e,
		Summary: &run.Summary{Finished: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)},
	}
}

func named(t testing.TB, name string, profile ...evidence.Feature) *report.Run {
	t.Helper()
	facts := memotest.Facts(t, "case_id: test\n"+cases[name])
	expect.Must(compare.Solve(&facts, miptest.Solver(t)))
	return runOf(facts, profile...)
}

// tabulated makes a case in which many lines come to exactly half a cent.
func tabulated(t testing.TB, bids, items int, split string) *report.Run {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	csv.WriteString("supplier,item,description,quantity,unit,unit_price\n")
	for b := range bids {
		for i := range items {
			fmt.Fprintf(&csv, "Bidder %d,%d,Pipe of type %[2]d,%d.5,m,%d.%02d\n", b, i, 1+i*37%900, 1000+random.IntN(900), random.IntN(100))
		}
	}
	return runOf(awardtest.Facts(t, "currency: USD\ntabulation: bids.csv\nmethod: {award: "+split+"}", map[string]string{"bids.csv": csv.String()}))
}

var documents = map[string]func(*report.Run) ([]byte, error){"page": report.HTML, "workbook": workbook}

func TestTheSameRunGivesTheSameBytes(t *testing.T) {
	for name := range cases {
		for kind, render := range documents {
			want := expect.Must(render(named(t, name)))
			for range 5 {
				if !bytes.Equal(want, expect.Must(render(named(t, name)))) {
					t.Fatalf("the %s of %s differs from one time to the next", kind, name)
				}
			}
		}
	}
}

// BenchmarkRender sets each document of 250,000 lines against that of 25,000, and against the evaluation that it shows.
func BenchmarkRender(b *testing.B) {
	for _, split := range []string{"whole", "per_item"} {
		b.Run(split, func(b *testing.B) {
			small, large := tabulated(b, 50, 500, split), tabulated(b, 50, 5000, split)
			for _, kind := range slices.Sorted(maps.Keys(documents)) {
				render := func(r *report.Run) func() { return func() { expect.Must(documents[kind](r)) } }
				b.Run(kind+"/ten times the lines", func(b *testing.B) { expect.Ratio(b, render(small), render(large)) })
				b.Run(kind+"/against the evaluation", func(b *testing.B) {
					expect.Ratio(b, func() { expect.Must(compare.Bids(*small.Facts)) }, render(small))
				})
			}
		})
	}
}
