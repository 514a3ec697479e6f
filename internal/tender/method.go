package tender

import (
	"slices"

	"github.com/bidproof/bidproof/internal/money"
)

// A Method is the buyer's rule for choosing among eligible bids.
type Method struct {
	Type       MethodType `json:"type"`
	Alternates []string   `json:"alternates,omitempty"`
	// AlternatesInOrder are taken besides, from the first, for as long as some eligible bid is within the budget.
	// In a comparison, Alternates ends with those of them that were taken.
	AlternatesInOrder []string       `json:"alternates_in_order,omitempty"`
	Award             Split          `json:"award"`
	Limits            Limits         `json:"limits,omitzero"`
	Ties              TieRule        `json:"ties"`
	Arithmetic        Arithmetic     `json:"arithmetic"`
	Unread            Unread         `json:"unread,omitempty"`
	Price             *PriceScore    `json:"price,omitempty"`
	Criteria          []Criterion    `json:"criteria,omitempty"`
	MinPoints         *money.Decimal `json:"min_points,omitempty"`
	Envelopes         int            `json:"envelopes,omitempty"`
	LifeCycle         *LifeCycle     `json:"life_cycle,omitempty"`
}

// TakesInOrder reports whether any of the alternates in order is among those that are taken.
func (m Method) TakesInOrder() bool {
	return len(m.AlternatesInOrder) > 0 && slices.Contains(m.Alternates, m.AlternatesInOrder[0])
}

// DefaultMethod is the method of a case that states none.
func DefaultMethod() Method {
	return Method{Type: LowestPrice, Award: Whole, Ties: TiesToReview, Arithmetic: UnitPriceGoverns}
}

// A MethodType says what bids are ranked by.
type MethodType string

// The method types.
const (
	LowestPrice   MethodType = "lowest_price"
	Weighted      MethodType = "weighted"
	PricePerPoint MethodType = "price_per_point"
)

// A Split says how many winners there may be.
type Split string

// The splits.
const (
	Whole   Split = "whole"
	PerLot  Split = "per_lot"
	PerItem Split = "per_item"
)

// A TieRule separates equal bids.
type TieRule string

// The tie rules.
const (
	TiesToReview TieRule = "review"
	Earliest     TieRule = "earliest"
	ListedFirst  TieRule = "listed_first"
)

// Arithmetic says what to do when a stated amount disagrees with the lines.
type Arithmetic string

// The arithmetic policies.
const (
	UnitPriceGoverns Arithmetic = "unit_price"
	ExtendedGoverns  Arithmetic = "extended"
	RejectSlips      Arithmetic = "reject"
)

// Unread says what becomes of the prose that a reader left over. Empty means AskUnread.
type Unread string

// The ways to treat left-over prose.
const (
	AskUnread  Unread = "ask"
	ListUnread Unread = "list"
)

// A PriceScore turns an evaluated price into points.
type PriceScore struct {
	Weight  money.Decimal `json:"weight"`
	Formula Formula       `json:"formula"`
}

// A Formula relates a price to the lowest one.
type Formula string

// The formulas.
const (
	Ratio  Formula = "ratio"  // weight × lowest/own
	Linear Formula = "linear" // weight × (2 − own/lowest), at least 0
)

// A Criterion is scored by evaluators out of Max, or else from Term between Worst and Best.
type Criterion struct {
	ID       string         `json:"id"`
	Weight   money.Decimal  `json:"weight"`
	Max      *money.Decimal `json:"max,omitempty"`
	MinScore *money.Decimal `json:"min_score,omitempty"`
	Term     string         `json:"term,omitempty"`
	Best     *money.Decimal `json:"best,omitempty"`
	Worst    *money.Decimal `json:"worst,omitempty"`
}

// A LifeCycle adds the present value of annual costs, which fall at each year's end.
type LifeCycle struct {
	Years        int           `json:"years"`
	DiscountRate money.Decimal `json:"discount_rate"` // percent
}
