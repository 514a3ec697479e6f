package opendata

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/test/expect"
)

const lots = `
currency: EUR
estimate: 4321
requirements: {budget: 9876, max_delivery_days: 30}
items: [{id: p, quantity: 2, unit: m, lot: A}, {id: q, quantity: 1, lot: A}, {id: r, quantity: 1, lot: B}]
suppliers:
  - {id: oak, name: Oak, terms: {delivery_days: 9}, lines: [{item: p, unit_price: 11}, {item: q, unit_price: 70}, {item: r, unit_price: 99}]}
  - {id: elm, name: Elm, terms: {delivery_days: 9}, lines: [{item: p, unit_price: 55}, {item: q, unit_price: 66}, {item: r, unit_price: 77}]}
  - {id: ash, name: Ash, terms: {delivery_days: 99}, lines: [{item: p, unit_price: 1}, {item: q, unit_price: 1}, {item: r, unit_price: 1}]}
  - {id: yew, name: Yew, terms: {delivery_days: 9}, lines: [{item: p, unit_price: 2}, {item: q, unit_price: 2}, {item: r, unit_price: 2}], excluded: Withdrawn}
  - {id: buyer, name: Fir, terms: {delivery_days: 9}, lines: [{item: p, unit_price: 30}]}
`

var council = buyer.Details{Name: "Riverside Council", Address: "1 Quay Street", OCIDPrefix: "ocds-abc123"}

func settled(t *testing.T, yaml string, decisions ...map[string]string) *run.Settled {
	return memotest.Settled(awardtest.Facts(t, yaml, nil), awardtest.Evaluate(t, yaml, nil), decisions...)
}

// exported holds the package against testdata/fields.json, and each reference against what it refers to.
func exported(t *testing.T, s *run.Settled, from buyer.Details) (data []byte, r release) {
	t.Helper()
	data = expect.Must(Package(s, from))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	var p releasePackage
	if err := compiler.MustCompile("testdata/fields.json").Validate(expect.Must(jsonschema.UnmarshalJSON(bytes.NewReader(data)))); err != nil || json.Unmarshal(data, &p) != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	r = p.Releases[0]
	known := map[string]int{}
	var used []string
	refer := func(kind string, ids ...string) {
		for _, id := range ids {
			used = append(used, kind+id)
		}
	}
	for _, party := range r.Parties {
		known[fmt.Sprint("party", party.reference)]++
	}
	for _, l := range r.Tender.Lots {
		known["lot"+l.ID]++
	}
	for _, b := range r.Bids.Details {
		known["bid"+b.ID]++
		refer("bid", b.ID)
		refer("lot", b.RelatedLots...)
		refer("party", fmt.Sprint(b.Tenderers[0]))
	}
	for _, a := range r.Awards {
		refer("bid", a.RelatedBids...)
		refer("lot", a.RelatedLots...)
		refer("party", fmt.Sprint(a.Suppliers[0]))
	}
	for _, key := range used {
		if known[key] != 1 {
			t.Errorf("%s is listed %d times in\n%s", key, known[key], data)
		}
	}
	return data, r
}

func winners(c *award.Comparison) map[string]string {
	all := map[string]string{}
	for _, lot := range run.Lots(c) {
		if b := lot.WinningBid(); b != nil {
			all[lot.ID] = b.Name + " " + c.Currency.Format(*b.Price)
		}
	}
	return all
}

func TestAPriceAwardReadsBackToTheSameWinners(t *testing.T) {
	for _, split := range []string{"whole", "per_lot", "per_item"} {
		s := settled(t, lots+"method: {award: "+split+"}")
		for _, s := range []*run.Settled{s, settled(t, lots+"method: {award: "+split+"}", s.Awards)} {
			data, _ := exported(t, s, buyer.Details{})
			back := awardtest.Evaluate(t, "tabulation: award.json\nmethod: {award: "+strings.Replace(split, "item", "lot", 1)+"}", map[string]string{"award.json": string(data)})
			if got, want := winners(back), winners(s.Comparison); len(want) == 0 || !maps.Equal(got, want) {
				t.Errorf("%s: %v, want %v; the review is %v", split, got, want, back.Review)
			}
			if bytes.Contains(data, []byte("4321")) || bytes.Contains(data, []byte("9876")) {
				t.Errorf("the budget or the estimate is in\n%s", data)
			}
		}
	}
}

func TestAnAwardThatPricesDoNotExplainIsAskedAboutWhenItIsReadBack(t *testing.T) {
	for name, s := range map[string]*run.Settled{
		"an override":  settled(t, lots, map[string]string{run.WholeAward: "elm"}),
		"a limit":      settled(t, lots+"method: {award: per_lot, limits: {max_suppliers: 1}}"),
		"a preference": settled(t, "suppliers: [{id: a, preference_percent: 10, terms: {price: 105}}, {id: b, terms: {price: 100}}]"),
		"points": settled(t, "method: {type: weighted, price: {weight: 10}, criteria: [{id: q, weight: 90, max: 9}]}\n"+
			"suppliers: [{id: a, terms: {price: 105}, scores: {q: 9}}, {id: b, terms: {price: 100}, scores: {q: 1}}]"),
	} {
		data, _ := exported(t, s, council)
		if back := awardtest.Evaluate(t, fmt.Sprintf("tabulation: award.json\nmethod: {award: %s}", s.Comparison.Method.Award), map[string]string{"award.json": string(data)}); back.Status != award.NeedsReview {
			t.Errorf("%s reads back as %v", name, winners(back))
		}
	}
}

func TestTheCodesFollowTheLastDecision(t *testing.T) {
	oak, elm := map[string]string{run.WholeAward: "oak"}, map[string]string{run.WholeAward: "elm"}
	for want, s := range map[string]*run.Settled{
		"[award] active; Oak pending 191.00":                 settled(t, lots),
		"[award] complete; Elm active 253.00; Oak cancelled": settled(t, lots, oak, elm),
		"[tenderUpdate] cancelled; Oak cancelled":            settled(t, lots, oak, map[string]string{}),
		"[tenderUpdate] unsuccessful":                        settled(t, strings.Replace(lots, "9876", "1", 1)),
	} {
		_, r := exported(t, s, council)
		got := fmt.Sprint(r.Tag, " ", r.Tender.Status)
		for _, a := range r.Awards {
			if got += "; " + a.Suppliers[0].Name + " " + a.Status; a.Value != nil {
				got += " " + string(a.Value.Amount)
			}
		}
		if got != want || r.OCID != "ocds-abc123-"+string(s.Summary.Purchase) {
			t.Errorf("%s: %s, want %s", r.OCID, got, want)
		}
	}
	_, r := exported(t, settled(t, lots), council)
	statuses := map[string]string{}
	for _, b := range r.Bids.Details {
		statuses[b.ID] = b.Status
	}
	if want := map[string]string{"oak": "valid", "elm": "valid", "ash": "disqualified", "yew": "withdrawn", "buyer": "disqualified"}; !maps.Equal(statuses, want) {
		t.Error(statuses)
	}
}
