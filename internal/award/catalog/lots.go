package catalog

import (
	"cmp"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A label is a lot's name taken apart: "Lot 01 - Seating" has the number "1" and the title "seating". Either may be empty.
type label struct{ number, title string }

var numeral = regexp.MustCompile(`^(?:[a-z]?\d+[a-z]?|[a-z]|[ivx]{2,4})$`)

// labelOf takes a folded name apart. Words before its number, as in "Zone 2", belong to that. "1 and 2" is no number, but a title.
func labelOf(name string) label {
	words := strings.Fields(notation.BareLot(name))
	end := slices.IndexFunc(words, numeral.MatchString)
	for ; end >= 0 && end < len(words) && numeral.MatchString(words[end]); end++ {
		words[end] = cmp.Or(strings.TrimLeft(words[end], "0"), "0")
	}
	if end < 0 || slices.ContainsFunc(words[end:], numeral.MatchString) {
		end = 0
	}
	return label{strings.Join(words[:end], " "), strings.Join(words[end:], " ")}
}

// series is the same for numbers that are counted in one way, as 1 and 12 are, but not 1 and A.
func (l label) series() string {
	words := strings.Fields(l.number)
	for i, word := range words {
		if strings.ContainsAny(word[:1], "0123456789") {
			words[i] = "1"
		} else if numeral.MatchString(word) {
			words[i] = "a"
		}
	}
	return strings.Join(words, " ")
}

// A lot is one, under all the names that it goes by.
type lot struct {
	label
	name    string
	bidders big.Int
	// line is the first for it, of the bid at index bid.
	line *offer.Line
	bid  int
	// listed is set where the case names it.
	listed bool
	// twins are some of the lots that may be this one under another name.
	twins []*lot
	// odd is set where it is not numbered as the others are, as "1+2" or "Both" is not.
	odd bool
}

// lots indexes the lots by each folded name, and by their numbers and titles alone. One of those that two lots share holds nil.
type lots struct {
	byName  map[string]*lot
	byLabel map[label]*lot
	// bySchedule is set where a quotation's schedules serve as its lots, and lotless where lots do not tell lines apart.
	bySchedule, lotless bool
	// literal is set for a run from before lots were matched, in which each name is a lot of its own.
	literal bool
}

func (c *Catalog) lotName(l *offer.Line) string {
	if c.bySchedule {
		return cmp.Or(l.Lot, l.Schedule)
	}
	return l.Lot
}

// lotNamed returns the lot that a name plainly stands for, or nil.
func (c *Catalog) lotNamed(name string) *lot {
	if known := c.byName[c.Fold(name)]; known != nil || c.byLabel == nil || name == "" {
		return known
	}
	l := labelOf(c.Fold(name))
	for _, half := range []label{{number: l.number}, {title: l.title}} {
		if found := c.byLabel[half]; found != nil && found.agrees(l) {
			return found
		}
	}
	return nil
}

func (l label) agrees(other label) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return agree(l.number, other.number) && agree(l.title, other.title)
}

// SameLot reports whether two folded names in one file are for one lot.
func SameLot(a, b string) bool {
	if a == b || a == "" || b == "" {
		return a == b
	}
	x, y := labelOf(a), labelOf(b)
	return x.agrees(y) && (x.number != "" && x.number == y.number || x.title != "" && x.title == y.title)
}

// LotKey returns what LotOf does for the items of the lot with a name, which may be "Lot 01" where theirs is "1".
func (c *Catalog) LotKey(name string) string {
	if l := c.lotNamed(name); l != nil {
		name = l.name
	}
	return c.Fold(name)
}

func (c *Catalog) indexLots(all []*lot) {
	c.byLabel = map[label]*lot{}
	for _, l := range all {
		for _, half := range []label{{number: l.number}, {title: l.title}} {
			if _, clash := c.byLabel[half]; clash || half == (label{}) {
				c.byLabel[half] = nil
			} else {
				c.byLabel[half] = l
			}
		}
	}
}

