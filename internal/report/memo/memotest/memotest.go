// Package memotest makes comparisons for the tests of what is written about them.
package memotest

import (
	"embed"
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Workstations is a case in which the cheapest bid is late and the fastest is over budget.
const Workstations = `
case_id: rfp-001
description: 100 workstations for a new office
currency: USD
requirements: {budget: 125000, max_delivery_days: 30, min_warranty_months: 24}
suppliers:
  - {id: northstar, name: Northstar Office Systems, source: northstar.json, terms: {price: 120000, delivery_days: 28, warranty_months: 36}}
  - {id: harbor, name: Harbor Supply Partners, source: harbor.json, terms: {price: 105000, delivery_days: 45, warranty_months: 24}}
  - {id: cedar, name: Cedar Workplace Group, source: cedar.json, terms: {price: 130000, delivery_days: 21, warranty_months: 36}}
`

// Limited lacks its id. Its cheapest bids are from three suppliers, and it may have two.
const Limited = `
currency: USD
requirements: {budget: 5000}
method: {award: per_item, limits: {max_suppliers: 2}}
scenarios: [{id: no-alder, without: [alder]}]
items: [{id: desk, quantity: 10, lot: A}, {id: lamp, quantity: 10, lot: A}, {id: chair, quantity: 10, lot: B}]
suppliers:
  - {id: alder, name: Alder Interiors, source: alder.xlsx, lines: [{item: desk, unit_price: 290}, {item: lamp, unit_price: 50}, {item: chair, unit_price: 90}]}
  - {id: birch, name: Birch Furniture, source: birch.xlsx, terms: {freight: 20, rebates: [{from: 3000, percent: 4.5}]}, lines: [{item: desk, unit_price: 300}, {item: lamp, unit_price: 30}, {item: chair, unit_price: 95}]}
  - {id: cork, name: Cork Seating, source: cork.xlsx, terms: {minimum_order: 900}, lines: [{item: chair, unit_price: 85}]}
`

// Facts parses a case in YAML. What an entry states beside a source is taken as that file's content.
func Facts(t testing.TB, yaml string) award.Facts {
	t.Helper()
	c, err := casefile.Parse("case.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	c.EvaluationDate = "2026-03-01"
	facts := award.Facts{Case: c}
	for i, s := range c.Suppliers {
		if s.Source == nil {
			continue
		}
		reading := offer.File{Source: s.Source.Name, Offer: s.Entered}
		if s.Entered == nil {
			reading.Failure = s.Source.Name + ": the file is empty; ask for it again"
		}
		facts.Readings, c.Suppliers[i].Entered = append(facts.Readings, reading), nil
	}
	return facts
}

// Evaluate compares the bids of Facts.
func Evaluate(t testing.TB, yaml string) *award.Comparison {
	t.Helper()
	comparison, err := compare.Solve(new(Facts(t, yaml)), miptest.Solver(t))
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

//go:embed cases
var cases embed.FS

// Case evaluates cases/NAME.yaml, or Workstations. Together they cover every method and status.
func Case(t testing.TB, name string) *award.Comparison {
	t.Helper()
	if name == "workstations" {
		return Evaluate(t, Workstations)
	}
	yaml, err := cases.ReadFile("cases/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return Evaluate(t, string(yaml))
}

// Large has bids that each price every line, under names of the greatest length.
func Large(t testing.TB, bids, lines int, split string) *award.Comparison {
	t.Helper()
	var yaml strings.Builder
	fmt.Fprintf(&yaml, "case_id: large\nrequirements: {budget: 99999999, max_delivery_days: 150}\nmethod: {award: %s}\nitems:\n", split)
	for i := range lines {
		fmt.Fprintf(&yaml, "- {id: i%d, quantity: 1}\n", i)
	}
	yaml.WriteString("suppliers:\n")
	for b := range bids {
		fmt.Fprintf(&yaml, "- {id: s%d, name: %s %[1]d, source: s%[1]d.json, terms: {price: 1, delivery_days: %[1]d}}\n", b, strings.Repeat("長い名前", 15))
	}
	facts := Facts(t, yaml.String())
	for b, reading := range facts.Readings {
		delete(reading.Offer.Terms, "price")
		for i := range lines {
			reading.Offer.Lines = append(reading.Offer.Lines, offer.Line{Item: fmt.Sprint("i", i), UnitPrice: new(money.FromInt(int64(1000 + (b+i)%bids + b*bids)))})
		}
	}
	c, err := compare.Bids(facts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
