// Package explanation lets a model explain a comparison without misstating it.
//
// The model is told prompt.md and a sheet of evidence, which offers a reference for every figure (evidence.go, reference.go).
// Gate reads the answer in three steps. It masks each reference and each quotation from the case (passage.go, lexicon.go),
// follows sections, lists and tables (outline.go, table.go), and settles whom each clause is about (clause.go, mention.go).
// It then applies the rules, one to a file:
//
//	gate.go         the choice is the comparison's, and each bid that is named is cited
//	words.go        no figure, link or source of the model's own
//	attribution.go  a figure or a file stands with its own supplier and lot
//	label.go        a figure is called what it is
//	verdicts.go     each verdict (claims.go) is the comparison's answer (questions.go)
//	plain.go        nothing is said of a losing bid, and no one is named, in words that the other rules do not know
//
// Record.Analysis fills in the references of an answer that has passed.
package explanation

import "github.com/bidproof/bidproof/internal/record/evidence"

// The records of a turn.
type (
	Answer    = evidence.Answer
	Rejection = evidence.Rejection
	Rejected  = evidence.Rejected
	Record    = evidence.Turn
	Rule      = evidence.Rule
)
