package catalog

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender"
)

// goods are the kinds of line that are for the same thing, each from other bidders.
type goods struct {
	kinds   []*kind
	bidders big.Int
	// entries are the kinds that have an item of their own, and largest is the kind with the greatest quantity.
	entries []*kind
	largest *kind
}

// divided reports whether the goods are several items, as where bids differ in quantity. Nil goods are one kind.
func (g *goods) divided() bool { return g != nil && len(g.entries) > 1 }

func ones(set *big.Int) (n int) {
	for _, word := range set.Bits() {
		n += bits.OnesCount(uint(word))
	}
	return n
}

// A pair is two kinds that may be for the same goods. Likeness is 1 for the same words, and grows with each other sign.
type pair struct {
	a, b     *kind
	likeness float64
}

// likely is the likeness from which a pair goes before those that share only a quantity.
const likely = 0.5

// link gathers the loose kinds into goods, the likeliest pairs first. The order of bids and lines plays no part.
func (c *Catalog) link(all, loose []*kind) {
	slices.SortFunc(loose, func(a, b *kind) int {
		x, y := a.key, b.key
		return cmp.Or(cmp.Compare(x.schedule, y.schedule), cmp.Compare(x.lot, y.lot), cmp.Compare(x.alternate, y.alternate),
			cmp.Compare(x.item, y.item), cmp.Compare(x.description, y.description), cmp.Compare(x.quantity, y.quantity), cmp.Compare(x.unit, y.unit))
	})
	// Codes that two bidders share are the buyer's, and tell items apart. Others may be each supplier's own.
	buyersCodes := c.tabulated && slices.ContainsFunc(all, func(k *kind) bool { return k.count > 1 && k.key.item != "" })
	byWord := index{}
	for i, k := range loose {
		k.phrase = new(phraseOf(c.wording(k.line.Item, k.line.Description)))
		k.goods = &goods{kinds: []*kind{k}}
		k.goods.bidders.Set(&k.bidders)
		byWord.add(i, *k.phrase)
		for _, code := range c.codes(k) {
			byWord.file(i, code)
		}
	}
	var pairs []pair
	for i, k := range loose {
		near, _ := byWord.near(*k.phrase, i, c.codes(k)...)
		for _, j := range near {
			if j == i || !c.mayLink(k, loose[j], buyersCodes) {
				continue
			}
			if likeness := c.likeness(k, loose[j]); likeness > 0 {
				pairs = append(pairs, pair{k, loose[j], likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	unlikely, _ := slices.BinarySearchFunc(pairs, likely, func(p pair, limit float64) int { return cmp.Or(cmp.Compare(limit, p.likeness), -1) })
	for _, p := range pairs[:unlikely] {
		join(p.a, p.b)
	}
	c.linkByQuantity(loose, buyersCodes)
	for _, p := range pairs[unlikely:] {
		join(p.a, p.b)
	}
	for _, k := range all {
		if k.goods != nil {
			c.enter(k)
		}
	}
}

// codes returns the ids by which another supplier might know a line too, marked so that they are no words.
func (c *Catalog) codes(k *kind) (codes []string) {
	if id := k.line.Item; id != "" && (c.tabulated || !c.ordinal(id) || k.line.Description == "") {
		codes = append(codes, "#"+c.Fold(id))
	}
	if k.line.Part != "" {
		codes = append(codes, "#"+c.Fold(k.line.Part))
	}
	return codes
}

func (c *Catalog) sameCode(a, b *kind) bool {
	theirs := c.codes(b)
	return slices.ContainsFunc(c.codes(a), func(code string) bool { return slices.Contains(theirs, code) })
}

func (c *Catalog) mayLink(a, b *kind, buyersCodes bool) bool {
	switch {
	case a.key.section != b.key.section, buyersCodes && a.key.item != b.key.item, shareBidder(&a.bidders, &b.bidders):
		return false
	case c.split == tender.PerItem && a.declared && b.declared:
		return a.count == 1 || b.count == 1 // words that several bidders share are the buyer's
	}
	return true
}

func shareBidder(a, b *big.Int) bool {
	x, y := a.Bits(), b.Bits()
	for i := range min(len(x), len(y)) {
		if x[i]&y[i] != 0 {
			return true
		}
	}
	return false
}

func (c *Catalog) likeness(a, b *kind) (likeness float64) {
	if o := a.phrase.in(*b.phrase); o.names != 0 || o.cover == 1 {
		likeness = (o.cover + b.phrase.in(*a.phrase).cover) / 2
	}
	if c.sameCode(a, b) {
		likeness++
	}
	if order, comparable := compareQuantities(a, b); likeness > 0 && comparable && order == 0 {
		likeness += likely
	}
	return likeness
}

// compareQuantities takes no quantity for one. A unit that is not known may be another word for the other line's.
func compareQuantities(a, b *kind) (order int, comparable bool) {
	one := money.FromInt(1)
	x, y := cmp.Or(a.line.Quantity, &one), cmp.Or(b.line.Quantity, &one)
	ratio, converts := unit.Convert(a.line.Unit, b.line.Unit)
	if ratio != nil {
		return x.Rat().Cmp(ratio.Mul(ratio, y.Rat())), true
	}
	return x.Cmp(*y), converts || (!a.declared || !b.declared) && (!unit.Known(a.line.Unit) || !unit.Known(b.line.Unit))
}

// join makes one set of goods of two, unless a bidder lists both.
func join(a, b *kind) bool {
	into, from := a.goods, b.goods
	if shareBidder(&into.bidders, &from.bidders) {
		return false
	}
	if len(into.kinds) < len(from.kinds) {
		into, from = from, into
	}
	into.bidders.Or(&into.bidders, &from.bidders)
	for _, k := range from.kinds {
		k.goods, into.kinds = into, append(into.kinds, k)
	}
	return true
}

// linkByQuantity joins goods whose words have nothing in common, as in two languages, where their quantities are equal.
func (c *Catalog) linkByQuantity(loose []*kind, buyersCodes bool) {
	type shelf struct {
		section
		quantity string
		charge   bool
	}
	waiting, seen := map[shelf][]*kind{}, map[*goods]bool{}
	widestFirst := slices.SortedStableFunc(slices.Values(loose), func(a, b *kind) int { return ones(&b.goods.bidders) - ones(&a.goods.bidders) })
	for _, k := range widestFirst {
		if seen[k.goods] || k.declared && (c.split == tender.PerItem || k.key.quantity == "" && !k.charge) {
			continue
		}
		at := shelf{k.key.section, cmp.Or(k.key.quantity, "1"), k.charge}
		others := waiting[at]
		if !slices.ContainsFunc(others[max(0, len(others)-mostCandidates):], func(other *kind) bool { return c.mayLink(other, k, buyersCodes) && join(other, k) }) {
			waiting[at] = append(others, k)
		}
		seen[k.goods] = true
	}
}

// enter gives a kind the item of an earlier one of its goods, where the two can be priced as one.
func (c *Catalog) enter(k *kind) {
	g := k.goods
	if order, _ := compareQuantities(k, cmp.Or(g.largest, k)); g.largest == nil || order > 0 {
		g.largest = k
	}
	for _, other := range g.entries[:min(len(g.entries), mostCandidates)] {
		ratio, _ := unit.Convert(k.line.Unit, other.line.Unit)
		_, comparable := compareQuantities(k, other)
		if comparable && ratio == nil && k.key.quantity == other.key.quantity && (c.split != tender.PerItem || c.surelySame(k, other)) {
			k.entry, other.merged, other.lot = other, true, cmp.Or(other.lot, k.lot)
			return
		}
	}
	g.entries = append(g.entries, k)
}

// surelySame reports whether two linked kinds may compete for one item of an award by item.
func (c *Catalog) surelySame(a, b *kind) bool {
	if a.declared && b.declared || c.tabulated {
		return a.phrase.saysSame(*b.phrase) && (a.key.item == b.key.item || !c.tabulated)
	}
	return !a.phrase.otherFigures(*b.phrase) && c.likeness(a, b) >= likely+0.4
}
