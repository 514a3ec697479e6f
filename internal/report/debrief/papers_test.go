package debrief

import (
	"os/exec"
	"path/filepath"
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
		"no line price":     {byItem, "public-notice", []string{"| x | items p, q | 33.00 |", "| y | item r | not given |"}, []string{"77", "110"}},
		"a lot left over":   {published(t, split+"method: {award: per_lot}", map[string]string{"A": "x"}), "public-notice", []string{"No award was made for lot B.", "departs"}, []string{"77", "INTERNAL"}},
		"no award":          {published(t, overBudget, map[string]string{}), "public-notice", []string{"Notice of no award"}, []string{"1234", "1,350"}},
		"a loser in a name": {published(t, strings.Replace(weighted, "case_id: c", "case_id: win-or-three", 1)), "public-notice", []string{"award: the tender"}, []string{"three"}},
	} {
		texts, _ := markdown(test.run, council)
		check(t, name, texts[test.paper], test.has, test.lacks)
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
