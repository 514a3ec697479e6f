// Package admit validates a case and pins its sources. It parses the buyer's file and no other.
package admit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

// MaxFileSize is the most that a Folder reads of one file.
const MaxFileSize = protocol.MaxFileSize

// Errors of a Folder that are the buyer's to mend, beside fs.ErrNotExist and fs.ErrPermission.
var (
	ErrTooLarge = fmt.Errorf("is larger than the limit of %d MiB; save only the priced pages or sheets", MaxFileSize>>20)
	errNotAFile = errors.New("is not a plain file inside the case's folder; copy the file there rather than link to it")
)

// ErrSourceNotReady is matched by the error for a source that is missing, or is not the one pinned.
// Where files arrive one by one, that may only mean that it has not arrived yet.
var ErrSourceNotReady = errors.New("a source is not ready")

type notReady struct{ error }

func (e notReady) Unwrap() []error { return []error{e.error, ErrSourceNotReady} }

// A Folder is where a case and its sources lie. Names use slashes, and never leave it.
type Folder interface {
	// Read returns a file, and its version where the folder keeps versions.
	Read(ctx context.Context, name string) (data []byte, version string, err error)
	// List returns the names of the files, those in subfolders too.
	List(ctx context.Context) ([]string, error)
}

// A Request asks for Origin.File, in Folder, to be admitted.
type Request struct {
	run.Origin
	Folder Folder
	run.Options
	// Past is nil where a case is only being checked.
	Past *history.Past
	// Ranking is the run that Opens names. It is for a case that is only being checked, since Past gives it otherwise.
	Ranking *history.Ranking

	order *run.Order
	// signed holds the files of a run that is being opened.
	signed digests
}

