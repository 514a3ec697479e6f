package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// A readingForm holds a whole reading as it was shown, and the fields by which one of its tables is changed.
type readingForm struct{ url.Values }

func (f readingForm) number(name string) int {
	n, _ := strconv.ParseInt(strings.TrimSpace(f.Get(name)), 10, 32) // a blank is 0
	return int(max(n, 0))
}

// statementOf returns what the grid's form says. Whatever was chosen, its reading is a valid one.
func statementOf(sent url.Values) (api.Statement, error) {
	f, stated := readingForm{sent}, api.Statement{File: sent.Get("file"), Use: purchase.Use(sent.Get("use"))}
	r, err := run.ParseReading([]byte(f.Get("reading")))
	if err != nil {
		return stated, api.Refuse(http.StatusBadRequest, "the form could not be read; open the file's grid again")
	}
	shown := min(f.number("shown"), len(r.Tables))
	if shown == len(r.Tables) {
		r.Tables = append(r.Tables, reading.Table{From: 1})
	}
	before := r.Tables[shown]
	t := f.table(before, stated.Use == purchase.Tabulation)
	r.Tables[shown], r.DecimalMark, r.Labels = t, f.Get("mark"), f.labels(r.Labels)
	for i := range r.Tables {
		if i != shown {
			follow(&r.Tables[i], before, t)
		}
	}
	stated.Row = cmp.Or(f.number("turn"), f.number("row"))
	switch chosen := f.number("table"); {
	case f.Has("afresh"):
		t = reading.Table{Sheet: t.Sheet, Header: t.Header, From: t.From}
		r.Tables, r.Cards, r.Labels = []reading.Table{t}, nil, nil
	case f.Has("drop") && len(r.Tables) > 1:
		r.Tables = slices.Delete(r.Tables, shown, shown+1)
		t, stated.Row = r.Tables[0], 0
	case f.Has("add"):
		if t = (reading.Table{Sheet: t.Sheet, From: t.To + 1}); t.From == 1 { // the sheet is taken to its end
			t.Sheet = max(t.Sheet, 1) + 1
		}
		r.Tables, stated.Row = append(r.Tables, t), 0
	case f.Has("table") && chosen != shown && chosen < len(r.Tables):
		t, stated.Row = r.Tables[chosen], 0
	case max(t.Sheet, 1) != max(before.Sheet, 1):
		stated.Row = 0
	}
	stated.Reading, stated.Table = r, order(r, t)
	if err := r.Validate(); err != nil {
		return stated, api.Refuse(http.StatusBadRequest, "the form could not be read (%v); open the file's grid again", err)
	}
	return stated, nil
}

// changed returns the rows whose kind was changed, from the top.
func (f readingForm) changed() (rows []int) {
	for name := range f.Values {
		if number, ok := strings.CutPrefix(name, "kind-"); ok && f.Get(name) != f.Get("was-"+number) {
			if n, err := strconv.Atoi(number); err == nil && n > 0 {
				rows = append(rows, n)
			}
		}
	}
	slices.Sort(rows)
	return rows
}

func (f readingForm) field(name string, n int) string { return f.Get(fmt.Sprint(name, "-", n)) }

func (f readingForm) table(before reading.Table, tabulation bool) reading.Table {
	if sheet := max(f.number("sheet"), 1); f.Has("sheet") && sheet != max(before.Sheet, 1) {
		return reading.Table{Sheet: sheet, From: 1}
	}
	t := before
	t.From, t.To = max(f.number("from"), 1), f.number("to")
	for _, row := range f.changed() {
		if f.field("kind", row) == headingsRow {
			t.Header, t.From = row, row+1
		} else if t.Header == row {
			t.Header = 0
		}
		if f.field("kind", row) == namesRow {
			t.Names = row
		} else if t.Names == row {
			t.Names = 0
		}
	}
	for _, row := range []*int{&t.Titles, &t.Names, &t.Header} {
		if *row >= t.From {
			*row = 0
		}
	}
	if t.To < t.From {
		t.To = 0
	}
	t.Columns = f.columns(before, t.Header == before.Header)
	f.nameBidders(&t, tabulation && isWide(t), t.Names != before.Names || t.Header != before.Header)
	return t
}

