package offer

import (
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A File is all that one reader process found in one file.
// Exactly one of Offer, Tabulations, ScoreSheet and Failure is set.
type File struct {
	// Source is the file's name as the case gives it. The controller sets it, not the reader.
	Source string `json:"source"`
	// SHA256 is the file's digest, which the controller sets too.
	SHA256 string `json:"sha256,omitempty"`
	Format string `json:"format,omitempty"`
	// Reading and Proof are nil for a format that says what each field means.
	Reading *reading.Reading `json:"reading,omitempty"`
	Proof   *reading.Proof   `json:"proof,omitempty"`

	Offer       *Offer       `json:"offer,omitempty"`
	Tabulations []Tabulation `json:"tabulations,omitempty"`
	ScoreSheet  *ScoreSheet  `json:"score_sheet,omitempty"`
	// Contracts is how many a tabulation holds, of which a run's facts keep one. The controller sets it.
	Contracts int `json:"contracts,omitempty"`
	// Failure names the file, the place, the cause and the remedy.
	Failure string `json:"failure,omitempty"`
}

// A Tabulation is every bid for one contract.
type Tabulation struct {
	// CaseID is empty where the file holds one contract and does not name it in a case column.
	CaseID      string         `json:"case_id,omitempty"`
	Description string         `json:"description,omitempty"`
	Currency    money.Currency `json:"currency,omitempty"`
	Estimate    *Figure        `json:"estimate,omitempty"`
	// Date is the day on which the bids were due or opened, where the file says so.
	Date   When    `json:"date,omitempty"`
	Offers []Offer `json:"offers,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`
	// Unread holds the passages that are about no one bid. They count as the leader's.
	Unread []Passage `json:"unread,omitempty"`
	// PerLot is set where each bid was made for one lot, so that no award of the whole is meant.
	PerLot bool `json:"per_lot,omitempty"`
	// Failure is set where this contract cannot be read although the file's others can.
	Failure string `json:"failure,omitempty"`
}
