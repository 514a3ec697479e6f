package match

import (
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// supplement adds what the buyer entered where the source is silent, and the time of a bid that has only a date.
func (e *Field) supplement(b *Bid) {
	o, entered := Editable(b.Offer), b.Entered
	b.Offer = o
	place := func(at offer.Place) offer.Place { return offer.Place("as entered in " + award.Cite(e.File, at)) }
	if m := entered.Submitted; m != nil && (o.Submitted == nil || o.Submitted.When == m.When.Date() && o.Submitted.When != m.When) {
		o.Submitted = &offer.Moment{When: m.When, At: place(m.At)}
	}
	if !e.supplements(b) {
		return
	}
	_, freight := o.Terms[offer.Freight]
	_, period := o.Terms[offer.ValidityDays]
	// A source may speak of a term in another form.
	spoken := map[string]bool{offer.Price: len(o.Lines) > 0, offer.Freight: len(o.FreightByLot) > 0, offer.ValidityDays: o.ValidUntil != nil}
	if o.ValidUntil == nil && entered.ValidUntil != nil && (!period || b.Tabulated) {
		o.ValidUntil = &offer.Moment{When: entered.ValidUntil.When, At: place(entered.ValidUntil.At)}
	}
	if o.FreightByLot == nil && len(entered.FreightByLot) > 0 && !freight {
		o.FreightByLot = map[string]offer.Figure{}
		for lot, f := range entered.FreightByLot {
			o.FreightByLot[lot] = offer.Figure{Value: f.Value, At: place(f.At)}
		}
	}
	for name, t := range entered.Terms {
		if _, stated := o.Terms[name]; !stated && !spoken[name] {
			t.At = place(t.At)
			o.Terms[name] = t
		}
	}
}

// supplements reports whether a bid has an entry that may state what its source does not.
func (e *Field) supplements(b *Bid) bool {
	return b.Entered != nil && (b.Tabulated || !e.Facts.FirstRules)
}

// Editable returns a copy whose lines and terms can be changed.
func Editable(o *offer.Offer) *offer.Offer {
	c := *o
	c.Lines, c.Terms = slices.Clone(o.Lines), map[string]offer.Term{}
	maps.Copy(c.Terms, o.Terms)
	return &c
}
