package index

import (
	"cmp"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
)

// A Span is the days From to To, both included, in UTC. A zero end is open.
type Span struct{ From, To time.Time }

func (s Span) days() (from, to string) {
	if s.To.IsZero() {
		return s.From.Format(time.DateOnly), "9999-12-31"
	}
	return s.From.Format(time.DateOnly), s.To.Format(time.DateOnly)
}

// What Query.Currency can be, beside a currency's code.
const (
	// NoCurrency picks the runs with a total and no currency.
	NoCurrency = "none"
	// DeclaredCurrency picks those whose currency a person declared.
	DeclaredCurrency = "declared"
)

// A Query picks runs. Each field that is set must hold.
type Query struct {
	// Text is a run's id, or words of its case's id, its description, its bidders' names or its cause.
	Text     string
	Status   award.Status
	Decision run.DecisionKind
	// Firm is a supplier's whole name. Supplier is that, or else words of one name.
	Firm, Supplier string
	Flag           award.Code
	Batch          run.ID
	Currency       string
	// Decided, if false, picks the runs that have a report and no decision.
	Decided    *bool
	Superseded *bool
	// Per leaves out the runs whose outcome totals in that unit leave out.
	Per Unit
	// Span holds the day on which a run started, or with ByDay its Day.
	Span
	ByDay bool
	After Cursor
	Limit int

	reported string // the id of a case that has a report
}

// A Cursor is a place in the list. It stays good as runs arrive.
type Cursor struct {
	started time.Time
	id      run.ID
}

// Cursor returns the run's own.
func (r *Run) Cursor() Cursor { return Cursor{r.Started, r.ID} }

// ParseCursor is the reverse of String.
func ParseCursor(s string) (Cursor, error) {
	when, id, found := strings.Cut(s, "_")
	started, err := time.Parse(time.RFC3339Nano, when)
	if !found || err != nil {
		return Cursor{}, errors.New("give the value of next from the page before")
	}
	return Cursor{started, run.ID(id)}, nil
}

// String is empty for the zero Cursor.
func (c Cursor) String() string {
	if c.id == "" {
		return ""
	}
	return c.started.Format(time.RFC3339Nano) + "_" + string(c.id)
}

const (
	// A place is the millisecond of a run's start, and then so many bits of a hash of its id.
	hashBits = 20
	// A run whose place is taken is stored at the next that is free, which is never as far off as this.
	drift = 1 << 10
)

func (c Cursor) place() int64 {
	millisecond := min(max(0, c.started.UnixMilli()), math.MaxInt64>>(hashBits+1))
	return millisecond<<hashBits | int64(crc32.ChecksumIEEE([]byte(c.id))>>(32-hashBits))
}

// Compare is negative if c is the older.
func (c Cursor) Compare(other Cursor) int {
	return cmp.Or(cmp.Compare(c.place(), other.place()), cmp.Compare(c.id, other.id))
}

// List returns at most q.Limit runs, newest first, and where the next page starts if there is one.
func (s Shelf) List(q Query) (runs []*Run, next Cursor) {
	runs = []*Run{}
	limit := q.Limit
	q.Limit++
	for b := range s.locked {
		runs = append(runs, b.list(q)...)
	}
	if slices.SortFunc(runs, newestFirst); len(runs) > limit {
		return runs[:limit], runs[limit-1].Cursor()
	}
	return runs, next
}

func newestFirst(a, b *Run) int { return b.Cursor().Compare(a.Cursor()) }

// Undecided returns how many runs of a status have a report and no decision.
func (s Shelf) Undecided(status award.Status) int { return s.undecided(status, true) }

// Waiting returns how many of those are not superseded.
func (s Shelf) Waiting(status award.Status) int { return s.undecided(status, false) }

func (s Shelf) undecided(status award.Status, evenSuperseded bool) (n int) {
	for b := range s.locked {
		for row := range b.db.rows(`SELECT runs FROM undecided WHERE status = ? AND superseded <= ?`, status, evenSuperseded) {
			n += row.ColumnInt(0)
		}
	}
	return n
}

// facet returns the token in the search of the runs whose field has a value. It cannot be a word, which is letters or digits.
func facet[T ~string](field string, value T) string {
	return "x0" + string(run.DeriveID(field, string(value)))
}

func (r *Run) facets() []string {
	facets := []string{facet("all", ""), facet("status", r.Status), facet("batch", r.Batch), facet("superseded", strconv.FormatBool(r.Superseded))}
	if r.Error == nil {
		facets = append(facets, facet("case", r.CaseID), facet("decided", strconv.FormatBool(r.Decisions > 0)), facet("decision", r.Decision))
	}
	if r.Total != nil || r.Currency != "" {
		facets = append(facets, facet("currency", cmp.Or(r.Currency, NoCurrency)))
	}
	if r.CurrencyBy != "" {
		facets = append(facets, facet("currency", DeclaredCurrency))
	}
	for _, code := range r.Codes {
		facets = append(facets, facet("flag", code))
	}
	for _, bid := range r.Bids {
		facets = append(facets, facet("firm", bid.firm()))
	}
	return facets
}

