package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/report/xlsx"
	"github.com/bidproof/bidproof/internal/tender"
)

// Workbook returns comparison.xlsx. Every figure is the comparison's own. It has a formula
// only where that formula, worked out exactly from the cells it names, gives that very figure.
func Workbook(r *Run) (*xlsx.File, error) {
	w := &workbook{Run: r, c: r.Comparison, bids: map[string]int{}}
	for i := range w.c.Suppliers {
		w.bids[w.c.Suppliers[i].ID] = i
	}
	if w.c.Sealed() {
		w.sealedSummary()
	} else {
		w.summary()
		w.sharing()
		w.prices(w.lines())
		w.scoring()
	}
	w.marks()
	w.requirements()
	w.findings()
	return w.book.Close()
}

type workbook struct {
	*Run
	c    *award.Comparison
	book xlsx.Book
	// bids finds a supplier in the comparison's top level, which alone has its lines and terms.
	bids map[string]int
}

// The sheets Prices and Scoring have one row for each bid in each contest, from this row on.
const firstEntry = 2

const (
	headingFill = "1F3550"
	winnerFill  = "E9F6EE"
	markFill    = "FFF0C8"
	softColor   = "586474"
)

func text(s string) xlsx.Cell { return xlsx.Cell{Text: prose.Clean(s)} }

func wrapped(s string) xlsx.Cell {
	return xlsx.Cell{Text: prose.Clean(s), Style: xlsx.Style{Wrap: true}}
}

func source(s string) xlsx.Cell {
	return xlsx.Cell{Text: prose.Clean(s), Style: xlsx.Style{Color: softColor, Size: 8, Wrap: true}}
}

func bold(c xlsx.Cell) xlsx.Cell {
	c.Style.Bold = true
	return c
}

func headings(titles ...string) (cells []xlsx.Cell) {
	for _, title := range titles {
		cells = append(cells, xlsx.Cell{Text: prose.Clean(title), Style: xlsx.Style{Bold: true, Wrap: true, Color: "FFFFFF", Fill: headingFill, Align: "center"}})
	}
	return cells
}

// number shows at least the given places, and all that d has. A nil d gives an empty cell.
func number(d *money.Decimal, places int) xlsx.Cell {
	if d == nil {
		return xlsx.Cell{}
	}
	return xlsx.Cell{Number: d, Style: xlsx.Style{Format: formats[min(max(places, d.Places()), len(formats)-1)]}}
}

// formats are by number of places. Their last part is a margin, which keeps a number clear of the text beside it.
var formats = [...]string{
	"#,##0_W", "#,##0.0_W", "#,##0.00_W", "#,##0.000_W", "#,##0.0000_W", "#,##0.00000_W", "#,##0.000000_W", "#,##0.0000000_W", "#,##0.00000000_W",
}

// derived gives a figure its formula if that holds, and otherwise marks it as taken from the comparison.
func derived(c xlsx.Cell, holds bool, format string, args ...any) xlsx.Cell {
	if c.Number != nil && holds {
		c.Formula = fmt.Sprintf(format, args...)
	} else if c.Number != nil {
		c.Style.Italic = true
	}
	return c
}

func (w *workbook) amount(d *money.Decimal) xlsx.Cell { return number(d, w.c.Currency.Places()) }

func (w *workbook) inCurrency(title string) string {
	return title + " " + inBrackets(string(w.c.Currency))
}

func rank(b *award.Bid) xlsx.Cell {
	if b.Rank == nil {
		return xlsx.Cell{}
	}
	return xlsx.Cell{Number: new(money.FromInt(int64(*b.Rank))), Style: xlsx.Style{Align: "center"}}
}

func (w *workbook) summary() {
	c := w.c
	widths := []int{14, 38, 19, 19, 12, 28, 34}
	if c.Method.Type == tender.LowestPrice {
		widths[4] = 0 // There are no scores.
	}
	s := w.book.Sheet("Summary", xlsx.Layout{Widths: widths, FrozenRows: 4, Landscape: true})
	banner := func(text string, style xlsx.Style) {
		style.Wrap = true
		s.Row(xlsx.Cell{Text: text, Style: style, Span: len(widths)})
	}
	banner(strings.TrimSuffix(prose.Clip(c.CaseID, 80)+": "+prose.Clip(c.Description, 300), ": "), xlsx.Style{Color: softColor})
	banner(memo.Headline(c), xlsx.Style{Bold: true, Size: 13})
	banner(memo.Reason(c), xlsx.Style{})
	label := "Rank"
	if c.Split() {
		label = w.lotNoun()
	}
	s.Row(headings(label, "Supplier", w.inCurrency("Price"), w.inCurrency("Evaluated price"), "Score", "Verdict", "Source")...)
	top, entry, total := s.Next(), firstEntry, ""
	for _, lot := range w.contests() {
		i := slices.IndexFunc(lot.Suppliers, func(b award.Bid) bool { return won(&lot.Outcome, &b) })
		switch {
		case !w.c.Split():
			for j := range lot.Suppliers {
				s.Row(w.standing(rank(&lot.Suppliers[j]), &lot.Outcome, j, entry)...)
			}
			total = fmt.Sprint("C", top+i)
		case i >= 0:
			s.Row(w.standing(wrapped(lot.ID), &lot.Outcome, i, entry)...)
			total = fmt.Sprintf("SUM(C%d:C%d)", top, s.Next()-1)
		default:
			s.Row(wrapped(lot.ID))
			s.Put(5, text(w.lotVerdict(&lot)))
		}
		entry += len(lot.Suppliers)
	}
	if rest := w.beyondLots(); rest != nil {
		s.Row(xlsx.Cell{}, text("Freight less rebates, and rounding"), derived(w.amount(rest), false, ""))
		s.Put(6, source("The sheet Scenarios"))
		total = fmt.Sprintf("SUM(C%d:C%d)", top, s.Next()-1)
	}
	s.Row()
	w.totals(s, total)
	s.Row()
	notes := []string{
		memo.Method(c), memo.Availability(c),
		"Each total is a formula over the other sheets. A figure in italics is taken from the comparison as it is, since the cells beside it do not give it exactly. " +
			"Ranks and verdicts do not change when you edit a cell.",
		fmt.Sprintf("Evaluated on %s. Run %s, finished %s.", c.EvaluationDate.Date(), w.Evidence.RunID, w.finished()),
	}
	if c.Status == award.NeedsReview {
		notes = slices.Insert(notes, 0, provisional+" See the sheet Findings.")
	}
	for _, note := range append(notes, w.Caveats()...) {
		banner(note, xlsx.Style{Color: softColor})
	}
}

