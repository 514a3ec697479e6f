package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// dropSuperseded leaves out each offer that an entry revises. A tabulation's bidder may be named by id or by name.
func (e *Field) dropSuperseded() error {
	byKey := map[string]*Bid{}
	for _, b := range e.Bids {
		if b.Tabulated {
			byKey[notation.FoldName(b.Name)] = b
		}
	}
	for _, b := range e.Bids {
		byKey[b.ID] = b
	}
	revises, revised := map[*Bid]*Bid{}, map[*Bid]bool{}
	for _, b := range e.Bids {
		name := b.Entry.Supersedes
		if name == "" {
			continue
		}
		old := cmp.Or(byKey[name], byKey[notation.FoldName(name)])
		if old == nil || old == b {
			return e.Invalid(b.Entry.At, "%s supersedes %s, which is no other bid of this case; give the earlier offer's id", b.ID, notation.Quote(name))
		}
		revises[b], revised[old] = old, true
		e.Notes = append(e.Notes, award.Note{Text: fmt.Sprintf("The offer %s was revised by %s. It is kept on file and was not evaluated.", old.ID, b.ID), From: award.Cite(e.File, b.Entry.At)})
	}
	if e.keepsRevised {
		return nil
	}
	e.Bids = slices.DeleteFunc(e.Bids, func(b *Bid) bool { return revised[b] })
	for _, b := range e.Bids {
		for old := revises[b]; old != nil && !slices.Contains(b.Earlier, old); old = revises[old] {
			if b.Earlier = append(b.Earlier, old); !e.Facts.FirstRules {
				b.Name = cmp.Or(b.Name, old.Name)
			}
			if !e.Facts.NoOrderTerms {
				keepPercents(&b.Entry, old.Entry)
			}
		}
	}
	return nil
}

func keepPercents(own *tender.Supplier, earlier tender.Supplier) {
	if own.PenaltyPercent.Sign() == 0 && !own.NoPenalty {
		own.PenaltyPercent, own.NoPenalty = earlier.PenaltyPercent, earlier.NoPenalty
	}
	if own.PreferencePercent.Sign() == 0 && !own.NoPreference {
		own.PreferencePercent, own.NoPreference = earlier.PreferencePercent, earlier.NoPreference
	}
}

// joinFirms gives one Supplier to the bids that revise the same offer, and to those in separate files whose names may be one firm's.
func (e *Field) joinFirms() {
	if e.Facts.NoOrderTerms {
		return
	}
	byFirstRound, byFirstWord := map[*Bid]*Bid{}, map[string][]*Bid{}
	for _, b := range e.Bids {
		if b.File != "" && !b.Tabulated && b.Name != b.ID {
			word := notation.FirstWord(b.Name)
			if i := slices.IndexFunc(byFirstWord[word], func(other *Bid) bool { return notation.SameFirm(b.Name, other.Name) }); i >= 0 {
				b.Supplier = byFirstWord[word][i].Supplier
			}
			byFirstWord[word] = append(byFirstWord[word], b)
		}
		if n := len(b.Earlier); n > 0 {
			byFirstRound[b.Earlier[n-1]] = cmp.Or(byFirstRound[b.Earlier[n-1]], b)
			b.Supplier = byFirstRound[b.Earlier[n-1]].Supplier
		}
	}
}

// Submitted returns when the bid came, as the buyer entered it or else as its source says.
func (b *Bid) Submitted() offer.When {
	for _, o := range []*offer.Offer{b.Entered, b.Offer} {
		if o != nil && o.Submitted != nil {
			return o.Submitted.When
		}
	}
	return ""
}

// Round returns b.Earlier[i] as it stood when it was live, with the marks that it had then.
func (b *Bid) Round(i int, criteria []tender.Criterion) *Bid {
	round := *b.Earlier[i]
	round.Marks, round.Comments, round.Earlier, round.Identity = maps.Clone(round.Marks), nil, b.Earlier[i+1:], b.Identity
	round.inherit(criteria)
	round.Earlier, round.Currency = nil, b.Currency
	return &round
}

// everyRound returns the live bids and those that they revise, each once.
func (e *Field) everyRound() []*Bid {
	all, seen := slices.Clone(e.Bids), map[*Bid]bool{}
	for _, b := range e.Bids {
		for _, earlier := range b.Earlier {
			if !seen[earlier] {
				all, seen[earlier] = append(all, earlier), true
			}
		}
	}
	return all
}

// WithRevised returns a field in which every round stands, as a whole bid in e's money and with no criteria, so that each can be priced.
func (e *Field) WithRevised() (*Field, error) {
	facts := e.Facts
	facts.Case = e.Case
	facts.Case.Method = tender.DefaultMethod()
	facts.Case.Method.Arithmetic, facts.Case.Method.Alternates = e.Method.Arithmetic, e.Method.Alternates
	return (&Field{Case: facts.Case, Facts: facts, Inquiry: ask.New(nil), keepsRevised: true}).lineUp()
}

// Bidders returns every round of every bid, by the id that Bids gives it.
func Bidders(facts award.Facts) (all []tender.Bidder, err error) {
	e := &Field{Case: facts.Case, Facts: facts}
	if err := e.assemble(); err != nil {
		return nil, err
	}
	for _, b := range e.Bids {
		rounds := slices.Concat([]*Bid{b}, b.Earlier, []*Bid{{}})
		for i, round := range rounds[:len(rounds)-1] {
			all = append(all, tender.Bidder{ID: round.ID, Name: round.Name, Supersedes: rounds[i+1].ID})
		}
	}
	return all, nil
}

// AllSealed reports whether this is the first run of two envelopes.
func (e *Field) AllSealed() bool { return e.Facts.Seals.All() }

// seal returns the digest of an entry's price file if that is not to be read, and otherwise "".
func (e *Field) seal(s tender.Supplier) string {
	if e.Facts.Seals == nil || s.Source == nil {
		return ""
	}
	return e.Facts.Seals.Files[s.Source.Name]
}
