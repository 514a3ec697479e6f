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
func Checks(c *award.Comparison, e Record) []evidence.Check {
	var unread, ungated error
	usage := fmt.Sprintf("%s of the evidence tool, %s in and %s out", figure.Count(e.EvidenceCalls, "call"), figure.Count(e.InputTokens, "token"), figure.Count(e.OutputTokens, "token"))
	read := "nothing that the model wrote is published (" + usage + ")"
	gated := figure.Count(len(e.Rejected), "answer") + " rejected and none accepted; the template wrote the memo"
	if e.Accepted != nil {
		read = "the model read the evidence before it answered (" + usage + ")"
		gated = "the published explanation passes the gates, after " + figure.Count(len(e.Rejected), "rejected answer")
		if !e.Grounded() {
			unread = errors.New("an explanation was accepted with " + usage)
		}
		if rejections := Gate(c, *e.Accepted); rejections != nil {
			ungated = fmt.Errorf("the accepted explanation does not pass the gates: %s", rejections[0])
		}
	}
	second := evidence.Judge(evidence.ModelGated, errors.Join(ungated, controls(c, (*sheet).gate)), gated)
	if second.Passed {
		second.Control = "the gates passed a plain true answer, and rejected it with a wrong choice, with the choice made only in prose, and with no citation"
	}
	return []evidence.Check{evidence.Judge(evidence.ModelUsedEvidence, unread, read), second}
}

// controls shows on this very comparison that gate tells a good answer from three bad ones.
func controls(c *award.Comparison, gate func(*sheet, Answer) []Rejection) error {
	if len(c.Suppliers) == 0 || c.Suppliers[0].Source == "" {
		c = &award.Comparison{Outcome: award.Outcome{Status: award.NoAward, Suppliers: []award.Bid{{Standing: award.Standing{ID: "control"}, Source: "control.json"}}}}
	}
	s := newSheet(c)
	key := s.suppliers.keys[c.Suppliers[0].ID]
	wrong := new(s.suppliers.keys[c.Suppliers[len(c.Suppliers)-1].ID])
	if c.Winner != nil && len(c.Suppliers) == 1 {
		wrong = new(key + "-not")
	}
	good := Answer{RecommendedSupplier: c.Winner, Awards: map[string]*string{}}
	for _, lot := range s.shown {
		good.Awards[s.lots.keys[lot.ID]] = lot.Winner
	}
	uncited := "{{" + key + ".name}} made an offer."
	good.Analysis = uncited + " See {{" + key + ".source}}."
	if rejections := gate(s, good); rejections != nil {
		return fmt.Errorf("the gates rejected the true control: %s", rejections[0])
	}
	for _, control := range []struct {
		name   string
		answer Answer
		rules  []Rule
	}{
		{"a wrong choice", Answer{RecommendedSupplier: wrong, Awards: good.Awards, Analysis: good.Analysis}, []Rule{RuleChoice}},
		{"a choice made only in prose", Answer{RecommendedSupplier: nil, Awards: nil, Analysis: good.Analysis + " We recommend {{" + key + ".name}}."}, []Rule{RuleChoice, RuleVerdict}},
		{"a missing citation", Answer{RecommendedSupplier: good.RecommendedSupplier, Awards: good.Awards, Analysis: uncited}, []Rule{RuleCitation}},
	} {
		if !slices.ContainsFunc(gate(s, control.answer), func(r Rejection) bool { return slices.Contains(control.rules, r.Rule) }) {
			return errors.New("the gates passed " + control.name)
		}
	}
	return nil
}
