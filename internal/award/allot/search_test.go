package allot_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
)

// Neither the cheapest bids nor any one supplier keeps these limits.
const crowded = `currency: USD
items: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]
method: {award: per_item, limits: {max_suppliers: 2, max_lots: 2}}
suppliers:
  - {id: a, lines: [{item: x, unit_price: 100}, {item: y, unit_price: 135}, {item: z, unit_price: 150}]}
  - {id: b, lines: [{item: x, unit_price: 140}, {item: y, unit_price: 100}, {item: z, unit_price: 120}]}
  - {id: c, lines: [{item: x, unit_price: 160}, {item: y, unit_price: 170}, {item: z, unit_price: 100}]}`

func TestASolverThatLiesGivesNoAward(t *testing.T) {
	honest := miptest.Solver(t)
	var first *mip.Answer
	for name, liar := range map[string]mip.Solver{
		"it finds nothing": func(*mip.Program) (mip.Answer, error) { return mip.Answer{Finished: true}, nil },
		"it gives nobody anything": func(p *mip.Program) (mip.Answer, error) {
			return mip.Answer{Values: make([]float64, len(p.Columns)), Finished: true}, nil
		},
		"it repeats itself": func(p *mip.Program) (a mip.Answer, err error) {
			if first == nil {
				a, err = honest(p)
				first = &a
			}
			return *first, err
		},
		"it calls the dearest the best": func(p *mip.Program) (mip.Answer, error) {
			if p.Ceiling != nil {
				return mip.Answer{Finished: true}, nil
			}
			for i := range p.Columns {
				p.Columns[i].Cost *= -1
			}
			return honest(p)
		},
	} {
		c, err := compare.Solve(new(awardtest.Facts(t, crowded, nil)), liar)
		if _, failed := errors.AsType[*award.SolverError](err); !failed || !errors.Is(err, mip.ErrFalse) || c != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLotsThatStandAloneNeedNoSolver(t *testing.T) {
	c, err := compare.Bids(awardtest.Facts(t, `method: {award: per_item}
scenarios: [{id: s, without: [a]}]
suppliers:
  - {id: a, terms: {discount_percent: 3}, lines: [{item: x, amount: 100.10}, {item: y, amount: 135.10}]}
  - {id: b, terms: {setup_fee: 1}, lines: [{item: x, amount: 140}, {item: y, amount: 100}]}
  - {id: c, excluded: Late, terms: {freight: 5}, lines: [{item: x, amount: 1}]}`, nil))
	if err != nil || c.Allocation != nil {
		t.Fatal(c, err)
	}
	var got []string
	for _, s := range c.Scenarios {
		got = append(got, s.ID+" "+string(s.Status)+" "+s.Total.String())
	}
	if want := []string{"no_limits recommended 197.10", "one_supplier recommended 228.14", "s recommended 240.00"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASearchThatStopsEmptyHandedIsNarrowedToTheSuppliersThatItLeanedTo(t *testing.T) {
	honest, stopped := miptest.Solver(t), false
	c, err := compare.Solve(new(awardtest.Facts(t, crowded, nil)), func(p *mip.Program) (mip.Answer, error) {
		a, err := honest(p)
		if !stopped {
			a, stopped = mip.Answer{Hints: a.Values, Floor: a.Floor - 2}, true
		}
		return a, err
	})
	if err != nil || c.Status != award.NeedsReview || c.Review[0].Code != award.NotProvenBest || c.Allocation.Total.String() != "320.00" || c.Allocation.CouldSave.String() != "10.00" {
		t.Fatalf("%v: %+v", err, c.Allocation)
	}
}
