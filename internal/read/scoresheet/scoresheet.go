// Package scoresheet reads evaluators' marks from a grid, however the panel has laid them out.
//
// A figure is a mark if the labels over it and beside it name a bid, a criterion and an evaluator.
// label.go says what a cell's words name, layout.go finds each cell's labels, and entry.go says what the
// cell then is. Whatever is neither used nor known to be harmless comes back as a passage to ask about.
package scoresheet

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// The limits of one file.
const (
	maxCells    = 200_000
	maxColumns  = 2000
	maxPassages = 200
	maxText     = 4000
)

// A file is one score sheet being read.
type file struct {
	tender.Scoring
	*lexicon
	// stem is the file's name, which names the evaluator where nothing in it does.
	stem     string
	texts    map[string]int
	entries  []entry
	headings []*tag
	sheet    offer.ScoreSheet
	// marked finds a mark among the sheet's scores.
	marked     map[names]int
	evaluators []string
	// err is the first thing that cannot be right. It begins with its place.
	err error
}

// Read returns the marks and comments in a grid. name is the file's.
func Read(r tender.Scoring, name string, g grid.Grid) (*offer.ScoreSheet, error) {
	f := &file{
		Scoring: r, lexicon: newLexicon(r), stem: strings.TrimSuffix(path.Base(name), path.Ext(name)),
		texts: map[string]int{}, marked: map[names]int{},
	}
	if err := f.survey(g); err != nil {
		return nil, err
	}
	for _, s := range g {
		f.walk(s)
	}
	f.settleEntries()
	for _, t := range f.headings {
		f.checkWords(t)
	}
	f.checkMarked()
	f.checkMeaning(g)
	if !slices.ContainsFunc(f.headings, func(t *tag) bool { return t.isNamed() }) && f.err == nil {
		return nil, errors.New("no table in it names a bidder, a criterion or an evaluator of this case; write their names as the case has them, or use a blank score sheet (`bidproof init`)")
	}
	return &f.sheet, f.err
}

func (f *file) survey(g grid.Grid) error {
	cells := 0
	for _, s := range g {
		if s.Positioned {
			return errors.New("it is laid out as a page, so its columns cannot be told for sure; save the marks as a spreadsheet or as CSV")
		}
		for _, row := range s.Rows {
			if cells += len(row.Cells); cells > maxCells || row.Cells[len(row.Cells)-1].Column >= maxColumns {
				return fmt.Errorf("it has more than %d cells or %d columns, which is the limit for a score sheet; keep only the marks", maxCells, maxColumns)
			}
			for _, c := range row.Cells {
				f.texts[c.Text]++
			}
		}
	}
	return nil
}

// isRepeated reports whether a text is there for every bid, and so sets none apart.
func (f *file) isRepeated(text string) bool { return f.texts[text] >= max(2, len(f.Bidders)) }

func (f *file) fail(at offer.Place, format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("%s: %s", at, fmt.Sprintf(format, args...))
	}
}

func (f *file) ask(text string, at offer.Place) {
	switch n := len(f.sheet.Unread); {
	case slices.ContainsFunc(f.sheet.Unread, func(p offer.Passage) bool { return p.At == at && p.Text == clip(text) }):
	case n == maxPassages:
		f.fail(at, "more than %d cells up to here are not marks, comments or headings; remove them, or use a blank score sheet (`bidproof init`)", maxPassages)
	default:
		f.sheet.Unread = append(f.sheet.Unread, offer.Passage{Text: clip(text), At: at})
	}
}

func clip(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

// checkWords asks about a label that says more than is known, as "Ash (withdrawn)" does.
func (f *file) checkWords(t *tag) {
	if !t.used && (len(t.unknown) > 0 && !f.isHarmless(t.label) || (t.role == "" || t.role == mark) && f.hasSign(t.label)) {
		f.ask(t.text, t.at)
	}
}

// stranger returns the name that a tag gives on an axis although the case does not know it. Only a case with no panel allows that.
func (f *file) stranger(t *tag, a axis) string {
	known := f.Panel
	switch {
	case a == evaluator && len(known) == 0:
		return clip(notation.Clean(t.text))
	case a == evaluator:
		f.fail(t.at, "%s is not on the panel, which is %s; correct the name, or add it to the panel", notation.Quote(t.text), some(known))
		return t.text
	case a == supplier:
		known = nil
		for _, b := range f.Bidders {
			known = append(known, cmp.Or(b.Name, b.ID))
		}
	default:
		known = nil
		for _, c := range f.Criteria {
			known = append(known, c.ID)
		}
	}
	f.fail(t.at, "%s is not one %s of this case, which has %s; correct the name, or remove its marks", notation.Quote(t.text), axisNames[a], some(known))
	return t.text
}

func some(all []string) string {
	const most = 12
	if len(all) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:most], ", "), len(all)-most)
	}
	return strings.Join(all, ", ")
}

// isHarmless reports whether words that stand alone are all known, and any figure among them is accounted for.
func (f *file) isHarmless(l label) bool {
	switch {
	case l.text == tender.ScoringInstruction:
		return true
	case l.names[supplier] != "":
		return len(l.unknown) == 0 && (len(l.numbers) == 0 || l.isNumbered())
	case len(l.unknown) == 0:
		return len(l.numbers) == 0 || l.outOf != "" || l.isNamed() || l.role == heading || vocabulary.Mean(reading.AsPassage, l.text).Is == reading.IsHarmless
	}
	return false
}
