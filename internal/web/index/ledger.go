package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
)

// A ledger keeps the search and every total up to date, so that a question costs only as much as its answer.
type ledger struct {
	db       *database
	declared declared
	damaged  []string
	// listed has the runs that lists gave of late, by place, since decoding is most of what a page costs.
	listed map[int64]*Run
}

func newLedger() ledger {
	db := openDatabase()
	check(db.conn.Exec(schema))
	return ledger{db: db}
}

// A stored run also has the fields that the API does not show.
type stored struct {
	Run
	Purchases []run.ID `json:"purchases,omitempty"`
	Repeat    bool     `json:"repeat,omitempty"`
}

func (s *stored) run() *Run {
	if s == nil {
		return nil
	}
	s.Run.Purchases, s.repeat = s.Purchases, s.Repeat
	return &s.Run
}

func (d *database) run(id run.ID) *Run {
	return first[stored](d, `SELECT body FROM runs WHERE id = ?`, id).run()
}

// An edit changes runs in memory, and writes them and their totals once at the end.
type edit struct {
	*ledger
	// before has each run that was looked at as the database holds it, and after as it should. Either is nil for none.
	before, after map[run.ID]*Run
}

func (l *ledger) begin() *edit { return &edit{l, map[run.ID]*Run{}, map[run.ID]*Run{}} }

func (e *edit) get(id run.ID) *Run {
	if _, known := e.before[id]; !known {
		e.before[id] = e.db.run(id)
		e.after[id] = e.before[id]
	}
	return e.after[id]
}

// enter gives the same ledger in whatever order and groups the runs and the declarations arrive.
func (l *ledger) enter(runs []*Run, declarations map[string]*run.Declaration) {
	l.db.do(`BEGIN`)
	defer l.db.do(`COMMIT`)
	e := l.begin()
	e.declare(declarations)
	var touched []run.ID
	for _, r := range runs {
		if r.ID != r.Batch && l.db.do(`INSERT OR IGNORE INTO tabulations VALUES (?) RETURNING 1`, r.Batch) {
			if whole := e.get(r.Batch); whole != nil && whole.Error != nil {
				e.after[r.Batch] = nil
			}
		}
		if !e.isNews(r) {
			continue
		}
		e.after[r.ID], touched = l.declared.apply(r), append(touched, r.Purchases...)
		for _, purchase := range r.Purchases {
			l.db.do(`INSERT OR IGNORE INTO purchases VALUES (?, ?)`, purchase, r.ID)
		}
	}
	seen := map[run.ID]bool{}
	for _, purchase := range touched {
		e.supersede(e.related(purchase, seen))
	}
	e.write()
}

// isNews prefers a report to a failure, a tabulation's runs to a failure of the whole, more decisions to fewer, and then word of damage.
func (e *edit) isNews(r *Run) bool {
	old := e.get(r.ID)
	if r.Error != nil {
		return old == nil && !e.db.do(`SELECT 1 FROM tabulations WHERE batch = ?`, r.ID)
	}
	return old == nil || old.Error != nil || old.Decisions < r.Decisions || old.Decisions == r.Decisions && r.Damaged && !old.Damaged
}

// write takes each changed run out, and puts it in again.
func (e *edit) write() {
	a, removed, added := newAccounts(e.db), map[int64]*Run{}, map[int64]*Run{}
	for _, id := range slices.Sorted(maps.Keys(e.after)) {
		old, r := e.before[id], e.after[id]
		if old != nil && old != r {
			for row := range e.db.rows(`DELETE FROM runs WHERE id = ? RETURNING place`, id) {
				removed[row.ColumnInt64(0)] = old
				delete(e.listed, row.ColumnInt64(0))
			}
		}
		if r != nil && old != r {
			place := r.Cursor().place()
			for added[place] != nil || e.db.do(`SELECT 1 FROM runs WHERE place = ?`, place) {
				place++
			}
			added[place] = r
		}
	}
	// SQLite packs its pages, and FTS5 its segments, only where rows come in order.
	places, words := slices.Sorted(maps.Keys(added)), map[string]bool{}
	for _, place := range places {
		r := added[place]
		e.db.do(`INSERT INTO runs VALUES (?, ?, ?, ?)`, place, r.ID, r.Decisions-one(r.Error != nil), &stored{*r, r.Purchases, r.repeat})
		a.count(r, +1)
	}
	for _, place := range slices.Sorted(maps.Keys(removed)) {
		r := removed[place]
		e.db.do(`INSERT INTO search (search, rowid, tokens) VALUES ('delete', ?, ?)`, place, strings.Join(append(r.facets(), r.words()...), " "))
		a.count(r, -1)
	}
	for _, place := range places {
		own := added[place].words()
		e.db.do(`INSERT INTO search (rowid, tokens) VALUES (?, ?)`, place, strings.Join(append(added[place].facets(), own...), " "))
		for _, word := range own {
			words[word] = true
		}
	}
	e.db.learn(words)
	a.write()
}

// An entry names one row of the tallies or of the suppliers.
type entry struct {
	per Unit
	key string
}

// accounts are the rows of totals that an edit changes.
type accounts struct {
	db        *database
	tallies   map[entry]*Tally
	suppliers map[entry]*Supplier
}

func newAccounts(db *database) accounts {
	return accounts{db, map[entry]*Tally{}, map[entry]*Supplier{}}
}

const monthLength = len("2026-03")

// count adds a run in both units, or with a sign of -1 takes it out again.
func (a accounts) count(r *Run, sign int) {
	if r.Error == nil && r.Decisions == 0 {
		a.db.do(`INSERT INTO undecided VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET runs = runs + excluded.runs`, r.Status, r.Superseded, sign)
	}
	t, bids := r.tally(), r.Bids
	for _, per := range []Unit{PerRun, PerCase} {
		if per == PerCase && r.repeat {
			t, bids = &Tally{Runs: 1, Milliseconds: t.Milliseconds, ModelTokens: t.ModelTokens}, nil
		}
		for _, at := range []entry{{per, r.Day()}, {per, r.Day()[:monthLength]}} {
			if a.tallies[at] == nil {
				held := first[Tally](a.db, `SELECT body FROM tallies WHERE per = ? AND monthly = ? AND period = ?`, per, len(at.key) == monthLength, at.key)
				a.tallies[at] = cmp.Or(held, &Tally{})
			}
			a.tallies[at].add(t, sign)
		}
		for _, bid := range bids {
			at := entry{per, bid.firm()}
			if a.suppliers[at] == nil {
				a.suppliers[at] = cmp.Or(a.db.supplier(at), &Supplier{Name: cmp.Or(bid.SameAs, bid.Name)})
			}
			a.suppliers[at].add(bid.tally(), sign)
		}
	}
}

func (a accounts) write() {
	for at, t := range a.tallies {
		if monthly := len(at.key) == monthLength; t.Runs == 0 {
			a.db.do(`DELETE FROM tallies WHERE per = ? AND monthly = ? AND period = ?`, at.per, monthly, at.key)
		} else {
			a.db.do(`REPLACE INTO tallies VALUES (?, ?, ?, ?)`, at.per, monthly, at.key, t)
		}
	}
	for at, s := range a.suppliers {
		a.db.learnFirm(at.key)
		if s.Bids == 0 {
			a.db.do(`DELETE FROM suppliers WHERE per = ? AND key = ?`, at.per, at.key)
		} else {
			a.db.do(`REPLACE INTO suppliers VALUES (?, ?, ?, ?, ?)`, at.per, at.key, s.Wins, s.Bids, s)
		}
	}
}
