package report

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/xlsx"
)

// hasPanel reports whether there is more to show than the one score that each criterion counts.
func (r *Run) hasPanel() bool {
	return slices.ContainsFunc(r.Comparison.Panel, func(card award.Scorecard) bool {
		return len(card.Comments) > 0 || slices.ContainsFunc(card.Criteria, func(m award.Marked) bool {
			return m.Consensus != nil || m.Round != "" || len(m.Marks) > 1 || m.Marks[0].By+m.Marks[0].Comment != ""
		})
	})
}

// A markRow is a mark, a mean, a consensus or a comment.
type markRow struct {
	criterion, by string
	value         *money.Decimal
	comment       string
	from          award.Citation
	// counts is set for the figure that earns the points.
	counts bool
}

func markRows(card award.Scorecard) (rows []markRow) {
	comments := slices.Clone(card.Comments)
	comment := func(about func(string) bool) {
		comments = slices.DeleteFunc(comments, func(c award.Comment) bool {
			if about(c.Criterion) {
				rows = append(rows, markRow{criterion: title(cmp.Or(c.Criterion, "in general")), by: cmp.Or(c.By, "The panel"), comment: c.Text, from: c.From})
			}
			return about(c.Criterion)
		})
	}
	for _, m := range card.Criteria {
		name, kept := title(m.Criterion), ""
		for _, mark := range m.Marks {
			rows = append(rows, markRow{name, cmp.Or(mark.By, "Not named"), &mark.Value, mark.Comment, mark.From, false})
		}
		comment(func(criterion string) bool { return criterion == m.Criterion })
		if m.Round != "" {
			kept = "Kept from the earlier offer " + m.Round + "."
		}
		if m.Mean != nil {
			rows = append(rows, markRow{criterion: name, by: "Mean", value: m.Mean, comment: kept, counts: m.Consensus == nil})
		}
		if c := m.Consensus; c != nil {
			rows = append(rows, markRow{name, "Consensus", &c.Score, c.Reason, c.From, true})
		}
	}
	comment(func(string) bool { return true })
	return rows
}

func (w *workbook) marks() {
	if !w.hasPanel() {
		return
	}
	s := w.book.Sheet("Marks", xlsx.Layout{Widths: []int{30, 22, 22, 9, 60, 36}, FrozenRows: 1, Landscape: true})
	s.Row(headings("Supplier", "Criterion", "Evaluator", "Mark", "Comment", "Source")...)
	for _, card := range w.c.Panel {
		for _, row := range markRows(card) {
			by, value := wrapped(row.by), number(row.value, 0)
			by.Style.Bold, value.Style.Bold = row.counts, row.counts
			s.Row(wrapped(memo.Name(w.c.Bid(card.Supplier))), wrapped(row.criterion), by, value, wrapped(row.comment), source(string(row.from)))
		}
	}
}

// sealedSummary stands for the sheets of prices and points while there is no price.
func (w *workbook) sealedSummary() {
	s := w.book.Sheet("Summary", xlsx.Layout{Widths: []int{8, 38, 12, 70}, FrozenRows: 3, Landscape: true})
	s.Row(xlsx.Cell{Text: memo.Headline(w.c), Style: xlsx.Style{Bold: true, Size: 13, Wrap: true}, Span: 4})
	s.Row(xlsx.Cell{Text: memo.Envelopes(w.c), Style: xlsx.Style{Wrap: true}, Span: 4})
	s.Row(headings("Rank", "Supplier", "Points", "Verdict")...)
	for i := range w.c.Suppliers {
		b := &w.c.Suppliers[i]
		s.Row(rank(b), wrapped(b.Name), number(b.Score, 2), wrapped(w.verdict(&w.c.Outcome, b)))
	}
}
