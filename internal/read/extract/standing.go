package extract

import (
	"cmp"
	"fmt"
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

// A remark is what a column or a row says of one bid, where that is no price and no term.
type remark struct {
	label string
	reading.Meaning
	value  string
	number *money.Decimal
	// beside is the unit price, or else the amount, of the line in whose row it stands.
	beside *money.Decimal
	at     offer.Place
	table  int
	// fine is set where the value is known to be in order.
	fine bool
	// open is set for an amount among the prices, with no total to show whether it counts.
	open bool
}

// A mark is a footnote's sign on a bid's name or figure.
type mark struct {
	sign, on string
	sheet    *grid.Sheet
	at       offer.Place
}

// A legend says what a mark means.
type legend struct {
	words string
	sheet *grid.Sheet
	at    offer.Place
}

func (b *bid) mark(signs, on string, s *grid.Sheet, at offer.Place) {
	for _, sign := range splitSigns(signs) {
		if !slices.ContainsFunc(b.marks, func(m mark) bool { return m.sign == sign && m.sheet == s }) {
			b.marks = append(b.marks, mark{sign, notation.Clean(on), s, at})
		}
	}
}

// splitSigns parts "**^" into "**" and "^".
func splitSigns(signs string) (all []string) {
	for _, r := range strings.ReplaceAll(signs, " ", "") {
		if n := len(all) - 1; n >= 0 && strings.HasPrefix(all[n], string(r)) {
			all[n] += string(r)
		} else {
			all = append(all, string(r))
		}
	}
	return all
}

// remark reads a cell that says something of a bid. With whole it is about all of the bid, and not one of its items.
func (t *table) remark(b *bid, label string, m reading.Meaning, c grid.Cell, whole bool) {
	value := notation.Clean(c.Text)
	if n := len(b.remarks); n > 0 && slices.ContainsFunc(b.remarks[max(0, n-24):], func(r remark) bool { return r.value == value && r.label == label }) {
		return
	}
	if m.Is == reading.IsTerm || m.Is.IsCharge() && !m.Partly {
		t.state(b, nameOf(label, m), label, c, t.place(c))
		return
	}
	r := remark{label: label, Meaning: m, value: value, at: t.place(c), table: t.id}
	if f, ok := cell.Parse(c); ok && f.Tail == "" {
		r.number, _ = t.number(c, f)
	}
	if _, err := t.style.Date(value); !t.Tabulation && m.Is == reading.IsDate && err == nil || !t.Tabulation && m.Is == reading.IsContract {
		return
	}
	t.say(b, r, whole)
}

func (f *file) say(b *bid, r remark, whole bool) {
	const mostRemarks = 400
	verdict := f.mean(reading.AsValue, r.value)
	yes, answer := notation.Bool(r.value)
	judging := r.Is == reading.IsStatus || r.Is == reading.IsRemark || r.Is == reading.IsRank || r.label == ""
	if whole && f.Tabulation && (verdict.Name == string(reading.IsWinner) || answer && yes && r.Is == reading.IsDerived && !r.Partly) {
		b.favoured = &r
	}
	switch {
	case r.Is == reading.IsHarmless && !plaintext.IsSentence(r.value), r.Is == reading.IsDerived && !r.Partly, strings.Trim(r.value, "-–—._/ ") == "" && judging:
		return
	case r.label == "" && slices.Contains([]reading.Kind{reading.IsHarmless, reading.IsRank}, f.mean(reading.AsName, r.value).Is) && r.number == nil:
		return
	case whole && (answer && (r.Is == reading.IsResponsive && !yes || r.Is == reading.IsFault && yes) || verdict.Is == reading.IsExcluded && !verdict.Partly && (judging || r.Is == reading.IsResponsive)):
		b.exclude(labelled(r.label, r.value), r.at)
		return
	case answer && (r.Is == reading.IsResponsive || r.Is == reading.IsFault || r.Is == reading.IsCheck && yes), verdict.Is == reading.IsHarmless && r.Is != reading.IsFault:
		if r.fine = true; !f.Tabulation {
			return
		}
	case r.Is == reading.IsRemark && notation.NoBid(r.value) && len(r.value) < 4:
		return
	}
	if len(b.remarks) < mostRemarks {
		b.remarks = append(b.remarks, r)
	}
}

// isBidder reports whether there is positive evidence that a name is a bidder's.
func (f *file) isBidder(name string) bool {
	m := f.mean(reading.AsName, name)
	return m.Is == reading.IsFirm && !plaintext.IsSentence(name) || f.isEntry(name) ||
		m.Is == "" && len(strings.Fields(name)) <= 2 && f.mean(reading.AsValue, name).Is == "" && f.mean(reading.AsPassage, name).Is == "" && f.mean(reading.AsLabel, name).Part == reading.Part{}
}

// judge asks about whatever sets a bid apart, and makes the contract's offers.
func (f *file) judge(c *contract, t *offer.Tabulation) error {
	f.compareRemarks(c)
	c.doubtPassedOver()
	f.doubtHighest(c)
	c.doubtNamedAmounts()
	f.doubtSecondPrices(c)
	if f.falling {
		f.doubtOrder(c)
	}
	f.doubtNames(c)
	f.doubtScope(c)
	c.doubtCommon()
	if f.Proof.Recognised && slices.ContainsFunc(c.bids, func(b *bid) bool { return !b.confirmed || len(b.lines) == 0 }) && len(c.bids) > 0 {
		c.unread.add(recognised(c.bids[0].at))
	}
	for _, b := range c.bids {
		f.followMarks(b)
		if len(b.lines) == 0 && !b.listed && !f.Proof.TotalsOnly && slices.ContainsFunc(c.bids, func(other *bid) bool { return len(other.itemised) > 0 }) && len(b.figures) > 0 {
			c.unread.add(offer.Passage{Text: b.name + " has figures that stand apart from the items, as when a wide sheet is printed across pages.", At: b.at, Kind: offer.Unproven})
		}
		if len(b.lines) > 0 && !b.isPriced() {
			for i := range b.lines {
				b.lines[i].UnitPrice, b.lines[i].Amount = nil, nil // a column of zeros is no bid
			}
			delete(b.stated.Terms, offer.Price)
		}
		o, err := f.finish(b)
		if err != nil {
			return err
		}
		// With one contract, all that sets a bid apart is one question.
		for i := 0; i < len(o.Unread) && len(f.contracts) == 1; i++ {
			if o.Unread[i].Kind == offer.Standing {
				o.Unread[i].Topic = ""
			}
		}
		t.Offers = append(t.Offers, o)
	}
	t.Unread = c.unread.all()
	return nil
}

// doubtCommon asks about what the tables of its bids hold besides them.
func (c *contract) doubtCommon() {
	stands := func(table int) bool {
		return slices.ContainsFunc(c.bids, func(b *bid) bool { return slices.Contains(b.tables, table) })
	}
	for _, table := range slices.Sorted(maps.Keys(c.beside)) {
		for i := 0; i < len(c.beside[table].list) && stands(table); i++ {
			c.unread.add(c.beside[table].list[i])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.common)) {
		if l := c.common[key]; l.rows > 0 && stands(l.table) {
			c.unread.add(offer.Passage{Text: l.Text + " (a column of figures like the bids', which was not read as one)", At: l.At, Kind: offer.Standing})
		} else if l.weighs && stands(l.table) && !slices.ContainsFunc(c.bids, func(b *bid) bool { return b.confirmed }) {
			c.unread.add(offer.Passage{Text: l.Text + " (a column that was not used, and no total shows that it should not be)", At: l.At, Kind: offer.Standing})
		}
	}
}

// doubtPassedOver sets apart each bid that is lower than all those which the file calls the winner.
func (c *contract) doubtPassedOver() {
	favoured := slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return b.favoured == nil })
	if len(favoured) == 0 {
		return
	}
	winner := slices.MinFunc(favoured, byTotal)
	c.doubtBelow(winner, *winner.favoured)
}

