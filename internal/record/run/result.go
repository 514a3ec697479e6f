package run

import (
	"cmp"
	"slices"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// The formats of a result line and of a stored summary.
const (
	resultSchema  = "bidproof/result/1"
	SummarySchema = "bidproof/summary/1"
)

// A Result is one line of `bidproof run --json`.
type Result struct {
	Schema string `json:"schema"`
	CaseID string `json:"case_id"`
	RunID  ID     `json:"run_id"`
	// Dir is where the run's files are. It is not stored, since a store can move.
	Dir string `json:"dir,omitempty"`
	// Replaces are the runs that this one has just replaced. Namesake is a run that was kept beside it,
	// although it may be of the same purchase. Neither is stored.
	Replaces    []ID               `json:"replaces,omitempty"`
	Namesake    ID                 `json:"namesake,omitempty"`
	Status      award.Status       `json:"status"`
	Envelopes   *award.Envelopes   `json:"envelopes,omitempty"`
	Winner      *string            `json:"recommended_supplier"`
	Leader      *string            `json:"leader"`
	Questions   []award.Question   `json:"questions"`
	Currency    *money.Currency    `json:"currency"`
	Total       *money.Decimal     `json:"total"`
	Suppliers   []award.Standing   `json:"suppliers"`
	Lots        []LotResult        `json:"lots"`
	Allocation  *award.Allocation  `json:"allocation,omitempty"`
	Scenarios   []award.Scenario   `json:"scenarios,omitempty"`
	Review      []award.Finding    `json:"review"`
	Answered    []award.Answered   `json:"answered,omitempty"`
	Flags       []award.Finding    `json:"flags"`
	Screens     *award.Screens     `json:"screens"`
	Sensitivity *award.Sensitivity `json:"sensitivity"`
	Explanation *Authorship        `json:"explanation"`
	Error       *Error             `json:"error"`
}

// A LotResult is one lot's part of a Result.
type LotResult struct {
	ID          string             `json:"id"`
	Status      award.Status       `json:"status"`
	Winner      *string            `json:"recommended_supplier"`
	Leader      *string            `json:"leader"`
	Questions   []award.Question   `json:"questions"`
	Suppliers   []award.Standing   `json:"suppliers"`
	Review      []award.Finding    `json:"review"`
	Flags       []award.Finding    `json:"flags"`
	Screens     *award.Screens     `json:"screens"`
	Sensitivity *award.Sensitivity `json:"sensitivity"`
}

// Authorship says who wrote the memo.
type Authorship struct {
	By evidence.Author `json:"by"`
}

// A Summary is a Result with what dashboards total. It is stored as one line.
type Summary struct {
	Result
	Origin
	Identity
	Description  string         `json:"description,omitempty"`
	Finished     time.Time      `json:"finished"`
	Budget       *money.Decimal `json:"budget,omitempty"`
	Estimate     *money.Decimal `json:"estimate,omitempty"`
	BidDate      offer.When     `json:"bid_date,omitempty"`
	ChecksPassed int            `json:"checks_passed"`
	ModelTokens  int            `json:"model_tokens"`
}

// Published reports whether the run has a report, whatever its outcome.
func (r *Result) Published() bool { return r.Error == nil }

// Sealed reports whether this is the first run of two envelopes, which has read no price.
func (r *Result) Sealed() bool { return r.Envelopes != nil && r.Envelopes.Opens == "" }

// Line returns the summary's result, as `--json` prints it.
func (s *Summary) Line() Result {
	r := s.Result
	r.Schema = resultSchema
	// A summary that was stored without leaders and questions gets what its winners imply.
	r.Leader, r.Questions, r.Lots = cmp.Or(r.Leader, r.Winner), append([]award.Question{}, r.Questions...), slices.Clone(r.Lots)
	for i, l := range r.Lots {
		r.Lots[i].Leader, r.Lots[i].Questions = cmp.Or(l.Leader, l.Winner), append([]award.Question{}, l.Questions...)
	}
	return r
}
