package report_test

import (
	"fmt"
	"testing"

	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/test/expect"
)

func TestEveryDocumentShowsTheOrdersTheScenariosAndWhatRestsOnTheSolver(t *testing.T) {
	r := named(t, "limited")
	sheet := fmt.Sprint(expect.Must(open(t, expect.Must(workbook(r))).GetRows("Scenarios")))
	for _, text := range []string{string(expect.Must(report.HTML(r))), memo.Markdown(r.Comparison, memo.Analysis{}), sheet} {
		expect.InOrder(t, text, "148.50", "No limits", "One supplier", "no-alder", "At most 2 suppliers", "rests on the solver")
		expect.InOrder(t, text, "its own minimum order of USD 900.00")
	}
}
