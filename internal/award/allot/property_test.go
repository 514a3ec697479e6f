package allot_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/award/mip/miptest"
)

var events = flag.Uint64("events", 120, "how many seeded events to hold against exhaustive search")

func TestEveryAwardIsTheOneThatExhaustiveSearchFinds(t *testing.T) {
	var lock sync.Mutex
	seen := map[string]int{}
	t.Run("events", func(t *testing.T) {
		for seed := range *events {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				e := draw(seed)
				kind := check(t, e)
				if t.Failed() {
					t.Log(e.yaml())
				}
				lock.Lock()
				defer lock.Unlock()
				seen[kind]++
			})
		}
	})
	t.Log(seen)
	for _, kind := range []string{"one best", "tie", "tie by rule", "conflict", "harmless doubt", "doubt that could change it", "outdone by freight or a rebate"} {
		if seen[kind] == 0 {
			t.Errorf("no event had the outcome %q", kind)
		}
	}
}

func check(t *testing.T, e event) (kind string) {
	facts := awardtest.Facts(t, e.yaml(), nil)
	c, err := compare.Solve(&facts, miptest.Solver(t))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := compare.Bids(facts); err != nil || fmt.Sprint(again.Status, leaders(again)) != fmt.Sprint(c.Status, leaders(c)) {
		t.Errorf("the recorded searches give another award (%v)", err)
	}
	trials := e.all(false)
	level, got := best(trials), leaders(c)
	if trials == nil {
		return "a lot with no bid"
	}
	if c.Status == award.NeedsReview && len(c.Questions) == 0 || !c.Allocation.Proven {
		t.Errorf("it needs review for %v, with the questions %v", c.Review, c.Questions)
	}
	if i := slices.IndexFunc(level, func(best trial) bool { return slices.Equal(best.winners, got) }); level == nil && c.Allocation.Total != nil {
		t.Fatalf("%v breaks %v", got, e.try(got, false).broken)
	} else if level != nil && (i < 0 || c.Allocation.Total.String() != money(level[i].total)) {
		t.Fatalf("got %v at %v, want one of %v", got, c.Allocation.Total, level)
	}
	tie := slices.ContainsFunc(c.Review, func(f award.Finding) bool { return f.Code == award.Tie })
	if tie != (len(level) > 1 && e.ties == "review") {
		t.Errorf("a tie is reported: %t; the best are %v", tie, level)
	}
	checkScenarios(t, e, c)
	resolutions := e.resolutions()
	switch {
	case tie:
		return "tie"
	case len(resolutions) > 1:
		return checkDoubts(t, resolutions, c, level)
	case level == nil:
		checkConflict(t, trials, c)
		return "conflict"
	case e.try(got, false).outdone(trials):
		if len(c.Review) != 1 || c.Review[0].Code != award.UncountedCost {
			t.Errorf("freight and rebates favour another allocation than %v, but the review is %v", got, c.Review)
		}
		return "outdone by freight or a rebate"
	case c.Status != award.Recommended || !c.Total.Equal(*c.Allocation.Total):
		t.Fatalf("got %s at %v: %v", c.Status, c.Total, c.Review)
	}
	checkCosts(t, e, c, level[0])
	if len(level) == 1 {
		return "one best"
	}
	lateness := func(winners []int) (sum int) {
		for lot, s := range winners {
			sum += s * (2*len(winners) - lot)
		}
		return sum
	}
	if slices.ContainsFunc(level, func(other trial) bool { return lateness(other.winners) < lateness(got) }) {
		t.Errorf("%v does not favour those listed first, among %v", got, level)
	}
	return "tie by rule"
}

func leaders(c *award.Comparison) (winners []int) {
	for _, lot := range c.Lots {
		if lot.Leader != nil {
			winners = append(winners, int((*lot.Leader)[1]-'0'))
		}
	}
	return winners
}

