package award_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func oddNumber(t *rapid.T) *money.Decimal {
	text := oneOf(t, "number", "", "1", "0", "-1", "100", "0.5", "250", "9999999999999999", "-9999999999999999",
		"0.000000000000000000000001", "0.001", strings.Repeat("9", 60), "0."+strings.Repeat("0", 58)+"1")
	if text == "" {
		return nil
	}
	return number(text)
}

func oddOffer(t *rapid.T) offer.Offer {
	currency := func() money.Currency { return oneOf[money.Currency](t, "currency", "", "", "USD", "EUR", "JPY", "?") }
	moment := func() *offer.Moment {
		return oneOf(t, "moment", nil, &offer.Moment{}, &offer.Moment{When: "9999-12-31"}, &offer.Moment{When: "2026-02-01T10:00:00Z"})
	}
	o := offer.Offer{Name: oneOf(t, "name", "A", "B", "C", ""), Currency: currency(), Submitted: moment(), ValidUntil: moment(), Terms: map[string]offer.Term{}}
	for range rapid.IntRange(0, 4).Draw(t, "terms") {
		name := oneOf(t, "term", offer.Price, offer.WarrantyMonths, offer.Freight, offer.DiscountPercent, offer.TaxRate, offer.TaxIncluded,
			offer.AnnualCost, offer.ValidityDays, "fee_percent", "monthly_fee", "rebate", "")
		o.Terms[name] = offer.Term{Number: oddNumber(t), Bool: oneOf(t, "bool", nil, new(true), new(false)), Text: oneOf(t, "text", "", "%s"), Currency: currency()}
	}
	if n := oddNumber(t); n != nil && rapid.IntRange(0, 4).Draw(t, "freight") == 0 {
		o.FreightByLot = map[string]offer.Figure{oneOf(t, "lot", "A", "Z", ""): {Value: *n}}
	}
	for range rapid.IntRange(0, 3).Draw(t, "lines") {
		l := offer.Line{Item: oneOf(t, "item", "x", "y", "z", ""), Lot: oneOf(t, "lot", "A", "B"), Alternate: oneOf(t, "alternate", "", "", "1"),
			Unit: oneOf(t, "unit", "", "mg", "t", "box"), Currency: currency(), UnitPrice: oddNumber(t)}
		if rapid.Bool().Draw(t, "more") {
			l.Quantity, l.Per, l.Amount = oddNumber(t), oddNumber(t), oddNumber(t)
		} else if n := oddNumber(t); n != nil {
			l.Tiers = []offer.Tier{{From: *n, UnitPrice: *n}}
		}
		o.Lines = append(o.Lines, l)
	}
	return o
}

func TestWhateverAReaderReturnsGivesAnErrorOrASoundComparison(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		f := drawFacts(t)
		c := &f.Case
		c.Method.Award = oneOf(t, "award", tender.Whole, tender.PerLot, tender.PerItem)
		c.Method.Arithmetic = oneOf(t, "arithmetic", tender.UnitPriceGoverns, tender.ExtendedGoverns, tender.RejectSlips)
		c.Method.LifeCycle = oneOf(t, "life cycle", nil, &tender.LifeCycle{Years: 3, DiscountRate: *number("4")})
		c.Currency, c.Items = oneOf[money.Currency](t, "currency", "USD", ""), oneOf(t, "items", c.Items, nil)
		c.Deadline, c.Requirements.MinValidityDays = oneOf[offer.When](t, "deadline", "", "2026-02-15"), oneOf(t, "validity", nil, number("30"))
		c.ExchangeRates = map[money.Currency]money.Decimal{"EUR": *number("1.08")}
		c.Lots = oneOf(t, "lots", nil, []tender.Lot{{ID: "A", Budget: number("100")}})
		c.Requirements.MinWarrantyMonths = oneOf(t, "warranty", nil, number("12"))
		var bids offer.Tabulation
		for i := range c.Suppliers {
			s, o := &c.Suppliers[i], oddOffer(t)
			s.Source, s.Entered = &tender.Source{Name: s.ID}, oneOf(t, "entered", nil, nil, s.Entered)
			f.Readings, bids.Offers = append(f.Readings, offer.File{Source: s.ID, Offer: &o}), append(bids.Offers, o)
		}
		if c.Method.Type == tender.LowestPrice && rapid.Bool().Draw(t, "tabulated") {
			c.Suppliers, c.Tabulation = nil, &tender.Source{Name: "bids"}
			f.Readings = []offer.File{{Source: "bids", Tabulations: []offer.Tabulation{bids}}}
		}
		comparison, err := compare.Bids(f)
		if err != nil {
			return
		}
		compared++
		wellFormed(t, comparison)
		if again := evaluate(t, f); summary(again)+messages(again) != summary(comparison)+messages(comparison) {
			t.Fatalf("the same facts gave %s and %s", summary(comparison), summary(again))
		}
	})
	if compared < 25 {
		t.Errorf("only %d cases gave a comparison, which is too few to show anything", compared)
	}
}

func TestACaseThatTheArithmeticCannotUseIsInvalid(t *testing.T) {
	for want, spoil := range map[string]func(*tender.Case){
		"evaluation_date":   func(c *tender.Case) { c.EvaluationDate = "" },
		"method.type":       func(c *tender.Case) { c.Method = tender.Method{} },
		"method.criteria":   func(c *tender.Case) { c.Method.Criteria[0].Max = number("0") },
		"method.life_cycle": func(c *tender.Case) { c.Method.LifeCycle = &tender.LifeCycle{Years: 1 << 30} },
		"exchange_rates":    func(c *tender.Case) { c.ExchangeRates = map[money.Currency]money.Decimal{"EUR": {}} },
		"used twice":        func(c *tender.Case) { c.Suppliers = append(c.Suppliers, c.Suppliers[0]) },
		"at most 2000":      func(c *tender.Case) { c.Suppliers = make([]tender.Supplier, tender.MaxBids+1) },
	} {
		f := scenario{yaml: weighted + "suppliers: [{id: a, terms: {price: 1}, scores: {q: 1}}]"}.facts(t)
		spoil(&f.Case)
		if _, err := compare.Bids(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one about %s", err, want)
		}
	}
}

func TestASplitAwardWithTooManyPricesToRankIsRefused(t *testing.T) {
	f := scenario{yaml: "method: {award: per_item}\n" + pipe + "suppliers: [{id: a, lines: [{item: pipe, unit_price: 1}]}]"}.facts(t)
	for i := range 1000 {
		f.Case.Items = append(f.Case.Items, tender.Item{ID: fmt.Sprint(i), Quantity: *number("1")})
		f.Case.Suppliers = append(f.Case.Suppliers, tender.Supplier{ID: fmt.Sprint(i), Source: &tender.Source{Name: "unread"}})
	}
	if _, err := compare.Bids(f); err == nil || !strings.Contains(err.Error(), "at most 1,000,000 prices, and 1,001 bids for 1,001 items give more") {
		t.Errorf("error %v", err)
	}
}
