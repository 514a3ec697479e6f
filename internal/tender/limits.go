package tender

import (
	"cmp"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Limits are the buyer's bounds on a split award, all inclusive. A zero value sets none.
type Limits struct {
	MaxSuppliers int `json:"max_suppliers,omitempty"`
	MinSuppliers int `json:"min_suppliers,omitempty"`
	// MaxLots and MaxSharePercent hold for each supplier. A share is what a supplier is paid, as a part of the total.
	MaxLots         int            `json:"max_lots,omitempty"`
	MaxSharePercent *money.Decimal `json:"max_share_percent,omitempty"`
}

// Over returns l with base's limits wherever it sets none of its own.
func (l Limits) Over(base Limits) Limits {
	return Limits{
		MaxSuppliers: cmp.Or(l.MaxSuppliers, base.MaxSuppliers), MinSuppliers: cmp.Or(l.MinSuppliers, base.MinSuppliers),
		MaxLots: cmp.Or(l.MaxLots, base.MaxLots), MaxSharePercent: cmp.Or(l.MaxSharePercent, base.MaxSharePercent),
	}
}

// A Scenario is another way to make a split award, which is shown beside the one that is recommended.
type Scenario struct {
	ID string `json:"id"`
	// Limits go over the method's.
	Limits Limits `json:"limits,omitzero"`
	// Without holds the ids or names of the suppliers that are left out.
	Without []string    `json:"without,omitempty"`
	At      offer.Place `json:"at,omitempty"`
}

// The scenarios that every split award has. Both keep the suppliers' terms, and none of the method's limits.
const (
	NoLimits    = "no_limits"
	OneSupplier = "one_supplier"
)

// MaxScenarios is the most that a case may add to those two.
const MaxScenarios = 12
