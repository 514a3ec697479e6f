// Package folder is the store on one machine. It writes in a staging folder and then renames,
// so that a crash leaves nothing partial in view.
package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/bidproof/bidproof/internal/record/access"
	"github.com/bidproof/bidproof/internal/record/store"
)

// A Store keeps each key as a file. Any number of processes may share it.
// What it makes is private to its owner, unless its root is shared as package access says.
type Store struct {
	root string

	mu   sync.Mutex
	lock *os.File    // held from the first write until Close
	mode access.Mode // set with lock
}

// Open returns the store at dir. It makes nothing before the first write.
func Open(dir string) (*Store, error) {
	root, err := filepath.Abs(dir)
	return &Store{root: root}, err
}

// Locate implements store.Store.
func (s *Store) Locate(key string) string { return filepath.Join(s.root, filepath.FromSlash(key)) }

func checkKeys(keys ...string) error {
	for _, key := range keys {
		if _, err := filepath.Localize(key); err != nil || key == "." {
			return fmt.Errorf("%q: %w", key, store.ErrKey)
		}
	}
	return nil
}

// Get implements store.Store. It reads regular files only.
func (s *Store) Get(_ context.Context, key string) ([]byte, error) {
	if err := checkKeys(key); err != nil {
		return nil, err
	}
	switch info, err := os.Lstat(s.Locate(key)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", s.Locate(key), store.ErrNotFound)
	case errors.Is(err, syscall.ENOTDIR), err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is %w", s.Locate(key), store.ErrNotAFile)
	case err != nil:
		return nil, err
	}
	return os.ReadFile(s.Locate(key))
}

// List implements store.Store.
func (s *Store) List(ctx context.Context, dir string) (keys []string, err error) {
	if err := checkKeys(dir); err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(s.root), dir, func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			keys = append(keys, key)
		}
		if key == dir && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
	slices.Sort(keys)
	return keys, err
}

// EmptyFolders returns the folders below dir that List cannot show, each with a slash at its end.
func (s *Store) EmptyFolders(dir string) (names []string, err error) {
	fsys := os.DirFS(s.root)
	err = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		entries, err := fs.ReadDir(fsys, name)
		if len(entries) == 0 {
			names = append(names, name+"/")
		}
		return err
	})
	return names, err
}

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, key string, data []byte) error {
	if err := s.holds(ctx, key, data); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err := s.CreateFrom(key, bytes.NewReader(data)); !errors.Is(err, store.ErrExists) {
		return err
	}
	return s.holds(ctx, key, data)
}

// CreateFrom is Create for content too large to hold. Any key that exists gives store.ErrExists.
func (s *Store) CreateFrom(key string, content io.Reader) error {
	if err := checkKeys(key); err != nil {
		return err
	}
	staged, err := s.stage()
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if err := s.write(staged, content); err != nil {
		return err
	}
	if err := flush(staged); err != nil {
		return err
	}
	// A link, unlike a rename, never replaces what another writer put there first.
	if err = s.place(os.Link, staged, s.Locate(key)); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w", s.Locate(key), store.ErrExists)
	}
	return err
}

// Remove is for a key that stands for work still to do, and may be gone already. It is no part of store.Store, since a record stays.
func (s *Store) Remove(_ context.Context, key string) error {
	if err := checkKeys(key); err != nil {
		return err
	}
	if err := os.Remove(s.Locate(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Store) holds(ctx context.Context, key string, data []byte) error {
	stored, err := s.Get(ctx, key)
	if err == nil && !bytes.Equal(stored, data) {
		return fmt.Errorf("%s: %w", s.Locate(key), store.ErrExists)
	}
	return err
}

// Commit implements store.Store. A new dir appears whole, and a copy is a hard link.
func (s *Store) Commit(ctx context.Context, dir string, files []store.File) error {
	staged, err := s.stage()
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	for _, f := range files {
		if err := checkKeys(dir, f.Name); err != nil {
			return err
		}
		if err := s.add(ctx, filepath.Join(staged, filepath.FromSlash(f.Name)), f); err != nil {
			return err
		}
	}
	// Flushing after the last write lets the file system commit its journal once.
	if err := filepath.WalkDir(staged, func(name string, _ fs.DirEntry, err error) error {
		return errors.Join(err, flush(name))
	}); err != nil {
		return err
	}
	if err := s.place(os.Rename, staged, s.Locate(dir)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	for _, f := range files {
		data, err := os.ReadFile(filepath.Join(staged, filepath.FromSlash(f.Name)))
		if err != nil {
			return err
		}
		if err := s.Create(ctx, path.Join(dir, f.Name), data); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) add(ctx context.Context, name string, f store.File) (err error) {
	if err := s.mode.MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	if f.From != "" {
		if checkKeys(f.From) == nil && os.Link(s.Locate(f.From), name) == nil {
			return nil
		}
		// A file can have only so many links, and another user's may not be linked at all.
		if f.Data, err = s.Get(ctx, f.From); err != nil {
			return err
		}
	}
	content := f.Open()
	defer content.Close()
	return s.write(name, content)
}

// write makes a read-only file, since an edit to one link of an input would reach every run that shares it.
func (s *Store) write(name string, content io.Reader) error {
	return s.mode.Create(name, content, 0o440)
}

func (s *Store) place(move func(from, to string) error, staged, name string) error {
	if err := s.mode.MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	if err := move(staged, name); err != nil {
		return err
	}
	return flush(filepath.Dir(name))
}
