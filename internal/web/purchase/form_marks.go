package purchase

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/tender/notation"
)

// commentField starts the name of a mark's comment, which ends in the mark's path.
const commentField = "comment:"

func marksForm() Form {
	return Form{
		Name: "marks", Title: "Marks", Lead: "Give each bid its mark on each criterion. Leave blank those that a score sheet holds.",
		Shown: func(p *Purchase) bool { return len(p.markedOn()) > 0 },
		Summary: func(p *Purchase) string {
			if n := p.Case.Len("score_sheets"); n > 0 && p.having("scores") == 0 {
				return "From " + counted(n, "score sheet", "score sheets")
			}
			return fmt.Sprintf("%d of %d bids marked", p.having("scores"), len(p.Bidders()))
		},
		Parts: func(p *Purchase) (parts []Part) {
			if len(p.evaluators()) == 0 {
				return []Part{p.plainMarks()}
			}
			for _, name := range p.evaluators() {
				parts = append(parts, p.marksOf(name))
			}
			return parts
		},
		Then: saveComments,
	}
}

// plainMarks has one field for each bid and criterion.
func (p *Purchase) plainMarks() Part {
	var columns []Field
	for _, c := range p.markedOn() {
		columns = append(columns, Field{At: Path("scores", c.Value), Label: c.Label, Kind: Number})
	}
	part := p.PerBidder("", columns...)
	for _, row := range part.Rows {
		for i, f := range row.Fields {
			if p.Case.Len(f.At) > 0 {
				row.Fields[i].Kind = Words
			}
		}
	}
	return part
}

func (p *Purchase) marksOf(evaluator string) Part {
	part := Part{Title: evaluator}
	for _, b := range p.Bidders() {
		if out := p.Case.Has(b.At+"/withdrawn") || p.Case.Has(b.At+"/excluded"); out && !p.Case.Has(b.At+"/scores") {
			continue
		}
		for _, c := range p.markedOn() {
			all := Under(b.At, "scores", c.Value)
			at := p.markAt(all, evaluator)
			mark := Field{At: at, Label: "Mark", Kind: Number}
			if len(p.Case.Keys(at)) > 0 {
				mark.At += "/score"
			}
			if unnamed := p.Case.Get(all) + strings.Join(p.Case.Values(all), ", "); unnamed != "" && !p.Case.Has(at) {
				mark.Hint = "Typing here replaces " + unnamed + "."
			}
			comment := Field{Name: commentField + at, Label: "Comment", Default: p.Case.Get(at + "/comment")}
			part.Rows = append(part.Rows, Row{Label: b.Name + ": " + c.Label, At: at, Fields: []Field{mark, comment}})
		}
	}
	return part
}

// markAt finds an evaluator's mark however the case spells the name, or by its place in a list as long as the panel.
func (p *Purchase) markAt(marks, evaluator string) string {
	panel := p.Case.Values("panel")
	if i := slices.Index(panel, evaluator); i >= 0 && p.Case.Len(marks) == len(panel) {
		return Under(marks, i)
	}
	for _, key := range p.Case.Keys(marks) {
		if notation.FoldName(key) == notation.FoldName(evaluator) {
			return Under(marks, key)
		}
	}
	return Under(marks, evaluator)
}

// saveComments moves a bare mark under score, to make room for its comment.
func saveComments(e *Edit, sent url.Values) error {
	marksForm().Fill(e.Purchase).each(func(_ *Row, f *Field) {
		at, isComment := strings.CutPrefix(f.Name, commentField)
		if !isComment || !sent.Has(f.Name) || same(sent.Get(f.Name), f.Value) {
			return
		}
		if mark := e.Case.Get(at); mark != "" {
			e.Case.Set(at+"/score", mark)
		}
		e.Case.Set(at+"/comment", strings.TrimSpace(sent.Get(f.Name)))
	})
	return nil
}

// evaluators returns the panel, and then anyone else who has given a mark, so that it can be cleared.
func (p *Purchase) evaluators() []string {
	names := p.Case.Values("panel")
	for i := range p.Case.Len("suppliers") {
		for _, criterion := range p.Case.Keys(Path("suppliers", i, "scores")) {
			for _, by := range p.Case.Keys(Path("suppliers", i, "scores", criterion)) {
				if !slices.ContainsFunc(names, func(name string) bool { return notation.FoldName(name) == notation.FoldName(by) }) {
					names = append(names, by)
				}
			}
		}
	}
	return names
}

// criteria returns those that people mark.
func (p *Purchase) criteria() (all []Choice) {
	for i := range p.Case.Len("method/criteria") {
		at := Path("method", "criteria", i)
		if id := p.Case.Get(at + "/id"); id != "" && !p.Case.Has(at+"/term") && !chosenAmong(all, id) {
			all = append(all, Choice{id, id + p.said(", out of %s", at+"/max")})
		}
	}
	return all
}

// markedOn also has the criteria that are gone and still have marks, so that those can be cleared.
func (p *Purchase) markedOn() []Choice {
	all := p.criteria()
	for i := range p.Case.Len("suppliers") {
		for _, id := range p.Case.Keys(Path("suppliers", i, "scores")) {
			if !chosenAmong(all, id) {
				all = append(all, Choice{id, id})
			}
		}
	}
	return all
}

func chosenAmong(all []Choice, value string) bool {
	return slices.ContainsFunc(all, func(c Choice) bool { return c.Value == value })
}
