// Package grid reduces files to sheets of cells that know their places. It gives no cell a meaning.
//
// A grid is sparse: it holds only the rows and cells that have content, so its size follows
// the content and not the dimensions that a file claims.
package grid

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/view"
)

// The limits of one file, beside that on its size, which package read checks.
const (
	MaxUnpacked = 512 << 20
	MaxSheets   = 2500
	MaxRows     = 1_100_000
	MaxColumns  = 16384
	MaxCells    = 16_000_000
	MaxCellText = 1 << 20
)

// A Grid is the sheets of one file, in order.
type Grid []*Sheet

// A Sheet is a worksheet, or the whole of a file that has none.
type Sheet struct {
	// Name is set only for a worksheet.
	Name   string
	Hidden bool
	Rows   []Row
	// HiddenColumns holds the first and last column of each hidden run.
	HiddenColumns [][2]int
	// Within is set where the sheet comes from a part of the file, as in "attachment quote.xlsx". It begins each place.
	Within string
	// Positioned is set for text that was laid out on a page. A cell's Column and Across are then its left edge and width.
	Positioned bool
	// Recognised is set where a machine read the text from a picture.
	Recognised bool
	// Quoted is set for the earlier messages that a mail repeats. They may be the buyer's words, or taken back.
	Quoted bool
	Asides []Aside

	// The rest is for showing the sheet. Typed holds the lines of plain text. Papers are the pages of printed text,
	// and Boxes says where on them each cell of each row stands, until the sheet is tidied.
	Typed  []string
	Papers []view.Paper
	Boxes  [][]view.Box
	// Pin, where set, is the sheet's number from 1. Each cell's place then ends in what Unpin reads.
	Pin int
}

// A Row holds at least one cell, in the order of their columns.
type Row struct {
	Cells []Cell
	// At, where set, is the place of the row and of all its cells, such as "page 3".
	At offer.Place
	// Number counts from 1. A gap between two rows' numbers stands for blank rows.
	Number int
	Hidden bool
}

// A Kind says how far a cell's text can be trusted to mean one thing.
type Kind uint8

// The kinds of cell.
const (
	Text   Kind = iota // as somebody typed it
	Number             // with a point for its decimal mark, then any "%" or currency that its format shows
	Date               // 2026-02-15 or 2026-02-15T14:00:00
	Broken             // a spreadsheet error, or a formula that was saved without its result
)

// Uncalculated is the text of a formula that was saved without its result.
const Uncalculated = "#UNCALCULATED"

// A Cell is one value. The zero Cell is blank.
type Cell struct {
	Text string
	// Column counts from 0.
	Column uint16
	// Across and Down count the further columns and rows that a merged cell covers.
	Across, Down uint16
	Kind         Kind
	Struck       bool
}

// Cell returns the cell in a column, which is blank if there is none or the column is negative.
func (r *Row) Cell(column int) Cell {
	if i, ok := r.find(column); ok {
		return r.Cells[i]
	}
	return Cell{Column: uint16(max(column, 0))}
}

// Within returns the cells from one column to another, both included.
func (r *Row) Within(from, to int) []Cell {
	first, _ := r.find(from)
	end, _ := r.find(to + 1)
	return r.Cells[first:max(first, end)]
}

func (r *Row) find(column int) (int, bool) {
	if column >= 0 && column < len(r.Cells) && int(r.Cells[column].Column) == column {
		return column, true
	}
	return slices.BinarySearchFunc(r.Cells, column, func(c Cell, column int) int { return int(c.Column) - column })
}

// Hides reports whether a column is hidden.
func (s *Sheet) Hides(column int) bool {
	return slices.ContainsFunc(s.HiddenColumns, func(run [2]int) bool { return run[0] <= column && column <= run[1] })
}

// RowPlace names a row: "line 12" or "sheet Prices, row 14".
func (s *Sheet) RowPlace(r *Row) offer.Place {
	if r.At != "" {
		return inside(s.Within, r.At)
	}
	if s.Name != "" {
		return s.Part(fmt.Sprintf("row %d", r.Number))
	}
	return s.Part(fmt.Sprintf("line %d", r.Number))
}

// Place names a cell: "line 12, column E" or "sheet Prices, cell E14".
func (s *Sheet) Place(r *Row, column int) offer.Place {
	if s.Pin > 0 {
		return s.place(r, column) + offer.Place(fmt.Sprintf(pinMark+"%d %d %d", s.Pin, r.Number, column))
	}
	return s.place(r, column)
}

const pinMark = "\x00"

// Unpin returns the sheet, the row and the column that a place of a pinned sheet ends in.
func Unpin(at offer.Place) (pin, row, column int, ok bool) {
	_, numbers, _ := strings.Cut(string(at), pinMark)
	_, err := fmt.Sscan(numbers, &pin, &row, &column)
	return pin, row, column, err == nil
}

func (s *Sheet) place(r *Row, column int) offer.Place {
	if r.At != "" {
		return inside(s.Within, r.At)
	}
	if s.Name != "" {
		return s.Part(fmt.Sprintf("cell %s%d", ColumnName(column), r.Number))
	}
	return s.Part(fmt.Sprintf("line %d, column %s", r.Number, ColumnName(column)))
}

// Part names a part of the sheet: "sheet Prices, page header".
func (s *Sheet) Part(name string) offer.Place {
	if s.Name != "" {
		name = "sheet " + s.Name + ", " + name
	}
	return inside(s.Within, offer.Place(name))
}

// Enclose records that the grid is a part of another file, such as "attachment quote.xlsx".
func (g Grid) Enclose(part string) {
	for _, s := range g {
		s.Within = string(inside(part, offer.Place(s.Within)))
		for i := range s.Asides {
			s.Asides[i].At = inside(part, s.Asides[i].At)
		}
	}
}

func inside(part string, at offer.Place) offer.Place {
	if part == "" || at == "" {
		return offer.Place(part) + at
	}
	return offer.Place(part) + ", " + at
}

// ColumnName gives a column's letters: A for 0, AA for 26.
func ColumnName(column int) string {
	name := ""
	for column++; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}
