package run

import (
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/evidence"
)

// EvidenceSchema names the format of evidence.json.
const EvidenceSchema = "bidproof/evidence/1"

// A Claim is what the worker says of one case. Nothing in it is trusted before the gates.
// Where Evidence.Error is set the rest may be missing.
type Claim struct {
	Evidence   Evidence          `json:"evidence"`
	Facts      *award.Facts      `json:"facts,omitempty"`
	Comparison *award.Comparison `json:"comparison,omitempty"`
}

// Contract returns the id that the case's tabulation gives its contract, if there is one.
func (c *Claim) Contract() string {
	for _, file := range c.Facts.Readings {
		if len(file.Tabulations) == 1 {
			return file.Tabulations[0].CaseID
		}
	}
	return ""
}

// Evidence is the record of how a run was made.
type Evidence struct {
	Schema  string `json:"schema"`
	RunID   ID     `json:"run_id"`
	CaseID  string `json:"case_id"`
	Attempt int    `json:"attempt"`
	Program string `json:"program"`

	Checks        []evidence.Check         `json:"checks"`
	NotApplicable []evidence.NotApplicable `json:"not_applicable,omitempty"`
	Sandbox       evidence.Sandbox         `json:"sandbox,omitzero"`
	Processes     []evidence.Process       `json:"processes,omitempty"`
	Calls         []evidence.Call          `json:"calls,omitempty"`
	// EarlierCalls are those that the supplier API logged for earlier attempts at this run.
	EarlierCalls []evidence.Call `json:"earlier_calls,omitempty"`
	Explanation  evidence.Turn   `json:"explanation,omitzero"`
	Error        *Error          `json:"error,omitempty"`
}

// A Verdict is what the correlate and gates stages found. Each adds to it.
type Verdict struct {
	Checks        []evidence.Check         `json:"checks,omitempty"`
	NotApplicable []evidence.NotApplicable `json:"not_applicable,omitempty"`
	EarlierCalls  []evidence.Call          `json:"earlier_calls,omitempty"`
	// Error stops the run from being published. It may be the worker's own.
	Error *Error `json:"error,omitempty"`
	// Withheld is set where the claim holds a secret, and so must not be kept even as evidence.
	Withheld bool `json:"withheld,omitempty"`
	// Finished is when the gates ended. Publish reads no clock, so that a retry writes the same bytes.
	Finished time.Time `json:"finished,omitzero"`
}

// FactsSchema names the format of facts.json.
const FactsSchema = "bidproof/facts/1"

// Facts is facts.json: what the readers found, from which anyone can recompute the comparison.
type Facts struct {
	Schema string `json:"schema"`
	award.Facts
}
