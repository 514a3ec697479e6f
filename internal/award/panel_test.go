package award_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	marking = "method: {type: weighted, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10, min_score: 4}]}\n"
	twoBids = "suppliers: [{id: a, terms: {price: 100}}, {id: b, terms: {price: 100}}]\n"
	ofThree = marking + "panel: [kim, lou, ned]\n"
	revised = marking + `suppliers:
  - {id: a, terms: {price: 120}, scores: {q: {kim: 8, lou: 8}}}
  - {id: b, terms: {price: 100}, scores: {q: {kim: 7, lou: 7}}}
  - {id: a2, supersedes: a, terms: {price: 110}}
  - {id: a3, supersedes: a2, terms: {price: 100}%s}
`
	sealing = `method: {type: weighted, envelopes: 2, award: %s, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10, min_score: 4}]}
requirements: {max_delivery_days: 30}
suppliers: [{id: a, source: a.json, terms: {delivery_days: 9}}, {id: b, source: b.json, terms: {delivery_days: 20}}, {id: c, source: c.json, terms: {delivery_days: 40}}]
`
)

// sheets adds score sheets, each as CSV under the heading "Supplier,kim,lou,ned" and with "|" for a line's end.
func sheets(all ...string) func(*award.Facts) {
	return func(f *award.Facts) {
		for i, rows := range all {
			request := protocol.Request{Name: fmt.Sprint("sheet", i, ".csv"), Scoring: new(f.Case.Scoring())}
			file := read.Read(request, []byte("Supplier,kim,lou,ned\n"+strings.ReplaceAll(rows, "|", "\n")))
			file.Source = request.Name
			f.Readings = append(f.Readings, file)
		}
	}
}

// sealed adds a score sheet and seals the named files. Unless that is all three, the run opens the others.
func sealed(rows string, names ...string) func(*award.Facts) {
	return func(f *award.Facts) {
		sheets(rows)(f)
		f.Seals = &award.Seals{Files: map[string]string{}}
		for _, name := range names {
			f.Seals.Files[name] = "digest of " + name
		}
		if len(names) < 3 {
			f.Seals.Opens, f.Seals.OpenedBefore = "first", "earlier"
		}
	}
}

var (
	allSealed = []string{"a.json", "b.json", "c.json"}
	opened    = map[string]string{"a.json": `{"terms": {"delivery_days": 9}, "lines": [{"item": "x", "quantity": 1, "unit_price": 100, "lot": "A"}]}`}
)

// after gives the first of three rounds more keys.
func after(keys string) string {
	return strings.Replace(fmt.Sprintf(revised, ""), "{id: a,", "{id: a, "+keys+",", 1)
}

// unstated is a case of two envelopes with other requirements, in which b's entry has no terms.
func unstated(requirements string) string {
	return strings.NewReplacer(", terms: {delivery_days: 20}", "", "max_delivery_days: 30", requirements).Replace(fmt.Sprintf(sealing, "whole"))
}

