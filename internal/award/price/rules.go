package price

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A rule is a requirement that is the same in every lot. Its test records any failure or doubt.
type rule struct {
	award.Requirement
	test func(*Version) award.Test
}

func (e *pricer) listRules() {
	r := e.Requirements
	e.named = map[string]bool{}
	if limit := r.MaxDeliveryDays; limit != nil {
		e.bound(award.Requirement{ID: "max_delivery_days", Label: "Delivery", Unit: "days"}, offer.DeliveryDays, "delivery time", nil, limit, award.LateDelivery)
	}
	if limit := r.MinWarrantyMonths; limit != nil {
		e.bound(award.Requirement{ID: "min_warranty_months", Label: "Warranty", Unit: "months"}, offer.WarrantyMonths, "warranty", limit, nil, award.InsufficientWarranty)
	}
	if e.Deadline != "" {
		e.rules = append(e.rules, rule{award.Requirement{ID: "deadline", Label: "Deadline", Rule: "submitted by " + phrase.Moment(e.Deadline)}, e.testDeadline})
	}
	if r.MinValidityDays != nil {
		e.rules = append(e.rules, rule{award.Requirement{ID: "min_validity_days", Label: "Validity", Limit: r.MinValidityDays, Unit: "days",
			Rule: "at least " + figure.Quantity(*r.MinValidityDays, "days") + " from " + string(e.validityStart())}, e.testValidity})
	}
	for _, t := range r.Terms {
		e.named[t.Term] = true
		if t.Min != nil || t.Max != nil {
			e.bound(award.Requirement{ID: t.Term, Label: t.Term}, t.Term, spaced(t.Term), t.Min, t.Max, award.RequirementNotMet)
		}
		if t.Equals != nil {
			e.rules = append(e.rules, rule{award.Requirement{ID: t.Term, Label: t.Term, Rule: "must be " + phrase.TermText(*t.Equals)},
				func(v *Version) award.Test { return e.testEquals(v, t) }})
		}
	}
	e.scoreRules()
	if e.Facts.Availability != nil {
		e.rules = append(e.rules, rule{award.Requirement{ID: "availability", Label: "Availability", Rule: "confirmed by the supplier API"}, e.testAvailability})
	}
}

// requirements lists the budget, which each part tests for itself, and then the rules.
func (e *pricer) requirements() (list []award.Requirement) {
	if e.HasBudget {
		budget := award.Requirement{ID: award.BudgetID, Label: "Budget", Rule: "at most the lot's budget", Unit: string(e.Currency)}
		if !e.Split() {
			budget.Rule, budget.Limit = "at most "+e.Currency.Format(*e.Budget), e.Budget
		}
		list = append(list, budget)
	}
	for _, r := range e.rules {
		list = append(list, r.Requirement)
	}
	return list
}

func (e *pricer) test(v *Version) {
	b := v.bid
	if b.Entry.Excluded != "" {
		v.Failures.Add(award.Excluded, "set aside by the buyer: %s (%s)", strings.TrimSuffix(b.Entry.Excluded, "."), award.Cite(e.File, b.Entry.At))
	}
	if b.Entry.Withdrawn != "" {
		v.Failures.Add(award.Withdrawn, "withdrawn by the supplier: %s (%s)", strings.TrimSuffix(b.Entry.Withdrawn, "."), award.Cite(e.File, b.Entry.At))
	}
	if a := b.ExcludedAs; a != nil {
		v.Failures.Add(award.Excluded, "set aside %s (the answer to question %s)", a.Signature(), a.Question)
	}
	v.Open = e.exclude(b, b.ExcludedBy, v.MaybeExcluded, &v.Failures, &v.Doubts) || v.Open
	e.askAboutRounds(v)
	e.askAboutExclusions(v)
	e.testExpiry(v)
	for _, r := range e.rules {
		t := r.test(v)
		t.Requirement = r.ID
		v.Tests = append(v.Tests, t)
	}
}

// exclude records a source's own marks for setting a bid aside, and reports whether they leave that open.
func (e *pricer) exclude(b *Bid, sure, maybe *offer.Note, failures, doubts *ask.Reasons) (open bool) {
	if sure != nil {
		failures.Add(award.Excluded, "set aside: %s (%s)", strings.TrimSuffix(phrase.Clip(sure.Text, 400), "."), b.Cite(sure.At))
	} else if maybe != nil && !b.SetAside() {
		d := ask.Doubt{Code: award.TermsMismatch, About: "standing " + string(maybe.At), Question: "Does it stand?", Options: []award.Option{ask.AsRead("The bid stands")}, Quotes: b.Quote(maybe.Text, maybe.At)}
		open = e.ask(b, doubts, d, "it is unclear whether the bid was set aside: %s (%s)", strings.TrimSuffix(phrase.Clip(maybe.Text, 400), "."), b.Cite(maybe.At)) == nil
	}
	return open
}

