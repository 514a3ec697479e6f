package award_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// TestMain seeds the properties. Pass -rapid.seed and -rapid.checks to search further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// withDoubts spoils some bids, and returns one way of settling all their doubts.
func withDoubts(t *rapid.T, f award.Facts) (doubtful, settled award.Facts) {
	doubtful, settled = clone(t, f), clone(t, f)
	for i := range f.Case.Suppliers {
		if kind := rapid.IntRange(-2*len(doubts), len(doubts)-1).Draw(t, "doubt"); kind >= 0 {
			doubts[kind](t, &doubtful, &settled, i)
		}
	}
	return doubtful, settled
}

func verdicts(c *award.Comparison) []string {
	list := []string{verdict(c.Outcome)}
	for _, lot := range c.Lots {
		list = append(list, verdict(lot.Outcome))
	}
	return list
}

func TestAnAwardThatWasNotHeldUpSurvivesAnySettlingOfItsDoubts(t *testing.T) {
	flagged := 0
	rapid.Check(t, func(t *rapid.T) {
		doubtful, settled := withDoubts(t, drawFacts(t))
		before, after := evaluate(t, doubtful), evaluateFree(t, settled)
		wellFormed(t, before)
		if before.Status == award.NeedsReview {
			return
		}
		if verdict(before.Outcome) != verdict(after.Outcome) {
			t.Fatalf("with doubts: %s\nsettled: %s", summary(before), summary(after))
		}
		if slices.ContainsFunc(before.Flags, func(f award.Finding) bool { return f.Code.Info().Kind == award.KindReview }) {
			flagged++
		}
	})
	if flagged < 25 {
		t.Errorf("only %d awards had a flagged doubt, which is too few to show anything", flagged)
	}
}

func TestTheOrderOfSuppliersAndLinesChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, _ := withDoubts(t, drawFacts(t))
		if f.Case.Method.Award = oneOf(t, "award", tender.Whole, tender.PerLot, tender.PerItem); f.Case.Method.Ties == tender.ListedFirst {
			f.Case.Method.Ties = tender.TiesToReview
		}
		shuffled := clone(t, f)
		shuffled.Case.Suppliers = rapid.Permutation(shuffled.Case.Suppliers).Draw(t, "suppliers")
		for _, s := range shuffled.Case.Suppliers {
			s.Entered.Lines = rapid.Permutation(s.Entered.Lines).Draw(t, "lines")
		}
		c := evaluate(t, f)
		wellFormed(t, c)
		if a, b := summary(c), summary(evaluate(t, shuffled)); a != b {
			t.Fatalf("%s\nshuffled: %s", a, b)
		}
	})
}

func TestTheOrderOfATabulationsRowsChangesNothing(t *testing.T) {
	facts := scenario{table: "A|1|1|1"}.facts(t)
	row := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("%s|%s|1|%s", oneOf(t, "bidder", "A", "B", "C"), oneOf(t, "item", "1", "2"), oneOf(t, "price", "3", "5", "11", "-1", "-3", ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		result := func(rows []string) string {
			text := rows[0]
			for _, r := range rows[1:] {
				text += "; " + r
			}
			*table(&facts) = tabulate(text)
			c := evaluate(t, facts)
			wellFormed(t, c)
			return summary(c)
		}
		rows := rapid.SliceOfN(row, 1, 12).Draw(t, "rows")
		if a, b := result(rows), result(rapid.Permutation(rows).Draw(t, "shuffled")); a != b {
			t.Fatalf("%s\nshuffled: %s", a, b)
		}
	})
}

func TestAddingAnIneligibleBidNeverChangesTheWinner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, _ := withDoubts(t, drawFacts(t))
		f.Case.Method.Award = oneOf(t, "award", tender.Whole, tender.PerLot)
		before, extra := verdicts(evaluate(t, f)), drawSupplier(t, "extra")
		if rapid.Bool().Draw(t, "excluded") {
			extra.Excluded = "barred"
		} else {
			extra.Entered.Terms[offer.WarrantyMonths] = offer.Term{Number: number("11")}
		}
		f.Case.Suppliers = slices.Insert(f.Case.Suppliers, 0, extra)
		if after := verdicts(evaluate(t, f)); !slices.Equal(before, after) {
			t.Fatalf("%v became %v", before, after)
		}
	})
}

