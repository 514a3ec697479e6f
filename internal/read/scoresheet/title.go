package scoresheet

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

var (
	// sign is anything but a letter, a digit or plain punctuation.
	sign     = regexp.MustCompile(`[^\pL\pM\pN\pZ\s\p{Pd}.,:;/()\[\]&'’"“”#_|·]`)
	year     = regexp.MustCompile(`\b20\d\d\b|\b\d\d?[./-]\d\d?[./-]\d\d\b`)
	dateWord = regexp.MustCompile(`^(?:\d\d?(?:st|nd|rd|th)|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$`)
	person   = regexp.MustCompile(`^(?:\p{Lu}[\pL\pM'’-]*[.,]? ?){1,4}$`)
)

// isTitle reports whether every word of a line is known: the case's own, a date's, or an ordinary one for a score sheet.
func (f *file) isTitle(l label) bool {
	if notation.Clean(l.text) == notation.Clean(f.Description) {
		return true
	}
	signed := f.hasSign(l)
	if year.MatchString(l.text) && l.names[supplier] == "" {
		l.unknown, l.numbers = slices.DeleteFunc(slices.Clone(l.unknown), dateWord.MatchString), nil
	}
	if f.isRoll(l) {
		l.unknown = nil
	}
	return f.isHarmless(l) && !signed
}

// hasSign reports whether a label says with a sign, such as "%" or ">", what its words do not. A criterion's weight may have one, and so may a name.
func (f *file) hasSign(l label) bool {
	return (l.names[criterion] == "" || len(l.numbers) == 0) &&
		slices.ContainsFunc(sign.FindAllString(l.text, -1), func(s string) bool { return !f.cast[s] })
}

// isRoll reports whether a line has several of the case's names of one kind, and no strange word. It is then about none of them.
func (f *file) isRoll(l label) bool {
	return l.isNamed() && len(l.unknown) > 0 && !slices.ContainsFunc(l.unknown, func(word string) bool { return !f.cast[word] })
}

// isDetail reports whether words are harmless in a margin or after a key such as "Date", where any figure is.
func (f *file) isDetail(l label, key label) bool {
	if l.numbers = nil; key.signs && l.names[supplier] == "" && person.MatchString(l.text) {
		return true
	}
	return l.names[supplier] == "" && !l.recasts() && f.isTitle(l)
}

// recasts reports whether known words call the figures under them something other than marks, as "Ranking" does.
func (l label) recasts() bool {
	return slices.Contains([]role{weight, scale, agreed, total, price}, l.role)
}

// title asks about a line or a sheet's name unless it is known. One that recasts is asked about if marks are found under it.
func (w *walk) title(t *tag) {
	if !w.isTitle(t.label) {
		w.ask(t.text, t.at)
	} else if t.recasts() {
		w.titles = append(slices.Clip(w.titles), &tag{label: t.label, at: t.at})
	}
}

// checkMarked fails for a file whose figures for the bids were all taken for totals or ranks, and names the words that made them so.
// Beside marks, it asks about those of an evaluator who gave none.
func (f *file) checkMarked() {
	for i := range f.entries {
		e := &f.entries[i]
		n := f.namesOf(e)
		if value, ok := figure(strings.TrimSuffix(e.Text, "%")); !ok || value.Sign() == 0 || e.role() != total || n[supplier] == "" {
			continue
		}
		labels := slices.Concat(e.tags(), e.over)
		t := labels[slices.IndexFunc(labels, func(t *tag) bool { return t.role == total })]
		if len(f.marked) == 0 {
			f.fail(t.at, "%s says that the figures are totals or ranks, and the sheet has no marks; give each criterion's own marks, under headings that name only the bidder, criterion or evaluator", notation.Quote(t.text))
		} else if t.names[evaluator] != "" && !slices.Contains(f.evaluators, t.names[evaluator]) {
			f.ask("Totals or ranks with no marks, and not counted: "+t.text, t.at)
		}
	}
}

// checkMeaning asks whether the figures are marks where two of three things hold: nothing in the file calls them so,
// the file's name would be asked about as a title, and an evaluator's figures could be places in an order.
func (f *file) checkMeaning(g grid.Grid) {
	if len(f.marked) == 0 {
		return
	}
	named, ranker := f.isPlainName(), f.ranker()
	switch {
	case named && ranker == nil:
	case !named && (ranker != nil || !f.saysMarks(g)):
		f.ask("The file's name, over figures that were counted as marks: "+f.stem, "its name")
	case ranker != nil && !f.saysMarks(g):
		f.ask("Counted as marks, of which the highest is best, but they could be ranks: the figures of "+ranker.Evaluator, ranker.At)
	}
}

// isPlainName reports whether the file's name has only words that a title may have, or else is the evaluator's.
func (f *file) isPlainName() bool {
	l := f.read(f.stem)
	return !l.recasts() && (slices.Contains(f.evaluators, notation.Clean(f.stem)) ||
		!slices.ContainsFunc(l.unknown, func(word string) bool { return !f.cast[word] && !dateWord.MatchString(word) }))
}

// saysMarks reports whether a cell or a sheet's name calls the figures marks, or gives their scale.
func (f *file) saysMarks(g grid.Grid) bool {
	says := func(text string) bool {
		l := f.read(text)
		return text == tender.ScoringInstruction || len(l.unknown) == 0 && (l.role == mark || l.role == scale || l.outOf != "")
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(f.texts)), says) || slices.ContainsFunc(g, func(s *grid.Sheet) bool { return says(s.Name) })
}

// ranker returns the first mark of an evaluator whose figures, for each criterion, run from 1 to no more than the number of bids.
func (f *file) ranker() *offer.Score {
	one, last := money.FromInt(1), money.FromInt(int64(len(f.Bidders)))
	hasFirst, marks := map[[2]string]bool{}, map[string]bool{}
	for n, i := range f.marked {
		value, key := *f.sheet.Scores[i].Mark, [2]string{n[evaluator], n[criterion]}
		hasFirst[key] = hasFirst[key] || value.Equal(one)
		marks[n[evaluator]] = marks[n[evaluator]] || value.Trim().Places() > 0 || value.Sign() == 0 || value.Cmp(last) > 0
	}
	for key, has := range hasFirst {
		marks[key[0]] = marks[key[0]] || !has
	}
	for i, s := range f.sheet.Scores {
		if s.Mark != nil && !marks[s.Evaluator] && len(f.Bidders) > 1 {
			return &f.sheet.Scores[i]
		}
	}
	return nil
}
