package extract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// levelGaps deals with bids that price different items although the file ranks them all, as when each chooses among alternates.
// What not every bid prices becomes one line, so that none is set aside for a rival's rows.
func (f *file) levelGaps(c *contract) {
	choosing := priceDifferentAlternates(slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return !b.isPriced() }))
	for _, b := range c.bids {
		if choosing && b.withAlternates != nil && !b.confirmed || b.tagged && b.withAlternates != nil && !b.confirmed && b.withAlternates.Is != reading.IsAward {
			b.countAlternates()
		}
	}
	bids := slices.DeleteFunc(slices.Clone(c.bids), func(b *bid) bool { return !b.isPriced() || b.stated.Excluded != nil })
	rank := func(r remark) bool { return r.Is == reading.IsRank && r.number != nil }
	// If no bid prices everything, the gaps are more likely choices, or a misreading, than faults.
	ranked := !slices.ContainsFunc(bids, func(b *bid) bool { return b.printed == nil && !b.chose && !slices.ContainsFunc(b.remarks, rank) }) || !slices.ContainsFunc(bids, (*bid).isWhole)
	if len(bids) < 2 || f.ListsItems || !ranked || slices.ContainsFunc(bids, func(b *bid) bool {
		return b.declined || b.open || b.all.lines == 0 || b.contradicted != nil || b.lines[0].Lot != ""
	}) {
		return
	}
	counts := func(b *bid) (n int) {
		for i := range b.lines {
			if b.lines[i].Alternate == "" && worth(&b.lines[i]) != nil {
				n++
			}
		}
		return n
	}
	if !slices.ContainsFunc(bids, func(b *bid) bool { return b.chose || counts(b) != counts(bids[0]) || counts(b) != b.base.lines }) && f.samePrices(bids) {
		return
	}
	priced := map[string]int{}
	for _, b := range bids {
		for key := range b.pricedKeys() {
			priced[key]++
		}
	}
	for _, b := range bids {
		b.mergeOwn(priced, len(bids))
	}
}

// samePrices reports whether the bids, which have as many lines, price the same items.
func (f *file) samePrices(bids []*bid) bool {
	return !slices.ContainsFunc(bids[1:], func(b *bid) bool {
		return !slices.EqualFunc(b.lines, bids[0].lines, func(x, y offer.Line) bool {
			return x.Item == y.Item && (x.Item != "" || x.Description == y.Description)
		}) &&
			!maps.Equal(b.pricedKeys(), bids[0].pricedKeys())
	})
}

func shortKey(l *offer.Line) string {
	return cmp.Or(l.Item, fold(l.Description)) + "\x00" + l.Schedule + "\x00" + l.Lot
}

func (b *bid) pricedKeys() map[string]bool {
	keys := map[string]bool{}
	for i := range b.lines {
		if l := &b.lines[i]; l.Alternate == "" && worth(l) != nil {
			keys[shortKey(l)] = true
		}
	}
	return keys
}

func (b *bid) mergeOwn(priced map[string]int, bids int) {
	const shown = 3
	own, lacks := b.pricedKeys(), []string{}
	for _, key := range slices.Sorted(maps.Keys(priced)) {
		if item, _, _ := strings.Cut(key, "\x00"); !own[key] {
			lacks = append(lacks, item)
		}
	}
	merged := offer.Line{Description: "Items that not every bidder prices", Amount: &money.Decimal{}, At: b.at}
	count := len(b.lines)
	b.lines = slices.DeleteFunc(b.lines, func(l offer.Line) bool {
		if l.Alternate != "" || priced[shortKey(&l)] == bids {
			return false
		}
		if value := worth(&l); value != nil {
			merged.Amount, merged.At = new(merged.Amount.Add(*value)), l.At
		}
		return true
	})
	if len(b.lines) < count || len(lacks) > 0 {
		b.lines = append(b.lines, merged)
	}
	if len(lacks) > 0 && !b.chose {
		b.apart("", fmt.Sprintf("%s has no price for %d items that another bid has, such as %s.", b.name, len(lacks), strings.Join(lacks[:min(len(lacks), shown)], ", ")), b.at)
	}
}

