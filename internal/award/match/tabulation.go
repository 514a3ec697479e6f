package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func (e *Field) fromTabulation(r offer.File) error {
	file := e.Tabulation.Name
	switch {
	case r.Failure != "":
		return errors.New(r.Failure)
	case len(r.Tabulations) == 0:
		return fmt.Errorf("%s: no table of bids was found; if it is one supplier's proposal, use it as a quotation (`suppliers`)", file)
	case len(r.Tabulations) > 1:
		return fmt.Errorf("%s holds %d contracts; choose the one that the case is for (`case_id`)", file, len(r.Tabulations))
	case r.Tabulations[0].Failure != "":
		return errors.New(r.Tabulations[0].Failure)
	}
	t := r.Tabulations[0]
	if t.PerLot && e.Method.Award == tender.Whole {
		if e.File != "" {
			return e.Invalid("", "the bids in %s are for separate lots; award each lot to its best bid (`method.award: per_lot`)", file)
		}
		e.Method.Award = tender.PerLot
	}
	e.Description, e.Contract, e.Unread = cmp.Or(e.Description, t.Description), t.CaseID, t.Unread
	if e.Estimate == nil && t.Estimate != nil {
		e.Estimate = &t.Estimate.Value
	}
	for _, n := range t.Notes {
		e.Notes = append(e.Notes, award.Note{Text: n.Text, From: award.Cite(file, n.At)})
	}
	known, namesakes := map[string][]*Bid{}, map[string]int{}
	for i := range t.Offers {
		o := &t.Offers[i]
		b := &Bid{Subject: ask.Subject{Name: cmp.Or(o.Name, o.ID)}, Source: file, Offer: o, Tabulated: true, Currency: t.Currency}
		b.File = cmp.Or(r.SHA256, file)
		b.key = award.Digest(b.File, t.CaseID, b.Name, fmt.Sprint(namesakes[b.Name]))
		namesakes[b.Name]++
		e.Bids = append(e.Bids, b)
		for _, key := range slices.Compact([]string{notation.FoldName(b.Name), notation.FoldName(o.ID), notation.FoldName(slug(b.Name))}) {
			if list := known[key]; key != "" && (len(list) == 0 || list[len(list)-1] != b) {
				known[key] = append(list, b)
			}
		}
	}
	for _, s := range e.Suppliers {
		if err := e.addEntry(s, known); err != nil {
			return err
		}
	}
	e.nameBidders()
	return nil
}

// addEntry joins a case's entry to the tabulation's bidder of the same name.
func (e *Field) addEntry(s tender.Supplier, known map[string][]*Bid) error {
	matches := known[notation.FoldName(cmp.Or(s.Name, s.ID))]
	if len(matches) == 0 {
		matches = known[notation.FoldName(s.ID)]
	}
	if len(matches) == 0 {
		var names []string
		for _, b := range e.Bids[:min(len(e.Bids), phrase.MostExamples)] {
			names = append(names, notation.Quote(b.Name))
		}
		return e.Invalid(s.At, "%s is not a bidder in %s, which lists %s; give the name as it stands there",
			notation.Quote(cmp.Or(s.Name, s.ID)), e.Tabulation.Name, cmp.Or(phrase.Listing(names, len(e.Bids)), "none"))
	}
	if s.Source != nil {
		return e.Invalid(s.At, "%s has a file of its own (`source`), but the bids come from %s; remove one of the two", s.ID, e.Tabulation.Name)
	}
	for _, b := range matches {
		if b.Entry.ID != "" {
			return e.Invalid(s.At, "%s and %s are both entries for %s; keep one", b.Entry.ID, s.ID, notation.Quote(b.Name))
		}
		b.Entry, b.Entered = s, s.Entered
	}
	return nil
}

// nameBidders gives each bidder its entry's id, or else one made from its name.
// Clashes are numbered in the order of the names, so that the order of rows changes no id.
func (e *Field) nameBidders() {
	taken := map[string]bool{}
	next := map[string]int{}
	given := func(b *Bid) string {
		if b.Entry.Unnamed {
			return ""
		}
		return b.Entry.ID
	}
	for _, b := range slices.SortedStableFunc(slices.Values(e.Bids), func(a, b *Bid) int {
		return cmp.Or(TrueFirst(given(a) != "", given(b) != ""), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Offer.ID, b.Offer.ID))
	}) {
		stem := cmp.Or(given(b), slug(b.Name))
		for b.ID = stem; taken[b.ID]; b.ID = fmt.Sprintf("%s-%d", stem, next[stem]+1) {
			next[stem]++
		}
		taken[b.ID] = true
	}
}

// slug returns a name's first words, in lower case and joined by hyphens.
func slug(name string) string {
	const longest = 48
	id := []rune(strings.ReplaceAll(notation.Words(name), " ", "-"))
	if len(id) > longest {
		id = id[:longest]
		if cut := strings.LastIndexByte(string(id), '-'); cut > 0 {
			return string(id)[:cut]
		}
	}
	return cmp.Or(string(id), "bidder")
}

// TrueFirst orders true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
