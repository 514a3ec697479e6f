package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
)

// columns are the figures of a ranking. One that says nothing for any bid is left out.
var columns = []struct {
	title  string
	value  func(award.Standing) *money.Decimal
	needed func(award.Standing) bool
}{
	{"Price", func(b award.Standing) *money.Decimal { return b.Price }, func(b award.Standing) bool { return b.Price != nil }},
	{"Evaluated", func(b award.Standing) *money.Decimal { return b.EvaluatedPrice }, func(b award.Standing) bool { return b.IsAdjusted() }},
	{"Score", func(b award.Standing) *money.Decimal { return b.Score }, func(b award.Standing) bool { return b.Score != nil }},
}

func ranking(w io.Writer, s *run.Summary, all []award.Standing, winner, leader *string) {
	if len(all) == 0 {
		fmt.Fprint(w, "  No bid was received.\n\n")
		return
	}
	bids := listed(all)
	table := [][]string{{"Rank", "Supplier"}}
	for _, bid := range bids {
		rank := "-"
		if bid.Rank != nil {
			rank = fmt.Sprint(*bid.Rank)
		}
		table = append(table, []string{rank, Text(bid.Name)})
	}
	for _, column := range columns {
		if !slices.ContainsFunc(bids, column.needed) {
			continue
		}
		table[0] = append(table[0], column.title)
		for i, bid := range bids {
			cell := "-"
			if value := column.value(bid); value != nil {
				cell = value.Grouped()
			}
			table[i+1] = append(table[i+1], cell)
		}
	}
	for i, line := range align(table) {
		why := []string{""}
		if i > 0 {
			why = reasons(s, bids, bids[i-1], winner, leader)
		}
		for _, reason := range why {
			fmt.Fprintln(w, strings.TrimRight(line+"  "+Text(reason), " "))
			line = strings.Repeat(" ", cells(line))
		}
	}
	more(w, len(all), "bid")
	fmt.Fprintln(w)
}

// reasons says why one of the bids stands where it does.
func reasons(s *run.Summary, bids []award.Standing, bid award.Standing, winner, leader *string) (why []string) {
	for _, f := range bid.Failures {
		why = append(why, f.Message)
	}
	switch won := winner != nil && bid.ID == *winner; {
	case why != nil:
		return why
	case s.Sealed() && bid.Eligible != nil:
		return []string{"Passes"}
	case won && s.Status == award.Recommended:
		return []string{"Recommended"}
	case won:
		return []string{"Best eligible bid"}
	case leader != nil && bid.ID == *leader:
		return []string{"Leads, if everything stands as read"}
	case bid.Rank == nil:
		return []string{"In doubt"}
	case *bid.Rank > 1:
		return []string{behind(currency(s), bid, bids[0])}
	case len(bids) > 1 && bids[1].Rank != nil && *bids[1].Rank == 1:
		return []string{"Level in first place"}
	}
	return []string{"First of the bids that are sure to be eligible"}
}

// behind measures a ranked bid against the best. A loser's score is the higher only where it is a price per point.
func behind(c money.Currency, bid, best award.Standing) string {
	switch {
	case best.EvaluatedPrice == nil || bid.Score != nil && best.Score == nil:
		return "Behind, however the doubts are settled"
	case best.Score != nil && bid.Score == nil:
		return "No points"
	case bid.Score != nil && bid.Score.Cmp(*best.Score) > 0:
		return c.Format(bid.Score.Sub(*best.Score)) + " dearer a point"
	case bid.Score != nil && bid.Score.Cmp(*best.Score) < 0:
		return best.Score.Sub(*bid.Score).Grouped() + " points behind"
	case bid.Score == nil && bid.EvaluatedPrice != nil && bid.EvaluatedPrice.Cmp(*best.EvaluatedPrice) > 0:
		return c.Format(bid.EvaluatedPrice.Sub(*best.EvaluatedPrice)) + " dearer"
	}
	return "Narrowly behind, or behind by the tie rule"
}

// align pads a table's cells: the supplier's name to the left, and figures to the right.
func align(table [][]string) []string {
	return alignBy(table, func(column int) bool { return column == 1 })
}

func alignBy(table [][]string, toLeft func(column int) bool) []string {
	lines := make([]string, len(table))
	for column := range table[0] {
		widest := 0
		for _, row := range table {
			widest = max(widest, cells(row[column]))
		}
		for i, row := range table {
			if pad := strings.Repeat(" ", widest-cells(row[column])); toLeft(column) {
				lines[i] += "  " + row[column] + pad
			} else {
				lines[i] += "  " + pad + row[column]
			}
		}
	}
	return lines
}

// cells returns how wide s is on a terminal.
func cells(s string) (n int) {
	for _, r := range s {
		n++
		if width.LookupRune(r).Kind() == width.EastAsianWide || width.LookupRune(r).Kind() == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
