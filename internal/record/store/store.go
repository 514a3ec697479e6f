// Package store is the write-once object store that the stages work over.
package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
)

// Errors that every back end returns, wrapped with the key.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("already written with other content")
	// ErrNotAFile is for a link or a folder that stands where a key should.
	ErrNotAFile = errors.New("not a regular file")
	ErrKey      = errors.New("not a valid key")
)

// A Store maps keys to contents that never change. A key is a path that fs.ValidPath accepts.
type Store interface {
	// Get returns a key's content, or ErrNotFound.
	Get(ctx context.Context, key string) ([]byte, error)
	// Create writes a key whole or not at all. Writing the same content again succeeds, so that
	// a retry is harmless. Other content gives ErrExists.
	Create(ctx context.Context, key string, data []byte) error
	// Commit writes files under dir with the rules of Create. Whoever can see the last file can
	// see them all.
	Commit(ctx context.Context, dir string, files []File) error
	// List returns the keys below dir, at any depth, in byte order. A missing dir has none.
	List(ctx context.Context, dir string) ([]string, error)
	// Locate returns the path or URL at which a person finds a key or a dir.
	Locate(key string) string
}

// A File is one part of a Commit: Data, what Render writes, or a copy of the key From in the same store.
type File struct {
	Name string
	Data []byte
	// Render is for content that is too large to hold. It writes the same bytes each time.
	Render func(io.Writer) error
	From   string
}

// Open returns the content of a file that is not a copy.
func (f File) Open() io.ReadCloser {
	if f.Render == nil {
		return io.NopCloser(bytes.NewReader(f.Data))
	}
	r, w := io.Pipe()
	go func() { w.CloseWithError(f.Render(w)) }()
	return r
}

// Digest returns the SHA-256 of data in hex.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
