package offer

import "github.com/bidproof/bidproof/internal/money"

// The charges that are no term of an offer.
const (
	// Fee is one that the offer holds as a line.
	Fee = "fee"
	// Shortfall is by how much a lot's stated total is less than its lines. Nothing counts it.
	Shortfall = "shortfall"
)

// A Charge is one of the discounts, freights or fees that a file states, with the lines that it is for.
// The offer's terms add them up as if each were for the whole bid.
type Charge struct {
	// Term is DiscountPercent, Freight, Fee or Shortfall.
	Term string `json:"term"`
	Text string `json:"text"`
	// Amount is never negative for a discount. One with both an amount and a percentage states both.
	Amount  *money.Decimal `json:"amount,omitempty"`
	Percent *money.Decimal `json:"percent,omitempty"`
	// It is for a lot or schedule, or else for the lines from index From to before To, or else for them all.
	Lot  string `json:"lot,omitempty"`
	From int    `json:"from,omitempty"`
	To   int    `json:"to,omitempty"`
	// Unsure is set where it may be for only some of those.
	Unsure bool  `json:"unsure,omitempty"`
	At     Place `json:"at,omitempty"`
}

// Whole reports whether the charge is surely for the whole bid.
func (c Charge) Whole() bool { return c.Lot == "" && c.To == 0 && !c.Unsure }
