package price

import (
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/money/span"
)

// doubtZero asks whether a base of nothing is an offer, since that is how forms and exports write "No bid".
// A bid has one such question, however many parts it leaves at zero.
func (e *pricer) doubtZero(c *Cell, base span.Span) span.Span {
	if base.Shown == nil || base.Shown.Sign() != 0 || len(c.Failures) > 0 || len(c.Working) == 0 || e.Facts.FirstRules {
		return base
	}
	d := ask.Doubt{Code: award.UnclearStanding, About: "zero", Question: "Is that an offer to supply for nothing?", Adds: !e.Split(),
		Options: []award.Option{ask.AsRead("It is"), ask.SetTo("no", "No bid was made")}}
	if e.Split() {
		d.Question += " The answer holds for each " + e.PartNoun() + " that it prices at zero."
	}
	switch a := e.ask(c.Bid, &c.Doubts, d, "its price is zero, which often stands for no bid (%s)", c.Working[0].From); {
	case a == nil:
		c.State = Undecided
	case a.Is(award.SetValue):
		c.Failures.Add(award.Incomplete, "no bid was made (%s)", c.Working[0].From)
		c.Working = nil
		return span.Anything()
	}
	return base
}
