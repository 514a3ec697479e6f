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

// label is a bid's name, which a later round keeps and follows with its id. It is the id alone where a rival goes by that name too.
func label(c tender.Case, bid tender.Supplier) string {
	name, rounds := bid.Name, []string{bid.ID}
	for id := bid.Supersedes; id != "" && !slices.Contains(rounds, id); {
		rounds = append(rounds, id)
		if i := slices.IndexFunc(c.Suppliers, func(s tender.Supplier) bool { return s.ID == id }); i >= 0 {
			name, id = cmp.Or(name, c.Suppliers[i].Name), c.Suppliers[i].Supersedes
		}
	}
	key := notation.FoldName(name)
	switch {
	case name == "", slices.ContainsFunc(c.Suppliers, func(other tender.Supplier) bool {
		return !slices.Contains(rounds, other.ID) && (notation.FoldName(other.Name) == key || notation.FoldName(other.ID) == key)
	}):
		return bid.ID
	case len(rounds) > 1:
		return name + " (" + bid.ID + ")"
	}
	return name
}
