package explanation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// The rules of the gates, and RuleTurn for an answer that was not given in the way that the turn asks.
const (
	RuleChoice    evidence.Rule = "choice"
	RuleStatement evidence.Rule = "statement"
	RuleRequired  evidence.Rule = "required"
	RuleCitation  evidence.Rule = "citation"
	RuleForm      evidence.Rule = "form"
	RuleTurn      evidence.Rule = "turn"
)

// MaxOptional is the most statements that an answer may hold beside the required ones.
const MaxOptional = 12

const maxRejections = 20

// Gate returns the reasons for which an answer cannot be published, or nil.
// It depends on nothing but its arguments.
func Gate(c *award.Comparison, a evidence.Answer) []evidence.Rejection { return newSheet(c).gate(a) }

// GateChoice is Gate for the suppliers that an answer chooses, whichever lots its evidence listed.
func GateChoice(c *award.Comparison, a evidence.Answer) []evidence.Rejection {
	g := gate{sheet: newSheet(c)}
	g.choice(a, nil)
	return g.rejections
}

// Breach gives rejections as an error that holds none of the model's text, and so may be published.
func Breach(rejections []evidence.Rejection) (err error) {
	for _, r := range rejections {
		err = errors.Join(err, fmt.Errorf("the explanation breaks the rule %s: %s", r.Rule, r.Remedy))
	}
	return err
}

func (s sheet) gate(a evidence.Answer) []evidence.Rejection {
	g := gate{sheet: s}
	g.choice(a, memo.NotableLots(s.c, maxAwards))
	if a.Text != "" {
		g.reject(RuleForm, "", "Write no text. Give the ids of statements.")
	}
	g.statements(a.Statements)
	g.citations(a)
	return g.rejections
}

// A gate is one reading of one answer.
type gate struct {
	sheet
	rejections []evidence.Rejection
}

// reject takes the model's own text only as given, never in the remedy.
func (g *gate) reject(rule evidence.Rule, given, remedy string, args ...any) {
	r := evidence.Rejection{Rule: rule, Given: prose.Clip(given, memo.MaxName), Remedy: fmt.Sprintf(remedy, args...)}
	if len(g.rejections) < maxRejections && !slices.Contains(g.rejections, r) {
		g.rejections = append(g.rejections, r)
	}
}

// choice holds the answer's fields against the comparison. A supplier or a lot may be given by id or by key.
func (g *gate) choice(a evidence.Answer, listed []*award.Lot) {
	check := func(field string, got, want *string) {
		switch chosen := got != nil && *got != ""; {
		case want == nil && chosen:
			g.reject(RuleChoice, "", "Set %s to null: the comparison has no such winner.", field)
		case want != nil && (!chosen || *got != *want && *got != g.Suppliers[*want]):
			g.reject(RuleChoice, "", "Set %s to %q, the winner in the comparison.", field, g.Suppliers[*want])
		}
	}
	check("recommended_supplier", a.RecommendedSupplier, g.c.Winner)
	others := maps.Clone(a.Awards)
	for i := range g.c.Lots {
		lot := &g.c.Lots[i]
		key, given := g.Lots[lot.ID], false
		for _, name := range []string{key, lot.ID} {
			if got, ok := others[name]; ok {
				check("awards."+key, got, lot.Winner)
				delete(others, name)
				given = true
			}
		}
		if !given && slices.Contains(listed, lot) {
			check("awards."+key, nil, lot.Winner)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		g.reject(RuleChoice, name, "Remove it from awards: the case awards no such lot.")
	}
}

func (g *gate) statements(ids []string) {
	chosen, optional := map[string]bool{}, 0
	for _, id := range ids {
		switch said := g.Find(id); {
		case said == nil:
			g.reject(RuleStatement, id, "No statement has this id. Copy each id from the evidence.")
		case chosen[id]:
			g.reject(RuleForm, id, "Give each statement once.")
		case !said.Required:
			optional++
		}
		chosen[id] = true
	}
	if optional > MaxOptional {
		g.reject(RuleForm, "", "Give at most %d statements beside the required ones, not %d.", MaxOptional, optional)
	}
	var missing []string
	for _, said := range g.Statements {
		if said.Required && !chosen[said.ID] {
			missing = append(missing, said.ID)
		}
	}
	if missing != nil {
		g.reject(RuleRequired, "", "Add to statements: %s.", strings.Join(missing, ", "))
	}
}

// citations demands the file of each bid that is named. A source that no statement needs is not published.
func (g *gate) citations(a evidence.Answer) {
	keys := slices.Collect(maps.Values(g.Suppliers))
	for _, key := range a.Sources {
		if !slices.Contains(keys, key) {
			g.reject(RuleCitation, key, "No bid has this id. Copy each source from a statement that you chose.")
		}
	}
	var missing []string
	for _, b := range g.named(a) {
		if key := g.Suppliers[b.ID]; !slices.Contains(a.Sources, key) {
			missing = append(missing, key)
		}
	}
	if missing != nil {
		g.reject(RuleCitation, "", "Cite each bid that your statements name. Add to sources: %s.", strings.Join(missing, ", "))
	}
}

// named returns the bids that an answer's statements name, each once.
func (s sheet) named(a evidence.Answer) (bids []*award.Bid) {
	for _, said := range s.Statements {
		for _, b := range said.Bids {
			if slices.Contains(a.Statements, said.ID) && !slices.ContainsFunc(bids, func(other *award.Bid) bool { return other.ID == b.ID }) {
				bids = append(bids, b)
			}
		}
	}
	return bids
}
