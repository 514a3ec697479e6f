package api

import (
	"context"
	"net/http"
	"path"
	"slices"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// An Inbox is a Backend to which a caller sends files directly.
type Inbox interface {
	// Tickets signs one write for each file, of that size and to a new key. The case is the last.
	Tickets(ctx context.Context, tenant run.Tenant, files []Declared, options run.Options) (*Tickets, error)
	// Started returns the batch that the file at a key started.
	Started(ctx context.Context, tenant run.Tenant, key string) (run.ID, error)
}

// ErrNoInbox refuses the routes that need an Inbox.
var ErrNoInbox = Refuse(http.StatusNotImplemented, "this server has no inbox; POST the files to batches")

// A Declared is a file that a caller is about to send.
type Declared struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// A Put is the request that sends one file.
type Put struct {
	Name    string            `json:"name"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// Tickets are the requests of one upload, and the key by which it is followed.
type Tickets struct {
	Key  string `json:"key"`
	Puts []Put  `json:"puts"`
}

func (s *Service) inbox(r *http.Request) (Inbox, run.Tenant, error) {
	book, err := s.book(r.Context(), r.PathValue("tenant"))
	if err != nil {
		return nil, "", err
	}
	inbox, ok := s.Backend.(Inbox)
	if !ok {
		return nil, "", ErrNoInbox
	}
	return inbox, book.Tenant, nil
}

func (s *Service) postUpload(w http.ResponseWriter, r *http.Request) error {
	inbox, tenant, err := s.inbox(r)
	if err != nil {
		return err
	}
	var body struct {
		Case      Declared   `json:"case"`
		Proposals []Declared `json:"proposals"`
		run.Typed
	}
	if err := decode(w, r, &body); err != nil {
		return err
	}
	options, err := body.Parse()
	if err != nil {
		return Refuse(http.StatusBadRequest, "%v", err)
	}
	files := append(body.Proposals, body.Case)
	for i, f := range files {
		if err := f.check(files[:i], i == len(files)-1); err != nil {
			return err
		}
	}
	tickets, err := inbox.Tickets(r.Context(), tenant, files, options)
	if err != nil {
		return err
	}
	return answer(w, http.StatusCreated, tickets)
}

func (f Declared) check(before []Declared, last bool) error {
	switch {
	case f.Size < 1 || f.Size > admit.MaxFileSize: // a length of zero would not be signed
		return Refuse(http.StatusBadRequest, "%.80q: give its size, from 1 byte to %d MiB", f.Name, admit.MaxFileSize>>20)
	case slices.ContainsFunc(before, func(other Declared) bool { return other.Name == f.Name }):
		return Refuse(http.StatusBadRequest, "two files are named %.80q; rename one", f.Name)
	case !last && slices.Contains(admit.CaseFiles(), path.Base(f.Name)):
		return Refuse(http.StatusBadRequest, "a proposal named %.80q would start a run of its own; rename it", f.Name)
	}
	return checkName(f.Name, len(before))
}

func (s *Service) getUpload(w http.ResponseWriter, r *http.Request) error {
	inbox, tenant, err := s.inbox(r)
	if err != nil {
		return err
	}
	batch, err := inbox.Started(r.Context(), tenant, r.URL.Query().Get("key"))
	if err != nil {
		return err
	}
	r.SetPathValue("batch", string(batch))
	return s.getBatch(w, r)
}
