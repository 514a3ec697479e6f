// Package view holds a supplier's file as a confined role sets it out for people, and finds a place in it. It parses no file.
//
// view.go has what the role returns, place.go finds the rows that a place names, mark.go the cells among them,
// and excerpt.go cuts out what one screen shows.
package view

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// The limits of what a role returns.
const (
	// MaxCells bounds a Document, each row, aside and spot counting as a cell. Of a larger file it holds a stretch.
	MaxCells = 250_000
	// MaxText is in bytes. A longer cell is cut, and a longer line goes on in the next row.
	MaxText   = 2000
	MaxPixels = 4_000_000
	maxSheets = 2501
	maxPages  = 1000
	// maxColumn is the last position on a printed page, and Whole the width and the height of a page in a Box.
	maxColumn = 1 << 16
	Whole     = 10_000
)

// A Request asks a reader for a Document, or with Paper for a Picture, in place of the bids.
type Request struct {
	// Target is what a stretch must hold.
	Target Target `json:"target"`
	// Tidy asks for the cells that a reading counts, in place of the file as it looks.
	Tidy bool `json:"tidy,omitempty"`
	// Only, where set, is the one page of a scan whose words are recognised.
	Only  int    `json:"only,omitempty"`
	Paper *Paper `json:"paper,omitempty"`
}

// A Target is what to show. The zero Target is the start of the file.
type Target struct {
	At offer.Place `json:"at,omitempty"`
	// Figure or Quote is what stands there. Sum is set for a bid's total, which may be printed elsewhere than At.
	Figure *money.Decimal `json:"figure,omitempty"`
	Quote  string         `json:"quote,omitempty"`
	Sum    bool           `json:"sum,omitempty"`
	// Second is set for an amount that equals the unit price before it.
	Second bool `json:"second,omitempty"`
	// Contract, Bidder and Item tell equal figures apart.
	Contract string `json:"contract,omitempty"`
	Bidder   string `json:"bidder,omitempty"`
	Item     string `json:"item,omitempty"`
	// Sheet, with Row or Page, turns to another part of the file. Each counts from 1.
	Sheet int `json:"sheet,omitempty"`
	Row   int `json:"row,omitempty"`
	Page  int `json:"page,omitempty"`
}

// A Document is one file.
type Document struct {
	Sheets []Sheet `json:"sheets"`
	Spots  []Spot  `json:"spots,omitempty"`
}

// A Kind is how a sheet looks.
type Kind string

// The kinds of sheet.
const (
	Grid  Kind = "grid"  // cells under letters
	Text  Kind = "text"  // paragraphs and tables
	Lines Kind = "lines" // numbered lines, each of one cell
	Pages Kind = "pages" // drawn pages
)

