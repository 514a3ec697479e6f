package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// sharing shows the orders, the scenarios and what each limit costs, where the case has limits, terms or scenarios.
func sharing(w io.Writer, s *run.Summary) {
	shared := memo.SharingIn(&s.Result)
	if !shared.Asked() {
		return
	}
	for _, t := range shared.Tables() {
		printf(w, "  %s\n", t.Title)
		table := [][]string{t.Head}
		for _, row := range t.Rows {
			texts := make([]string, len(row))
			for i, cell := range row {
				texts[i] = Text(cell.Text)
			}
			table = append(table, texts)
		}
		for _, line := range alignBy(table, func(column int) bool { return column == 0 || column > t.Figures }) {
			fmt.Fprintln(w, strings.TrimRight(line, " "))
		}
		fmt.Fprintln(w)
	}
	for _, f := range s.Flags {
		if f.Code == award.LimitsConflict { // Among many flags it would not be listed.
			printf(w, "%s\n", f.Message)
		}
	}
	for _, bid := range listed(s.Suppliers) {
		for _, f := range bid.Failures {
			printf(w, "Not eligible: %s: %s\n", bid.Name, f.Message)
		}
	}
	if text := shared.Reliance(); text != "" {
		printf(w, "Solver: %s\n", text)
	}
}

// ranked returns the lots whose rankings say why they went as they did. Where lots depend on each other, those with no bid that could win.
func ranked(s *run.Summary) []run.LotResult {
	if s.Allocation == nil {
		return s.Lots
	}
	return slices.DeleteFunc(slices.Clone(s.Lots), func(lot run.LotResult) bool { return lot.Leader != nil || s.Allocation.Total == nil })
}
