package allot

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// A Searcher puts questions to the solver, and keeps its proposals, so that the same award can be reached again without it.
type Searcher struct {
	// Solver is nil where only Searches may be used.
	Solver   mip.Solver
	Searches []award.Search
	// stops counts the searches that reached their bound. Each halves the next one's, which bounds the work of a whole run.
	stops int
}

// A query is one question about a problem.
type query struct {
	Goal goal
	// Exclude holds allocations that are known, and Ceiling is the most that the answer may cost.
	Exclude []Allocation
	Ceiling *big.Rat
}

// A goal is what a query's answer should be best at.
type goal string

const (
	leastCost goal = "least cost"
	// earliest prefers the suppliers that come first.
	earliest goal = "earliest"
	// anyAtAll only keeps the conditions.
	anyAtAll goal = "any"
	// upset could beat the one allocation that is excluded, if doubts were settled its way.
	upset goal = "upset"
)

// A reply is a Search whose allocation is known to name a bidder for each lot that has one.
type reply struct {
	award.Search
	allocation Allocation
}

func (s *Searcher) ask(purpose string, p *Problem, q query) (reply, error) {
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{p.facts(), q}); err != nil {
		return reply{}, err
	}
	id := fmt.Sprintf("%.8x", digest.Sum(nil))
	i := slices.IndexFunc(s.Searches, func(made award.Search) bool { return made.Question == id })
	if i < 0 {
		if s.Solver == nil {
			return reply{}, fmt.Errorf("%w for %s", award.ErrUnsolved, purpose)
		}
		made, err := newModel(p, q, nil).solve(s.Solver, s.stops)
		if err != nil {
			return reply{}, &award.SolverError{Cause: err}
		}
		if made.Question, made.For, i = id, purpose, len(s.Searches); !made.Finished {
			s.stops++
		}
		s.Searches = append(s.Searches, made)
	}
	return p.read(s.Searches[i], q)
}

// facts lists all that an answer depends on. It is part of the stored format, since searches are found by its digest.
func (p *Problem) facts() []any {
	all := []any{p.Quantities, p.Limits, p.Places}
	for _, s := range p.Suppliers {
		all = append(all, s.ID, s.Minimum, s.Maximum, s.Capacity, s.AllOrNone, s.Unsure, s.Freight.Lo, s.Freight.Hi, s.Weight.Lo, s.Weight.Hi, s.Burden.Lo, s.Burden.Hi)
		for _, r := range s.Rebates {
			all = append(all, r.From, r.Percent)
		}
		for _, b := range s.Bids {
			all = append(all, b.Lot, b.Unsure, b.Order.Lo, b.Goods.Lo, b.Fixed.Lo, b.Merit.Lo)
			if !b.certain() {
				all = append(all, b.Order.Hi, b.Goods.Hi, b.Fixed.Hi, b.Merit.Hi)
			}
		}
	}
	return all
}

// Untrue is the error for an answer of the solver's that exact arithmetic disproves.
func Untrue(why string) error {
	return &award.SolverError{Cause: fmt.Errorf("%w: %s", mip.ErrFalse, why)}
}

func (p *Problem) read(made award.Search, q query) (reply, error) {
	r := reply{Search: made}
	if q.Goal == leastCost && made.Floor == nil && (made.Winners != nil || !made.Finished) {
		return r, Untrue("it does not say how good its allocation is")
	}
	if made.Winners == nil {
		return r, nil
	}
	offered := p.offered()
	if len(made.Winners) != len(offered) {
		return r, Untrue("it does not give each lot one supplier")
	}
	for lot, id := range made.Winners {
		s := slices.IndexFunc(p.Suppliers, func(s Supplier) bool { return s.ID == id })
		if s == Nobody && offered[lot] || s != Nobody && p.Suppliers[s].Bid(lot) == nil {
			return r, Untrue("it gives a lot to a supplier with no eligible bid for it")
		}
		r.allocation = append(r.allocation, s)
	}
	if slices.ContainsFunc(q.Exclude, func(known Allocation) bool { return slices.Equal(known, r.allocation) }) {
		return r, Untrue("it repeats an allocation that it was told to leave out")
	}
	return r, nil
}

// An Outcome is what is known of a problem's best allocations.
type Outcome struct {
	// Level holds those found that share the least cost, in the order of the rule for ties. It is empty if none was found.
	Level []*Assessment
	// Proven is set where none costs less, and Complete where Level also holds all that cost the same, or at least two.
	Proven, Complete bool
	// Floor is the least that any could cost. It may be nil.
	Floor *big.Rat
}

