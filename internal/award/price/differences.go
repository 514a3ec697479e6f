package price

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// An edit puts the entry's side of one difference into an offer.
type edit func(*offer.Offer)

// A difference is one thing that the case's entry and the proposal state differently.
type difference struct {
	// about is as for a doubt, and what names the thing in the message.
	about, what         string
	entered, stated     string
	enteredAt, statedAt offer.Place
	// term is set where the thing is a term with a number, which a person may give a third value.
	term string
	edit edit
}

// takeEntry is the answer that prefers the case's entry to the proposal.
const takeEntry = "case"

// differ asks which side of a difference is right, and returns its edit for as long as that is open.
func (e *pricer) differ(v *Version, x difference) []edit {
	entryAt := award.Cite(e.File, cmp.Or(x.enteredAt, v.bid.Entry.At))
	d := ask.Doubt{Code: award.TermsMismatch, About: x.about, Question: "Which is right?",
		Options: []award.Option{ask.AsRead("The proposal is right"), ask.SetTo(takeEntry, "The case is right")},
		Quotes:  append(v.bid.Quote(cmp.Or(x.stated, "none"), x.statedAt), award.Quote{Text: phrase.Clip(x.entered, phrase.LongestQuote), At: entryAt})}
	if x.term != "" {
		d.Options = append(d.Options, ask.SetTo(award.ANumber, "It has that value"))
	}
	d.Amend = func(o *offer.Offer, a *award.Reply) {
		if x.edit(o); x.term == "" {
			return
		}
		t := o.Terms[x.term]
		if t.At = a.Place(); a.Value != takeEntry {
			t.Number = &a.Number
		}
		o.Terms[x.term] = t
	}
	if e.ask(v.bid, &v.bid.Doubts, d, "the case gives %s as %s (%s), but the proposal has %s (%s)", x.what, x.entered, entryAt, cmp.Or(x.stated, "none"), v.bid.Cite(x.statedAt)) != nil {
		return nil
	}
	return []edit{x.edit}
}

func (e *pricer) termDifferences(v *Version) (edits []edit) {
	entered := v.bid.Entered
	differ := func(x difference) { edits = append(edits, e.differ(v, x)...) }
	if c := entered.Currency; c != "" && c != v.Currency {
		differ(difference{about: "currency", what: "the currency", entered: string(c), stated: string(v.Currency), statedAt: v.At,
			edit: func(o *offer.Offer) { o.Currency = c }})
	}
	for _, name := range slices.Sorted(maps.Keys(entered.Terms)) {
		t := entered.Terms[name]
		stated, ok := v.Terms[name]
		if ok && sameTerm(t, stated, v.Currency) || e.implied(v, name, t) {
			continue
		}
		x := difference{about: "term " + name, what: name, entered: phrase.TermText(t), enteredAt: t.At, statedAt: stated.At, edit: func(o *offer.Offer) {
			o.Terms[name] = t
			if name == offer.Price {
				o.Lines = nil
			}
		}}
		if ok {
			x.stated = phrase.TermText(stated)
		} else if name == offer.Price && len(v.Lines) > 0 {
			x.stated = "lines that add up to " + v.Currency.Format(v.Total)
		}
		if t.Number != nil {
			x.term = name
		}
		differ(x)
	}
	if !maps.EqualFunc(entered.FreightByLot, v.FreightByLot, func(a, b offer.Figure) bool { return a.Value.Equal(b.Value) }) && len(entered.FreightByLot) > 0 {
		differ(difference{about: "freight by lot", what: "freight", entered: "one amount for each lot", stated: "other amounts", statedAt: v.Terms[offer.Freight].At,
			edit: func(o *offer.Offer) {
				o.FreightByLot = entered.FreightByLot
				delete(o.Terms, offer.Freight)
			}})
	}
	if m := entered.Submitted; m != nil && m.When.Compare(v.Submitted.When) != 0 {
		differ(difference{about: "submitted", what: "the submission", entered: phrase.Moment(m.When), enteredAt: m.At, stated: phrase.Moment(v.Submitted.When), statedAt: v.Submitted.At,
			edit: func(o *offer.Offer) { o.Submitted = m }})
	}
	if m, stated := entered.ValidUntil, cmp.Or(v.ValidUntil, &offer.Moment{}); m != nil && m.When.Date() != stated.When.Date() {
		differ(difference{about: notation.ValidUntilName, what: "the last valid day", entered: string(m.When), enteredAt: m.At, stated: string(stated.When), statedAt: stated.At,
			edit: func(o *offer.Offer) { o.ValidUntil = m }})
	}
	return edits
}

func sameTerm(a, b offer.Term, own money.Currency) bool {
	switch {
	case a.Number != nil && b.Number != nil:
		return a.Number.Equal(*b.Number) && (a.Currency == "" || a.Currency == cmp.Or(b.Currency, own))
	case a.Bool != nil && b.Bool != nil:
		return *a.Bool == *b.Bool
	}
	return wording(a) == wording(b)
}

