package award_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	threeFiles = "suppliers: [{id: a, source: a.json}, {id: b, source: b.json}, {id: c, source: c.json}]"
	threeRows  = "A|1|1|100; B|1|1|110; C|1|1|120"
)

var (
	priced = map[string]string{"a.json": `{"terms": {"price": 100}}`, "b.json": `{"terms": {"price": 110}}`, "c.json": `{"terms": {"price": 120}}`}

	fuel       = offer.Passage{Text: "We add 12% for fuel.", At: "line 3", Percent: number("12")}
	greeting   = offer.Passage{Text: "Our yard is shut on Fridays.", At: "line 1"}
	disallowed = offer.Passage{Text: "Disallowed", At: "line 2", Kind: offer.Standing, Topic: `"Disallowed" under "Status"`}
	scanned    = offer.Passage{Text: "The text was recognised from a scan.", Kind: offer.Unproven}
)

func rebate(amount string) offer.Passage {
	return offer.Passage{Text: "Take " + amount + " off.", Amount: number(amount)}
}

// leaving gives the first bids, from files or from a tabulation, their passages.
func leaving(passages ...[]offer.Passage) func(*award.Facts) {
	return func(f *award.Facts) {
		for i, list := range passages {
			if f.Case.Tabulation != nil {
				table(f).Offers[i].Unread = list
			} else {
				f.Readings[i].Offer.Unread = list
			}
		}
	}
}

func these(passages ...offer.Passage) []offer.Passage { return passages }

