package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// An upload is in hand from its first byte until its batch has ended.
const (
	maxInHand  = 20      // for each tenant
	maxSpooled = 2 << 30 // bytes, for all tenants together
)

// A spool bounds the uploads in hand. The zero spool is empty.
type spool struct {
	mu     sync.Mutex
	inHand map[run.Tenant]int
	bytes  int64
}

func (s *spool) open(tenant run.Tenant) (*Upload, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inHand[tenant] >= maxInHand {
		return nil, Refuse(http.StatusTooManyRequests, "%d uploads are waiting already; send this one when they have ended", maxInHand)
	}
	file, err := os.CreateTemp("", "bidproof-upload-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // so that a killed server leaves no bids behind; Windows allows it only after Close
	if s.inHand == nil {
		s.inHand = map[run.Tenant]int{}
	}
	s.inHand[tenant]++
	return &Upload{spool: s, tenant: tenant, content: file, files: map[string]*uploaded{}}, nil
}

func (s *spool) reserve(bytes int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bytes+bytes > maxSpooled {
		return Refuse(http.StatusTooManyRequests, "the uploads that are waiting take up %d GiB already; send this one when they have ended", maxSpooled>>30)
	}
	s.bytes += bytes
	return nil
}

func (s *spool) release(tenant run.Tenant, bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inHand[tenant]--
	s.bytes -= bytes
}

// An Upload is a form's files, as an admit.Folder. They lie end to end in one file, so that no sender names a path here.
type Upload struct {
	// File names the case or the tabulation.
	File    string      `json:"file"`
	Options run.Options `json:"options"`
	// Accepted is set by a backend that saves the upload. Every exported field is saved.
	Accepted time.Time `json:"accepted"`

	spool    *spool // nil for a saved upload
	tenant   run.Tenant
	content  *os.File
	reserved int64
	files    map[string]*uploaded
}

type uploaded struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	Digest string `json:"sha256"`
	// Withheld is set for a sealed price file, of which only the digest is kept.
	Withheld bool `json:"withheld,omitempty"`
	// as is the name that the case asked for it by.
	as string
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (u *Upload) write(data []byte) (int, error) {
	if err := u.spool.reserve(int64(len(data))); err != nil {
		return 0, err
	}
	u.reserved += int64(len(data))
	return u.content.Write(data)
}

// append adds a file's content, up to one byte past the limit.
func (u *Upload) append(content io.Reader) (f *uploaded, err error) {
	f, hash := &uploaded{Offset: u.reserved}, sha256.New()
	f.Size, err = io.Copy(io.MultiWriter(writerFunc(u.write), hash), io.LimitReader(content, admit.MaxFileSize+1))
	f.Digest = hex.EncodeToString(hash.Sum(nil))
	return f, err
}

func (u *Upload) contentOf(f *uploaded) ([]byte, error) {
	if f.Size > admit.MaxFileSize {
		return nil, admit.ErrTooLarge
	}
	data := make([]byte, f.Size)
	_, err := u.content.ReadAt(data, f.Offset)
	return data, err
}

// Read implements admit.Folder. A browser sends no folders, so bids/a.json also finds a.json,
// unless that file has already stood for another name.
func (u *Upload) Read(_ context.Context, name string) ([]byte, string, error) {
	f := u.find(name)
	if f == nil || f.as != "" && f.as != name {
		return nil, "", fs.ErrNotExist
	}
	if f.as = name; f.Withheld {
		return nil, "", admit.WithheldError(f.Digest)
	}
	data, err := u.contentOf(f)
	return data, "", err
}

func (u *Upload) find(name string) *uploaded { return cmp.Or(u.files[name], u.files[path.Base(name)]) }

// List implements admit.Folder.
func (u *Upload) List(context.Context) ([]string, error) {
	var names []string
	for name, f := range u.files {
		names = append(names, cmp.Or(f.as, name))
	}
	slices.Sort(names)
	return names, nil
}

// Close removes the files unless they were saved, and makes room for other uploads. Call it once.
func (u *Upload) Close() {
	_ = u.content.Close() // nothing more is read
	if u.spool != nil {
		_ = os.Remove(u.content.Name())
		u.spool.release(u.tenant, u.reserved)
	}
}
