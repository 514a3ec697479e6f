package award_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/test/expect"
)

const (
	fee        = "suppliers: [{id: a, terms: {price: 900, installation_fee: 200, training: 50}}, {id: b, terms: {price: 1000}}]"
	noWarranty = warranty + "suppliers: [{id: a, terms: {price: 90}}, {id: b, terms: {price: 100, warranty_months: 24}}]"
	disputed   = "suppliers: [{id: a, source: a.json, terms: {price: 90}}, {id: b, terms: {price: 100}}]"
	skipped    = `method: {type: weighted, price: {weight: 30}, criteria: [{id: q, weight: 70, max: 10}]}
suppliers: [{id: a, terms: {price: 100}, scores: {q: {kim: 8, wolf: 4}}}, {id: b, terms: {price: 100}, scores: {q: {kim: 7}}}]`
	slipped = "suppliers: [{id: a, lines: [{item: x, quantity: 1, unit_price: 600, amount: 400}]}, {id: b, lines: [{item: x, quantity: 1, unit_price: 500}]}]"
	byItem  = "method: {award: per_item}\nitems: [{id: x, quantity: 1}, {id: y, quantity: 1}]\n"
)

func say(answers ...string) []string { return answers }

var answerScenarios = []scenario{
	{name: "several fees are one question, and the amount is added", yaml: fee, answers: say("add:250"), want: "b | 1.b=1000 2.a=1150", flags: "-uncounted_cost",
		says: "Plus USD 250.00, as answered by Kim: Asked them"},
	{name: "or left out", yaml: fee, answers: say("as_read"), want: "a | 1.a=900 2.b=1000", flags: "-uncounted_cost"},
	{name: "an added amount is held against the budget", yaml: "requirements: {budget: 920}\n" + fee, answers: say("add:21"), want: "no_award | a=921!over_budget b=1000!over_budget"},
	{name: "no answer takes a price below zero", yaml: fee, answers: say("add:-901"), want: "invalid: takes the price of a below zero"},
	{name: "a bid with a gap leads", yaml: noWarranty, want: "needs_review | 1.b=100 a=90? | missing_term(a)", leader: "a"},
	{name: "a term that is set is tested", yaml: noWarranty, answers: say("set:24"), want: "a | 1.a=90 2.b=100"},
	{name: "and may fail", yaml: noWarranty, answers: say("set:12"), want: "b | 1.b=100 a=90!insufficient_warranty", says: "as answered by Kim"},
	{name: "a value that cannot be used is asked for again", yaml: "requirements: {max_delivery_days: 9}\nsuppliers: [{id: a, terms: {price: 90}}]",
		answers: say("set:-1", "set:3"), want: "a | 1.a=90"},
	{name: "a yes or no", yaml: "requirements: {terms: [{term: insured, equals: true}, {term: grade, equals: A}]}\nsuppliers: [{id: a, terms: {price: 90}}]",
		answers: say("set:yes", "set:A"), want: "a | 1.a=90"},
	{name: "the case may state what the proposal does not", yaml: warranty + "exchange_rates: {EUR: 2}\nsuppliers: [{id: a, source: a.json, terms: {warranty_months: 24, freight: 5, currency: EUR}}]",
		files: proposal(`{"terms": {"price": 110}}`), want: "a | 1.a=230", flags: "-terms_mismatch"},
	{name: "the proposal is right", yaml: disputed, files: proposal(`{"terms": {"price": 110}}`), answers: say("as_read"), want: "b | 1.b=100 2.a=110", flags: "-terms_mismatch"},
	{name: "the case is right", yaml: disputed, files: proposal(`{"terms": {"price": 110}}`), answers: say("set:case"), want: "a | 1.a=90 2.b=100"},
	{name: "neither is", yaml: disputed, files: proposal(`{"terms": {"price": 110}}`), answers: say("set:95"), want: "a | 1.a=95 2.b=100", flags: "-terms_mismatch"},
	{name: "an unreadable bid's price is read out", yaml: warranty + "suppliers: [{id: a, source: a.json}, {id: b, terms: {price: 100, warranty_months: 24}}]",
		files: proposal(`{`), answers: say("set:90", "set:24"), want: "a | 1.a=90 2.b=100", flags: "-unreadable_proposal"},
	{name: "one rate serves every bid", yaml: "suppliers: [{id: a, terms: {price: 90, currency: EUR}}, {id: b, terms: {price: 80, currency: EUR}}, {id: c, terms: {price: 100}}]",
		answers: say("set:1.2"), want: "b | 1.b=96 2.c=100 3.a=108"},
	{name: "a case with no currency is given one", yaml: "# no currency\nsuppliers: [{id: a, terms: {price: 90, currency: EUR}}, {id: b, terms: {price: 80, currency: GBP}}]",
		answers: say("set:eur", "set:1.2"), want: "a | 1.a=90 2.b=96"},
	{name: "a winner needs a price", yaml: "tax_basis: net\nsuppliers: [{id: a, terms: {price: 60, tax_included: true}}, {id: b, terms: {price: 100}}]",
		want: "needs_review | 1.b=100 a | unknown_tax_rate(a)", leader: "a"},
	{name: "and has one once its rate is known", yaml: "tax_basis: net\nsuppliers: [{id: a, terms: {price: 60, tax_included: true}}, {id: b, terms: {price: 100}}]",
		answers: say("set:20%"), want: "a | 1.a=50 2.b=100"},
	{name: "a bid came in time", yaml: "deadline: 2026-02-15\nsuppliers: [{id: a, terms: {price: 90}}]", answers: say("as_read"), want: "a | 1.a=90"},
	{name: "or late", yaml: "deadline: 2026-02-15\nsuppliers: [{id: a, terms: {price: 90}}]", answers: say("set:2026-02-16"), want: "no_award | a=90!late_bid"},
	{name: "one of two offers is withdrawn", yaml: "suppliers: [{id: a1, name: Acme, terms: {price: 90}}, {id: a2, name: Acme, terms: {price: 95}}]",
		answers: say("exclude"), want: "a2 | 1.a2=95 a1=90!excluded", flags: "-duplicate_bid"},
	{name: "two offers are one question", yaml: "suppliers: [{id: a1, name: Acme, terms: {price: 90}}, {id: a2, name: Acme, terms: {price: 95}}]",
		want: "needs_review | a1=90? a2=95? | duplicate_bid(a1)", leader: "a1"},
	{name: "a tie has no leader", yaml: "suppliers: [{id: a, terms: {price: 5}}, {id: b, terms: {price: 5}}]", want: "needs_review | 1.a=5 1.b=5 | tie(a,b)", leader: "-"},
	{name: "a person breaks it", yaml: "suppliers: [{id: a, terms: {price: 5}}, {id: b, terms: {price: 5}}, {id: c, terms: {price: 5}}]",
		answers: say("set:b"), want: "b | 1.b=5 2.a=5 2.c=5"},
	{name: "the corrected price stands", yaml: slipped, answers: say("as_read"), want: "b | 1.b=500 2.a=600", flags: "arithmetic_corrected(a)"},
	{name: "or the stated one", yaml: slipped, answers: say("add:-200"), want: "a | 1.a=400 2.b=500"},
	{name: "an evaluator skipped a bid", yaml: skipped, want: "needs_review | 1.b=100@79 2.a=100@72 | missing_mark(b)", leader: "b", says: "no mark from wolf for q"},
	{name: "and gives the mark", yaml: skipped, answers: say("set:3"), want: "a | 1.a=100@72 2.b=100@65"},
	{name: "a mark that could change nothing is flagged", yaml: strings.Replace(skipped, "kim: 8, wolf: 4", "kim: 2, wolf: 4", 1),
		want: "b | 1.b=100@79 2.a=100@51", flags: "missing_mark(b)"},
	{name: "a percentage applies to every item", yaml: byItem + `suppliers:
  - {id: a, terms: {setup_fee: 30}, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 100}]}
  - {id: b, lines: [{item: x, unit_price: 105}, {item: y, unit_price: 120}]}`, answers: say("add:15%"), want: "recommended | b=225 a=230 [x: b] [y: a]"},
	{name: "a total over the budget is approved", yaml: byItem + "requirements: {budget: 150}\nsuppliers: [{id: a, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 100}]}]",
		answers: say("as_read"), want: "recommended | a=200 [x: a] [y: a]"},
	{name: "totals without lines are flagged", table: threeRows, change: func(f *award.Facts) { f.Readings[0].Proof = &reading.Proof{TotalsOnly: true} },
		want: "a | 1.a=100 2.b=110 3.c=120", flags: "lines_not_read(a,b,c)"},
}

