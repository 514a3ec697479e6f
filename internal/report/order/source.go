package order

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func fold(text string) string { return cmp.Or(notation.Words(text), notation.Clean(text)) }

// LotsOfItems maps the index of each item that is bought to its lot's id.
func LotsOfItems(c *award.Comparison) map[int]string {
	byName := map[string]string{}
	for _, lot := range c.Lots {
		byName[fold(lot.ID)] = lot.ID
	}
	lotOf := map[int]string{}
	for i, item := range c.Items {
		switch {
		case !item.Counted:
		case !c.Split():
			lotOf[i] = run.WholeAward
		case c.Method.Award == tender.PerItem: // the lots are the items that are bought, in order
			lotOf[i] = c.Lots[len(lotOf)].ID
		default:
			lotOf[i] = byName[fold(cmp.Or(item.Lot, item.Schedule))]
		}
	}
	return lotOf
}

// A source holds the lines of a bid's own file by each place that their prices stand in.
type source map[offer.Place][]*offer.Line

func sourceOf(facts *award.Facts, b *award.Bid) source {
	var offers []*offer.Offer
	for _, file := range facts.Readings {
		if file.Source != b.Source {
			continue
		}
		offers = append(offers, file.Offer)
		for _, t := range file.Tabulations {
			for i := range t.Offers {
				offers = append(offers, &t.Offers[i])
			}
		}
	}
	for _, entry := range facts.Case.Suppliers {
		if entry.ID == b.ID && b.Source == facts.Case.File {
			offers = append(offers, entry.Entered)
		}
	}
	// Rivals' lines in a tabulation can share a place, such as a line of a page.
	if named := slices.DeleteFunc(slices.Clone(offers), func(o *offer.Offer) bool { return o == nil || o.Name != b.Name }); len(named) > 0 {
		offers = named
	}
	s := source{}
	for _, o := range offers {
		for i := 0; o != nil && i < len(o.Lines); i++ {
			l := &o.Lines[i]
			places := []offer.Place{l.At, l.AmountAt}
			for _, tier := range l.Tiers {
				places = append(places, tier.At)
			}
			for _, at := range slices.Compact(slices.Sorted(slices.Values(places))) {
				s[at] = append(s[at], l)
			}
		}
	}
	return s
}

// find returns the line that a price was read from. It returns nil rather than guess between two.
func (s source) find(l award.Line, item *award.Item) *offer.Line {
	found := s[l.At]
	for _, fits := range []func(*offer.Line) bool{
		func(o *offer.Line) bool { return o.Item != "" && fold(o.Item) == fold(item.ID) },
		func(o *offer.Line) bool { return o.Description != "" && fold(o.Description) == fold(item.Description) },
		func(o *offer.Line) bool {
			return o.UnitPrice != nil && l.UnitPrice != nil && o.UnitPrice.Equal(*l.UnitPrice)
		},
	} {
		if len(found) < 2 {
			break
		}
		if fitting := slices.DeleteFunc(slices.Clone(found), func(o *offer.Line) bool { return !fits(o) }); len(fitting) > 0 {
			found = fitting
		}
	}
	if len(found) != 1 || l.At == "" {
		return nil
	}
	return found[0]
}

// position is a line's number in its quotation: 3, 12. or 2.1.
var position = regexp.MustCompile(`^\d{1,3}(\.\d{0,2})?$`)

// partNumber also takes the line's own id, unless that is the buyer's or only counts the lines.
func partNumber(l *offer.Line, item *award.Item) string {
	if fold(l.Item) == fold(item.ID) || fold(l.Item) == fold(item.Description) || position.MatchString(l.Item) {
		return cmp.Or(l.SKU, l.Part)
	}
	return cmp.Or(l.SKU, l.Part, l.Item)
}
