package scoresheet

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// tags returns the entry's own labels, without the sections.
func (e *entry) tags() column { return slices.Concat(e.above, e.beside) }

// role takes that of a section only from the latest, since nothing else ends one.
func (e *entry) role() role {
	r := e.above.role()
	for _, t := range e.beside {
		if t.isKnown() && (t.role != heading || e.beside.names() == names{}) {
			r = r.or(t.role)
		}
	}
	if len(e.over) > 0 {
		r = r.or(e.over[0].role)
	}
	return cmp.Or(r, mark)
}

// settleEntries takes the marks first, since comments are joined to them and means are held against them.
func (f *file) settleEntries() {
	var unsigned []*entry
	for i := range f.entries {
		if e := &f.entries[i]; e.role() == mark && !notation.NoBid(e.Text) {
			if n, ok := f.place(e); ok && n[evaluator] == "" {
				unsigned = append(unsigned, e)
			} else if ok {
				f.addMark(e, n)
			}
		}
	}
	signed := len(f.marked) > 0
	for _, e := range unsigned {
		n, _ := f.place(e)
		if signed { // it sums up the evaluators' own tables
			f.checkAgreed(e, n)
		} else if n[evaluator] = f.owner(e); n[evaluator] != "" {
			f.addMark(e, n)
		}
	}
	for i := range f.entries {
		e := &f.entries[i]
		switch r, n := e.role(), f.namesOf(e); {
		case r == mark && notation.NoBid(e.Text):
			for _, note := range e.notes {
				f.addComment(note, n, e.at, signed)
			}
		case r == mark, notation.NoBid(e.Text):
		case r == comment:
			f.addComment(e.Text, n, e.at, signed)
		case r == agreed:
			f.checkAgreed(e, n)
		case r == weight || r == scale:
			f.checkRule(e, r, n[criterion])
		case r == total && (e.Kind != grid.Text || notation.IsNumber(e.Text)), r == heading && (f.isRepeated(e.Text) || e.beside.role() == heading && f.isDetail(f.read(e.Text), label{signs: slices.ContainsFunc(e.beside, func(t *tag) bool { return t.signs })})):
		default:
			f.askAbout(e, "")
		}
	}
}

func (f *file) namesOf(e *entry) names {
	n := e.tags().names().or(e.over.names())
	if len(f.Criteria) == 1 {
		n[criterion] = cmp.Or(n[criterion], f.Criteria[0].ID)
	}
	return n
}

// place returns whose mark an entry is, and for what. A label that is not known stands for whichever name is missing.
func (f *file) place(e *entry) (names, bool) {
	n := f.namesOf(e)
	strange := slices.DeleteFunc(e.tags(), func(t *tag) bool { return !t.isStrange() })
	if !plaintext.HasDigit(norm.NFKC.String(e.Text)) && e.Kind == grid.Text && (len(strange) > 0 || n[supplier] == "" || n[criterion] == "" || len(e.above) == 0) {
		f.askAbout(e, "")
		return n, false
	}
	for _, a := range []axis{supplier, criterion, evaluator} {
		switch {
		case n[a] != "":
		case len(strange) > 0:
			t := strange[len(strange)-1]
			n[a], strange = f.stranger(t, a), strange[:len(strange)-1]
			t.names[a], t.used = n[a], true
		case a != evaluator && len(e.tags()) > 0 && len(e.above) > 0:
			f.fail(e.at, "no heading says which %s the figure %s is for; put its name over the column or beside the row, as the case has it", axisNames[a], notation.Quote(e.Text))
		case a != evaluator:
			f.askAbout(e, "")
			return n, false
		}
	}
	// Strange words beside a name only describe it, and are asked about by themselves. With no name they say what the figure is.
	if len(e.above) == 0 || slices.ContainsFunc(strange, func(t *tag) bool {
		return slices.Contains(e.above, t) && e.above.names() == names{} || slices.Contains(e.beside, t) && e.beside.names() == names{}
	}) {
		f.askAbout(e, "")
		return n, false
	}
	return n, f.err == nil
}

// owner returns the evaluator whom the file is named for.
func (f *file) owner(e *entry) string {
	if len(f.Panel) == 0 {
		return clip(notation.Clean(f.stem))
	}
	name := f.read(f.stem).names[evaluator]
	if name == "" && len(f.Panel) > 1 {
		f.fail(e.at, "nothing says whose mark this is; put the evaluator's name over the column, or after \"Evaluator:\" above the table. The panel is %s", some(f.Panel))
		return ""
	}
	return cmp.Or(name, f.Panel[0])
}

