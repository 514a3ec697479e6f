package purchase

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// A Use is what a purchase does with a file.
type Use string

// The uses.
const (
	Quotation  Use = "quotation"
	Tabulation Use = "tabulation"
	// Supporting is for any other file that the case names, such as a reading.
	Supporting Use = "supporting"
	Unused     Use = "unused"
)

// An Entry is a file that the purchase holds, or that its case names.
type Entry struct {
	Name string
	Use  Use
	// At is where the case names a quotation or the tabulation.
	At string
	// File is nil for one that is missing.
	File *File
}

// Entries returns the tabulation and the quotations in the case's order, and then the other files.
func (p *Purchase) Entries() (all []Entry) {
	named := map[string]bool{"": true}
	held := map[string]*File{}
	for i, f := range p.Files {
		held[f.Name] = &p.Files[i]
	}
	add := func(use Use, at string) {
		if name := p.fileAt(at); !named[name] {
			all, named[name] = append(all, Entry{name, use, at, held[name]}), true
		}
	}
	add(Tabulation, p.tableAt())
	for i := range p.Case.Len("suppliers") {
		add(Quotation, Path("suppliers", i, "source"))
	}
	for _, at := range p.supporting() {
		add(Supporting, at)
	}
	for i, f := range p.Files {
		if !named[f.Name] {
			all = append(all, Entry{f.Name, Unused, "", &p.Files[i]})
		}
	}
	return all
}

// supporting returns the other paths at which a case may name a file.
func (p *Purchase) supporting() []string {
	paths := []string{"tabulation/reading"}
	for i := range p.Case.Len("suppliers") {
		paths = append(paths, Path("suppliers", i, "reading"), Path("suppliers", i, "technical"))
	}
	for i := range p.Case.Len("score_sheets") {
		paths = append(paths, Path("score_sheets", i))
	}
	return paths
}

// spare returns the unused files that could be bids.
func (p *Purchase) spare() (names []string) {
	for _, e := range p.Entries() {
		if e.Use == Unused {
			names = append(names, e.Name)
		}
	}
	return admit.Bids(names)
}

func (p *Purchase) entry(name string) Entry {
	for _, e := range p.Entries() {
		if e.Name == name {
			return e
		}
	}
	return Entry{}
}

// Currencies returns those that the files state, the commonest first.
func (p *Purchase) Currencies() (all []money.Currency) {
	counts := map[money.Currency]int{}
	for _, e := range p.Entries() {
		if c := p.found(e.Name).Currency; c != "" && e.Use != Unused {
			if counts[c]++; counts[c] == 1 {
				all = append(all, c)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b money.Currency) int { return cmp.Compare(counts[b], counts[a]) })
	return all
}

// Unrated returns the files' currencies that are not the purchase's, and have no exchange rate.
func (p *Purchase) Unrated() []money.Currency {
	own, _ := p.ProposedCurrency()
	return slices.DeleteFunc(p.Currencies(), func(c money.Currency) bool {
		return strings.EqualFold(string(c), cmp.Or(p.Case.Get("currency"), own)) || p.Case.Has(Path("exchange_rates", string(c)))
	})
}

// ProposedCurrency returns a code, if there is ground for one, and says what that is.
func (p *Purchase) ProposedCurrency() (code, ground string) {
	stated := slices.DeleteFunc(p.Currencies(), func(c money.Currency) bool { return p.Case.Has(Path("exchange_rates", string(c))) })
	switch own := p.Parsed().Currency; {
	case own != "":
		return string(own), ""
	case len(stated) > 0:
		return string(stated[0]), "Proposed from the files."
	case slices.ContainsFunc(p.Files, func(f File) bool { return p.found(f.Name).Sign == "$" }):
		return "USD", "The files show only $. Change this if they mean another dollar."
	}
	return "", "A code such as USD, for amounts that name none."
}
