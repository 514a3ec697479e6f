package purchase

import (
	"fmt"
	"strings"
)

// A Problem stops a purchase from being evaluated.
type Problem struct {
	// At is the path of what is wrong, and Line its line in the case file.
	At      string `json:"at,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Problems returns what must be mended, every missing file included.
func (p *Purchase) Problems() []Problem {
	all := []Problem{}
	for _, e := range p.Entries() {
		if e.File == nil {
			all = append(all, Problem{At: e.At, Message: e.Name + " is missing; add the file, or remove it from the list"})
		}
	}
	_, found := p.Case.review()
	for _, f := range found {
		all = append(all, Problem{Path(f.Path...), f.Line, f.Text})
	}
	for _, name := range p.spare() {
		all = append(all, Problem{Message: name + " is not used, and may hold a bid; say what it is, or remove it"})
	}
	switch n := len(p.Contracts()); {
	case p.Table() == "" && p.Case.Len("suppliers") == 0:
		all = append(all, Problem{Message: "there are no bids yet; add the quotations, or one table of all the bids"})
	case n > 1 && p.hasRules():
		all = append(all, Problem{Message: fmt.Sprintf("%s holds %d contracts, and rules are for one; choose its contract, or clear the rules", p.Table(), n)})
	}
	return all
}

// Err returns the problems, one a line, or nil.
func (p *Purchase) Err() error {
	var lines []string
	for _, problem := range p.Problems() {
		if problem.Line > 0 {
			problem.Message = fmt.Sprintf("%s, line %d: %s", p.Case.Name, problem.Line, problem.Message)
		}
		lines = append(lines, problem.Message)
	}
	if len(lines) == 0 {
		return nil
	}
	return refusal("%s", strings.Join(lines, "\n"))
}
