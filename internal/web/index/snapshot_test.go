package index

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/serdes"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/test/expect"
)

func TestASnapshotThatIsNotThisBooksIsMadeAgain(t *testing.T) {
	s, other := &counted{Store: expect.Must(folder.Open(t.TempDir()))}, expect.Must(folder.Open(t.TempDir()))
	put(t, s, won("desks", "2026-03-01", "USD"))
	put(t, other, won("lamps", "2026-03-01", "USD"))
	cache := File(filepath.Join(t.TempDir(), "index"))
	snapshot := func(of Store) []byte {
		must(t, New(of, run.DefaultTenant, cache).Rebuild(t.Context()))
		return expect.Must(cache.Load(t.Context()))
	}
	foreign, good, plain := snapshot(other), snapshot(s), openDatabase()
	file := expect.Must(sqlite3.Open(string(cache)))
	must(t, file.Exec(`SELECT body FROM runs`)) // any SQLite can read it
	must(t, file.Close())
	plain.do(`CREATE TABLE runs (id)`)
	for name, data := range map[string][]byte{
		"good": good, "empty": nil, "cut short": good[:len(good)/2], "changed": bytes.ReplaceAll(good, []byte(`"90"`), []byte(`"10"`)),
		"no database": []byte("gob"), "another store's": foreign, "another program's": expect.Must(serdes.Serialize(plain.conn, "main")),
	} {
		must(t, os.WriteFile(string(cache), data, 0o600))
		b := New(s, run.DefaultTenant, cache)
		s.gets.Store(0)
		must(t, b.Refresh(t.Context()))
		got := cases(Shelf{b}, Query{Text: "desk"}) + describe(Shelf{b}.Totals(Span{}, PerRun).Total)
		if read := s.gets.Load() > 0; got != "desks 1 awards, 0 unpriced, USD 90 saving 10" || read == (name == "good") || len(b.Damaged()) > 0 {
			t.Errorf("%s: %s, having read the store: %t", name, got, read)
		}
	}
}

func TestTwoServersShareAStoreAndASnapshot(t *testing.T) {
	s, cache := expect.Must(folder.Open(t.TempDir())), File(filepath.Join(t.TempDir(), "index"))
	const each = 10
	var servers sync.WaitGroup
	for server := range 2 {
		servers.Go(func() {
			for i := range each {
				name := fmt.Sprint("case ", server, " ", i)
				put(t, s, won(name, "2026-03-01", "USD"))
				b := New(s, run.DefaultTenant, cache)
				if b.unsaved = leastUnsaved; b.Refresh(t.Context()) != nil || !b.Has(run.DeriveID(name)) {
					t.Errorf("%s is not listed", name)
				}
			}
		})
	}
	servers.Wait()
	b := New(s, run.DefaultTenant, cache)
	must(t, b.Refresh(t.Context()))
	if got := describe(Shelf{b}.Totals(Span{}, PerRun).Total); got != " 20 awards, 0 unpriced, USD 1800 saving 200" {
		t.Error(got)
	}
}
