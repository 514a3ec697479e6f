package match

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Bid is one live offer together with the buyer's entry for it.
type Bid struct {
	ask.Subject
	// Supplier is the folded name, which two live offers must not share.
	Supplier string
	Order    int
	Entry    tender.Supplier

	Source string
	// File stands for the source's bytes in the ids of questions, and key for this bid in them. A typed bid has no file.
	File, key string
	// Settled holds the answers about the bid, and excludedAs the one that sets it aside.
	Settled    []ask.Settlement
	ExcludedAs *award.Reply
	// Offer is nil where nothing is known of it. Entered is what the buyer typed beside a source.
	Offer, Entered *offer.Offer
	// Document is set for a supplier's own file whose format does not say what each field means.
	Tabulated, Document bool
	// Listed is the offer's lines as the catalog has matched them.
	Listed catalog.Bid
	// ExcludedBy is the source's own reason for setting the bid aside.
	ExcludedBy *offer.Note
	// Currency is for an offer that names none.
	Currency money.Currency
	// Assumed is set where neither the supplier's file nor the buyer says in which currency this bid is.
	Assumed bool

	// Unread is what the reader left over.
	Unread []offer.Passage
	// Earlier holds the offers that this one revises, the latest first.
	Earlier []*Bid
	// Sealed is set where the source was not read. The Offer is then what the buyer entered.
	Sealed bool
	// Marks are by criterion, and Comments are those that go with no one mark.
	Marks    map[string]award.Marked
	Comments []award.Comment
	// Lost says why the offer is unknown.
	Lost ask.Reasons
}

// Cite names a place in the bid's source.
func (b *Bid) Cite(at offer.Place) award.Citation { return award.Cite(b.Source, at) }

// SetAside reports whether the buyer, the source or an answer has excluded the bid, or its supplier has withdrawn it.
func (b *Bid) SetAside() bool {
	return b.Entry.Excluded != "" || b.Entry.Withdrawn != "" || b.ExcludedBy != nil || b.ExcludedAs != nil
}

// Lose records why the bid's offer is unknown.
func (b *Bid) Lose(code award.Code, format string, args ...any) {
	b.Offer, b.Entered = nil, nil
	b.Lost.Add(code, format, args...)
}

// assemble lists the live bids, from the tabulation or else from the case's entries.
func (e *Field) assemble() error {
	readings := make(map[string]offer.File, len(e.Facts.Readings))
	for _, r := range e.Facts.Readings {
		readings[r.Source] = r
	}
	if e.Tabulation == nil {
		e.fromEntries(readings)
	} else if err := e.fromTabulation(readings[e.Tabulation.Name]); err != nil {
		return err
	}
	if len(e.Bids) > tender.MaxBids {
		return e.Invalid("", "the case has %d bids, and at most %d can be compared; check the supplier and case columns, or split the case", len(e.Bids), tender.MaxBids)
	}
	e.AnyDated = slices.ContainsFunc(e.Bids, func(b *Bid) bool {
		return b.Entry.Entered != nil && b.Entry.Entered.Submitted != nil || b.Offer != nil && b.Offer.Submitted != nil
	})
	if err := e.dropSuperseded(); err != nil {
		return err
	}
	e.ByID = make(map[string]*Bid, len(e.Bids))
	for i, b := range e.Bids {
		if b.ID == "" || e.ByID[b.ID] != nil {
			return e.Invalid(b.Entry.At, "each supplier needs an id of its own; %q is empty or used twice", b.ID)
		}
		e.ByID[b.ID] = b
		b.Name = phrase.Clip(cmp.Or(notation.Clean(b.Name), b.ID), 200)
		b.Order, b.Supplier, b.Identity = i, notation.FoldName(b.Name), sync.OnceValue(b.fingerprint)
		if b.Entered != nil && !e.Facts.FirstRules {
			b.Currency = cmp.Or(b.Currency, b.Entered.Currency)
		}
		b.Currency = cmp.Or(b.Currency, e.Facts.Currency)
		if b.Offer != nil {
			b.ExcludedBy, b.Unread = b.Offer.Excluded, slices.Concat(b.Offer.Unread, b.Unread)
			b.checkFigures()
		}
		if e.Facts.FirstRules {
			b.Unread, e.Unread = nil, nil
		}
	}
	e.joinFirms()
	return nil
}

