package award_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
)

func proposalOf(name string, price int) string {
	return fmt.Sprintf(`{"name": %q, "terms": {"price": %d}}`, name, price)
}

func TestRevisionsAndSecondOffers(t *testing.T) {
	const (
		rival   = ", {id: e, terms: {price: 1050}}]"
		freight = "suppliers: [{id: a, source: a.json, terms: {freight: 100}}, {id: b, source: b.json, supersedes: a}" + rival
		apart   = "suppliers: [{id: a, source: a.json}, {id: b, source: b.json}" + rival
		late    = "deadline: 2026-01-10\nsuppliers: [{id: a, submitted: 2026-01-05, terms: {price: 1000}}, " +
			"{id: b, submitted: 2026-01-12, supersedes: a, terms: {price: 990}}, {id: e, submitted: 2026-01-05, terms: {price: 1050}}]"
		penalty = "suppliers: [{id: a, penalty_percent: 10, terms: {price: 1000}}, {id: b, supersedes: a, terms: {price: 990}}" + rival
		byLot   = "items: [{id: x, quantity: 1}, {id: y, quantity: 1}]\nmethod: {award: per_item, limits: {max_lots: 1}}\nsuppliers: [" +
			"{id: a, name: Ash, lines: [{item: x, unit_price: 10}]}, {id: b, name: Ash, lines: [{item: y, unit_price: 10}]}, " +
			"{id: e, lines: [{item: x, unit_price: 11}, {item: y, unit_price: 12}]}]"
	)
	ash := map[string]string{"a.json": proposalOf("Ash", 1000), "b.json": proposalOf("Ash", 990)}
	stored := func(f *award.Facts) { f.NoOrderTerms = true }
	play(t, []scenario{
		{name: "a penalty is kept", yaml: penalty, want: "e | 1.e=1050 2.b=990/1089"},
		{name: "a stored run dropped it", yaml: penalty, change: stored, want: "b | 1.b=990 2.e=1050"},
		{name: "a preference is kept", yaml: "suppliers: [{id: a, preference_percent: 10, terms: {price: 1200}}, {id: b, supersedes: a, terms: {price: 1100}}" + rival,
			want: "b | 1.b=1100/990 2.e=1050"},
		{name: "its own penalty stands", yaml: strings.Replace(penalty, "supersedes: a", "supersedes: a, penalty_percent: 1", 1), want: "b | 1.b=990/999.9 2.e=1050"},
		{name: "a penalty of nothing is its own", yaml: strings.Replace(penalty, "supersedes: a", "supersedes: a, penalty_percent: 0", 1), want: "b | 1.b=990 2.e=1050"},
		{name: "a third round is asked about the first one's freight", yaml: strings.Replace(freight, rival, ", {id: c, supersedes: b, terms: {price: 980}}"+rival, 1), files: ash,
			want: "needs_review | 1.c=980 2.e=1050 | terms_mismatch(c)"},
		{name: "entered freight is asked about", yaml: freight, files: ash, want: "needs_review | 1.b=990 2.e=1050 | terms_mismatch(b)", says: "freight for the earlier offer a"},
		{name: "the freight still applies", yaml: freight, files: ash, answers: say("set:case"), want: "e | 1.e=1050 2.b=1090"},
		{name: "the freight has gone", yaml: freight, files: ash, answers: say("as_read"), want: "b | 1.b=990 2.e=1050"},
		{name: "the revision has freight of its own", yaml: strings.Replace(freight, "supersedes: a", "supersedes: a, terms: {freight: 5}", 1), files: ash, want: "b | 1.b=995 2.e=1050"},
		{name: "a late revision of a bid that was in time", yaml: late, want: "needs_review | 1.e=1050 b=990? | unclear_standing(b)", says: "came after the deadline"},
		{name: "it replaces that bid all the same", yaml: late, answers: say("as_read"), want: "e | 1.e=1050 b=990!late_bid"},
		{name: "an earlier offer revises a later one",
			yaml: "suppliers: [{id: a, submitted: 2026-01-09, terms: {price: 1200}}, {id: b, submitted: 2026-01-05, supersedes: a, terms: {price: 990}}" + rival,
			want: "needs_review | 1.e=1050 b=990? | unclear_standing(b)", leader: "b"},
		{name: "one firm revises another's", yaml: "suppliers: [{id: a, name: Ash Ltd, terms: {price: 1000}}, {id: b, name: Oak Ltd, supersedes: a, terms: {price: 1100}}" + rival,
			want: "needs_review | 1.e=1050 b=1100? | unclear_standing(b)", says: `that one is from "Ash Ltd"`},
		{name: "two entries revise one",
			yaml: "suppliers: [{id: a, terms: {price: 1000}}, {id: b, supersedes: a, terms: {price: 990}}, {id: c, supersedes: a, terms: {price: 1200}}" + rival,
			want: "needs_review | 1.e=1050 b=990? c=1200? | duplicate_bid(b)"},
		{name: "a legal form is spelt in two ways", yaml: apart, files: map[string]string{"a.json": proposalOf("Ash Office Ltd", 1000), "b.json": proposalOf("Ash Office Limited", 1200)},
			want: "needs_review | 1.e=1050 a=1000? b=1200? | duplicate_bid(a)"},
		{name: "two firms start alike", yaml: apart, files: map[string]string{"a.json": proposalOf("Ash Office", 1000), "b.json": proposalOf("Ash Paving", 1200)},
			want: "a | 1.a=1000 2.e=1050 3.b=1200"},
		{name: "standing beside one offer is not standing beside a third", answers: say("as_read"),
			yaml: "suppliers: [{id: a, name: Ash, terms: {price: 1000}}, {id: b, name: Ash, terms: {price: 1100}}, {id: c, name: Ash, terms: {price: 1300}}" + rival,
			want: "needs_review | 1.e=1050 a=1000? b=1100? c=1300? | duplicate_bid(a)", says: "the same supplier's c"},
		{name: "limits would count one firm twice", yaml: byLot, want: "needs_review | a=10 b=10 e=23 | duplicate_bid(a,b) [x: needs_review] [y: needs_review]"},
		{name: "limits would keep one firm from winning all", yaml: strings.Replace(byLot, "max_lots", "max_suppliers", 1),
			want: "needs_review | a=10 b=10 e=23 | duplicate_bid(a,b) [x: needs_review] [y: needs_review]"},
		{name: "they are two suppliers after all", yaml: byLot, answers: say("as_read"), want: "recommended | a=10 b=10 e=23 [x: a] [y: b]"},
	})
}

