package api

import (
	"context"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

const maxField, maxFileName = 64 << 10, 255

// ErrLoneProposals refuses proposals beside a file that is no case.
var ErrLoneProposals = Refuse(http.StatusBadRequest, "proposals need a case that names them, and a tabulation stands alone; give case.yaml, or leave the proposals out")

// Submit starts a batch from a multipart form with the fields case and proposals, and those of run.Typed.
func (s *Service) Submit(w http.ResponseWriter, r *http.Request, tenant string) (*Batch, error) {
	ctx := r.Context()
	book, _, err := s.desk(ctx, tenant, true)
	if err != nil {
		return nil, err
	}
	form, err := s.receive(w, r, book.Tenant)
	if err != nil {
		return nil, err
	}
	u := form.upload
	u.Options, err = form.options()
	if err == nil && len(form.Files) > 0 && !slices.ContainsFunc(form.Files, func(f purchase.Incoming) bool { return f.Field == "case" }) {
		defer form.Close()
		return s.submitProposals(ctx, tenant, form)
	}
	if err == nil {
		err = form.nameFiles(ctx)
	}
	if err == nil {
		err = s.withhold(ctx, u)
	}
	if err != nil {
		form.Close()
		return nil, err
	}
	id, err := s.Backend.Submit(ctx, book.Tenant, u)
	return &Batch{ID: id, Tenant: book.Tenant, Runs: []*index.Run{}}, err
}

// submitProposals makes a purchase of files that came with no case. Its reference comes from their contents,
// so that the same files sent again replace their earlier run.
func (s *Service) submitProposals(ctx context.Context, tenant string, form *Received) (*Batch, error) {
	var digests []string
	for _, kept := range form.kept {
		digests = append(digests, kept.Digest)
	}
	slices.Sort(digests)
	options := form.upload.Options
	p, err := s.Start(ctx, tenant, func(e *purchase.Edit) error {
		e.Case.Set("case_id", purchase.ReferenceOf(run.DeriveID(digests...)))
		e.Case.Set("currency", string(options.Currency))
		e.Case.Set("method/unread", string(options.Unread))
		if err := e.Add(form.Files); err != nil || len(e.Refused) == 0 {
			return err
		}
		return Refuse(http.StatusBadRequest, "%s", strings.Join(e.Refused, "\n"))
	})
	if err != nil {
		return nil, err
	}
	return s.EvaluateWith(ctx, tenant, string(p.ID), options)
}

// options also refuses a field that a batch does not have.
func (f *Received) options() (o run.Options, err error) {
	for i, file := range slices.Backward(f.Files) {
		if file.Field == "case" || file.Field == "proposals" {
			continue
		}
		value, err := file.Read() // a field may be sent from a file, as a reading is
		if err != nil {
			return o, Refuse(http.StatusBadRequest, "%.40s is too long", file.Field)
		}
		f.Fields.Add(file.Field, string(value))
		f.Files, f.kept = slices.Delete(f.Files, i, i+1), slices.Delete(f.kept, i, i+1)
	}
	fields := map[string]string{}
	for name, values := range f.Fields {
		switch fields[name] = strings.Join(values, "\n"); name {
		case "currency", "columns", "replaces", "opens", "unread":
			if len(fields[name]) > maxField {
				return o, Refuse(http.StatusBadRequest, "%s is too long", name)
			}
		case "reading":
		case "case", "proposals": // a browser's file input with nothing chosen is empty
			if strings.Join(values, "") != "" {
				return o, Refuse(http.StatusBadRequest, "%s must be sent as a file, with its name", name)
			}
		default:
			return o, Refuse(http.StatusBadRequest, "%.40q is not a field of this form; openapi.yaml lists them", name)
		}
	}
	columns := strings.FieldsFunc(fields["columns"], func(r rune) bool { return r == '\r' || r == '\n' })
	typed := run.Typed{Currency: strings.TrimSpace(fields["currency"]), Columns: columns, Replaces: strings.TrimSpace(fields["replaces"])}
	typed.Opens = strings.TrimSpace(fields["opens"])
	if typed.Unread = strings.TrimSpace(fields["unread"]); strings.TrimSpace(fields["reading"]) != "" {
		typed.Reading = []byte(fields["reading"])
	}
	if o, err = typed.Parse(); err != nil {
		return o, Refuse(http.StatusBadRequest, "%v", err)
	}
	return o, nil
}

// nameFiles makes the upload a folder of the form's case and proposals.
func (f *Received) nameFiles(ctx context.Context) error {
	u := f.upload
	for i, file := range f.Files {
		if file.Field == "case" && u.File != "" {
			return Refuse(http.StatusBadRequest, "send one case or tabulation at a time")
		} else if file.Field == "case" {
			file.Name = path.Base(file.Name)
			u.File = file.Name
		}
		if err := checkName(file.Name, len(u.files)); err != nil {
			return err
		}
		// The same file may come twice, since people select a whole folder as the proposals.
		if other := u.files[file.Name]; other != nil && other.Digest != f.kept[i].Digest {
			return Refuse(http.StatusBadRequest, "two different files are named %q, and the case cannot tell them apart; send each with its folder, or send no case", file.Name)
		}
		u.files[file.Name] = f.kept[i]
	}
	if u.File == "" {
		return Refuse(http.StatusBadRequest, "send a case file, a tabulation or some proposals")
	}
	if len(u.files) > 1 {
		if data, _, _ := u.Read(ctx, u.File); !admit.IsCase(u.File, data) { // admit reports a file that cannot be read
			return ErrLoneProposals
		}
	}
	return nil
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
