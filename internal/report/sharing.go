package report

import (
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/xlsx"
)

// sharing gives a split award's orders, its scenarios side by side, and what each limit costs.
func (p *page) sharing() {
	s := memo.SharingOf(p.c)
	for _, t := range s.Tables() {
		p.draw(t)
	}
	if text := s.Reliance(); text != "" {
		p.write(`<p class="notice"><strong>What rests on the solver.</strong> §</p>`, text)
	}
}

func (p *page) losses() {
	if t := memo.SharingOf(p.c).Losses(); t.Rows != nil {
		p.draw(t)
	}
}

func (p *page) draw(t memo.Table) {
	p.section(t.ID, t.Title)
	p.table("", t.Title)
	class := func(column int) markup { return when(column > 0 && column <= t.Figures, ` class="n"`) }
	for i, title := range t.Head {
		p.write("<th§>§</th>", class(i), title)
	}
	p.write(endHead)
	for _, row := range first(t.Rows, maxBids) {
		p.write(`<tr><th scope="row">§</th>`, row[0].Text)
		for i, cell := range row[1:] {
			p.write("<td§>§</td>", class(i+1), cell.Text)
		}
		p.write(endRow)
	}
	p.write(endTable)
	if p.leftOut(maxBids, len(t.Rows), "rows", run.WorkbookFile); t.Note != "" {
		p.write(`<p class="aside">§</p>`, t.Note)
	}
}

// sharing writes the same tables one under another.
func (w *workbook) sharing() {
	sharing := memo.SharingOf(w.c)
	if !sharing.Asked() {
		return
	}
	widths := []int{36, 24, 34, 20, 44, 19, 10}
	s := w.book.Sheet("Scenarios", xlsx.Layout{Widths: widths, FrozenRows: 1, Landscape: true})
	banner := func(text string, style xlsx.Style) {
		style.Wrap = true
		s.Row(xlsx.Cell{Text: text, Style: style, Span: len(widths)})
	}
	for _, t := range append(sharing.Tables(), sharing.Losses()) {
		if t.Rows == nil {
			continue
		}
		banner(t.Title, xlsx.Style{Bold: true, Size: 13})
		s.Row(headings(t.Head...)...)
		for _, row := range t.Rows {
			cells := make([]xlsx.Cell, len(row))
			for i, cell := range row {
				if cells[i] = wrapped(cell.Text); cell.Number != nil {
					cells[i] = number(cell.Number, 0)
				}
			}
			s.Row(cells...)
		}
		banner(t.Note, xlsx.Style{Color: softColor})
	}
	banner(sharing.Reliance(), xlsx.Style{Color: softColor})
}

// beyondLots is what the total holds besides the winners' prices for their lots, or nil where the lots stand alone.
func (w *workbook) beyondLots() *money.Decimal {
	if w.c.Allocation == nil || w.c.Total == nil {
		return nil
	}
	rest := *w.c.Total
	for _, lot := range w.c.Lots {
		rest = rest.Sub(*lot.Total)
	}
	return &rest
}