func (f *file) criterion(id string) *tender.Criterion {
	if i := slices.IndexFunc(f.Criteria, func(c tender.Criterion) bool { return c.ID == id }); i >= 0 {
		return &f.Criteria[i]
	}
	return nil
}

var (
	outOf = regexp.MustCompile(`(?i)^(.+?) *(?:/|out of) *([\d.,]+)$`)
	bare  = regexp.MustCompile(`^[-+]?\d{0,12}(?:[.,]\d{1,24})?(?:[eE][-+]?\d{1,2})?$`)
)

// figure reads a bare number. A mark has no thousands, so a comma in it is a decimal mark.
func figure(text string) (money.Decimal, bool) {
	text = norm.NFKC.String(notation.Clean(text))
	if !bare.MatchString(text) {
		return money.Decimal{}, false
	}
	d, err := notation.Literal(strings.Replace(text, ",", ".", 1))
	return d, err == nil
}

func (f *file) addMark(e *entry, n names) {
	most, text := *f.criterion(n[criterion]).Max, e.Text
	if m := outOf.FindStringSubmatch(text); m != nil {
		if top, ok := figure(m[2]); ok && top.Equal(most) {
			text = m[1]
		}
	}
	value, ok := figure(text)
	i, twice := f.marked[n]
	switch {
	case e.Struck:
		f.askAbout(e, "Struck out, and not counted: ")
	case !ok && e.Kind == grid.Text && !plaintext.HasDigit(text):
		f.askAbout(e, "Not a mark: ")
	case !ok:
		f.fail(e.at, "%s is not a mark for %s; write one number from 0 to %s, and any words as a comment", notation.Quote(e.Text), n[criterion], most)
	case value.Sign() < 0 || value.Cmp(most) > 0:
		f.fail(e.at, "the mark %s that %s gave %s for %s is out of range; it must be from 0 to %s", value, n[evaluator], n[supplier], n[criterion], most)
	case twice && !f.sheet.Scores[i].Mark.Equal(value):
		f.fail(e.at, "%s gave %s %s for %s here, and %s at %s; keep one", n[evaluator], n[supplier], value, n[criterion], f.sheet.Scores[i].Mark, f.sheet.Scores[i].At)
	case !twice:
		f.enlist(n[evaluator], e.at)
		f.marked[n] = len(f.sheet.Scores)
		f.sheet.Scores = append(f.sheet.Scores, offer.Score{Supplier: n[supplier], Criterion: n[criterion], Evaluator: n[evaluator], Mark: &value, At: e.at})
		if e.hidden {
			f.askAbout(e, "Hidden, and counted: ")
		}
	}
	for _, t := range e.titles {
		f.ask("Over figures that were counted as marks: "+t.text, t.at)
	}
	for _, t := range e.tags() {
		f.checkScale(t, n[criterion])
	}
	for _, note := range e.notes {
		f.addComment(note, n, e.at, true)
	}
}

func (f *file) enlist(name string, at offer.Place) {
	switch {
	case slices.Contains(f.evaluators, name):
	case len(f.evaluators) == tender.MaxEvaluators:
		f.fail(at, "there are marks from more than %d evaluators, which is the limit; list the panel in the case", tender.MaxEvaluators)
	default:
		f.evaluators = append(f.evaluators, name)
	}
}

// addComment joins a comment to its mark where it has one. In a file that names no evaluator, it is the owner's.
func (f *file) addComment(text string, n names, at offer.Place, signed bool) {
	if n[supplier] == "" {
		f.ask(text, at)
		return
	}
	if !signed && n[evaluator] == "" && len(f.evaluators) > 0 {
		n[evaluator] = f.evaluators[0]
	}
	if i, ok := f.marked[n]; ok {
		f.sheet.Scores[i].Comment = clip(strings.TrimSpace(f.sheet.Scores[i].Comment + " " + text))
		return
	}
	f.sheet.Scores = append(f.sheet.Scores, offer.Score{Supplier: n[supplier], Criterion: n[criterion], Evaluator: n[evaluator], Comment: clip(text), At: at})
}

