package award

import (
	"slices"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Seals are what a run of two envelopes knows of the price files that it has not read.
type Seals struct {
	// Files holds the SHA-256 of each, by its name.
	Files map[string]string `json:"files,omitempty"`
	// Opens is the run that ranked the bids on their marks. It is empty in that run itself.
	Opens string `json:"opens,omitempty"`
	// OpenedBefore is an earlier run of the purchase that showed prices.
	OpenedBefore string `json:"opened_before,omitempty"`
}

// All reports whether every price is sealed, as in the first run. It is false for nil.
func (s *Seals) All() bool { return s != nil && s.Opens == "" }

// Envelopes says how far a case of two envelopes has come.
type Envelopes struct {
	// Opens is the run that ranked the bids on their marks. It is empty in that run itself.
	Opens  string   `json:"opens,omitempty"`
	Sealed []Sealed `json:"sealed"`
}

// Sealed is a price file that was not read. Supplier is the live bid.
type Sealed struct {
	Supplier string `json:"supplier"`
	Source   string `json:"source"`
	SHA256   string `json:"sha256"`
	// Round is set for the file of an entry that the live bid supersedes, and Passed if that entry passed on its own marks and terms.
	Round  string `json:"round,omitempty"`
	Passed bool   `json:"passed,omitempty"`
}

// A Scorecard is all that the evaluators said of one bid.
type Scorecard struct {
	Supplier string   `json:"supplier"`
	Criteria []Marked `json:"criteria"`
	// Comments are those that go with no one mark.
	Comments []Comment `json:"comments,omitempty"`
}

// Marked is one bid's marks for one criterion.
type Marked struct {
	Criterion string `json:"criterion"`
	// Mean is nil where there is only a consensus.
	Mean      *money.Decimal `json:"mean"`
	Marks     []Mark         `json:"marks"`
	Consensus *Consensus     `json:"consensus,omitempty"`
	// Round is the superseded entry whose marks were kept.
	Round string `json:"round,omitempty"`
}

// A Mark is one evaluator's. By is empty where the case does not say whose.
type Mark struct {
	By      string        `json:"by,omitempty"`
	Value   money.Decimal `json:"value"`
	Comment string        `json:"comment,omitempty"`
	From    Citation      `json:"from"`
}

// A Consensus is the score that counts in place of the mean.
type Consensus struct {
	Score  money.Decimal `json:"score"`
	Reason string        `json:"reason"`
	From   Citation      `json:"from"`
}

// A Comment is an evaluator's words, or the panel's.
type Comment struct {
	By        string   `json:"by,omitempty"`
	Criterion string   `json:"criterion,omitempty"`
	Text      string   `json:"text"`
	From      Citation `json:"from"`
}

// Rounds are the offers that led to one live bid, the oldest first and that bid last.
type Rounds struct {
	Supplier string  `json:"supplier"`
	Offers   []Round `json:"offers"`
}

// A Round is one offer. Its Price is nil where it is sealed or unknown.
type Round struct {
	ID        string         `json:"id"`
	Source    string         `json:"source"`
	Submitted offer.When     `json:"submitted,omitempty"`
	Price     *money.Decimal `json:"price"`
}

// Sealed reports whether this is the first run of two envelopes, which has read no price.
func (c *Comparison) Sealed() bool { return c.Envelopes != nil && c.Envelopes.Opens == "" }

// IsSealed reports whether a bid's price was not read.
func (c *Comparison) IsSealed(supplier string) bool {
	return c.Envelopes != nil && slices.ContainsFunc(c.Envelopes.Sealed, func(s Sealed) bool { return s.Supplier == supplier && s.Round == "" })
}

// Opens reports whether a sealed file is that of a bid that passed, or of an earlier round of it that passed too.
func (c *Comparison) Opens(file string) bool {
	return c.Sealed() && slices.ContainsFunc(c.Envelopes.Sealed, func(s Sealed) bool {
		return s.Source == file && (s.Round == "" || s.Passed) && c.Bid(s.Supplier) != nil && c.Bid(s.Supplier).IsEligible()
	})
}

// Scorecard returns a bid's, or nil.
func (c *Comparison) Scorecard(supplier string) *Scorecard {
	if i := slices.IndexFunc(c.Panel, func(s Scorecard) bool { return s.Supplier == supplier }); i >= 0 {
		return &c.Panel[i]
	}
	return nil
}

// RoundsOf returns the offers that led to a bid, or nil if it is its supplier's first.
func (c *Comparison) RoundsOf(supplier string) []Round {
	if i := slices.IndexFunc(c.Rounds, func(r Rounds) bool { return r.Supplier == supplier }); i >= 0 {
		return c.Rounds[i].Offers
	}
	return nil
}
