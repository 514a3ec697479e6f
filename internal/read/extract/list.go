package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// isAddend reports whether a listed bid's cell is an amount that its total might count.
func (t *table) isAddend(i int) bool {
	f, ok := cell.Parse(t.cells[i])
	role, m := t.Columns[i].Role, t.headings[i]
	return ok && f.Tail == "" && (role == "" && (m.Is == "" || m.Is == reading.IsFee) && !f.IsPercent() || role == reading.Term && t.Columns[i].Term == "" && m.Is.IsCharge() && m.Name == "")
}

// readWholeBid reads a row of a list of bids.
func (t *table) readWholeBid() error {
	c := t.cell(nil, reading.Supplier)
	name, marks := cell.Unmark(notation.Clean(c.Text))
	t.last, t.lastNumber = nil, t.row.Number
	switch {
	case name == "" && t.mean(reading.AsLabel, t.row.Cells[0].Text).Is != "":
		t.loose = append(t.loose, looseRow{sheet: t.sheet, row: t.row, contract: t.contract})
		return nil
	case name == "":
		return refuse(t.sheet.Place(t.row, t.Columns[t.shared[reading.Supplier]].At.Left), "the row has a price but no supplier; fill it in")
	case c.Struck || c.Kind == grid.Broken:
		return untrusted(c, t.place(c))
	}
	b, err := t.contract.list(cmp.Or(t.mean(reading.AsName, name).Name, name), t.place(c))
	if err != nil {
		return err
	}
	b.enter(t)
	if title := t.text(reading.Title); title != "" && !t.has(reading.Case) {
		if t.contract.title = cmp.Or(t.contract.title, title); fold(title) != fold(t.contract.title) {
			t.contract.unread.add(offer.Passage{Text: fmt.Sprintf("%s and %s were taken for one contract.", notation.Quote(t.contract.title), notation.Quote(title)), At: b.at, Kind: offer.Standing})
		}
	}
	b.mark(marks, c.Text, t.sheet, b.at)
	if t.mean(reading.AsName, name).Is == reading.IsExcluded {
		b.exclude(name, b.at)
	}
	revised := slices.ContainsFunc(t.groups[0].others, func(i int) bool { return t.Columns[i].Role == reading.RevisedPrice && isPrice(t.cells[i]) })
	for _, i := range t.groups[0].others {
		f := figure{label: t.Columns[i].Heading, Meaning: t.headings[i], listed: true}
		switch role := t.Columns[i].Role; {
		case role == reading.Price && revised && f.Alternate == "", role == reading.RevisedPrice && !revised:
			if c := t.cells[i]; !cell.IsFigure(c) && !notation.NoBid(c.Text) {
				t.remark(b, t.Columns[i].Heading, reading.Meaning{Is: reading.IsRemark}, c, true)
			}
			continue
		case !role.IsMoney() && !t.isAddend(i):
			continue
		case role.IsMoney() && (!f.Is.IsSum() && f.Part == reading.Part{} || role == reading.RevisedPrice):
			f.Is = reading.IsPrice
		}
		if f.Partly = f.Partly && !t.Columns[i].Role.IsMoney(); t.cells[i].Text != "" || f.Alternate != "" {
			if err := t.addFigure(b, f, i); err != nil {
				return err
			}
		}
	}
	t.keepIgnored(b)
	t.last = []*bid{b}
	t.supplier, t.listed = name, b
	t.readShared(true)
	return t.readOthers(b, t.groups[0], nil)
}