func TestAnswers(t *testing.T) { play(t, answerScenarios) }

func TestAnAnswerThatDoesNotFitIsRefusedWithThoseThatDo(t *testing.T) {
	for yaml, refused := range map[string][]string{
		fee:        {"", "yes", "add", "add:1,200", "add:-101%", "add:1e999", "set:5", "as_read:5", "item:1"},
		noWarranty: {"as_read", "set:two years", "set:24%", "add:5"},
		skipped:    {"set:11", "set:-1"},
	} {
		facts := scenario{yaml: yaml}.facts(t)
		q := evaluate(t, facts).Questions[0]
		for _, typed := range refused {
			if err := q.Check(typed); err == nil {
				t.Errorf("%q answers %s", typed, q.Text)
			} else {
				expect.InOrder(t, err.Error(), q.ID, q.Options[0].Answer, "exclude")
			}
			facts.Answers = append(facts.Answers, tender.Answer{Question: q.ID, Answer: typed})
		}
		if c := evaluate(t, facts); c.Status != award.NeedsReview || c.Answered != nil {
			t.Errorf("%v settled %s", refused, q.Text)
		}
	}
}

func TestASlipOffersTheSuppliersOwnFigure(t *testing.T) {
	if o := evaluate(t, scenario{yaml: slipped}.facts(t)).Questions[0].Options; o[1].Answer != "add:-200.00" {
		t.Errorf("the options are %v", o)
	}
}

