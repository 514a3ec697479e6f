// Package modeltest serves a scripted model in the wire formats of Bedrock Converse and of OpenAI's
// Chat Completions. Each server refuses a request that the real service is documented to refuse.
package modeltest

import (
	"encoding/json"

	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/record/evidence"
)

// A Script is a model. It may be called from several goroutines. Nil means Truthful.
type Script func(Conversation) Reply

// A Conversation is what a request holds.
type Conversation struct {
	// Replies counts the model's earlier replies.
	Replies int
	// Evidence is nil until the evidence tool has answered.
	Evidence *explanation.Evidence
	// Told lists the user's texts and the tools' results, in order.
	Told []string
}

// A Reply is what the model says next.
type Reply struct {
	Text  string
	Calls []Call
	// Stop is the stop reason in the wire format's own words. Empty means the usual one.
	Stop    string
	NoUsage bool
}

// A Call is one use of a tool. Arguments is JSON text.
type Call struct{ Name, Arguments string }

// ReadEvidence calls the evidence tool.
func ReadEvidence() Reply { return Reply{Calls: []Call{{"procurement_evidence", "{}"}}} }

// Submit submits an answer.
func Submit(a evidence.Answer) Reply {
	arguments, _ := json.Marshal(a) // strings always encode
	return Reply{Calls: []Call{{"submit_recommendation", string(arguments)}}}
}

// Truthful reads the evidence, and then submits its Answer.
func Truthful(c Conversation) Reply {
	if c.Evidence == nil {
		return ReadEvidence()
	}
	return Submit(Answer(c.Evidence))
}

// Untruthful is Truthful with a statement of its own added to every answer, so that none is accepted.
func Untruthful(c Conversation) Reply {
	if c.Evidence == nil {
		return ReadEvidence()
	}
	answer := Answer(c.Evidence)
	answer.Statements = append(answer.Statements, "The buyer saves 99,999.")
	return Submit(answer)
}

// Answer explains any case from its evidence alone.
func Answer(e *explanation.Evidence) evidence.Answer { return e.Answer(explanation.MaxOptional) }

func (c *Conversation) tell(text string) {
	var given explanation.Evidence
	if c.Told = append(c.Told, text); json.Unmarshal([]byte(text), &given) == nil {
		c.Evidence = &given
	}
}

func (s Script) reply(c Conversation) Reply {
	if s == nil {
		return Truthful(c)
	}
	return s(c)
}

// The token counts of each reply.
const (
	InputTokens  = 900
	OutputTokens = 100
)
