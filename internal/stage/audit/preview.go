package audit

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/compare"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
)

// An Effect is what one answer would do to a run's result.
type Effect struct {
	Status award.Status `json:"status"`
	Leader *string      `json:"leader"`
	// Changes is set where another bid would lead the award, or any of its lots.
	Changes bool `json:"changes"`
	// Open counts the questions that would be left.
	Open      int              `json:"open_questions"`
	Suppliers []award.Standing `json:"suppliers"`
	Summary   string           `json:"summary"`
}

// with evaluates the run's facts with one more answer, as the run that replaced it would.
func (r *Run) with(q *award.Question, answer string) (*award.Comparison, error) {
	if err := q.Check(answer); err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	facts := r.Facts.Facts
	facts.Answers = append(slices.Clip(facts.Answers), tender.Answer{Question: q.ID, Answer: answer, By: "you", Given: time.Now()})
	c, err := compare.Bids(facts)
	if err != nil {
		return nil, run.AsError(run.InvalidInput, err)
	}
	return c, nil
}

// Preview records nothing. An answer that does not fit gives run.InvalidInput.
func (r *Run) Preview(q *award.Question, answer string) (*Effect, error) {
	c, err := r.with(q, answer)
	if err != nil {
		return nil, err
	}
	e := &Effect{Status: c.Status, Leader: c.Leader, Open: len(c.Questions)}
	for _, b := range c.Suppliers {
		e.Suppliers = append(e.Suppliers, b.Standing)
	}
	var said []string
	before := run.Lots(&r.Comparison)
	for _, lot := range run.Lots(c) {
		var was *award.Bid
		if i := slices.IndexFunc(before, func(l award.Lot) bool { return l.ID == lot.ID }); i >= 0 {
			was = leader(&before[i].Outcome)
		}
		now := leader(&lot.Outcome)
		changes := (was == nil) != (now == nil) || was != nil && was.ID != now.ID
		if e.Changes = e.Changes || changes; !c.Split() {
			said = append(said, leads(now, lot.Status, changes, c.Currency))
		} else if changes {
			said = append(said, fmt.Sprintf("Lot %s: %s", lot.ID, leads(now, lot.Status, changes, c.Currency)))
		}
	}
	const mostLots = 3
	if len(said) == 0 {
		said = []string{"No lot changes hands."}
	} else if more := len(said) - mostLots; more > 0 {
		said = append(said[:mostLots], "So it goes with "+figure.Count(more, "more lot")+".")
	}
	switch {
	case e.Open == 1:
		said = append(said, "One question is left.")
	case e.Open > 1:
		said = append(said, figure.Count(e.Open, "question")+" are left.")
	}
	e.Summary = strings.Join(said, " ")
	return e, nil
}

func leader(o *award.Outcome) *award.Bid {
	if i := slices.IndexFunc(o.Suppliers, func(b award.Bid) bool { return o.Leader != nil && b.ID == *o.Leader }); i >= 0 {
		return &o.Suppliers[i]
	}
	return nil
}

func leads(b *award.Bid, status award.Status, changes bool, currency money.Currency) string {
	switch {
	case b == nil && status == award.NoAward:
		return "No bid is eligible."
	case b == nil:
		return "No bid is first yet."
	}
	text := b.Name + " stays first"
	if changes {
		text = b.Name + " comes first"
	}
	if b.Price != nil {
		text += ", at " + currency.Format(*b.Price)
	}
	return text + "."
}

// Turning says how far an answer that adds to a price must go before another bid leads. It tries the gap between the
// two best bids, and is empty unless the arithmetic bears that out on both sides.
func (r *Run) Turning(q *award.Question, o award.Option) string {
	if !strings.HasPrefix(o.Answer, award.AddToPrice+":") || !o.TakesValue() || len(q.Suppliers) != 1 {
		return ""
	}
	c, err := r.with(q, o.With("0"))
	if err != nil || leader(&c.Outcome) == nil {
		return ""
	}
	first := leader(&c.Outcome)
	priced := slices.DeleteFunc(slices.Clone(c.Suppliers), func(b award.Bid) bool {
		return b.ID == first.ID || b.EvaluatedPrice == nil || len(b.Failures) > 0 || first.ID != q.Suppliers[0] && b.ID != q.Suppliers[0]
	})
	if len(priced) == 0 || first.EvaluatedPrice == nil {
		return ""
	}
	own, other, way := *first, slices.MinFunc(priced, func(a, b award.Bid) int { return a.EvaluatedPrice.Cmp(*b.EvaluatedPrice) }), "adds"
	next := other
	if first.ID != q.Suppliers[0] {
		own, other, way = other, own, "takes off"
	}
	gap := other.EvaluatedPrice.Sub(*own.EvaluatedPrice)
	step, shown := money.MustParse("0.01"), c.Currency.Format(gap.Abs())
	if strings.HasSuffix(o.Answer, "%") && own.EvaluatedPrice.Sign() > 0 {
		gap = money.Round(new(big.Rat).Quo(gap.Mul(money.FromInt(100)).Rat(), own.EvaluatedPrice.Rat()), 2)
		shown = "about " + gap.Abs().Trim().String() + "%"
	} else if c.Currency.Places() == 0 {
		step = money.FromInt(1)
	}
	if gap.Sign() < 0 {
		step = step.Neg()
	}
	leadsAt := func(value money.Decimal, id string) bool {
		c, err := r.with(q, o.With(value.String()))
		return err == nil && c.Leader != nil && *c.Leader == id
	}
	if !leadsAt(gap.Sub(step), first.ID) || !leadsAt(gap.Add(step), next.ID) {
		return ""
	}
	return fmt.Sprintf("%s comes first if this %s more than %s.", next.Name, way, shown)
}
