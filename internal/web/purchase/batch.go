package purchase

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
)

// Pack hands each file of a batch to put, and returns the name of the one that starts it, with the options that go beside it.
// It reads no sealed file of which withhold, given its digest, reports true.
func (d Desk) Pack(ctx context.Context, p *Purchase, given run.Options, put func(name string, data []byte) error, withhold func(File) bool) (string, run.Options, error) {
	if given.Columns == nil && p.Table() != "" {
		given.Columns = p.Columns
	}
	if !p.Bare() {
		for _, f := range p.Files {
			if p.Sealed(f.Name) && withhold(f) {
				continue
			}
			data, err := d.fetch(ctx, p, f.Name)
			if err == nil {
				err = put(f.Name, data)
			}
			if err != nil {
				return "", given, err
			}
		}
		return p.Case.Name, given, put(p.Case.Name, []byte(p.Case.Text))
	}
	c := p.Parsed()
	given.Currency, given.Unread = cmp.Or(given.Currency, c.Currency), cmp.Or(given.Unread, c.Method.Unread)
	if name := c.Tabulation.Reading; name != "" && given.Reading == nil {
		data, err := d.Read(ctx, p, name)
		if err != nil {
			return "", given, err
		}
		if given.Reading, err = run.ParseReading(data); err != nil {
			return "", given, refusal("%s: %v", name, err)
		}
	}
	data, err := d.Read(ctx, p, p.Table())
	if err != nil {
		return "", given, err
	}
	return path.Base(p.Table()), given, put(path.Base(p.Table()), data)
}

// Continues reports whether the purchase's next batch takes the place of one of its earlier runs.
// A contract is a run of a bare tabulation that names its contracts.
func (p *Purchase) Continues(caseID string, contract bool) bool {
	if !contract && len(p.found(p.Table()).Contracts) <= 1 {
		return true
	}
	contracts := p.Contracts()
	alone := len(p.found(p.Table()).Contracts) == 1 && contracts[0].ID == ""
	return alone || slices.ContainsFunc(contracts, func(c Contract) bool { return strings.EqualFold(c.ID, caseID) })
}

// Restore fills a new purchase with what a run was made of. A file that the run only noticed is listed as missing.
func (e *Edit) Restore(a *run.Admission, read func(name string) ([]byte, error)) error {
	for i, in := range a.Inputs {
		if in.Refused != "" {
			continue
		}
		data, err := read(in.Name)
		switch {
		case err != nil:
		case i == 0 && !a.Bare():
			err = e.SetCase(Incoming{Name: in.Name, Read: func() ([]byte, error) { return data, nil }})
		default:
			in.Name, err = e.Attach(in.Name, data)
		}
		if err != nil {
			return err
		}
		if a.Bare() {
			e.Case.Set("tabulation", in.Name)
		}
	}
	for _, in := range a.Sealed {
		e.Files = append(e.Files, File{Name: in.Name, SHA256: in.SHA256})
	}
	if len(a.Sealed) > 0 && a.Opening == nil { // any change to the case would keep its prices from being opened
		return nil
	}
	for _, name := range a.Unlisted {
		e.Case.Set(Path("suppliers", e.Case.Len("suppliers"), "source"), name)
	}
	o := a.Options
	if e.Columns = o.Columns; o.Currency != "" && !e.Case.Has("currency") {
		e.Case.Set("currency", string(o.Currency))
	}
	if o.Unread != "" {
		e.Case.Set("method/unread", string(o.Unread))
	}
	if o.Reading == nil {
		return nil
	}
	stated, _ := json.Marshal(o.Reading) // it was decoded from JSON
	return e.SetReading(e.Table(), stated)
}