func (e *Field) fromEntries(readings map[string]offer.File) {
	owners := map[string]bool{}
	names := map[string]string{}
	sharers := map[string]int{}
	for _, s := range e.Suppliers {
		if s.Source != nil {
			sharers[cmp.Or(e.seal(s), readings[s.Source.Name].SHA256, s.Source.Name)]++
		}
		owners[notation.FoldName(s.ID)], owners[notation.FoldName(s.Name)] = true, true
		names[notation.FoldName(s.ID)] = notation.FoldName(s.Name)
	}
	for _, s := range e.Suppliers {
		b := &Bid{Subject: ask.Subject{ID: s.ID, Name: s.Name}, Entry: s}
		e.Bids = append(e.Bids, b)
		if s.Source == nil {
			b.Source, b.Offer = e.File, cmp.Or(s.Entered, &offer.Offer{At: s.At})
			continue
		}
		r := readings[s.Source.Name]
		b.Source, b.Offer, b.Entered = s.Source.Name, proposal(r), s.Entered
		b.File, b.Document = cmp.Or(e.seal(s), r.SHA256, b.Source), r.Reading != nil
		if b.key = b.File; sharers[b.File] > 1 {
			b.key = award.Digest(b.File, s.ID)
		}
		switch o := b.Offer; {
		case e.seal(s) != "":
			b.Sealed, b.Source, b.Offer, b.Entered = true, e.File, cmp.Or(s.Entered, &offer.Offer{At: s.At}), nil
		case r.Failure != "":
			b.Lose(award.UnreadableProposal, "the proposal could not be read: %s", phrase.Clip(r.Failure, 1000))
		case o == nil && len(r.Tabulations) > 0:
			b.Lose(award.UnreadableProposal, "%s is a table of bids with no single offer from this supplier; use it as the table of all the bids (`tabulation`)", b.Source)
		case o == nil:
			b.Lose(award.UnreadableProposal, "no offer was found in %s", b.Source)
		case !s.Unnamed && anothers(o, s, owners, names):
			b.Lose(award.TermsMismatch, "%s is the offer of %s, so this supplier's offer is unknown",
				b.Cite(o.At), notation.Quote(strings.TrimSpace(o.ID+" "+o.Name)))
		default:
			b.Name = cmp.Or(b.Name, o.Name)
			if s.Unnamed {
				b.Name = cmp.Or(b.Name, o.ID)
			}
			if r.Offer == nil {
				b.Currency, b.Unread = r.Tabulations[0].Currency, r.Tabulations[0].Unread
			}
		}
	}
}

// proposal returns the offer in a supplier's source, which may be a table that holds only that offer.
func proposal(r offer.File) *offer.Offer {
	if r.Offer == nil && len(r.Tabulations) == 1 && r.Tabulations[0].Failure == "" && len(r.Tabulations[0].Offers) == 1 {
		return &r.Tabulations[0].Offers[0]
	}
	return r.Offer
}

// anothers reports whether an offer says that it comes from someone other than the entry's supplier.
// owners holds every entry's folded id and name, and names each entry's name by its id.
func anothers(o *offer.Offer, s tender.Supplier, owners map[string]bool, names map[string]string) bool {
	ownName := notation.FoldName(s.Name)
	own := func(key string) bool {
		return key != "" && (key == notation.FoldName(s.ID) || key == notation.FoldName(s.Supersedes) ||
			ownName != "" && (key == ownName || names[key] == ownName))
	}
	id, name := notation.FoldName(o.ID), notation.FoldName(o.Name)
	switch {
	case own(id):
		return false
	case id != "":
		return owners[id] || !own(name)
	}
	return name != "" && owners[name] && !own(name)
}

// checkFigures makes the offer unknown if one of its lines or freights holds a number that no real bid could.
func (b *Bid) checkFigures() {
	for _, o := range []*offer.Offer{b.Offer, b.Entered} {
		if o == nil {
			continue
		}
		for _, l := range o.Lines {
			if !money.Plausible(l.Quantity, l.Per, l.UnitPrice, l.Amount) ||
				slices.ContainsFunc(l.Tiers, func(t offer.Tier) bool { return !money.Plausible(&t.From, &t.UnitPrice) }) {
				b.Lose(award.UnreadableProposal, "a number has too many digits to be a price or a quantity (%s)", b.Cite(l.At))
				return
			}
		}
		for _, f := range o.FreightByLot {
			if !money.Plausible(&f.Value) {
				b.Lose(award.UnreadableProposal, "the freight has too many digits to be a price (%s)", b.Source)
				return
			}
		}
	}
}

var placesInJSON = regexp.MustCompile(`,?"(amount_)?at":"([^"\\]|\\.)*"`)

// Quote gives words of the bid's source to a question.
func (b *Bid) Quote(text string, at offer.Place) []award.Quote {
	return []award.Quote{{Text: phrase.Clip(text, phrase.LongestQuote), At: b.Cite(at)}}
}

// fingerprint is what a bid's questions depend on: its file and its own name there, or else what the buyer typed for it.
func (b *Bid) fingerprint() string {
	if b.key != "" {
		return b.key
	}
	typed, _ := json.Marshal(b.Entry.Entered) // it holds nothing that cannot be written
	return award.Digest(b.ID, string(placesInJSON.ReplaceAll(typed, nil)))
}
