package award_test

import (
	"math/big"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award/advise"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/test/expect"
)

// Each step's result is made twice. The next step is given one, and must leave it equal to the other.
func TestNoStepChangesTheResultOfTheOneBefore(t *testing.T) {
	deeply := cmp.Options{
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmp.Comparer(func(a, b *big.Rat) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 }),
		cmp.FilterPath(func(p cmp.Path) bool { return p.Last().Type().Kind() == reflect.Func }, cmp.Ignore()),
		cmpopts.IgnoreUnexported(catalog.Catalog{}), // it remembers the names that it has folded
	}
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		if checked++; checked > 25 { // a deep comparison is slow
			return
		}
		f, _ := withDoubts(t, drawFacts(t))
		f.Case.Method.Award = oneOf(t, "award", tender.Whole, tender.PerLot, tender.PerItem)
		withPassages(t, &f)
		for _, q := range evaluate(t, f).Questions {
			f.Answers = append(f.Answers, drawAnswer(t, q))
		}
		field := func() *match.Field { return expect.Must(match.Bids(clone(t, f), ask.New(f.Answers))) }
		matrix := func() *price.Matrix { return expect.Must(price.Bids(field())) }
		decision := func() *decide.Decision { return expect.Must(decide.Award(matrix(), &allot.Searcher{})) }

		usedField, usedMatrix, usedDecision := field(), matrix(), decision()
		expect.Must(price.Bids(usedField))
		expect.Must(decide.Award(usedMatrix, &allot.Searcher{}))
		advise.On(usedDecision, &allot.Searcher{})
		if diff := cmp.Diff([]any{field(), matrix(), decision().Comparison}, []any{usedField, usedMatrix, usedDecision.Comparison}, deeply); diff != "" {
			t.Fatal(diff)
		}
	})
}