// addLot returns the lot with just this name.
func (c *Catalog) addLot(name string) *lot {
	key := c.Fold(name)
	if c.byName[key] == nil {
		c.byName[key] = &lot{label: labelOf(key), name: name}
	}
	return c.byName[key]
}

// listLots takes the lots of the case's own items, each of which is the buyer's word.
func (c *Catalog) listLots(items []tender.Item) {
	for _, item := range items {
		c.addLot(item.Lot)
	}
	c.indexLots(slices.Collect(maps.Values(c.byName)))
}

// deriveLots makes the lots from the bids' own names for them.
func (c *Catalog) deriveLots(tendered *tender.Case, bids []*Bid) {
	c.bySchedule = c.split == tender.PerLot && !c.tabulated && !slices.ContainsFunc(bids, func(b *Bid) bool {
		return len(b.Lines) > 0 && !slices.ContainsFunc(b.Lines, func(l offer.Line) bool { return l.Lot+l.Schedule != "" })
	})
	for n, b := range bids {
		for i := range b.Lines {
			if l := c.addLot(c.lotName(&b.Lines[i])); !b.SetAside && l.bidders.Bit(n) == 0 && !Blank(&b.Lines[i]) {
				if l.bidders.SetBit(&l.bidders, n, 1); l.line == nil {
					l.line, l.bid = &b.Lines[i], n
				}
			}
		}
	}
	all := c.mergeLots()
	for _, named := range tendered.Lots {
		if l := c.lotNamed(named.ID); l != nil {
			l.listed = true
		}
	}
	if c.split != tender.Whole && len(all) > 1 {
		c.findTwins(all, bids)
	}
	if c.split == tender.PerLot && !c.tabulated {
		findOdd(all)
	}
}

func findOdd(all []*lot) {
	counts, usual := map[string]int{}, ""
	for _, l := range all {
		if series := l.series(); series != "" {
			if counts[series]++; counts[series] > counts[usual] {
				usual = series
			}
		}
	}
	for _, l := range all {
		l.odd = counts[usual] > 1 && l.series() != usual && !l.listed && l.twins == nil
	}
}

// mergeLots makes one lot of the names that are plainly one, and returns the lots, those with the most bidders first.
// A bare number or title is that of the only lot that has it, unless a bidder has both.
func (c *Catalog) mergeLots() (all []*lot) {
	merge := func(into func(*lot) *lot) {
		for _, key := range slices.Sorted(maps.Keys(c.byName)) {
			l := c.byName[key]
			if to := into(l); to != nil && to != l {
				if c.byName[key] = to; len(l.name) < len(to.name) {
					to.name = l.name
				}
				if to.bidders.Or(&to.bidders, &l.bidders); to.line == nil {
					to.line, to.bid = l.line, l.bid
				}
			}
		}
	}
	same := map[label]*lot{}
	merge(func(l *lot) *lot {
		same[l.label] = cmp.Or(same[l.label], l)
		return same[l.label]
	})
	c.indexLots(slices.DeleteFunc(slices.Collect(maps.Values(same)), func(l *lot) bool { return l.number == "" || l.title == "" }))
	for half, l := range same {
		if full := c.byLabel[half]; full != nil && !shareBidder(&l.bidders, &full.bidders) {
			same[half] = full
		} else {
			all = append(all, l)
		}
	}
	merge(func(l *lot) *lot { return same[l.label] })
	slices.SortFunc(all, inOrder)
	c.indexLots(all)
	return all
}

func inOrder(a, b *lot) int {
	return cmp.Or(ones(&b.bidders)-ones(&a.bidders), len(a.name)-len(b.name), cmp.Compare(a.name, b.name))
}

// mostTwins is how many other lots a question offers.
const mostTwins = 12

