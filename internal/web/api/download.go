package api

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// reportPolicy allows what a report is made of, and no script, whatever is in the file.
const reportPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Download shows the report, and gives every other file as an attachment of no type that a browser would run.
func (s *Service) Download(w http.ResponseWriter, r *http.Request) error {
	ctx, name := r.Context(), r.PathValue("name")
	book, dir, published, err := s.locate(ctx, r.PathValue("tenant"), r.PathValue("run"))
	if err != nil {
		return err
	}
	keys, err := book.Store.List(ctx, dir.Key)
	if err != nil {
		return err
	}
	key := dir.Key + "/" + name
	if !slices.Contains(keys, key) {
		return errNoRun
	}
	data, saveAs, err := s.file(ctx, dir, name, published)
	if err != nil {
		return err
	}
	if s.Link != nil {
		link, err := s.Link(ctx, book.Tenant, key, attachment(saveAs))
		if err == nil {
			http.Redirect(w, r, link, http.StatusSeeOther)
		}
		return err
	}
	if !published || saveAs != run.ReportFile {
		attach(w, saveAs, data)
		return nil
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", reportPolicy)
	_, _ = w.Write(data) // the caller has gone
	return nil
}

// file refuses what was changed since it was signed. What no trusted key signed says so in its name,
// since a page could hide any warning that was put into it.
func (s *Service) file(ctx context.Context, dir audit.Dir, name string, published bool) (data []byte, saveAs string, err error) {
	if !published {
		data, err = dir.Get(ctx, name)
		return data, name, err
	}
	keys, err := s.Backend.Keys(ctx)
	if err != nil {
		return nil, "", err
	}
	data, signed, err := dir.File(ctx, name, keys)
	if errors.Is(err, audit.ErrDamaged) {
		return nil, "", Refuse(http.StatusConflict, "not verified, so the file is not given out: %v; restore the run from a copy", err)
	}
	if !signed {
		name = "unverified-" + path.Base(name)
	}
	return data, name, err
}

// attachment drops what could disguise a file's extension, or name a folder on some system.
func attachment(name string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) || strings.ContainsRune(`\:`, r) {
			return '_'
		}
		return r
	}, path.Base(name))
	return mime.FormatMediaType("attachment", map[string]string{"filename": plain})
}