var panelScenarios = []scenario{
	{name: "marks from several sheets are averaged", yaml: ofThree + twoBids, change: sheets("a,8,,|b,6,,", "a,,7,9|b,,6,6"),
		want: "a | 1.a=100@90 2.b=100@80", flags: "-evaluator_decides"},
	{name: "a sheet that is listed twice counts once", yaml: ofThree + twoBids, change: sheets("a,10,7,7|b,6,6,6", "a,10,,"), want: "a | 1.a=100@90 2.b=100@80"},
	{name: "two marks from one evaluator are refused", yaml: ofThree + twoBids, change: sheets("a,8,7,9|b,6,6,6", "a,5,,"),
		want: "invalid: sheet1.csv, line 2, column B: kim gave a 5 for q here, and 8 at sheet0.csv, line 2, column B"},
	{name: "so is a bare score beside a sheet's marks", yaml: ofThree + "suppliers: [{id: a, terms: {price: 1}, scores: {q: 5}}]", change: sheets("a,8,7,9"),
		want: "invalid: names no evaluator"},
	{name: "a blank cell is a doubt", yaml: ofThree + twoBids, change: sheets("a,7,7,|b,6,6,7"), want: "needs_review | 1.a=100@85 2.b=100@81.67 | missing_mark(a)", says: "no mark from ned for q"},
	{name: "also with no panel", yaml: marking + twoBids, change: sheets("a,7,7,|b,6,6,7"), want: "needs_review | 1.a=100@85 2.b=100@81.67 | missing_mark(a)"},
	{name: "so is a member who marked nothing", yaml: ofThree + twoBids, change: sheets("a,7,7,|b,6,6,"),
		want: "needs_review | 1.a=100@85 2.b=100@80 | missing_mark(a) missing_mark(b)"},
	{name: "and a bid that nobody marked", yaml: ofThree + twoBids, change: sheets("a,7,7,7"), want: "needs_review | 1.a=100@85 b=100? | missing_mark(b)"},
	{name: "whose score can be given", yaml: ofThree + twoBids, change: sheets("a,7,7,7"), answers: say("set:8"), want: "b | 1.b=100@90 2.a=100@85"},
	{name: "a specialist may leave out a whole criterion", yaml: `method: {type: weighted, price: {weight: 0}, criteria: [{id: q, weight: 50, max: 10}, {id: r, weight: 50, max: 10}]}
panel: [kim, lou]
suppliers: [{id: a, terms: {price: 1}, scores: {q: [7, 7], r: {lou: 7}}}, {id: b, terms: {price: 1}, scores: {q: [6, 6], r: {lou: 7}}}]`,
		want: "a | 1.a=1@70 2.b=1@65", flags: "-missing_mark -evaluator_decides", says: "kim marked no bid for r"},
	{name: "a consensus replaces the mean, and leaves no mark missing", yaml: ofThree + twoBids + "consensus: [{supplier: a, criterion: q, score: 5, reason: Visit}]",
		change: sheets("a,9,9,|b,6,6,6"), want: "b | 1.b=100@80 2.a=100@75", flags: "-missing_mark"},
	{name: "and is held against the pass mark", yaml: ofThree + twoBids + "consensus: [{supplier: a, criterion: q, score: 3, reason: Visit}]",
		change: sheets("a,9,9,9|b,6,6,6"), want: "b | 1.b=100@80 a=100!below_min_score"},
	{name: "one evaluator decides", yaml: ofThree + twoBids, change: sheets("a,6,6,10|b,7,7,5"), want: "a | 1.a=100@86.67 2.b=100@81.67",
		flags: "evaluator_decides(a,b)", says: "Without the marks of ned, the award would go to b and not to a."},
	{name: "by failing a rival", yaml: ofThree + strings.Replace(twoBids, "100}}]", "50}}]", 1), change: sheets("a,6,6,6|b,5,5,0"),
		want: "a | 1.a=100@80 b=50!below_min_score", flags: "evaluator_decides(a,b)"},
	{name: "or by breaking a tie", yaml: ofThree + twoBids, change: sheets("a,6,6,7|b,6,6,6"), want: "a | 1.a=100@81.67 2.b=100@80", flags: "evaluator_decides(a)"},
	{name: "what else a sheet says holds the award up", yaml: ofThree + twoBids, change: sheets("a,8,8,8|b,6,6,6|Take three marks off the first bid."),
		want: "needs_review | 1.a=100@90 2.b=100@80 | unread_scores()", leader: "a"},
	{name: "until it is passed", yaml: ofThree + twoBids, change: sheets("a,8,8,8|b,6,6,6|Take three marks off the first bid."), answers: say("as_read"),
		want: "a | 1.a=100@90 2.b=100@80"},

	{name: "a later round keeps its scores", yaml: fmt.Sprintf(revised, ""), want: "a3 | 1.a3=100@90 2.b=100@85"},
	{name: "unless it has its own", yaml: fmt.Sprintf(revised, ", scores: {q: {kim: 6, lou: 6}}"), want: "b | 1.b=100@85 2.a3=100@80"},
	{name: "it keeps a consensus too", yaml: fmt.Sprintf(revised, "") + "consensus: [{supplier: a, criterion: q, score: 5, reason: Visit}]", want: "b | 1.b=100@85 2.a3=100@75"},
	{name: "but not over newer marks", yaml: fmt.Sprintf(revised, ", scores: {q: {kim: 9, lou: 9}}") + "consensus: [{supplier: a, criterion: q, score: 5, reason: Visit}]",
		want: "a3 | 1.a3=100@95 2.b=100@85"},
	{name: "a revision of an excluded bid is in doubt", yaml: after("excluded: Debarred"), want: "needs_review | 1.b=100@85 a3=100? | unclear_standing(a3)", says: "it revises the offer a, which was set aside: Debarred"},
	{name: "so is one of a withdrawn bid", yaml: after("withdrawn: By letter"), want: "needs_review | 1.b=100@85 a3=100? | unclear_standing(a3)"},
	{name: "until it is let stand", yaml: after("excluded: Unsigned"), answers: say("as_read"), want: "a3 | 1.a3=100@90 2.b=100@85"},
	{name: "or set aside", yaml: after("excluded: Debarred"), answers: say("exclude"), want: "b | 1.b=100@85 a3=100!excluded"},
	{name: "a later round keeps its supplier's name", yaml: after("name: Acme Ltd, excluded: Late"), want: "needs_review | 1.b=100@85 a3=100? | unclear_standing(a3)", says: "Acme Ltd"},
	{name: "a withdrawn bid needs no marks and sets no price", yaml: ofThree + `suppliers: [{id: a, name: Acme, terms: {price: 50}, withdrawn: By letter},
  {id: b, name: Acme, terms: {price: 100}}, {id: c, withdrawn: By phone}]`, change: sheets("b,6,6,6"),
		want: "b | 1.b=100@80 a=50!withdrawn c!withdrawn", flags: "-duplicate_bid -missing_term -abnormally_low -lowest_bid_excluded", says: "Withdrawn by the supplier: By letter"},

	{name: "the first of two envelopes ranks on the marks", yaml: fmt.Sprintf(sealing, "whole"), change: sealed("a,6,6,6|b,5,5,8|c,9,9,9", allSealed...),
		want: "technical_ranked | 1.a@30 1.b@30 c@45!late_delivery", leader: "-", flags: "-missing_term"},
	{name: "for a split award too", yaml: fmt.Sprintf(sealing, "per_lot"), change: sealed("a,6,6,6|b,5,5,0|c,9,9,9", allSealed...),
		want: "technical_ranked | 1.a@30 c@45!late_delivery b@16.67!below_min_score", flags: "evaluator_decides(b)", says: "Without the marks of ned, b would pass."},
	{name: "whatever alternates the prices will meet", change: sealed("a,6,6,6|b,5,5,5|c,9,9,9", allSealed...),
		yaml: strings.Replace(fmt.Sprintf(sealing, "whole, alternates_in_order: [x]"), "requirements: {", "requirements: {budget: 5, ", 1),
		want: "technical_ranked | 1.a@30 2.b@25 c@45!late_delivery"},
	{name: "any missing mark holds it up", yaml: fmt.Sprintf(sealing, "whole"), change: sealed("a,9,9,|b,5,5,5|c,9,9,", allSealed...),
		want: "needs_review | 1.b@25 a@45? c@45!late_delivery | missing_mark(a)"},
	{name: "a requirement that only a price file could settle is refused", yaml: unstated("max_delivery_days: 30"), change: sealed("a,6,6,6|b,5,5,5|c,9,9,9", allSealed...),
		want: "invalid: whether b meets these: delivery (at most 30 days)"},
	{name: "whatever its kind", yaml: unstated("terms: [{term: iso, equals: true}], min_warranty_months: 6"), change: sealed("a,1,1,1|b,5,5,|c,1,1,1", allSealed...),
		want: "invalid: whether b meets these: warranty (at least 6 months) and iso (must be"},
	{name: "a least total of points that rests on a term too", change: sealed("a,9,9,9|b,5,5,5|c,9,9,9", allSealed...), want: "invalid: whether b meets these: criteria together",
		yaml: strings.Replace(unstated("budget: 5"), "{weight: 50}, criteria: [", "{weight: 40}, min_points: 30, criteria: [{id: d, weight: 10, term: delivery_days, worst: 50, best: 0}, ", 1)},
	{name: "but not for a bid that has failed", yaml: unstated("max_delivery_days: 30"), change: sealed("a,6,6,6|b,1,1,1|c,9,9,9", allSealed...),
		want: "technical_ranked | 1.a@30 c@45!late_delivery b@5!below_min_score"},
	{name: "nor on an amount of money", yaml: unstated("terms: [{term: freight, max: 5}]"), change: sealed("a,6,6,6|b,5,5,5|c,9,9,9", allSealed...),
		want: "technical_ranked | 1.c@45 2.a@30 3.b@25"},
	{name: "nobody passes", yaml: fmt.Sprintf(sealing, "whole"), change: sealed("a,1,1,1|b,1,1,1|c,9,9,9", allSealed...),
		want: "no_award | c@45!late_delivery a@5!below_min_score b@5!below_min_score"},
	{name: "a bid that stays sealed cannot win", yaml: fmt.Sprintf(sealing, "whole"), files: opened, change: sealed("a,6,6,6|b,9,9,9|c,9,9,9", "b.json", "c.json"),
		want: "a | 1.a=100@80 b!excluded c!late_delivery", flags: "prices_opened_before()"},
	{name: "in any lot", yaml: fmt.Sprintf(sealing, "per_lot"), files: opened, change: sealed("a,6,6,6|b,1,1,1|c,9,9,9", "b.json", "c.json"),
		want: "recommended | a=100 b!below_min_score c!late_delivery [A: a]"},
}