func TestALaterAnswerReplacesAnEarlierOne(t *testing.T) {
	facts := scenario{yaml: fee, answers: say("exclude")}.facts(t)
	id := facts.Answers[0].Question
	if evaluate(t, facts).Question(id) == nil {
		t.Fatal("an answered question cannot be found")
	}
	facts.Answers = append(facts.Answers, tender.Answer{Question: id, Answer: "add:10", By: "Wolf"})
	if c := evaluate(t, facts); summary(c) != "a | 1.a=910 2.b=1000" || len(c.Answered) != 1 || c.Answered[0].Answer.By != "Wolf" {
		t.Errorf("%s, by %+v", summary(c), c.Answered)
	}
}

func TestAnAnswerAboutATypedBidLapsesOnlyWhenThatBidChanges(t *testing.T) {
	answers := scenario{yaml: fee, answers: say("as_read")}.facts(t).Answers
	for yaml, want := range map[string]award.Status{
		"description: Desks\n\n" + strings.Replace(fee, "1000", "1001", 1): award.Recommended,
		strings.Replace(fee, "200", "300", 1):                              award.NeedsReview,
	} {
		if c := evaluate(t, scenario{yaml: yaml, change: func(f *award.Facts) { f.Answers = answers }}.facts(t)); c.Status != want {
			t.Errorf("%s gives %s", yaml, summary(c))
		}
	}
}

// drawAnswer picks one of a question's options, and a value for it.
func drawAnswer(t *rapid.T, q award.Question) tender.Answer {
	typed := strings.NewReplacer("AMOUNT", between(t, "amount", 0, 8, 50).String(), "PERCENT", between(t, "percent", 0, 4, 25).String(),
		"NUMBER", between(t, "number", 0, 4, 12).String(), "RATE", oneOf(t, "rate", "0.5", "1", "3"), "DATE", "2026-02-02",
		"ITEM", oneOf(t, "item", append(q.Items[:len(q.Items):len(q.Items)], "x")[:max(1, len(q.Items))]...),
	).Replace(oneOf(t, "option", q.Options...).Answer)
	if err := q.Check(typed); err != nil {
		t.Fatal(err)
	}
	return tender.Answer{Question: q.ID, Answer: typed, By: "Kim"}
}

