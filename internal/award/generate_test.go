package award_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// between draws from few values, so that ties and exact bounds are common.
func between(t *rapid.T, label string, lo, hi, step int64) *money.Decimal {
	return new(money.FromInt(step * rapid.Int64Range(lo, hi).Draw(t, label)))
}

func drawMethod(t *rapid.T, types ...tender.MethodType) tender.Method {
	m := tender.DefaultMethod()
	m.Type, m.Ties = oneOf(t, "type", types...), oneOf(t, "ties", tender.TiesToReview, tender.Earliest, tender.ListedFirst)
	if m.Type == tender.Weighted {
		m.Price = &tender.PriceScore{Weight: *between(t, "price weight", 0, 7, 10), Formula: oneOf(t, "formula", tender.Ratio, tender.Linear)}
	}
	if m.Type != tender.LowestPrice {
		m.Criteria = []tender.Criterion{
			{ID: "q", Weight: *between(t, "q weight", 1, 5, 10), Max: number("10")},
			{ID: "w", Weight: *between(t, "w weight", 0, 2, 10), Term: offer.WarrantyMonths, Best: number("48"), Worst: number("12")},
		}
	}
	return m
}

func drawOffer(t *rapid.T) *offer.Offer {
	return &offer.Offer{
		Submitted: &offer.Moment{When: offer.When("2026-02-01").AddDays(rapid.IntRange(0, 3).Draw(t, "day"))},
		Terms:     map[string]offer.Term{offer.WarrantyMonths: {Number: oneOf(t, "warranty", number("24"), number("12"), number("48"), number("6"))}},
		Lines:     []offer.Line{{Item: "x", UnitPrice: between(t, "x", 1, 12, 50)}, {Item: "y", UnitPrice: between(t, "y", 0, 2, 25)}},
	}
}

func drawSupplier(t *rapid.T, id string) tender.Supplier {
	return tender.Supplier{ID: id, Entered: drawOffer(t), PenaltyPercent: *oneOf(t, "penalty", number("0"), number("0"), number("25")),
		Scores: map[string][]tender.Mark{"q": {{Value: *between(t, "q", 0, 10, 1)}}}}
}

// drawFacts returns a case of two items in which nothing is in doubt.
func drawFacts(t *rapid.T, types ...tender.MethodType) award.Facts {
	if len(types) == 0 {
		types = []tender.MethodType{tender.Weighted, tender.LowestPrice, tender.PricePerPoint}
	}
	c := tender.Case{File: "case.yaml", ID: "test", Currency: "USD", TaxBasis: tender.Net, EvaluationDate: awardtest.Today, Method: drawMethod(t, types...),
		Requirements: tender.Requirements{MinWarrantyMonths: number("12"), Budget: oneOf(t, "budget", nil, number("500"))},
		Items:        []tender.Item{{ID: "x", Quantity: *number("1"), Lot: "A"}, {ID: "y", Quantity: *number("2"), Lot: "B"}}}
	for i := range rapid.IntRange(1, 6).Draw(t, "bids") {
		c.Suppliers = append(c.Suppliers, drawSupplier(t, fmt.Sprint("s", i)))
	}
	return award.Facts{Case: c}
}

