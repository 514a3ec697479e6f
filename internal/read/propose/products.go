package propose

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A figure is a number in a row, roughly.
type figure struct {
	at    reading.Span
	value float64
	// money is set where it has a currency or cents, and percent where it is a rate.
	money, percent bool
	cell           grid.Cell
}

func figuresOf(row *grid.Row, mark notation.Mark) (all []figure) {
	for _, c := range row.Cells {
		if f, ok := cell.Parse(c); ok && f.IsMeasure() {
			all = append(all, figure{cell.Span(c), f.Float(mark), f.LooksLikeMoney(), f.IsPercent(), c})
		}
	}
	return all
}

func (p *proposer) figures(row *grid.Row) []figure { return figuresOf(row, p.mark) }

// near allows for a unit price that is printed rounded. A lump sum's quantity may stand in brackets, as if it were negative.
func near(quantity, price, amount float64) bool {
	quantity, price, amount = math.Abs(quantity), math.Abs(price), math.Abs(amount)
	return amount != 0 && math.Abs(quantity*price-amount) <= 0.011+min(0.005*quantity, 0.002*amount)
}

// A triple holds the indexes of a quantity, a unit price and their amount. Its quantity is onItemRow where that stands in the row above.
type triple struct{ quantity, price, amount int }

const onItemRow = -1

// products returns each way in which three figures of a row multiply out, also after a discount. An amount stands to the right
// of its factors and near its unit price. A quantity is near it too, or among the row's first figures.
func products(f []figure) (all []triple) {
	const nearby, first = 5, 8
	for a := range f {
		for u := max(0, a-nearby); u < a; u++ {
			for q := 0; q < a; q++ {
				if q == first {
					q = max(q, u-nearby)
				}
				if q != u && !f[q].percent && !f[u].percent && !f[a].percent && multiply(f, triple{q, u, a}) {
					all = append(all, triple{q, u, a})
				}
			}
		}
	}
	return all
}

func multiply(f []figure, t triple) bool {
	q, u, a := f[t.quantity].value, f[t.price].value, f[t.amount].value
	if near(q, u, a) {
		return true
	}
	for _, rate := range f[min(t.quantity, t.price)+1 : t.amount] {
		if rate.percent && near(q, u*(1-rate.value/100), a) {
			return true
		}
	}
	return false
}

// multiplies reports whether a row has a product of amounts, with a quantity of its own or from its item's row. One times a figure
// counts only with ones.
func (d *draft) multiplies(i int, ones bool) bool {
	row := &d.sheet.Rows[i]
	f := d.figures(row)
	if len(f) == len(row.Cells) && len(f) < 3 && !d.Tabulation {
		return false
	}
	return slices.ContainsFunc(products(f), func(t triple) bool {
		return (f[t.price].money || f[t.amount].money || d.Tabulation && len(f) < len(row.Cells)) && (ones && f[t.price].money || math.Abs(f[t.quantity].value) != 1)
	}) || d.Tabulation && d.underItem(i, f) > 0
}

// underItem returns the index of an amount that is the figure before it times one in the nearest row above that has no such pair.
func (d *draft) underItem(i int, f []figure) int {
	const bidders = 30
	pair := func(f []figure) int {
		for a := len(f) - 1; a > 0; a-- {
			if f[a].money && f[a-1].money {
				return a
			}
		}
		return 0
	}
	a := pair(f)
	for above, texts := i-1, 0; a > 0 && above >= max(0, i-bidders) && texts < 2; above-- {
		if row := &d.sheet.Rows[above]; pair(d.figures(row)) == 0 {
			texts++
			for _, c := range row.Cells {
				if slices.ContainsFunc(plaintext.Within(c.Text), func(q plaintext.Figure) bool { return near(q.Float(d.mark), f[a-1].value, f[a].value) }) {
					return a
				}
			}
		}
	}
	return 0
}

// A score counts the rows on which three lanes multiply out, and those of them whose quantity is not one.
type score struct{ held, telling int }

