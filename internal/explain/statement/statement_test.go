package statement

import (
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
)

const (
	lines = `
case_id: c
currency: USD
items: [{id: a, quantity: 1, description: Asphalt}, {id: b, quantity: 1}, {id: c, quantity: 1}, {id: d, quantity: 1}]
suppliers:
  - {id: ash, name: "Ash, Inc.", lines: [{item: a, unit_price: 100}, {item: b, unit_price: 130}, {item: c, unit_price: 100}, {item: d, unit_price: 100}]}
  - {id: elm, name: Elm, lines: [{item: a, unit_price: 150}, {item: b, unit_price: 110}, {item: c, unit_price: 101}, {item: d, unit_price: 105}]}
  - {id: fir, name: Fir, lines: [{item: a, unit_price: 160}, {item: b, unit_price: 140}, {item: c, unit_price: 110}, {item: d, unit_price: 110}]}
  - {id: oak, name: Oak, lines: [{item: a, unit_price: 170}, {item: b, unit_price: 150}, {item: c, unit_price: 120}, {item: d, unit_price: 120}]}
`
	byItem = lines + "method: {award: per_item}\n"
	tied   = "case_id: c\nsuppliers: [{id: a, name: 'Ash, Inc.', terms: {price: 5}}, {id: e, name: Elm, terms: {price: 5}}, {id: f, name: Fir, terms: {price: 5}}]"
)

func comparison(t *testing.T, name string) *award.Comparison {
	if strings.Contains(name, "case_id") {
		return memotest.Evaluate(t, name)
	}
	return memotest.Case(t, name)
}

func TestStatementsSayWhatTheComparisonHolds(t *testing.T) {
	for _, test := range []struct{ name, id, want string }{
		{"workstations", "bid.cedar", "Cedar Workplace Group bid USD 130,000.00. It is not eligible: over budget."},
		{"lifecycle", "working.zephyr", "starts from USD 88,000.00, and is compared at USD 130,066.40 after allowing for freight and life-cycle costs."},
		{"lifecycle", "bid.zephyr", "(evaluated at USD 130,066.40), which is USD 10,000.00 (10%) below the recommended price. Its evaluated price is USD 12,259.11 (10.4%) above"},
		{"lifecycle", "bid.boreal", "misses the requirements on iso 9001 and capacity kw (280; required: at least 300)."},
		{"weighted", "points.lumen", "earned 36.14 points for price, 38.25 points for quality and 12 points for transition."},
		{"weighted", "weight.2", "If the weight of quality were 5.75 instead of 45, Orbit Support B.V. would draw level."},
		{"review", "field", "Of the 3 bids received, 1 is eligible, 1 is not eligible and 1 is in doubt."},
		{"review", "review.missing_term", "Term not stated: Avon Pumps Ltd. This must be settled"},
		{"lots", "share.cork", "Cork Seating wins lot B for USD 850.00, which is 20.5% of the total."},
		{"lots", "lot.A", "Lot A goes to Birch Furniture for USD 3,300.00. Its strongest rival, Alder Interiors, bid USD 3,400.00."},
		{lines, "spread", "The 4 eligible prices run from USD 430.00 to USD 560.00; the highest is USD 130.00 (30.2%) above the lowest."},
		{lines, "lines", "Ash, Inc. asks less than Elm for 3 items, and more for 1. Where they differ most, it asks USD 50.00 less for “Asphalt”; USD 20.00 more for item b; USD 5.00 less for item d."},
		{byItem, "lot.a", "Item a goes to Ash, Inc. for USD 100.00. Its strongest rival, Elm, bid USD 150.00. The item is “Asphalt”."},
		{byItem, "unplaced", "Fir and Oak win no item."},
		{byItem, "close", "The best bid leads by 2% or less in item c."},
		{byItem + "requirements: {budget: 5000, max_delivery_days: 5}", "lot.a", "Item a needs review"},
		{tied, "review.tie", "Tie for first place: Ash, Inc.; Elm; and Fir."},
	} {
		if s := About(comparison(t, test.name)).Find(test.id); s == nil || !strings.Contains(s.Text+" "+s.Detail, test.want) {
			t.Errorf("%s: got %+v, want %s", test.id, s, test.want)
		}
	}
}

func TestWhatWouldMisleadByItsAbsenceIsRequired(t *testing.T) {
	for name, want := range map[string]string{
		"workstations": "outcome bid.harbor flag.lowest_bid_excluded flag.only_valid_bid",
		"paving":       "outcome bid.seven flag.lowest_bid_excluded", // the abnormally low price is a loser's
		"perpoint":     "outcome bid.b",
		"review":       "outcome bid.wye review.missing_term flag.lowest_bid_excluded answer",
		"single":       "outcome flag.single_bid",
		"lots":         "outcome",
		lines:          "outcome",
	} {
		var got []string
		for _, s := range About(comparison(t, name)).Statements {
			if s.Required {
				got = append(got, s.ID)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %q are required, want %s", name, got, want)
		}
	}
}

func TestEachStatementHasItsOwnIDAndListsTheBidsThatItNames(t *testing.T) {
	for _, name := range []string{"workstations", "lifecycle", "lots", "none", "paving", "review", "single", "weighted", lines, byItem, tied} {
		sound(t, comparison(t, name))
	}
}

func sound(t *testing.T, c *award.Comparison) {
	t.Helper()
	o := About(c)
	for _, s := range o.Statements {
		if o.Find(s.ID) != s || !strings.HasSuffix(s.Text, ".") {
			t.Errorf("%s: %+v", c.CaseID, s)
		}
		for i := range c.Suppliers {
			b := &c.Suppliers[i]
			if listed := slices.ContainsFunc(s.Bids, func(named *award.Bid) bool { return named.ID == b.ID }); listed != strings.Contains(s.Text, memo.Name(b)) {
				t.Errorf("%s: %q lists %s: %v", c.CaseID, s.Text, b.ID, listed)
			}
		}
		if c.Status != award.Recommended && s.ID != "method" && (strings.Contains(s.Text, " wins ") || strings.Contains(s.Text, "goes to")) {
			t.Errorf("%s is %s, yet: %s", c.CaseID, c.Status, s.Text)
		}
	}
}

func TestLinesAreComparedOnlyWhereTheyMakeUpThePrice(t *testing.T) {
	discounted := strings.Replace(lines, "name: Elm,", "name: Elm, terms: {discount_percent: 1},", 1)
	if s := About(memotest.Evaluate(t, discounted)).Find("lines"); s != nil {
		t.Error(s.Text)
	}
}

func TestEveryIDHasItsOwnKey(t *testing.T) {
	ids := []string{"a b", "a_b", "a.b", "a_b_1", "", "東", "西", "id", strings.Repeat("x", 50), strings.Repeat("x", 51)}
	keys, seen := newKeys(ids), map[string]bool{}
	for _, id := range ids {
		key := keys[id]
		if seen[key] || key == "" || strings.ContainsAny(key, " .東西") || id == "a_b" && key != id {
			t.Errorf("%q has the key %q", id, key)
		}
		seen[key] = true
	}
}
