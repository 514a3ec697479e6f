package extract

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

func untrusted(c grid.Cell, at offer.Place) error {
	switch {
	case c.Struck:
		return refuse(at, "%s is struck through; delete it, or remove the line through it", notation.Quote(c.Text))
	case c.Text == grid.Uncalculated:
		return refuse(at, "the formula was saved without its result; open the file in a spreadsheet program and save it again")
	case c.Kind == grid.Broken:
		return refuse(at, "the cell shows the error %s; correct it", c.Text)
	}
	return refuse(at, "%s is not a number; write it like 1250.50", notation.Quote(c.Text))
}

// parse reads a figure in the file's style. Only a currency that the figure itself names comes back.
func (f *file) parse(figure plaintext.Figure, at func() offer.Place) (notation.Amount, error) {
	a, err := figure.Amount(f.style)
	if err != nil {
		hinted := f.style
		hinted.Currencies = slices.DeleteFunc(slices.Clone(f.Currencies), func(c money.Currency) bool { return c == "" })
		if a, err = figure.Amount(hinted); err != nil {
			_, open := errors.AsType[*notation.AmbiguousError](err)
			return a, refusal{at: at(), message: err.Error(), whole: open}
		}
	}
	return a, nil
}

func (t *table) number(c grid.Cell, f plaintext.Figure) (*money.Decimal, error) {
	a, err := t.parse(f, func() offer.Place { return t.place(c) })
	return &a.Value, err
}

// amount reads a price. It is nil where the cell gives none, and the bid, if there is one, then keeps what the cell says.
func (t *table) amount(b *bid, c grid.Cell, column int) (*money.Decimal, error) {
	f, ok := cell.Parse(c)
	switch {
	case c.Text == "":
		return nil, nil
	case ok && c.Struck, c.Kind == grid.Broken, !ok && plaintext.HasDigit(c.Text) && len(strings.Fields(c.Text)) < 3 && !t.sheet.Positioned:
		return nil, untrusted(c, t.place(c))
	case ok && f.IsPercent():
		return nil, refuse(t.place(c), "%s is a percentage, not a price; write the amount", notation.Quote(c.Text))
	case !ok && notation.Free(c.Text):
		return &money.Decimal{}, nil
	case !ok:
		if b != nil && notation.NoBid(c.Text) {
			b.declined = b.declined || fold(c.Text) != ""
		} else if b != nil && t.sheet.Recognised && plaintext.HasDigit(c.Text) {
			b.slips++ // misread, which the totals will show if it matters
		} else if b != nil && t.mean(reading.AsValue, c.Text).Is != reading.IsPrice {
			t.remark(b, cmp.Or(t.text(reading.Description), t.text(reading.Item)), reading.Meaning{Is: reading.IsRemark}, c, t.listing)
		}
		return nil, nil
	}
	a, err := t.parse(f, func() offer.Place { return t.place(c) })
	if err != nil || b == nil {
		return &a.Value, err
	}
	if f.Marks != "" {
		b.mark(f.Marks, c.Text, t.sheet, t.place(c))
	}
	if f.Tail != "" && perOf(f.Tail) == nil {
		a.Value = scaled(a.Value, t.readTail(b, f, c))
	}
	b.seeCurrency(a, f, t.headings[column])
	if t.row.Hidden || t.sheet.Hidden || len(t.sheet.HiddenColumns) > 0 && t.sheet.Hides(int(c.Column)) {
		b.hide(t, a.Value)
	}
	return new(scaled(a.Value, t.headings[column].Scale)), nil
}

// readTail reads the words after a price, and returns the scale that they give it.
func (t *table) readTail(b *bid, f plaintext.Figure, c grid.Cell) (scale int64) {
	tail := strings.Trim(f.Tail, "()")
	m, fields := t.mean(reading.AsLabel, tail), strings.Fields(strings.TrimLeft(tail, "/"))
	quantity, _ := cell.Parse(t.cell(nil, reading.Quantity))
	switch unit := cmp.Or(t.text(reading.Unit), quantity.Tail, t.item.Unit); {
	case f.IsMeasure() && m.Is == "" && (m.Scale != 0 || m.Basis != ""):
		b.basis = cmp.Or(b.basis, m.Basis)
		return m.Scale
	case f.IsMeasure() && (len(fields) == 0 || abbreviates(fold(fields[len(fields)-1]), fold(unit)) || t.mean(reading.AsValue, tail).Is == reading.IsPrice):
	case (strings.HasPrefix(tail, "/") || len(fields) == 2 && f.IsMeasure()) && t.mean(reading.AsValue, tail).Is != reading.IsHarmless && t.mean(reading.AsValue, tail).Is != reading.IsExcluded:
		// A price for another unit may be any part of what it seems.
		b.unread.add(offer.Passage{Text: labelled(cmp.Or(t.text(reading.Description), t.text(reading.Item), "Price"), "… "+tail), At: t.place(c), Percent: &hundred})
	default:
		t.remark(b, "", reading.Meaning{Is: reading.IsRemark}, grid.Cell{Text: tail, Column: c.Column}, t.listing)
	}
	return 0
}

// abbreviates reports whether short is a word's first letter and some of its others, as "hr" is of "hours".
func abbreviates(short, word string) bool {
	if short == "" || word == "" || short[0] != word[0] {
		return false
	}
	for _, r := range word {
		short = strings.TrimPrefix(short, string(r))
	}
	return short == ""
}

func scaled(d money.Decimal, scale int64) money.Decimal {
	if scale == 0 {
		return d
	}
	return d.Mul(money.FromInt(scale))
}

// perOf reads the number of units in what follows a price, as in "per 12".
func perOf(tail string) *money.Decimal {
	fields := strings.Fields(strings.ReplaceAll(tail, "/", "/ "))
	if len(fields) != 2 {
		return nil
	}
	if n, err := strconv.ParseInt(strings.ReplaceAll(fields[1], ",", ""), 10, 64); err == nil && n > 0 {
		return new(money.FromInt(n))
	}
	return nil
}

func isAmbiguity(err error) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && r.whole
}

func isMark(c grid.Cell) bool { return strings.Trim(c.Text, cell.Marks) == "" }

func labelled(label, value string) string {
	if label = strings.TrimRight(notation.Clean(label), ": "); label == "" {
		return value
	}
	return label + ": " + value
}
