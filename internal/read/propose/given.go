package propose

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// Fits reports whether a file has a row of headings like that of a profile's first table. A profile that says nothing of prices fits none.
func Fits(g grid.Grid, o Options) bool {
	const rows = 200
	if len(o.Profile.Tables) == 0 {
		return false
	}
	columns := o.Profile.Tables[0].Columns
	wide := slices.ContainsFunc(columns, isAnyBidders)
	if wide && !o.Tabulation || !slices.ContainsFunc(columns, func(c reading.Column) bool { return c.Role.IsMoney() && (c.Heading != "" || isAnyBidders(c)) }) {
		return false
	}
	return slices.ContainsFunc(g, func(s *grid.Sheet) bool {
		return slices.ContainsFunc(s.Rows[:min(len(s.Rows), rows)], func(row grid.Row) bool { return heads(row.Cells, columns, wide) })
	})
}

func isAnyBidders(c reading.Column) bool { return c.Bidder == reading.AnyBidder }

// heads reports whether cells hold each heading that has a role. Bidders' names say little about a layout,
// so over a wide table the cells must hold all the headings, and besides them only such names.
func heads(cells []grid.Cell, columns []reading.Column, wide bool) bool {
	others := slices.Clone(cells)
	for _, c := range columns {
		same := func(h grid.Cell) bool { return key(h.Text) == key(c.Heading) }
		if c.Heading == "" || isAnyBidders(c) || c.Role == "" && !wide {
			continue
		}
		if !slices.ContainsFunc(cells, same) {
			return false
		}
		others = slices.DeleteFunc(others, same)
	}
	return !wide || len(others) > 0 && !slices.ContainsFunc(others, func(h grid.Cell) bool {
		return !slices.ContainsFunc(columns, func(c reading.Column) bool { return bidderIn(h.Text, c) != "" })
	})
}

// bidderIn returns the name in a heading that is worded as a profile's column for any bidder is, or "".
func bidderIn(heading string, c reading.Column) string {
	name := notation.Clean(heading)
	at := strings.Index(strings.ToLower(name), c.Heading)
	if !isAnyBidders(c) || at < 0 || at+len(c.Heading) > len(name) {
		return ""
	}
	name = strings.Trim(name[:at]+name[at+len(c.Heading):], " :,-–()")
	if cell.IsFigure(grid.Cell{Text: name}) || vocabulary.ReadHeading(name).Role != "" || !vocabulary.MayBeName(name) {
		return ""
	}
	return name
}

// FillHeadings gives each column of a person's reading the words that the file has over it.
func FillHeadings(g grid.Grid, r *reading.Reading) {
	for _, t := range r.Tables {
		if t.Sheet > len(g) {
			continue
		}
		s := g[max(t.Sheet, 1)-1]
		at, found := slices.BinarySearchFunc(s.Rows, t.Header, func(r grid.Row, number int) int { return r.Number - number })
		for j := 0; found && j < len(s.Rows[at].Cells); j++ {
			if i := cell.ColumnOf(t.Columns, s.Rows[at].Cells[j], s.Positioned); i >= 0 && t.Columns[i].Heading == "" {
				t.Columns[i].Heading = notation.Clean(s.Rows[at].Cells[j].Text)
			}
		}
	}
}

// Blank returns a table for a person to fill in: the columns under the likeliest headings, with no roles.
func Blank(g grid.Grid) []reading.Table {
	sheet, header := likeliestHeader(g)
	if header == nil {
		return nil
	}
	t := reading.Table{Sheet: sheet + 1, Header: header.Number, From: header.Number + 1}
	for _, c := range header.Cells {
		if at := cell.Span(c); len(t.Columns) == 0 || t.Columns[len(t.Columns)-1].At.Right < at.Left {
			t.Columns = append(t.Columns, reading.Column{At: at, Heading: notation.Clean(c.Text)})
		}
	}
	return []reading.Table{t}
}

// Suggest gives the columns of blank tables the roles that their headings alone would have.
func Suggest(tables []reading.Table) {
	for _, t := range tables {
		for i, c := range t.Columns {
			if h := vocabulary.ReadHeading(c.Heading); h.Rest == "" && slices.Contains(reading.Roles, h.Role) {
				t.Columns[i].Role = h.Role
			}
		}
	}
}

// likeliestHeader returns the fullest of a file's first rows that has no figure.
func likeliestHeader(g grid.Grid) (sheet int, header *grid.Row) {
	const rows = 40
	most := 1
	for n, s := range g {
		for i := range s.Rows[:min(len(s.Rows), rows)] {
			if row := &s.Rows[i]; len(row.Cells) > most && !cell.HasFigure(row) {
				sheet, header, most = n, row, len(row.Cells)
			}
		}
	}
	return sheet, header
}
