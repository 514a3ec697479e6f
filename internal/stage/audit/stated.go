package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/tender/offer"
)

// stated is every value that the readers found, whether or not it reached the comparison. It leaves out
// places, notes and messages, whose wording a later release may change.
func stated(readings []offer.File) (r rows) {
	for _, reading := range readings {
		if reading.Failure != "" {
			r.add(reading.Source, "an unreadable file")
			continue
		}
		r.add(reading.Source, "a readable file")
		if reading.Offer != nil {
			r.offer(reading.Source+", ", reading.Offer)
		}
		for _, s := range deref(reading.ScoreSheet).Scores {
			label := fmt.Sprintf("%s, %s, %s, %s", reading.Source, s.Supplier, s.Criterion, s.Evaluator)
			r.add(label+", mark", number(s.Mark))
			r.add(label+", comment", s.Comment)
		}
		for _, t := range reading.Tabulations {
			r.add(reading.Source+", description", t.Description)
			r.add(reading.Source+", currency", string(t.Currency))
			for i := range t.Offers {
				r.offer(fmt.Sprintf("%s, bid %d, ", reading.Source, i+1), &t.Offers[i])
			}
		}
	}
	return r
}

func (r *rows) offer(prefix string, o *offer.Offer) {
	r.add(prefix+"id", o.ID)
	r.add(prefix+"name", o.Name)
	r.add(prefix+"submitted", string(deref(o.Submitted).When))
	r.add(prefix+"valid until", string(deref(o.ValidUntil).When))
	r.add(prefix+"currency", cmp.Or(string(o.Currency), o.CurrencySign))
	r.add(prefix+"set aside", setAside(o.Excluded, o.MaybeExcluded))
	if o.OpenScope != nil {
		r.add(prefix+"scope", "open")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Terms)) {
		r.add(prefix+name, term(o.Terms[name]))
	}
	for _, lot := range slices.Sorted(maps.Keys(o.FreightByLot)) {
		r.add(prefix+"freight for lot "+lot, number(new(o.FreightByLot[lot].Value)))
	}
	for i, l := range o.Lines {
		text := ""
		for _, part := range [][2]string{
			{"schedule", l.Schedule}, {"lot", l.Lot}, {"alternate", l.Alternate}, {"item", l.Item}, {"description", l.Description},
			{"quantity", number(l.Quantity)}, {"unit", l.Unit}, {"unit price", number(l.UnitPrice)}, {"per", number(l.Per)},
			{"amount", number(l.Amount)}, {"currency", string(l.Currency)}, {"set aside", setAside(l.Excluded, l.MaybeExcluded)},
		} {
			if part[1] != "" {
				text += fmt.Sprintf(", %s %q", part[0], part[1])
			}
		}
		for _, tier := range l.Tiers {
			text += fmt.Sprintf(", %s from %s", number(&tier.UnitPrice), number(&tier.From))
		}
		r.add(fmt.Sprintf("%sline %d", prefix, i+1), "a line"+text)
	}
}

func setAside(surely, perhaps *offer.Note) string {
	switch {
	case surely != nil:
		return "yes"
	case perhaps != nil:
		return "perhaps"
	}
	return ""
}
