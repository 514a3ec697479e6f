package award

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Frame is what gives an answer's value its meaning: the case as it was written, and what its bids settled.
type Frame struct {
	Case     *tender.Case
	Currency money.Currency
	TaxBasis tender.TaxBasis
	Items    []Item
}

// Meaning returns a digest of what a reply's value stands for, or nothing where no change to the case can change that.
func (f Frame) Meaning(a *Reply) string {
	var parts []string
	if a.amount {
		parts = append(parts, string(f.Currency), string(f.TaxBasis))
		for _, item := range f.Case.Items {
			parts = append(parts, "quantity "+item.ID+" "+item.Quantity.Trim().String())
		}
	}
	if a.assumes {
		parts = append(parts, "in "+string(f.Currency))
	}
	if a.Is(AddToPrice) {
		parts = append(parts, "added "+Digest(f.enteredCharges(a.suppliers)...))
	}
	if a.Is(SetValue) && a.most != nil {
		parts = append(parts, "out of "+a.most.Trim().String())
	}
	for i := range f.Items {
		if slices.Contains(a.Items, f.Items[i].ID) {
			parts = append(parts, AboutItem(&f.Items[i]))
		}
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	return Digest(parts...)[:32]
}

// enteredCharges lists what the buyer typed into some suppliers' prices, since that may be what an answer has added already.
// A tabulation's question may be about any of its bids.
func (f Frame) enteredCharges(suppliers []string) (all []string) {
	for _, s := range f.Case.Suppliers {
		if s.Entered == nil || f.Case.Tabulation == nil && !slices.Contains(suppliers, s.ID) {
			continue
		}
		for _, name := range offer.Priced {
			if t, entered := s.Entered.Terms[name]; entered {
				all = append(all, name+" "+phrase.TermText(t))
			}
		}
		for _, lot := range slices.Sorted(maps.Keys(s.Entered.FreightByLot)) {
			all = append(all, lot+" "+s.Entered.FreightByLot[lot].Value.Trim().String())
		}
	}
	return all
}

// AboutItem is what an answer about an item is bound to.
func AboutItem(i *Item) string {
	return fmt.Sprintf("item %q", []string{i.ID, phrase.SameWords(i.Description), phrase.SameWords(i.Unit)})
}

// Key stands for a bid for as long as its file does, whatever else changes in the case. A typed bid goes by its id.
func (f *Facts) Key(id, source string) string {
	switch i := slices.IndexFunc(f.Readings, func(r offer.File) bool { return r.Source == source }); {
	case i < 0 || f.Readings[i].SHA256 == "":
		return Digest(id)[:32]
	case f.Case.Tabulation != nil:
		return Digest(f.Readings[i].SHA256, f.Case.ID, id)[:32]
	default:
		return Digest(f.Readings[i].SHA256)[:32]
	}
}

// Bind returns an answer to one of the comparison's questions with what it means now, so that it lapses when that changes.
func (c *Comparison) Bind(facts *Facts, a tender.Answer) tender.Answer {
	q := c.Question(a.Question)
	if q == nil {
		return a
	}
	reply := q.Parse(a.Answer)
	if reply != nil {
		a.Meant = Frame{&facts.Case, c.Currency, c.TaxBasis, c.Items}.Meaning(reply)
	}
	for _, id := range q.Suppliers {
		if b := c.Bid(id); b != nil && reply.Is(Exclude) {
			a.SetsAside = append(a.SetsAside, facts.Key(id, b.Source))
		}
	}
	return a
}
