package index

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// A Store can also name its folders.
type Store interface {
	store.Store
	// Folders returns the folders directly in dir, each with the time of its last change, or zero if that is unknown.
	Folders(ctx context.Context, dir string) (map[string]time.Time, error)
}

// A Book is the index of one tenant's runs. It is safe for concurrent use.
type Book struct {
	Tenant run.Tenant
	Store  Store

	reading sync.Mutex // held while the store is read; it guards the scanner
	scanner

	mu sync.Mutex
	ledger
}

// A Shelf is the books that one caller may see.
type Shelf []*Book

// locked yields each book while it holds its lock.
func (s Shelf) locked(yield func(*Book) bool) {
	visit := func(b *Book) bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return yield(b)
	}
	for _, b := range s {
		if !visit(b) {
			return
		}
	}
}

// New returns an empty book, which Refresh fills. cache may be nil.
func New(s Store, tenant run.Tenant, cache Cache) *Book {
	return &Book{
		Tenant: tenant, Store: s, ledger: newLedger(),
		scanner: scanner{cache: cache, days: map[string]*day{}, stale: map[run.ID]int{}, now: time.Now},
	}
}

// Note takes in runs that were read from the store, unless the book knows as much already.
func (b *Book) Note(runs ...*Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.enter(runs, nil)
}

// Damaged returns where the records are that are not as they were written. The caller must not change the list.
func (b *Book) Damaged() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clip(b.damaged)
}

// Has reports whether a run is in the book.
func (b *Book) Has(id run.ID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.db.run(id) != nil
}

// Listed returns a run that has a report, or nil.
func (b *Book) Listed(id run.ID) *Run {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.db.run(id); r != nil && r.Error == nil {
		return r
	}
	return nil
}
