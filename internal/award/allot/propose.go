package allot

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/mip"
)

// solve has the solver answer the query.
func (m *model) solve(solver mip.Solver, halvings int) (award.Search, error) {
	if len(m.program.Columns) == 0 || slices.ContainsFunc(m.program.Rows, func(r mip.Row) bool { return len(r.Terms) == 0 && r.Sense != mip.AtMost && r.Bound > 0 }) {
		return award.Search{Finished: true}, nil
	}
	o := m.objective()
	m.setGoal(o)
	m.program.Halvings = halvings
	answer, err := solver(&m.program)
	if err != nil {
		return award.Search{}, err
	}
	made := award.Search{Finished: answer.Finished}
	if m.Goal == leastCost && (answer.Values != nil || !answer.Finished) {
		made.Floor = o.floor(answer.Floor)
	}
	if answer.Values == nil {
		if answer.Hints != nil && m.only == nil && m.Goal == leastCost {
			made.Winners, err = m.narrow(solver, halvings, answer.Hints)
		}
		return made, err
	}
	made.Winners = make([]string, len(m.takes))
	for lot, takes := range m.takes {
		for _, t := range takes {
			if answer.Values[t.column] > 0.5 {
				made.Winners[lot] = m.Suppliers[t.supplier].ID
			}
		}
	}
	return made, nil
}

// narrow looks for an allocation among the few sellers that the solver leaned to most, where it found none among them all.
// It proves nothing, and the floor stays that of the whole search.
func (m *model) narrow(solver mip.Solver, halvings int, hints []float64) ([]string, error) {
	columns, used := slices.Sorted(maps.Keys(m.sellers)), 0.0
	for _, column := range columns {
		used += min(1, max(0, hints[column]))
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(hints[b], hints[a]) })
	const lessWork = 5
	for _, spare := range []float64{2, 2 + used} {
		var only []seller
		for _, column := range columns[:min(len(columns), int(math.Round(used+spare)))] {
			only = append(only, m.sellers[column])
		}
		if made, err := newModel(m.Problem, m.query, only).solve(solver, halvings+lessWork); err != nil || made.Winners != nil {
			return made.Winners, err
		}
	}
	return nil, nil
}
