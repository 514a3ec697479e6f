package propose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A lane is a column with what the sample shows of it.
type lane struct {
	reading.Column
	index int
	known vocabulary.Heading
	// values holds its text on each row of the sample.
	values []string
	// filled counts its cells, figures those that are numbers other than zero, and money those with a currency or cents.
	filled, figures, money int
}

// takeSample picks rows from all through the table. On a printed page, where any line may stray into a column, they are the fullest.
func (d *draft) takeSample() {
	rows := d.sheet.Rows
	step := max(1, (d.to-d.from)/sampled)
	var all, multiplying []int
	fullest := 0
	for i := d.from; i < d.to; i++ {
		// Runs of rows show which values repeat.
		if n := i - d.from; n >= sampled && n/4%step != 0 || len(rows[i].Cells) < 2 || !hasValue(&rows[i]) {
			continue
		}
		all, fullest = append(all, i), max(fullest, len(rows[i].Cells))
		if (d.sheet.Positioned || d.header < 0) && (d.multiplies(i, true) || rows[i].Cells[0].Column == cell.RunningDescription) {
			multiplying = append(multiplying, i)
		}
	}
	switch {
	case len(multiplying) > 0 && !d.ranking && (d.header < 0 || len(multiplying)*4 > len(all) || len(rows[multiplying[0]].Cells) == fullest):
		all = multiplying
	case d.sheet.Positioned && len(all) > 0:
		first := len(rows[all[0]].Cells)
		all = slices.DeleteFunc(all, func(i int) bool { return len(rows[i].Cells)*3 < min(first, fullest)*2 })
	}
	d.sample = all
}

func (d *draft) isRunning() bool {
	return len(d.lanes) > 0 && d.lanes[len(d.lanes)-1].At.Left >= cell.RunningDescription
}

func (d *draft) findLanes() {
	var spans []reading.Span
	if d.sheet.Positioned {
		spans = d.printedLanes()
	} else {
		columns := map[int]bool{}
		for _, i := range append(slices.Clone(d.sample), d.header) {
			for j := 0; i >= 0 && j < len(d.sheet.Rows[i].Cells); j++ {
				columns[int(d.sheet.Rows[i].Cells[j].Column)] = true
			}
		}
		for _, c := range slices.Sorted(maps.Keys(columns)) {
			spans = append(spans, reading.Span{Left: c, Right: c})
		}
	}
	for i, span := range spans {
		d.lanes = append(d.lanes, &lane{Column: reading.Column{At: span}, index: i, values: make([]string, len(d.sample))})
		d.columns = append(d.columns, reading.Column{At: span})
	}
	for n, i := range d.sample {
		for _, c := range d.sheet.Rows[i].Cells {
			if l := d.laneOf(c); l != nil {
				l.see(n, c, d.mark)
			}
		}
	}
}

func (l *lane) see(n int, c grid.Cell, mark notation.Mark) {
	l.values[n] = strings.TrimSpace(l.values[n] + " " + c.Text)
	l.filled++
	if f, ok := cell.Parse(c); ok && f.IsMeasure() && f.Float(mark) != 0 {
		if l.figures++; f.LooksLikeMoney() {
			l.money++
		}
	}
}

func (d *draft) laneOf(c grid.Cell) *lane {
	if i := cell.ColumnOf(d.columns, c, d.sheet.Positioned); i >= 0 {
		return d.lanes[i]
	}
	return nil
}

// printedLanes grows columns from the fullest rows. A cell widens the one lane that it overlaps, or begins another.
func (d *draft) printedLanes() (spans []reading.Span) {
	rows := slices.SortedStableFunc(slices.Values(d.sample), func(a, b int) int { return len(d.sheet.Rows[b].Cells) - len(d.sheet.Rows[a].Cells) })
	for _, i := range rows {
		for _, c := range d.sheet.Rows[i].Cells {
			spans = widen(spans, cell.Span(c))
		}
	}
	if d.header < 0 {
		return spans
	}
	// A heading over no cell of the sample heads a column of its own, unless a lane beside it has no heading.
	header := d.sheet.Rows[d.header].Cells
	for _, c := range header {
		span := cell.Span(c)
		at, _ := slices.BinarySearchFunc(spans, span.Left, func(s reading.Span, left int) int { return s.Right - left })
		if at < len(spans) && spans[at].Overlap(span) > 0 {
			continue
		}
		bare := func(i int) bool {
			return 0 <= i && i < len(spans) && !slices.ContainsFunc(d.sheet.Rows[max(d.top, d.header-2):d.header+1], func(r grid.Row) bool {
				return len(r.Cells) > 1 && slices.ContainsFunc(r.Cells, func(h grid.Cell) bool { return cell.Span(h).Overlap(spans[i]) > 0 })
			})
		}
		switch {
		case bare(at) && (!bare(at-1) || spans[at].Left-span.Right <= span.Left-spans[at-1].Right):
			spans[at] = spans[at].Union(span)
		case bare(at - 1):
			spans[at-1] = spans[at-1].Union(span)
		default:
			spans = slices.Insert(spans, at, span)
		}
	}
	return spans
}

