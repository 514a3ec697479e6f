package purchase

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A Form shows some values of a case, and writes them back. It checks nothing: whatever is typed is kept, and
// the case's problems are shown beside the fields that they are about.
type Form struct {
	Name, Title, Lead string
	// Shown, if set, says whether the form applies.
	Shown func(*Purchase) bool
	// Summary says in a few words what is set, or nothing.
	Summary func(*Purchase) string
	Parts   func(*Purchase) []Part
	// Then, if set, runs once the fields are written. An error saves nothing.
	Then func(e *Edit, sent url.Values) error
}

// A Part is some fields, a table of them, or both.
type Part struct {
	Title, Hint string
	Fields      []Field
	// Rows all have the same columns.
	Rows []Row
	// List is the path of the list that Rows stand for, if rows can be added and removed.
	List string
	// Action, if set, labels a button that saves and shows the form again.
	Action string
}

// A Row is one line of a table.
type Row struct {
	Label  string
	Fields []Field
	// At is the path of the row's own entry, if it has one.
	At       string
	Problems []string
}

// Faults returns the row's problems, and those of its fields.
func (r Row) Faults() []string {
	all := slices.Clone(r.Problems)
	for _, f := range r.Fields {
		for _, problem := range f.Problems {
			all = append(all, f.Label+": "+problem)
		}
	}
	return all
}

// A Kind is how a field is typed in.
type Kind string

// The kinds.
const (
	Text   Kind = ""
	Number Kind = "number"
	Long   Kind = "long"
	// Words is a list, parted by commas.
	Words Kind = "words"
	// Upload keeps a file unread, and writes its name.
	Upload Kind = "upload"
)

// A Field is one value of the case, or with only a Name, something for Form.Then.
type Field struct {
	At, Name    string
	Label, Hint string
	Kind        Kind
	Choices     []Choice
	// Default is shown where the case has no value, and is not written. Proposed is shown likewise, and is,
	// unless more files come with the form.
	Default, Proposed string

	// Value and Problems are set by Form.Fill.
	Value    string
	Problems []string
}

// A Choice is one option of a field.
type Choice struct{ Value, Label string }

// The names of what a form sends beside its fields.
const (
	// SeenField holds the Sheet's Seen.
	SeenField = "seen"
	// RemoveField holds the path of a list's entry to remove.
	RemoveField = "remove"
)

// blankRows is how many empty rows end a list.
const blankRows = 3

// List returns a table with a row for each entry of a list. The columns' paths start at the entry.
func (p *Purchase) List(title, at string, columns ...Field) Part {
	part, n := Part{Title: title, List: at, Action: "Add more rows"}, p.Case.Len(at)
	for i := range n + blankRows {
		row := rowOf("", Under(at, i), columns)
		if i >= n {
			row.At = ""
		}
		part.Rows = append(part.Rows, row)
	}
	return part
}

// PerBidder returns a table with a row for each bidder. The columns' paths start at the bidder's entry.
func (p *Purchase) PerBidder(title string, columns ...Field) Part {
	part := Part{Title: title}
	for _, b := range p.Bidders() {
		part.Rows = append(part.Rows, rowOf(b.Name, b.At, columns))
	}
	return part
}

func rowOf(label, at string, columns []Field) Row {
	row := Row{Label: label, At: at, Fields: slices.Clone(columns)}
	for i, f := range columns {
		row.Fields[i].At = strings.TrimSuffix(at+"/"+f.At, "/")
	}
	return row
}

// A Sheet is a form that is filled in from a purchase.
type Sheet struct {
	Form
	Parts []Part
	// Seen changes with whatever the sheet shows, so that a form is not saved over what it never showed.
	Seen string
}

// Fill returns the form with the purchase's values.
func (f Form) Fill(p *Purchase) *Sheet {
	s := &Sheet{Form: f, Parts: f.Parts(p)}
	var seen []byte
	s.each(func(row *Row, field *Field) {
		field.Name = cmp.Or(field.Name, field.At)
		if field.At != "" {
			field.Value = cmp.Or(p.Case.Get(field.At), strings.Join(p.Case.Values(field.At), ", "))
		}
		field.Value = cmp.Or(field.Value, field.Default, field.Proposed)
		if field.Choices != nil && !slices.ContainsFunc(field.Choices, func(c Choice) bool { return c.Value == field.Value }) {
			field.Choices = append([]Choice{{field.Value, field.Value}}, field.Choices...)
		}
		seen = fmt.Appendf(seen, "%q%q%q", row.Label, field.Name, field.Value)
	})
	s.Seen = store.Digest(seen)
	return s
}

func (s *Sheet) each(visit func(*Row, *Field)) {
	for _, part := range s.Parts {
		for i := range part.Fields {
			visit(&Row{}, &part.Fields[i])
		}
		for r := range part.Rows {
			for i := range part.Rows[r].Fields {
				visit(&part.Rows[r], &part.Rows[r].Fields[i])
			}
		}
	}
}