// doubtScope marks the bids that would lose if the file means another award than one for all its base lines.
func (f *file) doubtScope(c *contract) {
	bids := c.standing()
	if len(bids) < 2 {
		return
	}
	doubt := func(sums map[*bid]money.Decimal, note offer.Note) {
		for _, b := range bids {
			if slices.ContainsFunc(bids, func(rival *bid) bool {
				own, has := sums[b]
				theirs, rivalled := sums[rival]
				return has && rivalled && theirs.Cmp(own) < 0
			}) {
				b.stated.OpenScope = cmp.Or(b.stated.OpenScope, &note)
			}
		}
	}
	if note := withAlternates(bids); note != nil {
		sums := map[*bid]money.Decimal{}
		for _, b := range bids {
			if sums[b] = b.all.printed; b.withAlternates != nil {
				sums[b] = b.withAlternates.value
			}
		}
		doubt(sums, *note)
	}
	for i := 0; i < min(len(bids[0].sections), mostSections) && !f.ListsItems; i++ {
		if heading := bids[0].sections[i]; !heading.known {
			doubt(otherwise(bids, heading), offer.Note{At: heading.At, Text: fmt.Sprintf(
				"no total shows whether the items under %s count, and that decides which bid is lowest; list the items in the case", notation.Quote(heading.Text))})
		}
	}
	c.doubtExtent(bids)
	lists, notes := separateLists(bids)
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		doubt(lists[key], notes[key])
		for _, b := range bids {
			if len(lists[key]) < len(bids) && slices.ContainsFunc(bids, func(rival *bid) bool { _, in := rival.lists[key]; return !in }) {
				b.stated.OpenScope = cmp.Or(b.stated.OpenScope, new(notes[key]))
			}
		}
	}
}

// A section is a heading among a bid's lines. It is known if it names a part, or is a sentence and so asked about anyway.
type section struct {
	offer.Note
	from  int
	known bool
}

const mostSections = 100

// otherwise returns what each bid would come to if the lines under a heading were left out, or counted where they are an alternate's.
// It returns nothing where a total shows what counts.
func otherwise(bids []*bid, heading section) map[*bid]money.Decimal {
	sums := map[*bid]money.Decimal{}
	for _, b := range bids {
		i := slices.IndexFunc(b.sections, func(s section) bool { return s.Note == heading.Note })
		if b.confirmed || b.printed != nil || b.contradicted != nil || i < 0 {
			return nil
		}
		until, sum := len(b.lines), b.base
		if i+1 < len(b.sections) {
			until = min(until, b.sections[i+1].from)
		}
		if b.sections[i].from >= until {
			return nil
		}
		for j := b.sections[i].from; j < until; j++ {
			if l := &b.lines[j]; l.Alternate == "" {
				sum = sum.join(tally{}.plus(l), -1)
			} else {
				sum = sum.plus(l)
			}
		}
		sums[b] = sum.printed
	}
	return sums
}

// doubtExtent asks about items that follow the only total, and about a bidder that some tables lack.
func (c *contract) doubtExtent(bids []*bid) {
	if b := bids[0]; !b.confirmed && len(b.ends) == 1 {
		for end := range b.ends {
			if end < b.lastBase && b.lines[end].Schedule == b.lines[0].Schedule && b.lines[end].Lot == b.lines[0].Lot && !slices.Contains(b.starts, end) {
				c.unread.add(offer.Passage{Text: cmp.Or(b.lines[end].Description, b.lines[end].Item) + " (this follows the only total, and was counted all the same)", At: b.lines[end].At, Kind: offer.Standing})
			}
		}
	}
	most := slices.MaxFunc(bids, func(a, b *bid) int { return len(a.lines) - len(b.lines) })
	if i := slices.IndexFunc(bids, func(b *bid) bool {
		return len(b.itemised) > 0 && len(b.itemised) < len(most.itemised) && len(b.lines) < len(most.lines) && b.base.lines < most.base.lines
	}); i >= 0 && !most.confirmed {
		for _, b := range bids {
			b.stated.OpenScope = &offer.Note{Text: bids[i].name + " is missing from some of the tables, which may be separate contracts; list the items in the case, or keep one contract in each file", At: bids[i].at}
		}
	}
}

// withAlternates says why the alternates may count, if they may: the total that decides has them, or each bidder prices another one.
func withAlternates(bids []*bid) *offer.Note {
	for _, b := range bids {
		if total := b.withAlternates; total != nil && (total.Is == reading.IsAward || !b.confirmed) {
			return &offer.Note{Text: fmt.Sprintf("%s counts an alternate, and with it another bid is lower; list it among the alternates to buy (`method.alternates`), or leave it out", notation.Quote(total.label)), At: total.at}
		}
	}
	if !priceDifferentAlternates(bids) {
		return nil
	}
	return &offer.Note{Text: "the bidders price different alternates, and with those another bid is lower; list them among the alternates to buy (`method.alternates`), or leave them out", At: bids[0].at}
}

