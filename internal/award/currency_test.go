package award_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender"
)

func TestABidThatNamesNoCurrencyIsAskedAboutWhereAnotherIsLikely(t *testing.T) {
	const (
		two      = "suppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]\n"
		euros    = two + "exchange_rates: {EUR: 1.1}"
		canadian = two + "exchange_rates: {CAD: 0.7}"
		unstated = two + "# no currency"
	)
	quotes := func(a, b string) map[string]string {
		const head = "Description,Quantity,Unit price\nDesk,1,"
		return map[string]string{"a.csv": head + a + "\n", "b.csv": head + b + "\n"}
	}
	play(t, []scenario{
		{name: "it would lose in the case's other currency", yaml: euros, files: quotes("1000", "EUR 950"),
			want: "needs_review | 1.a=1000 2.b=1045 | missing_term(a)", leader: "a", says: "names no currency, and the case also has EUR"},
		{name: "it is in the case's", yaml: euros, files: quotes("1000", "EUR 950"), answers: say("as_read"), want: "a | 1.a=1000 2.b=1045"},
		{name: "it is in the other", yaml: euros, files: quotes("1000", "EUR 950"), answers: say("set:eur"), want: "b | 1.b=1045 2.a=1100"},
		{name: "it wins in either", yaml: euros, files: quotes("900", "EUR 950"), want: "a | 1.a=900 2.b=1045", flags: "missing_term"},
		{name: "its sign fits only one", yaml: euros, files: quotes("$1000", "EUR 950"), want: "a | 1.a=1000 2.b=1045", flags: "-missing_term"},
		{name: "its sign fits both", yaml: canadian, files: quotes("$1200", "USD 1000"), want: "needs_review | 1.b=1000 2.a=1200 | missing_term(a)"},
		{name: "its dollars are Canadian", yaml: canadian, files: quotes("$1200", "USD 1000"), answers: say("set:CAD"), want: "a | 1.a=840 2.b=1000"},
		{name: "the run gives a currency for bare amounts", yaml: euros, files: quotes("1000", "EUR 950"), change: func(f *award.Facts) { f.Currency = "USD" },
			want: "a | 1.a=1000 2.b=1045"},
		{name: "there is one currency, and the prices are alike", yaml: unstated, files: quotes("1000", "EUR 1100"), want: "a | 1.a=1000 2.b=1100", flags: "-missing_term"},
		{name: "it is far cheaper than a rival in yen", yaml: unstated, files: quotes("10000", "JPY 1400000"),
			want: "needs_review | 1.a=10000 2.b=1400000 | missing_term(a)", says: "its price is far from those that do"},
		{name: "it is far dearer than a rival in euros", yaml: two + "currency: EUR", files: quotes("1400000", "EUR 10000"),
			want: "needs_review | 1.b=10000 2.a=1400000 | missing_term(a)"},
		{name: "it is then compared at a rate", yaml: two + "currency: EUR", files: quotes("1400000", "EUR 10000"), answers: say("set:JPY", "set:0.006"),
			want: "a | 1.a=8400 2.b=10000"},
		{name: "a proposal means the case's by none", yaml: "exchange_rates: {EUR: 1.1}\nsuppliers: [{id: a, source: a.json}, {id: b, terms: {price: 950, currency: EUR}}]",
			files: map[string]string{"a.json": `{"terms": {"price": 1000}}`}, want: "a | 1.a=1000 2.b=1045"},
		{name: "but not one that was chosen only to compare in",
			yaml:  "# no currency\nsuppliers: [{id: a, source: a.json}, {id: b, terms: {price: 950, currency: EUR}}, {id: c, terms: {price: 2000, currency: USD}}]",
			files: map[string]string{"a.json": `{"terms": {"price": 1000}}`}, answers: say("set:USD", "set:EUR", "set:1.1"),
			want: "b | 1.b=1045 2.a=1100 3.c=2000"},
		{name: "an earlier round names another", yaml: "exchange_rates: {GBP: 1.3}\nsuppliers: [{id: old, terms: {price: 1000, currency: GBP}}, " +
			"{id: a, source: a.json, supersedes: old}, {id: b, terms: {price: 1050}}]",
			files: map[string]string{"a.json": `{"terms": {"price": 990}}`}, want: "needs_review | 1.a=990 2.b=1050 | missing_term(a)"},
		{name: "a tabulation spells out the case's for others", yaml: "exchange_rates: {GBP: 1.3}\ntabulation: t.csv",
			files: map[string]string{"t.csv": "Bidder,Price,Currency\nA,990,\nB,1050,USD\nC,2000,GBP\n"}, want: "needs_review | 1.a=990 2.b=1050 3.c=2600 | missing_term(a)"},
		{name: "a tabulation marks only foreign bids", yaml: "exchange_rates: {GBP: 1.3}\ntabulation: t.csv",
			files: map[string]string{"t.csv": "Bidder,Price,Currency\nA,990,\nB,1050,\nC,2000,GBP\n"}, want: "a | 1.a=990 2.b=1050 3.c=2600"},
		{name: "an answer holds when its cause has gone", yaml: two, files: quotes("1000", "USD 1045"),
			change: func(f *award.Facts) {
				f.Answers = scenario{yaml: euros, files: quotes("1000", "EUR 950"), answers: say("set:EUR")}.facts(t).Answers
			}, answers: say("set:1.1"), want: "b | 1.b=1045 2.a=1100"},
		{name: "as read lapses with the case's currency", yaml: two + "currency: GBP\nexchange_rates: {EUR: 1.1}", files: quotes("1000", "EUR 950"),
			change: func(f *award.Facts) {
				f.Answers = scenario{yaml: euros, files: quotes("1000", "EUR 950"), answers: say("as_read")}.facts(t).Answers
			}, want: "needs_review | 1.a=1000 2.b=1045 | missing_term(a)"},
		{name: "a stored run assumed the case's", yaml: euros, files: quotes("1000", "EUR 950"), change: func(f *award.Facts) { f.NoOrderTerms = true },
			want: "a | 1.a=1000 2.b=1045"},
	})
}

func TestAnAddedAmountLapsesWhenAnotherAnswerChangesTheCurrency(t *testing.T) {
	facts := scenario{yaml: "# no currency\nsuppliers: [{id: a, terms: {price: 900, currency: USD, setup_fee: 200}}, {id: b, terms: {price: 150000, currency: JPY}}]"}.facts(t)
	give := func(typed string) *award.Comparison {
		t.Helper()
		asked := evaluate(t, facts)
		for _, q := range asked.Questions {
			if q.Check(typed) == nil {
				facts.Answers = append(facts.Answers, asked.Bind(&facts, tender.Answer{Question: q.ID, Answer: typed, By: "Kim"}))
				return evaluate(t, facts)
			}
		}
		t.Fatalf("no question takes %s: %s", typed, summary(asked))
		return nil
	}
	give("add:200")
	give("set:JPY")
	if c := give("set:150"); summary(c) != "needs_review | 1.a=135000 2.b=150000 | uncounted_cost(a)" || len(c.Answered) != 2 {
		t.Fatalf("%s, by %+v", summary(c), c.Answered)
	}
	if c := give("add:30000"); summary(c) != "b | 1.b=150000 2.a=165000" {
		t.Error(summary(c))
	}
}
