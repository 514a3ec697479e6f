package extract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// quote reads one supplier's offer.
func (f *file) quote(g grid.Grid) error {
	c := f.contract("")
	b := c.bid("", "")
	inTables := len(b.figures)
	for _, s := range f.statements() {
		if err := f.readStatement(b, s); err != nil {
			return err
		}
	}
	b.placeLoose(inTables, g)
	said := slices.Clone(b.unread.list)
	for _, p := range f.unseen(g, b) {
		b.unread.add(p)
	}
	for _, s := range g {
		if !s.Hidden && !f.isPlainName(s.Name, b) {
			b.unread.add(f.passage(s.Name, s.Part("its name"), b))
		}
	}
	b.leaveOutAfterTotal()
	f.settleAll(c, []*bid{b})
	if b.net == nil && !slices.ContainsFunc(b.lines, func(l offer.Line) bool { return l.Amount != nil || l.UnitPrice != nil || len(l.Tiers) > 0 }) {
		if len(said) > 0 && slices.ContainsFunc(g, func(s *grid.Sheet) bool { return s.Quoted }) {
			return onlyQuoted(said)
		}
		return nil
	}
	if b.base.lines == 0 && len(b.lines) > 0 {
		return refuse(b.lines[0].At, "it prices only options; keep the one that is offered, or list the items in the case")
	}
	f.holdAgainstTotal(b)
	for i := 0; i < len(b.lumps) && !b.confirmed && b.contradicted == nil; i++ {
		b.unread.add(offer.Passage{Text: b.lumps[i].text + " (no quantity was found, and no total shows that this is the whole amount)", At: b.lumps[i].at, Kind: offer.Unproven})
	}
	for _, r := range b.remarks {
		b.unread.add(f.passage(labelled(r.label, r.value), r.at, b))
	}
	if f.conclude("", b); f.Proof.Recognised && (!f.Proof.Proven || !b.confirmed || b.slips > 0) {
		b.unread.add(recognised(b.firstPlace()))
	}
	o, err := f.finish(b)
	f.Offer = &o
	return err
}

// isPlainName reports whether a sheet's name says no more than what kind of sheet it is, or whose, or in which file.
func (f *file) isPlainName(name string, b *bid) bool {
	m := f.mean(reading.AsLabel, name)
	own := slices.ContainsFunc(append([]string{b.name, f.File}, f.Suppliers...), func(known string) bool { return strings.Contains(fold(known), fold(name)) })
	return own || f.mean(reading.AsPassage, name).Is == reading.IsHarmless || f.mean(reading.AsHeading, name).Is != "" ||
		!m.Partly && (m.Is != "" || m.Part != reading.Part{})
}

// onlyQuoted refuses a mail that states no price of its own, and tells what it says in its place.
func onlyQuoted(said []offer.Passage) error {
	var quotes []string
	for _, p := range said[:min(len(said), 4)] {
		quotes = append(quotes, notation.Quote(p.Text))
	}
	return refuse(said[0].At, "the mail states no price of its own, and the earlier message that it quotes may be taken back: it says %s; ask for the offer in a mail of its own",
		strings.Join(quotes, ", "))
}

func recognised(at offer.Place) offer.Passage {
	return offer.Passage{Text: "The figures were recognised from a picture, and the file's own sums do not prove them.", At: at, Kind: offer.Unproven, Topic: "recognised text"}
}

// placeLoose puts the figures from outside the tables among the others, in the file's order.
func (b *bid) placeLoose(inTables int, g grid.Grid) {
	position := func(f *figure) [2]int { return [2]int{slices.Index(g, f.sheet), f.number} }
	for _, f := range b.figures[inTables:] {
		if b.firstLine != nil && slices.Compare(new(position(f))[:], new(position(b.firstLine))[:]) < 0 {
			f.after = 0
		}
	}
	slices.SortStableFunc(b.figures, func(x, y *figure) int { return slices.Compare(new(position(x))[:], new(position(y))[:]) })
	for i := len(b.figures) - 2; i >= 0; i-- {
		b.figures[i].after = min(b.figures[i].after, b.figures[i+1].after)
	}
}

