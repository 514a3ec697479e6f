package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"

	"github.com/ncruces/go-sqlite3/ext/serdes"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/version"
)

// leastUnsaved is the least number of reads that a new snapshot must spare the next start.
const leastUnsaved = 200

// layout changes with the schema and the fields of a Run, for builds that have no version to tell them apart.
const layout = "7"

// A Cache keeps one snapshot of a book, so that a start reads only what is newer. Losing it costs only time.
type Cache interface {
	Load(ctx context.Context) ([]byte, error)
	Save(ctx context.Context, data []byte) error
}

// A bookmark is the rest of a book. A snapshot is the database's file, which holds the bookmark, and then a checksum.
type bookmark struct {
	// Of names the store and the release. Another release may count differently, so it starts afresh.
	Of      string
	Days    map[string]*day
	Damaged []string
	Stale   map[run.ID]int
}

func (b *Book) identity() string {
	return fmt.Sprintln(layout, version.String(), b.Store.Locate(b.Tenant.SummaryDir()))
}

// checksum ends a snapshot, since SQLite does not notice a changed value.
func checksum(file []byte) []byte {
	return fmt.Appendf(nil, "bidproof%08x", crc32.ChecksumIEEE(file))
}

// load takes in the snapshot. Of one that has another identity it keeps only the ids of the runs, as stale.
func (b *Book) load(ctx context.Context) {
	if b.loaded = true; b.cache == nil {
		return
	}
	data, err := b.cache.Load(ctx)
	file := data[:max(0, len(data)-len(checksum(nil)))]
	if err != nil || !bytes.Equal(data[len(file):], checksum(file)) {
		return
	}
	db := openDatabase()
	if serdes.Deserialize(db.conn, "main", file) != nil {
		return
	}
	mark := first[bookmark](db, `SELECT body FROM bookmark`)
	if maps.Copy(b.stale, mark.Stale); mark.Of != b.identity() {
		maps.Copy(b.stale, db.reports())
		return
	}
	maps.DeleteFunc(mark.Days, func(_ string, d *day) bool { return len(d.Read) == 0 })
	b.mu.Lock()
	defer b.mu.Unlock()
	b.days, b.ledger = mark.Days, ledger{db: db, declared: replay(db), damaged: mark.Damaged}
}

// reports returns the number of decisions of each run with a report. Like the bookmark, it is read from the snapshots
// of other releases, so every later schema must answer it.
func (d *database) reports() map[run.ID]int {
	decisions := map[run.ID]int{}
	for row := range d.rows(`SELECT id, decisions FROM runs WHERE decisions >= 0`) {
		decisions[run.ID(row.ColumnText(0))] = row.ColumnInt(1)
	}
	return decisions
}

func (b *Book) worthSaving() bool {
	if b.unsaved < leastUnsaved {
		return false
	}
	read := 0
	for _, d := range b.days {
		read += len(d.Read)
	}
	return b.unsaved >= leastUnsaved+read/100
}

func (b *Book) save(ctx context.Context) {
	if b.unsaved = 0; b.cache == nil {
		return
	}
	if file, err := b.serialize(); err == nil {
		_ = b.cache.Save(ctx, append(file, checksum(file)...)) // the book is whole without it
	}
}

func (b *Book) serialize() ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.db.do(`REPLACE INTO bookmark (rowid, body) VALUES (1, ?)`, &bookmark{b.identity(), b.days, b.damaged, b.stale})
	return serdes.Serialize(b.db.conn, "main")
}

// A File is a Cache on this machine, which only this user can read.
type File string

// Load implements Cache.
func (f File) Load(context.Context) ([]byte, error) { return os.ReadFile(string(f)) }

// Save implements Cache.
func (f File) Save(_ context.Context, data []byte) error {
	dir := filepath.Dir(string(f))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), string(f))
}
