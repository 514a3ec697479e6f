package price

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// An extension is one line multiplied out, in the bid's currency.
type extension struct {
	unitPrice *money.Decimal
	// amount follows from the unit price. stated is the supplier's own amount, where that differs.
	amount money.Decimal
	stated *money.Decimal
	// doubtful is set where amount is not all there is to say: it is unknown, or was converted.
	doubtful *span.Span
	// inexact is set where rounding changed the amount.
	inexact bool
	// answered is set where a person gave the amount, so that the supplier's total need not agree with it.
	answered bool
	at       offer.Place
	// working is empty unless more was done than to multiply the unit price by the quantity.
	working string
}

func (x extension) value() span.Span {
	if x.doubtful != nil {
		return *x.doubtful
	}
	return span.Exactly(x.amount.Rat())
}

// A pairing is a line that is not blank, beside the item that it is for.
type pairing struct {
	*offer.Line
	item *award.Item
	slot catalog.Slot
	// ratio is how many of the line's units make one of the item's, and nil where that is one.
	ratio    *big.Rat
	converts bool
}

// An obstacle is what keeps a line from being priced. Its text follows the item's name.
type obstacle struct {
	code award.Code
	text string
}

func obstaclef(code award.Code, format string, args ...any) *obstacle {
	return &obstacle{code, fmt.Sprintf(format, args...)}
}

// extend multiplies out one line that is not blank. One that cannot be priced could come to any amount, until a person says which.
func (e *pricer) extend(v *Version, l *offer.Line, item *award.Item, slot catalog.Slot, doubts *ask.Reasons) extension {
	p := pairing{Line: l, item: item, slot: slot, converts: true}
	if !slot.OwnUnits {
		p.ratio, _ = unit.Convert(l.Unit, item.Unit)
		p.converts = e.converts(v, l, item)
	}
	x, o := e.multiplyOut(v, p)
	if o == nil {
		return x
	}
	d := ask.Doubt{Code: o.code, About: phrase.AboutLine(l) + match.ItemQuote(item), Question: "What does the line come to, for that quantity?",
		Quotes:  append(v.bid.Quote(phrase.LineQuote(l)+": "+phrase.LineText(*l), l.At), award.Quote{Text: match.ItemQuote(item), At: award.Cite(cmp.Or(e.File, v.bid.Source), "")}),
		Options: []award.Option{ask.SetTo(award.AnAmount, strings.TrimSpace("The line comes to that amount "+phrase.InCurrency(v.Currency)))}}
	p.ratio, p.converts, p.slot.UnitAssumed = nil, true, false
	x, still := e.multiplyOut(&Version{Offer: v.Offer, bid: v.bid, Currency: v.Currency, charges: v.charges}, p) // a trial, which leaves no notes
	if still == nil {
		d.Options = append(d.Options, ask.AsRead("Its unit is the item's, so that it comes to "+v.Currency.Format(x.amount)))
	}
	switch a := e.ask(v.bid, doubts, d, "%s %s (%s)", phrase.ItemName(item.ID, item.Description), o.text, v.bid.Cite(l.At)); {
	case a.Is(award.AsRead):
		return x
	case a.Is(award.SetValue):
		return extension{amount: a.Number, at: a.Place(), answered: true}
	}
	return unknownAmount(l)
}

func unknownAmount(l *offer.Line) extension {
	amount := span.Anything()
	if price := cmp.Or(l.UnitPrice, l.Amount); price != nil && price.Sign() < 0 {
		amount = amount.Through(rat.Neg)
	}
	return extension{doubtful: &amount}
}

// converts reports whether a line's unit can be put in its item's. In a free-form file, a unit that is not known
// may be another word for the item's, and is taken so where the quantity bears that out.
func (e *pricer) converts(v *Version, l *offer.Line, item *award.Item) bool {
	_, ok := unit.Convert(l.Unit, item.Unit)
	return ok || !v.bid.Listed.Declared && l.Quantity != nil && l.Quantity.Equal(item.Quantity) && (!unit.Known(l.Unit) || !unit.Known(item.Unit))
}

func (p pairing) byUnit() bool {
	return (p.UnitPrice != nil || len(p.Tiers) > 0) && !p.slot.Unquantified
}

