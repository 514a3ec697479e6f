package price

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/money/span"
)

// sealedVersion is scored, and tested on what the buyer entered. What only its price file could settle is not asked about.
func (e *pricer) sealedVersion(b *Bid) *Version {
	v := &Version{Offer: b.Offer, bid: b, Currency: cmp.Or(match.NamedCurrency(b.Offer), b.Currency)}
	// No answer about the file from an earlier run of the purchase may bring a price in.
	asking := e.Inquiry
	e.Inquiry = ask.New(nil)
	e.readCharges(v)
	e.priceLines(v, catalog.Matching{})
	e.Inquiry, v.Failures, v.OwnNotes = asking, nil, nil
	e.score(v)
	e.test(v)
	v.Untimed, v.Doubts = false, slices.DeleteFunc(v.Doubts, func(r ask.Reason) bool { return r.Code != award.MissingMark })
	if !e.AllSealed() && len(v.Failures) == 0 {
		v.Failures.Add(award.Excluded, "it did not pass in run %s, so its price was not opened", e.Facts.Seals.Opens)
	}
	return v
}

func sealedCell(b *Bid) *Cell {
	v := b.Versions[0]
	c := &Cell{Bid: b, Version: v, Points: v.points, Price: span.Anything(), Cost: span.Anything(), Shared: new(big.Rat)}
	c.Failures.Include(v.Failures)
	c.Doubts.Include(v.Doubts)
	if len(c.Failures) > 0 {
		c.State = Ineligible
	} else if len(c.Doubts) > 0 {
		c.State = Undecided
	}
	return c
}
