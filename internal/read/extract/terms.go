package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A rowTerm is a term's value on one of a bid's rows.
type rowTerm struct {
	offer.Term
	lot   string
	worth *money.Decimal
}

var chargeTerms = map[reading.Kind]string{reading.IsTax: offer.TaxRate, reading.IsFreight: offer.Freight, reading.IsDiscount: offer.DiscountPercent}

// nameOf returns the name under which notation reads the value of a label that names a term.
func nameOf(label string, m reading.Meaning) string {
	if _, known := notation.TermName(label); known && m.Name == "" {
		return label
	}
	if m.Is.IsCharge() && m.Is != reading.IsFreight && m.Name == "" && !strings.Contains(label, "%") {
		return string(m.Is)
	}
	return cmp.Or(m.Name, chargeTerms[m.Is])
}

func (b *bid) put(name string, term offer.Term) {
	if b.stated.Terms == nil {
		b.stated.Terms = map[string]offer.Term{}
	}
	b.stated.Terms[name] = term
}

func (f *file) hinted(b *bid, exact bool) notation.Style {
	style := f.style
	style.Currencies = slices.DeleteFunc(slices.Concat([]money.Currency{b.named, b.own}, f.Currencies), func(c money.Currency) bool { return c == "" })
	if exact {
		style.Mark = notation.Point
	}
	return style
}

// state records a term of the whole bid. What cannot be recorded, or says more than its figure, is asked about.
func (f *file) state(b *bid, name, label string, c grid.Cell, at offer.Place) {
	value := notation.Clean(c.Text)
	if m := f.Mean(reading.AsLabel, value); (m.Is != "" && !m.Partly && m.Is != reading.IsFreight || m.Currency != "" && f.Mean(reading.AsLabel, label).Is.IsCharge()) && !plaintext.HasDigit(value) && f.Mean(reading.AsValue, value).Is == "" {
		b.unread.add(f.passage(labelled(label, value), at, b)) // one heading beside another
		return
	}
	err := f.hinted(b, c.Kind == grid.Number).Set(&b.stated, name, value, at)
	delete(b.stated.Terms, notation.TaxAmount)
	delete(b.stated.Terms, "tax_id")
	canonical, known := notation.TermName(name)
	_, answer := notation.Bool(value)
	if err != nil || known && canonical != notation.CurrencyName && !answer && !notation.IsNumber(value) && !f.isPlainValue(value) {
		b.unread.add(f.passage(labelled(label, value), at, b))
	}
}

func (f *file) isPlainValue(value string) bool {
	_, err := f.style.Date(value)
	return err == nil || notation.Free(value) || f.Mean(reading.AsValue, value).Is == reading.IsTerm || f.Mean(reading.AsValue, value).Is == reading.IsHarmless
}

// isRate reports whether a label says that its figure is a percentage.
func isRate(label string) bool {
	name, _, _ := notation.Style{}.Term(label, "1", "")
	return strings.Contains(label, "%") && !plaintext.HasDigit(label) || name == offer.DiscountPercent || name == offer.TaxRate
}

// remarkInColumn reads a cell that is no part of a line: a term, or something said of the bid.
func (t *table) remarkInColumn(b *bid, i int, line *offer.Line) {
	column, m, c := t.Columns[i], t.headings[i], t.cells[i]
	switch column.Role {
	case reading.Status:
		m.Is = reading.IsStatus
	case reading.Responsive:
		m.Is = reading.IsResponsive
	case reading.Remarks:
		m.Is = reading.IsRemark
	case reading.Discount:
		m = reading.Meaning{}
	case reading.Term:
		if column.Term != "" || m.Is != reading.IsTerm && !m.Is.IsCharge() {
			m = reading.Meaning{Is: reading.IsTerm, Name: cmp.Or(column.Term, column.Heading)}
		}
	}
	if t.Tabulation && line != nil && (m.Is == "" || m.Is == reading.IsDate) && plaintext.HasDigit(c.Text) {
		b.split(column.Heading, c.Text)
	}
	if m.Is != reading.IsTerm && (!m.Is.IsCharge() || m.Partly) || line == nil {
		t.remark(b, cmp.Or(column.Heading, "column "+column.At.String()), m, c, line == nil || m.Is == reading.IsStatus || m.Is == reading.IsResponsive || m.Is == reading.IsFault)
		return
	}
	name := nameOf(column.Heading, m)
	if canonical, _ := notation.TermName(name); canonical == notation.ValidUntilName || canonical == notation.SubmittedName || canonical == notation.CurrencyName {
		t.state(b, name, column.Heading, c, t.place(c))
		return
	}
	name, term, err := t.hinted(b, c.Kind == grid.Number).Term(name, c.Text, t.place(c))
	if err != nil || term.Text != "" || !cell.IsFigure(c) && term.Number != nil && !t.isPlainValue(c.Text) {
		b.unread.add(t.passage(labelled(column.Heading, c.Text), t.place(c), b))
	}
	if b.byRow == nil {
		b.byRow = map[string][]rowTerm{}
	}
	switch name {
	case offer.TaxRate:
		line.TaxRate = term.Number
	case offer.DeliveryDays:
		line.DeliveryDays = term.Number
	case offer.WarrantyMonths:
		line.WarrantyMonths = term.Number
	}
	if err == nil && line.Alternate == "" {
		b.byRow[name] = append(b.byRow[name], rowTerm{term, line.Lot, worth(line)})
	}
}

