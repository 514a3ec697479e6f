package propose

import (
	"math"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A draft is a table while it is being worked out. Its rows are indexes into the sheet's.
type draft struct {
	*proposer
	sheet *grid.Sheet
	// top is the first row after the table before. header is -1 where there is none, and stack is the first row of its headings.
	top, stack, header, from, to int
	// names is the first row of the bidders' names, or -1.
	names  int
	sample []int
	lanes  []*lane
	// columns holds the lanes' spans, to look cells up in.
	columns []reading.Column
	triples []triple
	groups  []*group
	// ranking is set for a list of firms and their totals that has no header.
	ranking bool
}

const (
	// reach is how many rows may stand between a header and its first figure.
	reach = 6
	// sampled is how many rows a table is judged by, and searched how many are looked through for one that has no header.
	sampled, searched = 60, 5000
)

// tables cuts a sheet at its headers. What comes before the first may be a table with none.
func (p *proposer) tables(s *grid.Sheet) ([]reading.Table, error) {
	headers := p.headers(s, p.isHeader)
	found, err := p.cut(s, headers)
	if err == nil && len(found) == 0 && p.Tabulation {
		found, err = p.cut(s, p.headers(s, p.mayBeHeader))
	}
	return found, err
}

// headers returns the last row of each header.
func (p *proposer) headers(s *grid.Sheet, test func(s *grid.Sheet, at, next int) bool) (all []int) {
	next := 0
	for i := range s.Rows {
		if next <= i {
			for next = i; next < len(s.Rows) && !hasValue(&s.Rows[next]); {
				next++
			}
		}
		if next == i || next-i > reach || next == len(s.Rows) || len(s.Rows[i].Cells) < 2 || !test(s, i, next) {
			continue
		}
		// Of several such rows over the same figures, the lowest is the header and the rest are stacked on it.
		if n := len(all); n > 0 && !slices.ContainsFunc(s.Rows[all[n-1]:i], func(r grid.Row) bool { return hasValue(&r) }) {
			all = all[:n-1]
		}
		if all = append(all, i); i+1 < next && p.isUnits(&s.Rows[i+1]) {
			all[len(all)-1]++
		}
	}
	return slices.Compact(all)
}

// isUnits reports whether a row only gives the currency or the unit of time of the headings over it.
func (p *proposer) isUnits(row *grid.Row) bool {
	return !slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
		text := strings.Trim(c.Text, "()[]")
		return !notation.IsNumber("1 "+text) && p.mean(reading.AsValue, text).Is != reading.IsTerm || plaintext.HasDigit(text)
	})
}

// hasValue reports whether a row holds a figure, or an amount with words after it.
func hasValue(row *grid.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
		f, ok := cell.Parse(c)
		return ok && (f.Tail == "" || len(row.Cells) > 1 && f.LooksLikeMoney())
	})
}

// isHeader reports whether a row heads the figures from row next on, by its words or by their arithmetic.
func (p *proposer) isHeader(s *grid.Sheet, at, next int) bool {
	row := &s.Rows[at]
	var known, prices, subjects, others, firms int
	for _, c := range row.Cells {
		h := p.heading(c.Text)
		switch m := p.mean(reading.AsLabel, c.Text); {
		case h.IsMoney() && (h.Rest == "" || len(row.Cells) > 2), p.Tabulation && h.Role == "" && m.Part != reading.Part{} && !m.Partly:
			prices++
		case slices.Contains([]reading.Role{reading.Supplier, reading.Item, reading.Description, reading.Quantity}, h.Role), h.Role == reading.Lot && !p.Tabulation && !plaintext.HasDigit(c.Text):
			subjects++
		case h.Role != "", p.Tabulation && !m.Partly && (m.Is == reading.IsRank || m.Is == reading.IsHarmless):
			known++
		case p.mean(reading.AsName, c.Text).Is == reading.IsFirm && over(c, s, next):
			firms, others = firms+1, others+1
		case over(c, s, next):
			others++
		}
	}
	switch {
	case prices > 0 && subjects > 0, prices > 1 && p.Tabulation && !notation.NoBid(row.Cells[1].Text), prices > 0 && known > 0 && len(row.Cells) > 2:
		return true
	case !p.Tabulation && prices == 1 && p.totalsUp(s, row.Cells[len(row.Cells)-1], next):
		return true
	case p.Tabulation && firms > 1 && next <= at+2 && firms+1 >= len(row.Cells) && !p.namesBidders(s, at) && (at == 0 || !p.isUnderHeader(s, at)):
		return true
	case p.Tabulation && subjects > 0 && others > 1 && p.heading(row.Cells[0].Text).Role != "" && !p.namesBidders(s, at):
		return true
	}
	return len(row.Cells) > 2 && p.headsProduct(s, row, next)
}

