package price

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A period is a term that each line may state for itself. The offer's is the worst of them.
type period struct {
	term string
	of   func(*offer.Line) *money.Decimal
	// worse is the sign of a value that is worse than another, less that one.
	worse int
}

// periods is by the failure that each can cause.
var periods = map[award.Code]period{
	award.LateDelivery:         {offer.DeliveryDays, func(l *offer.Line) *money.Decimal { return l.DeliveryDays }, 1},
	award.InsufficientWarranty: {offer.WarrantyMonths, func(l *offer.Line) *money.Decimal { return l.WarrantyMonths }, -1},
}

// A waiver is a requirement that an offer misses, and that all its lines for one part meet.
type waiver struct {
	code award.Code
	test award.Test
}

// waivePeriods lets a bid win the parts of a split award in which it meets a period that some other line of it misses.
func (e *pricer) waivePeriods(v *Version, r award.Requirement, code award.Code) {
	p, perLine := periods[code]
	if !perLine || !e.Split() || e.Facts.NoOrderTerms {
		return
	}
	whole := v.number(p.term)
	if !slices.ContainsFunc(v.Lines, func(l offer.Line) bool { return p.of(&l) != nil && p.of(&l).Equal(*whole) }) {
		return // the offer's value is not one of its lines'
	}
	for _, t := range v.tallies {
		if len(t.timed) < t.lines || slices.ContainsFunc(t.timed, func(l *offer.Line) bool { return p.of(l) == nil || !money.Plausible(p.of(l)) || p.of(l).Sign() < 0 }) || t.lines == 0 {
			continue
		}
		worst := slices.MaxFunc(t.timed, func(a, b *offer.Line) int { return p.worse * p.of(a).Cmp(*p.of(b)) })
		if value := p.of(worst); value.Cmp(*r.Limit) != p.worse {
			t.waived = append(t.waived, waiver{code, award.Test{Requirement: r.ID, Met: new(true), Stated: figure.Quantity(*value, r.Unit),
				Value: value, Margin: new(value.Sub(*r.Limit).Abs()), From: v.bid.Cite(worst.At)}})
		}
	}
}

// waive takes off a cell the failures that its own lines do not cause.
func (c *Cell) waive(t *tally) {
	for _, w := range t.waived {
		c.Failures, c.waived = slices.DeleteFunc(c.Failures, func(r ask.Reason) bool { return r.Code == w.code }), t.waived
	}
}

// Tests returns the offer's, with each period as it is in this part.
func (c *Cell) Tests() []award.Test {
	tests := c.Version.Tests
	for _, w := range c.waived {
		tests = slices.Clone(tests)
		tests[slices.IndexFunc(tests, func(t award.Test) bool { return t.Requirement == w.test.Requirement })] = w.test
	}
	return tests
}
