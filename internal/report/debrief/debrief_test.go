package debrief

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/report/word"
	"github.com/bidproof/bidproof/test/expect"
)

func published(t *testing.T, yaml string, decisions ...map[string]string) *run.Settled {
	facts := memotest.Facts(t, yaml)
	c := expect.Must(compare.Solve(&facts, miptest.Solver(t)))
	return memotest.Settled(facts, c, decisions...)
}

// markdown returns each letter's text by its name, and the losers in order.
func markdown(s *run.Settled, from buyer.Details) (texts map[string]string, losers []string) {
	texts = map[string]string{}
	for _, l := range Letters(s, from, memotest.Day) {
		texts[l.name] = string(expect.Must(l.In(Markdown)))
		if id, lost := strings.CutPrefix(l.name, "letter-"); lost {
			losers = append(losers, id)
		}
	}
	return texts, losers
}

func check(t *testing.T, name, text string, has, lacks []string) {
	t.Helper()
	for wanted, parts := range map[bool][]string{true: has, false: lacks} {
		for _, part := range parts {
			if text == "" || strings.Contains(text, part) != wanted {
				t.Errorf("%s: wanted %q: %v, in\n%s", name, part, wanted, text)
			}
		}
	}
}

const (
	weighted = `
case_id: c
items: [{id: p, quantity: 1}, {id: q, quantity: 1}]
method: {type: weighted, price: {weight: 50, formula: ratio}, criteria: [{id: build_quality, weight: 50, max: 100}]}
suppliers:
  - {id: Win, lines: [{item: p, unit_price: 611}, {item: q, unit_price: 389}], scores: {build_quality: 93}}
  - {id: Two, lines: [{item: p, unit_price: 733}, {item: q, unit_price: 517}], scores: {build_quality: 71}}
  - {id: Three, lines: [{item: p, unit_price: 844}, {item: q, unit_price: 756}], scores: {build_quality: 57}}`
	tie        = "case_id: c\nsuppliers: [{id: x, terms: {price: 5}}, {id: y, terms: {price: 5}}]"
	overBudget = "case_id: c\ndescription: Desks, up to 1234\nrequirements: {budget: 1234}\n" +
		"suppliers: [{id: y, terms: {price: 1350}}, {id: x, terms: {price: 1400}}, {id: z, terms: {price: 1500}}]"
	byPoints = "method: {type: weighted, price: {weight: 100, formula: ratio}, award: "
	split    = `
case_id: c
items: [{id: p, quantity: 1, lot: A}, {id: q, quantity: 1, lot: A}, {id: r, quantity: 1, lot: B}]
suppliers:
  - {id: x, lines: [{item: p, unit_price: 11}, {item: q, unit_price: 22}, {item: r, unit_price: 99}]}
  - {id: y, lines: [{item: p, unit_price: 55}, {item: q, unit_price: 66}, {item: r, unit_price: 77}]}
`
)