// withPassages moves some typed bids into files that leave something over.
func withPassages(t *rapid.T, f *award.Facts) {
	for i := range f.Case.Suppliers {
		if s := &f.Case.Suppliers[i]; s.Source == nil && rapid.IntRange(0, 2).Draw(t, "has a file") == 0 {
			s.Entered.Unread = rapid.SliceOfN(rapid.SampledFrom([]offer.Passage{fuel, greeting, disallowed, scanned, rebate("60")}), 1, 2).Draw(t, "passages")
			f.Readings = append(f.Readings, offer.File{Source: s.ID + ".txt", Offer: s.Entered})
			s.Source, s.Entered = &tender.Source{Name: s.ID + ".txt"}, nil
		}
	}
}

func TestAnsweringWhatIsAskedAlwaysSettlesTheAward(t *testing.T) {
	answered := 0
	rapid.Check(t, func(t *rapid.T) {
		f, _ := withDoubts(t, drawFacts(t))
		f.Case.Method.Award = oneOf(t, "award", tender.Whole, tender.Whole, tender.PerLot, tender.PerItem)
		withPassages(t, &f)
		c, excluded := evaluate(t, f), []string{}
		for ; c.Status == award.NeedsReview; c = evaluate(t, f) {
			wellFormed(t, c)
			for _, q := range c.Questions {
				if slices.ContainsFunc(f.Answers, func(a tender.Answer) bool { return a.Question == q.ID }) {
					t.Fatalf("%s asks again: %+v", summary(c), q)
				}
				a := drawAnswer(t, q)
				if f.Answers = append(f.Answers, a); a.Answer == award.Exclude {
					excluded = append(excluded, q.Suppliers...)
				}
			}
			answered++
		}
		if wellFormed(t, c); c.Status == award.Recommended && c.Total == nil {
			t.Fatalf("the award has no price: %s", summary(c))
		}
		if slices.ContainsFunc(excluded, func(id string) bool { return !c.Bid(id).IsIneligible() }) {
			t.Fatalf("%v were set aside, but the award is %s", excluded, summary(c))
		}
	})
	if answered < 100 {
		t.Errorf("only %d rounds of answers were given, which is too few to show anything", answered)
	}
}

func TestTheLeaderWinsIfEverythingIsConfirmedAsRead(t *testing.T) {
	confirmed := 0
	rapid.Check(t, func(t *rapid.T) {
		f := drawFacts(t)
		f.Case.Method.Award = oneOf(t, "award", tender.Whole, tender.PerLot, tender.PerItem)
		for _, s := range f.Case.Suppliers {
			if rapid.Bool().Draw(t, "has a fee") {
				s.Entered.Terms["setup_fee"] = offer.Term{Number: between(t, "fee", 1, 8, 25)}
			}
		}
		withPassages(t, &f)
		before := evaluate(t, f)
		after := before
		for slices.ContainsFunc(after.Questions, func(q award.Question) bool { return q.Code != award.Tie }) {
			for _, q := range after.Questions {
				f.Answers = append(f.Answers, tender.Answer{Question: q.ID, Answer: "as_read"})
			}
			after, confirmed = evaluate(t, f), confirmed+1
		}
		was, is := append(before.Lots, award.Lot{Outcome: before.Outcome}), append(after.Lots, award.Lot{Outcome: after.Outcome})
		for i := range was {
			if leader, winner := was[i].Leader, is[i].Winner; (leader == nil) != (winner == nil) || leader != nil && *leader != *winner {
				t.Fatalf("%s\nconfirmed: %s", summary(before), summary(after))
			}
		}
	})
	if confirmed < 100 {
		t.Errorf("only %d rounds of answers were given, which is too few to show anything", confirmed)
	}
}

func TestALeaderWithAPassageOfItsOwnIsNeverRecommended(t *testing.T) {
	withWinner(t, func(t *rapid.T, f award.Facts, c *award.Comparison) bool {
		s := entryOf(f, *c.Winner)
		s.Entered.Unread = these(oneOf(t, "passage", fuel, greeting, disallowed, scanned))
		if after := evaluate(t, f); len(after.Questions) != 1 || after.Leader == nil || *after.Leader != s.ID || after.Questions[0].Quotes[0].Text != s.Entered.Unread[0].Text {
			t.Fatalf("%s\nbecame %s", summary(c), summary(after))
		}
		return true
	})
}
