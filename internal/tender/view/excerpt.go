package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// What one excerpt shows.
const (
	shownRows, rowsAbove = 80, 30
	shownColumns         = 60
	shownHeadings        = 3
	shownAsides          = 30
)

// An Excerpt is one page, or some rows, with the target marked.
type Excerpt struct {
	// Sheets are the titles of all the file's, and Sheet the one that is shown, from 1.
	Sheets []string `json:"sheets"`
	Sheet  int      `json:"sheet"`
	Kind   Kind     `json:"kind"`
	Match  Match    `json:"match"`
	// At is the place of the first mark, and Marked holds the file's own words under the marks.
	At     offer.Place `json:"at,omitempty"`
	Marked []string    `json:"marked,omitempty"`
	// Around holds the words that begin its row and head its column, in a grid.
	Around []string `json:"around,omitempty"`
	Page   *Page    `json:"page,omitempty"`
	Tables []Table  `json:"tables,omitempty"`
	Asides []Aside  `json:"asides,omitempty"`
	// Earlier and Later are the rows to turn to, where there are more.
	Earlier int `json:"earlier,omitempty"`
	Later   int `json:"later,omitempty"`
}

// A Page goes with a picture of it.
type Page struct {
	Number int `json:"number"`
	Of     int `json:"of"`
	// Width and Height are in points, as is Type, the height of its usual line.
	Width  int   `json:"width"`
	Height int   `json:"height"`
	Type   int   `json:"type,omitempty"`
	Marks  []Box `json:"marks,omitempty"`
}

// A Table is rows that share their columns.
type Table struct {
	// Letters head the columns of a grid.
	Letters []string   `json:"letters,omitempty"`
	Rows    []ShownRow `json:"rows"`
}

// A ShownRow has a cell for every column that no other spans.
type ShownRow struct {
	// Label is its number in the file, where it has one.
	Label   string      `json:"label,omitempty"`
	Heading bool        `json:"heading,omitempty"`
	Hidden  bool        `json:"hidden,omitempty"`
	Cells   []ShownCell `json:"cells"`
}