// Admit copies each input into work under its digest, so that a file replaced later changes nothing.
// An invalid case gives a *run.Error; any other error may pass on another try.
func Admit(ctx context.Context, work store.Store, r Request) (*run.Admission, error) {
	a := &run.Admission{Schema: run.AdmissionSchema, Origin: r.Origin, Options: r.Options}
	if !utf8.ValidString(r.File) {
		return nil, run.Errorf(run.InvalidInput, "the name %q is not UTF-8 text, so it cannot be recorded; rename the file", r.File)
	}
	data, version, err := r.Folder.Read(ctx, r.File)
	if err != nil {
		return nil, refusal(r.File, err)
	}
	if IsCase(r.File, data) {
		if a.Case, err = casefile.Parse(r.File, data); err != nil {
			return nil, run.AsError(run.InvalidInput, err)
		}
		a.Case.File = r.File
	} else if r.order == nil && MayHoldCase(r.File, data) {
		return nil, run.Errorf(run.InvalidInput, "%s seems to hold a case, not a table of bids; put the case beside the bids as case.yaml, and run their folder", r.File)
	} else {
		a.Case = tender.Case{ID: run.Stem(r.File), Method: tender.DefaultMethod(), Tabulation: &tender.Source{Name: r.File}}
	}
	if err := cmp.Or(CheckColumns(a), checkReading(a)); err != nil {
		return nil, err
	}
	r.signed = digests{}
	if err = r.seal(ctx, a, data); err == nil {
		err = pin(ctx, work, a, run.Input{Name: r.File, Version: version}, data)
	}
	a.Case.EvaluationDate, a.Case.Method.Unread = cmp.Or(a.Case.EvaluationDate, r.Today()), cmp.Or(a.Options.Unread, a.Case.Method.Unread)
	if err == nil && !a.Bare() {
		err = admitFolder(ctx, work, unchanged{r.Folder, r.signed, r.Opens}, a)
	}
	if err == nil {
		err = r.recall(ctx, a)
	}
	if refused, ok := errors.AsType[*run.Error](err); ok {
		refused.CaseID = a.Case.ID
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// admitFolder pins the files that a case names, and lists the others.
func admitFolder(ctx context.Context, work store.Store, folder Folder, a *run.Admission) error {
	unsealed := slices.DeleteFunc(a.Case.Sources(), func(s *tender.Source) bool { return a.Seal(s.Name) != "" })
	var problems []error
	for _, source := range unsealed {
		problems = append(problems, admitSource(ctx, work, folder, a, source))
	}
	for _, sheet := range a.Case.ScoreSheets {
		problems = append(problems, admitKept(ctx, work, folder, a, sheet, run.Input{Scores: true}))
	}
	for _, proposal := range a.Case.Technical() {
		problems = append(problems, admitKept(ctx, work, folder, a, proposal, run.Input{Technical: true}))
	}
	if err := together(problems); err != nil {
		return err
	}
	for _, source := range unsealed {
		if source.Reading == "" {
			continue
		}
		if err := admitReading(ctx, work, folder, a, source); err != nil {
			return err
		}
	}
	names, err := folder.List(ctx)
	a.Unlisted = unlisted(a, names)
	return err
}

// together returns the first problem that waiting cannot mend, or else names every file that is not ready.
func together(problems []error) error {
	var absent []string
	for _, err := range problems {
		if errors.Is(err, ErrSourceNotReady) {
			absent = append(absent, err.Error())
		} else if err != nil {
			return err
		}
	}
	if absent == nil {
		return nil
	}
	return notReady{run.Errorf(run.InvalidInput, "%s", strings.Join(absent, "\n"))}
}

// File reads one file of a folder. What its owner can mend is a *run.Error.
func File(ctx context.Context, folder Folder, name string) ([]byte, error) {
	data, _, err := folder.Read(ctx, name)
	if err != nil {
		return nil, refusal(name, err)
	}
	return data, nil
}

// admitSource leaves source with the name under which it was found.
func admitSource(ctx context.Context, work store.Store, folder Folder, a *run.Admission, source *tender.Source) error {
	where := cite(a, source)
	var name, version string
	var data []byte
	var err error
	for _, name = range a.Case.NamesOf(source) {
		if data, version, err = folder.Read(ctx, name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	source.Name = name
	switch {
	case name == a.File:
		return run.Errorf(run.InvalidInput, "%s is the case itself; name the supplier's file, or none", where)
	case slices.ContainsFunc(a.Inputs, func(in run.Input) bool { return in.Name == name }):
		return run.Errorf(run.InvalidInput, "%s is already another entry's source; give each bid its own file, or use it as the table of all the bids (`tabulation`)", where)
	case errors.Is(err, ErrTooLarge) && source != a.Case.Tabulation:
		a.Inputs = append(a.Inputs, run.Input{Name: name, Refused: fmt.Sprintf("%s %v", name, ErrTooLarge)})
		return nil
	case err != nil:
		return missing(where, err)
	case source.SHA256 != "" && !strings.EqualFold(source.SHA256, store.Digest(data)):
		return unpinned(where, store.Digest(data))
	}
	return pin(ctx, work, a, run.Input{Name: name, Version: version}, data)
}

func cite(a *run.Admission, source *tender.Source) string {
	return fmt.Sprintf("%s, %s: source %s", a.File, source.At, source.Name)
}

func unpinned(what, digest string) error {
	return notReady{run.Errorf(run.InvalidInput, "%s has SHA-256 %s, not the one pinned; restore the file, or correct the pin (`sha256`)", what, digest)}
}

func pin(ctx context.Context, work store.Store, a *run.Admission, in run.Input, data []byte) error {
	in.SHA256, in.Size = store.Digest(data), len(data)
	a.Inputs = append(a.Inputs, in)
	key := a.Tenant.SourceKey(in.SHA256)
	err := work.Create(ctx, key, data)
	if errors.Is(err, store.ErrExists) {
		return fmt.Errorf("the stored copy of %s was edited, perhaps in a run's inputs; verify the runs that hold it, and remove %s", in.Name, work.Locate(key))
	}
	return err
}

// missing is refusal for a file that may yet arrive.
func missing(what string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return notReady{refusal(what, err)}
	}
	return refusal(what, err)
}

func refusal(what string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return run.Errorf(run.InvalidInput, "%s does not exist; add the file, or correct its name", what)
	case errors.Is(err, fs.ErrPermission):
		return run.Errorf(run.InvalidInput, "%s cannot be read by this user; change its permissions", what)
	case errors.Is(err, ErrTooLarge), errors.Is(err, errNotAFile), errors.As(err, new(WithheldError)):
		return run.Errorf(run.InvalidInput, "%s %v", what, err)
	}
	return fmt.Errorf("%s: %w", what, err)
}
