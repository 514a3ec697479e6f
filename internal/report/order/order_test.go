package order_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/test/expect"
)

type files = map[string]string

func settled(t *testing.T, yaml string, sources files, decisions ...map[string]string) *run.Settled {
	facts := awardtest.Facts(t, yaml, sources)
	c := expect.Must(compare.Solve(&facts, miptest.Solver(t)))
	return memotest.Settled(facts, c, decisions...)
}

// columns returns the named cells of each row, joined by spaces.
func columns(s *run.Settled, names string) (rows []string) {
	all := expect.Must(csv.NewReader(bytes.NewReader(expect.Must(order.CSV(s)))).ReadAll())
	for _, row := range all[1:] {
		var cells []string
		for name := range strings.FieldsSeq(names) {
			cells = append(cells, row[slices.Index(all[0], name)])
		}
		rows = append(rows, strings.TrimSpace(strings.Join(cells, " ")))
	}
	return rows
}

const desks = `
currency: EUR
items: [{id: desk, description: Desk, quantity: 3, lot: A}, {id: lamp, description: Lamp, quantity: 7, lot: B}, {id: rug, quantity: 1, lot: B, alternate: extra}]
suppliers:
  - {id: oak, source: oak.json}
  - {id: elm, lines: [{item: desk, unit_price: 500}, {item: lamp, unit_price: 1}]}
`

func oak(terms string) files {
	return files{"oak.json": `{` + terms + `"lines": [{"item": "lamp", "sku": "=L7", "unit_price": 9.99}, {"item": "desk", "part_number": "D-3", "unit_price": 100}, {"item": "rug", "unit_price": 5}]}`}
}

const terms = `"terms": {"freight": 4, "rebates": [{"from": 350, "percent": 25}]}, `