func clone(t fataler, f award.Facts) (c award.Facts) {
	data, err := json.Marshal(f)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

func evaluate(t fataler, f award.Facts) *award.Comparison {
	t.Helper()
	c, err := compare.Bids(f)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

// evaluateFree confirms each price of zero that is asked about.
func evaluateFree(t fataler, f award.Facts) *award.Comparison {
	c := evaluate(t, f)
	if i := slices.IndexFunc(c.Questions, func(q award.Question) bool { return strings.Contains(q.Text, "price is zero") }); i >= 0 {
		f.Answers = append(slices.Clip(f.Answers), tender.Answer{Question: c.Questions[i].ID, Answer: award.AsRead, By: "Kim"})
		return evaluateFree(t, f)
	}
	return c
}

func entryOf(f award.Facts, id string) *tender.Supplier {
	for i := range f.Case.Suppliers {
		if f.Case.Suppliers[i].ID == id {
			return &f.Case.Suppliers[i]
		}
	}
	return nil
}

// repriced returns the facts with one bid's lines replaced by a single price.
func repriced(t fataler, f award.Facts, id string, price money.Decimal) award.Facts {
	f = clone(t, f)
	o := entryOf(f, id).Entered
	o.Lines, o.Terms[offer.Price] = nil, offer.Term{Number: &price}
	return f
}

// A doubt spoils the i-th bid of doubtful, and settles that doubt in some way in settled.
type doubt func(t *rapid.T, doubtful, settled *award.Facts, i int)

func offersAt(doubtful, settled *award.Facts, i int) (d, s *offer.Offer) {
	return doubtful.Case.Suppliers[i].Entered, settled.Case.Suppliers[i].Entered
}

var doubts = []doubt{
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // no warranty stated
		d, s := offersAt(doubtful, settled, i)
		delete(d.Terms, offer.WarrantyMonths)
		s.Terms[offer.WarrantyMonths] = offer.Term{Number: between(t, "true warranty", 0, 5, 12)}
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // a fee that may count
		d, s := offersAt(doubtful, settled, i)
		fee := offer.Term{Number: between(t, "fee", 1, 8, 25)}
		if d.Terms["setup_fee"] = fee; rapid.Bool().Draw(t, "counts") {
			s.Terms[offer.Freight] = fee
		}
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // no exchange rate
		d, s := offersAt(doubtful, settled, i)
		d.Currency, s.Currency = "EUR", "EUR"
		settled.Case.ExchangeRates = map[money.Currency]money.Decimal{"EUR": *oneOf(t, "rate", number("0.01"), number("1"), number("3"))}
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // no tax rate
		d, s := offersAt(doubtful, settled, i)
		d.Terms[offer.TaxIncluded], s.Terms[offer.TaxIncluded] = offer.Term{Bool: new(true)}, offer.Term{Bool: new(true)}
		s.Terms[offer.TaxRate] = offer.Term{Number: between(t, "tax", 0, 4, 25)}
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // a line priced twice
		d, s := offersAt(doubtful, settled, i)
		again := offer.Line{Item: "x", UnitPrice: between(t, "again", 0, 12, 50)}
		d.Lines = append(d.Lines, again)
		s.Lines[0].UnitPrice = oneOf(t, "meant", d.Lines[0].UnitPrice, again.UnitPrice, new(again.UnitPrice.Add(*d.Lines[0].UnitPrice)))
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // an unreadable source
		doubtful.Case.Suppliers[i].Source = &tender.Source{Name: "unread"}
		settled.Case.Suppliers[i].Entered = drawOffer(t)
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // an entry that differs from its source
		name, source, s := fmt.Sprint(i, ".json"), drawOffer(t), settled.Case.Suppliers[i].Entered
		doubtful.Case.Suppliers[i].Source = &tender.Source{Name: name}
		doubtful.Readings = append(doubtful.Readings, offer.File{Source: name, Offer: source})
		s.Terms, s.Submitted = oneOf(t, "terms", s.Terms, source.Terms), oneOf(t, "date", s.Submitted, source.Submitted)
		for j := range s.Lines {
			s.Lines[j] = oneOf(t, "line", s.Lines[j], source.Lines[j])
		}
	},
	func(t *rapid.T, doubtful, settled *award.Facts, i int) { // a second live offer
		twin := drawSupplier(t, fmt.Sprint("twin", i))
		twin.Name = doubtful.Case.Suppliers[i].ID
		doubtful.Case.Suppliers = append(doubtful.Case.Suppliers, twin)
		settled.Case.Suppliers = append(settled.Case.Suppliers, twin)
		settled.Case.Suppliers[oneOf(t, "withdrawn", i, len(settled.Case.Suppliers)-1)].Excluded = "withdrawn"
	},
}