// A ShownCell is a cell whose text is Text, Mark and Rest in a row.
type ShownCell struct {
	Text   string `json:"text,omitempty"`
	Mark   string `json:"mark,omitempty"`
	Rest   string `json:"rest,omitempty"`
	Marked bool   `json:"marked,omitempty"`
	Span   int    `json:"span,omitempty"`
	Figure bool   `json:"figure,omitempty"`
	Struck bool   `json:"struck,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
}

// A focus is the part of a document that a target asks for.
type focus struct {
	sheet, row, page int
	marks            []mark
	match            Match
	// absent is set where the row that is named is not in the document.
	absent bool
}

func (d *Document) focus(t Target) focus {
	r := d.locate(t)
	f := focus{sheet: r.sheet, row: r.number, page: r.page, absent: len(r.rows) == 0 && t.At != ""}
	s := &d.Sheets[r.sheet]
	if f.marks, f.match = s.marks(r, t); len(f.marks) > 0 {
		f.row = s.Rows[f.marks[0].row].Number
		if boxes := s.boxes(f.marks[:1]); len(boxes) > 0 {
			f.page = boxes[0].Page
		}
	} else if len(r.rows) > 0 {
		f.row = s.Rows[r.rows[0]].Number
	}
	if within(t.Sheet, 1, len(d.Sheets)) {
		if t.Sheet-1 != f.sheet {
			f = focus{sheet: t.Sheet - 1, match: None}
		}
		f.row, f.page = cmp.Or(t.Row, f.row), cmp.Or(t.Page, f.page)
	}
	return f
}

// Holds reports whether a stretch has all that Show would give of the whole file.
func (d *Document) Holds(t Target) bool {
	f := d.focus(t)
	s := &d.Sheets[f.sheet]
	i := s.Index(f.row)
	return !d.Partial() || s.Kind == Grid && !f.absent && (!s.Before || i > rowsAbove+shownHeadings) && (!s.After || i+shownRows < len(s.Rows))
}

// Cut leaves a document that is past MaxCells the rows around a target, and the headings over them.
func (d *Document) Cut(t Target) {
	if d.Size() <= MaxCells {
		return
	}
	f := d.focus(t)
	s := &d.Sheets[f.sheet]
	if t.Page > 0 {
		if i := slices.IndexFunc(s.Rows, func(r Row) bool { return r.At == offer.Place("page "+strconv.Itoa(t.Page)) }); i >= 0 {
			f.row = s.Rows[i].Number
		}
	}
	from := min(s.Index(f.row), len(s.Rows))
	to := from
	for room := MaxCells / 2; room > 0 && to-from < len(s.Rows); {
		if to < len(s.Rows) {
			room, to = room-1-len(s.Rows[to].Cells), to+1
		}
		if from > 0 {
			room, from = room-1-len(s.Rows[from-1].Cells), from-1
		}
	}
	kept := *s
	kept.Rows, kept.Before, kept.After = slices.Concat(s.headingsOver(from), s.Rows[from:to]), from > 0, to < len(s.Rows)
	kept.Asides = s.asides(t, 0)
	for i := range d.Sheets {
		other := &d.Sheets[i]
		other.Rows, other.Asides, other.After = nil, nil, true
	}
	*s = kept
	d.Spots = slices.DeleteFunc(d.spotsOf(t), func(spot Spot) bool { return !spot.Sum && d.Sheets[spot.Sheet].numbered(spot.Row) == nil })
	if all := d.Spots; len(all) > MaxCells/8 {
		d.Spots = all[len(all)-MaxCells/8:]
	}
}

// headingsOver returns the last headings before the row at a position.
func (s *Sheet) headingsOver(i int) []Row {
	end := i
	for end > 0 && !s.Rows[end-1].Heading {
		end--
	}
	start := end
	for start > 0 && s.Rows[start-1].Heading && end-start < shownHeadings {
		start--
	}
	return s.Rows[start:end]
}

// Show returns what a screen shows of a target.
func (d *Document) Show(t Target) *Excerpt {
	f := d.focus(t)
	s := &d.Sheets[f.sheet]
	e := &Excerpt{Sheet: f.sheet + 1, Kind: s.Kind, Match: f.match}
	for i := range d.Sheets {
		e.Sheets = append(e.Sheets, d.Sheets[i].Title())
	}
	if s.Kind == Pages {
		e.Page = s.page(max(1, min(f.page, len(s.Papers))), f.marks)
		e.Asides = s.asides(t, e.Page.Number)
	} else {
		s.showRows(e, f)
		e.Asides = s.asides(t, 0)
	}
	s.eachCell(f.marks, func(m mark, c Cell) {
		if m.to > 0 {
			c.Text = c.Text[m.from:m.to]
		}
		e.Marked = append(e.Marked, c.Text)
	})
	if e.Marked = slices.Compact(e.Marked); len(f.marks) > 0 {
		e.At, e.Around = s.placeOf(f.marks[0]), s.around(f.marks[0])
	}
	if len(e.Asides) > 0 && e.Asides[0].Marked && e.Match != Exact {
		e.Match, e.At, e.Marked = Exact, e.Asides[0].At, []string{e.Asides[0].Text}
	}
	return e
}

func (s *Sheet) around(m mark) (words []string) {
	const longest = 80
	if s.Kind != Grid || m.to == 0 {
		return nil
	}
	label := ""
	for _, c := range s.Rows[m.row].Cells {
		if c.Column < m.column && len(c.Text) > len(label) && !notation.IsNumber(c.Text) {
			label = c.Text
		}
	}
	words = []string{label}
	for _, r := range s.headingsOver(m.row) {
		if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return within(m.column, c.Column, c.Column+c.Across) }); i >= 0 {
			words = append(words, r.Cells[i].Text)
		}
	}
	for i := range words {
		words[i] = fmt.Sprintf("%.*s", longest, notation.Clean(words[i]))
	}
	return slices.DeleteFunc(words, func(text string) bool { return text == "" })
}

// asides returns those of a page, or of the sheet, with the target first.
func (s *Sheet) asides(t Target, page int) (all []Aside) {
	quote := notation.Words(t.Quote)
	for _, a := range s.Asides {
		a.Marked = a.At == t.At && quote != ""
		if a.Marked {
			words := notation.Words(a.Text)
			a.Marked = strings.Contains(quote, words) || strings.Contains(words, opening(quote))
		}
		if a.Marked {
			all = slices.Insert(all, 0, a)
		} else if on := pagePlace().FindStringSubmatch(strings.TrimPrefix(string(a.At), s.prefix())); len(all) < shownAsides && (page == 0 || on == nil || atoi(on[1]) == page) {
			all = append(all, a)
		}
		all = all[:min(len(all), shownAsides)]
	}
	return all
}

func (s *Sheet) eachCell(marks []mark, visit func(mark, Cell)) {
	for _, m := range slices.Compact(marks) {
		for _, c := range s.Rows[m.row].Cells {
			if (m.column == anyColumn || m.column == c.Column) && m.to <= len(c.Text) {
				visit(m, c)
			}
		}
	}
}

func (s *Sheet) boxes(marks []mark) (all []Box) {
	s.eachCell(marks, func(m mark, c Cell) {
		if c.Box != nil {
			all = append(all, m.box(c))
		}
	})
	return all
}

func (s *Sheet) page(number int, marks []mark) *Page {
	paper := s.Papers[number-1]
	p := &Page{Number: number, Of: len(s.Papers), Width: paper.Width, Height: paper.Height}
	for _, b := range s.boxes(marks) {
		last := len(p.Marks) - 1
		switch {
		case b.Page != number:
		// Words that follow one another on a line share a mark.
		case last >= 0 && p.Marks[last].Top == b.Top && within(b.Left-p.Marks[last].Left-p.Marks[last].Width, 0, b.Height):
			p.Marks[last].Width = b.Left + b.Width - p.Marks[last].Left
		default:
			p.Marks = append(p.Marks, b)
		}
	}
	var heights []int
	for _, r := range s.Rows {
		for _, c := range r.Cells {
			if c.Box != nil && c.Box.Page == number {
				heights = append(heights, c.Box.Height)
			}
		}
	}
	if slices.Sort(heights); len(heights) > 0 {
		p.Type = heights[len(heights)/2] * p.Height / Whole
	}
	return p
}

func (s *Sheet) showRows(e *Excerpt, f focus) {
	from := max(0, min(s.Index(f.row)-rowsAbove, len(s.Rows)-shownRows))
	to := min(len(s.Rows), from+shownRows)
	if to == from {
		return
	}
	if from > 0 {
		e.Earlier = s.Rows[max(0, from-shownRows+rowsAbove)].Number
	}
	if to < len(s.Rows) {
		e.Later = s.Rows[min(len(s.Rows)-1, to+rowsAbove)].Number
	}
	marks, centre := map[int][]mark{}, 0
	for _, m := range slices.Backward(f.marks) {
		marks[s.Rows[m.row].Number], centre = append(marks[s.Rows[m.row].Number], m), m.column
	}
	rows := s.Rows[from:to]
	if s.Kind == Grid && !rows[0].Heading {
		rows = slices.Concat(s.headingsOver(from), rows)
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && (s.Kind != Text || rows[n].table() == rows[0].table()) {
			n++
		}
		e.Tables, rows = append(e.Tables, s.table(rows[:n], marks, centre)), rows[n:]
	}
}

// table names the table of a document that a row is in. Lines that are set out with tabs count as one.
func (r *Row) table() string {
	if name, _, found := strings.Cut(string(r.At), ", row "); found {
		return name
	}
	return strconv.FormatBool(len(r.Cells) > 1)
}

// table leaves out the columns that are empty in these rows. Of too many it keeps the first few and those around the centre.
func (s *Sheet) table(rows []Row, marks map[int][]mark, centre int) (t Table) {
	const leading = 6
	var columns []int
	for _, r := range rows {
		for _, c := range r.Cells {
			columns = append(columns, c.Column)
		}
		for _, m := range marks[r.Number] {
			if m.column != anyColumn {
				columns = append(columns, m.column)
			}
		}
	}
	slices.Sort(columns)
	if columns = slices.Compact(columns); len(columns) > shownColumns {
		at, _ := slices.BinarySearch(columns, centre)
		at = max(leading, min(at-shownColumns/2, len(columns)-shownColumns+leading))
		columns = slices.Concat(columns[:leading], columns[at:at+shownColumns-leading])
	}
	for i := 0; s.Kind == Grid && i < len(columns); i++ {
		t.Letters = append(t.Letters, reading.Span{Left: columns[i], Right: columns[i]}.String())
	}
	for _, r := range rows {
		shown := ShownRow{Heading: r.Heading, Hidden: r.Hidden, Cells: r.show(columns, marks[r.Number])}
		if number, isLine := strings.CutPrefix(string(r.At), "line "); isLine {
			shown.Label = number
		} else if s.Kind == Grid {
			shown.Label = strconv.Itoa(r.Number)
		}
		t.Rows = append(t.Rows, shown)
	}
	return t
}

func (r *Row) show(columns []int, marks []mark) []ShownCell {
	all := []ShownCell{}
	for i := 0; i < len(columns); i++ {
		at, filled := slices.BinarySearchFunc(r.Cells, columns[i], func(c Cell, column int) int { return c.Column - column })
		var shown ShownCell
		if filled {
			c := r.Cells[at]
			shown = ShownCell{Text: c.Text, Figure: notation.IsNumber(c.Text), Struck: c.Struck, Hidden: c.Hidden}
		}
		if m := slices.IndexFunc(marks, func(m mark) bool { return m.column == columns[i] || m.column == anyColumn && filled }); m >= 0 {
			from, to := marks[m].from, cmp.Or(marks[m].to, len(shown.Text))
			if to > len(shown.Text) {
				from, to = 0, len(shown.Text)
			}
			shown.Text, shown.Mark, shown.Rest, shown.Marked = shown.Text[:from], shown.Text[from:to], shown.Text[to:], true
		}
		// As in a spreadsheet, words run on over the empty cells beside them.
		for filled && i+1 < len(columns) && (at+1 == len(r.Cells) || columns[i+1] < r.Cells[at+1].Column) &&
			(columns[i+1] <= r.Cells[at].Column+r.Cells[at].Across || len(r.Cells) == 1 && !shown.Figure && len(marks) <= 1 && (shown.Marked || len(marks) == 0)) {
			shown.Span, i = max(shown.Span, 1)+1, i+1
		}
		all = append(all, shown)
	}
	return all
}
