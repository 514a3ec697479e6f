package casefile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/tender/casefile"
)

func TestLimitsScenariosAndOrderTermsReachTheCase(t *testing.T) {
	c, err := casefile.Parse("case.yaml", []byte(`case_id: x
method:
  award: per_item
  limits: {max_suppliers: 3, min_suppliers: 2, max_lots: 2, max_share_percent: 60%}
scenarios:
  - {id: two, limits: {max_suppliers: 2}}
  - {id: no-ash, without: [ash]}
suppliers:
  - id: ash
    terms: {min_order: "150,000.00", maximum_order: 400000, capacity: 5000, all_or_none: yes, rebates: [{from: 200000, percent: 3%}]}
`))
	if err != nil {
		t.Fatal(err)
	}
	terms := c.Suppliers[0].Entered.Terms
	got := fmt.Sprintln(c.Method.Limits, c.LimitsAt, c.Scenarios[0].Limits.Over(c.Method.Limits), c.Scenarios[1].Without, terms["minimum_order"].Number,
		terms["maximum_order"].Number, terms["capacity"].Number, *terms["all_or_none"].Bool, terms["rebates_1_from"].Number, terms["rebates_1_percent"].Number)
	if want := "{3 2 2 60} line 4 {2 2 2 60} [ash] 150000.00 400000 5000 true 200000 3\n"; got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
}

func TestEachMistakeInALimitOrAnOrderTermIsNamedWithItsLine(t *testing.T) {
	const split = "method: {award: per_item}\n"
	terms := func(text string) string { return "suppliers: [{id: a, terms: {" + text + "}}]" }
	for part, want := range map[string]string{
		"method: {limits: {max_suppliers: 2}}":                           "a whole award has one winner",
		"scenarios: [{id: s}]":                                           "a whole award has one winner",
		"method: {award: per_item, limits: {max_suppliers: 0}}":          "max_suppliers: 0 is out of range",
		"method: {award: per_item, limits: {max_lots: 1.5}}":             "max_lots: 1.5 is out of range",
		"method: {award: per_item, limits: {max_lots: }}":                "this has no value",
		"method: {award: per_item, limits: {max_share_percent: 101}}":    "101 is out of range",
		"method: {award: per_item, limits: {max_supplier: 2}}":           "did you mean max_suppliers?",
		split + "scenarios: [{id: no_limits}]":                           "every split award has the scenario",
		split + "scenarios: [{id: s}, {id: S}]":                          "also stands at",
		terms("rebates: [{from: 1, percent: 120}]"):                      "a rebate must be from 0 to 100",
		terms("rebates: [{from: -1, percent: 1}]"):                       "an amount of zero or more",
		terms("rebates: [{percent: 1}]"):                                 "one amount and one percentage",
		terms("rebates: [{form: 1, percent: 1}]"):                        "did you mean from?",
		terms("rebates: [{from: 1, percent: 1}, {from: 1, percent: 2}]"): "two rebates are from 1",
		terms("minimum_order: 9, maximum_order: 8"):                      "no order fits",
		terms("capacity: -1"):                                            "must be zero or more",
		terms("minimum_ordr: 5"):                                         "did you mean minimum_order?",
		terms("minimum_order: 150.000"):                                  "150000",
	} {
		_, err := casefile.Parse("case.yaml", complete(part))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "case.yaml, line ") || !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("%s\n got %s\nwant %s", part, got, want)
		}
	}
}