// Best returns the first of Level, or nil.
func (o *Outcome) Best() *Assessment {
	if len(o.Level) == 0 {
		return nil
	}
	return o.Level[0]
}

// consider takes in allocations, and reports whether one was better than all before it.
func (o *Outcome) consider(all ...*Assessment) (better bool) {
	for _, a := range all {
		known := func(b *Assessment) bool { return slices.Equal(a.Allocation, b.Allocation) }
		switch best := o.Best(); {
		case a.Broken != nil || slices.ContainsFunc(o.Level, known):
		case best == nil || a.Cost.Lo.Cmp(best.Cost.Lo) < 0:
			o.Level, better = []*Assessment{a}, true
		case a.Cost.Lo.Cmp(best.Cost.Lo) == 0:
			o.Level = append(o.Level, a)
		}
	}
	slices.SortFunc(o.Level, func(a, b *Assessment) int {
		return cmp.Or(cmp.Compare(a.lateness(), b.lateness()), slices.Compare(a.Allocation, b.Allocation))
	})
	return better
}

// lateness is less the more lots go to suppliers that come first, and the earlier those lots are.
func lateness(supplier, lot, lots int) int { return supplier * (2*lots - lot) }

func (a Allocation) lateness() (sum int) {
	for lot, s := range a {
		sum += lateness(s, lot, len(a))
	}
	return sum
}

// mostTries bounds the proposals for one problem. More are needed only where many lie within the solver's tolerance of each other.
const mostTries = 12

// mostLevel is how many equal allocations are enough to show.
const mostLevel = 4

// Solve finds a problem's best allocation. The solver's tolerance could hide one that is better by a hair, or as good,
// so it is asked again for any other that comes that close, and each is priced exactly. With byRule, a tie is searched
// for the allocation that favours the suppliers which come first.
func (s *Searcher) Solve(purpose string, p *Problem, byRule bool) (o Outcome, _ error) {
	if all, ok := p.obvious(); ok {
		o.Proven, o.Complete = true, true
		o.consider(all...)
		return o, nil
	}
	for q := (query{Goal: leastCost}); !o.Complete && len(q.Exclude) < mostTries; {
		r, err := s.ask(purpose, p, q)
		if err != nil {
			return o, err
		}
		if o.take(p, r); r.allocation == nil || !r.Finished {
			break
		}
		if q.Exclude = append(q.Exclude, r.allocation); o.Best() != nil {
			q.Ceiling = o.Best().Cost.Lo
		}
	}
	if err := o.crossCheck(p); err != nil || !byRule || !o.Proven || len(o.Level) < 2 {
		return o, err
	}
	r, err := s.ask(purpose, p, query{Goal: earliest, Ceiling: o.Best().Cost.Lo})
	if err == nil && r.allocation != nil && o.consider(p.Assess(r.allocation)) {
		err = Untrue("it later found an allocation better than the one that it called the best")
	}
	return o, err
}

// take adds what a reply shows of the allocations that had not been tried.
func (o *Outcome) take(p *Problem, r reply) {
	if r.allocation == nil && r.Finished {
		o.Proven, o.Complete = true, true
		return
	}
	if r.allocation != nil && o.consider(p.Assess(r.allocation)) {
		o.Floor = nil // An earlier one may have been wrong.
	}
	if r.Floor != nil {
		o.Floor = rat.Max(r.Floor, cmp.Or(o.Floor, r.Floor))
	}
	o.Proven = o.Best() != nil && o.Floor != nil && o.Floor.Cmp(o.Best().Cost.Lo) >= 0
	o.Complete = o.Proven && len(o.Level) > 1
}

// crossCheck tries the allocations that take no search to find. One that is better disproves a proof.
func (o *Outcome) crossCheck(p *Problem) error {
	better := o.consider(slices.Concat(p.cheapest(), p.wholes())...)
	if best := o.Best(); best != nil && o.Proven {
		better = o.consider(p.neighbours(best, mostLevel)...) || better
	}
	if better && o.Proven {
		return Untrue("there is an allocation that keeps every condition, and is better than any that it says there is")
	}
	o.Complete = o.Complete || o.Proven && len(o.Level) > 1
	return nil
}
