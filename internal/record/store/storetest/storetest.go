// Package storetest is the conformance suite that every store passes.
package storetest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bidproof/bidproof/internal/record/store"
)

// Run tests the contract of store.Store on empty stores from open.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	t.Helper()
	for name, test := range map[string]func(*testing.T, store.Store){
		"a key is written once":        writtenOnce,
		"one of many writers wins":     oneWriterWins,
		"a commit can be repeated":     commitRepeats,
		"a list is of one dir, sorted": listsOneDir,
		"a key cannot leave the store": keysStayInside,
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func holds(t *testing.T, s store.Store, key, want string) {
	t.Helper()
	if got, err := s.Get(t.Context(), key); err != nil || string(got) != want {
		t.Fatalf("%s holds %q (%v), want %q", key, got, err, want)
	}
}

func writtenOnce(t *testing.T, s store.Store) {
	const key = "a/Müller & Söhne +1 %20.txt"
	_, err := s.Get(t.Context(), key)
	is(t, err, store.ErrNotFound)
	is(t, s.Create(t.Context(), key, []byte("one")), nil)
	is(t, s.Create(t.Context(), key, []byte("one")), nil)
	is(t, s.Create(t.Context(), key, []byte("two")), store.ErrExists)
	holds(t, s, key, "one")
	is(t, s.Create(t.Context(), "empty", nil), nil)
	holds(t, s, "empty", "")
}

func oneWriterWins(t *testing.T, s store.Store) {
	var wins atomic.Int32
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if err := s.Create(t.Context(), "race", fmt.Append(nil, i)); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, store.ErrExists) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if wins.Load() != 1 {
		t.Fatalf("%d writers won", wins.Load())
	}
}

func commitRepeats(t *testing.T, s store.Store) {
	const source = "sources/a b+c"
	files := []store.File{{Name: "inputs/x y", From: source}, {Name: "last", Render: func(w io.Writer) error {
		_, err := io.WriteString(w, "seal")
		return err
	}}}
	is(t, s.Commit(t.Context(), "runs/1", files), store.ErrNotFound)
	_, err := s.Get(t.Context(), "runs/1/last")
	is(t, err, store.ErrNotFound)

	is(t, s.Create(t.Context(), source, []byte("bid")), nil)
	is(t, s.Commit(t.Context(), "runs/1", files), nil)
	is(t, s.Commit(t.Context(), "runs/1", files), nil)
	files[1] = store.File{Name: "last", Data: []byte("other")}
	is(t, s.Commit(t.Context(), "runs/1", files), store.ErrExists)
	holds(t, s, "runs/1/inputs/x y", "bid")
	holds(t, s, "runs/1/last", "seal")
}

func listsOneDir(t *testing.T, s store.Store) {
	for _, key := range []string{"a/b/c", "a/b.txt", "ab/c", "a/z"} {
		is(t, s.Create(t.Context(), key, []byte("x")), nil)
	}
	for dir, want := range map[string][]string{"a": {"a/b.txt", "a/b/c", "a/z"}, "none": nil} {
		got, err := s.List(t.Context(), dir)
		slices.Sort(want)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s lists %q (%v), want %q", dir, got, err, want)
		}
	}
}

func keysStayInside(t *testing.T, s store.Store) {
	for _, key := range []string{"../x", "/x", "a/../../x", ""} {
		is(t, s.Create(t.Context(), key, nil), store.ErrKey)
		_, err := s.Get(t.Context(), key)
		is(t, err, store.ErrKey)
		is(t, s.Commit(t.Context(), "runs/1", []store.File{{Name: key}}), store.ErrKey)
	}
}
