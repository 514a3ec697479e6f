// Package reading holds the value that says what the parts of a file are. It can be printed, saved, edited and
// pinned in a run. Package read proposes one and applies it.
package reading

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Schema names the format of a saved reading.
const Schema = "bidproof/reading/1"

// A Reading says what the parts of one file are.
type Reading struct {
	Schema string `json:"schema"`
	// Layout is the same for files that are set out alike, whatever their bids. A profile is kept under it.
	Layout string `json:"layout,omitempty"`
	By     Author `json:"by,omitempty"`
	// DecimalMark settles figures such as 1.250 where no other figure does.
	DecimalMark string  `json:"decimal_mark,omitempty"`
	Tables      []Table `json:"tables,omitempty"`
	Cards       []Card  `json:"cards,omitempty"`
	// Labels say what the file's own words mean. They go before the vocabulary.
	Labels []Label `json:"labels,omitempty"`
}

// An Author is who proposed a reading.
type Author string

// The authors.
const (
	Arithmetic Author = "arithmetic"
	Vocabulary Author = "vocabulary"
	Profile    Author = "profile"
	Person     Author = "person"
)

// A Table is a range of rows that share their columns. Rows are numbered as in the file, or by the line in a document.
type Table struct {
	// Sheet counts from 1, and may be left out for the first.
	Sheet int `json:"sheet,omitempty"`
	// Titles is the first row that belongs to the table, Names the first of the bidders' names, and Header that of the headings.
	Titles int `json:"titles,omitempty"`
	Names  int `json:"names,omitempty"`
	Header int `json:"header,omitempty"`
	// From and To are its first and last row under the header. With no To it runs to the end of the sheet.
	From int `json:"from"`
	To   int `json:"to,omitempty"`
	// Contract is set where a title, and no column, tells this table's contract from others.
	Contract string   `json:"contract,omitempty"`
	Columns  []Column `json:"columns"`
}

// A Card is one bidder's name with its total under it, outside any table.
type Card struct {
	Sheet int  `json:"sheet,omitempty"`
	At    Span `json:"at"`
	// From is the card's first row, and To that of its total.
	From     int    `json:"from"`
	To       int    `json:"to"`
	Bidder   string `json:"bidder"`
	Contract string `json:"contract,omitempty"`
}

// A Proof is how far a file's own sums bear a reading out.
type Proof struct {
	// Products counts the lines on which quantity times unit price is the amount, and Totals the printed totals that were met.
	Products int `json:"products,omitempty"`
	Totals   int `json:"totals,omitempty"`
	// Slips counts the products and totals that do not hold.
	Slips int `json:"slips,omitempty"`
	// Proven is set where the sums hold but for a few slips. Any other reading is only declared.
	Proven bool `json:"proven,omitempty"`
	// TotalsOnly is set where the lines could not be proven, so that each bid is its printed total.
	TotalsOnly bool `json:"totals_only,omitempty"`
	// Recognised is set where a machine read the text from a picture.
	Recognised bool `json:"recognised,omitempty"`
}

// Validate names the first part of a reading that could fit no file.
func (r *Reading) Validate() error {
	switch {
	case r.Schema != Schema:
		return fmt.Errorf("schema must be %q; start from a reading that was saved (`bidproof read FILE --save READING`)", Schema)
	case !slices.Contains([]string{"", ".", ","}, r.DecimalMark):
		return errors.New("the decimal mark (`decimal_mark`) must be a point or a comma")
	}
	for i, t := range r.Tables {
		if err := t.validate(); err != nil {
			return fmt.Errorf("table %d: %w", i+1, err)
		}
		if i > 0 && !r.Tables[i-1].before(t) {
			return fmt.Errorf("table %d overlaps the one before it; list tables in the file's order, each with its last row as to", i+1)
		}
	}
	for i, c := range r.Cards {
		if c.Bidder == "" || c.From < 1 || c.To < c.From || c.Sheet < 0 {
			return fmt.Errorf("card %d needs a bidder, and rows from and to in order", i+1)
		}
	}
	for _, l := range r.Labels {
		if !slices.Contains(uses, l.As) || l.Is != "" && !slices.Contains(kinds, l.Is) {
			return fmt.Errorf("label %q: as must be one of %s, and is one of %s", l.Text, list(uses), list(kinds))
		}
	}
	return nil
}