// priceDifferentAlternates reports whether each bid prices an alternate, and not all the same ones.
func priceDifferentAlternates(bids []*bid) bool {
	choices := map[string]bool{}
	for _, b := range bids {
		own := map[string]bool{}
		for i := 0; i < len(b.lines) && b.base.lines < b.all.lines; i++ {
			if l := &b.lines[i]; l.Alternate != "" && worth(l) != nil {
				own[l.Alternate] = true
			}
		}
		if len(own) == 0 {
			return false
		}
		choices[strings.Join(slices.Sorted(maps.Keys(own)), "\x00")] = true
	}
	return len(choices) > 1
}

// separateLists returns each bid's sum for every list of items that may be a contract of its own, if there are several and no total adds them up.
func separateLists(bids []*bid) (sums map[string]map[*bid]money.Decimal, notes map[string]offer.Note) {
	if !slices.ContainsFunc(bids, func(b *bid) bool { return len(b.ends)+len(b.starts)+len(b.splits) > 1 }) ||
		slices.ContainsFunc(bids, func(b *bid) bool {
			return b.confirmed && (len(b.cuts()) > 0 && !b.declined && b.isWhole() || b.printed != nil)
		}) {
		return nil, nil
	}
	sums, notes = map[string]map[*bid]money.Decimal{}, map[string]offer.Note{}
	cut := false
	for _, b := range bids {
		cuts := b.cuts()
		cut, b.lists = cut || len(cuts) > 0, map[string]bool{}
		for i, from := range slices.Concat([]int{0}, cuts) {
			lines := b.lines[from:append(cuts, len(b.lines))[i]]
			if len(lines) == 0 {
				continue
			}
			key, sum, whole := keyOf(&lines[0]), tally{}, true
			for j := range lines {
				if lines[j].Alternate == "" {
					sum, whole = sum.plus(&lines[j]), whole && worth(&lines[j]) != nil
				}
			}
			if b.lists[key] = true; sums[key] == nil {
				sums[key] = map[*bid]money.Decimal{}
				notes[key] = offer.Note{Text: "several lists of items were added up although no total does so, and they may be separate contracts; list the items in the case, or keep one list in each file", At: lines[0].At}
			}
			if whole {
				sums[key][b] = sum.printed
			}
		}
	}
	if !cut {
		return nil, nil
	}
	return sums, notes
}

// cuts returns the index of each line that begins a list anew: it follows a total, or begins a table with the first item's number.
func (b *bid) cuts() (all []int) {
	for i := 1; i < len(b.lines); i++ {
		before, l := &b.lines[i-1], &b.lines[i]
		award, ended := b.ends[i]
		restarts := l.Item != "" && l.Item == b.lines[0].Item && len(l.Item) < 5 && (ended || slices.Contains(b.starts, i))
		if l.Alternate == "" && before.Alternate == "" && (award && l.Lot == "" || l.Schedule == before.Schedule && l.Lot == before.Lot &&
			(restarts || b.isSplitAt(i) || ended && slices.Contains(b.starts, i) && !follows(before.Item, l.Item))) {
			all = append(all, i)
		}
	}
	return all
}

func (b *bid) isWhole() bool {
	return !slices.ContainsFunc(b.lines, func(l offer.Line) bool { return l.Alternate == "" && worth(&l) == nil })
}

// A split follows a column that is not understood. If its numbers divide a bid's lines into runs, they may be those of contracts.
type split struct {
	values []string
	at     []int
	// scattered is set once a value comes back, or there are too many.
	scattered bool
}

func (b *bid) split(heading, value string) {
	const most = 100
	if b.splits == nil {
		b.splits = map[string]*split{}
	}
	s := cmp.Or(b.splits[heading], &split{})
	if b.splits[heading] = s; !s.scattered && (len(s.values) == 0 || s.values[len(s.values)-1] != value) {
		s.scattered = len(s.values) == most || slices.Contains(s.values, value)
		s.values, s.at = append(s.values, value), append(s.at, len(b.lines))
	}
}

func (b *bid) isSplitAt(line int) bool {
	for _, s := range b.splits {
		if !s.scattered && len(s.at)*2 <= len(b.lines) && slices.Contains(s.at, line) {
			return true
		}
	}
	return false
}

// follows reports whether an item's number comes next after another, in ones or in tens.
func follows(before, next string) bool {
	split := func(id string) (string, int) {
		stem := strings.TrimRight(id, "0123456789")
		n, _ := strconv.Atoi(id[len(stem):])
		return stem, n
	}
	a, m := split(before)
	b, n := split(next)
	return a == b && (n == m+1 || m%5 == 0 && (n == m+10 || n == m+5))
}