var passageScenarios = []scenario{
	{name: "the leader's prose is asked about once, and the runner-up's is not", yaml: threeFiles, files: priced, change: leaving(these(greeting, fuel), these(greeting)),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unread_content(a)", leader: "a", says: `"We add 12% for fuel." (a.json, line 3)`},
	{name: "an answer that changes the leader brings the next one's question", yaml: threeFiles, files: priced, change: leaving(these(fuel), these(greeting)),
		answers: []string{"add:12%"}, want: "needs_review | 1.b=110 2.a=112 3.c=120 | unread_content(b)", leader: "b", says: "Plus 12%, as answered by Kim: Asked them"},
	{name: "as read changes nothing", yaml: threeFiles, files: priced, change: leaving(these(fuel)),
		answers: []string{"as_read"}, want: "a | 1.a=100 2.b=110 3.c=120", says: "Confirmed as read by Kim"},
	{name: "what every bid says is harmless", yaml: threeFiles, files: priced, change: leaving(these(fuel), these(fuel), these(fuel)), want: "a | 1.a=100 2.b=110 3.c=120"},
	{name: "but not where a bid was typed in", yaml: "suppliers: [{id: a, source: a.json}, {id: b, source: b.json}, {id: c, terms: {price: 120}}]", files: priced,
		change: leaving(these(greeting), these(greeting)), want: "needs_review | 1.a=100 2.b=110 3.c=120 | unread_content(a)"},
	{name: "nor in the only bid", yaml: "suppliers: [{id: a, source: a.json}]", files: priced, change: leaving(these(greeting)), want: "needs_review | 1.a=100 | unread_content(a)"},
	{name: "what was passed for this supplier is harmless", yaml: threeFiles, files: priced, want: "a | 1.a=100 2.b=110 3.c=120", change: func(f *award.Facts) {
		leaving(these(greeting))(f)
		f.Passed = []award.Passed{award.Pass("A", " our yard is shut on  Fridays.")}
	}},
	{name: "what was passed for another is not", yaml: threeFiles, files: priced, want: "needs_review | 1.a=100 2.b=110 3.c=120 | unread_content(a)", change: func(f *award.Facts) {
		leaving(these(greeting))(f)
		f.Passed = []award.Passed{award.Pass("b", greeting.Text)}
	}},
	{name: "a rival's figure is asked about if it could close the gap", yaml: threeFiles, files: priced, change: leaving(nil, these(rebate("10")), these(rebate("19.99"))),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unread_content(b)", leader: "a"},
	{name: "so are two that could together", yaml: threeFiles, files: priced, change: leaving(nil, nil, these(rebate("9"), fuel)),
		answers: []string{"add:-25"}, want: "c | 1.c=95 2.a=100 3.b=110"},
	{name: "and one that could bring a bid within the budget", yaml: threeFiles + "\nrequirements: {budget: 95}", files: priced, change: leaving(these(fuel), these(fuel)),
		want: "needs_review | a=100!over_budget b=110!over_budget c=120!over_budget | unread_content(a)", leader: "-"},
	{name: "a rival is measured against the leader, though that is in doubt",
		yaml:  warranty + "suppliers: [{id: a, source: a.json}, {id: b, source: b.json}]",
		files: map[string]string{"a.json": priced["a.json"], "b.json": `{"terms": {"price": 110, "warranty_months": 24}}`}, change: leaving(nil, these(rebate("5"))),
		want: "needs_review | 1.b=110 a=100? | missing_term(a)", leader: "a"},
	{name: "a buyer may have prose listed", yaml: threeFiles + "\nmethod: {unread: list}", files: priced, change: leaving(these(fuel), these(rebate("50"))),
		want: "a | 1.a=100 2.b=110 3.c=120"},
	{name: "but not what is hidden", yaml: threeFiles + "\nmethod: {unread: list}", files: priced, change: leaving(these(offer.Passage{Text: "Row 4", Kind: offer.Hidden})),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unread_content(a)"},
	{name: "unproven figures could be anything", yaml: threeFiles, files: priced, change: leaving(nil, nil, these(scanned)),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unproven_reading(c)", leader: "a"},
	{name: "in one supplier's file, topics are one question", yaml: threeFiles, files: priced, change: leaving(these(greeting, offer.Passage{Text: "Ex works", Topic: "a note"})),
		answers: []string{"add:5"}, want: "a | 1.a=105 2.b=110 3.c=120"},
	{name: "a person can state an unproven price", yaml: threeFiles, files: priced, change: leaving(nil, nil, these(scanned)),
		answers: []string{"set:20"}, want: "c | 1.c=20 2.a=100 3.b=110"},
	{name: "a tabulation's unproven figures are one entry", table: threeRows, change: leaving(these(scanned), these(scanned), these(scanned)),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unproven_reading(a,b,c)", leader: "a"},
	{name: "and take one answer", table: threeRows, change: leaving(these(scanned), these(scanned), these(scanned)),
		answers: []string{"as_read"}, want: "a | 1.a=100 2.b=110 3.c=120"},
	{name: "a remark is asked about on the leader only", table: threeRows, change: leaving(these(disallowed), these(disallowed)),
		want: "needs_review | 1.a=100 2.b=110 3.c=120 | unclear_standing(a)", leader: "a"},
	{name: "its answer holds for every bid with that topic", table: threeRows, change: leaving(these(disallowed), these(disallowed)),
		answers: []string{"exclude"}, want: "c | 1.c=120 a=100!excluded b=110!excluded", says: "Set aside by Kim: Asked them"},
	{name: "a cancelled tender is asked about first, and that answer alone settles it", table: threeRows, change: func(f *award.Facts) {
		leaving(these(disallowed))(f)
		table(f).Unread = these(offer.Passage{Text: "Cancelled", Kind: offer.Standing, Topic: `"cancelled" as the tender's status`})
	}, answers: []string{"exclude"}, want: "no_award | a=100!excluded b=110!excluded c=120!excluded"},
	{name: "a remark on a loser is not", table: threeRows, change: leaving(nil, these(disallowed)), want: "a | 1.a=100 2.b=110 3.c=120"},
	{name: "unless its price decides the others' scores", table: "A|1|1|2000; B|1|1|1000; C|1|1|400", change: leaving(nil, nil, these(disallowed)),
		yaml: "method: {type: weighted, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 50}]}\nsuppliers: [{name: A, scores: {q: 50}}, {name: B, scores: {q: 37.5}}, {name: C, scores: {q: 0}}]",
		want: "needs_review | 1.a=2000@60 2.b=1000@57.5 3.c=400@50 | unclear_standing(c)", leader: "a"},
	{name: "a tabulation's own prose counts as each leader's in turn", table: threeRows, change: func(f *award.Facts) { table(f).Unread = these(greeting) },
		answers: []string{"exclude"}, want: "needs_review | 1.b=110 2.c=120 a=100!excluded | unread_content(b)"},
	{name: "a passage of one lot's leader holds up all its lots", yaml: "method: {award: per_item}", table: "A|1|1|100; A|2|1|100; B|1|1|110; B|2|1|90", change: leaving(these(greeting)),
		want: "needs_review | a=200 b=200 | unread_content(a) unread_content(a) [1: needs_review] [2: needs_review]", leader: "-"},
}

func TestPassages(t *testing.T) { play(t, passageScenarios) }

func TestAQuestionIsShortAndTheComparisonListsEveryPassage(t *testing.T) {
	var passages []offer.Passage
	for i := range 40 {
		passages = append(passages, offer.Passage{Text: strings.Repeat("Kind regards ", 8) + strings.Repeat("x", i)})
	}
	facts := scenario{yaml: threeFiles, files: priced, change: leaving(append(passages, fuel), these(greeting))}.facts(t)
	c := evaluate(t, facts)
	q := c.Questions[0]
	if len(c.Questions) != 1 || q.Quotes[0] != (award.Quote{Text: fuel.Text, At: "a.json, line 3"}) || len(fmt.Sprint(q.Quotes)) > 1000 || len(q.Quotes)+q.MoreQuotes != 41 {
		t.Errorf("the questions are %+v", c.Questions)
	}
	if len(c.Passages) != 42 || c.Passages[39].Fate != award.FateAsked || c.Passages[39].Question != q.ID || c.Passages[41].Fate != award.FateBehind {
		t.Errorf("the passages are %+v", c.Passages)
	}
	facts.Answers = []tender.Answer{{Question: q.ID, Answer: "as_read", By: "Kim"}}
	if passed := evaluate(t, facts).Passed(); len(passed) != 41 || !slices.Contains(passed, award.Pass("a", fuel.Text)) {
		t.Errorf("the answer passed %+v", passed)
	}
}

func TestAQuestionsIDFollowsItsFileAndNothingElse(t *testing.T) {
	id := func(s scenario, digest, contract string) string {
		facts := s.facts(t)
		if facts.Readings[0].SHA256, facts.Case.ID = digest, contract; s.table != "" {
			table(&facts).CaseID = contract
		}
		return evaluate(t, facts).Questions[0].ID
	}
	prose := scenario{yaml: threeFiles, files: priced, change: leaving(these(fuel))}
	changed := scenario{yaml: "requirements: {budget: 500}\nsuppliers: [{id: ash, source: a.json}]", files: priced, change: prose.change}
	if id(prose, "1", "x") != id(changed, "1", "y") || id(prose, "1", "x") == id(prose, "2", "x") {
		t.Error("an id should outlive changes to the case, and lapse with its file")
	}
	first, second := scenario{table: threeRows, change: leaving(these(disallowed))}, scenario{table: "D|1|1|5; E|1|1|6", change: leaving(these(disallowed))}
	if id(first, "1", "x") != id(second, "1", "y") {
		t.Error("one topic should be one question in all of a file's contracts")
	}
	if own := (scenario{table: threeRows, change: leaving(these(fuel))}); id(own, "1", "x") == id(own, "1", "y") {
		t.Error("an amount that is added to one bid should not reach the same bidder's other bids")
	}
}

func TestARunFromBeforeThereWerePassagesIsJudgedWithoutThem(t *testing.T) {
	files := map[string]string{"t.csv": "Bidder,List price,Price\nAsh,1500,1000\nElm,1200,1050\n"}
	for first, want := range map[bool]award.Status{false: award.NeedsReview, true: award.Recommended} {
		if c := evaluate(t, scenario{yaml: "tabulation: t.csv", files: files, change: func(f *award.Facts) { f.FirstRules = first }}.facts(t)); c.Status != want {
			t.Errorf("by the first rules, %t: %s", first, summary(c))
		}
	}
}
