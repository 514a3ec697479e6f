package award

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// Split reports whether the case is awarded lot by lot, or item by item.
func (c *Comparison) Split() bool { return len(c.Lots) > 0 }

// Bid returns a supplier's bid, or nil where it made none.
func (o *Outcome) Bid(id string) *Bid {
	for i := range o.Suppliers {
		if o.Suppliers[i].ID == id {
			return &o.Suppliers[i]
		}
	}
	return nil
}

// WinningBid returns nil where there is no winner.
func (o *Outcome) WinningBid() *Bid {
	if o.Winner == nil {
		return nil
	}
	return o.Bid(*o.Winner)
}

// LeadingBid returns nil where there is no leader.
func (o *Outcome) LeadingBid() *Bid {
	if o.Leader == nil {
		return nil
	}
	return o.Bid(*o.Leader)
}

// Count returns the number of bids that pass test.
func (o *Outcome) Count(test func(*Bid) bool) (n int) {
	for i := range o.Suppliers {
		if test(&o.Suppliers[i]) {
			n++
		}
	}
	return n
}

// IsEligible is false while a doubt leaves the bid's eligibility open.
func (b *Bid) IsEligible() bool { return b.Eligible != nil && *b.Eligible }

// IsIneligible is false while a doubt leaves the bid's eligibility open.
func (b *Bid) IsIneligible() bool { return b.Eligible != nil && !*b.Eligible }

// IsAdjusted reports whether the bid is ranked on another figure than its price.
func (b *Standing) IsAdjusted() bool {
	return b.Price != nil && b.EvaluatedPrice != nil && !b.Price.Equal(*b.EvaluatedPrice)
}

// AllNotes returns the readers' notes on the files, and then those on each bid under its supplier's name.
func (c *Comparison) AllNotes() []Note {
	all := append([]Note{}, c.Notes...)
	for i := range c.Suppliers {
		for _, note := range c.Suppliers[i].Notes {
			all = append(all, Note{c.Suppliers[i].Name + ": " + note.Text, note.From})
		}
	}
	return all
}

// Digest is the same for two comparisons only if their JSON is. It encodes one lot and one bid at a time.
func (c *Comparison) Digest() (string, error) {
	sum, rest := sha256.New(), *c
	rest.Lots, rest.Suppliers = c.Lots[:0], c.Suppliers[:0]
	encoder := json.NewEncoder(sum)
	err := encoder.Encode(&rest)
	for i := 0; i < len(c.Suppliers) && err == nil; i++ {
		err = encoder.Encode(&c.Suppliers[i])
	}
	for i := 0; i < len(c.Lots) && err == nil; i++ {
		err = encoder.Encode(&c.Lots[i])
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

// LotsOfItems returns the index of each item's lot, which is 0 under a whole award. Items that are not counted get one past the last.
func (c *Comparison) LotsOfItems() []int {
	lotKey := func(name string) string { return cmp.Or(notation.Words(name), notation.Clean(name)) }
	byName := map[string]int{}
	for i, lot := range c.Lots {
		byName[lotKey(lot.ID)] = i
	}
	lots, counted := make([]int, len(c.Items)), 0
	for i, item := range c.Items {
		switch {
		case !item.Counted:
			lots[i] = max(1, len(c.Lots))
		case c.Method.Award == tender.PerItem:
			lots[i], counted = counted, counted+1
		case c.Method.Award == tender.PerLot:
			lots[i] = byName[lotKey(cmp.Or(item.Lot, item.Schedule))]
		}
	}
	return lots
}
