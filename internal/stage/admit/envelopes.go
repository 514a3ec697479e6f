package admit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender"
)

// A WithheldError is a Folder's error for a price file of which it has only the SHA-256.
type WithheldError string

func (WithheldError) Error() string { return "is sealed, and was not sent" }

// seal settles which price files stay unread. It stores nothing, so a case that it refuses leaves no price behind.
func (r Request) seal(ctx context.Context, a *run.Admission, caseFile []byte) error {
	switch {
	case r.order != nil:
		before := &r.order.Admission
		a.Sealed, a.Opening, a.OpenedBefore = before.Sealed, before.Opening, before.OpenedBefore
		return nil
	case r.Opens != "":
		return r.open(ctx, a, caseFile)
	case !a.Case.Method.TwoEnvelopes():
		return nil
	}
	var problems []error
	for _, source := range a.Case.Sources() {
		digest, err := digestOf(ctx, r.Folder, source.Name)
		switch {
		case errors.Is(err, fs.ErrNotExist) && source.SHA256 != "": // someone else keeps the file until it is opened
			digest = source.SHA256
		case err != nil:
			problems = append(problems, missing(cite(a, source), err))
		case source.SHA256 != "" && source.SHA256 != digest:
			problems = append(problems, unpinned(cite(a, source), digest))
		}
		a.Sealed = append(a.Sealed, run.Input{Name: source.Name, SHA256: digest})
	}
	return together(problems)
}

func digestOf(ctx context.Context, folder Folder, name string) (string, error) {
	data, _, err := folder.Read(ctx, name)
	if digest, withheld := errors.AsType[WithheldError](err); withheld {
		return string(digest), nil
	}
	return store.Digest(data), err
}

// open takes the first run's seals off the bids that passed, once every file is seen to be the one that it signed.
// The price files of the others are not touched, and need not be there.
func (r Request) open(ctx context.Context, a *run.Admission, caseFile []byte) (err error) {
	first := r.Ranking
	if r.Past != nil {
		if first, err = r.Past.Ranking(ctx, a.Tenant, r.Opens); err != nil {
			return err
		}
	}
	if err := first.Openable(); err != nil {
		return err
	}
	before := &first.Admission
	if store.Digest(caseFile) != before.Inputs[0].SHA256 {
		return run.Errorf(run.InvalidInput, "%s is not the case that run %s ranked; restore it from that run's inputs, or evaluate it again and open the new run", a.File, first.Run)
	}
	signed := slices.Clone(before.Inputs[1:])
	for _, in := range before.Sealed {
		if first.Comparison.Opens(in.Name) {
			signed = append(signed, in)
		} else {
			a.Sealed = append(a.Sealed, in)
		}
	}
	for _, in := range signed {
		if digest, err := digestOf(ctx, r.Folder, in.Name); err != nil {
			return missing(in.Name, err)
		} else if digest != in.SHA256 {
			return changed(in.Name, first.Run)
		}
	}
	a.Opening, a.OpenedBefore, a.Answers = &first.Opening, before.OpenedBefore, before.Answers
	a.Options, a.Options.Opens, a.Options.Replaces = before.Options, first.Run, ""
	r.signed.add(signed)
	return nil
}

func changed(name string, first run.ID) error {
	return run.Errorf(run.InvalidInput, "%s has changed since run %s signed it, so nothing was opened; restore the file, or evaluate the case again and open the new run", name, first)
}

// digests holds what files must be, by name.
type digests map[string]string

func (d digests) add(inputs []run.Input) {
	for _, in := range inputs {
		d[in.Name] = in.SHA256
	}
}

// unchanged is a Folder that refuses a file which is swapped while it is being opened.
type unchanged struct {
	Folder
	signed digests
	first  run.ID
}

func (u unchanged) Read(ctx context.Context, name string) ([]byte, string, error) {
	data, version, err := u.Folder.Read(ctx, name)
	if want := u.signed[name]; err == nil && want != "" && want != store.Digest(data) {
		return nil, "", changed(name, u.first)
	}
	return data, version, err
}

// admitKept pins a score sheet or a technical proposal, of which in says which it is.
func admitKept(ctx context.Context, work store.Store, folder Folder, a *run.Admission, file *tender.Source, in run.Input) error {
	where := fmt.Sprintf("%s, %s: %s", a.File, file.At, file.Name)
	data, version, err := folder.Read(ctx, file.Name)
	if err != nil {
		return missing(where, err)
	}
	if i := slices.IndexFunc(a.Sealed, func(sealed run.Input) bool { return sealed.SHA256 == store.Digest(data) }); i >= 0 {
		return run.Errorf(run.InvalidInput, "%s is a copy of the price file %s, and would be published; name a file that shows no price", where, a.Sealed[i].Name)
	}
	in.Name, in.Version = file.Name, version
	return pin(ctx, work, a, in, data)
}

// recallAnswers keeps to the first run's answers for one that opens its prices. A first run learns whether any were shown before.
func (r Request) recallAnswers(ctx context.Context, a *run.Admission) (err error) {
	if a.Opening != nil {
		a.Replaces, err = history.Link(ctx, r.Past.Reports, a.Tenant, a.Opening.Run)
		return err
	}
	if a.Answers, err = r.Past.Answers(ctx, a, nil); err == nil && a.Case.Method.TwoEnvelopes() {
		a.OpenedBefore, err = history.OpenedBefore(ctx, r.Past.Reports, a)
	}
	return err
}
