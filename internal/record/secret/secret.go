// Package secret keeps keys out of what is written or sent: it finds them, or overwrites them.
package secret

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"slices"
)

// MinLength is the shortest key that is looked for. A shorter one would be found by chance.
const MinLength = 8

// ErrFound means that a key was about to leave. No error ever quotes the key.
var ErrFound = errors.New("holds one of the run's keys")

// A Scanner finds keys as they are, and escaped for JSON or a URL, or in hex or base64.
// It stops accidents; it cannot stop a process that hides a key on purpose.
type Scanner struct {
	keys    []string
	planted string
	forms   *search
}

// NewScanner returns a scanner for the given keys, and for a value of its own that Control plants.
func NewScanner(keys ...string) *Scanner {
	s := &Scanner{planted: rand.Text()}
	texts := [][]byte{[]byte(s.planted)}
	for _, key := range keys {
		if len(key) < MinLength {
			continue
		}
		s.keys = append(s.keys, key)
		for _, form := range forms(key) {
			texts = append(texts, []byte(form))
		}
	}
	slices.SortFunc(texts, bytes.Compare)
	s.forms = newSearch(slices.CompactFunc(texts, bytes.Equal))
	return s
}

// Keys returns how many keys s looks for.
func (s *Scanner) Keys() int { return len(s.keys) }

// Scan returns ErrFound, under the given name, if data holds a key.
func (s *Scanner) Scan(name string, data []byte) error {
	for range s.forms.all(data) {
		return fmt.Errorf("%s %w", name, ErrFound)
	}
	return nil
}

// Scanning returns a writer that fails as Scan would, however the data is split between writes.
func (s *Scanner) Scanning(name string) io.Writer { return &scanning{Scanner: s, name: name} }

type scanning struct {
	*Scanner
	name string
	// pending is what has been written and could begin a key.
	pending []byte
}

func (w *scanning) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	if err := w.Scan(w.name, w.pending); err != nil {
		return 0, err
	}
	w.pending = w.pending[:copy(w.pending, w.pending[w.forms.settled(w.pending):])]
	return len(p), nil
}

// Control fails unless a planted value, and each key itself, is found in a document that holds it.
func (s *Scanner) Control() error {
	for _, value := range append([]string{s.planted}, s.keys...) {
		document, err := json.Marshal(map[string]string{"note": "see " + value})
		if err != nil || s.Scan("", document) == nil {
			return errors.New("the scan missed a planted value")
		}
	}
	return nil
}

// ScanFS scans every file. One that cannot be read is an error, since it might hold anything.
func (s *Scanner) ScanFS(fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		return errors.Join(err, s.Scan(name, data))
	})
}

// Guard returns a transport that refuses a request with a key in its URL or body.
// Headers are where keys belong, and are not scanned.
func (s *Scanner) Guard(next http.RoundTripper) http.RoundTripper { return guard{s, next} }

type guard struct {
	*Scanner
	next http.RoundTripper
}

func (g guard) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil && r.Body != http.NoBody {
		var err error
		body, err = io.ReadAll(r.Body)
		if err := errors.Join(err, r.Body.Close()); err != nil {
			return nil, fmt.Errorf("reading the request to scan it: %w", err)
		}
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	if err := errors.Join(g.Scan("the request's address", []byte(r.URL.String())), g.Scan("the request", body)); err != nil {
		return nil, err
	}
	return g.next.RoundTrip(r)
}
