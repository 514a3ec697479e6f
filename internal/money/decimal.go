// Package money holds exact decimal numbers and the currencies they count.
package money

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"
)

// MaxDigits bounds a number's length, so that a hostile figure cannot make arithmetic slow.
const MaxDigits = 60

// A Decimal is an exact number that remembers how many places it was given.
// The zero value is 0. In JSON it is a string. Division goes through Rat and Round.
type Decimal struct{ d decimal.Decimal }

// Parse reads plain notation: an optional minus sign, digits, and at most one point.
// Package notation reads numbers as people type them.
func Parse(s string) (Decimal, error) {
	whole, fraction, point := strings.Cut(strings.TrimPrefix(s, "-"), ".")
	if len(whole)+len(fraction) > MaxDigits {
		return Decimal{}, fmt.Errorf("a number has more than %d digits; shorten it", MaxDigits)
	}
	if !digits(whole) || point && !digits(fraction) {
		return Decimal{}, fmt.Errorf("%q is not a plain number; write it like 1250.50", s)
	}
	d, err := decimal.NewFromString(s)
	return Decimal{d}, err
}

func digits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// MustParse is Parse for constants.
func MustParse(s string) Decimal {
	d, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return d
}

// FromInt returns n with no decimal places.
func FromInt(n int64) Decimal { return Decimal{decimal.NewFromInt(n)} }

// Round returns r with exactly the given places. A half goes away from zero.
func Round(r *big.Rat, places int) Decimal {
	return Decimal{decimal.NewFromBigRat(r, int32(places))}.Round(places)
}

// Round returns d with exactly the given places. A half goes away from zero.
func (d Decimal) Round(places int) Decimal {
	rounded := d.d.Round(int32(places))
	// Rounded figures are the ones that are kept, and arithmetic leaves them more room than their digits need.
	if digits := rounded.Coefficient(); digits.IsInt64() {
		rounded = decimal.New(digits.Int64(), rounded.Exponent())
	}
	return Decimal{rounded}
}

// Trim returns d without trailing zeros after the point.
func (d Decimal) Trim() Decimal { return Decimal{decimal.RequireFromString(d.d.String())} }

// Add returns d + e.
func (d Decimal) Add(e Decimal) Decimal { return Decimal{d.d.Add(e.d)} }

// Sub returns d - e.
func (d Decimal) Sub(e Decimal) Decimal { return Decimal{d.d.Sub(e.d)} }

// Mul returns d × e.
func (d Decimal) Mul(e Decimal) Decimal { return Decimal{d.d.Mul(e.d)} }

// Neg returns -d.
func (d Decimal) Neg() Decimal { return Decimal{d.d.Neg()} }

// Abs returns |d|.
func (d Decimal) Abs() Decimal { return Decimal{d.d.Abs()} }

// Cmp orders by value, whatever the places.
func (d Decimal) Cmp(e Decimal) int { return d.d.Cmp(e.d) }

// Equal compares by value, whatever the places.
func (d Decimal) Equal(e Decimal) bool { return d.Cmp(e) == 0 }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int { return d.d.Sign() }

// Places returns the number of digits after the point.
func (d Decimal) Places() int { return max(0, -int(d.d.Exponent())) }

// Rat returns d as a new fraction.
func (d Decimal) Rat() *big.Rat { return d.d.Rat() }

// String returns plain notation with all of d's places.
func (d Decimal) String() string { return d.d.StringFixed(int32(d.Places())) }

// Grouped is String with commas between thousands.
func (d Decimal) Grouped() string {
	s := d.String()
	end := strings.IndexByte(s+".", '.')
	start := len(s) - len(strings.TrimPrefix(s, "-"))
	for i := end - 3; i > start; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// MarshalText implements encoding.TextMarshaler.
func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler with the rules of Parse.
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}

// Magnitude returns the number of digits before the point. It is zero or less for a fraction.
func (d Decimal) Magnitude() int { return d.d.NumDigits() + int(d.d.Exponent()) }
