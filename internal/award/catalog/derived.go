package catalog

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A lineKey is what a line is known by where the case lists no items.
type lineKey struct {
	section
	item, description, quantity, unit string
}

// A section holds the lines that can be for the same goods.
type section struct{ schedule, lot, alternate string }

// A kind is all the lines that share a key.
type kind struct {
	key  lineKey
	line *offer.Line
	// lot is the first that any of its lines is in.
	lot *lot
	// bid is the first that lists it. bidders has a bit for each of those that have a say, and count counts them.
	bid     int
	bidders big.Int
	count   int
	// declared is set where every bid that lists it is, and charge where each has it as a bare amount beside its goods.
	declared, charge bool
	phrase           *phrase

	// goods is the set of kinds that are for the same thing, and entry the kind among them whose item this one shares.
	goods *goods
	entry *kind
	// merged is set where another kind has this one for its entry.
	merged bool
	// A contract may hold an entry several times, as items first to first+copies-1.
	first, copies int
	// listers counts the bids that list an entry, and most and second are the two highest of their counts.
	listers, most, second int
}

func (c *Catalog) keyOf(l *offer.Line, declared bool) lineKey {
	key := lineKey{section: section{lot: c.LotKey(c.lotName(l)), alternate: c.AlternateKey(l.Alternate)},
		item: c.Fold(l.Item), description: c.Fold(l.Description), quantity: quantityKey(l.Quantity)}
	if c.lotless {
		key.lot = ""
	}
	if !declared {
		key.unit = c.Fold(l.Unit)
	}
	// Separate proposals share no row numbers or sheet names, and only a declared id is sure to be the buyer's.
	switch {
	case c.tabulated:
		key.schedule = c.Fold(l.Schedule)
	case key.description == "" || declared && strings.Trim(key.item, "0123456789 ") != "":
		key.description = ""
	default:
		key.item, key.description = key.description, ""
	}
	return key
}

// derive makes the items from the bids' own lines.
func (c *Catalog) derive(bids []*Bid) {
	kinds, lines := c.takeCensus(bids)
	bidders := map[string]*big.Int{} // by arena
	for _, k := range kinds {
		set := cmp.Or(bidders[c.arena(k)], new(big.Int))
		bidders[c.arena(k)] = set.Or(set, &k.bidders)
	}
	sizes := make(map[string]int, len(bidders))
	for arena, set := range bidders {
		sizes[arena] = ones(set)
	}
	// Only a line that some bidder of its arena lacks can be that bidder's under other words.
	loose := slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return k.count == 0 || k.count == sizes[c.arena(k)] })
	c.ownWords = !c.tabulated && c.split == tender.Whole && slices.ContainsFunc(loose, func(k *kind) bool { return c.Taken(k.line.Alternate) })
	c.link(kinds, loose)
	c.Unmatched = c.ownWords && slices.ContainsFunc(loose, func(k *kind) bool {
		g := k.goods
		return c.Taken(k.line.Alternate) && (ones(&g.bidders) < sizes[c.arena(k)] || g.divided() || !k.phrase.saysSame(*g.largest.phrase))
	})
	countEntries(bids, lines)
	for _, k := range kinds {
		if k.entry == k {
			c.addEntry(k, sizes[c.arena(k)])
		}
	}
	for i, b := range bids {
		b.ItemOf = c.deal(b.Lines, lines[i])
	}
	c.findDifferences(bids, lines, loose, sizes)
}

// takeCensus returns the kinds of line in the order of their first use, and the kind of each bid's lines.
func (c *Catalog) takeCensus(bids []*Bid) (kinds []*kind, lines [][]*kind) {
	c.kinds = map[lineKey]*kind{}
	for n, b := range bids {
		listed := make([]*kind, len(b.Lines))
		for i := range b.Lines {
			l := &b.Lines[i]
			key := c.keyOf(l, b.Declared)
			if listed[i] = c.kinds[key]; listed[i] == nil && (!Blank(l) || l.Quantity != nil && l.Quantity.Sign() != 0) {
				k := &kind{key: key, line: l, bid: n, declared: true, charge: true}
				k.entry, c.kinds[key], listed[i], kinds = k, k, k, append(kinds, k)
			}
		}
		lines = append(lines, listed)
	}
	for n, b := range bids {
		itemised := slices.ContainsFunc(b.Lines, func(l offer.Line) bool { return l.Quantity != nil || l.UnitPrice != nil })
		for i, k := range lines[n] {
			l := &b.Lines[i]
			if k == nil { // a bare blank counts only as a row that another bid prices
				k = c.kinds[c.keyOf(l, b.Declared)]
			}
			if lines[n][i] = k; k == nil || b.SetAside {
				continue
			}
			if name := c.lotName(l); k.lot == nil && name != "" {
				k.lot = c.lotNamed(name)
			}
			k.addBidder(n, l)
			k.declared = k.declared && b.Declared
			k.charge = k.charge && itemised && l.Amount != nil && l.Quantity == nil && l.UnitPrice == nil && l.Item == "" && l.Part == ""
		}
	}
	return kinds, lines
}