func TestTheLinesAreThoseThatWereAwarded(t *testing.T) {
	const plain = "supplier_id kind item amount part_number"
	for name, test := range map[string]struct {
		run     *run.Settled
		columns string
		want    []string
	}{
		"the whole, less an alternate": {settled(t, desks, oak("")), plain, []string{"oak item desk 300.00 D-3", "oak item lamp 69.93 '=L7"}},
		"by lot":                       {settled(t, desks+"method: {award: per_lot}", oak("")), "lot " + plain, []string{"A oak item desk 300.00 D-3", "B elm item lamp 7.00"}},
		"an override":                  {settled(t, desks, oak(""), map[string]string{run.WholeAward: "elm"}), plain, []string{"elm item desk 1500.00", "elm item lamp 7.00"}},
		"no award":                     {settled(t, desks, oak(""), map[string]string{}), plain, nil},
		"charges, in another currency": {
			settled(t, desks+"exchange_rates: {USD: 0.917}\ntax_basis: gross", oak(`"currency": "USD", "terms": {"discount_percent": 3, "freight": 20, "tax_included": false, "tax_rate": 19}, `)),
			"kind unit_price amount currency quoted_amount quoted_currency",
			[]string{"item 91.70 275.10 EUR 300.00 USD", "item 9.161 64.13 EUR 69.93 USD", "discount -10.18 -10.18 EUR -11.10 USD", "freight 18.34 18.34 EUR 20.00 USD", "tax 66.01 66.01 EUR 71.98 USD", "rounding -0.01 -0.01 EUR"},
		},
		"one discount for all items": {
			settled(t, desks+"method: {award: per_item}", oak(`"terms": {"discount_percent": 95}, `)), "kind amount", []string{"item 300.00", "item 69.93", "discount -351.43"},
		},
		"a rebate on a whole award": {settled(t, desks, oak(terms)), "kind amount", []string{"item 300.00", "item 69.93", "rebate -92.48", "freight 4.00"}},
		"what is paid once for two lots": {
			settled(t, desks+"method: {award: per_lot}", oak(terms)), "lot kind amount", []string{"A item 300.00", "B item 69.93", "rebate -92.48", "freight 4.00"},
		},
		"a decision that loses the rebate": {
			settled(t, desks+"method: {award: per_lot}", oak(terms), map[string]string{"A": "oak", "B": "elm"}), plain, []string{"oak item desk 300.00 D-3", "oak freight  4.00", "elm item lamp 7.00"},
		},
		"a lot's freight is counted once": {
			settled(t, desks+"method: {award: per_lot}", oak(`"terms": {"freight": {"A": 9}, "minimum_order": 1}, `), map[string]string{"A": "oak"}),
			"lot kind amount", []string{"A item 300.00", "A freight 9.00"},
		},
		"a preference is not paid": {settled(t, "suppliers: [{id: a, preference_percent: 10, terms: {price: 105}}, {id: b, terms: {price: 100}}]", nil), "supplier_id quantity amount", []string{"a 1 105.00"}},
		"a total that governs": {
			settled(t, "method: {arithmetic: extended}\nsuppliers: [{id: a, terms: {price: 95}, lines: [{item: p, quantity: 3, unit_price: 30, amount: 100}]}]", nil),
			"kind unit_price amount", []string{"item 33.333 100.00", "difference -5.00 -5.00"},
		},
		"a quotation's own words": {
			settled(t, "items: [{id: a, description: Oak desk, quantity: 4}, {id: b, description: Lamp, quantity: 2}]\nsuppliers: [{id: s, source: s.csv}]",
				files{"s.csv": "SKU,Description,Qty,Unit price,Amount\nLP-20,Lamp,2,5,10\nDK-10,oak desk,4,50,200\n"}),
			"item part_number supplier_description quantity", []string{"a DK-10 oak desk 4", "b LP-20 Lamp 2"},
		},
		"two lines for one item": {
			settled(t, "items: [{id: p, quantity: 5}]\nsuppliers: [{id: s, source: s.json}]",
				files{"s.json": `{"lines": [{"item": "p", "sku": "RED", "quantity": 2, "unit_price": 10}, {"item": "p", "sku": "BLUE", "quantity": 3, "unit_price": 12}]}`}),
			"part_number quantity unit_price", []string{"RED 2 10.00", "BLUE 3 12.00"},
		},
	} {
		if diff := cmp.Diff(test.want, columns(test.run, test.columns)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAnAwardWithNoPriceHasNoOrder(t *testing.T) {
	_, err := order.CSV(settled(t, "suppliers: [{id: a, terms: {delivery_days: 3}}]", nil, map[string]string{run.WholeAward: "a"}))
	if e := run.AsError(run.Infrastructure, err); e == nil || e.Code != run.InvalidInput {
		t.Error(err)
	}
}

// randomCase gives some suppliers the further terms in joint.
func randomCase(r *rand.Rand, joint string) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	currency, items := pick("EUR", "JPY", "KWD"), 1+r.IntN(6)
	yaml := fmt.Sprintf("currency: %s\nexchange_rates: {USD: %d.%03d}\ntax_basis: %s\nmethod: {award: %s, ties: listed_first}\nitems:\n",
		currency, 1+r.IntN(3), r.IntN(1000), pick("net", "gross"), pick("whole", "per_lot", "per_item"))
	for i := range items {
		yaml += fmt.Sprintf("- {id: i%d, quantity: %d.%d, lot: %s}\n", i, 1+r.IntN(900), r.IntN(10), pick("A", "B"))
	}
	yaml += "suppliers:\n"
	for s := range 3 {
		yaml += fmt.Sprintf("- {id: s%d, terms: {discount_percent: %d.5, tax_included: %s, tax_rate: 7.7%s}, lines: [", s, r.IntN(9), pick("true", "false"), pick("", joint))
		own := pick(currency, "USD")
		for i := range items {
			yaml += fmt.Sprintf("{item: i%d, unit_price: %s %d.%04d}, ", i, own, 1+r.IntN(99), r.IntN(10000))
		}
		yaml += "]}\n"
	}
	return yaml
}

func TestTheLinesMultiplyOutAndAddUpToTheAward(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		yaml := randomCase(r, map[bool]string{true: ", freight: 33, rebates: [{from: 5000, percent: 2.5}]"}[i%8 == 0])
		s := settled(t, yaml, nil)
		var total, rounding money.Decimal
		rows, places := columns(s, "kind quantity unit_price amount"), s.Comparison.Currency.Places()
		for _, row := range rows {
			cells := strings.Fields(row)
			amount := money.MustParse(cells[3])
			if total = total.Add(amount); cells[0] == order.Rounding {
				rounding = rounding.Add(amount.Abs())
			}
			if !money.MustParse(cells[1]).Mul(money.MustParse(cells[2])).Round(places).Equal(amount) || cells[0] == order.Difference {
				t.Fatalf("the line %q, of\n%s", row, yaml)
			}
		}
		// Each of a few steps in each lot may round by half a cent of the bid's currency, or half a unit of the award's.
		bound := money.MustParse([]string{"1", "", "0.03", "0.03"}[places]).Mul(money.FromInt(int64(3 * len(rows))))
		if s.Comparison.Total == nil || !total.Equal(*s.Comparison.Total) || rounding.Cmp(bound) > 0 {
			t.Fatalf("the lines %q do not give %v, of\n%s", rows, s.Comparison.Total, yaml)
		}
	}
}
