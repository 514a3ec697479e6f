package debrief

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/test/expect"
)

var council = buyer.Details{Name: "Riverside Council", Address: "1 Quay Street\nRiverside", Signatory: "Head of Purchasing", ChallengeDays: 10}

func TestEachPaperSaysWhatItsReaderMayKnow(t *testing.T) {
	const foreign = `
case_id: c
currency: EUR
exchange_rates: {USD: 0.9}
suppliers:
  - {id: oak, terms: {price: USD 1000, discount_percent: 10, freight: 50}}
  - {id: elm, terms: {price: 1777}}
  - {id: ash, terms: {price: 555}, excluded: Withdrawn by letter of 3 March}
  - {id: yew, terms: {price: 666}, excluded: Its bond was withdrawn}`
	const joint = `
case_id: c
items: [{id: p, quantity: 1, lot: A}, {id: q, quantity: 1, lot: B}, {id: r, quantity: 1, lot: C}]
method: {award: per_lot, limits: {max_suppliers: 1}}
suppliers:
  - {id: oak, terms: {freight: 17, rebates: [{from: 200, percent: 10}]}, lines: [{item: p, unit_price: 110}, {item: q, unit_price: 120}, {item: r, unit_price: 130}]}
  - {id: elm, lines: [{item: p, unit_price: 101}, {item: q, unit_price: 115}, {item: r, unit_price: 555}]}
  - {id: ash, lines: [{item: p, unit_price: 102}, {item: q, unit_price: 444}, {item: r, unit_price: 666}]}`
	panel := published(t, `
case_id: c
panel: [Kim, Lou]
method: {type: weighted, price: {weight: 50}, criteria: [{id: plan, weight: 30, max: 10}, {id: staff, weight: 10, max: 10}, {id: care, weight: 10, max: 10}]}
consensus:
  - {supplier: elm, criterion: plan, score: 4, reason: The other bid has night shifts}
  - {supplier: oak, criterion: plan, score: 9, reason: Night shifts}
suppliers:
  - {id: oak, terms: {price: 100}, scores: {plan: [9, 9], staff: [9, 9], care: [9, 9]}}
  - {id: elm, name: Elm, terms: {price: 150}, scores: {plan: {Kim: {score: 3, comment: Sloppy}, Lou: 6}, staff: [5, 5], care: [5, 5]}}
  - {id: elm-2, name: Elm, supersedes: elm, submitted: 2026-02-20, terms: {price: 140}}
  - {id: ash, terms: {price: 77}, withdrawn: By phone to Kim}`)
	limited := published(t, joint)
	byItem := published(t, split+"method: {award: per_item}")
	for name, test := range map[string]struct {
		run        *run.Settled
		paper      string
		has, lacks []string
	}{
		"the buyer's details": {published(t, weighted), "letter-two",
			[]string{"Riverside Council  \n1 Quay Street  \nRiverside\n\n25 March 2026\n", "to the address above by 4 April 2026.", "Yours faithfully,  \nHead of Purchasing"}, nil},
		"a winner": {published(t, memotest.Workstations), "winner-northstar",
			[]string{"Dear Northstar Office Systems,", "USD 120,000.00", "not an order", "until 4 April 2026"}, []string{"Harbor", "Cedar", "125,000", "105,000"}},
		"its working":  {published(t, foreign), "winner-oak", []string{"quoted at USD 1,000.00 | EUR 900.00", "Less 10% discount | EUR -90.00", "**EUR 855.00**"}, []string{"1,777"}},
		"part of it":   {byItem, "winner-x", []string{"for items p, q. A separate letter", "33.00"}, []string{"77"}},
		"an override":  {published(t, weighted, map[string]string{run.WholeAward: "Two"}), "winner-two", []string{"1,250.00"}, []string{"INTERNAL", "1,000"}},
		"a withdrawal": {published(t, foreign), "letter-ash", []string{"it was withdrawn", "went to oak"}, []string{"regret", "not eligible", "aside", "555"}},
		"an exclusion": {published(t, foreign), "letter-yew", []string{"We set it aside, for this reason: Its bond was withdrawn."}, []string{"Our records", "case.yaml"}},
		"the notice": {published(t, memotest.Workstations), "public-notice",
			[]string{"Notice of award: rfp-001", "3 bids", "Northstar Office Systems, for USD 120,000.00", "4 April 2026"}, []string{"Harbor", "Cedar", "125,000", "105,000"}},
		"a limit": {limited, "letter-elm",
			[]string{"ranked first for lot A alone", "at most 1 supplier", "oak, whose 3 lots come to 341.00"}, []string{"110", "120", "360", "17", "10%", "102"}},
		"a cheaper bid than the winner's": {limited, "letter-ash", []string{"## Lots A, B, C", "awarded together"}, []string{"lower", "ranked first", "101", "110"}},
		"what is paid once":               {limited, "winner-oak", []string{"rebate on the whole order | -36.00", "freight for the whole order | 17.00", "**341.00**"}, []string{"elm"}},
		"a joint notice":                  {limited, "public-notice", []string{"| oak | lots A, B, C | 341.00 |"}, []string{"360", "17", "10%", "elm"}},
		"a panel, and a later round": {panel, "letter-elm-2",
			[]string{"revised offer, of 20 February 2026.", "140.00", "| Points for plan | 12 |"},
			[]string{"Kim", "Lou", "Sloppy", "Night", "night", "150"}},
		"a withdrawn entry": {panel, "letter-ash", []string{"it was withdrawn"}, []string{"Kim", "77", "Points", "regret"}},
		"no line price":     {byItem, "public-notice", []string{"| x | items p, q | 33.00 |", "| y | item r | not given |"}, []string{"77", "110"}},
		"a lot left over":   {published(t, split+"method: {award: per_lot}", map[string]string{"A": "x"}), "public-notice", []string{"No award was made for lot B.", "departs"}, []string{"77", "INTERNAL"}},
		"no award":          {published(t, overBudget, map[string]string{}), "public-notice", []string{"Notice of no award"}, []string{"1234", "1,350"}},
		"a loser in a name": {published(t, strings.Replace(weighted, "case_id: c", "case_id: win-or-three", 1)), "public-notice", []string{"award: the tender"}, []string{"three"}},
	} {
		texts, _ := markdown(test.run, council)
		check(t, name, texts[test.paper], test.has, test.lacks)
	}
	if l := Letters(panel, council, memotest.Day)[0]; !slices.Equal(l.LeftOut, []string{"The panel on plan: The other bid has night shifts"}) {
		t.Errorf("of %s, the buyer is given %q", l.name, l.LeftOut)
	}
}

func TestLibreOfficePrintsEachLetterOnOnePage(t *testing.T) {
	const name = `A&B </w:t><w:fldSimple w:instr="DATE"/> Żółw`
	dir := t.TempDir()
	letters := Letters(published(t, strings.Replace(memotest.Workstations, "Northstar Office Systems", "'"+name+"'", 1)), council, memotest.Day)
	if err := Save(letters, Word, dir, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	args := []string{"-env:UserInstallation=file://" + dir + "/profile", "--headless", "--convert-to", "pdf", "--outdir", dir}
	if out, err := exec.CommandContext(t.Context(), "soffice", append(args, expect.Must(filepath.Glob(dir+"/*.docx"))...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for file, own := range map[string]string{"letter-harbor": "45 days: not met", "winner-northstar": "not an order", "public-notice": "3 bids"} {
		printed := expect.Must(exec.CommandContext(t.Context(), "pdftotext", "-layout", filepath.Join(dir, file+".pdf"), "-").Output())
		check(t, file, strings.Join(strings.Fields(string(printed)), " "), []string{"Riverside Council 1 Quay Street", name, own, "Head of Purchasing", "Page 1 of 1"}, nil)
	}
}
