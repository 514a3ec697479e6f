package notation

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// costWords are the words that mark a term as something that the buyer would pay or be let off.
const costWords = "|cost|costs|fee|fees|charge|charges|surcharge|surcharges|price|prices|pricing|freight|shipping|carriage|handling|" +
	"installation|setup|duty|duties|tariff|levy|deposit|premium|subscription|rent|rental|extra|extras|expense|expenses|" +
	"discount|rebate|kosten|gebühr|zuschlag|frais|"

// Words in a term's name that tell what it is, beside costWords.
const (
	// feeWords make a term a cost whatever else its name holds.
	feeWords     = "|fee|cost|charge|surcharge|"
	serviceWords = "|packaging|packing|commissioning|maintenance|training|travel|tooling|assembly|implementation|migration|onboarding|" +
		"disposal|removal|transport|transportation|mobilization|mobilisation|labor|labour|hosting|customs|"
	// upkeepWords name a cost only together with one of periodWords, as in annual_support.
	upkeepWords = "|support|service|licence|license|"
	periodWords = "|annual|yearly|quarterly|monthly|"
	rebateWords = "|rebate|discount|credit|"
	// A term that names a currency is a cost unless one of otherSumWords shows it to be some other sum.
	otherSumWords = "|bond|guarantee|security|turnover|revenue|liability|cover|coverage|indemnity|estimate|budget|" +
		"subtotal|total|tax|vat|minimum|limit|penalty|damages|policy|"
	recurringWords = periodWords + "annually|weekly|daily|hourly|per|recurring|rent|rental|subscription|rate|"
	percentWords   = "|percent|percentage|pct|"
	// rateWords name what is as often a percentage as an amount, unless it is written with cents.
	rateWords    = "|discount|rebate|surcharge|"
	measureWords = "|day|week|month|year|hour|minute|time|period|date|term|count|weight|kg|score|included|code|center|centre|number|id|method|"

	totalNames = "|total|grand_total|total_amount|total_cost|total_due|amount_due|"
)

// IsCost reports whether a name, such as installation_fee, sounds like a cost.
// One that ends in a unit of time, such as installation_days, does not.
func IsCost(name string) bool {
	words := strings.Fields(Words(splitCamel(name)))
	has := func(phrases string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return oneOf(w, phrases) })
	}
	if n := len(words); n > 1 && spanNamed(words[n-1]) != 0 && !has("|per|cost|costs|fee|fees|charge|") || has("|weight|kg|lb|lbs|") {
		return false
	}
	return has(costWords)
}

// A Bearing is what a term that the arithmetic does not know may do to a price.
type Bearing int

// The bearings.
const (
	NoCost      Bearing = iota
	GrandTotal          // it may hold more than the stated parts
	Charge              // it may be added
	Rebate              // it may be taken off
	Either              // a fee_rebate, or a credit_card_fee
	VagueRebate         // a rebate in words
	Insurance           // a premium or a sum insured, which only its size tells apart
)

// A Cost is what a term's name and value say of it as money.
type Cost struct {
	Bearing Bearing
	// Recurs is set where it may be paid any number of times.
	Recurs bool
	// Percent is set where its number is a percentage of the price, and MaybePercent where it could be that or an amount.
	Percent, MaybePercent bool
}

// CostOf says whether a term that the arithmetic does not know is a cost, and of which kind.
func CostOf(name string, t offer.Term) Cost {
	words := nameWords(strings.Fields(Words(name)))
	c := Cost{Recurs: words.mention(recurringWords), Percent: t.Percent || words.mention(percentWords)}
	c.MaybePercent = t.Number != nil && t.Currency == "" && words.mention(rateWords) && t.Number.Places() != 2 && t.Number.Abs().Cmp(money.FromInt(100)) < 0
	switch rebate, fee := words.mention(rebateWords), words.mention(feeWords); {
	case oneOf(name, totalNames) && t.Number != nil && money.Plausible(t.Number):
		c.Bearing = GrandTotal
	case t.Bool != nil && t.Number == nil, words.measure(), t.Number != nil && t.Number.Sign() == 0:
	case rebate && t.Number == nil:
		if strings.ContainsAny(t.Text, "123456789") || !words.mention("|credit|") && !isNothing(t.Text) {
			c.Bearing = VagueRebate
		}
	case rebate && fee:
		c.Bearing = Either
	case rebate:
		c.Bearing = Rebate
	case t.Number == nil:
		if fee && !isNothing(t.Text) {
			c.Bearing = Charge
		}
	default:
		c.Bearing = words.ofNumber(t.Currency != "" || IsCost(name))
	}
	return c
}

func isNothing(text string) bool { return Free(text) || NoBid(text) || Words(text) == "none" }

type nameWords []string

// ofNumber returns the bearing of a number that is no rebate. moneylike is set where it names a currency or sounds like a cost.
func (words nameWords) ofNumber(moneylike bool) Bearing {
	switch {
	case words.mention(feeWords):
		return Charge
	case words.mention(otherSumWords):
		return NoCost
	case words.mention("|insurance|"):
		return Insurance
	case moneylike || words.mention(serviceWords) || words.mention(upkeepWords) && words.mention(periodWords):
		return Charge
	}
	return NoCost
}

// measure reports whether the name ends in a measure that is not money, as training_days does and fee_per_day does not.
func (words nameWords) measure() bool {
	return len(words) > 0 && words[len(words)-1:].mention(measureWords) && !slices.Contains(words, "per")
}

func (words nameWords) mention(list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return oneOf(w, list) || len(w) > 2 && oneOf(strings.TrimSuffix(w, "s"), list) })
}