// checkDoubts fails if some way of settling the doubts changes an award that was made.
func checkDoubts(t *testing.T, resolutions []event, c *award.Comparison, asRead []trial) string {
	changes := slices.ContainsFunc(resolutions, func(e event) bool {
		level := best(e.all(true))
		return (level == nil) != (asRead == nil) || level != nil && (len(level) > len(asRead) ||
			!slices.ContainsFunc(level, func(best trial) bool { return slices.Equal(best.winners, leaders(c)) }))
	})
	switch {
	case changes && c.Status != award.NeedsReview:
		t.Errorf("it is %s with %v, though a doubt could change that", c.Status, leaders(c))
	case changes:
		return "doubt that could change it"
	case c.Status == award.NeedsReview:
		return "doubt that was asked about to be safe"
	}
	return "harmless doubt"
}

func checkConflict(t *testing.T, trials []trial, c *award.Comparison) {
	var named, all []string
	for _, condition := range c.Allocation.Conflict {
		named = append(named, condition.Of+" "+condition.Limit)
	}
	for _, trial := range trials {
		all = append(all, trial.broken...)
	}
	slices.Sort(all)
	conflicts := func(set []string) bool {
		return !slices.ContainsFunc(trials, func(t trial) bool {
			return !slices.ContainsFunc(t.broken, func(name string) bool { return slices.Contains(set, name) })
		})
	}
	var smaller func(set, rest []string) bool
	smaller = func(set, rest []string) bool {
		return len(set) < len(named) && (conflicts(set) || len(rest) > 0 && (smaller(append(set, rest[0]), rest[1:]) || smaller(set, rest[1:])))
	}
	if c.Status != award.NoAward || !conflicts(named) || smaller(nil, slices.Compact(all)) {
		t.Errorf("it is %s, and %q is not a smallest conflict", c.Status, named)
	}
}

func checkScenarios(t *testing.T, e event, c *award.Comparison) {
	free, one, without := e, e, e
	free.limits, one.limits, without.bidders = limits{}, limits{maxSuppliers: 1}, slices.Clone(e.bidders)
	without.bidders[0].out = true
	for i, variant := range []event{free, one, without} {
		trials := variant.all(false)
		level, got, sure := best(trials), c.Scenarios[i], len(e.resolutions()) == 1
		fits := func(won trial) bool {
			status := award.Recommended
			if len(level) > 1 && e.ties == "review" || won.outdone(trials) {
				status = award.NeedsReview
			}
			return money(won.total) == got.Total.String() && (got.Status == status || !sure)
		}
		if (level == nil) != (got.Total == nil) || level == nil && sure && got.Status != award.NoAward || level != nil && !slices.ContainsFunc(level, fits) {
			t.Errorf("scenario %s is %s at %v, want one of %v", got.ID, got.Status, got.Total, level)
		}
	}
}

// checkCosts holds what each limit costs, and why each lot was lost, against the trials.
func checkCosts(t *testing.T, e event, c *award.Comparison, won trial) {
	for _, l := range c.Allocation.Limits {
		lifted := e
		*map[string]*int64{"max_suppliers": &lifted.limits.maxSuppliers, "min_suppliers": &lifted.limits.minSuppliers, "max_lots": &lifted.limits.maxLots,
			"max_share_percent": &lifted.limits.maxShare}[l.Limit] = 0
		level := best(lifted.all(false))
		if free := level[0].cost.Cmp(won.cost) == 0; free && l.Cost.Sign() != 0 ||
			!free && !slices.ContainsFunc(level, func(best trial) bool { return money(best.total) == c.Total.Sub(l.Cost).String() }) {
			t.Errorf("%s costs %s, but without it the best are %v", l.Limit, l.Cost, level)
		}
	}
	for _, l := range c.Allocation.Lost {
		moved := leaders(c)
		moved[l.Lot[1]-'0'] = int(l.Supplier[1] - '0')
		if broken := e.try(moved, false).broken; !slices.Contains(broken, l.Of+" "+l.Limit) && (broken != nil || !strings.Contains("freight rebates rounding", l.Limit)) {
			t.Errorf("%+v, but that would break %q", l, broken)
		}
	}
}
