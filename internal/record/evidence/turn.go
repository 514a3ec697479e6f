package evidence

import "fmt"

// A Rule names what an answer broke.
type Rule string

// An Author says whether a memo has an analysis that a model chose.
type Author string

// The authors.
const (
	ByModel    Author = "model"
	ByTemplate Author = "template"
)

// An Answer is what a model submits. Statements and Sources hold ids.
type Answer struct {
	RecommendedSupplier *string            `json:"recommended_supplier"`
	Awards              map[string]*string `json:"awards,omitempty"`
	Statements          []string           `json:"statements,omitempty"`
	Sources             []string           `json:"sources,omitempty"`
	// Text is a model's own words. No answer that holds any is accepted, but a stored run may have one that was.
	Text string `json:"analysis_markdown,omitempty"`
}

// A Rejection is one rule that an answer broke.
type Rejection struct {
	Rule Rule `json:"rule"`
	// Given is the part of the answer that is at fault.
	Given  string `json:"sentence,omitempty"`
	Remedy string `json:"remedy"`
}

// String gives a rejection as one line, for the model and for people.
func (r Rejection) String() string {
	if r.Given == "" {
		return fmt.Sprintf("[%s] %s", r.Rule, r.Remedy)
	}
	return fmt.Sprintf("[%s] %q: %s", r.Rule, r.Given, r.Remedy)
}

// A Rejected answer is kept only in the evidence.
type Rejected struct {
	Answer  Answer      `json:"answer"`
	Reasons []Rejection `json:"reasons"`
}

// A Turn is the outcome of the model turn. The zero value means that no model was asked.
type Turn struct {
	Model string `json:"model,omitempty"`
	// Accepted is nil where the template writes the memo.
	Accepted      *Answer    `json:"accepted,omitempty"`
	Rejected      []Rejected `json:"rejected,omitempty"`
	EvidenceCalls int        `json:"evidence_calls,omitempty"`
	InputTokens   int        `json:"input_tokens,omitempty"`
	OutputTokens  int        `json:"output_tokens,omitempty"`
	// Failure is what the endpoint said, where that ended the run.
	Failure string `json:"failure,omitempty"`
}

// By returns the memo's Author.
func (e Turn) By() Author {
	if e.Accepted != nil {
		return ByModel
	}
	return ByTemplate
}

// Grounded reports whether the model has read the evidence, at an endpoint that counted its tokens.
func (e Turn) Grounded() bool {
	return e.EvidenceCalls > 0 && e.InputTokens > 0 && e.OutputTokens > 0
}

// InVain reports whether a model was asked, and no answer passed.
func (e Turn) InVain() bool { return e.Model != "" && e.Accepted == nil }
