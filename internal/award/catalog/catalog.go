// Package catalog settles what is being bought, and which item each line of a bid is for.
//
// Where the case lists its items (listed.go), a line is matched to one surely (match.go) or by a guess (guess.go).
// Otherwise the items are derived from the bids (derived.go), whose lines are linked to each other (link.go) and
// compared (differences.go) within their lots (lots.go). Both go by ids, quantities and the likeness of words (words.go), and know no word's meaning.
package catalog

import (
	"cmp"
	"math"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// NoItem stands for the item of a line that matches none.
const NoItem = -1

// An Item is a line that every bid prices: the case's, or else one that the bids themselves list.
type Item struct {
	tender.Item
	Schedule string `json:"schedule,omitempty"`
	// Counted is false for an alternate that was not taken.
	Counted bool `json:"counted"`
}

// A Slot is what is known of an item beyond what a comparison reports.
type Slot struct {
	// Optional is set where a bid that does not price the item is not incomplete for that.
	Optional bool
	// Earlier counts the items just before this one that are the same line over again.
	Earlier int
	// Unquantified is set where the bids give no quantity.
	Unquantified bool
	// OwnUnits is set where the bids' lines were found to have the same quantity, so that their units need not convert.
	OwnUnits bool
	// UnitAssumed is set where the item has its unit from a bid, and no bid bears out its quantity in that unit.
	UnitAssumed bool
}

// A Bid is one offer's lines. New fills in its Matching.
type Bid struct {
	Lines []offer.Line
	// Declared is set where the format says what each field means, so that a line's id is the buyer's.
	Declared bool
	// SetAside takes from the bid its say in what the others must price.
	SetAside bool
	Matching
}

// A Matching says what an offer's lines are for.
type Matching struct {
	// ItemOf holds the item of each line, or NoItem.
	ItemOf []int
	// Guesses holds, by line, the likeliest items of those whose match is not sure. The first is the one in ItemOf.
	Guesses map[int][]int
	// Reworded lists the other lines that are matched although their words are not their items'.
	Reworded []int
	// Free lists the items that no line is sure to be for. Least and Most bound their quantities.
	Free        []int
	Least, Most money.Decimal
	Differences []Difference
}

// A Catalog is the items that bids price, and the means to tell which one a line is for.
type Catalog struct {
	// Items and Slots have the same indexes.
	Items []Item
	Slots []Slot
	// Derived is set where the case lists no items, and Unmatched where the proposals are then not shown to list the same lines.
	Derived, Unmatched bool
	// ownWords is set where they do not list them letter for letter.
	ownWords bool

	tabulated bool
	split     tender.Split
	taken     map[string]bool
	// fullNames holds the key of the alternate that a case means by a part of its name.
	fullNames, folded map[string]string
	listing
	lots
	// kinds indexes derived items.
	kinds map[lineKey]*kind
}

// New lists a case's items, and matches each bid's lines to them. With literalLots, each name is a lot of its own.
func New(tendered *tender.Case, bids []*Bid, literalLots bool) *Catalog {
	c := &Catalog{Derived: len(tendered.Items) == 0, tabulated: tendered.Tabulation != nil, split: tendered.Method.Award,
		taken: map[string]bool{}, fullNames: map[string]string{}, folded: map[string]string{}, lots: lots{byName: map[string]*lot{}, literal: literalLots}}
	c.take(tendered, bids)
	switch {
	case literalLots:
	case c.Derived:
		c.deriveLots(tendered, bids)
	default:
		c.listLots(tendered.Items)
	}
	if c.Derived {
		c.derive(bids)
	} else {
		c.list(tendered.Items)
		for _, b := range bids {
			b.Matching = c.matchListed(b.Lines, b.Declared)
		}
		c.dropShared(bids)
	}
	c.settleUnits(bids)
	return c
}

// Fold returns the key under which a name matches whatever its letter case, spacing and punctuation.
func (c *Catalog) Fold(text string) string {
	key, ok := c.folded[text]
	if !ok {
		key = cmp.Or(notation.Words(text), notation.Clean(text))
		c.folded[text] = key
	}
	return key
}

// LotOf returns the folded name of an item's lot. A tabulation's schedule serves where it has none.
func (c *Catalog) LotOf(item int) string {
	return c.Fold(cmp.Or(c.Items[item].Lot, c.Items[item].Schedule))
}

// Blank reports whether a line has no price of any kind.
func Blank(l *offer.Line) bool { return l.UnitPrice == nil && l.Amount == nil && len(l.Tiers) == 0 }

// Seal frees what only Match needs, which may then not be called.
func (c *Catalog) Seal() { c.kinds, c.folded = nil, map[string]string{} }

// Match matches other lines than a bid's own as if they were that bid's.
func (c *Catalog) Match(b *Bid, lines []offer.Line) Matching {
	if !c.Derived {
		return c.matchListed(lines, b.Declared)
	}
	return Matching{ItemOf: c.deal(lines, c.kindsOf(lines, b.Declared)), Differences: b.Differences}
}

// quantityKey is the same for 2 and 2.00, and empty for no quantity.
func quantityKey(quantity *money.Decimal) string {
	if quantity == nil {
		return ""
	}
	if quantity.Places() == 0 {
		return quantity.String()
	}
	return strings.TrimSuffix(strings.TrimRight(quantity.String(), "0"), ".")
}

// settleUnits gives an item that names no unit the commonest one among its bidders.
// A case's own item is counted singly if any bidder counts it.
func (c *Catalog) settleUnits(bids []*Bid) {
	type choice struct {
		item int
		unit string
	}
	votes, borneOut := map[choice]int{}, map[choice]bool{}
	for _, b := range bids {
		for i, item := range b.ItemOf {
			l := &b.Lines[i]
			if b.SetAside || item == NoItem || c.Items[item].Unit != "" || l.Unit == "" || Blank(l) {
				continue
			}
			votes[choice{item, l.Unit}]++
			if l.Quantity != nil && l.Quantity.Equal(c.Items[item].Quantity) {
				borneOut[choice{item, l.Unit}] = true
			}
		}
	}
	best := make([]int, len(c.Items))
	for v, n := range votes {
		item := &c.Items[v.item]
		switch {
		case !c.Derived && unit.Counts(v.unit):
			best[v.item], item.Unit, c.Slots[v.item].UnitAssumed = math.MaxInt, "each", false
		case n > best[v.item] || n == best[v.item] && v.unit < item.Unit:
			best[v.item], item.Unit, c.Slots[v.item].UnitAssumed = n, v.unit, !c.Derived && !borneOut[v]
		}
	}
}
