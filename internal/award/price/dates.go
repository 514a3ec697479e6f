package price

import (
	"cmp"
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// testDeadline holds in doubt a bid that needs a date and is not shown to be in time.
func (e *pricer) testDeadline(v *Version) award.Test {
	m := cmp.Or(v.Submitted, &offer.Moment{})
	switch {
	case m.When == "" && !e.needsDate(v.bid):
		v.Untimed = true
		return award.Test{}
	case m.When == "":
		return e.askSubmitted(v, award.Test{}, fmt.Sprintf("no date of submission is stated (%s)", v.bid.Cite(v.At)))
	}
	t := award.Test{Stated: phrase.Moment(m.When), From: v.bid.Cite(m.At)}
	if m.When == e.Deadline.Date() && m.When != e.Deadline {
		return e.askSubmitted(v, t, fmt.Sprintf("it is dated %s with no time, and the deadline is %s (%s)", t.Stated, phrase.Moment(e.Deadline), t.From))
	}
	if t.Met = new(m.When.Compare(e.Deadline) <= 0); !*t.Met {
		v.Failures.Add(award.LateBid, "submitted on %s, after the deadline of %s (%s)", t.Stated, phrase.Moment(e.Deadline), t.From)
	}
	return t
}

func (e *pricer) askSubmitted(v *Version, t award.Test, message string) award.Test {
	d := ask.Doubt{Code: award.MissingTerm, About: "submitted " + string(cmp.Or(v.Submitted, &offer.Moment{}).When) + " " + string(e.Deadline), Question: "When did you receive it?",
		Options: []award.Option{ask.AsRead("It came in time"), ask.SetTo(award.ADate, "It came then")},
		Amend: func(o *offer.Offer, a *award.Reply) {
			o.Submitted = &offer.Moment{When: offer.When(a.Value), At: a.Place()}
		}}
	if a := e.ask(v.bid, &v.Doubts, d, "%s", message); a != nil {
		return award.Test{Met: new(true), Stated: "in time", From: award.Citation(a.Place())}
	}
	v.Open = true
	return t
}

// needsDate reports whether a bid must show that it met the deadline. It need not where the case has
// another ground for taking it to be in time: a tabulation lists the bids that were accepted for opening,
// and a case that dates no bid at all may give its deadline only as the day from which validity counts.
func (e *pricer) needsDate(b *Bid) bool {
	return !b.Tabulated && (e.AnyDated || e.Requirements.MinValidityDays == nil)
}

func (e *pricer) validityStart() offer.When { return cmp.Or(e.Deadline, e.EvaluationDate).Date() }

// lastDays returns the earliest and the latest day that could be the offer's last, or "" twice.
// "Valid for 60 days" may count from the bid's own date or from the deadline.
func (e *pricer) lastDays(v *Version) (first, last offer.When, from award.Citation) {
	if m := v.ValidUntil; m != nil && m.When != "" {
		return m.When.Date(), m.When.Date(), v.bid.Cite(m.At)
	}
	n := v.number(offer.ValidityDays)
	if n == nil || n.Sign() < 0 {
		return "", "", ""
	}
	const century = 36_500
	days := int(rat.Min(rat.Floor(n.Rat(), 0), rat.Int(century)).Num().Int64())
	own := cmp.Or(v.Submitted, &offer.Moment{}).When
	a, b := cmp.Or(own, e.validityStart()).AddDays(days), cmp.Or(e.Deadline, own, e.EvaluationDate).AddDays(days)
	return min(a, b), max(a, b), v.bid.Cite(v.Terms[offer.ValidityDays].At)
}

func (e *pricer) testExpiry(v *Version) {
	first, last, from := e.lastDays(v)
	switch today := e.EvaluationDate.Date(); {
	case first == "" || first.DaysUntil(today) <= 0:
	case last.DaysUntil(today) > 0:
		v.Failures.Add(award.Expired, "valid until %s, before the evaluation date of %s (%s)", last, today, from)
	default:
		e.unclearValidity(v, first, last, from)
	}
}

func (e *pricer) unclearValidity(v *Version, first, last offer.When, from award.Citation) {
	v.Open = true
	d := ask.Doubt{Code: award.MissingTerm, About: notation.ValidUntilName, Question: "Which is its last valid day?", Options: []award.Option{ask.SetTo(award.ADate, "It is valid until that day")},
		Quotes: v.quoteTerm(offer.ValidityDays),
		Amend: func(o *offer.Offer, a *award.Reply) {
			o.ValidUntil = &offer.Moment{When: offer.When(a.Value), At: a.Place()}
		}}
	e.ask(v.bid, &v.Doubts, d, "no last valid day is stated: it is %s or %s, as the period runs from the bid's date or from the deadline (%s)", first, last, from)
}

func (e *pricer) testValidity(v *Version) award.Test {
	first, last, from := e.lastDays(v)
	if first == "" {
		if !v.unconfirmed[notation.ValidUntilName] {
			e.missing(v, offer.ValidityDays, "period of validity", award.ANumber)
		}
		v.Open = true
		return v.statedTest(offer.ValidityDays)
	}
	limit, start := *e.Requirements.MinValidityDays, e.validityStart()
	days := money.FromInt(int64(start.DaysUntil(first)))
	t := award.Test{Stated: "until " + string(first), From: from, Value: &days, Margin: new(days.Sub(limit))}
	switch longest := money.FromInt(int64(start.DaysUntil(last))); {
	case t.Margin.Sign() >= 0:
		t.Met = new(true)
	case longest.Cmp(limit) >= 0:
		e.unclearValidity(v, first, last, from)
	default:
		t.Met = new(false)
		if !v.Failures.Has(award.Expired) {
			v.Failures.Add(award.InsufficientValidity, "valid until %s, which is %s from %s, and at least %s are required (%s)",
				last, figure.Quantity(longest, "days"), start, figure.Quantity(limit, "days"), from)
		}
	}
	return t
}