func TestPanels(t *testing.T) { play(t, panelScenarios) }

func TestAnEarlierRoundIsOpenedOnlyIfItPassed(t *testing.T) {
	for first, opens := range map[string]bool{
		"scores: {q: 7}, terms: {delivery_days: 9}":                   true,
		"scores: {q: 3}, terms: {delivery_days: 9}":                   false,
		"scores: {q: 7}, terms: {delivery_days: 40}":                  false,
		"scores: {q: 7}, terms: {delivery_days: 9}, withdrawn: Error": false,
		"scores: {q: 7}":            false,
		"terms: {delivery_days: 9}": false,
	} {
		head, _, _ := strings.Cut(fmt.Sprintf(sealing, "whole"), "suppliers:")
		s := scenario{yaml: head + "suppliers: [{id: a, source: a.json, " + first + `}, {id: b, supersedes: a, source: b.json, terms: {delivery_days: 9}},
  {id: c, supersedes: b, source: c.json, scores: {q: 8}, terms: {delivery_days: 9}}]`}
		facts := s.facts(t)
		facts.Seals = &award.Seals{Files: map[string]string{"a.json": "1", "b.json": "2", "c.json": "3"}}
		c := evaluate(t, facts)
		if withdrawn := strings.Contains(first, "withdrawn"); withdrawn != (c.Status == award.NeedsReview) || withdrawn == c.Opens("c.json") {
			t.Errorf("%s: %s", first, c.Status)
		} else if kept := strings.Contains(first, "q: 7") && !withdrawn; c.Opens("a.json") != opens || c.Opens("b.json") != kept {
			t.Errorf("%s: %+v", first, c.Envelopes.Sealed)
		}
	}
}