// findProducts keeps the triples of lanes that multiply out on most rows, best first, no two with a price or an amount in common.
func (d *draft) findProducts() {
	scores := map[triple]score{}
	for _, i := range d.sample {
		f := slices.DeleteFunc(d.figures(&d.sheet.Rows[i]), func(f figure) bool { return d.laneOf(f.cell) == nil })
		found := products(f)
		if len(found) == 0 && d.Tabulation {
			if a := d.underItem(i, f); a > 0 {
				found = []triple{{onItemRow, a - 1, a}}
			}
		}
		for _, t := range found {
			lanes := triple{onItemRow, d.laneOf(f[t.price].cell).index, d.laneOf(f[t.amount].cell).index}
			if t.quantity != onItemRow {
				lanes.quantity = d.laneOf(f[t.quantity].cell).index
			}
			s := scores[lanes]
			if s.held++; math.Abs(f[t.price].value) != math.Abs(f[t.amount].value) && (t.quantity == onItemRow || f[t.quantity].value != f[t.amount].value) {
				s.telling++
			}
			scores[lanes] = s
		}
	}
	candidates := slices.SortedFunc(maps.Keys(scores), func(a, b triple) int {
		return cmp.Or(scores[b].held-scores[a].held, d.likeness(b)-d.likeness(a), a.amount-a.price-b.amount+b.price, a.amount-b.amount, b.quantity-a.quantity)
	})
	priced, counted := map[int]bool{}, map[int]bool{}
	for _, t := range candidates {
		s, rows := scores[t], min(d.lanes[t.price].figures, d.lanes[t.amount].figures)
		switch {
		case s.held*2 < rows, s.telling == 0 && (d.likeness(t) <= 0 || d.Tabulation && d.mean(reading.AsName, d.lanes[t.amount].Heading).Is == reading.IsFirm || d.Tabulation && d.lanes[t.price].money == 0 && !d.lanes[t.price].known.IsMoney()), d.likeness(t) < -2:
		case priced[t.price] || priced[t.amount] || priced[t.quantity] || counted[t.price] || counted[t.amount]:
		default:
			priced[t.price], priced[t.amount], counted[t.quantity] = true, true, true
			d.triples = append(d.triples, t)
		}
	}
	slices.SortFunc(d.triples, func(a, b triple) int { return a.amount - b.amount })
}

// likeness says how well the headings and the look of the figures bear a triple out.
func (d *draft) likeness(t triple) (n int) {
	price, amount := d.lanes[t.price], d.lanes[t.amount]
	for _, l := range []*lane{price, amount} {
		switch {
		case l.known.IsMoney():
			n += 2
		case l.known.Role != "" && l.known.Role != reading.Unit, l.known.Role == "" && d.mean(reading.AsLabel, l.Heading).Is == reading.IsTax:
			n -= 8
		case l.money*2 > l.figures:
			n++
		}
	}
	if t.quantity != onItemRow {
		switch q := d.lanes[t.quantity]; {
		case q.known.Role == reading.Quantity:
			n += 2
		case q.known.Role != "" && q.known.Role != reading.Unit && q.Heading != "#", d.mean(reading.AsLabel, q.Heading).Is == reading.IsRank:
			n -= 8
		case q.money*2 > q.figures:
			n--
		}
	}
	return n
}

// decimalMark returns the mark under which more rows multiply out, or else the one that more figures show. It is settled only in the first case.
func decimalMark(g grid.Grid) (mark notation.Mark, settled bool) {
	const rows, cells = 300, 60
	var multiplied, shown, seen int
	for _, s := range g {
		for i := 0; i < len(s.Rows) && seen < rows; i++ {
			row := &grid.Row{Cells: s.Rows[i].Cells[:min(len(s.Rows[i].Cells), cells)]}
			point, comma := figuresOf(row, notation.Point), figuresOf(row, notation.Comma)
			if len(point) > 0 {
				seen++
			}
			if !slices.Equal(point, comma) {
				multiplied += cmp.Compare(min(len(products(point)), 1), min(len(products(comma)), 1))
			}
			for _, f := range point {
				var survey notation.Survey
				if survey.See(f.cell.Text); f.cell.Kind != grid.Number && survey.Style().Mark != 0 {
					shown += int(survey.Style().Mark) - int(notation.Point+notation.Comma)/2
				}
			}
		}
	}
	if cmp.Or(multiplied, shown) < 0 {
		return notation.Comma, multiplied != 0
	}
	return notation.Point, multiplied != 0
}
