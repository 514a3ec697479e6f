package price

import (
	"cmp"
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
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

// doubtSecondEntries is for limits, which count each entry as a supplier, though one firm may have sent a file for each lot.
func (e *pricer) doubtSecondEntries() {
	if !e.Split() || e.Method.Limits == (tender.Limits{}) {
		return
	}
	entries := map[string][]*Bid{}
	for _, b := range e.Bids {
		if !b.SetAside() {
			entries[b.Supplier] = append(entries[b.Supplier], b)
		}
	}
	for _, b := range e.Bids {
		own := entries[b.Supplier]
		if len(own) < 2 || b.SetAside() {
			continue
		}
		var ids []string
		for _, other := range own[:min(len(own), phrase.MostExamples)] {
			ids = append(ids, other.ID)
		}
		d := ask.Doubt{Code: award.DuplicateBid, About: fmt.Sprint("entries ", len(own), ids), Options: []award.Option{ask.AsRead("It counts as a supplier of its own")},
			Question: "Does this one count as a supplier of its own? If not, enter all the firm's lines as one bid."}
		if e.ask(b, &b.Doubts, d, "the limits would count its bids %s as several suppliers (%s)", phrase.Listing(ids, len(own)), award.Cite(e.File, b.Entry.At)) == nil {
			for _, v := range b.Versions {
				v.Open = true
			}
		}
	}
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
