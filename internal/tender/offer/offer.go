// Package offer holds what a supplier stated, as typed facts that each carry their place.
// Every file format is reduced to these types. They judge nothing.
package offer

import "github.com/bidproof/bidproof/internal/money"

// A Place says where in its file a fact stands, in a buyer's words:
// "line 12", "page 3" or "sheet Prices, cell E14".
type Place string

// A Figure is a number and where it was read.
type Figure struct {
	Value money.Decimal `json:"value"`
	At    Place         `json:"at,omitempty"`
}

// Names of the terms that the arithmetic knows. Readers turn synonyms (price_usd, shipping)
// into these, and any other name into lower snake case.
const (
	Price           = "price" // before discount and freight
	TaxIncluded     = "tax_included"
	TaxRate         = "tax_rate"
	DiscountPercent = "discount_percent"
	Freight         = "freight"
	AnnualCost      = "annual_cost"
	DeliveryDays    = "delivery_days"
	WarrantyMonths  = "warranty_months"
	ValidityDays    = "validity_days" // "valid for 60 days", where no last day is given
)

// A Term is one stated condition: a number, a yes or no, or else text.
// A term that should be a number but is not ("on request") keeps its text, and counts as unknown.
type Term struct {
	Number *money.Decimal `json:"number,omitempty"`
	Bool   *bool          `json:"bool,omitempty"`
	Text   string         `json:"text,omitempty"`
	// Currency is set where the value was written as an amount that names its currency.
	Currency money.Currency `json:"currency,omitempty"`
	// Percent is set where a term that the arithmetic does not know was written with a percent sign.
	Percent bool  `json:"percent,omitempty"`
	At      Place `json:"at,omitempty"`
}

// An Offer is one supplier's bid.
type Offer struct {
	ID         string  `json:"id,omitempty"`
	Name       string  `json:"name,omitempty"`
	At         Place   `json:"at,omitempty"`
	Submitted  *Moment `json:"submitted,omitempty"`
	ValidUntil *Moment `json:"valid_until,omitempty"`
	// Currency is that of every amount that names none of its own. Empty means the case's.
	Currency money.Currency `json:"currency,omitempty"`
	// CurrencySign is a shared sign, such as $, on amounts whose currency the file does not settle.
	// They are in the case's currency only if the sign fits it.
	CurrencySign string `json:"currency_sign,omitempty"`
	// CurrencyUnsaid is set where a supplier's document names none. Any Currency is then the case's guess at its sign.
	CurrencyUnsaid bool              `json:"currency_unsaid,omitempty"`
	Terms          map[string]Term   `json:"terms,omitempty"`
	FreightByLot   map[string]Figure `json:"freight_by_lot,omitempty"`
	Lines          []Line            `json:"lines,omitempty"`
	// Charges are listed where one may be for only some of the lines, or is an amount that a split award cannot simply spread.
	Charges []Charge `json:"charges,omitempty"`
	// OwnNumbers is set where a format that says what each field means gives the lines' own numbers, and not the buyer's.
	OwnNumbers bool `json:"own_numbers,omitempty"`
	// Excluded is the reason for which the tabulation itself sets this bid aside.
	Excluded *Note `json:"excluded,omitempty"`
	// MaybeExcluded is set where the tabulation leaves that open, as with a mark that has two meanings.
	MaybeExcluded *Note `json:"maybe_excluded,omitempty"`
	// OpenScope is set where the tabulation hints that the award is not for the sum of its base lines, and that
	// this bid might then lose. A case that says what it buys settles it.
	OpenScope *Note `json:"open_scope,omitempty"`
	// Unread is what the file holds about this bid besides.
	Unread []Passage `json:"unread,omitempty"`
	// Unused holds the keys of a proposal that are no term and no part of a line. Only a split award asks about them.
	Unused []Passage `json:"unused,omitempty"`
	// Notes are the reader's remarks, such as a total that disagrees with its own parts.
	Notes []Note `json:"notes,omitempty"`
}

// A Note is a sentence about a place in a file.
type Note struct {
	Text string `json:"text"`
	At   Place  `json:"at,omitempty"`
}

// A Line prices one item. With neither UnitPrice, Tiers nor Amount it was left blank or marked "No bid".
type Line struct {
	Item        string `json:"item,omitempty"`
	Description string `json:"description,omitempty"`
	// Part is the maker's or the supplier's own number for the goods.
	Part string `json:"part,omitempty"`
	// SKU is the number to order them by, where a format has a field for that. No evaluation reads it.
	SKU string `json:"sku,omitempty"`
	// Schedule is the part of a tabulation that the line stands in. Schedules may reuse item codes.
	Schedule  string         `json:"schedule,omitempty"`
	Lot       string         `json:"lot,omitempty"`
	Alternate string         `json:"alternate,omitempty"`
	Quantity  *money.Decimal `json:"quantity,omitempty"`
	Unit      string         `json:"unit,omitempty"`
	// Per is the number of units that UnitPrice buys. Nil means one.
	Per       *money.Decimal `json:"per,omitempty"`
	UnitPrice *money.Decimal `json:"unit_price,omitempty"`
	Tiers     []Tier         `json:"tiers,omitempty"`
	Amount    *money.Decimal `json:"amount,omitempty"`
	// TaxRate is the line's own percentage, where the file gives one. The offer's rate is then the mean of its lines'.
	TaxRate *money.Decimal `json:"tax_rate,omitempty"`
	// DeliveryDays and WarrantyMonths are the line's own, where the file gives them. The offer's are then the worst of its lines'.
	DeliveryDays   *money.Decimal `json:"delivery_days,omitempty"`
	WarrantyMonths *money.Decimal `json:"warranty_months,omitempty"`
	// Currency is set only where it differs from the offer's.
	Currency money.Currency `json:"currency,omitempty"`
	// Excluded and MaybeExcluded are those of an Offer, for this line's lot alone.
	Excluded      *Note `json:"excluded,omitempty"`
	MaybeExcluded *Note `json:"maybe_excluded,omitempty"`
	// At is the place of the unit price, or else of the line. AmountAt is set where it differs.
	At       Place `json:"at,omitempty"`
	AmountAt Place `json:"amount_at,omitempty"`
}

// A Tier is the unit price of every unit once the quantity reaches From.
type Tier struct {
	From      money.Decimal `json:"from"`
	UnitPrice money.Decimal `json:"unit_price"`
	At        Place         `json:"at,omitempty"`
}