// totalsUp reports whether the figures under a heading, from row next on, come to one that is their sum.
func (p *proposer) totalsUp(s *grid.Sheet, heading grid.Cell, next int) bool {
	sum := 0.0
	for i := next; i < min(len(s.Rows), next+sampled); i++ {
		last := s.Rows[i].Cells[len(s.Rows[i].Cells)-1]
		f, ok := cell.Parse(last)
		if !ok || cell.Span(last).Overlap(cell.Span(heading)) <= 0 && !s.Positioned {
			return false
		}
		if value := f.Float(p.mark); i > next+1 && value > 0 && math.Abs(value-sum) < 0.005 {
			return true
		}
		sum += f.Float(p.mark)
	}
	return false
}

// isUnderHeader reports whether the row above has headings of prices, which a row of names then goes with.
func (p *proposer) isUnderHeader(s *grid.Sheet, at int) bool {
	above := &s.Rows[at-1]
	return !hasValue(above) && len(above.Cells) > 2 && slices.ContainsFunc(above.Cells, func(c grid.Cell) bool { return p.heading(c.Text).IsMoney() })
}

// namesBidders reports whether a row such as "Vendor, Ash, Elm" has a header of its own under it.
func (p *proposer) namesBidders(s *grid.Sheet, at int) bool {
	for i := at + 1; i < min(len(s.Rows), at+reach); i++ {
		if !hasValue(&s.Rows[i]) && slices.ContainsFunc(s.Rows[i].Cells[1:], func(c grid.Cell) bool { return p.heading(c.Text).IsMoney() }) {
			return true
		}
	}
	return false
}

// over reports whether a cell stands over a figure in one of the first rows from next on.
func over(c grid.Cell, s *grid.Sheet, next int) bool {
	return slices.ContainsFunc(s.Rows[next:min(len(s.Rows), next+3)], func(r grid.Row) bool {
		return slices.ContainsFunc(r.Cells, func(f grid.Cell) bool { return cell.Span(c).Overlap(cell.Span(f)) > 0 && cell.IsFigure(f) })
	})
}

// headsProduct reports whether a row has a word over each factor of a product, and over its result.
func (p *proposer) headsProduct(s *grid.Sheet, row *grid.Row, next int) bool {
	covering := func(f figure) int {
		return slices.IndexFunc(row.Cells, func(c grid.Cell) bool {
			return cell.Span(c).Overlap(f.at) > 0 && c.Across < 400 && !plaintext.HasDigit(c.Text) && !notation.NoBid(c.Text) && !notation.Free(c.Text) && (s.Positioned || c.Across == 0)
		})
	}
	for i := next; i < min(len(s.Rows), next+reach); i++ {
		if i > next && len(s.Rows[i].Cells) > 2 && !hasValue(&s.Rows[i]) {
			return false
		}
		figures := p.figures(&s.Rows[i])
		for _, t := range products(figures) {
			if x, y := covering(figures[t.price]), covering(figures[t.amount]); x >= 0 && y >= 0 && x != y && (covering(figures[t.quantity]) >= 0 || p.Tabulation) {
				return true
			}
		}
	}
	return false
}

