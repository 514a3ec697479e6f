package api

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// The most that a form may hold, and the most that its fields other than files may.
const (
	MaxUpload = 512 << 20
	MaxFields = 8 << 20
)

const maxParts = 50_000

// A Received is a multipart form. Close it once its files are no longer needed.
type Received struct {
	Fields url.Values
	Files  []purchase.Incoming

	upload *Upload
	// kept are where Files lie in the upload.
	kept []*uploaded
}

// Receive reads a multipart form into the spool. Where the request has no caller, the files are named but not kept.
func (s *Service) Receive(w http.ResponseWriter, r *http.Request) (*Received, error) {
	return s.receive(w, r, "forms of "+CallerOf(r.Context()).Tenant)
}

// receive counts the form among those in hand for an account.
func (s *Service) receive(w http.ResponseWriter, r *http.Request, account run.Tenant) (f *Received, err error) {
	r.Body = http.MaxBytesReader(w, r.Body, MaxUpload)
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, Refuse(http.StatusBadRequest, "send the files as multipart/form-data")
	}
	f = &Received{Fields: url.Values{}}
	if CallerOf(r.Context()).Tenant != "" {
		if f.upload, err = s.spool.open(account); err != nil {
			return nil, err
		}
	}
	for n, room := 0, int64(MaxFields); err == nil; n++ {
		part, partErr := parts.NextPart()
		if partErr == io.EOF { // A wrapped EOF is a form that was cut short.
			return f, nil
		} else if err = partErr; err != nil {
			break
		}
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders
		if name := disposition["filename"]; name != "" {
			room, err = room-int64(len(name)+len(part.FormName())), f.keep(part.FormName(), name, part)
		} else {
			var value []byte
			value, err = io.ReadAll(io.LimitReader(part, room+1))
			room -= int64(len(value) + len(part.FormName()))
			f.Fields.Add(part.FormName(), string(value))
		}
		if room < 0 || n == maxParts {
			err = Refuse(http.StatusRequestEntityTooLarge, "a form holds at most %d fields, with %d MiB of text; send less at a time", maxParts, MaxFields>>20)
		}
	}
	f.Close()
	return nil, blame(err)
}

func (f *Received) keep(field, name string, content io.Reader) (err error) {
	kept := &uploaded{}
	if f.upload != nil {
		kept, err = f.upload.append(content)
	}
	f.kept = append(f.kept, kept)
	f.Files = append(f.Files, purchase.Incoming{Field: field, Name: name, Read: func() ([]byte, error) { return f.upload.contentOf(kept) }})
	return err
}

// Digest is the same for two forms with the same fields and files.
func (f *Received) Digest() string {
	text := []byte(f.Fields.Encode())
	for i, file := range f.Files {
		text = fmt.Appendf(text, "%q%q%s", file.Field, file.Name, f.kept[i].Digest)
	}
	return store.Digest(text)
}

// Close removes the files.
func (f *Received) Close() {
	if f.upload != nil {
		f.upload.Close()
	}
}

// blame tells the sender's faults from those of this server's disk.
func blame(err error) error {
	_, ours := errors.AsType[*fs.PathError](err)
	_, refused := errors.AsType[*Problem](err)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case ours, refused:
		return err
	case tooLarge:
		return Refuse(http.StatusRequestEntityTooLarge, "an upload holds at most %d MiB; leave out the files that are no bids", MaxUpload>>20)
	}
	return Refuse(http.StatusBadRequest, "the form did not arrive whole; send it again")
}
