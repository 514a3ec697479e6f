package explanation

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/statement"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// maxEvidence is the size past which the evidence takes no optional statement: 12,000 tokens, at a cautious three bytes a token.
const maxEvidence = 36_000

// maxAwards is the most lots whose winner an answer must give.
const maxAwards = 24

// Evidence is all that a model is told of a case. It names suppliers and lots by their keys.
type Evidence struct {
	Description string             `json:"description,omitempty"`
	Status      award.Status       `json:"status"`
	Winner      *string            `json:"recommended_supplier"`
	Awards      map[string]*string `json:"awards,omitempty"`
	Statements  []Entry            `json:"statements"`
}

// An Entry is a statement as the model sees it.
type Entry struct {
	ID       string            `json:"id"`
	Heading  statement.Heading `json:"heading"`
	Text     string            `json:"text"`
	Required bool              `json:"required,omitempty"`
	// Sources are the suppliers whose files must be cited with it.
	Sources []string `json:"sources,omitempty"`
}

// EvidenceJSON returns the evidence tool's answer.
func EvidenceJSON(c *award.Comparison) string { return encode(newSheet(c).evidence()) }

// A sheet is a comparison with what may be said of it.
type sheet struct {
	*statement.Offer
	c *award.Comparison
}

func newSheet(c *award.Comparison) sheet { return sheet{statement.About(c), c} }

// evidence may leave statements out for their size. Gate never does, so that it does not depend on wording.
func (s sheet) evidence() Evidence {
	e := Evidence{Description: prose.Clip(s.c.Description, memo.MaxDescription), Status: s.c.Status, Winner: s.key(s.c.Winner), Awards: map[string]*string{}}
	for _, lot := range memo.NotableLots(s.c, maxAwards) {
		e.Awards[s.Lots[lot.ID]] = s.key(lot.Winner)
	}
	for _, said := range s.Statements {
		entry := Entry{ID: said.ID, Heading: said.Heading, Text: said.Text, Required: said.Required}
		for _, b := range said.Bids {
			entry.Sources = append(entry.Sources, s.Suppliers[b.ID])
		}
		e.Statements = append(e.Statements, entry)
	}
	for i := len(e.Statements) - 1; i >= 0 && len(encode(e)) > maxEvidence; i-- {
		if !e.Statements[i].Required {
			e.Statements = slices.Delete(e.Statements, i, i+1)
		}
	}
	return e
}

func (s sheet) key(supplier *string) *string {
	if supplier == nil {
		return nil
	}
	return new(s.Suppliers[*supplier])
}

// Answer returns the answer that says what is required, and the first few of the other statements.
func (e *Evidence) Answer(others int) evidence.Answer {
	a := evidence.Answer{RecommendedSupplier: e.Winner, Awards: e.Awards}
	for _, entry := range e.Statements {
		if !entry.Required {
			if others--; others < 0 {
				continue
			}
		}
		a.Statements, a.Sources = append(a.Statements, entry.ID), append(a.Sources, entry.Sources...)
	}
	return a
}

func encode(e Evidence) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // it holds only strings and booleans
	return out.String()
}