// A Sheet is a worksheet, a mail's body or attachment, or the whole of any other file.
type Sheet struct {
	Kind Kind `json:"kind"`
	// Name is a worksheet's, and Within the part of the file that holds it.
	Name   string `json:"name,omitempty"`
	Within string `json:"within,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	// Positioned is set where a cell's Column and Across are its left edge and its width.
	Positioned bool    `json:"positioned,omitempty"`
	Rows       []Row   `json:"rows,omitempty"`
	Papers     []Paper `json:"papers,omitempty"`
	Asides     []Aside `json:"asides,omitempty"`
	// Before and After are set where rows were left out. Those of headings are kept.
	Before bool `json:"before,omitempty"`
	After  bool `json:"after,omitempty"`
}

// A Paper is one page of a PDF or a scan.
type Paper struct {
	// File counts the PDFs and scans that a file holds, and Page the pages of that one, both from 1.
	File int `json:"file"`
	Page int `json:"page"`
	// Turns is the quarter turns, anticlockwise, that set it upright. Width and Height are then its size in points.
	Turns  int `json:"turns,omitempty"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// A Row holds its cells from left to right. Rows are in the order of their numbers.
type Row struct {
	Number int `json:"n"`
	// At, where set, is the place of all its cells.
	At      offer.Place `json:"at,omitempty"`
	Hidden  bool        `json:"hidden,omitempty"`
	Heading bool        `json:"heading,omitempty"`
	Cells   []Cell      `json:"cells"`
}

// A Cell is one value, phrase or line.
type Cell struct {
	Text   string `json:"t"`
	Column int    `json:"c,omitempty"`
	Across int    `json:"a,omitempty"`
	Struck bool   `json:"struck,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	Box    *Box   `json:"box,omitempty"`
}

// A Box is a rectangle on an upright page, in parts of Whole from its top left corner.
type Box struct {
	Page   int `json:"page"`
	Left   int `json:"left"`
	Top    int `json:"top"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// An Aside is content outside the rows, such as a comment or hidden text.
type Aside struct {
	Text   string      `json:"text"`
	At     offer.Place `json:"at"`
	Hidden bool        `json:"hidden,omitempty"`
	Marked bool        `json:"marked,omitempty"`
}

// A Spot is the very cell from which a bid's figure or passage was read, where its place names only a page or a row.
type Spot struct {
	Contract string `json:"contract,omitempty"`
	// Bidder is a folded name.
	Bidder string `json:"bidder,omitempty"`
	// Words are a line's item and description, or a passage.
	Words   string          `json:"words,omitempty"`
	Figures []money.Decimal `json:"figures,omitempty"`
	// Sum is set for a total or a charge.
	Sum bool `json:"sum,omitempty"`
	// Sheet counts from 0, and Row is a Row's number.
	Sheet  int `json:"sheet,omitempty"`
	Row    int `json:"row"`
	Column int `json:"column"`
}

// A Picture is a drawn page, as rows of red, green and blue bytes. It is in no file format, so nothing has to parse it.
type Picture struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Pixels []byte `json:"pixels"`
}

// Check refuses a picture whose size is past the limit, or is not that of its pixels.
func (p *Picture) Check() error {
	if !within(p.Width, 1, MaxPixels) || !within(p.Height, 1, MaxPixels/p.Width) || len(p.Pixels) != 3*p.Width*p.Height {
		return fmt.Errorf("a picture of %d by %d pixels in %d bytes", p.Width, p.Height, len(p.Pixels))
	}
	return nil
}

func within(n, least, most int) bool { return least <= n && n <= most }

// Size counts what MaxCells bounds.
func (d *Document) Size() int {
	size := len(d.Spots)
	for _, s := range d.Sheets {
		size += len(s.Asides)
		for _, r := range s.Rows {
			size += 1 + len(r.Cells)
		}
	}
	return size
}

// Check refuses a document that no honest role returns. The other methods rely on it.
func (d *Document) Check() error {
	if !within(len(d.Sheets), 1, maxSheets) || d.Size() > MaxCells {
		return fmt.Errorf("%d sheets with %d cells", len(d.Sheets), d.Size())
	}
	if slices.ContainsFunc(d.Spots, func(s Spot) bool { return !within(s.Sheet, 0, len(d.Sheets)-1) || len(s.Words) > MaxText }) {
		return errors.New("a spot that is on no sheet, or too long")
	}
	for i := range d.Sheets {
		if err := d.Sheets[i].check(); err != nil {
			return fmt.Errorf("sheet %d: %w", i+1, err)
		}
	}
	return nil
}

func (s *Sheet) check() error {
	long := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return len(text) > MaxText })
	}
	switch {
	case !slices.Contains([]Kind{Grid, Text, Lines, Pages}, s.Kind), (s.Kind == Pages) != within(len(s.Papers), 1, maxPages):
		return errors.New("it is of no known kind")
	case long(s.Name, s.Within), slices.ContainsFunc(s.Asides, func(a Aside) bool { return long(a.Text, string(a.At)) }):
		return errors.New("a name or an aside is too long")
	case slices.ContainsFunc(s.Papers, func(p Paper) bool { return !within(p.Width, 1, maxColumn) || !within(p.Height, 1, maxColumn) }):
		return errors.New("a page has no size")
	}
	for i, r := range s.Rows {
		if r.Number < 1 || i > 0 && r.Number <= s.Rows[i-1].Number || long(string(r.At)) {
			return fmt.Errorf("row %d is out of order, or its place is too long", r.Number)
		}
		for _, c := range r.Cells {
			if long(c.Text) || !within(c.Column, 0, maxColumn) || !within(c.Across, 0, maxColumn) || c.Box != nil && !c.Box.fits(len(s.Papers)) {
				return fmt.Errorf("row %d has a cell that is too long, or off the sheet", r.Number)
			}
		}
	}
	return nil
}

func (b *Box) fits(pages int) bool {
	return within(b.Page, 1, pages) && within(b.Left, 0, Whole) && within(b.Top, 0, Whole) && within(b.Width, 0, Whole) && within(b.Height, 0, Whole)
}

// Partial reports whether rows were left out.
func (d *Document) Partial() bool {
	return slices.ContainsFunc(d.Sheets, func(s Sheet) bool { return s.Before || s.After })
}

// Index returns the position of the first row whose number is at least n.
func (s *Sheet) Index(n int) int {
	i, _ := slices.BinarySearchFunc(s.Rows, n, func(r Row, n int) int { return r.Number - n })
	return i
}
