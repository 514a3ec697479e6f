package money

import (
	"math/big"
	"slices"
)

// Plausible reports whether each number given has at most 16 digits before its point and 24 after.
// Products of such numbers stay within money.MaxDigits, so a comparison can always be read back.
func Plausible(numbers ...*Decimal) bool {
	return !slices.ContainsFunc(numbers, func(d *Decimal) bool { return d != nil && (d.Places() > 24 || d.Magnitude() > 16) })
}

// Natural reports whether d is plausible and not negative.
func Natural(d Decimal) bool { return d.Sign() >= 0 && Plausible(&d) }

// Rounded returns nil for nil.
func Rounded(r *big.Rat, places int) *Decimal {
	if r == nil {
		return nil
	}
	return new(Round(r, places))
}

// UnitPrice shows a derived price to as many as six places.
func UnitPrice(r *big.Rat, places int) Decimal {
	d := Round(r, 6).Trim()
	return d.Round(max(places, d.Places()))
}
