package explanation

import (
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/test/expect"
)

func truthful(c *award.Comparison, others int) evidence.Answer {
	e := newSheet(c).evidence()
	return e.Answer(others)
}

func TestEachRuleRejectsWhatBreaksItAndNamesTheRemedy(t *testing.T) {
	const planted = "PLANTED"
	without := func(ids []string, id string) []string {
		return slices.DeleteFunc(ids, func(other string) bool { return other == id })
	}
	for _, test := range []struct {
		name, want string
		spoil      func(*evidence.Answer)
	}{
		{"workstations", `choice: Set recommended_supplier to "northstar"`, func(a *evidence.Answer) { a.RecommendedSupplier = new("harbor") }},
		{"workstations", `choice: Set recommended_supplier to "northstar"`, func(a *evidence.Answer) { a.RecommendedSupplier = nil }},
		{"review", "choice: Set recommended_supplier to null", func(a *evidence.Answer) { a.RecommendedSupplier = new("avon") }},
		{"lots", `choice: Set awards.B to "cork"`, func(a *evidence.Answer) { a.Awards["B"] = new("birch") }},
		{"lots", `choice: Set awards.A to "birch"`, func(a *evidence.Answer) { delete(a.Awards, "A") }},
		{"lots", "choice: Remove it", func(a *evidence.Answer) { a.Awards[planted] = nil }},
		{"workstations", "statement: No statement", func(a *evidence.Answer) { a.Statements = append(a.Statements, planted) }},
		{"workstations", "statement: No statement", func(a *evidence.Answer) { a.Statements = append(a.Statements, "bid.northstar") }},
		{"workstations", "required: Add to statements: bid.harbor.", func(a *evidence.Answer) { a.Statements = without(a.Statements, "bid.harbor") }},
		{"workstations", "citation: Cite each bid that your statements name. Add to sources: cedar.", func(a *evidence.Answer) { a.Statements = append(a.Statements, "bid.cedar") }},
		{"workstations", "citation: No bid", func(a *evidence.Answer) { a.Sources = append(a.Sources, planted) }},
		{"workstations", "form: Give each statement once", func(a *evidence.Answer) { a.Statements = append(a.Statements, "outcome") }},
		{"workstations", "form: Write no text", func(a *evidence.Answer) { a.Text = planted }},
		{"weighted", "form: Give at most 12", func(a *evidence.Answer) { *a = truthful(memotest.Case(t, "weighted"), MaxOptional+1) }},
	} {
		c := memotest.Case(t, test.name)
		a := truthful(c, 0)
		test.spoil(&a)
		rejections := Gate(c, a)
		if len(rejections) != 1 || !strings.Contains(Breach(rejections).Error(), test.want) || strings.Contains(Breach(rejections).Error(), planted) {
			t.Errorf("%s: got %v, want %s", test.name, rejections, test.want)
		}
		if _, err := Analysis(c, evidence.Turn{Accepted: &a}); err == nil {
			t.Errorf("%s was published", test.want)
		}
	}
}

func TestTheAnalysisIsTheChosenStatementsInTheirOrderUnderFixedHeadings(t *testing.T) {
	a := evidence.Answer{
		RecommendedSupplier: new("northstar"), Sources: []string{"cedar", "harbor", "northstar"},
		Statements: []string{"decide", "flag.only_valid_bid", "bid.harbor", "flag.lowest_bid_excluded", "outcome", "field"},
	}
	blocks := expect.Must(Analysis(memotest.Case(t, "workstations"), evidence.Turn{Accepted: &a})).Blocks
	const want = `### Outcome

- Award to Northstar Office Systems for USD 120,000.00. It is the only one of the 3 bids that meets every requirement. The price is USD 5,000.00 below the budget of USD 125,000.00.
- Of the 3 bids received, 1 is eligible and 2 are not eligible.

### How the bids compare

- Harbor Supply Partners bid USD 105,000.00, which is USD 15,000.00 (12.5%) below the recommended price. It is not eligible, since it misses the requirement on delivery (45 days; required: at most 30 days).

### Risks

- Only one eligible bid: Northstar Office Systems.
- Lowest bid not eligible: Harbor Supply Partners.

### Next steps

- Record the decision, and then tell the 2 other bidders.

Sources: northstar.json (Northstar Office Systems), harbor.json (Harbor Supply Partners).
`
	if got := prose.Markdown(blocks); got != want {
		t.Error(got)
	}
}

func TestANameLinksToItsOwnBidAndNotToOneThatItBegins(t *testing.T) {
	c := memotest.Case(t, "tie")
	got := prose.HTML([]prose.Block{{Line: linked("Acme East and Acme.", []*award.Bid{c.Bid("acme"), c.Bid("acme-east")})}})
	expect.InOrder(t, got, memo.Anchor("acme-east", ""), ">Acme East</a> and ", memo.Anchor("acme", ""), ">Acme</a>.")
}

// This answer stands for those in stored runs. It must pass however the statements are reworded.
func TestAStoredAnswerStaysValid(t *testing.T) {
	a := evidence.Answer{
		RecommendedSupplier: new("lumen"), Sources: []string{"lumen", "orbit", "kestrel"},
		Statements: strings.Fields(`outcome method field terms.lumen points.lumen bid.orbit bid.kestrel margin to_win.orbit weight.2
			flag.lowest_bid_excluded check.lowest_bid_excluded availability decide`),
	}
	if rejections := Gate(memotest.Case(t, "weighted"), a); rejections != nil {
		t.Error(rejections)
	}
}

