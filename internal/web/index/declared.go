package index

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
)

// declared holds the declarations in force.
type declared struct {
	// joins are by the key of the spelling.
	joins      map[string]*run.Declaration
	currencies map[run.ID]*run.Declaration
}

// replay takes the declarations in the order in which they were made.
func replay(db *database) declared {
	all := declared{map[string]*run.Declaration{}, map[run.ID]*run.Declaration{}}
	for row := range db.rows(`SELECT body FROM declarations ORDER BY key`) {
		d := body[run.Declaration](row)
		for _, id := range d.Runs {
			all.currencies[id] = d
		}
		spelling := supplierKey(d.Supplier)
		delete(all.joins, spelling)
		if d.SameAs == "" || supplierKey(d.SameAs) == spelling {
			continue
		}
		// Where the firm was said to be a spelling of this name, that gives way.
		for key := supplierKey(d.SameAs); all.joins[key] != nil; {
			next := supplierKey(all.joins[key].SameAs)
			if next == spelling {
				delete(all.joins, key)
			}
			key = next
		}
		all.joins[spelling] = d
	}
	return all
}

// firm returns the name under which a spelling counts.
func (all declared) firm(name string) string {
	for len(all.joins) > 0 && all.joins[supplierKey(name)] != nil {
		name = all.joins[supplierKey(name)].SameAs
	}
	return name
}

// apply returns a copy of a run as the declarations have it.
func (all declared) apply(r *Run) *Run {
	changed := *r
	if d := all.currencies[r.ID]; d != nil && (r.Currency == "" || r.CurrencyBy != "") {
		if changed.Currency, changed.CurrencyBy = d.Currency, d.By; d.Currency == "" {
			changed.CurrencyBy = ""
		}
	}
	changed.Bids = slices.Clone(r.Bids)
	for i, bid := range changed.Bids {
		if changed.Bids[i].SameAs = all.firm(bid.Name); changed.Bids[i].SameAs == bid.Name {
			changed.Bids[i].SameAs = ""
		}
	}
	return &changed
}

// declare takes in declarations by their keys, and restates the runs that they bear on.
func (e *edit) declare(news map[string]*run.Declaration) {
	if len(news) == 0 {
		return
	}
	var ids []run.ID
	for key, d := range news {
		e.db.do(`REPLACE INTO declarations VALUES (?, ?)`, key, d)
		ids = append(ids, d.Runs...)
	}
	now := replay(e.db)
	for _, d := range slices.AppendSeq(slices.Collect(maps.Values(now.joins)), maps.Values(e.declared.joins)) {
		if was := e.declared.firm(d.Supplier); was != now.firm(d.Supplier) {
			for _, r := range e.list(Query{Firm: was, Limit: math.MaxInt32}) {
				ids = append(ids, r.ID)
			}
		}
	}
	e.declared = now
	for _, id := range ids {
		if r := e.get(id); r != nil {
			e.after[id] = now.apply(r)
		}
	}
}

// Declarations returns all that were ever made, oldest first within each book.
func (s Shelf) Declarations() []*run.Declaration {
	all := []*run.Declaration{}
	for b := range s.locked {
		for row := range b.db.rows(`SELECT body FROM declarations ORDER BY key`) {
			all = append(all, body[run.Declaration](row))
		}
	}
	return all
}

// Joins returns the declarations in force by which other spellings count as a firm, newest first.
func (b *Book) Joins(firm string) (joins []*run.Declaration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, d := range b.declared.joins {
		if supplierKey(b.declared.firm(d.Supplier)) == supplierKey(b.declared.firm(firm)) {
			joins = append(joins, d)
		}
	}
	slices.SortFunc(joins, func(x, y *run.Declaration) int {
		return cmp.Or(y.At.Compare(x.At), cmp.Compare(x.Supplier, y.Supplier))
	})
	return joins
}
