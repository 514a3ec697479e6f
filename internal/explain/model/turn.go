package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// The bounds on one turn. Retries of a request are not counted.
const (
	maxAnswers  = 3
	maxRequests = 7
	// maxKept is the most bytes of a rejected answer that the evidence holds.
	maxKept = 12_000
)

const (
	evidenceTool = "procurement_evidence"
	submitTool   = "submit_recommendation"
)

var tools = []struct {
	name, description string
	schema            json.RawMessage
}{
	{evidenceTool, "Returns the result of the comparison, and the true statements about it, each with its id and its sources.",
		json.RawMessage(`{"type":"object","properties":{}}`)},
	{submitTool, "Submits the choice of supplier and of statements. It is checked, and sent back with the reasons if it breaks a rule.",
		json.RawMessage(`{"type":"object","properties":{
			"recommended_supplier":{"type":["string","null"],"description":"The evidence's recommended_supplier."},
			"awards":{"type":"object","additionalProperties":{"type":["string","null"]},"description":"The evidence's awards, where it has them."},
			"statements":{"type":"array","items":{"type":"string"},"description":"The ids of the chosen statements, the most important first."},
			"sources":{"type":"array","items":{"type":"string"},"description":"Every id in the sources of the chosen statements."}},
			"required":["recommended_supplier","statements","sources"]}`)},
}

// Explain runs the model turn. A model that gives no acceptable answer is a result, with no Accepted.
// An error means that the endpoint refused a request or stayed unreachable; the Turn then
// holds what had happened so far, and whatever the endpoint said. The error quotes none of that.
func (m *Model) Explain(ctx context.Context, c *award.Comparison) (evidence.Turn, []evidence.Check, error) {
	retries := &retrier{unit: m.backoff, throttledSince: &m.throttledSince}
	t := turn{comparison: c, chat: m.start(retries), Turn: evidence.Turn{Model: m.spec}}
	if err := t.run(ctx); err != nil {
		if failed, ok := errors.AsType[*failure](err); ok {
			t.Failure = prose.Clip(failed.said, 1000)
			err = fmt.Errorf("%w. The details are in evidence.json, under explanation.failure", err)
		}
		return t.Turn, nil, fmt.Errorf("model %s: %w", m.spec, err)
	}
	return t.Turn, explanation.Checks(c, t.Turn), nil
}

type turn struct {
	evidence.Turn
	comparison *award.Comparison
	chat       chat
	// ended is set once asking again cannot help.
	ended bool
}

func (t *turn) over() bool { return t.ended || t.Accepted != nil || len(t.Rejected) >= maxAnswers }

func (t *turn) run(ctx context.Context) error {
	text, results := "Explain the result of this case.", []result(nil)
	for range maxRequests {
		reply, err := t.chat.send(ctx, text, results)
		if err != nil {
			return err
		}
		t.InputTokens, t.OutputTokens = t.InputTokens+max(reply.inputTokens, 0), t.OutputTokens+max(reply.outputTokens, 0)
		if text, results = t.respond(reply); t.over() {
			return nil
		}
	}
	t.refuse("", fmt.Sprintf("The model gave no acceptable answer in %d requests.", maxRequests))
	return nil
}

// respond returns the user's next turn.
func (t *turn) respond(r reply) (string, []result) {
	for _, c := range r.calls {
		if r.stop == finished && (c.name == "" || !json.Valid(c.arguments)) {
			r.stop = malformed
		}
	}
	switch {
	case r.stop == refused:
		t.ended = true
		return t.refuse(r.text, "The endpoint ended the turn: "+prose.Clip(r.reason, 80)+"."), nil
	case r.stop == truncated:
		t.chat.retract()
		return t.refuse(r.text, "The reply was cut off. Call "+submitTool+" with ids alone."), nil
	case r.stop == malformed:
		t.chat.retract()
		return t.refuse(r.text, "The reply was malformed. Call the tools with valid JSON arguments."), nil
	case len(r.calls) == 0:
		if strings.TrimSpace(r.text) == "" {
			t.chat.retract()
		}
		return t.refuse(r.text, "Prose outside a tool is not an answer. Call "+evidenceTool+", and then "+submitTool+"."), nil
	}
	var results []result
	// Evidence that was asked for in this same reply has not been read yet.
	read := t.EvidenceCalls > 0
	for _, c := range r.calls {
		text := "There is no such tool. Use " + evidenceTool + " and " + submitTool + "."
		switch {
		case t.over():
			return "", nil
		case c.name == submitTool:
			text = t.submit(c.arguments, read)
		case c.name == evidenceTool && t.EvidenceCalls > 0:
			t.EvidenceCalls, text = t.EvidenceCalls+1, "The evidence is as you were given it. Call "+submitTool+"."
		case c.name == evidenceTool:
			t.EvidenceCalls, text = 1, explanation.EvidenceJSON(t.comparison)
		}
		results = append(results, result{c.id, text})
	}
	return "", results
}

func (t *turn) submit(arguments []byte, read bool) string {
	var answer evidence.Answer
	if err := strictjson.Decode(arguments, &answer); err != nil {
		return t.refuse(string(arguments), "The arguments do not fit the tool's schema: "+prose.Clip(err.Error(), 200)+".")
	}
	if !read {
		return t.reject(answer, evidence.Rejection{Rule: explanation.RuleTurn, Remedy: "Call " + evidenceTool + " and read its result before you answer."})
	}
	if !t.Grounded() {
		t.ended = true
		return t.reject(answer, evidence.Rejection{Rule: explanation.RuleTurn, Remedy: "The endpoint reported no token usage, so nothing shows that a model ran. Use an endpoint that reports usage."})
	}
	if reasons := explanation.Gate(t.comparison, answer); reasons != nil {
		return t.reject(answer, reasons...)
	}
	t.Accepted = &answer
	return "Accepted."
}

// refuse counts a reply that holds no answer as a rejected one.
func (t *turn) refuse(text, remedy string) string {
	return t.reject(evidence.Answer{Text: text}, evidence.Rejection{Rule: explanation.RuleTurn, Remedy: remedy})
}

// reject keeps the answer, cut to a bounded size, and returns what the model is told.
func (t *turn) reject(answer evidence.Answer, reasons ...evidence.Rejection) string {
	if whole, _ := json.Marshal(answer); len(whole) > 2*maxKept {
		answer = evidence.Answer{Text: strings.ToValidUTF8(string(whole[:maxKept]), "")}
	}
	t.Rejected = append(t.Rejected, evidence.Rejected{Answer: answer, Reasons: reasons})
	lines := []string{"Rejected. Mend each point, and call " + submitTool + " again with the whole answer."}
	for _, reason := range reasons {
		lines = append(lines, "- "+reason.String())
	}
	return strings.Join(lines, "\n")
}
