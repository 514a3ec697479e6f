package price

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// mostDifferences is how many differences between an entry and its source are weighed in every
// combination. With more, the offer could be anything.
const mostDifferences = 5

// A Version is one offer that a bid could turn out to be, priced and tested.
type Version struct {
	*offer.Offer
	bid      *Bid
	Currency money.Currency
	// declined is set where the offer says "No bid".
	declined bool
	// unconfirmed holds the terms that the entry has and the source lacks, which are not missing too.
	unconfirmed map[string]bool

	pricedLines
	charges
	scoring
	OrderTerms OrderTerms
	Tests      []award.Test
	// Open is set where a requirement cannot be tested, and Untimed where the deadline was not.
	Open, Untimed    bool
	Failures, Doubts ask.Reasons
	OwnNotes         []offer.Note
	// unused holds the terms that neither the arithmetic nor the case uses, and that are not known to be harmless.
	unused []offer.Passage
}

// Points returns what the criteria give the offer.
func (v *Version) Points() span.Span { return v.points }

// note adds a remark to the bid, up to a number that a person would read.
func (v *Version) note(at offer.Place, format string, args ...any) {
	const mostNotes = 20
	switch {
	case len(v.OwnNotes) < mostNotes:
		v.OwnNotes = append(v.OwnNotes, offer.Note{Text: fmt.Sprintf(format, args...), At: at})
	case len(v.OwnNotes) == mostNotes:
		v.OwnNotes = append(v.OwnNotes, offer.Note{Text: "More lines have remarks like these."})
	}
}

// listVersions makes the bid's versions: its source, and the source with each choice of the entry's differences.
func (e *pricer) listVersions(b *Bid) {
	if b.Sealed {
		b.Versions = []*Version{e.sealedVersion(b)}
		return
	}
	if b.Offer == nil {
		e.askForOffer(b)
		return
	}
	unconfirmed := map[string]bool{}
	if b.Entered != nil {
		for name := range b.Entered.Terms {
			unconfirmed[name] = true
		}
		unconfirmed[notation.ValidUntilName] = b.Entered.ValidUntil != nil
	}
	source := e.newVersion(b, b.Offer, b.Listed.Matching, unconfirmed)
	if e.negativeTotal(source) {
		b.Lose(award.UnreadableProposal, "the total is negative (%s)", b.Cite(cmp.Or(source.Terms[offer.Price].At, source.At)))
		e.askForOffer(b)
		return
	}
	b.Versions = []*Version{source}
	var edits []edit
	if b.Entered != nil {
		edits = slices.Concat(e.termDifferences(source), e.lineDifferences(source))
	}
	if edits = append(edits, e.droppedTerms(source)...); e.doubtsRevision(b) || len(edits) > mostDifferences {
		b.Versions = append(b.Versions, e.unreadVersion(b))
		return
	}
	for choice := 1; choice < 1<<len(edits); choice++ {
		o := match.Editable(b.Offer)
		for i, apply := range slices.Backward(edits) {
			if choice>>i&1 == 1 {
				apply(o)
			}
		}
		b.Versions = append(b.Versions, e.newVersion(b, o, e.Catalog.Match(&b.Listed, o.Lines), nil))
	}
}

func (e *pricer) newVersion(b *Bid, o *offer.Offer, matched catalog.Matching, unconfirmed map[string]bool) *Version {
	v := &Version{Offer: o, bid: b, Currency: cmp.Or(match.NamedCurrency(o), b.Currency), unconfirmed: unconfirmed}
	e.readCharges(v)
	e.priceLines(v, matched)
	e.readOrderTerms(v)
	e.findUncounted(v)
	e.score(v)
	e.test(v)
	return v
}

// askForOffer gives a bid whose offer is unknown its one version, and its doubt.
func (e *pricer) askForOffer(b *Bid) {
	b.Versions = []*Version{e.unreadVersion(b)}
	e.ask(b, &b.Doubts, e.PriceDoubt(b.Lost[0].Code, ""), "%s", b.Lost[0].Examples[0])
}

// unreadVersion has only the failures that do not depend on the offer, and no doubts of its own.
func (e *pricer) unreadVersion(b *Bid) *Version {
	v := e.newVersion(b, &offer.Offer{Currency: e.Currency}, catalog.Matching{}, nil)
	v.Open, v.Untimed, v.Doubts, v.OwnNotes = true, false, nil, nil
	return v
}

// negativeTotal reports whether a complete offer comes to less than nothing, before or after its discount and freight.
func (e *pricer) negativeTotal(v *Version) bool {
	base, complete := span.Zero(), true
	for i, t := range v.tallies {
		base, complete = base.Plus(t.base(e.Method.Arithmetic)), complete && t.needed == len(e.Parts[i].Needed)
	}
	if len(v.Lines) == 0 {
		base = v.Lump
	}
	if !complete {
		return false
	}
	negative := func(s span.Span) bool { return s.Shown != nil && s.Shown.Sign() < 0 }
	return negative(base) || negative(base.Times(v.kept)) || negative(base.Times(v.kept).Plus(v.freight))
}
