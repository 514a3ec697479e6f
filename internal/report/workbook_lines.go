package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/report/xlsx"
)

// The sheet Lines has the items down its side, and these columns for each bid that has lines.
const (
	itemColumns = 5 // item, description, quantity, unit and group
	bidColumns  = 3 // unit price, amount and source
)

// An entry is one bid, by its index at the top level, in one contest.
type entry struct{ contest, bid int }

// A subtotal is an entry's lines: the cells that hold their amounts, and what they add up to.
type subtotal struct {
	column      int
	first, last int
	sum         money.Decimal
}

func (s *subtotal) cells() string {
	return fmt.Sprintf("%s%d:%[1]s%[3]d", xlsx.Column(s.column), s.first, s.last)
}

func (s *subtotal) add(row int, amount money.Decimal) {
	s.first, s.last, s.sum = cmp.Or(s.first, row), row, s.sum.Add(amount)
}

// A quote is one bid's line for an item. copy counts the earlier lines that the bid has for it.
type quote struct {
	bid, copy int
	line      *award.Line
}

func (w *workbook) quotes() [][]quote {
	quotes := make([][]quote, len(w.c.Items))
	for i := range w.c.Suppliers {
		lines, copies := w.c.Suppliers[i].Lines, 0
		for j := range lines {
			copies++
			if j == 0 || lines[j-1].Item != lines[j].Item {
				copies = 0
			}
			quotes[lines[j].Item] = append(quotes[lines[j].Item], quote{i, copies, &lines[j]})
		}
	}
	return quotes
}

// lines writes the tabulation. Each contest's items stand together, so that a subtotal is the sum of one range.
func (w *workbook) lines() map[entry]*subtotal {
	if len(w.c.Items) == 0 {
		return nil
	}
	s, totals := w.linesHead()
	contests, quotes := w.c.LotsOfItems(), w.quotes()
	order := make([]int, len(contests))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return contests[a] - contests[b] })
	subtotals := map[entry]*subtotal{}
	for _, i := range order {
		item, copies := &w.c.Items[i], -1
		itemRow := func() {
			s.Row(wrapped(item.ID), wrapped(item.Description), number(new(item.Quantity.Trim()), 0), text(item.Unit), source(group(item)))
			copies++
		}
		itemRow()
		slices.SortStableFunc(quotes[i], func(a, b quote) int { return a.copy - b.copy })
		for _, q := range quotes[i] {
			if q.copy > copies {
				itemRow()
			}
			total, row := &totals[q.bid], s.Next()-1
			putLine(s, total.column-1, q.line, item, w.c.Suppliers[q.bid].Currency.Places())
			if !item.Counted {
				continue
			}
			e := entry{contests[i], q.bid}
			if subtotals[e] == nil {
				subtotals[e] = &subtotal{column: total.column}
			}
			subtotals[e].add(row, q.line.Amount)
			total.add(row, q.line.Amount)
		}
	}
	s.Row(xlsx.Cell{}, bold(text("Sum of the counted lines")))
	for i, total := range totals {
		if total.first > 0 {
			s.Put(total.column, bold(derived(number(&total.sum, w.c.Suppliers[i].Currency.Places()), true, "SUM(%s)", total.cells())))
		}
	}
	return subtotals
}

// linesHead starts the sheet, and returns an empty total for each bid.
func (w *workbook) linesHead() (*xlsx.Sheet, []subtotal) {
	layout := xlsx.Layout{Widths: []int{14, 40, 13, 8, 16}, FrozenRows: 2, FrozenColumns: 2, Landscape: true}
	names, columns := headings("", "", "", "", ""), headings("Item", "Description", "Quantity", "Unit", "Part of")
	totals := make([]subtotal, len(w.c.Suppliers))
	for i := range w.c.Suppliers {
		if b := &w.c.Suppliers[i]; len(b.Lines) > 0 {
			totals[i].column = len(columns) + 1
			layout.Widths = append(layout.Widths, 15, 18, 26)
			names = append(names, headings(b.Name, "", "")...)
			names[len(columns)].Span = bidColumns
			columns = append(columns, headings("Unit price", "Amount "+inBrackets(string(b.Currency)), "In "+b.Source)...)
		}
	}
	layout.PagesWide = 1 + (len(columns)-itemColumns-1)/(across*bidColumns)
	s := w.book.Sheet("Lines", layout)
	s.Row(names...)
	s.Row(columns...)
	return s, totals
}

// putLine adds a line's unit price, amount and source to the current row.
func putLine(s *xlsx.Sheet, column int, l *award.Line, item *award.Item, places int) {
	row := s.Next() - 1
	amount, from := number(&l.Amount, places), string(l.At)
	if l.UnitPrice != nil {
		amount = derived(amount, l.UnitPrice.Mul(item.Quantity).Round(places).Equal(l.Amount), "ROUND(C%d*%s%[1]d,%[3]d)", row, xlsx.Column(column), places)
	}
	if l.Quoted != nil && l.Quoted.Working != "" {
		from = l.Quoted.Working + "; " + from
	}
	if l.Stated != nil {
		from = "Stated as " + l.Stated.Grouped() + "; " + from
	}
	if l.Outlier {
		from = "Outlier; " + from
	}
	if marked(*l) {
		amount.Style.Fill = markFill
	}
	s.Put(column, number(l.UnitPrice, places), amount, source(from))
}