// Field returns nil for a name that the sheet does not have.
func (s *Sheet) Field(name string) (found *Field) {
	s.each(func(_ *Row, f *Field) {
		if f.Name == name {
			found = f
		}
	})
	return found
}

// place puts a problem beside the field or the row that it is about, and returns what a buyer calls that, or "".
func (s *Sheet) place(problem Problem, loosely bool) (label string) {
	s.each(func(row *Row, f *Field) {
		switch {
		case label != "" || problem.At == "":
		case within(problem.At, f.At):
			f.Problems, label = append(f.Problems, problem.Message), strings.TrimPrefix(row.Label+", "+f.Label, ", ")
		case !loosely:
		case problem.At == row.At:
			row.Problems, label = append(row.Problems, problem.Message), cmp.Or(row.Label, s.Title)
		case within(f.At, problem.At) && f.Value != "" && strings.Contains(problem.At, "/"): // a small group goes by its first value
			f.Problems, label = append(f.Problems, problem.Message), f.Label
		}
	})
	return label
}

// share counts the sheet's fields that lie within a path.
func (s *Sheet) share(at string) (n int) {
	s.each(func(_ *Row, f *Field) {
		if f.At != "" && within(f.At, at) {
			n++
		}
	})
	return n
}

// Keep shows what was sent in place of the purchase's values.
func (s *Sheet) Keep(sent url.Values) {
	s.each(func(_ *Row, f *Field) {
		if sent.Has(f.Name) && f.Kind != Upload {
			f.Value = sent.Get(f.Name)
		}
	})
}

// Differences lists what was sent and is not what the sheet shows.
func (s *Sheet) Differences(sent url.Values, files []Incoming) (typed []string) {
	for _, f := range files {
		typed = append(typed, "The file "+f.Name)
	}
	s.each(func(_ *Row, f *Field) {
		if value := sent.Get(f.Name); value != "" && !same(value, f.Value) {
			typed = append(typed, f.Label+": "+value)
		}
	})
	return typed
}

// same allows for what a browser does to the spaces and line ends of a field that nobody touched.
func same(sent, shown string) bool {
	return notation.Clean(sent) == notation.Clean(shown) || sent == strings.NewReplacer("\r", "", "\n", "").Replace(shown)
}

// ErrStale refuses a form that was opened before its values were changed.
var ErrStale = errors.New("this was changed, perhaps in another tab, after you opened the form, so nothing was saved; the form now shows what is stored")

// Save writes the fields that were sent and changed.
func (f Form) Save(e *Edit, sent url.Values, files []Incoming) (err error) {
	s := f.Fill(e.Purchase)
	if sent.Has(SeenField) && sent.Get(SeenField) != s.Seen {
		return ErrStale
	}
	unlisted := e.Bidders()[e.Case.Len("suppliers"):]
	s.each(func(_ *Row, field *Field) {
		switch value := strings.TrimSpace(sent.Get(field.Name)); {
		case field.At == "":
		case field.Kind == Upload:
			err = errors.Join(err, e.upload(field, files))
		case !sent.Has(field.Name), same(value, field.Value) && (field.Proposed == "" || e.Case.Has(field.At) || len(files) > 0):
		case field.Kind == Words:
			e.Case.SetValues(field.At, words(value))
		default:
			e.Case.Set(field.At, strings.ReplaceAll(value, "\r\n", "\n"))
		}
	})
	if at := sent.Get(RemoveField); isIndex(path.Base(at)) {
		if name := e.fileAt(at); e.entry(name).At == at {
			e.drop(name)
		}
		e.Case.Delete(at)
	}
	if err == nil && f.Then != nil {
		e.files = files
		err = f.Then(e, sent)
	}
	for _, b := range unlisted {
		if e.Case.Has(b.At) && !e.Case.Has(b.At+"/name") && !e.Case.Has(b.At+"/source") {
			e.Case.Set(b.At+"/name", b.Name)
		}
	}
	return err
}

func words(typed string) (all []string) {
	for word := range strings.SplitSeq(typed, ",") {
		if word = strings.TrimSpace(word); word != "" {
			all = append(all, word)
		}
	}
	return all
}

func (e *Edit) upload(field *Field, files []Incoming) error {
	i := slices.IndexFunc(files, func(f Incoming) bool { return f.Field == field.Name })
	if i < 0 {
		return nil
	}
	data, err := files[i].content()
	if err != nil {
		return err
	}
	e.drop(e.fileAt(field.At))
	name, err := e.Attach(files[i].Name, data)
	e.Case.Set(field.At, name)
	return err
}

// Sent returns the files that the form being saved holds in a field.
func (e *Edit) Sent(field string) []Incoming {
	return slices.DeleteFunc(slices.Clone(e.files), func(f Incoming) bool { return f.Field != field })
}