// withWinner runs check on drawn cases that have a winner. check says whether it found anything to test, and enough must.
func withWinner(t *testing.T, check func(*rapid.T, award.Facts, *award.Comparison) bool, types ...tender.MethodType) {
	t.Helper()
	tested := 0
	rapid.Check(t, func(t *rapid.T) {
		f := drawFacts(t, types...)
		if c := evaluate(t, f); c.Winner != nil && check(t, f, c) {
			tested++
		}
	})
	if tested < 25 {
		t.Errorf("only %d cases had anything to test, which is too few to show anything", tested)
	}
}

func TestLoweringTheWinnersPriceNeverLosesItTheAward(t *testing.T) {
	withWinner(t, func(t *rapid.T, f award.Facts, c *award.Comparison) bool {
		price := c.Total.Mul(*oneOf(t, "cut", number("0.99"), number("0.5"), number("0.1")))
		if after := evaluate(t, repriced(t, f, *c.Winner, price)); verdict(after.Outcome) != *c.Winner {
			t.Fatalf("%s\nat %s: %s", summary(c), price, summary(after))
		}
		return true
	})
}

func TestAPriceToWinWinsAndACentMoreDoesNot(t *testing.T) {
	withWinner(t, func(t *rapid.T, f award.Facts, c *award.Comparison) bool {
		for _, p := range c.Sensitivity.PricesToWin {
			wins := func(price money.Decimal) bool {
				return verdict(evaluateFree(t, repriced(t, f, p.Supplier, price)).Outcome) == p.Supplier
			}
			if p.Price == nil && wins(money.Decimal{}) || p.Price != nil && (!wins(*p.Price) || wins(p.Price.Add(*number("0.01")))) {
				t.Fatalf("%s\n%s would not just win at %v", summary(c), p.Supplier, p.Price)
			}
		}
		return len(c.Sensitivity.PricesToWin) > 0
	})
}

func TestAWeightFlipFlipsAndANearerWeightDoesNot(t *testing.T) {
	withWinner(t, func(t *rapid.T, f award.Facts, c *award.Comparison) bool {
		for _, flip := range c.Sensitivity.WeightFlips {
			at := func(weight money.Decimal) *award.Comparison {
				g := clone(t, f)
				m := &g.Case.Method
				*map[string]*money.Decimal{"price": &m.Price.Weight, "q": &m.Criteria[0].Weight, "w": &m.Criteria[1].Weight}[flip.Criterion] = weight
				m.Ties = tender.TiesToReview
				return evaluate(t, g)
			}
			after := at(flip.To)
			if !slices.ContainsFunc(after.Suppliers, func(b award.Bid) bool { return b.ID == flip.Winner && *b.Rank == 1 }) {
				t.Fatalf("%+v gives %s", flip, summary(after))
			}
			nearer := flip.To.Add(number("0.01").Mul(money.FromInt(int64(flip.From.Cmp(flip.To)))))
			if c.Sensitivity.Margin.Sign() != 0 && verdict(at(nearer).Outcome) != *c.Winner {
				t.Fatalf("%+v, but %s flips too", flip, nearer)
			}
		}
		return len(c.Sensitivity.WeightFlips) > 0
	}, tender.Weighted)
}

func TestReversalsAreExactlyTheLosersWhoseRemovalChangesTheWinner(t *testing.T) {
	withWinner(t, func(t *rapid.T, f award.Facts, _ *award.Comparison) bool {
		// Few cases have a reversal by chance. It takes bids that are better as they are dearer, and weights that are close.
		f.Case.Requirements, f.Case.Method.Price.Weight, f.Case.Method.Criteria[0].Weight = tender.Requirements{}, *number("50"), *between(t, "weight", 4, 6, 10)
		for i := range f.Case.Suppliers {
			f = repriced(t, f, f.Case.Suppliers[i].ID, between(t, "price", 4, 6, 10).Mul(money.FromInt(int64(1+i*i))))
			f.Case.Suppliers[i].Scores["q"][0].Value = *between(t, "mark", min(4*int64(i), 8), min(4*int64(i)+2, 10), 1)
		}
		c := evaluate(t, f)
		if c.Winner == nil {
			return false
		}
		var want []award.Reversal
		for _, b := range c.Suppliers[1:] {
			g := clone(t, f)
			entryOf(g, b.ID).Excluded = "removed"
			if after := evaluate(t, g); after.Winner == nil {
				want = append(want, award.Reversal{Without: b.ID})
			} else if *after.Winner != *c.Winner {
				want = append(want, award.Reversal{Without: b.ID, Winner: *after.Winner})
			}
		}
		if got := c.Sensitivity.Reversals; !slices.Equal(got, want) {
			t.Fatalf("%s\nreversals %v, want %v", summary(c), got, want)
		}
		return want != nil
	}, tender.Weighted)
}
