package offer

import "strconv"

// Names of the terms that bear on a supplier's order: the lines that it wins, after its discount.
const (
	MinimumOrder = "minimum_order"
	MaximumOrder = "maximum_order"
	Capacity     = "capacity" // the quantities that it wins, added up
	AllOrNone    = "all_or_none"
	// Rebates is a list of steps in a file. Each step becomes the two terms that RebateNames gives.
	Rebates = "rebates"
)

// OrderTerms gives the term about the order that each spelling stands for.
var OrderTerms = map[string]string{
	MinimumOrder: MinimumOrder, "min_order": MinimumOrder, "minimum_order_value": MinimumOrder, "min_order_value": MinimumOrder,
	MaximumOrder: MaximumOrder, "max_order": MaximumOrder, "maximum_order_value": MaximumOrder, "max_order_value": MaximumOrder,
	AllOrNone: AllOrNone, "all_or_nothing": AllOrNone, Capacity: Capacity, Rebates: Rebates,
}

// MaxRebates is the most steps that one supplier's rebates may have.
const MaxRebates = 20

// RebateNames returns the terms that hold a step of the rebates, which are counted from 1.
func RebateNames(step int) (from, percent string) {
	stem := Rebates + "_" + strconv.Itoa(step)
	return stem + "_from", stem + "_percent"
}