// mismatch says why a line cannot be put in the item's unit. It is nil for most.
func (e *pricer) mismatch(p pairing) *obstacle {
	item := p.item
	switch {
	case !p.converts && (p.byUnit() || p.Quantity != nil && !unit.IsLumpSum(p.Unit)):
		return obstaclef(award.UnitMismatch, "is priced by the %s, which cannot be converted to %s", notation.Quote(p.Unit), notation.Quote(item.Unit))
	case p.ratio != nil && e.Catalog.Derived:
		return obstaclef(award.UnitMismatch, "has its quantity in %s, where others have it in %s", notation.Quote(p.Unit), notation.Quote(item.Unit))
	case p.slot.UnitAssumed && p.byUnit() && (p.ratio != nil || unit.IsLumpSum(p.Unit) && !item.Quantity.Equal(money.FromInt(1))):
		return obstaclef(award.UnitMismatch, "is priced by the %s, and the case does not say what its quantity of %s counts; give the item a unit",
			notation.Quote(p.Unit), phrase.Grouped(item.Quantity))
	case p.Per != nil && (p.Per.Sign() <= 0 || p.Per.Magnitude() < -3):
		return obstaclef(award.UnitMismatch, "is priced in packs of %s, which is no size", p.Per.Trim())
	case !p.byUnit() && p.Amount == nil:
		return obstaclef(award.MissingTerm, "has a unit price but no quantity")
	}
	return nil
}

func (e *pricer) multiplyOut(v *Version, p pairing) (extension, *obstacle) {
	x, quantity, currency := extension{at: p.At}, p.item.Quantity, cmp.Or(p.Currency, v.Currency)
	if o := e.mismatch(p); o != nil {
		return x, o
	}
	var price *money.Decimal
	if p.byUnit() {
		price, x.at = p.applicable()
	}
	switch differs := p.otherQuantity(); {
	case price != nil:
		x.multiply(p, *price, currency.Places())
		if p.ratio != nil || p.Per != nil || price != p.UnitPrice || differs || currency != v.Currency {
			x.working = p.working(price, x, currency)
		}
		if differs && x.stated != nil && e.Method.Arithmetic == tender.ExtendedGoverns {
			return x, obstaclef(award.UnitMismatch, "has its amount for a quantity of %s and not %s", phrase.Grouped(*p.Quantity), phrase.Grouped(quantity))
		}
		if differs {
			v.note(p.At, "The quantity of %s is stated as %s. The case's quantity, %s, was priced.",
				phrase.ItemName(p.item.ID, p.item.Description), phrase.Grouped(*p.Quantity), phrase.Grouped(quantity))
		}
	case p.Amount == nil:
		return x, obstaclef(award.MissingTerm, "has no price for a quantity of %s, which is below its lowest tier", phrase.Grouped(quantity))
	case differs && !unit.IsLumpSum(p.Unit):
		return x, obstaclef(award.UnitMismatch, "has only an amount, for a quantity of %s and not %s", phrase.Grouped(*p.Quantity), phrase.Grouped(quantity))
	default:
		x.amount, x.at = p.Amount.Round(max(currency.Places(), p.Amount.Trim().Places())), cmp.Or(p.AmountAt, p.At)
	}
	if currency != v.Currency {
		rate, own := e.crossRate(v, currency, p.At), cmp.Or(x.working, currency.Format(x.amount))
		if x.exchange(rate, v.Currency.Places()); rate.Shown != nil {
			x.working = fmt.Sprintf("%s; × %s (%s per %s) = %s", own, plain(rate.Shown).Grouped(), v.Currency, currency, v.Currency.Format(x.amount))
		}
	}
	if x.amount.Magnitude() > 20 || x.unitPrice != nil && x.unitPrice.Magnitude() > 20 {
		return x, obstaclef(award.UnreadableProposal, "comes to an amount that no real bid could")
	}
	return x, nil
}

