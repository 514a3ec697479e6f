package explanation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/evidence"
)

// Checks measures a model turn. Both checks are about what is published, so a turn with no
// accepted answer passes them and says so.
func Checks(c *award.Comparison, e evidence.Turn) []evidence.Check {
	var unread, ungated error
	usage := fmt.Sprintf("%s of the evidence tool, %s in and %s out", figure.Count(e.EvidenceCalls, "call"), figure.Count(e.InputTokens, "token"), figure.Count(e.OutputTokens, "token"))
	read := "nothing that the model chose is published (" + usage + ")"
	gated := figure.Count(len(e.Rejected), "answer") + " rejected and none accepted; the template wrote the memo"
	if e.Accepted != nil {
		read = "the model read the evidence before it answered (" + usage + ")"
		gated = "the published explanation passes the gates, after " + figure.Count(len(e.Rejected), "rejected answer")
		if !e.Grounded() {
			unread = errors.New("an explanation was accepted with " + usage)
		}
		ungated = Breach(Gate(c, *e.Accepted))
	}
	second := evidence.Judge(evidence.ModelGated, errors.Join(ungated, controls(c, sheet.gate)), gated)
	if second.Passed {
		second.Control = "the gates passed a true answer, and rejected it with a wrong choice, a choice made only in prose, an unknown statement, no outcome and a false or missing citation"
	}
	return []evidence.Check{evidence.Judge(evidence.ModelUsedEvidence, unread, read), second}
}

// controls shows on this very comparison that gate tells a good answer from one that breaks each rule.
func controls(c *award.Comparison, gate func(sheet, evidence.Answer) []evidence.Rejection) error {
	s := newSheet(c)
	offered := s.evidence()
	good := offered.Answer(MaxOptional)
	if err := Breach(gate(s, good)); err != nil {
		return fmt.Errorf("the gates rejected the true control: %w", err)
	}
	// No key holds a space. The loser is a real bidder wherever there is one.
	loser, uncited := "no one", []string{"no one"}
	if i := slices.IndexFunc(c.Suppliers, func(b award.Bid) bool { return c.Winner == nil || b.ID != *c.Winner }); i >= 0 {
		loser = s.Suppliers[c.Suppliers[i].ID]
	} else if c.Winner != nil {
		loser = "not " + *c.Winner
	}
	if good.Sources != nil {
		uncited = nil
	}
	for _, control := range []struct {
		name  string
		rule  evidence.Rule
		spoil func(*evidence.Answer)
	}{
		{"a wrong choice", RuleChoice, func(a *evidence.Answer) { a.RecommendedSupplier = &loser }},
		{"a choice made only in prose", RuleForm, func(a *evidence.Answer) { a.RecommendedSupplier, a.Text = nil, "We recommend "+loser+"." }},
		{"an unknown statement", RuleStatement, func(a *evidence.Answer) { a.Statements = append(slices.Clip(a.Statements), "no such") }},
		{"an answer with no outcome", RuleRequired, func(a *evidence.Answer) { a.Statements = a.Statements[1:] }},
		{"a false or missing citation", RuleCitation, func(a *evidence.Answer) { a.Sources = uncited }},
	} {
		bad := good
		control.spoil(&bad)
		if !slices.ContainsFunc(gate(s, bad), func(r evidence.Rejection) bool { return r.Rule == control.rule }) {
			return errors.New("the gates passed " + control.name)
		}
	}
	return nil
}
