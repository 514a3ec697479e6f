package purchase

import (
	"fmt"
	"slices"
)

func marksForm() Form {
	return Form{
		Name: "marks", Title: "Marks", Lead: "Give each bid its mark on each criterion.",
		Shown: func(p *Purchase) bool { return len(p.markColumns()) > 0 },
		Summary: func(p *Purchase) string {
			return fmt.Sprintf("%d of %d bids marked", p.having("scores"), len(p.Bidders()))
		},
		Parts: func(p *Purchase) []Part {
			part := p.PerBidder("", p.markColumns()...)
			for _, row := range part.Rows {
				for i, f := range row.Fields {
					if by := p.Case.Keys(f.At); len(by) > 0 {
						row.Fields[i].Hint = fmt.Sprintf("Typing here replaces the marks of %s.", counted(len(by), "evaluator", "evaluators"))
					} else if p.Case.Len(f.At) > 0 {
						row.Fields[i].Kind = Words
					}
				}
			}
			return []Part{part}
		},
	}
}

// markColumns also has the criteria that are gone and still have marks, so that those can be cleared.
func (p *Purchase) markColumns() (columns []Field) {
	add := func(criterion, label string) {
		at := Path("scores", criterion)
		if criterion != "" && !slices.ContainsFunc(columns, func(f Field) bool { return f.At == at }) {
			columns = append(columns, Field{At: at, Label: label, Kind: Number})
		}
	}
	for i := range p.Case.Len("method/criteria") {
		if at := Path("method", "criteria", i); !p.Case.Has(at + "/term") {
			add(p.Case.Get(at+"/id"), p.Case.Get(at+"/id")+p.said(", out of %s", at+"/max"))
		}
	}
	for i := range p.Case.Len("suppliers") {
		for _, criterion := range p.Case.Keys(Path("suppliers", i, "scores")) {
			add(criterion, criterion)
		}
	}
	return columns
}