// working leads from a line's own price to its amount: "USD 8.50 per 100 pcs; ÷ 100 = 0.085 per each; × 24,000 = USD 2,040.00".
func (p pairing) working(price *money.Decimal, x extension, currency money.Currency) string {
	own, wanted := phrase.Clip(cmp.Or(p.Unit, "unit"), 40), phrase.Clip(cmp.Or(p.item.Unit, "unit"), 40)
	text, steps := strings.TrimSpace(string(currency)+" "+price.Grouped())+" per ", ""
	if p.Per != nil {
		text, steps = text+phrase.Grouped(*p.Per)+" ", " ÷ "+phrase.Grouped(*p.Per)
	}
	text += own
	for i := range p.Tiers {
		if &p.Tiers[i].UnitPrice == price {
			text += ", the tier from " + phrase.Grouped(p.Tiers[i].From)
		}
	}
	if p.ratio != nil {
		steps += fmt.Sprintf(" × %s (%s per %s)", money.Round(p.ratio, 9).Trim().Grouped(), own, wanted)
	}
	if steps != "" {
		text += fmt.Sprintf(";%s = %s per %s", steps, x.unitPrice.Grouped(), wanted)
	}
	return fmt.Sprintf("%s; × %s = %s", text, phrase.Grouped(p.item.Quantity), currency.Format(x.amount))
}

// scaled returns a figure times the ratio: the item's quantity in the line's units, or the line's price in the item's.
func (p pairing) scaled(d money.Decimal) *big.Rat {
	if p.ratio == nil {
		return d.Rat()
	}
	return rat.Mul(d.Rat(), p.ratio)
}

// otherQuantity reports whether the line states a quantity that is not the item's, in units or in packs.
func (p pairing) otherQuantity() bool {
	if !p.converts || p.slot.Unquantified || p.Quantity == nil || p.ratio == nil && p.Quantity.Equal(p.item.Quantity) {
		return false
	}
	want := p.scaled(p.item.Quantity)
	return p.Quantity.Rat().Cmp(want) != 0 && (p.Per == nil || p.Quantity.Mul(*p.Per).Rat().Cmp(want) != 0)
}

// applicable returns the price of the highest tier that the item's quantity reaches, or else the line's own.
// Tiers count the line's units. Of two that start at the same quantity, the dearer applies.
func (p pairing) applicable() (*money.Decimal, offer.Place) {
	var reached *offer.Tier
	for i, t := range p.Tiers {
		if t.From.Rat().Cmp(p.scaled(p.item.Quantity)) <= 0 && (reached == nil || cmp.Or(t.From.Cmp(reached.From), t.UnitPrice.Cmp(reached.UnitPrice)) > 0) {
			reached = &p.Tiers[i]
		}
	}
	if reached == nil {
		return p.UnitPrice, p.At
	}
	return &reached.UnitPrice, cmp.Or(reached.At, p.At)
}

func (x *extension) multiply(p pairing, price money.Decimal, places int) {
	if p.ratio == nil && p.Per == nil {
		product := price.Mul(p.item.Quantity)
		x.unitPrice, x.amount = &price, product.Round(places)
		x.inexact = product.Places() > places && !product.Equal(x.amount)
	} else {
		each := p.scaled(price)
		if p.Per != nil {
			each = rat.Quo(each, p.Per.Rat())
		}
		product := rat.Mul(each, p.item.Quantity.Rat())
		x.unitPrice, x.amount = new(money.UnitPrice(each, places)), money.Round(product, places)
		x.inexact = product.Cmp(x.amount.Rat()) != 0
	}
	if p.Amount != nil {
		if stated := p.Amount.Round(places); !stated.Equal(x.amount) {
			x.stated = &stated
		}
	}
}

// exchange puts a line that names a currency of its own into the bid's. Only the display is rounded.
func (x *extension) exchange(rate span.Span, places int) {
	x.doubtful, x.inexact = new(span.Exactly(x.amount.Rat()).Times(rate)), true
	if rate.Shown == nil {
		x.unitPrice, x.stated, x.amount = nil, nil, money.Decimal{}
		return
	}
	x.amount = money.Round(x.doubtful.Shown, places)
	if x.unitPrice != nil {
		x.unitPrice = new(money.UnitPrice(rat.Mul(x.unitPrice.Rat(), rate.Shown), places))
	}
	if x.stated != nil {
		x.stated = money.Rounded(rat.Mul(x.stated.Rat(), rate.Shown), places)
	}
}
