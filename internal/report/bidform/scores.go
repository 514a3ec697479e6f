package bidform

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/report/xlsx"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// ScoreSheet returns the XLSX file in which one evaluator marks each live bid. It shows no price.
func ScoreSheet(c tender.Case, evaluator string) ([]byte, error) {
	var book xlsx.Book
	s := book.Sheet("Scores", xlsx.Layout{Widths: []int{32, 26, 9, 9, 70}, Landscape: true})
	s.Row(heading("Score sheet"))
	s.Row(xlsx.Cell{Text: tender.ScoringInstruction})
	s.Row(xlsx.Cell{Text: "Case reference"}, xlsx.Cell{Text: c.ID})
	if c.Description != "" {
		s.Row(xlsx.Cell{Text: "Subject"}, xlsx.Cell{Text: c.Description})
	}
	s.Row(xlsx.Cell{Text: "Evaluator"}, xlsx.Cell{Text: evaluator})
	s.Row()
	s.Row(heading("Supplier"), heading("Criterion"), heading("Out of"), heading("Score"), heading("Comment"))
	ruled := xlsx.Style{Rule: true, Wrap: true}
	for _, bid := range c.Suppliers {
		if bid.Excluded != "" || bid.Withdrawn != "" || slices.ContainsFunc(c.Suppliers, func(later tender.Supplier) bool { return later.Supersedes == bid.ID }) {
			continue
		}
		for _, criterion := range c.Method.Marked() {
			s.Row(xlsx.Cell{Text: label(c, bid), Style: ruled}, xlsx.Cell{Text: criterion.ID, Style: ruled},
				xlsx.Cell{Number: criterion.Max, Style: xlsx.Style{Rule: true, Align: "center"}},
				xlsx.Cell{Style: xlsx.Style{Fill: shade, Rule: true, Align: "center"}}, xlsx.Cell{Style: xlsx.Style{Fill: shade, Rule: true, Wrap: true}})
		}
	}
	return book.Bytes()
}

// label is a bid's name, or its id where another entry goes by that name too.
func label(c tender.Case, bid tender.Supplier) string {
	name := notation.FoldName(bid.Name)
	if slices.ContainsFunc(c.Suppliers, func(other tender.Supplier) bool {
		return other.ID != bid.ID && (notation.FoldName(other.Name) == name || notation.FoldName(other.ID) == name)
	}) {
		return bid.ID
	}
	return cmp.Or(bid.Name, bid.ID)
}
