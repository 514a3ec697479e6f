package extract

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A ledger is what a bid's figures come to.
type ledger struct {
	// base is the sum of the lines that are no alternates, and all that of every line. open is set where a line's amount is unknown.
	base, all tally
	open      bool
	// lastBase counts the lines up to the last that is no alternate.
	lastBase int
	// ends holds the index of the line after each run that has a total of its own, and whether that was a basis of award.
	ends map[int]bool
	// withAlternates is a total that counts alternates too.
	withAlternates *figure
	// confirmed is set where a printed total bears the lines out, and contradicted is one that does not.
	confirmed    bool
	contradicted *figure
	// net is the price before discount, freight and tax, as far as it is known.
	net *money.Decimal
	// lumps holds the items that have no quantity although their table has a column for one.
	lumps []*figure
	// steps holds each total on the way from there.
	steps []money.Decimal
	// charged is the freight, less the discount, that its totals count.
	charged money.Decimal
}

// A tally is a sum by the amounts as printed, and by the unit prices. A file's total may follow either.
type tally struct {
	printed, worked money.Decimal
	lines           int
}

func (t tally) plus(l *offer.Line) tally {
	if value := worth(l); value != nil {
		t.printed, t.worked = t.printed.Add(*value), t.worked.Add(*cmp.Or(extended(l), value))
	}
	t.lines++
	return t
}

func (t tally) join(u tally, sign int64) tally {
	by := money.FromInt(sign)
	return tally{t.printed.Add(u.printed.Mul(by)), t.worked.Add(u.worked.Mul(by)), t.lines + int(sign)*u.lines}
}

func (t tally) is(value money.Decimal) bool {
	return t.lines > 0 && (near(t.printed, value, t.lines) || near(t.worked, value, t.lines))
}

// A vote holds what one row of figures looks like for all the bidders, so that one bidder's slip does not change what the row is.
type vote struct {
	sums, weak, others, whole int
	first                     *money.Decimal
	differ                    bool
}

func (v *vote) isSum() bool {
	sums := v.sums
	if v.differ {
		sums += v.weak
	}
	return sums > 0 && sums*2 >= v.sums+v.weak+v.others
}

// A walk goes down one bid's lines and figures, and finds which figures are sums.
type walk struct {
	*file
	contract *contract
	bid      *bid
	votes    map[*grid.Row]*vote
	// final is set on the second walk, which follows the votes of the first.
	final bool
	// lines grows by the sure items, and by the figures that turn out to be items. taken counts the former.
	lines []offer.Line
	taken int
	// sum is that of the lines, and base of those that are no alternates.
	sum, base tally
	// marks holds the sum at each place where a run may begin, and seen the sums that were printed.
	marks []tally
	seen  []money.Decimal
	tail  []*figure
	ends  map[int]bool
}

// settleAll holds each bid's figures against its totals.
func (f *file) settleAll(c *contract, bids []*bid) {
	votes := map[*grid.Row]*vote{}
	for _, b := range bids {
		f.dropCopy(b)
		if b.dropSummaries(); len(b.figures) > 0 && f.Tabulation && len(b.lines)+len(b.figures) > 1 {
			(&walk{file: f, contract: c, bid: b, votes: votes}).run()
		}
	}
	for _, b := range bids {
		w := &walk{file: f, contract: c, bid: b, votes: votes, final: true, ends: map[int]bool{}}
		if len(b.figures) > 0 {
			w.run()
			b.lines, b.ends = w.lines, w.ends
		}
		b.addUp()
		b.doubtEnding()
		f.chain(b, w.tail)
	}
}

func (b *bid) addUp() {
	b.base, b.all, b.open, b.lastBase = tally{}, tally{}, false, 0
	for i := range b.lines {
		l := &b.lines[i]
		if b.all = b.all.plus(l); l.Alternate == "" {
			b.lastBase = i + 1
			b.open = b.open || l.Amount == nil && l.Quantity == nil && (l.UnitPrice != nil || len(l.Tiers) > 0)
			if b.base.lines == i {
				b.base = b.all
			} else {
				b.base = b.base.plus(l)
			}
		}
	}
}

func (w *walk) run() {
	b := w.bid
	w.marks = []tally{{}}
	lastSum, after := map[int]int{}, make([]int, len(b.figures))
	for i, f := range b.figures {
		if f.Is.IsSum() {
			lastSum[f.table] = i + 1
		}
	}
	for i, f := range b.figures {
		w.takeLines(f.after)
		after[i] = len(w.lines)
		switch {
		case f.table == 0 || f.Is.IsCharge() && !f.Partly || f.Is == reading.IsDerived && !f.Partly || !f.valued && !f.blank:
			w.tail = append(w.tail, f)
		case f.valued && w.isSum(f, i):
			w.marks, w.tail = append(w.marks, w.sum), append(w.tail, f)
		case w.isItem(f, i < lastSum[f.table] || lastSum[f.table] == 0):
			w.addLine(f.asLine())
			if f.uncounted && w.final {
				w.bid.lumps = append(w.bid.lumps, f)
			}
		case !f.blank:
			w.tail = append(w.tail, f)
		}
	}
	w.takeLines(len(b.lines))
	for i := 0; i < len(b.figures) && w.final; i++ {
		b.figures[i].after = after[i]
	}
}