// wording is what two terms must share to say the same: their words, and the signs that make A+ another grade than A.
func wording(t offer.Term) string {
	text := t.Text
	if t.Number != nil || t.Bool != nil {
		text = phrase.TermText(t)
	}
	words, signs := strings.Fields(text), ""
	for i, word := range words {
		word = strings.TrimRight(word, ".,;)")
		if stem := strings.TrimRight(word, "+#-"); stem != "" || i == len(words)-1 {
			signs += word[len(stem):]
		}
	}
	return notation.Words(text) + signs
}

// implied reports whether the source bears out an entered term without stating it in so many words:
// a price that its lines or its grand total come to, or a charge of nothing.
func (e *pricer) implied(v *Version, name string, t offer.Term) bool {
	_, stated := v.Terms[name]
	switch {
	case name == offer.TaxIncluded:
		return !stated && t.Bool != nil && *t.Bool == e.Gross()
	case t.Number == nil || cmp.Or(t.Currency, v.Currency) != v.Currency:
		return false
	case name == offer.Freight || name == offer.DiscountPercent:
		return !stated && t.Number.Sign() == 0 && (name != offer.Freight || len(v.FreightByLot) == 0)
	case name != offer.Price:
		return false
	}
	base := v.Lump
	if len(v.Lines) > 0 {
		base = span.Exactly(v.Total.Rat())
		if t.Number.Equal(v.Total) {
			return true
		}
	}
	_, freight := v.bid.Entered.Terms[offer.Freight]
	_, discount := v.bid.Entered.Terms[offer.DiscountPercent]
	total := money.Rounded(base.Times(v.kept).Plus(v.freight).Shown, v.Currency.Places())
	return !freight && !discount && total != nil && total.Equal(*t.Number)
}

// lineDifferences holds each entered line against the source's. An entry need not repeat every line.
func (e *pricer) lineDifferences(v *Version) (edits []edit) {
	entered := v.bid.Entered.Lines
	if len(entered) == 0 {
		return nil
	}
	byItem, byName := map[int]int{}, map[string]int{}
	for i, item := range v.bid.Listed.ItemOf {
		byItem[item], byName[e.Catalog.Fold(cmp.Or(v.Lines[i].Item, v.Lines[i].Description))] = i, i
	}
	for n, item := range e.Catalog.Match(&catalog.Bid{Declared: true}, entered).ItemOf {
		l := entered[n]
		i, ok := byItem[item]
		if item == catalog.NoItem || !ok {
			i, ok = byName[e.Catalog.Fold(cmp.Or(l.Item, l.Description))]
		}
		x := difference{about: fmt.Sprintf("line %q %q", l.Item, l.Description), what: phrase.ItemName(l.Item, l.Description), entered: phrase.LineText(l), enteredAt: l.At}
		switch {
		case !ok:
			x.stated, x.edit = "no such line", func(o *offer.Offer) {
				o.Lines = append(o.Lines, l)
				delete(o.Terms, offer.Price)
			}
		case sameLine(l, v.Lines[i]):
			continue
		default:
			x.stated, x.statedAt, x.edit = phrase.LineText(v.Lines[i]), v.Lines[i].At, func(o *offer.Offer) { reprice(o, i, l) }
		}
		edits = append(edits, e.differ(v, x)...)
	}
	return edits
}

// reprice gives an offer's i-th line the figures of another, unless an answer has put one price in place of the lines.
func reprice(o *offer.Offer, i int, l offer.Line) {
	if i >= len(o.Lines) {
		return
	}
	changed := &o.Lines[i]
	changed.UnitPrice, changed.Amount, changed.Tiers, changed.Per = l.UnitPrice, l.Amount, l.Tiers, l.Per
	changed.Unit, changed.Quantity = cmp.Or(l.Unit, changed.Unit), cmp.Or(l.Quantity, changed.Quantity)
	changed.Currency = cmp.Or(l.Currency, changed.Currency)
	delete(o.Terms, offer.Price)
}

// sameLine reports whether the source's line has all that the entry says of it.
func sameLine(entered, stated offer.Line) bool {
	borneOut := func(a, b *money.Decimal) bool { return a == nil || b != nil && a.Equal(*b) }
	ratio, converts := unit.Convert(entered.Unit, stated.Unit)
	return catalog.Blank(&entered) == catalog.Blank(&stated) && converts && ratio == nil &&
		borneOut(entered.UnitPrice, stated.UnitPrice) &&
		(borneOut(entered.Amount, stated.Amount) || stated.Amount == nil && entered.UnitPrice != nil) &&
		(borneOut(entered.Quantity, stated.Quantity) || stated.Quantity == nil) &&
		borneOut(entered.Per, cmp.Or(stated.Per, new(money.FromInt(1)))) &&
		(entered.Currency == "" || stated.Currency == "" || entered.Currency == stated.Currency) &&
		(len(entered.Tiers) == 0 || slices.EqualFunc(entered.Tiers, stated.Tiers, func(a, b offer.Tier) bool {
			return a.From.Equal(b.From) && a.UnitPrice.Equal(b.UnitPrice)
		}))
}
