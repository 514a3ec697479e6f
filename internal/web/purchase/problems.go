package purchase

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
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
	all, revisions := []Problem{}, p.revisions()
	for _, e := range p.Entries() {
		switch {
		case e.File == nil:
			all = append(all, Problem{At: e.At, Message: e.Name + " is missing; add the file, or remove it from the list"})
		case e.File.Doubt != "":
			all = append(all, Problem{Message: e.File.Doubt})
		case p.breaksSeal(e):
			all = append(all, Problem{At: e.At, Message: e.Name + " was sealed as a price; keep two envelopes, or remove the file and add it again"})
		case revisions[e.Name]:
			all = append(all, Problem{At: e.At, Message: e.Name + " came under another file's name, and nothing shows that their suppliers differ; name the supplier of each, or send them under names that differ. If it is a revision, say which bid it revises under Exclusions and preferences (`supersedes`)"})
		}
	}
	_, found := p.Case.review()
	for _, f := range found {
		all = append(all, Problem{Path(f.Path...), f.Line, f.Text})
	}
	if p.Waits() { // what is a bid, and what is not, is settled afterwards
		return all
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

// numbered matches what FreeName, or a browser, adds to the second file of a name.
var numbered = regexp.MustCompile(`( ?\(\d+\))+(\.\w+)?$`)

// revisions returns the quotations that share a name with an earlier one, where the case does not say that either revises
// another, and their suppliers are not known to differ. Two that came together and name one supplier are left to the run's question.
func (p *Purchase) revisions() map[string]bool {
	all, earlier := map[string]bool{}, map[string][]Entry{}
	suppliers, firsts := map[string]string{}, p.firstRounds()
	for _, e := range p.Entries() {
		if e.Use != Quotation || e.File == nil {
			continue
		}
		at, first := path.Dir(e.At), strings.ToLower(numbered.ReplaceAllString(e.Name, "$2"))
		own := cmp.Or(p.Case.Get(at+"/name"), p.found(e.Name).Supplier, p.Case.Get(at+"/id"))
		all[e.Name] = !p.Case.Has(at+"/supersedes") && slices.ContainsFunc(earlier[first], func(other Entry) bool {
			theirs, rounds := suppliers[other.Name], firsts[e.Name] != "" && firsts[e.Name] == firsts[other.Name]
			return !rounds && (own == "" || theirs == "" || strings.EqualFold(own, theirs) && !other.File.cameWith(e.File))
		})
		earlier[first], suppliers[e.Name] = append(earlier[first], e), own
	}
	return all
}

// firstRounds returns, for each quotation's file, the id of the bid that its chain of revisions starts with.
func (p *Purchase) firstRounds() map[string]string {
	firsts, revises, suppliers := map[string]string{}, map[string]string{}, p.Parsed().Suppliers
	for _, s := range suppliers {
		revises[s.ID] = s.Supersedes
	}
	for _, s := range suppliers {
		id := s.ID
		for steps := 0; revises[id] != "" && steps < len(suppliers); steps++ { // a draft may hold a loop
			id = revises[id]
		}
		if s.Source != nil {
			firsts[s.Source.Name] = id
		}
	}
	return firsts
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
