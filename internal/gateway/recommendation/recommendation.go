// Package recommendation is the provisional recommendation that the writer role makes for the supplier API.
package recommendation

import (
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
)

// A Draft states a case's outcome and nothing of any rival's bid. Only a published report is an award.
type Draft struct {
	Schema      string             `json:"schema"`
	CaseID      string             `json:"case_id"`
	Provisional bool               `json:"provisional"`
	Status      award.Status       `json:"status"`
	Winner      *string            `json:"recommended_supplier"`
	Awards      map[string]*string `json:"awards,omitempty"`
	Total       *money.Decimal     `json:"total,omitempty"`
	Currency    money.Currency     `json:"currency,omitempty"`
}

// From returns the draft of a comparison.
func From(c *award.Comparison) Draft {
	d := Draft{
		Schema: "bidproof/draft/1", CaseID: c.CaseID, Provisional: true,
		Status: c.Status, Winner: c.Winner, Total: c.Total, Currency: c.Currency, Awards: map[string]*string{},
	}
	for _, lot := range c.Lots {
		d.Awards[lot.ID] = lot.Winner
	}
	return d
}

// Outline returns a comparison without its items and bids, which a draft does not need.
func Outline(c *award.Comparison) *award.Comparison {
	outline := *c
	outline.Items, outline.Suppliers, outline.Review, outline.Flags, outline.Lots = nil, nil, nil, nil, nil
	for _, lot := range c.Lots {
		outline.Lots = append(outline.Lots, award.Lot{ID: lot.ID, Outcome: award.Outcome{Status: lot.Status, Winner: lot.Winner}})
	}
	return &outline
}
