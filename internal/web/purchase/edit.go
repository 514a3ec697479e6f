package purchase

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/casefile"
)

// The most that one purchase holds.
const (
	MaxBytes = 512 << 20
	maxFiles = 3 * tender.MaxBids
	// maxCase keeps a page quick, since each parses the case.
	maxCase = 4 << 20
)

// An Incoming is a file that was sent.
type Incoming struct {
	// Field is the form's field that held it.
	Field, Name string
	// Read gives admit.ErrTooLarge for a file past the limit.
	Read func() ([]byte, error)
}

// An Edit is a purchase that is being changed.
type Edit struct {
	*Purchase

	ctx   context.Context
	desk  Desk
	added []string
	files []Incoming
}

func refusal(format string, args ...any) error { return run.Errorf(run.InvalidInput, format, args...) }

func isRefusal(err error) bool {
	return err != nil && run.AsError(run.Infrastructure, err).Code == run.InvalidInput
}

// Read returns one of the purchase's files.
func (e *Edit) Read(name string) ([]byte, error) { return e.desk.Read(e.ctx, e.Purchase, name) }

// content refuses a file that no run could take.
func (f Incoming) content() ([]byte, error) {
	if err := casefile.CheckSource(f.Name); err != nil {
		return nil, refusal("the name %.80q %v", f.Name, err)
	}
	data, err := f.Read()
	if err == admit.ErrTooLarge { //nolint:errorlint // Read returns it bare.
		return nil, refusal("%s %v", f.Name, err)
	}
	return data, err
}

// Attach adds a file that nothing reads, and returns its name. That is numbered if another file has it.
func (e *Edit) Attach(name string, data []byte) (string, error) {
	digest, size := store.Digest(data), len(data)
	for _, f := range e.Files {
		size += f.Size
	}
	if i := slices.IndexFunc(e.Files, func(f File) bool { return f.Withheld() && f.SHA256 == digest }); i >= 0 {
		return e.Files[i].Name, e.store(&e.Files[i], data)
	}
	name = FreeName(path.Clean(name), func(name string) bool {
		f := e.File(name)
		return f != nil && f.SHA256 != digest || slices.Contains(admit.CaseFiles(), path.Base(name))
	})
	switch {
	case e.File(name) != nil:
		return name, nil
	case size > MaxBytes || len(e.Files) >= maxFiles:
		return "", refusal("%s does not fit, since a purchase holds at most %d files and %d MiB; remove those that are no bids", name, maxFiles, MaxBytes>>20)
	}
	e.Files = append(e.Files, File{Name: name, SHA256: digest})
	return name, e.store(&e.Files[len(e.Files)-1], data)
}

func (e *Edit) store(f *File, data []byte) error {
	f.Size, f.Key = len(data), keyOf(e.Revision, rand.Text())
	key := path.Join(e.desk.dir(e.ID), f.Key)
	e.added = append(e.added, key)
	return e.desk.Store.Create(e.ctx, key, data)
}

// FreeName returns name, or else the first of "name (2)", "name (3)" and so on that is not taken.
func FreeName(name string, taken func(string) bool) string {
	free, ext := name, path.Ext(name)
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ext), n, ext)
	}
	return free
}

// drop forgets a file. Its bytes go when the edit is stored.
func (e *Edit) drop(name string) {
	e.Files = slices.DeleteFunc(e.Files, func(f File) bool { return f.Name == name })
}

// Remove takes a file out of the purchase, with the bid that it held.
func (e *Edit) Remove(name string) error {
	entry := e.entry(name)
	if entry.Name == "" {
		return ErrNotFound
	}
	if owner, isSource := strings.CutSuffix(entry.At, "/source"); isSource {
		e.dropReading(owner)
	}
	e.release(e.entry(name))
	e.drop(name)
	return nil
}

// Put adds a file, or replaces the one of its name. With no use, a new file is sorted as by Add.
func (e *Edit) Put(f Incoming, use Use) (err error) {
	var data []byte
	switch {
	case e.entry(f.Name).Name != "":
		err = e.Replace(f.Name, f)
	case use == "":
		if err = e.Add([]Incoming{f}); len(e.Refused) > 0 {
			err = refusal("%s", e.Refused[0])
		}
	default:
		if data, err = f.content(); err == nil {
			f.Name, err = e.Attach(f.Name, data)
		}
	}
	if err != nil || use == "" {
		return err
	}
	return e.UseAs(f.Name, use)
}

// release has the case name a file no longer. What it said of the file is kept for resume.
func (e *Edit) release(entry Entry) {
	owner := strings.TrimSuffix(entry.At, "/source")
	if f := entry.File; f != nil && (entry.Use == Quotation || entry.Use == Tabulation) {
		if f.Former == nil {
			f.Former = map[Use]string{}
		}
		f.Former[entry.Use] = e.Case.excerpt(owner)
	}
	if entry.Use != Unused {
		e.Case.Delete(owner)
	}
}

// resume names a file at the path of a bid's entry or the tabulation, with whatever the case said of it in that use before.
func (e *Edit) resume(name string, use Use, owner string) {
	if f := e.File(name); f != nil {
		e.Case.paste(owner, f.Former[use])
		delete(f.Former, use)
	}
	if use == Quotation || len(e.Case.Keys(owner)) > 0 {
		owner += "/source"
	}
	e.Case.Set(owner, name)
}