// mayBeHeader is the last resort, for words that are not known over figures that do not multiply.
func (p *proposer) mayBeHeader(s *grid.Sheet, at, next int) bool {
	cells := s.Rows[at].Cells
	return next-at <= 2 && len(cells) >= len(s.Rows[next].Cells) && over(cells[len(cells)-1], s, next) ||
		next == at+1 && slices.ContainsFunc(cells, func(c grid.Cell) bool { return over(c, s, next) })
}

func (p *proposer) cut(s *grid.Sheet, headers []int) (all []reading.Table, err error) {
	var drafts []*draft
	for i, header := range slices.Concat([]int{-1}, headers) {
		d := &draft{proposer: p, sheet: s, header: header, stack: header, names: -1, from: header + 1, to: len(s.Rows)}
		if i < len(headers) {
			d.to = headers[i]
		}
		drafts = append(drafts, d)
	}
	top := 0
	var last *draft
	for i := 0; i < len(drafts); i++ {
		d := drafts[i]
		d.top = top
		end := d.to
		ok, err := d.work(last)
		if err != nil {
			return nil, err
		}
		if rest := d.remainder(ok, end); rest != nil {
			drafts = slices.Insert(drafts, i+1, rest)
		}
		if !ok {
			continue
		}
		t := d.table()
		if n := len(all); n > 0 {
			all[n-1].To = t.First() - 1
		}
		all, last, top = append(all, t), d, d.end()
	}
	return all, nil
}

// work finds the table's columns. It fails where the rows are no table of prices.
func (d *draft) work(before *draft) (bool, error) {
	if d.header < 0 && !d.findRecords() {
		return false, nil
	}
	d.top = min(d.top, d.from)
	d.endList()
	d.takeSample()
	d.findLanes()
	d.findHeadings()
	d.findProducts()
	if d.header < 0 && len(d.triples) == 0 && !d.isRunning() && !d.ranking {
		return false, nil
	}
	if err := d.giveRoles(before); err != nil {
		return false, err
	}
	priced := slices.ContainsFunc(d.lanes, func(l *lane) bool { return l.Role.IsMoney() })
	described := slices.ContainsFunc(d.lanes, func(l *lane) bool {
		return l.known.Role == reading.Item || l.Role == reading.Lot || l.Role == reading.Description && l.known.Role != ""
	})
	if !d.Tabulation && !described && d.header >= 0 {
		headings := d.sheet.Rows[d.header].Cells
		described = d.totalsUp(d.sheet, headings[len(headings)-1], d.from)
	}
	if !d.Tabulation && (len(d.triples) == 0 && !described && !d.isRunning() && !d.has(reading.Quantity) || !d.has(reading.UnitPrice) && !d.has(reading.Amount)) {
		return false, nil // a box of totals, taxes or terms
	}
	d.multiplied = d.multiplied || priced && len(d.triples) > 0
	return priced, nil
}

// remainder returns the rows up to end that the draft does not take. They may be a table with no header.
func (d *draft) remainder(ok bool, end int) *draft {
	from := d.to
	if !ok && d.header >= 0 {
		from = d.from
	}
	if from >= end {
		return nil
	}
	return &draft{proposer: d.proposer, sheet: d.sheet, header: -1, stack: -1, names: -1, from: from, to: end}
}

// findRecords moves the start of a table with no header to its first product, or to a list of firms and their totals.
func (d *draft) findRecords() bool {
	rows := d.sheet.Rows
	for i := d.from; i < min(d.to, d.from+searched); i++ {
		if d.multiplies(i, true) || rows[i].Cells[0].Column == cell.RunningDescription {
			if d.from = i; len(products(d.figures(&rows[i]))) == 0 && i > 0 && rows[i].Cells[0].Column != cell.RunningDescription {
				d.from-- // the item's own row
			}
			return true
		}
		if d.Tabulation && i+1 < d.to && d.ranks(&rows[i]) && d.ranks(&rows[i+1]) {
			d.from, d.ranking = i, true
			return true
		}
	}
	return false
}