func TestTheComparisonHoldsEachRoundAndEachMark(t *testing.T) {
	s := scenario{yaml: strings.Replace(fmt.Sprintf(revised, ""), "kim: 8", "kim: {score: 9, comment: Clear}", 1) + "consensus: [{supplier: a3, criterion: q, score: 8, reason: Visit}]"}
	c := evaluate(t, s.facts(t))
	var got []string
	for _, r := range c.RoundsOf("a3") {
		got = append(got, r.ID+"="+r.Price.String())
	}
	m := c.Scorecard("a3").Criteria[0]
	got = append(got, fmt.Sprint(m.Marks, m.Mean, *m.Consensus), m.Round)
	const want = "a=120.00 a2=110.00 a3=100.00 [{kim 9 Clear case.yaml, line 3} {lou 8  case.yaml, line 3}] 8.5 {8 Visit case.yaml, line 7} a"
	if strings.Join(got, " ") != want {
		t.Errorf("\n got %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestAMarkThatTheCaseDoesNotAllowIsRefusedWhateverAReaderSays(t *testing.T) {
	for _, forged := range []offer.Score{
		{Supplier: "z", Criterion: "q", Evaluator: "kim"}, {Supplier: "b", Criterion: "z", Evaluator: "kim"}, {Supplier: "b", Criterion: "q", Evaluator: "zed"},
	} {
		forged.Mark = number("5")
		play(t, []scenario{{yaml: ofThree + twoBids, want: "invalid: that the case does not have", change: func(f *award.Facts) {
			f.Readings = []offer.File{{Source: "s.csv", ScoreSheet: &offer.ScoreSheet{Scores: []offer.Score{forged}}}}
		}}})
	}
}