func widen(spans []reading.Span, span reading.Span) []reading.Span {
	at, _ := slices.BinarySearchFunc(spans, span.Left, func(s reading.Span, left int) int { return s.Right - left })
	switch {
	case at == len(spans) || spans[at].Overlap(span) <= 0:
		return slices.Insert(spans, at, span)
	case at+1 == len(spans) || spans[at+1].Overlap(span) <= 0:
		spans[at] = spans[at].Union(span)
	}
	return spans
}

// findHeadings gives each lane the words over it, which may be stacked in several rows.
func (d *draft) findHeadings() {
	const tallest = 4
	if d.header < 0 {
		return
	}
	rows := d.sheet.Rows
	stacks := make([][]string, len(d.lanes))
	for i := d.header; i >= max(d.top, d.header-tallest+1) && (i == d.header || !hasValue(&rows[i]) && (rows[i].Number+1 == rows[i+1].Number || d.sheet.Positioned && rows[i].Number+2 == rows[i+1].Number)); i-- {
		texts := d.textsOver(&rows[i])
		taken := i == d.header
		for j, text := range texts {
			joined := strings.TrimSpace(text + " " + strings.Join(stacks[j], " "))
			h, m := d.heading(joined), d.mean(reading.AsLabel, joined)
			if text != "" && (i == d.header || i == d.header-1 && d.isUnits(&rows[d.header]) || (h.Role != "" && h.Rest == "" && (h.IsMoney() || d.mean(reading.AsLabel, text).Currency == "") || m.Is == reading.IsDerived && !m.Partly && len(stacks[j]) > 0) && (len(rows[i].Cells) > 1 || d.sheet.Positioned) && !strings.HasSuffix(text, ":")) {
				stacks[j], taken = append([]string{text}, stacks[j]...), true
			}
		}
		if taken {
			d.stack = i
		}
	}
	for j, l := range d.lanes {
		l.Heading = notation.Clean(strings.Join(stacks[j], " "))
		l.known = d.heading(l.Heading)
		if given, ok := d.given[key(l.Heading)]; ok && l.Heading != "" {
			d.seen[key(l.Heading)], l.Term = true, given.Term
		}
	}
}

// textsOver returns a row's text for each lane. A printed heading that spans several lanes goes to the last that holds figures.
func (d *draft) textsOver(row *grid.Row) []string {
	texts := make([]string, len(d.lanes))
	for _, c := range row.Cells {
		l := d.laneOf(c)
		if l == nil {
			continue
		}
		if d.sheet.Positioned && l.figures == 0 && l.index > 0 && texts[l.index-1] == "" && d.lanes[l.index-1].figures > 0 &&
			d.lanes[l.index-1].At.Overlap(cell.Span(c)) > 0 && d.heading(c.Text).Role == reading.Quantity {
			l = d.lanes[l.index-1]
		}
		if d.sheet.Positioned && l.index > 0 && texts[l.index-1] == "" && l.money == 0 && max(d.lanes[l.index-1].At.Left-int(c.Column), int(c.Column)-d.lanes[l.index-1].At.Left) < 2 {
			l = d.lanes[l.index-1] // It begins flush with that one.
		}
		if next := l.index + 1; d.sheet.Positioned && texts[l.index] != "" && next < len(d.lanes) && d.lanes[next].figures > 0 &&
			!slices.ContainsFunc(row.Cells, func(other grid.Cell) bool { return other != c && d.laneOf(other) == d.lanes[next] }) {
			l = d.lanes[next] // A heading that is set left falls short of figures that are set right.
		}
		texts[l.index] = strings.TrimSpace(texts[l.index] + " " + c.Text)
	}
	return texts
}

// share returns how many of a lane's filled cells pass a test, out of one.
func (l *lane) share(test func(string) bool) float64 {
	passed, filled := 0, 0
	for _, v := range l.values {
		if v != "" {
			if filled++; test(v) {
				passed++
			}
		}
	}
	return float64(passed) / float64(cmp.Or(filled, 1))
}

func (l *lane) isNumeric() bool {
	return l.share(func(v string) bool { return cell.IsFigure(grid.Cell{Text: v}) || notation.NoBid(v) || notation.Free(v) }) > 0.5 && l.share(plaintext.HasDigit) > 0
}

// follows reports whether rows that agree in the other lanes agree in this one.
func (l *lane) follows(others ...*lane) bool {
	seen := map[string]string{}
	for n, v := range l.values {
		k := rowKey(n, others)
		if before, ok := seen[k]; ok && before != v && v != "" {
			return false
		} else if v != "" {
			seen[k] = v
		}
	}
	return true
}

func rowKey(n int, lanes []*lane) (k string) {
	for _, l := range lanes {
		if l != nil {
			k += key(l.values[n]) + "\x00"
		}
	}
	return k
}
