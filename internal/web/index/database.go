package index

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"runtime"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// schema holds each value as JSON in a body, beside the columns by which it is found.
// A run's row in search has its place for a rowid, so that matches come in the order of the list.
// A run with no report has -1 decisions.
const schema = `
CREATE TABLE runs (place INTEGER PRIMARY KEY, id TEXT UNIQUE, decisions INTEGER, body TEXT);
CREATE TABLE purchases (purchase TEXT, id TEXT, PRIMARY KEY (purchase, id)) WITHOUT ROWID;
CREATE TABLE tabulations (batch TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE declarations (key TEXT PRIMARY KEY, body TEXT);
CREATE TABLE bookmark (body TEXT);

CREATE VIRTUAL TABLE search USING fts5 (tokens, content='', columnsize=0, detail=none, tokenize=ascii);
CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE VIRTUAL TABLE parts USING fts5 (word, columnsize=0, tokenize='trigram case_sensitive 1');
CREATE TABLE firms (id INTEGER PRIMARY KEY, key TEXT UNIQUE);
CREATE TABLE endings (ending TEXT, firm INTEGER, PRIMARY KEY (ending, firm)) WITHOUT ROWID;

CREATE TABLE undecided (status TEXT, superseded INTEGER, runs INTEGER, PRIMARY KEY (status, superseded)) WITHOUT ROWID;
CREATE TABLE tallies (per TEXT, monthly INTEGER, period TEXT, body TEXT, PRIMARY KEY (per, monthly, period)) WITHOUT ROWID;
CREATE TABLE suppliers (per TEXT, key TEXT, wins INTEGER, bids INTEGER, body TEXT, PRIMARY KEY (per, key)) WITHOUT ROWID;
CREATE INDEX ranking ON suppliers (per, wins DESC, bids DESC, key);
`

// maxDatabase is room for about two million runs. Only what is used takes memory.
const maxDatabase = 2 << 30

// A database is SQLite in memory, so that no other process and no full disk can come between it and its book.
// What is left to fail is a statement of this package, or the memory, so its methods panic and return no error.
type database struct {
	conn     *sqlite3.Conn
	prepared map[string]*sqlite3.Stmt
}

func openDatabase() *database {
	conn, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), maxDatabase), ":memory:")
	check(err)
	check(fts5.Register(conn))
	d := &database{conn, map[string]*sqlite3.Stmt{}}
	runtime.AddCleanup(d, database.close, *d) // its memory is not the collector's
	return d
}

func (d database) close() {
	for _, s := range d.prepared {
		_ = s.Close() // nothing is left to lose
	}
	_ = d.conn.Close()
}

func check(err error) {
	if err != nil {
		panic(fmt.Errorf("the index: %w", err))
	}
}

// rows runs a query, which must not be run again until the loop ends. An argument that is a pointer is bound as JSON.
func (d *database) rows(query string, args ...any) iter.Seq[*sqlite3.Stmt] {
	return func(yield func(*sqlite3.Stmt) bool) {
		defer runtime.KeepAlive(d)
		s := d.prepared[query]
		if s == nil {
			var err error
			s, _, err = d.conn.Prepare(query)
			check(err)
			d.prepared[query] = s
		}
		defer func() { _ = s.Reset() }() // it only repeats the error of the last step
		for i, arg := range args {
			check(bind(s, i+1, reflect.ValueOf(arg)))
		}
		for s.Step() {
			if !yield(s) {
				break
			}
		}
		check(s.Err())
	}
}

func bind(s *sqlite3.Stmt, n int, v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String:
		return s.BindText(n, v.String())
	case v.Kind() == reflect.Bool:
		return s.BindBool(n, v.Bool())
	case v.CanInt():
		return s.BindInt64(n, v.Int())
	}
	return s.BindJSON(n, v.Interface())
}

// do runs a statement, and reports whether it gave a row.
func (d *database) do(query string, args ...any) (found bool) {
	for range d.rows(query, args...) {
		found = true
	}
	return found
}

// texts returns the first column of a query.
func (d *database) texts(query string, args ...any) (texts []string) {
	for row := range d.rows(query, args...) {
		texts = append(texts, row.ColumnText(0))
	}
	return texts
}

// body decodes the first column of a row.
func body[T any](row *sqlite3.Stmt) *T {
	value := new(T)
	check(json.Unmarshal(row.ColumnRawText(0), value))
	return value
}

// first returns the body of a query's first row, or nil.
func first[T any](d *database, query string, args ...any) *T {
	for row := range d.rows(query, args...) {
		return body[T](row)
	}
	return nil
}
