package memo

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// An Analysis is a model's part in a memo. The zero value means that no model was asked.
type Analysis struct {
	Model string
	// Blocks hold the statements that it chose, and have headings from level 3 down. They are nil where no answer passed.
	Blocks []prose.Block
}

// Authorship says who wrote the memo.
func Authorship(a Analysis) string {
	model := prose.Clip(a.Model, MaxSource)
	switch {
	case a.Blocks != nil:
		return "The model " + model + " chose and ordered the statements of the analysis. bidproof wrote every word from the comparison; the model decided nothing."
	case a.Model != "":
		return "No model wrote this memo. The model " + model + " was asked, but its explanation was rejected, so bidproof wrote the memo from a template. The reasons are in evidence.json."
	}
	return "No model wrote this memo: bidproof wrote it from a template."
}

// Flags returns the comparison's flags, with explanation_rejected where a model was asked in vain.
func Flags(c *award.Comparison, rejected bool) []award.Finding {
	if !rejected {
		return c.Flags
	}
	return append(slices.Clip(c.Flags), award.Finding{
		Code: award.ExplanationRejected, Suppliers: []string{}, Message: "None of the model's answers passed the gates.",
	})
}

// Anchor is the id of the element of report.html that shows a bid's working. With no supplier it is
// that of the lot's requirements, and with no lot either, that of the case's.
func Anchor(supplier, lot string) string {
	if supplier == "" && lot == "" {
		return "requirements"
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", supplier, lot))
	return fmt.Sprintf("bid-%x", sum[:8])
}