func TestTheModelSeesNoSuppliersFreeText(t *testing.T) {
	const planted = "PLANTED"
	for _, method := range []string{"whole", "per_item"} {
		facts := memotest.Facts(t, `
case_id: c
method: {award: `+method+`}
items: [{id: "1", quantity: 1, unit: each, description: PLANTED}]
requirements: {max_delivery_days: 9, terms: [{term: colour, equals: red}]}
suppliers:
  - {id: x, source: x.json, terms: {delivery_days: 1, colour: red}, lines: [{item: "1", unit_price: 5}]}
  - {id: y, source: y.json}`)
		o := facts.Readings[0].Offer
		o.Name = strings.Repeat("n", 150) + planted
		o.Terms = map[string]offer.Term{"delivery_days": {Text: planted, At: planted}, "colour": {Text: planted}, planted + "_fee": {Number: new(money.FromInt(1))}}
		o.Notes, o.Excluded = []offer.Note{{Text: planted}}, &offer.Note{Text: planted}
		o.Lines[0].Description, o.Lines[0].Unit = planted, planted
		facts.Readings[1].Failure = planted
		c := expect.Must(compare.Bids(facts))
		if !strings.Contains(memo.Markdown(c, memo.Analysis{}), planted) {
			t.Fatal("the planted text did not reach the comparison")
		}
		if told := EvidenceJSON(c) + Breach(Gate(c, evidence.Answer{})).Error(); strings.Contains(strings.ToUpper(told), planted) {
			t.Errorf("the model was told: %s", told)
		}
	}
}

func TestTheModelChecksCanFail(t *testing.T) {
	c := memotest.Case(t, "workstations")
	good, bad := truthful(c, 1), evidence.Answer{RecommendedSupplier: c.Winner}
	for name, test := range map[string]struct {
		e    evidence.Turn
		want evidence.ID
	}{
		"sound":        {evidence.Turn{Accepted: &good, EvidenceCalls: 1, InputTokens: 1, OutputTokens: 1}, ""},
		"all rejected": {evidence.Turn{Model: "m"}, ""},
		"no evidence":  {evidence.Turn{Accepted: &good, InputTokens: 1, OutputTokens: 1}, evidence.ModelUsedEvidence},
		"no usage":     {evidence.Turn{Accepted: &good, EvidenceCalls: 1}, evidence.ModelUsedEvidence},
		"a bad answer": {evidence.Turn{Accepted: &bad, EvidenceCalls: 1, InputTokens: 1, OutputTokens: 1}, evidence.ModelGated},
	} {
		for _, check := range Checks(c, test.e) {
			if check.Passed == (check.ID == test.want) {
				t.Errorf("%s: %+v", name, check)
			}
		}
	}
}

func TestTheControlsNoticeABlindGate(t *testing.T) {
	for _, c := range []*award.Comparison{
		memotest.Case(t, "workstations"), memotest.Case(t, "review"), memotest.Case(t, "single"), memotest.Case(t, "lots"), memotest.Case(t, "tie"), {},
		memotest.Evaluate(t, "case_id: unread\nsuppliers: [{id: x, source: x.json}, {id: y, terms: {price: 9}}]"),
		memotest.Evaluate(t, "case_id: keys\nsuppliers: [{id: a b, terms: {price: 5}}, {id: a_b, terms: {price: 9}}]"),
		memotest.Evaluate(t, "case_id: keys\nsuppliers: [{id: a b, terms: {price: 9}}, {id: a_b, terms: {price: 5}}]"),
		memotest.Evaluate(t, "case_id: gap\nmethod: {award: per_item}\nitems: [{id: p, quantity: 1}, {id: q, quantity: 1}]\nsuppliers: [{id: x, lines: [{item: p, unit_price: 1}]}]"),
	} {
		if err := controls(c, sheet.gate); err != nil {
			t.Error(c.CaseID, err)
		}
		for _, blind := range []evidence.Rule{RuleChoice, RuleStatement, RuleRequired, RuleCitation, RuleForm} {
			if controls(c, func(s sheet, a evidence.Answer) []evidence.Rejection {
				return slices.DeleteFunc(s.gate(a), func(r evidence.Rejection) bool { return r.Rule == blind })
			}) == nil {
				t.Errorf("%s: a gate without the rule %s went unnoticed", c.CaseID, blind)
			}
		}
	}
}

func TestTheEvidenceOfAHugeCaseFits(t *testing.T) {
	for name, c := range map[string]*award.Comparison{
		"200 bids":       memotest.Large(t, 200, 25, "whole"),
		"200 bids, lots": memotest.Large(t, 200, 25, "per_item"),
		"1,000 lots":     memotest.Large(t, 3, 1000, "per_item"),
	} {
		s := newSheet(c)
		if e := s.evidence(); len(encode(e)) > maxEvidence || len(e.Statements) < 15 || len(e.Statements) > 60 {
			t.Errorf("%s: %d statements in %d bytes", name, len(e.Statements), len(encode(e)))
		}
		if err := controls(c, sheet.gate); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLongStatementsAreKeptFromTheModelButStayValid(t *testing.T) {
	s := newSheet(memotest.Case(t, "workstations"))
	before := s.evidence()
	for _, said := range s.Statements {
		said.Text = strings.Repeat("x", maxEvidence/6)
	}
	after := s.evidence()
	if size := len(encode(after)); size > maxEvidence || s.gate(after.Answer(MaxOptional)) != nil || s.gate(before.Answer(MaxOptional)) != nil {
		t.Errorf("%d bytes for %v", size, after.Answer(MaxOptional))
	}
}
