package offer

import "github.com/bidproof/bidproof/internal/money"

// A ScoreSheet is what evaluators wrote in one file.
type ScoreSheet struct {
	Scores []Score `json:"scores,omitempty"`
	// Unread is what the file holds besides. It may bear on any bid.
	Unread []Passage `json:"unread,omitempty"`
}

// A Score is a mark, a comment or both, for the bid whose id is Supplier. A comment alone may have no criterion or evaluator.
type Score struct {
	Supplier  string         `json:"supplier"`
	Criterion string         `json:"criterion,omitempty"`
	Evaluator string         `json:"evaluator,omitempty"`
	Mark      *money.Decimal `json:"mark,omitempty"`
	Comment   string         `json:"comment,omitempty"`
	At        Place          `json:"at"`
}

// Priced are the terms that make up a price, which two envelopes keep apart from the marks.
var Priced = []string{Price, Freight, DiscountPercent, AnnualCost}
