package purchase

import (
	"fmt"
	"path"
	"regexp"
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
		switch {
		case e.File == nil:
			all = append(all, Problem{At: e.At, Message: e.Name + " is missing; add the file, or remove it from the list"})
		case p.breaksSeal(e):
			all = append(all, Problem{At: e.At, Message: e.Name + " was sealed as a price; keep two envelopes, or remove the file and add it again"})
		case p.mayRevise(e):
			all = append(all, Problem{At: e.At, Message: e.Name + " came under another file's name, and names no supplier; name its supplier, or if it is a revision, remove the earlier file"})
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

// numbered matches what FreeName adds.
var numbered = regexp.MustCompile(` \(\d+\)(\.\w+)$`)

// mayRevise reports whether a quotation came after another of the same name, and nothing tells them apart.
func (p *Purchase) mayRevise(e Entry) bool {
	first, at := numbered.ReplaceAllString(e.Name, "$1"), path.Dir(e.At)
	if e.Use != Quotation || first == e.Name {
		return false
	}
	earlier := p.entry(first)
	return earlier.Use == Quotation && earlier.File != nil && !earlier.File.cameWith(e.File) &&
		p.found(e.Name).Supplier == "" && !p.Case.Has(at+"/name") && !p.Case.Has(at+"/id")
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
