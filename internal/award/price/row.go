package price

import (
	"cmp"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Row is the bids for one part, in the order of their ids.
type Row struct {
	Cells []*Cell
	// Stated holds the same bids by their suppliers' own amounts and totals. It is nil unless one has a slip that the unit prices correct.
	Stated []*Cell
}

func (e *pricer) priceRow(bids []*Bid, part int) Row {
	r := Row{Cells: e.gather(bids, part, false)}
	for _, c := range r.Cells {
		switch policy := e.Method.Arithmetic; {
		case len(c.Slips) == 0:
		case policy == tender.UnitPriceGoverns && r.Stated == nil:
			r.Stated = e.gather(bids, part, true)
		case policy == tender.ExtendedGoverns && (len(e.Parts) == 1 || c.Version.Misstated.Sign() == 0):
			c.Version.note("", "%s The stated figures were kept, as the method says.", c.Slips[0].Sentence())
		}
	}
	return r
}

// gather returns the cells of some bids in a part. Of two live offers from one supplier, either may be the one that stands.
func (e *pricer) gather(bids []*Bid, part int, asStated bool) []*Cell {
	field := make([]*Cell, len(bids))
	offers := make(map[string][]*Cell, len(bids))
	for i, b := range bids {
		field[i] = e.priceCell(b, part, asStated)
		if !field[i].isOut() {
			offers[b.Supplier] = append(offers[b.Supplier], field[i])
		}
	}
	for _, c := range field {
		for _, other := range offers[c.Supplier] {
			if other == c || c.isOut() {
				continue
			}
			d := ask.Doubt{Code: award.DuplicateBid, About: other.Identity(), Question: "Does this one stand?", Options: []award.Option{ask.AsRead("This offer stands")}}
			if e.ask(c.Bid, &c.Doubts, d, "the offer %s (%s) is live beside the same supplier's %s (%s)",
				c.ID, c.Cite(cmp.Or(c.Version.At, c.ownPlace())), other.ID, other.Cite(cmp.Or(other.Version.At, other.ownPlace()))) == nil {
				c.State, c.Twinned = max(c.State, Undecided), true
				break
			}
		}
	}
	return field
}

// isOut reports whether an offer is no longer its supplier's live one.
func (c *Cell) isOut() bool {
	return c.Failures.Has(award.Excluded) || c.Failures.Has(award.Withdrawn) || c.Sealed && c.State == Ineligible
}

// ownPlace is the place of an offer that the buyer entered in the case.
func (b *Bid) ownPlace() offer.Place {
	if b.Entry.Source != nil || b.Tabulated {
		return ""
	}
	return b.Entry.At
}
