package explanation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// The rules of the gates, and RuleTurn for an answer that was not given in the way that the turn asks.
const (
	RuleChoice      Rule = "choice"
	RuleCitation    Rule = "citation"
	RuleForm        Rule = "form"
	RuleFigure      Rule = "figure"
	RuleReference   Rule = "reference"
	RuleAttribution Rule = "attribution"
	RuleVerdict     Rule = "verdict"
	RuleTurn        Rule = "turn"
)

// MaxAnalysis is the most bytes of prose that an answer may hold.
const MaxAnalysis = 12_000

const (
	maxRejections = 20
	maxSentence   = 300
)

// Gate returns the reasons for which an answer cannot be published, or nil.
// It depends on nothing but its arguments.
func Gate(c *award.Comparison, a Answer) []Rejection { return newSheet(c).gate(a) }

// GateChoice is Gate for the suppliers that an answer chooses, whichever lots its evidence listed.
func GateChoice(c *award.Comparison, a Answer) []Rejection {
	g := &gate{sheet: newSheet(c)}
	g.shown = nil
	g.choice(a)
	return g.rejections
}

func (s *sheet) gate(a Answer) []Rejection { return s.inspect(a).rejections }

// A gate is one reading of one answer.
type gate struct {
	*sheet
	script     *script
	rejections []Rejection
	// discussed holds the ids of the suppliers that the prose names, and cited the files that it cites.
	discussed, cited map[string]bool
}

func (s *sheet) inspect(a Answer) *gate {
	g := &gate{sheet: s, discussed: map[string]bool{}, cited: map[string]bool{}}
	g.choice(a)
	if len(a.Analysis) > MaxAnalysis {
		g.reject(RuleForm, "", "The analysis has %d bytes. Shorten it to at most %d.", len(a.Analysis), MaxAnalysis)
		return g
	}
	if s.lexicon == nil {
		s.lexicon = newLexicon(s)
	}
	g.script = parse(s, a.Analysis)
	for _, left := range g.script.left {
		g.reject(RuleForm, g.script.restore(left.Near), "Remove %s. Use only paragraphs, headings, lists, tables and emphasis.", left.What)
	}
	g.read()
	g.citations()
	return g
}

func (g *gate) reject(rule Rule, sentence, remedy string, args ...any) {
	r := Rejection{Rule: rule, Sentence: prose.Clip(sentence, maxSentence), Remedy: fmt.Sprintf(remedy, args...)}
	if len(g.rejections) < maxRejections && !slices.Contains(g.rejections, r) {
		g.rejections = append(g.rejections, r)
	}
}

// key is how a remedy names a supplier. It goes back to the model, so it is never a supplier's own text.
func (g *gate) key(id string) string { return g.suppliers.keys[id] }

// choice holds the answer's fields against the comparison. A supplier or a lot may be given by id or by key.
func (g *gate) choice(a Answer) {
	check := func(field string, got, want *string) {
		switch chosen := got != nil && *got != ""; {
		case want == nil && chosen:
			g.reject(RuleChoice, "", "Set %s to null: the comparison has no such winner.", field)
		case want != nil && (!chosen || *got != *want && *got != g.key(*want)):
			g.reject(RuleChoice, "", "Set %s to %q, the winner in the comparison.", field, g.key(*want))
		}
	}
	check("recommended_supplier", a.RecommendedSupplier, g.c.Winner)
	others := maps.Clone(a.Awards)
	for i := range g.c.Lots {
		lot := &g.c.Lots[i]
		key, given := g.lots.keys[lot.ID], false
		for _, name := range []string{key, lot.ID} {
			if got, ok := others[name]; ok {
				check("awards."+key, got, lot.Winner)
				delete(others, name)
				given = true
			}
		}
		if !given && slices.Contains(g.shown, lot) {
			check("awards."+key, nil, lot.Winner)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		g.reject(RuleChoice, "", "Remove %q from awards: the case awards no such lot.", prose.Clip(name, memo.MaxName))
	}
}

// note records whom a passage discusses and what it cites.
func (g *gate) note(p *passage) {
	for _, mark := range p.marks {
		if mark.class == aSource {
			g.cited[string(mark.from)] = true
		} else {
			g.discussed[mark.supplier] = true
		}
	}
}

// citations demands that the prose discusses the result, and cites the file of each bid that it discusses.
func (g *gate) citations() {
	c := g.c
	if c.Winner != nil && !g.discussed[*c.Winner] {
		g.reject(RuleChoice, "", "Explain in the analysis why {{%s.name}} is recommended.", g.key(*c.Winner))
	}
	var missing []string
	for i := range c.Suppliers {
		b := &c.Suppliers[i]
		// Where nothing at all is cited, the first bid's file is asked for.
		if wanted := g.discussed[b.ID] || i == 0 && len(g.cited) == 0; wanted && !g.cited[b.Source] && b.Source != "" {
			if g.references[g.key(b.ID)+".source"] == nil {
				g.reject(RuleCitation, "", "Discuss only the bids that the evidence lists.")
			} else {
				missing = append(missing, "{{"+g.key(b.ID)+".source}}")
			}
		}
	}
	if missing != nil {
		g.reject(RuleCitation, "", "Cite the file of each bid that you discuss. Add %s.", strings.Join(missing, ", "))
	}
	if len(g.script.blocks) == 0 {
		g.reject(RuleForm, "", "Write the explanation in analysis_markdown.")
	}
}
