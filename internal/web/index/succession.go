package index

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
)

// related returns the runs of a purchase and of all that are linked to it, oldest first, unless it is among those seen.
func (e *edit) related(purchase run.ID, seen map[run.ID]bool) (runs []*Run) {
	for queue := []run.ID{purchase}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, id := range e.db.texts(`SELECT id FROM purchases WHERE purchase = ?`, queue[0]) {
			r := e.get(run.ID(id))
			runs, queue = append(runs, r), append(queue, r.Purchases...)
		}
	}
	slices.SortFunc(runs, func(a, b *Run) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID)) })
	return slices.Compact(runs)
}

// A succession says how related runs follow each other.
type succession struct {
	// next has the run that replaced each, and inForce the decided runs whose award stands as of each.
	next    map[*Run]*Run
	inForce map[*Run][]*Run
	// overruled are the decided runs that a later decided one replaced.
	overruled map[*Run]bool
}

// succeed takes runs oldest first.
func succeed(runs []*Run) succession {
	s, latest := succession{map[*Run]*Run{}, map[*Run][]*Run{}, map[*Run]bool{}}, map[run.ID]*Run{}
	for _, r := range runs {
		for _, purchase := range r.Purchases {
			if before := latest[purchase]; before != nil && before.Batch != r.Batch {
				s.next[before], s.inForce[r] = r, append(s.inForce[r], s.inForce[before]...)
				delete(latest, purchase)
			}
		}
		if latest[r.Purchases[0]] = r; r.Decisions > 0 {
			for _, decided := range s.inForce[r] {
				s.overruled[decided] = true
			}
			s.inForce[r] = []*Run{r}
		}
	}
	return s
}

// supersede works out which of some related runs are out of date, and which stand for their purchase.
func (e *edit) supersede(runs []*Run) {
	s := succeed(runs)
	for _, r := range runs {
		superseded := s.next[r] != nil && (r.Decisions == 0 || s.overruled[r])
		repeat := superseded || r.Decisions == 0 && len(s.inForce[r]) > 0
		if superseded != r.Superseded || repeat != r.repeat {
			changed := *r
			changed.Superseded, changed.repeat = superseded, repeat
			e.after[r.ID] = &changed
		}
	}
}

// A Lineage is how a run stands among the others.
type Lineage struct {
	// Latest stands in the run's place, and is nil unless it was replaced.
	Latest *Run
	// Decided is an earlier run whose decision stands while this one has none.
	Decided *Run
	// Others are the other runs of its purchase, newest first.
	Others []*Run
	// Namesake is an earlier run of another purchase that goes by the same name, and was kept beside this one.
	Namesake *Run
}

// Lineage returns that of a run with a report.
func (b *Book) Lineage(id run.ID) (l Lineage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.begin()
	r := e.get(id)
	if r == nil || r.Purchases == nil {
		return l
	}
	runs := e.related(r.Purchases[0], map[run.ID]bool{})
	s := succeed(runs)
	for next := s.next[r]; next != nil; next = s.next[next] {
		l.Latest = next
	}
	if r.Decisions == 0 && len(s.inForce[r]) > 0 {
		l.Decided = s.inForce[r][0]
	}
	l.Others = slices.DeleteFunc(runs, func(other *Run) bool { return other == r })
	slices.Reverse(l.Others)
	if len(l.Others) == 0 {
		if namesakes := b.list(Query{reported: r.CaseID, Superseded: new(false), After: r.Cursor(), Limit: 1}); len(namesakes) > 0 {
			l.Namesake = namesakes[0]
		}
	}
	return l
}
