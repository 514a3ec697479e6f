package purchase

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// TwoEnvelopes reports whether the suppliers' prices are sealed.
func (p *Purchase) TwoEnvelopes() bool {
	return !slices.Contains([]string{"", "1"}, p.Case.Get("method/envelopes"))
}

// Sealed reports whether a file may hold a sealed price. It is then neither read nor given out.
func (p *Purchase) Sealed(name string) bool {
	entry := p.entry(name)
	if entry.File != nil && (entry.File.Sealed || entry.File.isRefusedCase()) {
		return entry.File.Sealed
	}
	return entry.Use != Supporting && (p.TwoEnvelopes() || p.Waits())
}

// seal marks each price file, so that no later change to the rules opens it.
func (p *Purchase) seal() {
	if !p.TwoEnvelopes() {
		return
	}
	for _, entry := range p.Entries() {
		if entry.Use == Quotation && entry.File != nil {
			entry.File.Sealed = true
		}
	}
}

// breaksSeal reports whether a run would read or copy a sealed file.
func (p *Purchase) breaksSeal(e Entry) bool {
	if !e.File.Sealed || e.Use == Unused {
		return false
	}
	namesIt := func(at string) bool { return p.fileAt(at) == e.Name }
	return !p.TwoEnvelopes() || e.Use != Quotation || slices.ContainsFunc(p.supporting(), namesIt)
}

// Withheld reports whether the purchase has only the digest of a price file. Sending the file again gives it the bytes.
func (f File) Withheld() bool { return f.Key == "" }

// Withhold deletes the bytes of each price file that is not opened.
func (e *Edit) Withhold(opened func(name string) bool) {
	for _, entry := range e.Entries() {
		if entry.Use == Quotation && entry.File != nil && e.TwoEnvelopes() && !opened(entry.Name) {
			entry.File.Key = ""
		}
	}
}

// Openable fails unless the purchase is still as a run signed it, and holds each price file that is to be opened.
func (p *Purchase) Openable(first *run.Admission, opened func(name string) bool) error {
	const remedy = " since these marks were signed; evaluate the purchase again, and open the prices of the new run"
	if store.Digest([]byte(p.Case.Text)) != first.Inputs[0].SHA256 {
		return refusal("the rules or the marks have changed" + remedy)
	}
	var absent []string
	for _, in := range slices.Concat(first.Inputs[1:], first.Sealed) {
		switch f := p.File(in.Name); {
		case f == nil || f.SHA256 != in.SHA256:
			return refusal("%s has changed"+remedy, in.Name)
		case f.Withheld() && opened(in.Name):
			absent = append(absent, in.Name)
		}
	}
	if absent != nil {
		return refusal("the purchase has only the seals of %s; add those files to it, and then open the prices", strings.Join(absent, ", "))
	}
	return nil
}
