// Package explanation lets a model summarise a comparison without writing a word of it.
//
// The model is told Prompt, and then the statements that are on offer (evidence.go). It answers with their ids.
// Gate checks the answer (gate.go), Checks records that it did (checks.go), and Analysis sets out what was chosen.
package explanation

import _ "embed"

// Prompt is the system prompt. It teaches the rules that Gate applies, and holds nothing from a case.
//
//go:embed prompt.md
var Prompt string