// checkAgreed asks about a figure for one bid and criterion that is neither the mean of its marks nor the case's consensus.
// A mean across bids or criteria decides nothing.
func (f *file) checkAgreed(e *entry, n names) {
	if e.Kind == grid.Broken || n[supplier] == "" || n[criterion] == "" && notation.IsNumber(e.Text) {
		return
	}
	value, ok := figure(e.Text)
	sum, count := new(big.Rat), int64(0)
	for _, by := range f.evaluators {
		if i, ok := f.marked[names{n[supplier], n[criterion], by}]; ok && cmp.Or(n[evaluator], by) == by {
			sum, count = rat.Add(sum, f.sheet.Scores[i].Mark.Rat()), count+1
		}
	}
	const places = 6 // beyond which a spreadsheet's own arithmetic may differ
	isMean := ok && count > 0 && money.Round(rat.Quo(sum, rat.Int(count)), min(value.Places(), places)).Equal(value.Round(min(value.Places(), places)))
	// A whole number under "Agreed" may be the mean rounded by chance, and is then not what would be counted.
	if isMean && value.Places() == 0 && rat.Quo(sum, rat.Int(count)).Cmp(value.Rat()) != 0 {
		isMean = false
	}
	if !isMean && !slices.ContainsFunc(f.Consensus, func(c tender.Consensus) bool {
		return ok && c.Supplier == n[supplier] && c.Criterion == n[criterion] && c.Score.Equal(value)
	}) {
		f.askAbout(e, "Neither the mean of the marks nor a consensus in the case, and not counted: ")
	}
}

// checkRule asks about a weight or a top of scale that is not the case's. Those of several criteria together are only sums.
func (f *file) checkRule(e *entry, r role, id string) {
	c := f.criterion(id)
	value, ok := figure(strings.TrimSuffix(e.Text, "%"))
	switch {
	case ok && (c == nil || r == scale && value.Equal(*c.Max) || r == weight && f.isWeight(value, c)):
	case r == scale && c != nil && f.read(e.Text).outOf == c.Max.String():
	default:
		f.askAbout(e, "Not what the case says: ")
	}
}

// isWeight allows a weight as a fraction too, and as a share of the marked criteria alone.
func (f *file) isWeight(value money.Decimal, c *tender.Criterion) bool {
	var sum money.Decimal
	for _, other := range f.Criteria {
		sum = sum.Add(other.Weight)
	}
	for _, stated := range []money.Decimal{value, value.Mul(money.FromInt(100))} {
		if stated.Equal(c.Weight) || sum.Sign() > 0 && money.Round(rat.Quo(c.Weight.Mul(money.FromInt(100)).Rat(), sum.Rat()), 0).Equal(stated.Round(0)) {
			return true
		}
	}
	return false
}

// checkScale asks about a label that states another scale or weight than the criterion has. With no id it must suit some criterion.
func (f *file) checkScale(t *tag, id string) {
	id = cmp.Or(t.names[criterion], id)
	suits := func(c tender.Criterion) bool {
		if id != "" && c.ID != id {
			return false
		}
		if top, ok := figure(t.outOf); ok && !top.Equal(*c.Max) {
			return false
		}
		share := statedShare.FindStringSubmatch(t.text)
		if share == nil || len(t.numbers) == 0 || t.names[criterion] == "" {
			return true
		}
		value, _ := figure(share[1])
		return f.isWeight(value, &c) || value.Equal(*c.Max)
	}
	if !slices.ContainsFunc(f.Criteria, suits) {
		f.ask("Not the case's scale or weight: "+t.text, t.at)
	} else if !t.used && t.names[criterion] == "" && t.isNamed() && t.outOf == "" && len(t.numbers) > 0 && !t.isNumbered() {
		f.ask(t.text, t.at) // as in "Ash (-2)"
	}
}

var statedShare = regexp.MustCompile(`[(\[ ](\d+(?:[.,]\d+)?) ?(?:%|\pL*[)\]])`)

// askAbout quotes an entry with its labels, which are then asked about too.
func (f *file) askAbout(e *entry, why string) {
	var labels []string
	for _, t := range slices.Backward(e.tags()) {
		labels, t.used = append(labels, t.text), t.used || !t.isNamed()
	}
	if labels == nil {
		f.ask(why+e.Text, e.at)
		return
	}
	f.ask(fmt.Sprintf("%s%s (%s)", why, e.Text, strings.Join(labels, ", ")), e.at)
}
