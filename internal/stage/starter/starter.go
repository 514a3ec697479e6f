// Package starter writes a first case, and a bid form, into a folder of proposals.
// It runs outside the sandbox, so it parses no proposal.
package starter

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/bidform"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// The names of the files that Write makes.
const (
	CaseName = "case.yaml"
	FormName = "bid-form.xlsx"
)

// idSuffix is how many random characters end a new case's id, since a later run with the same id replaces its runs.
const idSuffix = 8

//go:embed case.yaml.tmpl
var caseTemplate string

// proposalKinds includes kinds that no reader takes, such as archives. Listing those sends
// the award to review, where leaving them out would pass over a bid.
var proposalKinds = strings.Fields(".json .yaml .yml .xml .csv .tsv .txt .xlsx .xlsm .xls .ods .docx .pdf .eml .html .htm " +
	".xlsb .doc .odt .rtf .msg .zip .jpg .jpeg .png .tif .tiff")

// A Result says what Write did.
type Result struct {
	Case tender.Case
	// NewCase and NewForm are false where the file was there already, and was left alone.
	NewCase, NewForm bool
	Sheets           []Sheet
	// LeftOut holds the files that a new case does not list.
	LeftOut []LeftOut
}

// A LeftOut is a file, and the rest of a sentence that says why it is not listed.
type LeftOut struct{ Name, Reason string }

// Write makes dir if need be, and adds the case, the form and the panel's score sheets unless they are there.
// What the user can mend is a *run.Error.
func Write(ctx context.Context, dir string) (Result, error) {
	var r Result
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return r, run.Errorf(run.InvalidInput, "%v; name a folder that you can write to", err)
	}
	name, text, err := existingCase(ctx, admit.Dir(dir))
	if r.NewCase = errors.Is(err, fs.ErrNotExist); r.NewCase {
		name = CaseName
		var d Draft
		if d, err = NewDraft(ctx, dir); err == nil {
			r.LeftOut = d.LeftOut
			text, err = d.Case(strings.ToLower(rand.Text()[:idSuffix]))
		}
	}
	if err == nil {
		r.Case, err = casefile.ParseDraft(name, text)
	}
	if err != nil {
		return r, run.AsError(run.InvalidInput, err)
	}
	form, err := bidform.Write(r.Case)
	if err != nil {
		return r, err
	}
	if r.NewCase {
		if r.NewCase, err = create(filepath.Join(dir, CaseName), text); err != nil {
			return r, err
		}
	}
	if r.NewForm, err = create(filepath.Join(dir, FormName), form); err == nil {
		r.Sheets, err = writeSheets(dir, r.Case)
	}
	return r, err
}

func existingCase(ctx context.Context, folder admit.Dir) (name string, text []byte, err error) {
	if name, err = folder.Case(); name == "" {
		return "", nil, cmp.Or(err, fs.ErrNotExist)
	}
	text, _, err = folder.Read(ctx, name)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return name, text, err
}

// A Draft is the files of a folder that has no case.
type Draft struct {
	ID      string
	Sources []string
	LeftOut []LeftOut
}

// NewDraft sorts dir's files by their names. One that may be a case gives a *run.Error, since its rules may seal the others.
func NewDraft(ctx context.Context, dir string) (Draft, error) {
	d := Draft{ID: caseID(dir)}
	names, err := admit.Dir(dir).List(ctx)
	for _, name := range admit.Bids(names) {
		data, _, _ := admit.Dir(dir).Read(ctx, name) // admit reports a bid that cannot be read
		if admit.MayHoldCase(name, data) {
			return d, run.Errorf(run.InvalidInput, "%s seems to hold a case, so no bid was read; put that case beside the bids as %s, or else move the file out of the folder", name, CaseName)
		}
		if err := listable(dir, name); err != nil {
			d.LeftOut = append(d.LeftOut, LeftOut{name, err.Error()})
		} else {
			d.Sources = append(d.Sources, name)
		}
	}
	return d, err
}

// Case returns a case that lists the sources. Its id is the folder's name and the suffix, which must tell it from other purchases.
func (d Draft) Case(suffix string) ([]byte, error) {
	d.ID += "-" + suffix
	// The template writes each name with %q, whose escapes are also YAML's.
	var text bytes.Buffer
	err := template.Must(template.New(CaseName).Parse(caseTemplate)).Execute(&text, d)
	return text.Bytes(), err
}

func listable(dir, name string) error {
	if strings.HasSuffix(name, "/") {
		return errors.New("is a folder that was not searched; add any bids that it holds")
	}
	if err := casefile.CheckSource(name); err != nil {
		return err
	}
	if !slices.Contains(proposalKinds, strings.ToLower(path.Ext(name))) {
		return errors.New("is not a kind of file that bids come in; add it if it is one")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(filepath.FromSlash(name)); err != nil || !info.Mode().IsRegular() {
		return errors.New("is not a plain file in this folder under that name; copy it here, or rename it")
	}
	return nil
}

func caseID(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	id := strings.ToValidUTF8(strings.Trim(filepath.Base(dir), `/\`), "")
	return cmp.Or(notation.Clean(strings.ToValidUTF8(id[:min(len(id), 100)], "")), "case")
}

// create reports false where the name is taken, even by a link to nothing. It leaves no half-written file.
func create(name string, data []byte) (bool, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, run.Errorf(run.InvalidInput, "%v; name a folder that you can write to", err)
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return false, errors.Join(err, os.Remove(name))
	}
	return true, nil
}
