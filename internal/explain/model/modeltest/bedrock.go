package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/record/strictjson"
)

// These types are decoded strictly, so a sampling field, a forced tool choice or "strict" is refused.
type (
	converseRequest struct {
		System          []block   `json:"system"`
		Messages        []message `json:"messages"`
		InferenceConfig struct {
			MaxTokens int `json:"maxTokens"`
		} `json:"inferenceConfig"`
		ToolConfig struct {
			Tools []struct {
				ToolSpec struct {
					Name        string `json:"name"`
					Description string `json:"description"`
					InputSchema struct {
						JSON json.RawMessage `json:"json"`
					} `json:"inputSchema"`
				} `json:"toolSpec"`
			} `json:"tools"`
		} `json:"toolConfig"`
	}
	message struct {
		Role    string  `json:"role"`
		Content []block `json:"content"`
	}
	block struct {
		Text       *string    `json:"text,omitempty"`
		Reasoning  *reasoning `json:"reasoningContent,omitempty"`
		ToolUse    *toolUse   `json:"toolUse,omitempty"`
		ToolResult *struct {
			ToolUseID string  `json:"toolUseId"`
			Content   []block `json:"content"`
		} `json:"toolResult,omitempty"`
	}
	reasoning struct {
		ReasoningText struct {
			Text      string `json:"text"`
			Signature string `json:"signature"`
		} `json:"reasoningText"`
	}
	toolUse struct {
		ToolUseID string          `json:"toolUseId"`
		Name      string          `json:"name"`
		Input     json.RawMessage `json:"input"`
	}
)

func thought(reply int) *reasoning {
	var r reasoning
	r.ReasoningText.Text, r.ReasoningText.Signature = "Thinking.", fmt.Sprint("signature-", reply)
	return &r
}

// Bedrock serves POST /model/{id}/converse. It wants a SigV4 header, which Signed verifies.
// Each reply opens with a signed reasoning block, which must come back unchanged with its tool calls.
func Bedrock(script Script) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /model/{id}/converse", func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "AWS4-HMAC-SHA256 ") {
			BedrockError(w, http.StatusForbidden, "AccessDeniedException", "the request is not signed")
			return
		}
		conversation, err := readConverse(r.Body)
		if err != nil {
			BedrockError(w, http.StatusBadRequest, "ValidationException", err.Error())
			return
		}
		reply, stop := script.reply(conversation), "end_turn"
		content := []block{{Reasoning: thought(conversation.Replies)}, {Text: &reply.Text}}
		for i, call := range reply.Calls {
			stop = "tool_use"
			content = append(content, block{ToolUse: &toolUse{fmt.Sprintf("tooluse_%d_%d", conversation.Replies, i), call.Name, json.RawMessage(call.Arguments)}})
		}
		encoded, err := json.Marshal(message{"assistant", content})
		if err != nil {
			encoded, stop = []byte(`{"role":"assistant","content":[]}`), "malformed_tool_use"
		}
		in, out := reply.usage()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"output":{"message":%s},"stopReason":%q,"usage":{"inputTokens":%d,"outputTokens":%d,"totalTokens":%d},"metrics":{"latencyMs":1}}`,
			encoded, cmp.Or(reply.Stop, stop), in, out, in+out)
	})
	return mux
}

func (r Reply) usage() (in, out int) {
	if r.NoUsage {
		return 0, 0
	}
	return InputTokens, OutputTokens
}

// BedrockError answers as Bedrock does when it refuses a request.
func BedrockError(w http.ResponseWriter, status int, exception, text string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Amzn-ErrorType", exception)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"message": text})
}

func decode(body io.Reader, request any) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return strictjson.Decode(data, request)
}

func readConverse(body io.Reader) (c Conversation, err error) {
	var request converseRequest
	if err := decode(body, &request); err != nil {
		return c, err
	}
	if request.InferenceConfig.MaxTokens <= 0 || len(request.ToolConfig.Tools) == 0 || len(request.Messages)%2 == 0 {
		return c, errors.New("a request needs maxTokens and toolConfig, and must end with the user's turn")
	}
	var pending []string
	for i, m := range request.Messages {
		if m.Role != []string{"user", "assistant"}[i%2] || len(m.Content) == 0 {
			return c, fmt.Errorf("messages.%d: roles must alternate, and content must not be empty", i)
		}
		if pending, err = c.readBlocks(m, pending); err != nil {
			return c, fmt.Errorf("messages.%d: %w", i, err)
		}
		c.Replies += i % 2
	}
	return c, nil
}

// readBlocks returns the ids of the tool calls that still await a result.
func (c *Conversation) readBlocks(m message, pending []string) ([]string, error) {
	for _, b := range m.Content {
		switch {
		case b.Text != nil && strings.TrimSpace(*b.Text) == "":
			return nil, errors.New("a text block is blank")
		case b.Text != nil && m.Role == "user":
			c.tell(*b.Text)
		case b.ToolUse != nil:
			if first := m.Content[0].Reasoning; first == nil || *first != *thought(c.Replies) {
				return nil, errors.New("the reasoning block was dropped or changed")
			}
			pending = append(pending, b.ToolUse.ToolUseID)
		case b.ToolResult != nil:
			at := slices.Index(pending, b.ToolResult.ToolUseID)
			if at < 0 || len(b.ToolResult.Content) == 0 || b.ToolResult.Content[0].Text == nil {
				return nil, errors.New("a toolResult is empty, or answers no toolUse")
			}
			pending = slices.Delete(pending, at, at+1)
			c.tell(*b.ToolResult.Content[0].Text)
		}
	}
	if m.Role == "user" && len(pending) > 0 {
		return nil, errors.New("a toolUse has no toolResult")
	}
	return pending, nil
}
