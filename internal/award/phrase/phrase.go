// Package phrase words the figures, names and quotations in an award's messages, and bounds their length.
package phrase

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// MostExamples is how many instances of one thing a message spells out before it counts the rest.
const MostExamples = 3

// Clip shortens another's text, so that repeating it cannot swell the result.
func Clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// Listing joins the first of count names: "a, b and c", or "a, b, c and 4 more".
func Listing(names []string, count int) string {
	names = slices.Clone(names[:min(len(names), MostExamples)])
	if count > len(names) {
		names = append(names, fmt.Sprintf("%d more", count-len(names)))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// Number is Grouped for a fraction, to at most six places.
func Number(r *big.Rat) string { return Grouped(money.Round(r, 6)) }

// Grouped writes a number with commas and no trailing zeros.
func Grouped(d money.Decimal) string { return d.Trim().Grouped() }

// AmountIn writes an amount to the currency's minor unit.
func AmountIn(c money.Currency, r *big.Rat) string { return c.Format(money.Round(r, c.Places())) }

// Moment writes a time for people: "2026-02-15 12:00 UTC".
func Moment(w offer.When) string {
	date, clock, timed := strings.Cut(string(w), "T")
	if !timed {
		return date
	}
	zone := ""
	if i := strings.IndexAny(clock, "Z+-"); i >= 0 {
		clock, zone = clock[:i], " UTC"+strings.TrimPrefix(clock[i:], "Z")
	}
	return date + " " + strings.TrimSuffix(clock, ":00") + zone
}

// TermText writes a term's value.
func TermText(t offer.Term) string {
	switch {
	case t.Number != nil && t.Currency != "":
		return t.Currency.Format(*t.Number)
	case t.Number != nil && t.Percent:
		return Grouped(*t.Number) + "%"
	case t.Number != nil:
		return Grouped(*t.Number)
	case t.Bool != nil && *t.Bool:
		return "yes"
	case t.Bool != nil:
		return "no"
	}
	return notation.Quote(t.Text)
}

// ItemName names an item by its id, its words or both.
func ItemName(id, description string) string {
	switch {
	case id == "":
		return notation.Quote(description)
	case description == "":
		return "item " + Clip(id, 40)
	}
	return "item " + Clip(id, 40) + " " + notation.Quote(description)
}

// SameWords is the form in which two passages are compared. It keeps every figure and sign.
func SameWords(text string) string { return strings.ToLower(notation.Clean(text)) }

// InCurrency returns "in USD", or nothing for no currency.
func InCurrency[T ~string](c T) string {
	if c == "" {
		return ""
	}
	return "in " + string(c)
}

// WithOrWithout returns one of those words.
func WithOrWithout(with bool) string {
	if with {
		return "with"
	}
	return "without"
}

// LongestQuote is in bytes.
const LongestQuote = 400

// AboutLine tells a line from the others in its file. A typed line's place changes with the case, so it plays no part.
func AboutLine(l *offer.Line) string {
	figure := func(d *money.Decimal) string { return cmp.Or(d, &money.Decimal{}).Trim().String() }
	return fmt.Sprintf("line %q", []string{l.Schedule, l.Lot, l.Item, l.Description, l.Part, figure(l.Quantity), figure(l.UnitPrice), figure(l.Amount)})
}

// LineName is itemName for a line, whose number may be the supplier's own and no item's.
func LineName(l *offer.Line) string { return ItemName("", cmp.Or(l.Description, l.Item, l.Part)) }

// LineQuote writes what a line is for: "16 each × Task chair".
func LineQuote(l *offer.Line) string {
	text := Clip(cmp.Or(l.Description, l.Item, l.Part, "a line with no name"), LongestQuote/2-40)
	if l.Quantity == nil {
		return text
	}
	return strings.TrimSpace(Grouped(*l.Quantity)+" "+Clip(l.Unit, 20)) + " × " + text
}

// LineText writes a line's figures: "12.50 per box, in all 125.00".
func LineText(l offer.Line) string {
	text := "no price"
	switch {
	case l.UnitPrice != nil:
		text = l.UnitPrice.Grouped() + " per " + Clip(cmp.Or(l.Unit, "unit"), 40)
		if l.Per != nil {
			text += " in packs of " + l.Per.Trim().Grouped()
		}
		if l.Amount != nil {
			text += ", in all " + l.Amount.Grouped()
		}
	case l.Amount != nil:
		text = l.Amount.Grouped()
	}
	if len(l.Tiers) > 0 {
		text += fmt.Sprintf(" with tiers from %s at %s", l.Tiers[0].From.Grouped(), l.Tiers[0].UnitPrice.Grouped())
	}
	return text
}