func TestALetterGivesItsOwnResultsAndOnlyTheWinnersTotal(t *testing.T) {
	for name, test := range map[string]struct {
		run        *run.Settled
		to         string // the addressees, of whom the first one's letter is read
		has, lacks []string
	}{
		"ineligible": {published(t, memotest.Workstations), "harbor cedar",
			[]string{"Dear Harbor Supply Partners,", "for a new office", "must be at most 30 days.", "Northstar Office Systems, for USD 120,000.00", "45 days: not met", "USD 105,000.00"}, []string{"125,000", "Cedar", "130,000", "28 days", "36 months"}},
		"outscored": {published(t, weighted), "two three",
			[]string{"Win, for 1,000.00", "a higher total score", "| Points for build quality | 35.5 |", "75.5 points", "| Rank | 2 |"}, []string{"611", "389", "46.5", "96.5", "21", "Three", "1,600"}},
		"overridden": {published(t, weighted, map[string]string{run.WholeAward: "Two"}), "win three",
			[]string{"Two, for 1,250.00", "departs from the evaluation"}, []string{"INTERNAL", "higher total score"}},
		"cancelled":           {published(t, weighted, map[string]string{run.WholeAward: "Two"}, map[string]string{}), "win two three", []string{"No award was made."}, []string{"Two"}},
		"settled":             {published(t, tie, map[string]string{run.WholeAward: "y"}), "x", []string{"y, for 5.00", "settled it by a recorded decision"}, []string{"lower"}},
		"tie rule":            {published(t, tie+"\nmethod: {ties: listed_first}"), "y", []string{"the tie rule decided"}, []string{"lower"}},
		"by lot":              {published(t, split+"method: {award: per_lot}"), "x y", []string{"successful in part", "## Lot B", "y, for 77.00"}, []string{"Lot A", "121"}},
		"by item":             {published(t, split+"method: {award: per_item}"), "x y", []string{"## Item r", "The award went to y."}, []string{"77"}},
		"several won":         {published(t, strings.Replace(split, "99", "999", 1)+"method: {award: per_item}"), "y x", []string{"## Items p, q", "x, whose 2 items come to 33.00", "| Item | Price | Rank |\n|---|---|---|\n| p | 55.00 | 2 |\n| q | 66.00 | 2 |"}, []string{"11.00", "22.00"}},
		"over budget":         {published(t, overBudget, map[string]string{}), "y x z", []string{"more than the budget", "| Budget | not met"}, []string{"1,234", "1234"}},
		"within budget":       {published(t, strings.Replace(overBudget, "1350", "1", 1), map[string]string{}), "y x z", []string{"| Budget | met"}, []string{"1,234", "1234"}},
		"a lot's budget":      {published(t, split+"lots: [{id: A, budget: 29}, {id: B}]\nmethod: {award: per_lot}", map[string]string{}), "x y", []string{"more than the budget"}, []string{"29"}},
		"points by item":      {published(t, split+byPoints+"per_item}"), "x y", []string{"would show another"}, []string{"77", "| Score"}},
		"points by lot":       {published(t, split+byPoints+"per_lot}"), "x y", []string{"| Points for price | 77.78 |", "| Score"}, nil},
		"the cheapest lost":   {published(t, strings.Replace(weighted, "93", "3", 1)), "three win", []string{"Two, for 1,250.00", "would show another"}, []string{"31.25", "| Score"}},
		"level by item":       {published(t, strings.Replace(split, "77", "99", 1)+"method: {award: per_item, ties: listed_first}"), "y", []string{"## Items p, q, r"}, []string{"level with", "lower evaluated"}},
		"named after bidders": {published(t, strings.Replace(weighted, "case_id: c", "case_id: two-or-three", 1)), "two three", []string{"Result of the tender"}, []string{"three"}},
		"a term in words":     {published(t, "case_id: c\nrequirements: {terms: [{term: bond, equals: bank}]}\nsuppliers: [{id: oak, terms: {price: 1, bond: 'none, like Elm'}}, {id: elm, terms: {price: 2, bond: cash}}]"), "oak elm", []string{"not met"}, []string{"Elm"}},
		"hostile name":        {published(t, "case_id: c\nsuppliers: [{id: x, name: '[a](b) <i>', terms: {price: 1}}, {id: ../Y, terms: {price: 2}}, {id: y., terms: {price: 3}, name: z}]"), "y y-2", []string{`\[a\](b) \<i\>`}, nil},
	} {
		texts, losers := markdown(test.run, buyer.Details{})
		if got := strings.Join(losers, " "); got != test.to {
			t.Errorf("%s: letters to %q", name, got)
			continue
		}
		check(t, name, texts["letter-"+losers[0]], test.has, test.lacks)
	}
}

func TestALetterGivesNoProvisionalRank(t *testing.T) {
	texts, _ := markdown(published(t, tie, map[string]string{run.WholeAward: "x"}), buyer.Details{})
	check(t, "a tie", texts["letter-y"], nil, []string{"Rank"})
}