func (f readingForm) columns(before reading.Table, sameHeadings bool) (all []reading.Column) {
	for i := 0; f.field("at", i) != ""; i++ {
		var c reading.Column
		if c.At.UnmarshalText([]byte(f.field("at", i))) != nil {
			continue
		}
		role, term, _ := strings.Cut(f.field("role", i), ":")
		c.Role, c.Term, c.Bidder = reading.Role(role), term, notation.Clean(f.field("bidder", i))
		if j := slices.IndexFunc(before.Columns, func(old reading.Column) bool { return old.At == c.At }); j >= 0 && sameHeadings {
			if c.Heading = before.Columns[j].Heading; c.Role == reading.Term && before.Columns[j].Role == reading.Term && !strings.Contains(f.field("was-role", i), ":") {
				c.Term = cmp.Or(term, before.Columns[j].Term)
			}
		}
		all = append(all, c)
	}
	return all
}

func isWide(t reading.Table) bool {
	return !slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Role == reading.Supplier })
}

// nameBidders gives each column of prices that has no bidder the name over it. Once the rows have moved, the form no longer knows that.
func (f readingForm) nameBidders(t *reading.Table, wide, moved bool) {
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case !wide, moved && c.Bidder == f.field("over", i), c.Role == reading.Ignore, !c.Role.IsMoney() && reading.Role(f.field("was-role", i)).IsMoney():
			c.Bidder = ""
		case c.Bidder == "" && c.Role.IsMoney() && !moved:
			if c.Bidder = f.field("over", i); c.Bidder != "" && t.Names == 0 && f.number("names") < t.From {
				t.Names = f.number("names")
			}
		}
	}
}

func (f readingForm) labels(all []reading.Label) []reading.Label {
	for _, row := range f.changed() {
		words, kind := f.field("words", row), f.field("kind", row)
		all = slices.DeleteFunc(all, func(l reading.Label) bool { return l.As == reading.AsLabel && l.Text == words })
		if words != "" && kind != headingsRow && kind != namesRow {
			// A label that means nothing stands, so that the vocabulary does not make the row a total again.
			all = append(all, reading.Label{Text: words, As: reading.AsLabel, Meaning: reading.Meaning{Is: reading.Kind(kind)}})
		}
	}
	return all
}

// follow gives a table the changes that were made to columns with the same headings in another, as on each page of a printed one.
func follow(t *reading.Table, before, after reading.Table) {
	for _, now := range after.Columns {
		i := slices.IndexFunc(before.Columns, func(c reading.Column) bool { return c.At.Overlap(now.At) > 0 })
		for j := 0; i >= 0 && j < len(t.Columns); j++ {
			if c, was := &t.Columns[j], before.Columns[i]; was.Heading != "" && c.Heading == was.Heading && c.Role == was.Role && c.Bidder == was.Bidder && c.At.Overlap(was.At) > 0 {
				c.Role, c.Term, c.Bidder = now.Role, now.Term, now.Bidder
			}
		}
	}
}

// order sorts a reading's tables and ends each before the next begins. The one that is shown takes the rows of any that
// begins within it, unless it has no last row. It returns that one's position.
func order(r *reading.Reading, shown reading.Table) int {
	same := func(t reading.Table) bool { return max(t.Sheet, 1) == max(shown.Sheet, 1) }
	r.Tables = slices.DeleteFunc(r.Tables, func(t reading.Table) bool {
		return same(t) && t.From >= shown.First() && t.First() <= max(shown.To, shown.From)
	})
	r.Tables = append(r.Tables, shown)
	slices.SortFunc(r.Tables, func(a, b reading.Table) int { return cmp.Or(max(a.Sheet, 1)-max(b.Sheet, 1), a.First()-b.First()) })
	for i := 1; i < len(r.Tables); i++ {
		if t, next := &r.Tables[i-1], r.Tables[i]; max(t.Sheet, 1) == max(next.Sheet, 1) && (t.To == 0 || t.To >= next.First()) {
			t.To = next.First() - 1
		}
	}
	return slices.IndexFunc(r.Tables, func(t reading.Table) bool { return same(t) && t.From == shown.From })
}
