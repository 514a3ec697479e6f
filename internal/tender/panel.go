package tender

import (
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// MaxEvaluators is the most people that a panel may have.
const MaxEvaluators = 50

// A Mark is one evaluator's score for one criterion.
type Mark struct {
	By      string        `json:"by,omitempty"`
	Value   money.Decimal `json:"value"`
	Comment string        `json:"comment,omitempty"`
	At      offer.Place   `json:"at,omitempty"`
}

// A Consensus is the score that the panel agreed for one bid and criterion. It replaces the mean of their marks.
type Consensus struct {
	Supplier  string        `json:"supplier"`
	Criterion string        `json:"criterion"`
	Score     money.Decimal `json:"score"`
	Reason    string        `json:"reason"`
	At        offer.Place   `json:"at,omitempty"`
}

// A Bidder is a bid as a score sheet may name it.
type Bidder struct {
	ID         string `json:"id"`
	Name       string `json:"name,omitempty"`
	Supersedes string `json:"supersedes,omitempty"`
}

// A Scoring is what the evaluators are asked for. It is all that a score sheet's writer or reader knows of the case.
type Scoring struct {
	CaseID      string      `json:"case_id"`
	Description string      `json:"description,omitempty"`
	Panel       []string    `json:"panel,omitempty"`
	Criteria    []Criterion `json:"criteria"`
	Bidders     []Bidder    `json:"bidders"`
	Consensus   []Consensus `json:"consensus,omitempty"`
}

// ScoringInstruction stands over the score sheet that bidproof writes, so its reader knows it to be harmless.
const ScoringInstruction = "Fill in the shaded cells. Give every bid a mark for each criterion, and your reasons beside it."

// Scoring returns that of the case's own entries.
func (c *Case) Scoring() Scoring {
	s := Scoring{CaseID: c.ID, Description: c.Description, Panel: c.Panel, Criteria: c.Method.Marked(), Consensus: c.Consensus}
	for _, entry := range c.Suppliers {
		s.Bidders = append(s.Bidders, Bidder{entry.ID, entry.Name, entry.Supersedes})
	}
	return s
}

// TwoEnvelopes reports whether the suppliers' sources stay sealed until the bids are scored.
func (m Method) TwoEnvelopes() bool { return m.Envelopes == 2 }

// Marked returns the criteria that evaluators score.
func (m Method) Marked() []Criterion {
	return slices.DeleteFunc(slices.Clone(m.Criteria), func(c Criterion) bool { return c.Term != "" })
}

// Evaluator returns a name as the panel writes it, or "" if it is not on the panel.
func (c *Case) Evaluator(name string) string {
	for _, member := range c.Panel {
		if notation.FoldName(member) == notation.FoldName(name) {
			return member
		}
	}
	return ""
}

// Technical returns the suppliers' technical proposals. They are for the evaluators, and are kept but not read.
func (c *Case) Technical() (all []*Source) {
	for _, s := range c.Suppliers {
		if s.Technical != nil {
			all = append(all, s.Technical)
		}
	}
	return all
}