func (c *contract) doubtBelow(winner *bid, r remark) {
	for _, b := range c.bids {
		if b.total().Cmp(winner.total()) < 0 {
			b.apart("", winner.name+", "+labelled(r.label, r.value), r.at)
		}
	}
}

// doubtLate sets apart the bids that came after a date which the file gives, if others came by then: it may be the deadline.
func (c *contract) doubtLate(when offer.When, words string, at offer.Place) {
	late := func(b *bid) bool { return b.stated.Submitted.When.Date().Compare(when.Date()) > 0 }
	dated := slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return b.stated.Submitted == nil })
	if after := slices.DeleteFunc(slices.Clone(dated), func(b *bid) bool { return !late(b) }); len(after) < len(dated) {
		for _, b := range after {
			b.apart("", fmt.Sprintf("%s, and this bid came on %s", words, b.stated.Submitted.When.Date()), at)
		}
	}
}

// followMarks gives a bid what its marks mean, on their own sheet first.
func (f *file) followMarks(b *bid) {
	for _, m := range b.marks {
		all := f.legends[m.sign]
		if own := slices.DeleteFunc(slices.Clone(all), func(l legend) bool { return l.sheet != m.sheet }); len(own) > 0 {
			all = own
		}
		if len(all) == 0 {
			b.apart("", m.on+" (no legend says what the mark means)", m.at)
		}
		for _, l := range all {
			words := m.sign + " " + l.words
			switch verdict := f.mean(reading.AsValue, l.words); {
			case verdict.Is == reading.IsHarmless:
				b.note(l.at, words)
			case verdict.Is == reading.IsExcluded && !verdict.Partly && !slices.ContainsFunc(all, func(other legend) bool { return other.words != l.words }):
				b.exclude(l.words, l.at)
			default:
				p := f.passage(words, l.at, b)
				p.Kind, p.Topic = offer.Standing, "the mark "+notation.Quote(words)
				b.unread.add(p)
			}
		}
	}
}

// doubtNames asks whether a name is a bidder's, where nothing says so.
func (f *file) doubtNames(c *contract) {
	firms := 0
	for _, b := range c.bids {
		if f.mean(reading.AsName, b.name).Is == reading.IsFirm || f.isEntry(b.name) {
			firms++
		}
	}
	for _, b := range c.bids {
		m := f.mean(reading.AsName, b.name)
		b.named = cmp.Or(b.named, m.Currency)
		switch {
		case f.isEntry(b.name) || f.by == reading.Person:
		case m.Partly:
			b.apart("the name "+notation.Quote(b.name), b.name, b.at)
		case m.Is == reading.IsFirm || m.Is == reading.IsRank || b.listed && (b.printed != nil || b.ranked) || (b.listed || b.labelled) && (firms < 2 || firms*2 <= len(c.bids)):
		default:
			b.apart("the name "+notation.Quote(b.name), b.name+" (nothing shows that this is a bidder, and not an estimate or a comparison)", b.at)
		}
	}
}
