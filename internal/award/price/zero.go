package price

import (
	"sync"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender"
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

// doubtFreeItems asks the same of an item at zero in a document that prices others, if a rival's price for it is a tenth of its own bid or more.
func (e *pricer) doubtFreeItems() {
	if e.Facts.FirstRules || e.Method.Award == tender.PerItem {
		return
	}
	large := sync.OnceValue(e.largeItems)
	for _, b := range e.Bids {
		if !b.Tabulated && !b.Document {
			continue
		}
		v := b.Versions[0]
		for _, l := range v.ItemLines {
			item := &e.Catalog.Items[l.Item]
			if l.Amount.Sign() != 0 || !item.Counted || !large()[l.Item] {
				continue
			}
			t := v.tallies[e.PartOf[l.Item]]
			if t == nil || t.sum.Sign() == 0 {
				continue
			}
			d := ask.Doubt{Code: award.UnclearStanding, About: "zero " + award.AboutItem(item), Adds: true, Part: new(e.PartOf[l.Item]),
				Question: "Is it supplied for nothing more?", Options: []award.Option{ask.AsRead("It is")}}
			if e.ask(b, &t.doubts, d, "its price for %s is zero, which often stands for no bid (%s)", phrase.ItemName(item.ID, item.Description), b.Cite(l.At)) == nil {
				t.open = true
			}
		}
	}
}

func (e *pricer) largeItems() map[int]bool {
	large := map[int]bool{}
	for _, b := range e.Bids {
		v := b.Versions[0]
		for _, l := range v.ItemLines {
			if !b.SetAside() && l.Amount.Sign() > 0 && l.Amount.Mul(money.FromInt(10)).Cmp(v.Total) >= 0 {
				large[l.Item] = true
			}
		}
	}
	return large
}
