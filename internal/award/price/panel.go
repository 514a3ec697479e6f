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

func (e *pricer) listPanels() {
	e.panels = map[string]*panel{}
	for _, c := range e.Method.Criteria {
		p := &panel{}
		for _, b := range e.Bids {
			if b.SetAside() || e.Facts.FirstRules {
				continue
			}
			for _, m := range b.Entry.Scores[c.ID] {
				if key := notation.FoldName(m.By); m.By != "" && !slices.Contains(p.folded, key) {
					p.names, p.folded = append(p.names, m.By), append(p.folded, key)
				}
			}
			p.size = max(p.size, len(p.names), len(b.Entry.Scores[c.ID]))
		}
		e.panels[c.ID] = p
	}
}

// absent says whose marks are missing: "Wolf", or "1 evaluator" where they cannot be told.
func (p *panel) absent(marks []tender.Mark) string {
	var names []string
	for i, key := range p.folded {
		if !slices.ContainsFunc(marks, func(m tender.Mark) bool { return notation.FoldName(m.By) == key }) {
			names = append(names, phrase.Clip(p.names[i], 100))
		}
	}
	if len(names) != p.size-len(marks) {
		return figure.Count(p.size-len(marks), "evaluator")
	}
	return phrase.Listing(names, len(names))
}

// askForMarks asks once about all the marks that others got and this bid did not. By criterion, it returns how many
// are still missing, and the one that an answer gave.
func (e *pricer) askForMarks(v *Version) (gaps map[string]int, given map[string][]tender.Mark) {
	b := v.bid
	var said, about []string
	var last tender.Criterion
	for _, c := range e.Method.Criteria {
		marks, p := b.Entry.Scores[c.ID], e.panels[c.ID]
		agreed := len(marks) == 1 && marks[0].By == "" // one number stands for the whole panel
		if c.Term != "" || len(marks) == 0 || agreed || len(marks) >= p.size || b.SetAside() {
			continue
		}
		if gaps == nil {
			gaps = map[string]int{}
		}
		gaps[c.ID], last = p.size-len(marks), c
		about, said = append(about, fmt.Sprint(c.ID, " ", len(marks), "/", p.size)), append(said, "from "+p.absent(marks)+" for "+c.ID)
	}
	if gaps == nil {
		return nil, nil
	}
	d := ask.Doubt{Code: award.MissingMark, About: strings.Join(about, ","), Question: "Should the marks that it has stand? If not, add the others to the case.",
		Options: []award.Option{ask.AsRead("The mean of the marks that were given stands")}}
	if len(gaps) == 1 && gaps[last.ID] == 1 {
		d.Question, d.Most = "What is that mark?", last.Max
		d.Options = append(d.Options, ask.SetTo(award.ANumber, "That is the mark, from 0 to "+phrase.Grouped(*last.Max)))
	}
	switch a := e.ask(b, &v.Doubts, d, "it has no mark %s, though another bid has (%s)", phrase.Listing(said, len(said)), award.Cite(e.File, b.Entry.At)); {
	case a == nil:
		return gaps, nil
	case a.Is(award.SetValue):
		return nil, map[string][]tender.Mark{last.ID: {{Value: a.Number}}}
	}
	return nil, nil
}