func (w *walk) takeLines(until int) {
	for ; w.taken < until; w.taken++ {
		if _, found := slices.BinarySearch(w.bid.breaks, w.taken); found {
			w.marks = append(w.marks, w.sum)
		}
		w.addLine(w.bid.lines[w.taken])
	}
}

func (w *walk) addLine(l offer.Line) {
	if n := len(w.lines); n > 0 && (w.lines[n-1].Alternate != l.Alternate || w.lines[n-1].Schedule != l.Schedule || w.lines[n-1].Lot != l.Lot) {
		w.marks = append(w.marks, w.sum)
	}
	w.lines, w.sum = append(w.lines, l), w.sum.plus(&l)
	if l.Alternate == "" {
		w.base = w.base.plus(&l)
	}
}

func (f *figure) namesOnePart() bool {
	return !f.Several && (f.Alternate != "" || f.Schedule != "" || f.Lot != "" || f.Base)
}

func (f *figure) asLine() offer.Line {
	part := f.part
	if f.namesOnePart() && (f.Alternate != "Alternate" || !f.Partly) {
		part = f.Part
	}
	l := offer.Line{Description: f.label, Alternate: part.Alternate, Schedule: part.Schedule, Lot: part.Lot, At: f.at, Currency: f.currency}
	if f.valued {
		if l.Amount = &f.value; part.Deduct || f.Is == reading.IsDiscount {
			l.Amount = negative(l.Amount)
		}
	}
	return l
}

// isItem reports whether a figure that is no sum is an item. One that is not is left for the totals under it to count.
func (w *walk) isItem(f *figure, beforeLastSum bool) bool {
	last, itemised := w.bid.itemised[f.table]
	switch {
	case f.listed:
		return f.namesOnePart()
	case f.blank && (w.votes[f.row] == nil || w.votes[f.row].isSum() || f.Is.IsSum()):
		return false
	case itemised:
		return (f.after < last || f.part.Alternate != "" && f.Is == "") && f.label != "" && (f.Is != reading.IsTax || f.rate == nil) || f.Alternate != "" && !f.Several && !f.Is.IsSum()
	}
	return f.namesOnePart() || beforeLastSum && (f.rate == nil || len(w.lines) == 0) && f.label != ""
}

// isSum reports whether a figure restates others, and notes which.
func (w *walk) isSum(f *figure, index int) bool {
	v := w.votes[f.row]
	if v == nil {
		v = &vote{first: &f.value}
		if f.row != nil {
			w.votes[f.row] = v
		}
	}
	run, found := w.find(f, index)
	heading := w.contract.headings[fold(f.label)]
	sure := found && (f.Is.IsSum() || f.label == "" || f.Part != reading.Part{} && run.lines >= 0 || heading && run.lines == 0 || run.lines > 1) && (f.value.Sign() != 0 || f.Is.IsSum())
	labelled := f.Is.IsSum() && !f.Partly && (found || !w.isNewPart(f))
	if !w.final {
		v.count(f, sure, found, run.lines == w.sum.lines || w.base.is(f.value))
		return found || labelled
	}
	closing := f.Is.IsSum() && index == len(w.bid.figures)-1 && w.taken > 0
	if !labelled && !sure && !v.isSum() && !closing || f.listed && (!f.Is.IsSum() || w.isNewPart(f)) {
		return false
	}
	w.doubtCoincidence(f, v, found)
	if f.Partly = f.Partly && (found || !w.Tabulation); !f.Is.IsSum() {
		f.Is, f.Partly = reading.IsTotal, found
	}
	switch partial := v.isSum() && v.whole*2 < v.sums+v.weak; {
	case found:
		w.restates(f, run)
	case partial || slices.ContainsFunc(w.bid.lines[f.after:], func(l offer.Line) bool { return l.Alternate == "" }) || f.Alternate != "":
		f.matched = true
		w.bid.proof.Slips++
		w.bid.note(f.at, fmt.Sprintf("%s is not the sum of the lines that it stands with, and was not used.", notation.Quote(f.text)))
		if !v.isSum() && f.Alternate == "" {
			w.bid.unread.add(offer.Passage{Text: f.text, At: f.at, Kind: offer.Standing})
		}
	}
	return true
}