// spaced writes a term's name as words.
func spaced(term string) string { return strings.ReplaceAll(term, "_", " ") }

// bound adds a rule that a term's number lies between two limits, of which either may be nil.
func (e *pricer) bound(r award.Requirement, term, label string, lo, hi *money.Decimal, code award.Code) {
	switch {
	case hi == nil:
		r.Rule, r.Limit = "at least "+figure.Quantity(*lo, r.Unit), lo
	case lo == nil:
		r.Rule, r.Limit = "at most "+figure.Quantity(*hi, r.Unit), hi
	default:
		r.Rule = "from " + figure.Quantity(*lo, "") + " to " + figure.Quantity(*hi, r.Unit)
	}
	e.rules = append(e.rules, rule{r, func(v *Version) award.Test {
		t, n := v.statedTest(term), e.value(v, term, label)
		if n == nil {
			v.Open = true
			return t
		}
		var room *big.Rat
		if lo != nil {
			room = rat.Sub(n, lo.Rat())
		}
		if hi != nil {
			under := rat.Sub(hi.Rat(), n)
			room = rat.Min(cmp.Or(room, under), under)
		}
		t.Met, t.Value, t.Margin = new(room.Sign() >= 0), plain(n), plain(room)
		t.Stated = figure.Quantity(*t.Value, r.Unit)
		if !*t.Met {
			v.Failures.Add(code, "the %s is %s, and must be %s (%s)", label, t.Stated, r.Rule, t.From)
			e.waivePeriods(v, r, code)
		}
		return t
	}})
}

func plain(r *big.Rat) *money.Decimal { return new(money.Round(r, 6).Trim()) }

func (v *Version) statedTest(term string) award.Test {
	t, stated := v.Terms[term]
	if !stated {
		return award.Test{}
	}
	return award.Test{Stated: phrase.TermText(t), From: v.bid.Cite(t.At)}
}

// value returns a term's number, with an amount of money in the case's currency. For nil it records the doubt.
func (e *pricer) value(v *Version, term, label string) *big.Rat {
	t, n := v.Terms[term], v.number(term)
	if n == nil || n.Sign() < 0 && term == offer.DeliveryDays {
		e.missing(v, term, label, award.ANumber)
		return nil
	}
	if t.Currency == "" && term != offer.Price && term != offer.Freight && term != offer.AnnualCost {
		return n.Rat()
	}
	return span.Exactly(n.Rat()).Times(e.rateFor(v, cmp.Or(t.Currency, v.Currency), t.At)).Shown
}

func (e *pricer) testEquals(v *Version, r tender.TermRequirement) award.Test {
	test, want := v.statedTest(r.Term), *r.Equals
	t, stated := v.Terms[r.Term]
	if want.Bool != nil && t.Number != nil && (t.Number.Sign() == 0 || t.Number.Equal(money.FromInt(1))) {
		t = offer.Term{Bool: new(t.Number.Sign() != 0)}
	}
	if !stated || want.Bool != nil && t.Bool == nil || want.Number != nil && t.Number == nil {
		word := award.AText
		if want.Bool != nil {
			word = ""
		} else if want.Number != nil {
			word = award.ANumber
		}
		e.missing(v, r.Term, spaced(r.Term), word)
		v.Open = true
		return test
	}
	test.Met = new(sameTerm(want, t, v.Currency))
	if !*test.Met {
		v.Failures.Add(award.RequirementNotMet, "the %s is %s, and must be %s (%s)", spaced(r.Term), test.Stated, phrase.TermText(want), test.From)
	}
	return test
}

func (e *pricer) testAvailability(v *Version) award.Test {
	available, listed := e.Facts.Availability[v.bid.ID]
	t := award.Test{Met: &available, Stated: "available"}
	switch {
	case !listed:
		t.Stated = "not listed"
		v.Failures.Add(award.Unavailable, "the supplier API does not list the supplier %s", v.bid.ID)
	case !available:
		t.Stated = "unavailable"
		v.Failures.Add(award.Unavailable, "the supplier API reports the supplier as unavailable")
	}
	return t
}
