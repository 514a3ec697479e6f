package advise

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
)

// A quote is one bid's amount for one item, in the case's currency.
type quote struct {
	amount    money.Decimal
	bid, line int
}

// unbalanced marks the outlying lines in copies that it gives the standings, and returns a flag for each bid that has any.
func (e adviser) unbalanced(standings []award.Bid) (flags []award.Finding) {
	if len(e.Bids) <= fewestOthers {
		return nil
	}
	quotes, material := e.quotes()
	found, marked := make([]ask.Reasons, len(e.Bids)), map[string][]award.Line{}
	for item, same := range quotes {
		if len(same) <= fewestOthers {
			continue
		}
		slices.SortFunc(same, func(a, b quote) int { return a.amount.Cmp(b.amount) })
		for i, q := range same {
			if median := medianWithout(same, i); outlying(q.amount, median, material[q.bid]) {
				b := e.Bids[q.bid]
				if marked[b.ID] == nil {
					marked[b.ID] = slices.Clone(b.Versions[0].ItemLines)
				}
				line := &marked[b.ID][q.line]
				line.Outlier = true
				found[q.bid].Add(award.Unbalanced, "%s comes to %s, against a median of %s in the other bids (%s)", phrase.ItemName(e.Catalog.Items[item].ID, e.Catalog.Items[item].Description),
					e.Amount(q.amount.Rat()), e.Amount(median.Rat()), b.Cite(line.At))
			}
		}
	}
	for i := range standings {
		if lines := marked[standings[i].ID]; lines != nil {
			standings[i].Lines = lines
		}
	}
	for i, rs := range found {
		for _, r := range rs {
			f := r.About(e.Bids[i].Subject)
			f.Message += fmt.Sprintf(" A line is flagged when it or the median is at least %d%% of the bid, and one is at least %d times the other.", materialPercent, outlierFactor)
			flags = append(flags, f)
		}
	}
	slices.SortFunc(flags, func(a, b award.Finding) int { return cmp.Compare(a.Suppliers[0], b.Suppliers[0]) })
	return flags
}

// quotes returns the amounts for each item, and for each bid the least that is material to it.
func (e adviser) quotes() ([][]quote, []money.Decimal) {
	quotes := make([][]quote, len(e.Catalog.Items))
	material := make([]money.Decimal, len(e.Bids))
	for i, b := range e.Bids {
		v := b.Versions[0]
		if v.Rate.Shown == nil || len(v.ItemLines) < 2 {
			continue
		}
		inCase := func(d money.Decimal) money.Decimal {
			if v.Currency == e.Currency {
				return d
			}
			return d.Mul(e.ExchangeRates[v.Currency])
		}
		material[i] = money.Round(rat.Mul(inCase(v.Total).Rat(), big.NewRat(materialPercent, 100)), 4)
		for j := range v.ItemLines {
			l := &v.ItemLines[j]
			if same := quotes[l.Item]; e.Catalog.Items[l.Item].Counted && (len(same) == 0 || same[len(same)-1].bid != i) {
				quotes[l.Item] = append(same, quote{inCase(l.Amount), i, j})
			}
		}
	}
	return quotes, material
}

func medianWithout(sorted []quote, skip int) money.Decimal {
	at := func(i int) money.Decimal {
		if i >= skip {
			i++
		}
		return sorted[i].amount
	}
	n := len(sorted) - 1
	if n%2 == 1 {
		return at(n / 2)
	}
	return at(n/2 - 1).Add(at(n / 2)).Mul(money.MustParse("0.5"))
}

func outlying(amount, median, material money.Decimal) bool {
	small, large := amount.Abs(), median.Abs()
	if small.Cmp(large) > 0 {
		small, large = large, small
	}
	return material.Sign() > 0 && large.Cmp(material) >= 0 &&
		(amount.Sign() != median.Sign() || large.Cmp(small.Mul(money.FromInt(outlierFactor))) >= 0)
}