func (t Table) before(next Table) bool {
	a, b := max(t.Sheet, 1), max(next.Sheet, 1)
	return a < b || a == b && t.To != 0 && t.To < next.First()
}

// First returns the first row that belongs to the table.
func (t Table) First() int {
	first := t.From
	for _, row := range []int{t.Titles, t.Names, t.Header} {
		if row > 0 {
			first = min(first, row)
		}
	}
	return first
}

func (t Table) validate() error {
	if t.Sheet < 0 || t.From < 1 || t.To != 0 && t.To < t.From || t.Header >= t.From {
		return errors.New("header, from and to must be rows in that order, counted from 1")
	}
	for i, c := range t.Columns {
		if c.Role != "" && !slices.Contains(Roles, c.Role) {
			return fmt.Errorf("column %s: %q is no role; use one of %s", c.At, c.Role, list(Roles))
		}
		if i > 0 && c.At.Left <= t.Columns[i-1].At.Right {
			return fmt.Errorf("column %s overlaps the one before it; list columns from left to right", c.At)
		}
	}
	return nil
}

func list[T ~string](all []T) string {
	var names []string
	for _, name := range all {
		names = append(names, string(name))
	}
	return strings.Join(names, ", ")
}

// Describe returns the reading in a buyer's words, a line for each part. Tables that go on over pages are told once.
func (r *Reading) Describe() (lines []string) {
	alike := func(a, b Column) bool { return a.Role == b.Role && a.Bidder == b.Bidder }
	for i := 0; i < len(r.Tables); i++ {
		t, last := r.Tables[i], r.Tables[i].To
		for ; i+1 < len(r.Tables) && r.Tables[i+1].Sheet == t.Sheet && r.Tables[i+1].Contract == t.Contract &&
			slices.EqualFunc(t.Columns, r.Tables[i+1].Columns, alike); i++ {
			last = r.Tables[i+1].To
		}
		title := fmt.Sprintf("Sheet %d, rows %d to %d", max(t.Sheet, 1), t.From, last)
		if last == 0 {
			title = fmt.Sprintf("Sheet %d, from row %d", max(t.Sheet, 1), t.From)
		}
		if t.Contract != "" {
			title += ", contract " + t.Contract
		}
		lines = append(lines, title+":")
		for _, c := range t.Columns {
			lines = append(lines, "  "+c.describe())
		}
	}
	for _, c := range r.Cards {
		lines = append(lines, fmt.Sprintf("Sheet %d, rows %d to %d: the total of %s", max(c.Sheet, 1), c.From, c.To, c.Bidder))
	}
	return lines
}

// Portable returns what a profile keeps of a reading: the roles of its headings and the meanings of its labels,
// with nothing that names a bidder or a contract.
func (r *Reading) Portable() *Reading {
	kept := &Reading{Schema: r.Schema, Layout: r.Layout, By: r.By}
	for _, t := range r.Tables {
		own := Table{Header: t.Header, From: t.From}
		for _, c := range t.Columns {
			column := c.Anonymous()
			if column.Bidder == "" || !slices.ContainsFunc(own.Columns, func(other Column) bool { return other.Bidder != "" && other.Heading == column.Heading }) {
				own.Columns = append(own.Columns, column)
			}
		}
		if !slices.ContainsFunc(kept.Tables, func(other Table) bool {
			return slices.EqualFunc(other.Columns, own.Columns, func(a, b Column) bool { return a.Heading == b.Heading })
		}) {
			kept.Tables = append(kept.Tables, own)
		}
	}
	for _, l := range r.Labels {
		if l.As == AsLabel && !l.Partly || l.As == AsValue && !l.Partly || l.As == AsName && (l.Is == IsEstimate || l.Is == IsDerived) {
			kept.Labels = append(kept.Labels, l)
		}
	}
	return kept
}
