package api

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/web/index"
)

// byteOrderMark makes a spreadsheet read the file as UTF-8.
const byteOrderMark = "\uFEFF"

// export answers with the rows of a whole list, the first of which is the header.
func export(allowed string, rows func(index.Shelf, Query, func([]string))) handler {
	return func(s *Service, w http.ResponseWriter, r *http.Request) error {
		shelf, q, err := s.ask(r, allowed)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", attachment(r.URL.Path))
		fmt.Fprint(w, byteOrderMark)
		out := csv.NewWriter(w)
		rows(shelf, q, func(cells []string) { _ = out.Write(cells) }) // only a caller who has gone can fail it
		out.Flush()
		return nil
	}
}

func amount(a *money.Decimal) string {
	if a == nil {
		return ""
	}
	return a.String()
}

func cause(r *index.Run) run.Error { return *cmp.Or(r.Error, &run.Error{}) }

// runColumns keep their places, since a program may load them by position. All but amounts and counts go through prose.Cell.
var runColumns = []struct {
	header string
	cell   func(r *index.Run) string
}{
	{"started", func(r *index.Run) string { return r.Started.Format(time.RFC3339) }},
	{"tenant", func(r *index.Run) string { return prose.Cell(r.Tenant) }},
	{"run_id", func(r *index.Run) string { return prose.Cell(r.ID) }},
	{"case_id", func(r *index.Run) string { return prose.Cell(r.CaseID) }},
	{"description", func(r *index.Run) string { return prose.Cell(r.Description) }},
	{"status", func(r *index.Run) string { return prose.Cell(r.Status) }},
	{"decision", func(r *index.Run) string { return prose.Cell(r.Decision) }},
	{"awarded_to", func(r *index.Run) string { return prose.Cell(strings.Join(r.Winners(), "; ")) }},
	{"currency", func(r *index.Run) string { return prose.Cell(r.Currency) }},
	{"total", func(r *index.Run) string { return amount(r.Total) }},
	{"saving", func(r *index.Run) string { return amount(r.Saving) }},
	{"saving_against", func(r *index.Run) string { return prose.Cell(r.Basis) }},
	{"bids", func(r *index.Run) string { return strconv.Itoa(len(r.Bids)) }},
	{"codes", func(r *index.Run) string { return prose.Cell(strings.Trim(fmt.Sprint(r.Codes), "[]")) }},
	{"milliseconds", func(r *index.Run) string { return fmt.Sprint(r.Finished.Sub(r.Started).Milliseconds()) }},
	{"model_tokens", func(r *index.Run) string { return strconv.Itoa(r.ModelTokens) }},
	{"error_code", func(r *index.Run) string { return prose.Cell(cause(r).Code) }},
	{"error", func(r *index.Run) string { return prose.Cell(cause(r).Message) }},
	{"superseded", func(r *index.Run) string { return strconv.FormatBool(r.Superseded) }},
	{"damaged", func(r *index.Run) string { return strconv.FormatBool(r.Damaged) }},
	{"bid_date", func(r *index.Run) string { return prose.Cell(r.BidDate) }},
	{"currency_declared_by", func(r *index.Run) string { return prose.Cell(r.CurrencyBy) }},
}

func runRows(shelf index.Shelf, q Query, row func([]string)) {
	cells := make([]string, len(runColumns))
	for i, column := range runColumns {
		cells[i] = column.header
	}
	row(cells)
	q.Limit = maxPageSize // a book answers nobody else while it makes a page
	for more := true; more; more = q.After.String() != "" {
		var runs []*index.Run
		runs, q.After = shelf.List(q.Query)
		for _, r := range runs {
			for i, column := range runColumns {
				cells[i] = column.cell(r)
			}
			row(cells)
		}
	}
}

// totalRows gives a period's counts on its first row only. The last period is the total of the others.
func totalRows(shelf index.Shelf, q Query, row func([]string)) {
	const counts = "runs recommended needs_review no_award invalid failed decided single_bid awards awards_unpriced milliseconds model_tokens"
	row(strings.Fields("period " + counts + " currency awards_in_currency awarded awards_with_baseline baseline saved technical_ranked"))
	totals := shelf.Totals(q.Span, q.Per)
	totals.Total.Period = "total"
	for _, t := range append(totals.Periods, &totals.Total) {
		var cells []string
		for _, n := range []int{t.Runs, t.Recommended, t.NeedsReview, t.NoAward, t.Invalid, t.Failed, t.Decided, t.SingleBid, t.Awards, t.Unpriced, t.Milliseconds, t.ModelTokens} {
			cells = append(cells, strconv.Itoa(n))
		}
		all, sealed := t.AllSums(), []string{strconv.Itoa(t.Sealed)}
		for i := range cmp.Or(len(all), 1) {
			sums := make([]string, 6)
			if i < len(all) {
				s := all[i]
				sums = []string{prose.Cell(s.Currency), strconv.Itoa(s.Awards), s.Awarded.String(), strconv.Itoa(s.Compared), s.Baseline.String(), s.Saved.String()}
			}
			row(slices.Concat([]string{t.Period}, cells, sums, sealed))
			clear(cells)
			clear(sealed)
		}
	}
}

func supplierRows(shelf index.Shelf, q Query, row func([]string)) {
	row([]string{"supplier", "bids", "wins", "lost", "open"})
	suppliers, _ := shelf.Suppliers(q.Text, q.Per, 0, math.MaxInt32)
	for _, s := range suppliers {
		var reasons []string
		for _, code := range slices.Sorted(maps.Keys(s.Lost)) {
			reasons = append(reasons, fmt.Sprintf("%s:%d", code, s.Lost[code]))
		}
		row([]string{prose.Cell(s.Name), strconv.Itoa(s.Bids), strconv.Itoa(s.Wins), prose.Cell(strings.Join(reasons, " ")), strconv.Itoa(s.Open)})
	}
}