func (k *kind) addBidder(n int, l *offer.Line) {
	if k.bidders.Bit(n) == 0 {
		k.bidders.SetBit(&k.bidders, n, 1)
		if k.count++; k.count == 1 {
			k.line, k.bid = l, n
		}
	}
}

func (c *Catalog) kindsOf(lines []offer.Line, declared bool) []*kind {
	kinds := make([]*kind, len(lines))
	for i := range lines {
		kinds[i] = c.kinds[c.keyOf(&lines[i], declared)]
	}
	return kinds
}

// arena names the group of lines within which bidders are expected to list the same ones.
func (c *Catalog) arena(k *kind) string {
	if c.split == tender.PerLot {
		return cmp.Or(k.key.lot, k.key.schedule)
	}
	return ""
}

func countEntries(bids []*Bid, lines [][]*kind) {
	counts := map[*kind]int{}
	for n, b := range bids {
		clear(counts)
		for _, k := range lines[n] {
			if k != nil && !b.SetAside {
				counts[k.entry]++
			}
		}
		for k, count := range counts {
			k.listers, k.most, k.second = k.listers+1, max(k.most, count), max(k.second, min(k.most, count))
		}
	}
}

// addEntry lists an entry as often as two of its arena's bidders agree that the contract has it.
// A bid must price it only if the list is the buyer's: a tabulation's row that two bidders have, or a declared line that all have.
func (c *Catalog) addEntry(k *kind, bidders int) {
	l := k.line
	listed := k.listers == bidders && !c.ownWords && (k.declared || c.tabulated) ||
		c.tabulated && !k.charge && (k.listers > 1 || l.Alternate != "") && !k.goods.divided()
	s := Slot{Unquantified: l.Quantity == nil, OwnUnits: !k.declared || k.merged, Optional: k.listers == 0 || !listed && c.split != tender.PerItem}
	k.first, k.copies = len(c.Items), max(1, k.second)
	if k.listers == 1 && (bidders == 1 || !k.declared && !c.tabulated) {
		k.copies = k.most
	}
	item := tender.Item{ID: l.Item, Description: l.Description, Lot: l.Lot, Alternate: l.Alternate, Quantity: *cmp.Or(l.Quantity, new(money.FromInt(1)))}
	schedule := l.Schedule
	if in := cmp.Or(k.lot, c.lotNamed(c.lotName(l))); in != nil && l.Lot == "" && c.bySchedule {
		schedule = in.name
	} else if in != nil {
		item.Lot = in.name
	}
	for s.Earlier = range k.copies {
		c.Items = append(c.Items, Item{Item: item, Schedule: schedule, Counted: c.Taken(l.Alternate)})
		c.Slots = append(c.Slots, s)
	}
}

// deal returns the item of each line. Lines of one entry are dealt to its items from the cheapest up,
// so that their order plays no part.
func (c *Catalog) deal(lines []offer.Line, kinds []*kind) []int {
	items := make([]int, len(lines))
	repeats := map[*kind][]int{}
	for i, k := range kinds {
		if items[i] = NoItem; k == nil {
			continue
		}
		if items[i] = k.entry.first; k.entry.copies > 1 {
			repeats[k.entry] = append(repeats[k.entry], i)
		}
	}
	for k, same := range repeats {
		slices.SortStableFunc(same, func(a, b int) int { return cheaperFirst(&lines[a], &lines[b]) })
		for n, i := range same {
			items[i] = k.first + min(n, k.copies-1)
		}
	}
	return items
}

// cheaperFirst orders lines by price, with the blank ones last.
func cheaperFirst(a, b *offer.Line) int {
	price := func(l *offer.Line) money.Decimal { return *cmp.Or(l.UnitPrice, l.Amount, &money.Decimal{}) }
	switch {
	case Blank(a) == Blank(b):
		return price(a).Cmp(price(b))
	case Blank(a):
		return 1
	}
	return -1
}
