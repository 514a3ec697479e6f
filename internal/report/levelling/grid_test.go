package levelling_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/report/levelling"
	"github.com/bidproof/bidproof/test/expect"
)

func gridOf(t *testing.T, yaml string) *levelling.Grid {
	facts := awardtest.Facts(t, yaml, nil)
	return levelling.New(expect.Must(compare.Bids(facts)), &facts.Case)
}

// cells writes each as "item supplier amount marks".
func cells(p *levelling.Page) string {
	var all []string
	for _, r := range p.Rows {
		for i, c := range r.Cells {
			all = append(all, fmt.Sprintf("%s %s %v %v lowest=%t wins=%t", r.ID, p.Columns[i].ID, c.Amount, c.Marks, c.Lowest, c.Wins))
		}
	}
	return strings.Join(all, "\n")
}

const mixed = `
currency: USD
tax_basis: net
exchange_rates: {EUR: 1.25}
items: [{id: x, quantity: 10}, {id: y, quantity: 1}]
suppliers:
  - {id: plain, lines: [{item: x, unit_price: 10}, {item: y, unit_price: 50, amount: 55}]}
  - {id: taxed, terms: {currency: EUR, tax_included: true, tax_rate: 25, discount_percent: 10}, lines: [{item: x, unit_price: 10}, {item: y, unit_price: 200}]}
  - {id: yen, terms: {currency: JPY}, lines: [{item: x, unit_price: 1}, {item: y, unit_price: 1}]}
  - {id: out, excluded: Late, lines: [{item: x, unit_price: 8}, {item: y, unit_price: 60}]}
  - {id: part, lines: [{item: x, unit_price: 11}]}
`

func TestOnlyAmountsOnOneBasisAreCompared(t *testing.T) {
	p := gridOf(t, mixed).Page(levelling.Query{Limit: 9})
	for _, want := range []string{
		"x taxed 90.00 [] lowest=true", // EUR 100 less 10%, less tax at 25%, at 1.25
		"x plain 100.00 [] lowest=false", "x out 80.00 [] lowest=false", "x yen <nil> [] lowest=false",
		"y taxed 180.00 [outlier]", "y plain 50.00 [outlier slip] lowest=true", "y part <nil> [gap]",
	} {
		expect.InOrder(t, cells(p), want)
	}
	for _, c := range p.Columns {
		if c.ID == "part" && c.Filled.String() != "170.00" || c.ID == "taxed" && !c.Sum.Equal(*c.Price) || c.Comparable == (c.ID == "yen") {
			t.Errorf("%+v", c)
		}
	}
}

func TestASplitAwardMarksEachItemsWinner(t *testing.T) {
	p := gridOf(t, strings.Replace(mixed, "{EUR: 1.25}", "{EUR: 1.25, JPY: 900}\nmethod: {award: per_item, arithmetic: extended}", 1)).Page(levelling.Query{Limit: 9})
	if got := cells(p); strings.Count(got, "wins=true") != 2 || strings.Count(got, "lowest=true wins=true") != 2 {
		t.Error(got)
	}
}

func TestAQueryPicksRowsAndColumns(t *testing.T) {
	g := gridOf(t, mixed)
	for want, q := range map[string]levelling.Query{
		"x y": {Limit: 9}, "y x": {Limit: 9, BySpread: true}, "y": {Limit: 9, Mark: levelling.Gap}, "x": {Limit: 9, Text: "X"}, "": {Limit: 9, Offset: 2, Column: 9},
	} {
		var ids []string
		for _, r := range g.Page(q).Rows {
			ids = append(ids, r.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%+v gives %q, want %q", q, got, want)
		}
	}
}
