package order

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// jointOrders returns what each supplier is paid where lots depend on each other: as it was signed, or,
// for a decision that shares the lots out otherwise, as the same arithmetic prices that.
func jointOrders(s *run.Settled) ([]award.Order, error) {
	a := s.Comparison.Allocation
	if a == nil || len(s.Awards) == 0 {
		return nil, nil
	}
	lots, same := 0, true
	for _, o := range a.Orders {
		lots += len(o.Lots)
		same = same && !slices.ContainsFunc(o.Lots, func(lot string) bool { return s.Awards[lot] != o.Supplier })
	}
	if same && lots == len(s.Awards) {
		return a.Orders, nil
	}
	orders, _, err := compare.Orders(*s.Facts, s.Awards)
	return orders, err
}

// settle leads from the lots' own prices to what is paid for them together, which is rounded once.
func (w *writer) settle(paid award.Order) {
	currency := w.s.Comparison.Currency
	enter := func(kind, description string, amount money.Decimal) {
		l := Line{Kind: kind, Description: description, Quantity: one, Price: price(one, nil, amount, currency)}
		if kind != Rounding && w.currency() == currency {
			l.Quoted = l.Price
		}
		if amount.Sign() != 0 {
			w.Lines = append(w.Lines, l)
		}
	}
	w.Lines, w.Total = slices.DeleteFunc(w.Lines, func(l Line) bool { return l.Kind == Rounding }), paid.Price
	enter(string(award.StepRebate), "Less "+paid.RebatePercent.String()+"% rebate on the whole order", paid.Rebate.Neg())
	freight := paid.Freight
	// That includes the freight of single lots, which has its lines already.
	if slices.ContainsFunc(w.Lines, func(l Line) bool { return l.Kind == string(award.StepFreight) }) {
		if freight = (money.Decimal{}); w.Bid.Terms[offer.Freight].Number != nil {
			freight = w.Total.Sub(sum(w.Lines))
		}
	}
	enter(string(award.StepFreight), "Plus freight for the whole order", freight)
	enter(Rounding, "Rounding", w.Total.Sub(sum(w.Lines)))
}