// findTwins pairs the lots that may be one. Two are not if a bidder prices both, or the case lists both. Nor are two that share no
// line, if they stand in one tabulation or have other numbers of one series, or titles that several bidders use.
func (c *Catalog) findTwins(all []*lot, bids []*Bid) {
	holders, repeats := c.lotsByLine(bids), false
	for _, lots := range holders {
		repeats = repeats || len(lots) > 2 || len(lots) == 2 && lots[0].name != "" && lots[1].name != ""
	}
	if none := c.byName[""]; c.split == tender.PerItem && !c.tabulated && none != nil && !repeats &&
		slices.ContainsFunc(all, func(l *lot) bool { return !shareBidder(&l.bidders, &none.bidders) }) {
		c.lotless = true
		return
	}
	for _, lots := range holders {
		for _, l := range lots {
			for _, other := range lots[:min(len(lots), mostCandidates)] {
				if !c.tabulated || l.number == "" || other.number == "" || l.number == other.number {
					c.pair(l, other)
				}
			}
		}
	}
	if !c.tabulated {
		c.pairByNumberAndBidders(all)
	}
}

func (c *Catalog) pair(l, other *lot) {
	if len(l.twins) < mostTwins && l.line != nil && other.line != nil && !shareBidder(&l.bidders, &other.bidders) &&
		(!l.listed || !other.listed) && !slices.Contains(l.twins, other) && (l.name != "" && other.name != "" || c.split == tender.PerItem) {
		l.twins = append(l.twins, other)
	}
}

// pairByNumberAndBidders is for lots that share no line. Those with the same bidders are tried as one, so that many take little time.
func (c *Catalog) pairByNumberAndBidders(all []*lot) {
	type company struct{ series, bidders string }
	var companies [][]*lot
	index, series, numbered := map[company]int{}, map[*lot]string{}, map[string]*lot{}
	for _, l := range all {
		series[l] = l.series()
		key := company{series[l], string(l.bidders.Bytes())}
		if _, known := index[key]; !known {
			index[key], companies = len(companies), append(companies, nil)
		}
		companies[index[key]] = append(companies[index[key]], l)
		if numbered[l.number] = cmp.Or(numbered[l.number], l); l.number != "" {
			c.pair(l, numbered[l.number])
			c.pair(numbered[l.number], l)
		}
	}
	// With no line in common, only the lot with fewer bidders is asked about, or one stray name would put a question on every lot.
	for _, own := range companies {
		var others []*lot
		for _, theirs := range companies {
			if a, b := own[0], theirs[0]; len(others) < mostTwins && !shareBidder(&a.bidders, &b.bidders) &&
				ones(&a.bidders) <= ones(&b.bidders) && (series[a] != series[b] || a.number == "" && ones(&a.bidders) == 1) {
				others = append(others, theirs[:min(len(theirs), mostTwins)]...)
			}
		}
		for _, l := range own {
			for _, other := range others {
				c.pair(l, other)
			}
		}
	}
}

// lotsByLine returns, for each line in the order of its first use, the lots that have it.
func (c *Catalog) lotsByLine(bids []*Bid) (holders [][]*lot) {
	type holding struct {
		line int
		lot  *lot
	}
	index, seen := map[[2]string]int{}, map[holding]bool{}
	for _, b := range bids {
		for i := range b.Lines {
			l := &b.Lines[i]
			key := [2]string{c.Fold(c.wording(l.Item, l.Description)), quantityKey(l.Quantity)}
			if key[0] == "" || b.SetAside {
				continue
			}
			if _, known := index[key]; !known {
				index[key], holders = len(holders), append(holders, nil)
			}
			if h := (holding{index[key], c.lotNamed(c.lotName(l))}); !seen[h] {
				seen[h], holders[h.line] = true, append(holders[h.line], h.lot)
			}
		}
	}
	return holders
}

// TwinsOf returns the name of a line's lot, and of those that it may be. Of two twins only one can be given the other's name, so that
// answers cannot swap them: renames holds those.
func (c *Catalog) TwinsOf(line *offer.Line) (name string, twins, renames []string) {
	l := c.lotNamed(c.lotName(line))
	for _, other := range l.twins {
		if twins = append(twins, other.name); other.name != "" && (l.name == "" || inOrder(other, l) < 0) {
			renames = append(renames, other.name)
		}
	}
	return l.name, twins, renames
}