// leaveOutAfterTotal sets apart the items that follow the only total, if that counts the items and the charges above it.
func (b *bid) leaveOutAfterTotal() {
	isTotal := func(f *figure) bool { return f.valued && f.Is.IsSum() && !f.Partly && f.after > 0 }
	i := len(b.figures) - 1
	for i >= 0 && !isTotal(b.figures[i]) {
		i--
	}
	if i < 0 || b.figures[i].after == len(b.lines) || b.figures[i].Is == reading.IsSubtotal || b.figures[i].table == 0 && len(b.itemised) < 2 {
		return
	}
	total, sum := b.figures[i], tally{}
	for j := range b.lines[:total.after] {
		sum = sum.plus(&b.lines[j])
	}
	if sum.is(total.value) || addends(slices.DeleteFunc(slices.Clone(b.figures[:i]), isTotal), sum.printed, total.value) != nil {
		b.setOutside(total.after, len(b.lines))
	}
}

// holdAgainstTotal deals with lines that the file's total does not bear out.
func (f *file) holdAgainstTotal(b *bid) {
	ends := slices.Sorted(maps.Keys(b.ends))
	switch total := b.contradicted; {
	case total != nil && b.leaveOutOptions():
	case total != nil:
		b.unread.add(offer.Passage{Text: fmt.Sprintf("%s, but the lines add up to %s", total.text, b.base.printed.Grouped()), At: total.at, Kind: offer.Standing})
		if b.sheet != nil && b.sheet.Positioned {
			b.lines, f.Proof.TotalsOnly = nil, true // A printed line is more often misread than a total miscounted.
		}
	case b.confirmed && b.slips > 0 && b.sheet.Positioned:
		for i := range b.lines {
			if l := &b.lines[i]; l.Amount != nil && extended(l) != nil && !near(*extended(l), *l.Amount, 1) {
				b.unread.add(offer.Passage{Text: fmt.Sprintf("%s: %s at %s is given as %s", l.Description, l.Quantity, l.UnitPrice, l.Amount), At: l.At})
				l.UnitPrice = nil
			}
		}
	case b.confirmed || len(ends) == 0:
		if b.tagged && b.withAlternates != nil && !b.confirmed {
			b.countAlternates()
		}
	case len(ends) > 1 && !f.ListsItems:
		b.unread.add(offer.Passage{Text: "Several tables each end in a total, and none adds them up. They were added, but they may be choices.", At: b.lines[ends[0]].At, Kind: offer.Unproven})
	}
}

// leaveOutOptions finds the run of lines without which the rest add up to the total.
func (b *bid) leaveOutOptions() bool {
	const most = 300
	var runs [][2]int
	for from := 0; from < len(b.lines) && len(b.lines) <= most; from++ {
		var run tally
		for to := from; to < len(b.lines) && b.lines[to].Alternate == ""; to++ {
			if run = run.plus(&b.lines[to]); run.printed.Sign() != 0 && worth(&b.lines[from]) != nil && b.base.join(run, -1).is(*b.net) {
				runs = append(runs, [2]int{from, to + 1})
			}
		}
	}
	if len(runs) != 1 {
		return false
	}
	b.setOutside(runs[0][0], runs[0][1])
	b.proof.Slips--
	b.proof.Totals++
	return true
}

// setOutside keeps lines out of the price, since the total leaves them out, and asks about them.
func (b *bid) setOutside(from, to int) {
	for i := from; i < to; i++ {
		if l := &b.lines[i]; l.Alternate == "" {
			l.Alternate = "Not in the total"
			b.unread.add(offer.Passage{Text: fmt.Sprintf("%s: %s (not in the total)", cmp.Or(l.Description, l.Item), cmp.Or(worth(l), l.UnitPrice, &money.Decimal{})), At: l.At})
		}
	}
}