// lotWidth hides the column of lots where the award is whole.
func (w *workbook) lotWidth() int {
	if w.c.Split() {
		return 14
	}
	return 0
}

// standing is the summary's row for bid i of a contest whose first entry is in the given row.
func (w *workbook) standing(label xlsx.Cell, o *award.Outcome, i, entry int) []xlsx.Cell {
	b, row := &o.Suppliers[i], entry+i
	cells := []xlsx.Cell{
		label, wrapped(b.Name),
		derived(w.amount(b.Price), true, "Prices!%s%d", priceColumn, row),
		derived(w.amount(b.EvaluatedPrice), true, "Prices!%s%d", evaluatedColumn, row),
		derived(number(b.Score, 2), w.c.Method.Type != tender.LowestPrice, "Scoring!%s%d", scoreColumn, row),
		wrapped(w.verdict(o, b)), source(priceSource(b)),
	}
	for j := range cells {
		cells[j].Style.Rule = true
		if won(o, b) && !w.c.Split() {
			cells[j].Style.Fill = winnerFill
		}
	}
	return cells
}

func (w *workbook) totals(s *xlsx.Sheet, formula string) {
	c, awarded := w.c, s.Next()
	if c.Total != nil {
		s.Row(xlsx.Cell{}, bold(text("Recommended award")), bold(derived(w.amount(c.Total), true, "%s", formula)))
	}
	for _, limit := range []struct {
		name, source string
		value        *money.Decimal
	}{{"Budget", w.caseFile(), c.Budget}, {"Estimate", w.estimateSource(), c.Estimate}} {
		if limit.value == nil {
			continue
		}
		s.Row(xlsx.Cell{}, text(limit.name), w.amount(limit.value))
		s.Put(6, source(limit.source))
		if c.Total != nil {
			s.Row(xlsx.Cell{}, text(limit.name+" less award"), derived(w.amount(new(limit.value.Sub(*c.Total))), true, "C%d-C%d", s.Next()-1, awarded))
		}
	}
}

func (w *workbook) requirements() {
	if len(w.c.Requirements) == 0 {
		return
	}
	s := w.book.Sheet("Requirements", xlsx.Layout{Widths: []int{34, 22, 30, 24, 10, 14, 36}, FrozenRows: 1, FrozenColumns: 1, Landscape: true})
	s.Row(headings("Supplier", "Requirement", "Rule", "Stated", "Result", "Room to spare", "Source")...)
	for i := range w.c.Suppliers {
		b := &w.c.Suppliers[i]
		for j, r := range w.c.Requirements {
			t := testOf(b, j)
			word, class := outcomeOf(t)
			result := text(word)
			if class != good {
				result.Style = xlsx.Style{Bold: true, Fill: markFill}
			}
			s.Row(wrapped(b.Name), wrapped(title(r.Label)), wrapped(r.Rule), wrapped(t.Stated), result, number(t.Margin, 0), source(testSource(t)))
		}
	}
}

// maxFindings keeps the sheet within what a spreadsheet holds: a split award can have several for each line.
const maxFindings = 100_000

func (w *workbook) findings() {
	s := w.book.Sheet("Findings", xlsx.Layout{Widths: []int{16, 28, w.lotWidth(), 70, 50}, FrozenRows: 1, Landscape: true})
	s.Row(headings("Kind", "About", w.lotNoun(), "Finding", "What to do")...)
	count := 0
	add := func(kind, lot string, about award.CodeInfo, message string) {
		count++
		if count <= maxFindings {
			s.Row(text(kind), wrapped(about.Label), wrapped(lot), wrapped(message), wrapped(about.Action))
		}
	}
	for _, f := range w.c.Review {
		add("Open question", f.Lot, f.Code.Info(), f.Message)
	}
	for _, a := range w.c.Answered {
		add("Answer", "", award.CodeInfo{Label: a.Question.Code.Info().Label}, a.Question.Text+" "+memo.Given(a.Answer))
	}
	for _, p := range w.c.Passages {
		add("Not understood", "", award.CodeInfo{Label: string(p.At), Action: memo.Fate(p.Fate) + "."}, p.Text)
	}
	for _, f := range memo.Flags(w.c, w.Evidence.Explanation.InVain()) {
		add("Point to check", f.Lot, f.Code.Info(), f.Message)
	}
	for _, note := range w.c.AllNotes() {
		add("Note", "", award.CodeInfo{Label: string(note.From)}, note.Text)
	}
	for _, lot := range w.contests() {
		for i := range lot.Suppliers {
			for _, f := range lot.Suppliers[i].Failures {
				add("Not eligible", lot.ID, f.Code.Info(), lot.Suppliers[i].Name+": "+f.Message)
			}
		}
	}
	if count == 0 {
		s.Row(text("None"))
	} else if count > maxFindings {
		s.Row(text(grouped(count-maxFindings) + " more are in " + run.ComparisonFile + "."))
	}
}
