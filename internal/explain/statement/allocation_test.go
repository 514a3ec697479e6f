package statement

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/test/expect"
)

// three has each supplier cheapest for one item. The terms are Fir's.
func three(limits, terms string) string {
	return `currency: USD
items: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]
method: {award: per_item, limits: {` + limits + `}}
scenarios: [{id: plan b, without: [elm]}]
suppliers:
  - {id: ash, name: Ash, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 130}, {item: z, unit_price: 150}]}
  - {id: elm, name: Elm, lines: [{item: x, unit_price: 140}, {item: y, unit_price: 100}, {item: z, unit_price: 120}]}
  - {id: fir, name: Fir, terms: {` + terms + `}, lines: [{item: x, unit_price: 160}, {item: y, unit_price: 170}, {item: z, unit_price: 100}]}
`
}

// says demands each text of the statement with that id. An empty text demands that there is none, and a leading * that it is required.
func says(t *testing.T, c *award.Comparison, wants map[string]string) {
	t.Helper()
	sound(t, c)
	o := About(c)
	for id, want := range wants {
		text, required := strings.CutPrefix(want, "*")
		if s := o.Find(id); (s == nil) != (want == "") || s != nil && (!strings.Contains(s.Text+" "+s.Detail, text) || s.Required != required) {
			t.Errorf("%s: got %+v, want %s", id, s, want)
		}
	}
}

func TestALimitIsGivenWithItsCostAndWhomItPassesOver(t *testing.T) {
	says(t, awardtest.Evaluate(t, three("max_suppliers: 2", ""), nil), map[string]string{
		"limit.max_suppliers":   "The limit of at most 2 suppliers costs USD 20.00.",
		"lost":                  "*For item z, the limits or the suppliers' terms pass over the bid that ranks first: Fir.",
		"lot.z":                 "Item z goes to Elm for USD 120.00. Its strongest rival, Fir, bid USD 100.00. That bid ranks first here",
		"scenario.no_limits":    "With no limits, the award would go to Ash, Elm and Fir for USD 300.00, which is USD 20.00 (6.3%) below this one.",
		"scenario.one_supplier": "would go to Elm for USD 360.00, which is USD 40.00 (12.5%) above this one.",
		"scenario.plan_b":       "In the scenario “plan b”, the award would go to Ash and Fir for USD 330.00",
		"solver":                "rests on the solver",
		"unproven_best":         "",
	})
}

func TestAShareIsWhatIsPaidAfterRebateAndFreight(t *testing.T) {
	says(t, awardtest.Evaluate(t, three("", "freight: 15, rebates: [{from: 100, percent: 10}]"), nil), map[string]string{
		"share.fir":          "Fir wins item z for USD 105.00, which is 34.4% of the total. That is an order of USD 100.00, less a rebate of USD 10.00, plus freight of USD 15.00.",
		"lot.z":              "Rebates and freight count on the whole order.",
		"scenario.no_limits": "",
	})
}

func TestLimitsThatConflictAreNotBlamedOnTheBids(t *testing.T) {
	says(t, awardtest.Evaluate(t, three("min_suppliers: 3", "minimum_order: 400"), nil), map[string]string{
		"outcome": "*Fir's minimum order", "flag.limits_conflict": "Limits cannot be met", "lot.x": "", "invite": "",
	})
}

func TestAnAllocationThatIsNotProvenIsSaidToBeSo(t *testing.T) {
	stopped := func(p *mip.Program) (mip.Answer, error) {
		a, err := miptest.Solver(t)(p)
		a.Finished, a.Floor = false, a.Floor-1
		return a, err
	}
	says(t, expect.Must(compare.Solve(new(awardtest.Facts(t, three("max_suppliers: 2", ""), nil)), stopped)), map[string]string{
		"unproven_best":          "*Another could save at most USD 10.00.",
		"review.not_proven_best": "*Not proven the best",
		"allocation":             "The best allocation found costs USD 320.00, and uses Elm and Ash.",
		"limit.max_suppliers":    "costs about USD 20.00.",
		"lot.z":                  "The best allocation found gives item z to Elm",
		"share.elm":              "",
	})
}