// A plan is a query as SQLite takes it, and what is then asked of each run that it gives.
type plan struct {
	match     []string
	low, high int64
	tests     []func(*Run) bool
}

func (l *ledger) plan(q Query) *plan {
	p := &plan{high: math.MaxInt64}
	if l.db.supplier(entry{PerRun, supplierKey(l.declared.firm(q.Supplier))}) != nil && q.Firm == "" {
		q.Firm, q.Supplier = q.Supplier, ""
	}
	for field, value := range map[string]string{
		"status": string(q.Status), "decision": string(q.Decision), "flag": string(q.Flag), "batch": string(q.Batch), "currency": q.Currency,
		"case": q.reported, "firm": supplierKey(l.declared.firm(q.Firm)), "decided": truth(q.Decided), "superseded": truth(q.Superseded),
	} {
		if value != "" {
			p.match = append(p.match, facet(field, value))
		}
	}
	from, to := q.days()
	p.tests = append(p.tests, func(r *Run) bool {
		day := r.Started.Format(time.DateOnly)
		if q.ByDay {
			day = r.Day()
		}
		return from <= day && day <= to && (q.After.id == "" || r.Cursor().Compare(q.After) < 0) && (q.Per != PerCase || !r.repeat)
	})
	if !q.ByDay {
		p.low = Cursor{started: q.From}.place()
	}
	if !q.ByDay && !q.To.IsZero() {
		p.high = Cursor{started: q.To.AddDate(0, 0, 1)}.place() + drift
	}
	if q.After.id != "" {
		p.high = min(p.high, q.After.place()+drift)
	}
	if q.Supplier != "" {
		terms := p.words(l.db, q.Supplier)
		p.tests = append(p.tests, func(r *Run) bool { return anyHolds(r.texts()[1:], terms...) })
	}
	if q.Text != "" {
		p.search(l.db, q.Text)
	}
	return p
}

func truth(b *bool) string {
	if b == nil {
		return ""
	}
	return strconv.FormatBool(*b)
}

// words narrows the plan to the runs that have each word of a text. A text with none picks no run.
func (p *plan) words(db *database, text string) []term {
	terms := termsOf(text)
	for _, word := range slices.Concat(terms...) {
		expression := db.expression(word)
		if p.match = append(p.match, expression); expression == "" {
			p.high = -1
		}
	}
	if len(terms) == 0 {
		p.high = -1
	}
	return terms
}

// leastID is the fewest digits of a run's id by which it is found, so that no short number matches what is not shown.
const leastID = 8

// search takes words that are part of a supplier's name together, so that two other bidders cannot make up that name between them.
func (p *plan) search(db *database, text string) {
	if id := strings.ToLower(text); len(id) >= leastID {
		for row := range db.rows(`SELECT place FROM runs WHERE id BETWEEN ?1 AND ?1 || 'g' LIMIT 1`, id) {
			p.low, p.high = max(p.low, row.ColumnInt64(0)), min(p.high, row.ColumnInt64(0))
			return
		}
	}
	terms := p.words(db, text)
	if len(slices.Concat(terms...)) == 1 {
		return
	}
	isName := sync.OnceValue(func() bool {
		return len(terms) > 1 && len(db.firms(supplierKey(text), 1)) > 0
	})
	p.tests = append(p.tests, func(r *Run) bool {
		texts := r.texts()
		return anyHolds(texts, terms...) || !isName() && !slices.ContainsFunc(terms, func(t term) bool { return !anyHolds(texts, t) })
	})
}

// list returns at most q.Limit runs, newest first.
func (l *ledger) list(q Query) (runs []*Run) {
	p, oldest := l.plan(q), int64(math.MaxInt64)
	if p.low > p.high {
		return nil
	}
	for row := range l.db.rows(`SELECT body, place FROM search CROSS JOIN runs ON place = search.rowid
		WHERE search MATCH ? AND search.rowid BETWEEN ? AND ? ORDER BY search.rowid DESC`, cmp.Or(strings.Join(p.match, " AND "), facet("all", "")), p.low, p.high) {
		if len(runs) >= q.Limit && row.ColumnInt64(1) < oldest { // a run that drifted may come before a newer one
			break
		}
		if r := l.runAt(row); !slices.ContainsFunc(p.tests, func(test func(*Run) bool) bool { return !test(r) }) {
			runs, oldest = append(runs, r), min(oldest, r.Cursor().place())
		}
	}
	slices.SortFunc(runs, newestFirst)
	return runs[:min(len(runs), q.Limit)]
}

// runAt takes a row of a body and its place.
func (l *ledger) runAt(row *sqlite3.Stmt) *Run {
	const most = 2000
	place := row.ColumnInt64(1)
	if l.listed[place] == nil {
		if l.listed == nil || len(l.listed) >= most {
			l.listed = map[int64]*Run{}
		}
		l.listed[place] = body[stored](row).run()
	}
	return l.listed[place]
}