// readCard reads one bidder's card, and returns the rows without its cells.
func (f *file) readCard(s *grid.Sheet, rows []grid.Row, card reading.Card) ([]grid.Row, error) {
	b, err := f.contract(card.Contract).list(card.Bidder, "")
	if err != nil {
		return nil, err
	}
	rows, b.sheet, b.table, b.tables = slices.Clone(rows), s, -1, []int{-1}
	var lines []statement
	for i := range rows {
		row := &rows[i]
		if row.Number < card.From || row.Number > card.To {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(row.Cells), func(c grid.Cell) bool { return cell.Span(c).Overlap(card.At) <= 0 })
		row.Cells = slices.DeleteFunc(slices.Clone(row.Cells), func(c grid.Cell) bool { return cell.Span(c).Overlap(card.At) > 0 })
		if len(own) > 0 {
			lines = append(lines, statement{value: grid.Cell{Text: cell.Text(own)}, at: s.Place(row, int(own[0].Column))})
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("the reading's card for %s holds nothing; correct its rows", notation.Quote(card.Bidder))
	}
	total := lines[len(lines)-1]
	label, value, ok := cell.Trailing(" " + total.value.Text)
	if !ok {
		if value, ok = cell.Parse(total.value); !ok {
			return nil, untrusted(total.value, total.at)
		}
	}
	a, err := f.parse(value, func() offer.Place { return total.at })
	b.at = lines[0].at
	b.seeCurrency(a, value, reading.Meaning{})
	b.mark(value.Marks, total.value.Text, s, total.at)
	b.addLoose(figure{label: label, Meaning: reading.Meaning{Is: reading.IsPrice}, value: a.Value, valued: true, text: total.value.Text, at: total.at})
	// Whatever stands between the name and the last line of an address is part of that address.
	address := len(lines) - 1
	for address > 0 && f.mean(reading.AsName, lines[address].value.Text).Is != reading.IsHarmless {
		address--
	}
	for i, line := range lines[:len(lines)-1] {
		bare, marks := cell.Unmark(line.value.Text)
		b.mark(marks, line.value.Text, s, line.at)
		if m := f.mean(reading.AsName, bare); m.Is != reading.IsRank && !strings.Contains(fold(card.Bidder), fold(m.Name)) && (i > address || f.mean(reading.AsValue, bare).Is == reading.IsExcluded) {
			f.say(b, remark{value: bare, at: line.at, table: -1}, true)
		}
	}
	return slices.DeleteFunc(rows, func(r grid.Row) bool { return len(r.Cells) == 0 }), err
}

// joinLists matches each listed bid with the same bidder's items, or with its row in an earlier list. Any other is a further bidder.
func (f *file) joinLists(c *contract) error {
	itemised := slices.Clone(c.bids)
	taken := map[*bid]int{}
	var strangers []*bid
	for _, l := range c.listed {
		b := f.match(l, slices.Concat(itemised, strangers), taken)
		switch {
		case b == nil && l.illegible != nil:
			return l.illegible
		case b == nil:
			if title := f.titles[l.table]; len(strangers) > 0 && title.Text != "" && fold(title.Text) != fold(f.titles[strangers[0].table].Text) && l.sheet == strangers[0].sheet {
				c.unread.add(offer.Passage{Text: title.Text + " (the bidders under this were taken for bids like the others)", At: title.At, Kind: offer.Standing})
			}
			strangers, taken[l] = append(strangers, l), l.table
			continue
		case slices.Contains(strangers, b) && !b.comesTo(l.total()) && l.isPriced():
			c.unread.add(offer.Passage{Text: fmt.Sprintf("%s is listed twice, with %s and with %s. The first was read.", b.name, b.total().Grouped(), l.total().Grouped()), At: l.at, Kind: offer.Unproven})
		case l.isPriced() && b.printed == nil:
			b.printed = &offer.Figure{Value: l.total(), At: cmp.Or(l.stated.Terms[offer.Price].At, l.firstPlace())}
		}
		if f.prefers(l.name, b) {
			b.name, b.at = l.name, l.at
		}
		b.absorb(l)
		taken[b] = l.table
	}
	all := slices.Concat(itemised, strangers)
	c.bids = slices.DeleteFunc(c.bids, func(b *bid) bool {
		_, matched := taken[b]
		return !matched && (b.name == "" || len(c.listed) > 0) && f.dropUnlisted(c, b, all, len(strangers) > 0)
	})
	if n := len(strangers); len(itemised) == 0 && n > 1 && strangers[0].sheet != strangers[n-1].sheet && len(strangers) == len(c.listed) && f.mean(reading.AsValue, strangers[n-1].sheet.Name).Is == "" {
		c.unread.add(offer.Passage{Text: "Another sheet lists other bidders. They were taken for bids on the same contract.", At: strangers[n-1].at, Kind: offer.Standing})
	}
	c.bids = append(c.bids, strangers...)
	return nil
}

// dropUnlisted deals with lines under no name, or under one that the lists lack. They are harmless if they only repeat
// another's total. With strangers, the lists have bidders to which no lines were matched, and the lines may be theirs.
func (f *file) dropUnlisted(c *contract, b *bid, all []*bid, strangers bool) bool {
	repeats := c.estimate != nil && b.comesTo(c.estimate.Value) || slices.ContainsFunc(all, func(other *bid) bool {
		return other != b && (other.listed || other.name != "" && b.name == "") && other.comesTo(b.total())
	})
	firm, printed := f.mean(reading.AsName, b.name).Is == reading.IsFirm, b.sheet != nil && b.sheet.Positioned
	if firm && (!strangers || !repeats && b.confirmed) || b.name != "" && !repeats && !printed && !strangers {
		return false
	}
	if !repeats && (b.name == "" && (!printed || len(c.listed) == 0) || !strangers && b.confirmed) {
		words := fmt.Sprintf("Prices that add up to %s stand under no bidder's name, and were not read as a bid.", b.total().Grouped())
		c.unread.add(offer.Passage{Text: words, At: b.at, Kind: offer.Standing})
	}
	c.dropped = c.dropped || !repeats && strangers
	return true
}

// prefers reports whether a list's name for a bidder is better than that over its items, which may be a key or cut short.
func (f *file) prefers(listed string, b *bid) bool {
	switch {
	case fold(b.name) == fold(listed):
		return false
	case f.mean(reading.AsName, b.name).Is != reading.IsFirm, strings.HasPrefix(listed, b.name):
		return true
	}
	return len(b.name) < len(listed) && !alike(b.name, listed) || b.sheet != nil && b.sheet.Positioned && len(b.lines) > 0
}

// match finds the bid that a listed one is: by its name, else by its total, else by a name that is nearly the same.
func (f *file) match(l *bid, bids []*bid, taken map[*bid]int) *bid {
	const few = 300
	free := slices.DeleteFunc(bids, func(b *bid) bool { table, ok := taken[b]; return ok && table == l.table })
	if len(free) == 0 {
		return nil
	}
	name := notation.FoldName(l.name)
	tests := []func(*bid) bool{
		func(b *bid) bool { return notation.FoldName(b.name) == name },
		func(b *bid) bool { return b.comesTo(l.total()) && alike(b.name, l.name) },
		func(b *bid) bool {
			return b.comesTo(l.total()) && (len(b.lines) > 0 && (f.mean(reading.AsName, b.name).Is != reading.IsFirm || b.sheet.Positioned) || sharesWord(b.name, l.name))
		},
		func(b *bid) bool { return alike(b.name, l.name) },
	}
	for i, test := range tests {
		found := slices.DeleteFunc(slices.Clone(free), func(b *bid) bool { return !test(b) })
		if len(found) == 1 || len(found) > 1 && (i < 2 || i == 2 && found[0].name != "") {
			return found[0]
		}
		if len(free) > few {
			break
		}
	}
	return nil
}

// holdAgainstList compares a bid's lines with the total that a list or a column gives.
func (b *bid) holdAgainstList() {
	if b.printed == nil || b.all.lines == 0 || b.open {
		if b.printed != nil && b.all.lines > 0 {
			b.put(offer.Price, offer.Term{Number: &b.printed.Value, At: b.printed.At})
		}
		return
	}
	if b.base.lines < b.all.lines && !b.base.is(b.printed.Value) && b.all.is(b.printed.Value) && !b.confirmed {
		b.countAlternates()
	}
	if b.comesTo(b.printed.Value) {
		b.proof.Totals++
		b.confirmed = b.confirmed || b.contradicted == nil
		return
	}
	b.proof.Slips++
	if b.contradicted == nil && len(b.steps) <= 2 {
		b.contradicted = &figure{value: b.printed.Value, at: b.printed.At, text: "Total: " + b.printed.Value.Grouped()}
		b.put(offer.Price, offer.Term{Number: &b.printed.Value, At: b.printed.At})
	} else {
		b.note(b.printed.At, fmt.Sprintf("The list of bids gives %s, which is not the bid's own total.", b.printed.Value.Grouped()))
	}
}

// fallBackOnTotals gives up lines that the totals do not bear out, where they are more likely misread than miscounted.
func (f *file) fallBackOnTotals(c *contract) {
	itemised, contradicted, printed := 0, 0, false
	var first *bid
	for _, b := range c.bids {
		if len(b.lines) == 0 || b.listedOnly() {
			continue
		}
		if itemised++; b.contradicted != nil || b.sheet.Positioned && b.slips*4 > len(b.lines)+3 {
			contradicted, first, printed = contradicted+1, cmp.Or(first, b), printed || b.sheet.Positioned
		}
	}
	mixed := itemised > 0 && slices.ContainsFunc(c.bids, (*bid).listedOnly) && c.bids[0].sheet != nil && c.bids[0].sheet.Positioned
	if !c.dropped && !mixed && (contradicted == 0 || !printed && contradicted < itemised || contradicted == 1 && itemised == 1 && !printed) {
		return
	}
	if first != nil && (!printed || slices.ContainsFunc(c.bids, func(b *bid) bool { return b.statedTotal() == nil && b.isPriced() && !b.listedOnly() })) {
		at, words := first.at, "Too many amounts are not their quantity times their unit price"
		if first.contradicted != nil {
			at, words = first.contradicted.at, fmt.Sprintf("%s, but the lines of %s add up to %s", first.contradicted.text, first.name, first.base.printed.Grouped())
		}
		c.unread.add(offer.Passage{Text: words + ". The table may have been misread.", At: at, Kind: offer.Unproven})
		return
	}
	f.takeTotals(c, contradicted*2 <= itemised)
}

func (b *bid) statedTotal() *offer.Figure {
	if term, ok := b.stated.Terms[offer.Price]; ok && term.Number != nil {
		return &offer.Figure{Value: *term.Number, At: term.At}
	}
	return b.printed
}

// takeTotals makes each bid its printed total. With sound, most bids' lines do add up.
func (f *file) takeTotals(c *contract, sound bool) {
	lowest := slices.MinFunc(c.bids, byTotal)
	for _, b := range c.bids {
		total := b.statedTotal()
		if total == nil {
			continue
		}
		// One bidder's real slip, among lines that prove the others' totals, could change the winner.
		if sound && b.contradicted != nil && b.base.lines >= lowest.base.lines && (b == lowest || b.base.printed.Cmp(lowest.total()) < 0) {
			c.unread.add(offer.Passage{Text: fmt.Sprintf("%s, but the lines of %s add up to %s", b.contradicted.text, b.name, b.base.printed.Grouped()), At: total.At, Kind: offer.Standing})
		}
		b.put(offer.Price, offer.Term{Number: &total.Value, At: total.At})
		b.lines, b.net, b.ends, b.withAlternates = nil, &total.Value, nil, nil
		b.addUp()
	}
	f.Proof.TotalsOnly = true
}

// listedOnly reports whether a bid's lines, if it has any, are the columns of a list.
func (b *bid) listedOnly() bool { return len(b.itemised) == 0 && b.listed && b.printed == nil }
