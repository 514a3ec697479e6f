package purchase

import (
	"strings"

	"github.com/bidproof/bidproof/internal/tender/offer"
)

// ReadingOf returns the name of the file that says how a bid's file is read, or "".
func (p *Purchase) ReadingOf(name string) string {
	if owner, isSource := strings.CutSuffix(p.entry(name).At, "/source"); isSource {
		return p.fileAt(owner + "/reading")
	}
	return ""
}

// State gives a file a use and a reading, under which a reader found what is given.
func (e *Edit) State(use Use, stated []byte, found *offer.File) error {
	if f := e.File(found.Source); f == nil || f.SHA256 != found.SHA256 {
		return refusal("%s was replaced meanwhile; look at its columns again", found.Source)
	}
	if err := e.UseAs(found.Source, use); err != nil {
		return err
	}
	err := e.SetReading(found.Source, stated)
	e.File(found.Source).Found = findingOf(found)
	return err
}
