package compare

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/decide"
)

// takeInOrder decides the award with all the alternates in order, and then with one fewer each time, for as long as no bid can win.
// A run that some bid might meet is never passed over: it is asked about, and the answers decide whether it is taken.
func takeInOrder(facts award.Facts, searcher *allot.Searcher) (*decide.Decision, error) {
	m, answers := facts.Case.Method, ask.New(facts.Answers)
	if len(m.AlternatesInOrder) == 0 || facts.Seals.All() {
		return settle(facts, answers, searcher)
	}
	var trials []award.Trial
	for n := len(m.AlternatesInOrder); ; n-- {
		facts.Case.Method.Alternates = slices.Concat(m.Alternates, m.AlternatesInOrder[:n])
		d, err := settle(facts, answers, searcher)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial(m.AlternatesInOrder[:n], &d.Comparison))
		if n == 0 || d.Comparison.Status != award.NoAward {
			d.Comparison.AlternatesTried = trials
			return d, nil
		}
		answers = d.Inquiry.ForOtherGoods()
	}
}

func trial(alternates []string, c *award.Comparison) award.Trial {
	t := award.Trial{Alternates: alternates, Status: c.Status}
	for _, b := range c.Suppliers {
		sound := !slices.ContainsFunc(b.Failures, func(f award.Failure) bool { return f.Code != award.OverBudget })
		if sound && b.Price != nil && (t.Lowest == nil || b.Price.Cmp(*t.Lowest) < 0) {
			t.Lowest, t.Supplier = b.Price, b.ID
		}
	}
	return t
}
