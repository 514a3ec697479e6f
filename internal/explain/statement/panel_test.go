package statement

import (
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/test/expect"
)

func TestAPanelsMarksAreGivenWithoutItsMembersNames(t *testing.T) {
	says(t, awardtest.Evaluate(t, `currency: USD
method: {type: weighted, price: {weight: 50}, criteria: [{id: quality, weight: 50, max: 10}]}
panel: [kim, lou, ned]
consensus: [{supplier: fir, criterion: quality, score: 5, reason: Site visit}]
suppliers:
  - {id: first, name: Ash, terms: {price: 125}, scores: {quality: {kim: 6, lou: 6, ned: 10}}}
  - {id: ash, name: Ash, supersedes: first, terms: {price: 100}}
  - {id: elm, name: Elm, terms: {price: 100}, scores: {quality: {kim: 7, lou: 7, ned: 5}}}
  - {id: fir, name: Fir, terms: {price: 100}, scores: {quality: {kim: 9, lou: 2, ned: 9}}}
  - {id: oak, name: Oak, terms: {price: 50}, withdrawn: By letter}`, nil), map[string]string{
		"apart.ash":              "marks for Ash are far apart on quality (from 6 to 10, out of 10).",
		"apart.elm":              "",
		"apart.fir":              "",
		"consensus.fir":          "The panel agreed to give Fir 5 for quality (the mean was 6.67). Its reason: “Site visit”.",
		"rounds.ash":             "Ash made 2 offers, and only the last counts. It is USD 25.00 (20%) below the first.",
		"bid.oak":                "*Oak withdrew its bid of USD 50.00.",
		"flag.evaluator_decides": "*One evaluator decides: Ash and Elm.",
		"decide":                 "tell the 3 other bidders.",
	})
}

// envelopes seals the named files, and opens the others unless that is all three.
func envelopes(t *testing.T, ash string, files map[string]string, sealed ...string) *award.Comparison {
	facts := awardtest.Facts(t, `currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 50}, criteria: [{id: quality, weight: 50, max: 10, min_score: 4}]}
panel: [kim, lou]
suppliers:
  - {id: ash, name: Ash, source: a.json, scores: {quality: {`+ash+`}}}
  - {id: elm, name: Elm, source: b.json, scores: {quality: {kim: 6, lou: 6}}}
  - {id: fir, name: Fir, source: c.json, scores: {quality: {kim: 2, lou: 2}}}`, files)
	facts.Seals = &award.Seals{Files: map[string]string{}}
	for _, name := range sealed {
		facts.Seals.Files[name] = "digest of " + name
	}
	if files != nil {
		facts.Seals.Opens = "first"
	}
	return expect.Must(compare.Bids(facts))
}

func TestWhileThePricesAreSealedOnlyTheMarksAreCompared(t *testing.T) {
	says(t, envelopes(t, "kim: 8, lou: 8", nil, "a.json", "b.json", "c.json"), map[string]string{
		"outcome":   "*the prices are still sealed",
		"marks.ash": "Ash has 40 points on the criteria, and passes with rank 1.",
		"marks.fir": "It is not eligible, since it misses the requirement on score for quality (2; required: at least 4). Its price stays sealed.",
		"open":      "*Open the prices",
		"bid.elm":   "", "decide": "",
	})
	says(t, envelopes(t, "kim: 8", nil, "a.json", "b.json", "c.json"), map[string]string{
		"marks.elm": "Elm has 30 points on the criteria, as the marks stand.", "answer": "*Answer the open question", "open": "",
	})
	says(t, envelopes(t, "kim: 8, lou: 8", map[string]string{"a.json": `{"terms": {"price": 100}}`, "b.json": `{"terms": {"price": 99}}`}, "c.json"), map[string]string{
		"envelopes": "before any price was read", "bid.fir": "The price of Fir was not opened. It is not eligible", "marks.ash": "",
	})
}