func (e *Edit) dropReading(owner string) {
	name := e.fileAt(owner + "/reading")
	if e.Case.Delete(owner + "/reading"); e.entry(name).Use == Unused {
		e.drop(name)
	}
}

// SetReading has a quotation or the tabulation read as a person stated, in the format of a reading's file.
func (e *Edit) SetReading(name string, stated []byte) error {
	entry := e.entry(name)
	if entry.Use != Quotation && entry.Use != Tabulation {
		return refusal("%s is not among the bids; say first what it is used as", name)
	}
	owner := strings.TrimSuffix(entry.At, "/source")
	e.dropReading(owner)
	kept, err := e.Attach(name+".reading.json", stated)
	e.Case.Set(owner+"/source", name)
	e.Case.Set(owner+"/reading", kept)
	return err
}

// UseAs says what a file is.
func (e *Edit) UseAs(name string, use Use) error {
	entry := e.entry(name)
	switch {
	case entry.Name == "":
		return ErrNotFound
	case !slices.Contains([]Use{Quotation, Tabulation, Unused}, use):
		return refusal("%.40q is no use for a file; give %s, %s or %s", use, Quotation, Tabulation, Unused)
	case entry.Use == use:
		return nil
	case entry.File == nil && entry.Use != Supporting:
		return refusal("%s is missing, so it can have no other use; add the file, or remove it from the list", name)
	}
	if entry.File != nil && use != Unused {
		entry.File.Found = nil // it is read again as what it is
	}
	switch e.release(entry); use {
	case Quotation:
		e.resume(name, use, Path("suppliers", e.Case.Len("suppliers")))
	case Tabulation:
		e.release(e.entry(e.Table()))
		e.resume(name, use, "tabulation")
		e.Columns = nil
	default:
	}
	return nil
}

// Replace puts a file in the place of one that the purchase holds or lacks. What the case says of the bid stays.
func (e *Edit) Replace(name string, f Incoming) error {
	entry := e.entry(name)
	if entry.Name == "" {
		return ErrNotFound
	}
	data, err := f.content()
	if err != nil {
		return err
	}
	if entry.File != nil && entry.File.SHA256 == store.Digest(data) {
		_, err = e.Attach(name, data) // it may be withheld
		return err
	}
	if entry.Use == Unused && (entry.File.Doubt != "" || entry.File.Unsorted) {
		e.drop(name)
		return e.Add([]Incoming{f})
	} else if entry.Use == Unused && entry.File.Former[Quotation] != "" {
		return e.replaceFormer(name, f)
	}
	if owner, isSource := strings.CutSuffix(entry.At, "/source"); isSource && entry.File != nil {
		e.dropReading(owner) // both were of the file that goes
		e.Case.Delete(owner + "/sha256")
	} else if entry.File == nil && path.Ext(name) == path.Ext(f.Name) {
		f.Name = name
	}
	for _, other := range e.Entries() {
		if other.Name == name || other.Use == Unused && other.File.SHA256 == store.Digest(data) {
			e.drop(other.Name)
		}
	}
	if name, err = e.Attach(f.Name, data); entry.At != "" {
		e.Case.Set(entry.At, name)
	}
	return err
}

// replaceFormer hands what the case said of a quotation that is not used on to the file that takes its place.
func (e *Edit) replaceFormer(name string, f Incoming) error {
	owner := Path("suppliers", e.Case.Len("suppliers"))
	e.resume(name, Quotation, owner)
	err := e.Replace(name, f)
	e.release(e.entry(e.fileAt(owner + "/source")))
	return err
}

// SetCase puts a case file in the place of the purchase's. One that lists no bids takes over the present ones.
func (e *Edit) SetCase(f Incoming) error {
	data, err := f.content()
	if err != nil {
		return err
	}
	if len(data) > maxCase {
		return refusal("%s is larger than the limit of %d MiB for a purchase's rules; move the bids into files of their own", f.Name, maxCase>>20)
	}
	d, err := NewDocument(f.Name, data)
	if err != nil {
		return refusal("%v", err)
	}
	listed, digest := d.Has("suppliers") || d.Has("tabulation"), store.Digest(data)
	for _, key := range []string{"suppliers", "tabulation"} {
		if n := e.Case.find(key); n != nil && !listed {
			d.put(key, n)
		}
	}
	e.Files = slices.DeleteFunc(e.Files, func(f File) bool { return f.isRefusedCase() || f.Doubt != "" && f.SHA256 == digest })
	for i := range e.Files {
		e.Files[i].Unsorted = e.Files[i].Unsorted && !listed
	}
	e.Case = d
	return nil
}

// finish sorts the new files, has each bid's file read that has not been, and writes the case.
func (e *Edit) finish() error {
	if err := e.Case.write(); err != nil {
		return err
	}
	e.adopt()
	e.sortWaiting()
	if err := e.Case.write(); err != nil {
		return err
	}
	if len(e.Case.Text) > maxCase {
		return refusal("the purchase's rules would pass the limit of %d MiB; split it into two purchases", maxCase>>20)
	}
	e.seal()
	var unread []*File
	for _, entry := range e.Entries() {
		switch {
		case entry.File == nil:
		case entry.Use == Supporting || e.TwoEnvelopes() || entry.File.Sealed:
			entry.File.Found = nil
		case entry.Use != Unused && entry.File.Found == nil:
			unread = append(unread, entry.File)
		}
	}
	if !e.Waits() {
		e.survey(unread)
	}
	return nil
}
