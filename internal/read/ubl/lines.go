package ubl

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/unit"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// The places in a line that may identify it, the likeliest first.
var (
	buyersIDs = []string{"LineItem/Item/BuyersItemIdentification/ID", "RequestForQuotationLineID", "RequestLineReference/LineID"}
	ownIDs    = []string{"ID", "LineItem/ID"}
	partIDs   = []string{
		"LineItem/Item/ManufacturersItemIdentification/ID", "LineItem/Item/StandardItemIdentification/ID", "LineItem/Item/SellersItemIdentification/ID", "LineItem/ID",
	}
)

var taxRatePaths = []string{"Item/ClassifiedTaxCategory/Percent", "TaxTotal/TaxSubtotal/TaxCategory/Percent", "TaxTotal/TaxSubtotal/Percent"}

// lines reads the lines and returns their sum, which is nil where none is priced.
func (q *quotation) lines() *money.Decimal {
	var sum *money.Decimal
	all := q.root.all("QuotationLine")
	// Where any line has the buyer's id, another's own number must not pass for one.
	ids := buyersIDs
	if !slices.ContainsFunc(all, func(e *element) bool { return e.first(buyersIDs...) != nil }) {
		ids, q.o.OwnNumbers = ownIDs, true
	}
	for _, e := range all {
		line := q.line(e)
		if line.Item, line.Part = e.first(ids...).String(), e.first(partIDs...).String(); line.Part == line.Item {
			line.Part = ""
		}
		if amount := cmp.Or(line.Amount, q.extend(line)); amount != nil {
			sum = new(orZero(sum).Add(*amount))
		}
		q.o.Lines = append(q.o.Lines, line)
		for _, other := range slices.Concat(e.all("SellerProposedSubstituteLineItem"), e.all("AlternativeLineItem")) {
			other.used = true
			q.o.Unread = append(q.o.Unread, offer.Passage{At: other.at(),
				Text: "Proposed in place of " + notation.Quote(cmp.Or(line.Description, line.Item)) + ": " + cmp.Or(description(other), "another item")})
		}
	}
	return sum
}

// description joins an item's name and descriptions, since any of them may say what it is.
func description(item *element) string {
	var texts []string
	for _, e := range slices.Concat(item.all("Item/Name"), item.all("Item/Description")) {
		texts = append(texts, e.use())
	}
	return strings.Join(slices.Compact(texts), ", ")
}

func (q *quotation) line(e *element) offer.Line {
	item := e.first("LineItem")
	quantity, price, base := item.first("Quantity"), item.first("Price/PriceAmount"), item.first("Price/BaseQuantity")
	amount := cmp.Or(item.first("LineExtensionAmount"), e.first("LineExtensionAmount"))
	quantity = cmp.Or(quantity, e.first("Quantity"))
	line := offer.Line{
		Description: description(item), SKU: item.first("Item/SellersItemIdentification/ID").String(),
		Quantity: q.number(quantity), Unit: cmp.Or(unitName(quantity), unitName(base)),
		UnitPrice: q.amount(price), Per: q.number(base), Amount: q.amount(amount),
		TaxRate: q.number(item.first(taxRatePaths...)), At: cmp.Or(price, amount, e).at(),
	}
	if amount.at() != line.At {
		line.AmountAt = amount.at()
	}
	if line.Per != nil && line.Per.Sign() <= 0 {
		q.failf(base, "a price cannot be for %s units; ask for a corrected quotation", line.Per)
	}
	if line.Per != nil && (line.Per.Sign() <= 0 || line.Per.Equal(money.FromInt(1))) {
		line.Per = nil
	}
	if priced := unitName(base); priced != "" && priced != line.Unit && line.UnitPrice != nil {
		ratio, converts := unit.Convert(line.Unit, priced)
		switch factor := q.number(item.first("Price/OrderableUnitFactorRate")); {
		case factor != nil: // the price of one ordered unit is that many times the base price
			line.UnitPrice, line.Per = new(line.UnitPrice.Mul(*factor)), nil
		case converts: // the base quantity, in ordered units
			per := new(big.Rat).Mul(cmp.Or(line.Per, new(money.FromInt(1))).Rat(), cmp.Or(ratio, big.NewRat(1, 1)))
			line.UnitPrice = new(line.UnitPrice.Mul(money.Round(new(big.Rat).SetInt(per.Denom()), 0)))
			line.Per = new(money.Round(new(big.Rat).SetInt(per.Num()), 0))
		case line.Amount == nil:
			line.Unit, line.Quantity = priced, nil
		default:
			line.UnitPrice, line.Per = nil, nil
			q.notef(base, "the price is by the %s but the quantity is not, so the line's stated amount is used", priced)
		}
	}
	q.adjust(&line, item)
	return line
}

// adjust works a line's own allowances and charges into its price. Those under Price are in it already,
// and so are a line's in OIOUBL, the Danish profile.
func (q *quotation) adjust(line *offer.Line, item *element) {
	adjustments := item.all("AllowanceCharge")
	charges, allowances := q.sums(adjustments)
	change, plain := charges.Sub(allowances), q.extend(*line)
	switch {
	case change.Sign() == 0:
	case plain != nil && line.Amount != nil && plain.Equal(*line.Amount) && strings.HasPrefix(q.root.first("CustomizationID").String(), "OIOUBL"):
	case plain != nil && line.Quantity.Sign() > 0:
		line.UnitPrice, line.Per = new(plain.Add(change)), line.Quantity
		q.notef(adjustments[0], "this line's allowances and charges, %s in all, are spread over its %s units", change, line.Quantity)
	case line.Amount != nil:
		line.UnitPrice, line.Per = nil, nil
	default:
		q.failf(adjustments[0], "the line has no quantity and price to apply this to; ask for a corrected quotation")
	}
}

// extend returns the quantity times the unit price, where a line has both.
func (q *quotation) extend(line offer.Line) *money.Decimal {
	if line.Quantity == nil || line.UnitPrice == nil {
		return nil
	}
	product := line.Quantity.Mul(*line.UnitPrice).Rat()
	if line.Per != nil {
		product = new(big.Rat).Quo(product, line.Per.Rat())
	}
	return new(money.Round(product, q.o.Currency.Places()))
}

// sums adds up a list of AllowanceCharge elements.
func (q *quotation) sums(adjustments []*element) (charges, allowances money.Decimal) {
	for _, e := range adjustments {
		switch kind, amount := e.first("ChargeIndicator").String(), q.amount(e.first("Amount")); {
		case amount != nil && (kind == "true" || kind == "1"):
			charges = charges.Add(*amount)
		case amount != nil && (kind == "false" || kind == "0"):
			allowances = allowances.Add(*amount)
		default:
			q.failf(e, "this needs an Amount and a ChargeIndicator of true or false; ask for a corrected quotation")
		}
	}
	return charges, allowances
}

func orZero(d *money.Decimal) money.Decimal {
	if d == nil {
		return money.Decimal{}
	}
	return *d
}