// combineTerms makes one term of those that stand on each row.
func (f *file) combineTerms(b *bid) {
	for _, name := range slices.Sorted(maps.Keys(b.byRow)) {
		rows := b.byRow[name]
		term := rows[0].Term
		same := !slices.ContainsFunc(rows, func(r rowTerm) bool { return !sameTerm(r.Term, term) })
		_, stated := b.stated.Terms[name]
		switch {
		case name == notation.TaxAmount || stated && (name == offer.TaxRate || name == offer.Freight):
			continue
		case slices.ContainsFunc(rows, func(r rowTerm) bool { return r.Number == nil }):
			if !same {
				term = offer.Term{Text: "differs from row to row", At: term.At}
			}
		case name == offer.Freight:
			f.combineFreight(b, rows, same)
			continue
		case same:
		case name == offer.TaxRate:
			term = meanRate(rows)
		case name == offer.DeliveryDays:
			term = slices.MaxFunc(rows, byNumber).Term
		case name == offer.WarrantyMonths || name == offer.ValidityDays:
			term = slices.MinFunc(rows, byNumber).Term
		default:
			term = offer.Term{Text: "differs from row to row", At: term.At}
		}
		if err := notation.Put(&b.stated, name, term); err != nil {
			b.apart("", err.Error(), term.At)
		}
	}
}

func byNumber(a, b rowTerm) int { return a.Number.Cmp(*b.Number) }

func sameTerm(a, b offer.Term) bool {
	return a.Text == b.Text && (a.Number == nil) == (b.Number == nil) && (a.Number == nil || a.Number.Equal(*b.Number)) &&
		(a.Bool == nil) == (b.Bool == nil) && (a.Bool == nil || *a.Bool == *b.Bool)
}

// meanRate is the one rate that gives the same tax as each line's own.
func meanRate(rows []rowTerm) offer.Term {
	var net, tax money.Decimal
	for _, r := range rows {
		if r.worth == nil {
			return offer.Term{Text: "differs from row to row", At: r.At}
		}
		net, tax = net.Add(*r.worth), tax.Add(r.worth.Mul(*r.Number).Mul(cent))
	}
	return offer.Term{Number: rateOf(tax, net, nil), At: rows[0].At}
}

// rateOf returns the shortest percentage that gives an amount from its base, to the cent. The file's own goes first.
func rateOf(amount, base money.Decimal, shown *money.Decimal) *money.Decimal {
	const finest = 12
	if base.Sign() == 0 {
		return &money.Decimal{}
	}
	if shown != nil && near(base.Mul(*shown).Mul(cent), amount, 0) {
		return shown
	}
	for places := 0; ; places++ {
		if rate := quotient(amount.Mul(hundred), base, places); places == finest || base.Mul(rate).Mul(cent).Round(2).Equal(amount.Round(2)) {
			return &rate
		}
	}
}

// combineFreight counts freight once if each row repeats it, once for each lot if each lot does, and otherwise adds it up.
func (f *file) combineFreight(b *bid, rows []rowTerm, same bool) {
	byLot, sum := map[string]offer.Figure{}, money.Decimal{}
	lots := true
	for _, r := range rows {
		before, seen := byLot[r.lot]
		lots = lots && r.lot != "" && (!seen || before.Value.Equal(*r.Number))
		byLot[r.lot], sum = offer.Figure{Value: *r.Number, At: r.At}, sum.Add(*r.Number)
	}
	term := rows[0].Term
	switch {
	case lots && len(byLot) > 1 && !same:
		b.stated.FreightByLot = byLot
		return
	case !same:
		term.Number = &sum
	case len(rows) > 1 && term.Number.Sign() != 0:
		b.note(term.At, "The freight is the same on every row, so it was counted once.")
	}
	b.put(offer.Freight, term)
}
