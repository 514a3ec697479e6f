package evidence

import "fmt"

// A Rule names what an answer broke.
type Rule string

// An Author is who wrote a memo's analysis.
type Author string

// The authors.
const (
	ByModel    Author = "model"
	ByTemplate Author = "template"
)

// An Answer is what a model submits. Its figures are still references, such as {{harbor.price}}.
type Answer struct {
	RecommendedSupplier *string            `json:"recommended_supplier"`
	Awards              map[string]*string `json:"awards,omitempty"`
	Analysis            string             `json:"analysis_markdown"`
}

// A Rejection is one rule that an answer broke.
type Rejection struct {
	Rule     Rule   `json:"rule"`
	Sentence string `json:"sentence,omitempty"`
	Remedy   string `json:"remedy"`
}

// String gives a rejection as one line, for the model and for people.
func (r Rejection) String() string {
	if r.Sentence == "" {
		return fmt.Sprintf("[%s] %s", r.Rule, r.Remedy)
	}
	return fmt.Sprintf("[%s] %q: %s", r.Rule, r.Sentence, r.Remedy)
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
}

// By says who wrote the published analysis.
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
