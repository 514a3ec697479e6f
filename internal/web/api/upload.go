package api

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/web/index"
)

// MaxUpload is the most that a form may hold.
const MaxUpload = 512 << 20

const maxField, maxFileName = 64 << 10, 255

// ErrLoneProposals refuses proposals beside a file that is no case.
var ErrLoneProposals = Refuse(http.StatusBadRequest, "proposals need a case that names them, and a tabulation stands alone; give case.yaml, or leave the proposals out")

// Submit starts a batch from a multipart form with the fields case and proposals, and those of run.Typed.
func (s *Service) Submit(w http.ResponseWriter, r *http.Request, tenant string) (*Batch, error) {
	ctx := r.Context()
	book, err := s.book(ctx, tenant)
	if err != nil {
		return nil, err
	}
	if err := s.Terms(ctx).NoUpload; err != nil {
		return nil, err
	}
	r.Body = http.MaxBytesReader(w, r.Body, MaxUpload)
	form, err := r.MultipartReader()
	if err != nil {
		return nil, Refuse(http.StatusBadRequest, "send the files as multipart/form-data")
	}
	u, err := s.spool.open(book.Tenant)
	if err != nil {
		return nil, err
	}
	if err := u.receive(ctx, form); err != nil {
		u.Close()
		return nil, err
	}
	id, err := s.Backend.Submit(ctx, book.Tenant, u)
	return &Batch{ID: id, Tenant: book.Tenant, Runs: []*index.Run{}}, err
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
		return Refuse(http.StatusRequestEntityTooLarge, "an upload holds at most %d MiB; use the command line for this case", MaxUpload>>20)
	}
	return Refuse(http.StatusBadRequest, "the form did not arrive whole; send it again")
}

func (u *Upload) receive(ctx context.Context, form *multipart.Reader) (err error) {
	fields := map[string]string{}
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a form that was cut short.
			break
		}
		if err == nil {
			err = u.take(part, fields)
		}
		if err != nil {
			return blame(err)
		}
	}
	if u.File == "" {
		return Refuse(http.StatusBadRequest, "choose a case file or a tabulation")
	}
	if len(u.files) > 1 {
		if data, _, _ := u.Read(ctx, u.File); !admit.IsCase(u.File, data) { // admit reports a file that cannot be read
			return ErrLoneProposals
		}
	}
	columns := strings.FieldsFunc(fields["columns"], func(r rune) bool { return r == '\r' || r == '\n' })
	typed := run.Typed{Currency: strings.TrimSpace(fields["currency"]), Columns: columns, Replaces: strings.TrimSpace(fields["replaces"])}
	if typed.Unread = strings.TrimSpace(fields["unread"]); strings.TrimSpace(fields["reading"]) != "" {
		typed.Reading = []byte(strings.TrimSuffix(fields["reading"], "\n"))
	}
	if u.Options, err = typed.Parse(); err != nil {
		return Refuse(http.StatusBadRequest, "%v", err)
	}
	return nil
}

func (u *Upload) take(part *multipart.Part, fields map[string]string) error {
	_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders
	field, name := part.FormName(), disposition["filename"]
	switch field {
	case "currency", "columns", "replaces", "unread", "reading":
		limit := maxField
		if field == "reading" {
			limit = run.MaxReading
		}
		value, err := io.ReadAll(io.LimitReader(part, int64(limit)))
		if fields[field] += string(value) + "\n"; len(fields[field]) > limit {
			return Refuse(http.StatusBadRequest, "%s is too long", field)
		}
		return err
	case "case", "proposals":
	default:
		return Refuse(http.StatusBadRequest, "%.40q is not a field of this form; openapi.yaml lists them", field)
	}
	if name == "" {
		if n, _ := part.Read(make([]byte, 1)); n > 0 {
			return Refuse(http.StatusBadRequest, "%s must be sent as a file, with its name", field)
		}
		return nil // a browser's file input with nothing chosen
	}
	if field == "case" {
		if u.File != "" {
			return Refuse(http.StatusBadRequest, "send one case or tabulation at a time")
		}
		name = path.Base(name)
		u.File = name
	}
	if err := checkName(name, len(u.files)); err != nil {
		return err
	}
	return u.keep(name, part)
}

func checkName(name string, before int) error {
	if before > tender.MaxBids+1 {
		return Refuse(http.StatusBadRequest, "a case has at most %d proposals", tender.MaxBids)
	}
	if !fs.ValidPath(name) || name == "." || len(name) > maxFileName || strings.ContainsFunc(name, unicode.IsControl) {
		return Refuse(http.StatusBadRequest, "%.80q cannot be a file's name; rename the file", name)
	}
	return nil
}
