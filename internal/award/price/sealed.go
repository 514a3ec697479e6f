package price

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/offer"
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
	v.Untimed, v.Doubts = false, slices.DeleteFunc(v.Doubts, func(r ask.Reason) bool { return r.Code != award.MissingMark && r.Code != award.UnclearStanding })
	v.Untested = e.untested(v)
	for i, round := range b.Earlier {
		if e.AllSealed() && round.Sealed && e.passed(b.Round(i, e.Method.Marked())) {
			v.PassedRounds = append(v.PassedRounds, round.ID)
		}
	}
	if !e.AllSealed() && len(v.Failures) == 0 {
		v.Failures.Add(award.Excluded, "it did not pass in run %s, so its price was not opened", e.Facts.Seals.Opens)
	}
	return v
}

// untested names the requirements that a sealed bid has neither met nor missed. One on an amount of money is for the second envelope,
// and a pass mark waits for any mark that is missing.
func (e *pricer) untested(v *Version) (open []string) {
	unmarked := v.Unscored != "" || v.Doubts.Has(award.MissingMark)
	for i, r := range e.rules {
		if v.Tests[i].Met == nil && !slices.Contains(offer.Priced, r.ID) && (!strings.HasPrefix(r.ID, passMarkID) && r.ID != minPointsID || !unmarked) {
			open = append(open, spaced(strings.ToLower(r.Label))+" ("+r.Rule+")")
		}
	}
	return open
}

// passed reports whether an earlier round is shown to have passed. Nothing is asked about one.
func (e *pricer) passed(round *match.Bid) bool {
	asking := e.Inquiry
	e.Inquiry = ask.New(nil)
	v := e.sealedVersion(&Bid{Bid: *round})
	e.Inquiry = asking
	return len(v.Failures)+len(v.Doubts)+len(v.Untested) == 0 && v.Unscored == ""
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