func TestSavingOverwritesNothingAndStaysOutOfTheRun(t *testing.T) {
	runDir, out := t.TempDir(), filepath.Join(t.TempDir(), "new", "letters")
	letter := func(name, text string) Letter {
		return Letter{name: name, page: word.Letter{Blocks: []prose.Block{paragraph(text)}}}
	}
	a, b := letter("winner-a", "A"), letter("letter-b", "B")
	for _, format := range []Format{Word, Word, Markdown} {
		if err := Save([]Letter{a}, format, out, runDir); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Remove(filepath.Join(out, a.File(Markdown))); err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(runDir, link); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"a changed letter":  Save([]Letter{b, letter(a.name, "changed")}, Markdown, out, runDir),
		"a letter not due":  Save([]Letter{b}, Markdown, out, runDir),
		"the run":           Save([]Letter{b}, Markdown, runDir, runDir),
		"a link to the run": Save([]Letter{b}, Markdown, filepath.Join(link, "letters"), runDir),
		"a file":            Save([]Letter{b}, Markdown, filepath.Join(out, a.File(Word)), runDir),
	} {
		if e := run.AsError(run.Infrastructure, err); e == nil || e.Code != run.InvalidInput {
			t.Errorf("%s: %v", name, err)
		}
	}
	inOut, _ := os.ReadDir(out)
	if inRun, _ := os.ReadDir(runDir); len(inRun) != 0 || len(inOut) != 1 || !holds(filepath.Join(out, a.File(Word)), a, Word) {
		t.Errorf("the run holds %v, and the folder %v", inRun, inOut)
	}
}

func TestAReasonIsQuotedOnlyIfItIsTheSuppliersAlone(t *testing.T) {
	const bids = `case_id: c
requirements: {budget: 125000}
suppliers:
  - {id: oak, name: Oak Paving Ltd, terms: {price: 91000}, excluded: x}
  - {id: elm, name: The John Elm Company Ltd, terms: {price: 95123.50}, excluded: x}
  - {id: ash, name: Ash Roads Ltd, terms: {price: 99000}}`
	for message, quoted := range map[string]bool{
		"Set aside: Non-responsive":                                         true,
		"Set aside: No Bid Bond":                                            true,
		"Set aside: * Oak Paving did not acknowledge addendum 2":            true,
		"Set aside: the bond is under 5% of $91,000.00":                     true,
		"Set aside by the buyer: No ISO 9001 certificate. See clause 4.2":   true,
		"Set aside by the buyer: its roads were late on 2026-03-01":         true,
		"Set aside: * Oak: no bond; ** late":                                false,
		"Set aside: * no bond. ** the other came late":                      false,
		"Set aside: no bond from Oak or from Pine":                          false,
		"Set aside: oak and elm gave no bond":                               false,
		"Set aside: no bond, so the next bid at 96000 is taken":             false,
		"Set aside by the buyer: same director as Elm":                      false,
		"Set aside by the buyer: copied the bid of 95123,50":                false,
		"Set aside by the buyer: copied the bid of 95 123.5":                false,
		"Set aside by the buyer: the next bid is about 95k":                 false,
		"Set aside by the buyer: 34,000 below the budget":                   false,
		"Set aside by the buyer: implausible against 125000":                false,
		"Set aside by the buyer: late; set aside: Elm too":                  false,
		"Set aside by Board on 2026-03-01 (the answer to question 1a2b3c4)": false,
	} {
		r := published(t, bids)
		oak := r.Comparison.Bid("oak")
		oak.Source, oak.Failures[0].Message = "Oak v Elm (2).xlsx", message+" (Oak v Elm (2).xlsx, sheet Ash (final), cell B2)."
		letters := Letters(r, buyer.Details{}, memotest.Day)
		l := letters[slices.IndexFunc(letters, func(l Letter) bool { return l.name == "letter-oak" })]
		text := string(expect.Must(l.In(Markdown)))
		if strings.Contains(text, "on request") == quoted || (l.LeftOut == nil) != quoted {
			t.Errorf("%s: wanted it quoted: %v, in\n%s", message, quoted, text)
		}
		check(t, message, text, []string{"We set it aside"}, []string{"Elm", "final", "Set aside"})
	}
}
