package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Part is one award: the whole case, a lot or an item.
type Part struct {
	ID     string
	Budget *money.Decimal
	// Needed lists the items that a complete bid prices.
	Needed []int
}

// Split reports whether the award is by lot or by item.
func (e *Field) Split() bool { return e.Parts[0].ID != "" }

// FeesApart reports whether the fees under a bid's lines count as charges. As lines they would be awarded by themselves.
func (e *Field) FeesApart() bool {
	return e.Method.Award != tender.Whole && len(e.Items) == 0 && !e.Facts.NoOrderTerms
}

// withoutFees takes an offer's fees out of its lines, and out of their stated sum.
func withoutFees(o *offer.Offer) *offer.Offer {
	own := o
	for _, c := range o.Charges {
		i := slices.IndexFunc(own.Lines, func(l offer.Line) bool {
			return c.Term == offer.Fee && l.At == c.At && l.Quantity == nil && l.Amount != nil
		})
		if i < 0 {
			continue
		}
		own = Editable(own)
		if t := own.Terms[offer.Price]; t.Number != nil {
			t.Number = new(t.Number.Sub(*own.Lines[i].Amount))
			own.Terms[offer.Price] = t
		}
		own.Lines = slices.Delete(own.Lines, i, i+1)
	}
	return own
}

// listItems makes the catalog, and notes the units that it had to take from the bids.
func (e *Field) listItems() {
	var bids []*catalog.Bid
	freeForm := map[string]bool{}
	for _, r := range e.Facts.Readings {
		freeForm[r.Source] = r.Reading != nil
	}
	for _, b := range e.Bids {
		if b.Offer != nil {
			if e.FeesApart() {
				b.Offer = withoutFees(b.Offer)
			}
			b.Listed = catalog.Bid{Lines: b.Offer.Lines, Declared: !freeForm[b.Source] && !b.Offer.OwnNumbers, SetAside: b.SetAside()}
			bids, e.listed = append(bids, &b.Listed), append(e.listed, b)
		}
	}
	e.Catalog = catalog.New(&e.Case, bids, e.Facts.NoOrderTerms)
	var assumed []string
	for i, item := range e.Catalog.Items {
		if e.Catalog.Slots[i].UnitAssumed && !unit.IsLumpSum(item.Unit) {
			assumed = append(assumed, phrase.ItemName(item.ID, item.Description)+" (taken as "+notation.Quote(item.Unit)+")")
		}
	}
	if assumed != nil {
		e.Notes = append(e.Notes, award.Note{Text: "The case names no unit for " + phrase.Listing(assumed, len(assumed)) + ", so the bids' own was used.", From: award.Cite(e.File, "")})
	}
}

// checkAlternates refuses an alternate that is taken but not on offer.
func (e *Field) checkAlternates() error {
	offered := map[string]bool{}
	var names []string
	for _, item := range e.Catalog.Items {
		if key := e.Catalog.AlternateKey(item.Alternate); key != "" && !offered[key] {
			offered[key], names = true, append(names, notation.Quote(item.Alternate))
		}
	}
	taken := map[string]string{}
	for _, name := range e.Method.Alternates {
		key, ordered := e.Catalog.AlternateKey(name), slices.Contains(e.Method.AlternatesInOrder, name)
		list := "method.alternates"
		if ordered {
			list += "_in_order"
		}
		switch {
		case !offered[key]:
			return e.Invalid("", "the alternates to buy (`%s`) include %s, which no item belongs to; the alternates on offer are: %s",
				list, notation.Quote(name), cmp.Or(phrase.Listing(names, len(names)), "none"))
		case ordered && taken[key] != "":
			return e.Invalid("", "the alternates to buy (`%s`) include %s and %s, which are the same alternate; keep one", list, notation.Quote(taken[key]), notation.Quote(name))
		}
		taken[key] = name
	}
	return nil
}

// divide makes the parts and gives each item to one. An item that is not counted has none.
func (e *Field) divide() error {
	index := map[string]int{}
	repeats := map[string]int{}
	budgets := e.lotBudgets()
	e.PartOf = make([]int, len(e.Catalog.Items))
	for i, item := range e.Catalog.Items {
		if !item.Counted {
			continue
		}
		p := Part{Budget: e.Budget}
		switch e.Method.Award {
		case tender.PerLot:
			p.ID = cmp.Or(item.Lot, item.Schedule)
			if p.ID == "" {
				return e.Invalid("", "the award is by lot, but %s is in no lot; give every item a lot", phrase.ItemName(item.ID, item.Description))
			}
			p.Budget = budgets[e.Catalog.Fold(p.ID)]
		case tender.PerItem:
			stem := phrase.Clip(cmp.Or(item.ID, item.Description, "item"), 80)
			p.ID, p.Budget = stem, nil
			for _, clash := index[p.ID]; clash; _, clash = index[p.ID] {
				repeats[stem]++
				p.ID = fmt.Sprintf("%s-%d", stem, repeats[stem]+1)
			}
		}
		key := p.ID
		if e.Method.Award == tender.PerLot {
			key = e.Catalog.Fold(p.ID)
		}
		if _, ok := index[key]; !ok {
			index[key], e.Parts = len(e.Parts), append(e.Parts, p)
		}
		e.PartOf[i] = index[key]
		if p := &e.Parts[e.PartOf[i]]; !e.Catalog.Slots[i].Optional {
			p.Needed = append(p.Needed, i)
		}
	}
	return nil
}

// indexParts makes the one part of a case that has no items, and indexes the parts.
func (e *Field) indexParts() error {
	if len(e.Parts) == 0 {
		if e.Method.Award != tender.Whole && slices.ContainsFunc(e.Bids, func(b *Bid) bool { return b.Offer != nil }) {
			return e.Invalid("", "the award is split (`%s`), but neither the case nor the bids list any items; list them, or award the whole", e.Method.Award)
		}
		e.Parts = []Part{{Budget: e.Budget}}
	}
	e.PartIndex = make(map[string]int, len(e.Parts))
	for i, p := range e.Parts {
		e.PartIndex[e.Catalog.Fold(p.ID)] = i
		e.HasBudget = e.HasBudget || p.Budget != nil
	}
	// Lots and items are often both numbered, and freight for lot 2 is not freight for item 2.
	for i, item := range e.Catalog.Items {
		if lot := e.Catalog.LotOf(i); e.Method.Award == tender.PerItem && item.Counted && e.PartIndex[lot] != e.PartOf[i] {
			delete(e.PartIndex, lot)
		}
	}
	return nil
}

// checkLots refuses a lot that has no item, since its budget would be ignored.
func (e *Field) checkLots() error {
	if len(e.Lots) == 0 {
		return nil
	}
	used := map[string]bool{}
	for i := range e.Catalog.Items {
		used[e.Catalog.LotOf(i)] = true
	}
	for _, lot := range e.Lots {
		if !used[e.Catalog.LotKey(lot.ID)] {
			return e.Invalid("", "no item is in lot %s; name the lot as the bids do, or remove it", lot.ID)
		}
	}
	return nil
}

func (e *Field) lotBudgets() map[string]*money.Decimal {
	budgets := map[string]*money.Decimal{}
	for _, lot := range e.Lots {
		if lot.Budget != nil {
			budgets[e.Catalog.LotKey(lot.ID)] = lot.Budget
		}
	}
	return budgets
}

// PartNoun is what a buyer calls a part of a split award.
func (e *Field) PartNoun() string {
	if e.Method.Award == tender.PerItem {
		return "item"
	}
	return "lot"
}
