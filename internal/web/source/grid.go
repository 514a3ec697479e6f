package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// What one grid shows.
const (
	gridRows, rowsOverTable = 60, 8
	gridColumns             = 200
)

// A Grid is some rows of a file, under the columns of one of a reading's tables and any others that the rows have.
type Grid struct {
	Sheets  []string     `json:"sheets"`
	Sheet   int          `json:"sheet"`
	Columns []GridColumn `json:"columns"`
	Rows    []GridRow    `json:"rows"`
	// Earlier, Later and Last are the rows to turn to, where there are more.
	Earlier int `json:"earlier,omitempty"`
	Later   int `json:"later,omitempty"`
	Last    int `json:"last,omitempty"`
	// Names is the row from which the columns' Over was taken, where that is not the row of headings.
	Names int `json:"-"`
}

// A GridColumn has Over for the name that stands over it, which may be a bidder's.
type GridColumn struct {
	reading.Column
	Over string `json:"-"`
}

// A GridRow has a cell for each column.
type GridRow struct {
	Number int `json:"number"`
	// At is set where it is not that of the row before.
	At    string   `json:"at,omitempty"`
	Cells []string `json:"cells"`
	// Words are those of its cells that are no figure, by which a label finds it. They are empty if it has no figure.
	Words string `json:"-"`
}

func spanOf(c view.Cell, positioned bool) reading.Span {
	if positioned {
		return reading.Span{Left: c.Column, Right: c.Column + c.Across}
	}
	return reading.Span{Left: c.Column, Right: c.Column}
}

// NewGrid sets out a document's rows from one on, or with 0 from the top of the table.
func NewGrid(d *view.Document, t reading.Table, row int) *Grid {
	g := &Grid{Sheet: max(1, min(t.Sheet, len(d.Sheets))), Columns: []GridColumn{}, Rows: []GridRow{}}
	for i := range d.Sheets {
		g.Sheets = append(g.Sheets, d.Sheets[i].Title())
	}
	s := &d.Sheets[g.Sheet-1]
	from := s.Index(row)
	if row == 0 {
		from = s.Index(cmp.Or(t.Header, t.From)) - rowsOverTable
	}
	from = max(0, min(from, len(s.Rows)-gridRows))
	to := min(from+gridRows, len(s.Rows))
	if from > 0 {
		g.Earlier = s.Rows[max(0, from-gridRows)].Number
	}
	if to < len(s.Rows) {
		g.Later, g.Last = s.Rows[to].Number, s.Rows[len(s.Rows)-1].Number
	}
	if s.After || t.To > 0 && t.To < g.Last {
		g.Last = cmp.Or(t.To, maxRow)
	}
	rows := s.Rows[from:to]
	header := s.Index(t.Header)
	if t.Header > 0 && header < from && s.Rows[header].Number == t.Header {
		rows = slices.Concat(s.Rows[header:header+1], rows)
	}
	g.findColumns(s, t, rows)
	g.findNames(s, t)
	for i, r := range rows {
		shown := g.row(r, s.Positioned)
		if i == 0 || r.At != rows[i-1].At {
			shown.At = string(r.At)
		}
		g.Rows = append(g.Rows, shown)
	}
	return g
}

// maxRow is past the end of any sheet.
const maxRow = 1 << 30

// findColumns keeps the table's columns that have a role, and takes the rest from the cells, the fullest rows first.
// A cell that reaches over several columns, as a title does, makes none.
func (g *Grid) findColumns(s *view.Sheet, t reading.Table, rows []view.Row) {
	for _, c := range t.Columns {
		if c.Role != "" || c.Bidder != "" {
			g.Columns = append(g.Columns, GridColumn{Column: c})
		}
	}
	fixed := len(g.Columns)
	rows = slices.DeleteFunc(slices.Clone(rows), func(r view.Row) bool {
		return s.Positioned && (r.Number < cmp.Or(t.Header, t.From) || t.To > 0 && r.Number > t.To || len(r.Cells) < 2 && len(rows) > 1)
	})
	slices.SortStableFunc(rows, func(a, b view.Row) int { return len(b.Cells) - len(a.Cells) })
	for _, r := range rows {
		for _, c := range r.Cells {
			at := spanOf(c, s.Positioned)
			touches := func(column GridColumn) bool { return column.At.Overlap(at) > 0 }
			switch i := slices.IndexFunc(g.Columns, touches); {
			case i < 0 && len(g.Columns) < gridColumns:
				g.Columns = append(g.Columns, GridColumn{Column: reading.Column{At: at}})
			case i >= fixed && !slices.ContainsFunc(g.Columns[i+1:], touches):
				g.Columns[i].At = g.Columns[i].At.Union(at)
			}
		}
	}
	if len(g.Columns) == 0 {
		g.Columns = append(g.Columns, GridColumn{Column: reading.Column{At: reading.Span{Right: 1}}})
	}
	slices.SortFunc(g.Columns, func(a, b GridColumn) int { return a.At.Left - b.At.Left })
}

// findNames looks in the row of names, or in that of the headings. Where headings repeat, the names are over them.
func (g *Grid) findNames(s *view.Sheet, t reading.Table) {
	cellsOf := func(number int) []string {
		if i := s.Index(number); i < len(s.Rows) && s.Rows[i].Number == number {
			return g.row(s.Rows[i], s.Positioned).Cells
		}
		return make([]string, len(g.Columns))
	}
	names := cellsOf(t.Header)
	filled := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(text string) bool { return text == "" })
	if i := s.Index(t.Header); t.Names == 0 && i > 0 && len(filled) > len(slices.Compact(filled)) {
		t.Names = s.Rows[i-1].Number
	}
	if g.Names = t.Names; t.Names > 0 {
		names = cellsOf(t.Names)
	}
	for i, name := range names {
		if g.Columns[i].Over = notation.Clean(name); name == "" && i > 0 {
			g.Columns[i].Over = g.Columns[i-1].Over
		}
	}
}

// row puts each cell in the column that it overlaps most, or else is nearest to.
func (g *Grid) row(r view.Row, positioned bool) GridRow {
	shown := GridRow{Number: r.Number, Cells: make([]string, len(g.Columns))}
	var words []string
	for _, c := range r.Cells {
		at, best := spanOf(c, positioned), 0
		for i, column := range g.Columns {
			if column.At.Overlap(at) > g.Columns[best].At.Overlap(at) {
				best = i
			}
		}
		if shown.Cells[best] = strings.TrimSpace(shown.Cells[best] + " " + c.Text); !notation.IsNumber(c.Text) {
			words = append(words, c.Text)
		}
	}
	if len(words) < len(r.Cells) {
		shown.Words = notation.Clean(strings.Join(words, " "))
	}
	return shown
}
