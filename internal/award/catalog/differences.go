package catalog

import (
	"cmp"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

const (
	// mostLacks is how many lines that a bid lacks are listed for one lot.
	mostLacks = 10
	// A line is minor if it is at most one part in minorParts of its bid.
	minorParts = 5
)

// A Difference is a way in which a bid may not be for the same goods as the case, or as a rival.
type Difference struct {
	Kind DifferenceKind
	Item int
	// Line is the bid's own, and nil where it has none.
	Line *offer.Line
	// Other is a line of the bid at index Rival. It is nil where Line is held against the case's item, or against nothing.
	Other *offer.Line
	Rival int
	// Reworded is set where each side has words that the other lacks, as honest wordings of one thing do.
	Reworded bool
}

// A DifferenceKind says what a Difference is.
type DifferenceKind int

// The kinds of difference.
const (
	Wording DifferenceKind = iota // the words differ, which may mean nothing
	Fewer                         // the quantity is less than the rival's, or in a unit that does not compare
	Unequal                       // declared bids give one name different quantities, so neither is known to be the need
	Figures                       // the words are the same but for their figures
	Lacking                       // the rival's line has no match, or the bid's own has no price
	Extra                         // a minor line that a rival does not have
	Twin                          // the two may be one item, which an award by item would buy twice
	Apart                         // it may be a credit or a fee, which a split award would buy by itself
	OddLot                        // its lot may be other lots together
	TwinLot                       // its lot may be the rival's under another name, which a split award would buy twice
)

// A comparer finds the differences among bids whose items are derived.
type comparer struct {
	*Catalog
	bids   []*Bid
	totals map[int]money.Decimal
	// partial holds, by arena, a kind for each of the goods that some bidder lacks and need not price.
	partial map[string][]*kind
	bidders map[string]int
	// nearest holds the difference of each kind from the others of its goods, once found.
	nearest map[*kind]*Difference
}

func (c *Catalog) findDifferences(bids []*Bid, lines [][]*kind, loose []*kind, bidders map[string]int) {
	m := comparer{c, bids, map[int]money.Decimal{}, map[string][]*kind{}, bidders, map[*kind]*Difference{}}
	// Among declared proposals, one that has no line in common with the others is taken to describe the whole need in its own way.
	open, linked := c.tabulated || slices.ContainsFunc(bids, func(b *Bid) bool { return !b.Declared }), make([]bool, len(bids))
	for n := range bids {
		linked[n] = open || slices.ContainsFunc(lines[n], func(k *kind) bool {
			return k != nil && (k.count > 1 || k.goods != nil && len(k.goods.kinds) > 1)
		})
	}
	for _, k := range loose {
		if k == k.goods.largest && m.someLack(k) && c.Slots[k.entry.first].Optional && c.Taken(k.line.Alternate) && linked[k.bid] {
			m.partial[c.arena(k)] = append(m.partial[c.arena(k)], k)
		}
	}
	for n, b := range bids {
		if !b.SetAside {
			b.Differences = m.of(n, lines[n], linked[n])
		}
	}
}

func (m comparer) someLack(k *kind) bool {
	return k.goods != nil && ones(&k.goods.bidders) < m.bidders[m.arena(k)]
}

func (m comparer) of(n int, kinds []*kind, mayLack bool) (all []Difference) {
	b := m.bids[n]
	// Declared bids are held against each other's words only where they show that they price one list.
	oneList := m.tabulated || !b.Declared || slices.ContainsFunc(kinds, func(k *kind) bool { return k != nil && k.count > 1 })
	var arenas []string
	for i, k := range kinds {
		l := &b.Lines[i]
		if k == nil || !m.Taken(l.Alternate) {
			continue
		}
		if arena := m.arena(k); mayLack && m.partial[arena] != nil && (arenas == nil || arenas[len(arenas)-1] != arena) {
			arenas = append(arenas, arena)
		}
		if in := m.lotNamed(m.lotName(l)); in != nil && in.twins != nil && !Blank(l) {
			all = append(all, Difference{Kind: TwinLot, Item: b.ItemOf[i], Line: l, Other: in.twins[0].line, Rival: in.twins[0].bid})
		} else if in != nil && in.odd && !Blank(l) {
			all = append(all, Difference{Kind: OddLot, Item: b.ItemOf[i], Line: l})
		}
		found := m.ofLine(n, l, k)
		if found == nil || found.Kind == Wording && !oneList {
			continue
		}
		d := *found
		if d.Item, d.Line = b.ItemOf[i], l; oneList && b.Declared && !m.tabulated && (d.Kind == Wording || d.Kind == Figures) && m.bids[d.Rival].Declared {
			d.Kind = Lacking // in one list, another name is another item
		}
		all = append(all, d)
	}
	slices.Sort(arenas)
	for _, arena := range slices.Compact(arenas) {
		all = append(all, m.lacks(n, kinds, arena, oneList)...)
	}
	return all
}

func (m comparer) ofLine(n int, l *offer.Line, k *kind) *Difference {
	switch {
	case Blank(l) && m.Slots[k.entry.first].Optional && (l.Quantity != nil || k.count > 1):
		return &Difference{Kind: Lacking}
	case !Blank(l) && m.mayBeNoPart(n, l, k):
		return &Difference{Kind: Apart}
	case Blank(l) || k.goods == nil:
		return nil
	case m.split == tender.PerItem || !m.someLack(k) || !m.Slots[k.entry.first].Optional:
	case roughAmount(l).Sign() > 0 && k.charge && m.minor(n, l):
		return &Difference{Kind: Extra}
	case len(k.goods.kinds) == 1 && !m.bids[n].Declared && roughAmount(l).Sign() != 0:
		return &Difference{Kind: Wording}
	}
	d, found := m.nearest[k]
	if !found {
		d = m.fromOthers(k)
		m.nearest[k] = d
	}
	return d
}

// mayBeNoPart reports whether a line that a split award would buy by itself may be a credit or a fee on the bid's other lines.
func (m comparer) mayBeNoPart(n int, l *offer.Line, k *kind) bool {
	switch {
	case m.literal || m.split == tender.Whole || len(m.bids[n].Lines) == 1:
		return false
	case roughAmount(l).Sign() < 0:
		return !m.tabulated && (m.split == tender.PerItem || m.bidders[m.arena(k)] == 1)
	}
	return m.split == tender.PerItem && !m.tabulated && !m.bids[n].Declared && k.count == 1 && k.goods != nil && len(k.goods.kinds) == 1 &&
		(k.charge || cmp.Or(k.key.quantity, "1") == "1" && m.minor(n, l))
}

// fromOthers returns the gravest difference between a kind and the others of its goods, or nil.
func (m comparer) fromOthers(k *kind) (gravest *Difference) {
	g := k.goods
	for _, other := range slices.Concat([]*kind{g.largest}, g.entries[:min(len(g.entries), 2)], g.kinds[:min(len(g.kinds), mostCandidates)]) {
		d := &Difference{Other: other.line, Rival: other.bid}
		switch order, comparable := compareQuantities(k, other); {
		case other == k:
			continue
		case !m.tabulated && k.declared && other.declared && k.key.item == other.key.item && k.key.quantity != other.key.quantity:
			d.Kind = Unequal
		case m.split == tender.PerItem && other.entry != k.entry:
			d.Kind = Twin
		case order < 0 || !comparable:
			d.Kind = Fewer
		case k.phrase.otherFigures(*other.phrase):
			d.Kind = Figures
		case order == 0 && converts(k.line.Unit, other.line.Unit) && k.phrase.saysSame(*other.phrase):
			continue
		default:
			d.Reworded = order == 0 && k.phrase.rewords(*other.phrase)
		}
		if d.Kind != Wording {
			return d
		}
		gravest = cmp.Or(gravest, d)
	}
	return gravest
}

// lacks returns the goods of an arena that a bid has no line for.
func (m comparer) lacks(n int, own []*kind, arena string, oneList bool) (all []Difference) {
	b, seen := m.bids[n], 0
	for _, k := range m.partial[arena] {
		if k.goods.bidders.Bit(n) == 1 {
			continue
		}
		d := Difference{Kind: Lacking, Item: k.entry.first, Other: k.line, Rival: k.bid}
		small := cmp.Or(k.key.quantity, "1") == "1" && m.minor(k.bid, k.line)
		switch seen++; {
		case len(all) == mostLacks:
			return all
		case seen > mostLacks:
		case small && (k.charge || !oneList && k.declared):
			continue
		case !b.Declared && (small || bundled(k, own)):
			d.Kind = Wording
		}
		all = append(all, d)
	}
	return all
}

// bundled reports whether one of a bid's lines has all the words of a rival's, in the same quantity.
func bundled(k *kind, own []*kind) bool {
	return slices.ContainsFunc(own, func(mine *kind) bool {
		return mine != nil && mine.phrase != nil && mine.key.quantity == k.key.quantity && k.phrase.in(*mine.phrase).cover == 1
	})
}

// minor reports whether a line of the bid at index n is a small part of it, or a credit.
func (m comparer) minor(n int, l *offer.Line) bool {
	total, known := m.totals[n]
	if !known {
		for i := range m.bids[n].Lines {
			if l := &m.bids[n].Lines[i]; m.Taken(l.Alternate) {
				total = total.Add(roughAmount(l))
			}
		}
		m.totals[n] = total
	}
	return !Blank(l) && roughAmount(l).Mul(money.FromInt(minorParts)).Cmp(total) <= 0
}

// roughAmount is near enough to tell a line's size. It is no price.
func roughAmount(l *offer.Line) money.Decimal {
	if l.Amount != nil || l.UnitPrice == nil || l.Per != nil {
		return *cmp.Or(l.Amount, l.UnitPrice, &money.Decimal{})
	}
	return l.UnitPrice.Mul(*cmp.Or(l.Quantity, new(money.FromInt(1))))
}