// ranks reports whether a row gives a firm's name and an amount.
func (d *draft) ranks(row *grid.Row) bool {
	return slices.ContainsFunc(d.figures(row), func(f figure) bool { return f.money }) &&
		slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
			return d.mean(reading.AsName, c.Text).Is == reading.IsFirm && !plaintext.IsSentence(c.Text)
		})
}

// endList ends a list of whole bids where priced items begin.
func (d *draft) endList() {
	list, first := d.ranking, d.sheet.Rows[d.from].Cells
	if d.header >= 0 {
		roles := map[reading.Role]bool{}
		for _, c := range d.sheet.Rows[d.header].Cells {
			roles[d.heading(c.Text).Role] = true
		}
		list = roles[reading.Supplier] && !roles[reading.Quantity] && !roles[reading.UnitPrice]
	}
	for i := d.from; list && i < min(d.to, d.from+2); i++ {
		list = !d.multiplies(i, true) || len(d.sheet.Rows[i].Cells) < 3
	}
	for i := d.from + 2; list && i+1 < min(d.to, d.from+searched); i++ {
		// The rows of items have another shape than those of the list.
		if row := d.sheet.Rows[i].Cells; (len(row) != len(first) || cell.Span(row[0]).Overlap(cell.Span(first[0])) <= 0) && d.multiplies(i, true) && (d.multiplies(i+1, true) || i+2 < d.to && d.multiplies(i+2, true)) {
			d.to = i - 1
		}
	}
}

// priced reports whether a row has a figure in one of the table's columns of prices.
func (d *draft) priced(row *grid.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c grid.Cell) bool {
		l := d.laneOf(c)
		return l != nil && l.Role.IsMoney() && cell.IsFigure(c) && len(row.Cells) > 1
	})
}

// end returns the row after the last item.
func (d *draft) end() int {
	end := d.to
	for end > d.from && !d.priced(&d.sheet.Rows[end-1]) {
		end--
	}
	// Where items take several printed lines, the rest of the last one is no title of the next table.
	rows, last := d.sheet.Rows, end-1
	for d.sheet.Positioned && end < d.to && last > d.from+1 && rows[end].At == rows[last].At && rows[end].Number <= rows[end-1].Number+2 &&
		!d.priced(&rows[last-1]) && rows[end].Cells[0].Column == rows[last-1].Cells[0].Column && slices.ContainsFunc(rows[d.from:last], func(r grid.Row) bool { return d.priced(&r) }) {
		end++
	}
	return end
}

func (d *draft) has(role reading.Role) bool { return d.lane(role) != nil }

func (d *draft) lane(role reading.Role) *lane {
	if i := slices.IndexFunc(d.lanes, func(l *lane) bool { return l.Role == role }); i >= 0 {
		return d.lanes[i]
	}
	return nil
}

func (d *draft) table() reading.Table {
	rows := d.sheet.Rows
	t := reading.Table{From: rows[d.from].Number}
	if d.header >= 0 {
		t.Header = rows[d.header].Number
	}
	if d.names < 0 || d.stack >= 0 && d.stack < d.names {
		d.names = d.stack
	}
	if d.names >= 0 && d.names != d.header {
		t.Names = rows[d.names].Number
	}
	if rows[d.top].Number < t.First() {
		t.Titles = rows[d.top].Number
	}
	for _, l := range d.lanes {
		if l.Role == vocabulary.SomePrice || l.Role == vocabulary.SomeTotal {
			l.Role = ""
		}
		t.Columns = append(t.Columns, l.Column)
	}
	return t
}
