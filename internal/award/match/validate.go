package match

import (
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
)

// mostYears bounds a life cycle, whose exact present value grows longer with every year.
const mostYears = 200

// validate checks what the arithmetic relies on. Package casefile refuses the same faults with
// their lines; this guards against facts that came from anywhere else.
func (e *Field) validate() error {
	m, r := e.Method, e.Requirements
	for _, check := range []struct {
		ok   bool
		what string
	}{
		{e.EvaluationDate != "", "evaluation_date"},
		{slices.Contains([]tender.MethodType{tender.LowestPrice, tender.Weighted, tender.PricePerPoint}, m.Type), "method.type"},
		{slices.Contains([]tender.Split{tender.Whole, tender.PerLot, tender.PerItem}, m.Award), "method.award"},
		{slices.Contains([]tender.TieRule{tender.TiesToReview, tender.Earliest, tender.ListedFirst}, m.Ties), "method.ties"},
		{slices.Contains([]tender.Arithmetic{tender.UnitPriceGoverns, tender.ExtendedGoverns, tender.RejectSlips}, m.Arithmetic), "method.arithmetic"},
		{slices.Contains([]tender.Unread{"", tender.AskUnread, tender.ListUnread}, m.Unread), "method.unread"},
		{slices.Contains([]tender.TaxBasis{"", tender.Net, tender.Gross}, e.TaxBasis), "tax_basis"},
		{m.Price == nil || money.Natural(m.Price.Weight) && (m.Price.Formula == tender.Ratio || m.Price.Formula == tender.Linear), "method.price"},
		{!slices.ContainsFunc(m.Criteria, unusableCriterion), "method.criteria"},
		{m.LifeCycle == nil || m.LifeCycle.Years >= 0 && m.LifeCycle.Years <= mostYears && money.Plausible(&m.LifeCycle.DiscountRate) &&
			m.LifeCycle.DiscountRate.Cmp(money.FromInt(-10)) >= 0, "method.life_cycle"},
		{len(m.AlternatesInOrder) == 0 || m.Award == tender.Whole && r.Budget != nil, "method.alternates_in_order"},
		{money.Plausible(m.MinPoints), "method.min_points"},
		{money.Plausible(r.Budget, r.MaxDeliveryDays, r.MinWarrantyMonths, r.MinValidityDays), "requirements"},
		{!slices.ContainsFunc(r.Terms, func(t tender.TermRequirement) bool { return !money.Plausible(t.Min, t.Max) }), "requirements.terms"},
		{!slices.ContainsFunc(e.Items, func(i tender.Item) bool { return !money.Plausible(&i.Quantity) }), "items"},
		{!slices.ContainsFunc(e.Lots, func(l tender.Lot) bool { return !money.Plausible(l.Budget) }), "lots"},
		{!slices.ContainsFunc(slices.Collect(maps.Values(e.ExchangeRates)), func(d money.Decimal) bool { return !money.Natural(d) || d.Sign() == 0 }), "exchange_rates"},
	} {
		if !check.ok {
			return e.Invalid("", "%s is missing or has a value that cannot be used; correct it", check.what)
		}
	}
	for _, s := range e.Suppliers {
		if !money.Plausible(&s.PenaltyPercent, &s.PreferencePercent) || Adjustment(s).Sign() < 0 {
			return e.Invalid(s.At, "the penalty or preference of %s cannot be used; give a percentage from 0 to 100", s.ID)
		}
	}
	return nil
}

func unusableCriterion(c tender.Criterion) bool {
	switch {
	case !money.Natural(c.Weight) || !money.Plausible(c.Max, c.MinScore, c.Best, c.Worst):
		return true
	case c.Term != "":
		return c.Best == nil || c.Worst == nil || c.Best.Equal(*c.Worst)
	}
	return c.Max == nil || c.Max.Sign() <= 0
}