// doubtCoincidence asks about a row among the items that is taken for a sum although it is one for no more than half the bidders.
func (w *walk) doubtCoincidence(f *figure, v *vote, found bool) {
	if !f.Is.IsSum() && f.label != "" && !found && v.others >= v.sums+v.weak && f.after < len(w.bid.lines) {
		w.contract.unread.add(offer.Passage{Text: f.text + " (left out as a subtotal, which it is for another bidder)", At: f.at, Kind: offer.Standing})
	}
}

func (v *vote) count(f *figure, sure, found, whole bool) {
	v.differ = v.differ || !v.first.Equal(f.value)
	switch {
	case f.value.Sign() == 0:
		return
	case sure:
		v.sums++
	case found:
		v.weak++
	default:
		v.others++
	}
	if found && whole {
		v.whole++
	}
}

// isNewPart reports whether a figure names a part that has no lines, and so is that part's price.
func (w *walk) isNewPart(f *figure) bool {
	return f.namesOnePart() && len(w.bid.lines) == 0 && !slices.ContainsFunc(w.lines, func(l offer.Line) bool {
		return l.Alternate == f.Alternate && (f.Schedule == "" || l.Schedule == f.Schedule) && (f.Lot == "" || l.Lot == f.Lot)
	})
}

// find returns the run of lines just above a figure that adds up to it. Where it is some other sum, the run's count is not that of lines above.
func (w *walk) find(f *figure, index int) (run tally, found bool) {
	const farthest, elsewhere = 60, -1
	until := len(w.bid.lines)
	if index+1 < len(w.bid.figures) {
		until = w.bid.figures[index+1].after
	}
	var below tally
	for i := f.after; i < until; i++ {
		below = below.plus(&w.bid.lines[i])
	}
	// A heading may carry the sum of the lines under it. A total that says so is of those above, if it can be.
	heads := below.is(f.value)
	for i := len(w.marks); i >= max(0, len(w.marks)-farthest) && (!heads || f.Is.IsSum() || f.label == ""); i-- {
		if run = w.sum.join(w.marks[i%len(w.marks)], -1); run.is(f.value) {
			return run, true
		}
	}
	if heads {
		if f.namesOnePart() && w.final {
			name(w.bid.lines[f.after:until], f.Part)
		}
		f.below = true
		return below, true
	}
	if f.Is.IsSum() || f.Part != (reading.Part{}) || w.contract.headings[fold(f.label)] {
		return tally{}, slices.ContainsFunc(w.seen, f.value.Equal) || w.isOfParts(f)
	}
	return tally{lines: elsewhere}, false
}

// isOfParts reports whether a figure is the sum of one part, or of the base bid and one alternate.
func (w *walk) isOfParts(f *figure) bool {
	base, parts := w.base, map[[3]string]tally{}
	for i := range w.lines {
		if l := &w.lines[i]; l.Alternate+l.Schedule+l.Lot != "" {
			parts[[3]string{l.Alternate, l.Schedule, l.Lot}] = parts[[3]string{l.Alternate, l.Schedule, l.Lot}].plus(l)
		}
	}
	for key, part := range parts {
		if part.is(f.value) || part.is(f.value.Neg()) || key[0] != "" && base.join(part, 1).is(f.value) {
			return true
		}
	}
	return base.is(f.value)
}

// name puts lines that are in no such part in the one that their total names.
func name(lines []offer.Line, p reading.Part) {
	for i := range lines {
		l := &lines[i]
		if l.Schedule, l.Lot = cmp.Or(l.Schedule, p.Schedule), cmp.Or(l.Lot, p.Lot); l.Alternate == "" || l.Alternate == "Alternate" && p.Alternate != "" {
			l.Alternate = p.Alternate
		}
	}
}

// restates records what a sum shows about the run of lines above it.
func (w *walk) restates(f *figure, run tally) {
	f.matched, w.seen = true, append(w.seen, f.value)
	w.bid.proof.Totals++
	w.contract.sums = append(w.contract.sums, f.value)
	if f.below {
		return
	}
	lines := w.lines[len(w.lines)-max(run.lines, 0):]
	if f.namesOnePart() && !slices.ContainsFunc(lines, func(l offer.Line) bool { return l.Alternate != lines[0].Alternate }) && (f.Alternate == "" || run.lines < w.sum.lines) {
		for i := 0; i < len(lines) && f.Alternate != "" && lines[i].Alternate == ""; i++ {
			w.base = w.base.join(tally{}.plus(&lines[i]), -1)
		}
		name(lines, f.Part)
	}
	base := w.base
	if base.lines < w.sum.lines && !base.is(f.value) && (run.lines == w.sum.lines || run.lines == 0 && f.value.Cmp(base.printed) > 0 && (f.Several || f.Is == reading.IsAward)) {
		w.bid.withAlternates = f
	}
	if run.lines > 0 && !f.Partly && (f.Is == reading.IsTotal || f.Is == reading.IsAward) && f.label != "" && lines[0].Alternate == "" {
		w.ends[len(w.lines)] = f.Is == reading.IsAward
	}
}
