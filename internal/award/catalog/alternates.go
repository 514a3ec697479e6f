package catalog

import (
	"cmp"
	"strings"

	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// take records the alternates that the case takes. A name that none has may be a part of exactly one's, as 1 is of "Variante 1 Dach".
func (c *Catalog) take(tendered *tender.Case, bids []*Bid) {
	if len(tendered.Method.Alternates) == 0 {
		return
	}
	offered := map[string]bool{}
	for _, item := range tendered.Items {
		offered[c.AlternateKey(item.Alternate)] = true
	}
	for _, b := range bids {
		for i := 0; c.Derived && i < len(b.Lines); i++ {
			offered[c.AlternateKey(b.Lines[i].Alternate)] = true
		}
	}
	for _, name := range tendered.Method.Alternates {
		key := c.AlternateKey(name)
		var holders []string
		for full := range offered {
			if strings.Contains(" "+full+" ", " "+key+" ") {
				holders = append(holders, full)
			}
		}
		if len(holders) == 1 {
			c.fullNames[key] = holders[0]
		}
		c.taken[c.AlternateKey(name)] = true
	}
}

// Taken reports whether the case takes an alternate. It is true of the base bid, whose name is empty.
func (c *Catalog) Taken(alternate string) bool {
	return alternate == "" || c.taken[c.AlternateKey(alternate)]
}

// AlternateKey lets "1", "Alt 1" and "Alternate No. 1" name the same alternate. No reader can do this, since the case names alternates too.
func (c *Catalog) AlternateKey(name string) string {
	if name == "" {
		return ""
	}
	key := notation.BareAlternate(c.Fold(name))
	return cmp.Or(c.fullNames[key], key)
}
