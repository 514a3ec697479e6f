package price

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// A panel is the evaluators who marked any live bid for one criterion. Marks that name nobody count only in its size.
type panel struct {
	// names are as they were first written, and folded is in the same order.
	names, folded []string
	size          int
}

func (p *panel) add(name string) {
	if key := notation.FoldName(name); name != "" && !slices.Contains(p.folded, key) {
		p.names, p.folded = append(p.names, name), append(p.folded, key)
		p.size = max(p.size, len(p.names))
	}
}

// listPanels lets an evaluator leave out a whole criterion, as a specialist does. One who has marked nothing is expected for all.
func (e *pricer) listPanels() {
	e.panels = map[string]*panel{}
	var active panel
	for _, c := range e.Method.Marked() {
		p := &panel{}
		for _, b := range e.Bids {
			if b.SetAside() || e.Facts.FirstRules {
				continue
			}
			for _, m := range b.Marks[c.ID].Marks {
				p.add(m.By)
				active.add(m.By)
			}
			p.size = max(p.size, len(b.Marks[c.ID].Marks))
		}
		e.panels[c.ID] = p
	}
	e.Evaluators = active.names
	for _, c := range e.Method.Marked() {
		p := e.panels[c.ID]
		for _, member := range e.Panel {
			switch key := notation.FoldName(member); {
			case p.size > 0 && !slices.Contains(active.folded, key):
				p.add(member)
			case len(p.names) > 0 && !slices.Contains(p.folded, key):
				e.Skipped = append(e.Skipped, award.Note{Text: fmt.Sprintf("%s marked no bid for %s, so each score for it is the mean of the others' marks.", member, c.ID)})
			}
		}
	}
}

// absent returns those whose marks are missing, or nil where they cannot be told.
func (p *panel) absent(marks []award.Mark) (names []string) {
	for i, key := range p.folded {
		if !slices.ContainsFunc(marks, func(m award.Mark) bool { return notation.FoldName(m.By) == key }) {
			names = append(names, phrase.Clip(p.names[i], 100))
		}
	}
	if len(names) != p.size-len(marks) {
		return nil
	}
	return names
}

// askForMarks asks once about all the marks that others got and this bid did not. By criterion, it returns how many
// are still missing, and the one that an answer gave.
func (e *pricer) askForMarks(v *Version) (gaps map[string]int, given map[string][]award.Mark) {
	b := v.bid
	var said, about, absent []string
	var last tender.Criterion
	gaps, given = map[string]int{}, map[string][]award.Mark{}
	for _, c := range e.Method.Marked() {
		marks, p := b.Marks[c.ID].Marks, e.panels[c.ID]
		agreed := b.Marks[c.ID].Consensus != nil || len(marks) == 1 && marks[0].By == "" // one number stands for the whole panel
		switch {
		case agreed || len(marks) >= p.size || b.SetAside():
		case len(marks) > 0:
			absent, gaps[c.ID], last = p.absent(marks), p.size-len(marks), c
			whose := phrase.Listing(absent, len(absent))
			if absent == nil {
				whose = figure.Count(gaps[c.ID], "evaluator")
			}
			about, said = append(about, fmt.Sprint(c.ID, " ", len(marks), "/", p.size, absent)), append(said, "from "+whose+" for "+c.ID)
		case len(p.names) > 0:
			if given[c.ID] = e.askForScore(v, c); given[c.ID] == nil {
				gaps[c.ID] = p.size
			}
		}
	}
	if said == nil {
		return gaps, given
	}
	d := ask.Doubt{Code: award.MissingMark, About: strings.Join(about, ","), Question: "Should the marks that it has stand? If not, get the others and evaluate again.",
		Options: []award.Option{ask.AsRead("The mean of the marks that were given stands")}}
	if len(said) == 1 && gaps[last.ID] == 1 {
		d.Question, d.Most = "What is that mark?", last.Max
		d.Options = append(d.Options, ask.SetTo(award.ANumber, "That is the mark, from 0 to "+phrase.Grouped(*last.Max)))
	}
	a := e.ask(b, &v.Doubts, d, "it has no mark %s (%s)", phrase.Listing(said, len(said)), award.Cite(e.File, b.Entry.At))
	for id := range gaps {
		if a != nil && len(b.Marks[id].Marks) > 0 {
			delete(gaps, id)
		}
	}
	if a.Is(award.SetValue) {
		given[last.ID] = []award.Mark{{By: strings.Join(absent, ""), Value: a.Number, From: award.Citation(a.Place())}}
	}
	return gaps, given
}

// askForScore is for a criterion on which evaluators marked other bids, and nobody marked this one. It returns the answer as a mark.
func (e *pricer) askForScore(v *Version, c tender.Criterion) []award.Mark {
	d := ask.Doubt{Code: award.MissingMark, About: c.ID + " none", Question: "What is its score?", Most: c.Max,
		Options: []award.Option{ask.SetTo(award.ANumber, "That is the panel's score, from 0 to "+phrase.Grouped(*c.Max))}}
	a := e.ask(v.bid, &v.Doubts, d, "it has no mark from any evaluator for %s (%s)", c.ID, award.Cite(e.File, v.bid.Entry.At))
	if !a.Is(award.SetValue) {
		return nil
	}
	return []award.Mark{{Value: a.Number, From: award.Citation(a.Place())}}
}
