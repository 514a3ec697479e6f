package memo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// Price words a bid's price, or why it has none.
func Price(c *award.Comparison, b *award.Bid) string {
	switch {
	case b.Price != nil:
	case c.IsSealed(b.ID) && c.Sealed():
		return "sealed"
	case c.IsSealed(b.ID):
		return "not opened"
	case b.Withdrawn != "":
		return "none"
	}
	return cmp.Or(figure.Amount(c.Currency, b.Price), "not known")
}

// RoundPrice is Price for one of a bid's rounds.
func RoundPrice(c *award.Comparison, supplier string, r award.Round) string {
	if c.Envelopes != nil && !c.Sealed() && slices.ContainsFunc(c.Envelopes.Sealed, func(s award.Sealed) bool { return s.Round == r.ID }) {
		return "not opened"
	}
	return Price(c, &award.Bid{Standing: award.Standing{ID: supplier, Price: r.Price}})
}

func passing(c *award.Comparison) string {
	passed := c.Count((*award.Bid).IsEligible)
	return fmt.Sprintf("The marks are final: %d of %s may have the price opened.", passed, figure.Count(len(c.Suppliers), "bid"))
}

// Envelopes says which prices were read, and is empty for a case of one envelope.
func Envelopes(c *award.Comparison) string {
	switch {
	case c.Envelopes == nil:
		return ""
	case c.Sealed():
		return "No price has been read. This run signs the marks and the digest of each price file, and holds no copy of one."
	case len(c.Envelopes.Sealed) == 0:
		return "Run " + c.Envelopes.Opens + " signed the marks and the price files' digests before any price was read."
	}
	return "Run " + c.Envelopes.Opens + " signed the marks and the price files' digests before any price was read. The prices of the bids that did not pass there were not opened."
}

// panel writes each consensus beside the mean that it replaces, and each bid's rounds. The report has the single marks.
func (d *document) panel() {
	var agreed, rounds []prose.Line
	for _, card := range d.c.Panel {
		for _, m := range card.Criteria {
			if m.Consensus == nil {
				continue
			}
			text := m.Consensus.Score.Trim().String()
			if m.Mean != nil {
				text += ", in place of the mean of " + m.Mean.String()
			}
			agreed = append(agreed, labelled(nameOf(&d.c.Outcome, card.Supplier)+", "+Spaced(prose.Clip(m.Criterion, MaxName))+":", join(stop(text), stop(Message(m.Consensus.Reason)))))
		}
	}
	for _, r := range d.c.Rounds {
		var offers []string
		for i, o := range r.Offers {
			offers = append(offers, fmt.Sprintf("round %d, %s (%s)", i+1, RoundPrice(d.c, r.Supplier, o), prose.Clip(o.Source, MaxSource)))
		}
		rounds = append(rounds, labelled(nameOf(&d.c.Outcome, r.Supplier)+":", stop(Capital(strings.Join(offers, "; ")))))
	}
	d.list("Agreed scores", agreed)
	d.list("Rounds", rounds)
}