func TestABidThatAnAnswerSetAsideNeverComesBackUnasked(t *testing.T) {
	const two = "suppliers: [{id: a, source: a.json}, {id: b, source: b.json}, {id: e, terms: {price: 1050}}]"
	files := map[string]string{"a.json": proposalOf("Ash", 1000), "b.json": proposalOf("Ash", 1020)}
	digested := func(f *award.Facts) {
		for i, r := range f.Readings {
			f.Readings[i].SHA256 = award.Digest(files[r.Source])
		}
	}
	before := scenario{yaml: two, files: files, change: digested, answers: say("exclude")}.facts(t)
	if got := summary(evaluate(t, before)); got != "b | 1.b=1020 2.e=1050 a=1000!excluded" {
		t.Fatal(got)
	}
	answered := func(f *award.Facts) { digested(f); f.Answers = before.Answers }
	withdrawn, revised := strings.Replace(two, "id: b,", "id: b, withdrawn: By letter,", 1), strings.Replace(two, "id: b,", "id: b, supersedes: a,", 1)
	play(t, []scenario{
		{name: "its twin withdraws", yaml: withdrawn, files: files, change: answered,
			want: "needs_review | 1.e=1050 a=1000? b=1020!withdrawn | unclear_standing(a)", says: "was set aside by Kim: Asked them"},
		{name: "it stays out", yaml: withdrawn, files: files, change: answered, answers: say("exclude"), want: "e | 1.e=1050 a=1000!excluded b=1020!withdrawn"},
		{name: "it is let back in", yaml: withdrawn, files: files, change: answered, answers: say("as_read"), want: "a | 1.a=1000 2.e=1050 b=1020!withdrawn"},
		{name: "it is revised", yaml: revised, files: files, change: answered, want: "needs_review | 1.e=1050 b=1020? | unclear_standing(b)"},
		{name: "its file changes", yaml: withdrawn, files: files, change: func(f *award.Facts) { answered(f); f.Readings[0].SHA256 = "another" },
			want: "a | 1.a=1000 2.e=1050 b=1020!withdrawn"},
	})
}
