package index

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
)

// again is one of several runs of the case "desks", which its description names.
func again(name, day string, change func(*run.Summary)) *run.Summary {
	s := won(name, day, "USD")
	s.CaseID, s.Description, s.File = "desks", name, "case.yaml"
	if change != nil {
		change(s)
	}
	return s
}

func TestACaseThatIsRunAgainCountsOnce(t *testing.T) {
	doubted := func(s *run.Summary) { s.Status, s.Winner = award.NeedsReview, nil }
	fewer := func(s *run.Summary) { s.Suppliers = s.Suppliers[:2] }
	named := func(s *run.Summary) { s.File = "desks.csv" }
	row := func(s *run.Summary) { s.Batch = run.DeriveID("table", s.Description) }
	both := func(f, g func(*run.Summary)) func(*run.Summary) { return func(s *run.Summary) { f(s); g(s) } }
	dearer := func(s *run.Summary) { s.Suppliers[1].Price = new(money.FromInt(999)) }
	coded := func(s *run.Summary) { s.CaseID = "R-2601" }
	of := func(purchase run.ID, continues ...run.ID) func(*run.Summary) {
		return func(s *run.Summary) { s.Purchase, s.Continues = purchase, continues }
	}
	toBirch := decided(map[string]string{run.WholeAward: "b"})
	first := func(change func(*run.Summary)) *run.Summary { return again("first", "2026-03-01", change) }
	second := func(change func(*run.Summary)) *run.Summary { return again("second", "2026-03-02", change) }
	lost := failed("lost", "2026-03-03")
	lost.CaseID = "desks"

	for name, c := range map[string]struct {
		runs []*Run
		want string
	}{
		"a doubt was mended":                {[]*Run{Of(first(doubted), nil), Of(second(fewer), nil)}, "[first] superseded, 1 waiting, 90 awarded, 2 bids"},
		"the later run has a doubt":         {[]*Run{Of(first(nil), nil), Of(second(doubted), nil)}, "[first] superseded, 1 waiting, 0 awarded, 3 bids"},
		"the later run failed":              {[]*Run{Of(first(nil), nil), Of(lost, nil)}, "[] superseded, 1 waiting, 90 awarded, 3 bids"},
		"the earlier run is decided":        {[]*Run{Of(first(nil), nil), Of(second(nil), nil), Of(first(nil), toBirch)}, "[] superseded, 1 waiting, 95 awarded, 3 bids"},
		"both are decided":                  {[]*Run{Of(first(nil), toBirch), Of(second(nil), decided(nil))}, "[first] superseded, 0 waiting, 0 awarded, 3 bids"},
		"a tabulation was run again":        {[]*Run{Of(first(named), nil), Of(second(named), nil)}, "[first] superseded, 1 waiting, 90 awarded, 3 bids"},
		"the same bidders, at other prices": {[]*Run{Of(first(named), nil), Of(second(both(named, dearer)), nil)}, "[] superseded, 2 waiting, 180 awarded, 6 bids"},
		"a contract was corrected":          {[]*Run{Of(first(both(row, coded)), nil), Of(second(both(both(row, coded), fewer)), nil)}, "[first] superseded, 1 waiting, 90 awarded, 2 bids"},
		"one continues the other":           {[]*Run{Of(first(of("x")), nil), Of(second(of("y", "x")), nil)}, "[first] superseded, 1 waiting, 90 awarded, 3 bids"},
		"it continues a decided one":        {[]*Run{Of(first(of("x")), toBirch), Of(second(of("y", "x")), nil)}, "[] superseded, 1 waiting, 95 awarded, 3 bids"},
		"both continue a third":             {[]*Run{Of(first(of("x", "z")), nil), Of(second(of("y", "z")), nil)}, "[] superseded, 2 waiting, 180 awarded, 6 bids"},
		"two tabulations share a file name": {[]*Run{Of(first(named), nil), Of(second(both(named, fewer)), nil)}, "[] superseded, 2 waiting, 180 awarded, 5 bids"},
		"two tabulations share a case id":   {[]*Run{Of(first(row), nil), Of(second(both(row, fewer)), nil)}, "[] superseded, 2 waiting, 180 awarded, 5 bids"},
	} {
		for _, order := range []string{"together", "one by one", "backwards"} {
			shelf, runs := noted(), slices.Clone(c.runs)
			if order == "backwards" {
				slices.Reverse(runs)
			}
			for group := range slices.Chunk(runs, 1+len(runs)*one(order == "together")) {
				shelf[0].Note(group...)
			}
			if got := perCase(shelf); got != c.want {
				t.Errorf("%s, %s: %s, want %s", name, order, got, c.want)
			}
			if every, once := shelf.Totals(Span{}, PerRun).Total, shelf.Totals(Span{}, PerCase).Total; every.Repeats() != 0 || once.Runs != 2 || once.Milliseconds != 2000 {
				t.Errorf("%s, %s: a run is missing from %+v or %+v", name, order, every, once)
			}
		}
	}
}

func perCase(shelf Shelf) string {
	var superseded []string
	runs, _ := shelf.List(Query{Superseded: new(true), Limit: 10})
	for _, r := range runs {
		superseded = append(superseded, r.Description)
	}
	awarded, bids := "0", 0
	for _, sum := range shelf.Totals(Span{}, PerCase).Total.Sums {
		awarded = sum.Awarded.String()
	}
	suppliers, _ := shelf.Suppliers("", PerCase, 0, 10)
	for _, s := range suppliers {
		bids += s.Bids
	}
	return fmt.Sprintf("%v superseded, %d waiting, %s awarded, %d bids", superseded, shelf.Waiting(award.Recommended)+shelf.Waiting(award.NeedsReview), awarded, bids)
}

func TestABidThatWaitsOnAReviewHasNotLost(t *testing.T) {
	s := won("a", "2026-01-10", "USD")
	s.Status, s.Winner = award.NeedsReview, nil
	suppliers, _ := noted(s).Suppliers("birch", PerRun, 0, 10)
	if got, _ := json.Marshal(suppliers); string(got) != `[{"name":"Birch","bids":1,"wins":0,"open":1,"lost":{}}]` {
		t.Errorf("%s", got)
	}
}
