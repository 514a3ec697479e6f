package advise

import (
	"math"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// fewestScreened is the smallest sample that has a bias-corrected kurtosis.
const fewestScreened = 4

// screens describes the spread of the prices, or returns nil for too few or for one that is not positive.
// The moments are exact and only a last square root is not, so every machine gets the same digits.
func screens(bids []award.Bid) *award.Screens {
	var prices []money.Decimal
	var sum money.Decimal
	for _, b := range bids {
		if b.Price != nil {
			prices, sum = append(prices, *b.Price), sum.Add(*b.Price)
		}
	}
	if len(prices) < fewestScreened {
		return nil
	}
	lowest, highest := slices.MinFunc(prices, money.Decimal.Cmp), slices.MaxFunc(prices, money.Decimal.Cmp)
	if lowest.Sign() <= 0 {
		return nil
	}
	n := int64(len(prices))
	var s2, s3, s4 money.Decimal // sums of powers of n times the deviations
	for _, p := range prices {
		d := p.Mul(money.FromInt(n)).Sub(sum)
		square := d.Mul(d)
		s2, s3, s4 = s2.Add(square), s3.Add(square.Mul(d)), s4.Add(square.Mul(square))
	}
	variance := rat.Quo(s2.Rat(), rat.Int(n-1))
	s := &award.Screens{
		CV:  statistic(math.Sqrt(float(rat.Quo(variance, sum.Mul(sum).Rat())))),
		SPD: statistic(float(rat.Quo(highest.Sub(lowest).Rat(), lowest.Rat()))),
	}
	if s2.Sign() == 0 {
		return s
	}
	third := rat.Mul(s3.Rat(), big.NewRat(n, (n-1)*(n-2)))
	fourth := rat.Mul(s4.Rat(), big.NewRat(n*(n+1), (n-1)*(n-2)*(n-3)))
	squared := rat.Mul(variance, variance)
	s.Skew = new(statistic(math.Copysign(math.Sqrt(float(rat.Quo(rat.Mul(third, third), rat.Mul(squared, variance)))), float64(third.Sign()))))
	s.Kurt = new(statistic(float(rat.Sub(rat.Quo(fourth, squared), big.NewRat(3*(n-1)*(n-1), (n-2)*(n-3))))))
	return s
}

func float(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

// statistic rounds to six places, and never to a negative zero.
func statistic(f float64) float64 {
	f = math.Round(f*1e6) / 1e6
	if f == 0 {
		return 0
	}
	return f
}
