package allot

import (
	"slices"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Conditions lists the suppliers' terms that can forbid an allocation, and then the buyer's limits.
func (p *Problem) Conditions() (all []Condition) {
	add := func(set bool, name string, of int) {
		if set {
			all = append(all, Condition{name, of})
		}
	}
	for i, s := range p.Suppliers {
		add(s.Minimum != nil, offer.MinimumOrder, i)
		add(s.Maximum != nil, offer.MaximumOrder, i)
		add(s.Capacity != nil, offer.Capacity, i)
		add(s.AllOrNone > 0, offer.AllOrNone, i)
	}
	add(p.Limits.MaxSuppliers > 0, MaxSuppliers, Nobody)
	add(p.Limits.MinSuppliers > 0, MinSuppliers, Nobody)
	add(p.Limits.MaxLots > 0, MaxLots, Nobody)
	add(p.Limits.MaxSharePercent != nil, MaxShare, Nobody)
	return all
}

// Only returns the problem with no conditions but some.
func (p *Problem) Only(conditions []Condition) *Problem {
	q := &Problem{Quantities: p.Quantities, Suppliers: slices.Clone(p.Suppliers), Limits: tender.Limits{}, Places: p.Places}
	for i, s := range p.Suppliers {
		q.Suppliers[i].Terms = Terms{Rebates: s.Rebates}
	}
	for _, c := range conditions {
		switch c.Name {
		case offer.MinimumOrder:
			q.Suppliers[c.Of].Minimum = p.Suppliers[c.Of].Minimum
		case offer.MaximumOrder:
			q.Suppliers[c.Of].Maximum = p.Suppliers[c.Of].Maximum
		case offer.Capacity:
			q.Suppliers[c.Of].Capacity = p.Suppliers[c.Of].Capacity
		case offer.AllOrNone:
			q.Suppliers[c.Of].AllOrNone = p.Suppliers[c.Of].AllOrNone
		case MaxSuppliers:
			q.Limits.MaxSuppliers = p.Limits.MaxSuppliers
		case MinSuppliers:
			q.Limits.MinSuppliers = p.Limits.MinSuppliers
		case MaxLots:
			q.Limits.MaxLots = p.Limits.MaxLots
		case MaxShare:
			q.Limits.MaxSharePercent = p.Limits.MaxSharePercent
		}
	}
	return q
}

// What the search for a conflict may spend: questions to the solver, and sets of conditions that it looks at.
const (
	mostConflictSearches = 150
	mostSets             = 200_000
)

// An inquest finds which conditions of a problem cannot be met together.
type inquest struct {
	*Searcher
	problem *Problem
	// broken holds what each allocation seen so far breaks. A conflict has a condition from each.
	broken         [][]Condition
	searches, sets int
	// cut is set once a bound on work has left a question open.
	cut bool
}

// Conflict returns conditions that no allocation meets together, for a problem that has none that meets all.
// Smallest is false where the bound on work left it open whether fewer would do.
func (s *Searcher) Conflict(p *Problem) (conflict []Condition, smallest bool, err error) {
	in := &inquest{Searcher: s, problem: p}
	for _, a := range slices.Concat(p.cheapest(), p.wholes()) {
		in.broken = append(in.broken, a.Broken)
	}
	if slices.Contains(p.offered(), true) && p.Limits.MaxSuppliers != 1 {
		// The control: a solver that finds nothing here would find nothing anywhere.
		if r, err := s.ask("a control", p.Only(nil), query{Goal: anyAtAll}); err != nil || r.allocation == nil {
			return nil, false, orUntrue(err, "it finds no allocation even where there is no condition")
		}
	}
	all := p.Conditions()
	conflict = all
	for _, c := range all {
		rest := slices.DeleteFunc(slices.Clone(conflict), func(d Condition) bool { return d == c })
		if conflicts, err := in.conflicts(rest); err != nil {
			return nil, false, err
		} else if conflicts {
			conflict = rest
		}
	}
	for size := 1; size < len(conflict); size++ {
		if found, err := in.among(nil, size); err != nil || found != nil {
			return slices.DeleteFunc(all, func(c Condition) bool { return !slices.Contains(found, c) }), !in.cut, err
		}
	}
	return conflict, !in.cut, nil
}

func orUntrue(err error, why string) error {
	if err != nil {
		return err
	}
	return Untrue(why)
}

// met returns what a known allocation breaks, if one meets a set of conditions. It picks the one that breaks the fewest.
func (in *inquest) met(set []Condition) (fewest []Condition, met bool) {
	for _, broken := range in.broken {
		if (!met || len(broken) < len(fewest)) && !slices.ContainsFunc(broken, func(c Condition) bool { return slices.Contains(set, c) }) {
			fewest, met = broken, true
		}
	}
	return fewest, met
}

// conflicts reports whether a set of conditions is proven to leave no allocation.
func (in *inquest) conflicts(set []Condition) (bool, error) {
	p := in.problem.Only(set)
	for q := (query{Goal: anyAtAll}); ; in.searches++ {
		if _, met := in.met(set); met || p.Limits.MaxSuppliers == 1 {
			return !met, nil
		}
		if in.searches >= mostConflictSearches || len(q.Exclude) == mostTries {
			in.cut = true
			return false, nil
		}
		r, err := in.ask("the conflict", p, q)
		if err != nil || r.allocation == nil {
			in.searches, in.cut = in.searches+1, in.cut || !r.Finished
			return r.Finished, err
		}
		q.Exclude, in.broken = append(q.Exclude, r.allocation), append(in.broken, in.problem.Assess(r.allocation).Broken)
	}
}

// among returns a conflict that adds at most more conditions to a set, or nil. One of them must be broken by any allocation that meets the set.
func (in *inquest) among(set []Condition, more int) ([]Condition, error) {
	if in.sets++; in.sets > mostSets {
		in.cut = true
		return nil, nil
	}
	if conflicts, err := in.conflicts(set); err != nil || conflicts {
		return set, err
	}
	broken, _ := in.met(set)
	for i := 0; i < len(broken) && more > 0; i++ {
		if found, err := in.among(append(slices.Clip(set), broken[i]), more-1); err != nil || found != nil {
			return found, err
		}
	}
	return nil, nil
}
