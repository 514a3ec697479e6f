package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/explain/explanation"
)

// The Chat Completions wire format, as far as the turn uses it.
type (
	completionRequest struct {
		Model string `json:"model"`
		// Messages holds the assistant's as they came, with any reasoning that the server wants back.
		Messages            []json.RawMessage `json:"messages"`
		Tools               []functionTool    `json:"tools"`
		MaxCompletionTokens int               `json:"max_completion_tokens,omitempty"`
		MaxTokens           int               `json:"max_tokens,omitempty"`
	}
	functionTool struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	}
	textMessage struct {
		Role       string `json:"role"`
		Content    string `json:"content"`
		ToolCallID string `json:"tool_call_id,omitempty"`
	}
	completion struct {
		Choices []struct {
			Message      json.RawMessage `json:"message"`
			FinishReason string          `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			PromptTokens     int `json:"prompt_tokens"`
			CompletionTokens int `json:"completion_tokens"`
		} `json:"usage"`
	}
	assistantMessage struct {
		Content   lenient `json:"content"`
		Refusal   string  `json:"refusal"`
		ToolCalls []struct {
			ID       string `json:"id"`
			Function struct {
				Name      string  `json:"name"`
				Arguments lenient `json:"arguments"`
			} `json:"function"`
		} `json:"tool_calls"`
	}
)

// lenient is a string, or the JSON text of whatever a server sent in a string's place.
type lenient string

func (l *lenient) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) != nil {
		*l = lenient(data)
	}
	return nil
}

// openAIStops leaves out "stop" and "tool_calls", which servers use loosely: the calls themselves decide.
var openAIStops = map[string]stop{"length": truncated, "content_filter": refused}

func newOpenAI(_ context.Context, config Config, name string) (func(*retrier) chat, error) {
	if config.URL == "" && config.APIKey == "" {
		return nil, errors.New("an openai model needs an API key, or the URL of an endpoint that needs none")
	}
	endpoint, err := url.JoinPath(cmp.Or(config.URL, "https://api.openai.com/v1"), "chat/completions")
	var offered []functionTool
	for _, tool := range tools {
		offered = append(offered, functionTool{"function", function{tool.name, tool.description, tool.schema}})
	}
	return func(retries *retrier) chat {
		c := &completions{config, endpoint, retries, completionRequest{Model: name, Tools: offered, MaxCompletionTokens: maxTokens}}
		c.add(textMessage{Role: "system", Content: explanation.Prompt})
		return c
	}, err
}

type completions struct {
	config   Config
	endpoint string
	retries  *retrier
	request  completionRequest
}

func (c *completions) add(message textMessage) {
	encoded, _ := json.Marshal(message) // strings always encode
	c.request.Messages = append(c.request.Messages, encoded)
}

func (c *completions) retract() {
	c.request.Messages = c.request.Messages[:len(c.request.Messages)-1]
	c.add(textMessage{Role: "assistant", Content: placeholder})
}

func (c *completions) send(ctx context.Context, text string, results []result) (reply, error) {
	for _, r := range results {
		c.add(textMessage{"tool", r.text, r.id})
	}
	if text != "" {
		c.add(textMessage{Role: "user", Content: text})
	}
	var answer *completion
	if err := c.retries.do(ctx, func() (failed *failure) {
		answer, failed = c.post(ctx)
		return failed
	}); err != nil {
		return reply{}, err
	}
	choice := answer.Choices[0]
	c.request.Messages = append(c.request.Messages, choice.Message)
	r := reply{stop: openAIStops[choice.FinishReason], reason: choice.FinishReason, inputTokens: answer.Usage.PromptTokens, outputTokens: answer.Usage.CompletionTokens}
	var message assistantMessage
	if json.Unmarshal(choice.Message, &message) != nil && r.stop == finished {
		r.stop = malformed
	}
	if r.text = string(message.Content); message.Refusal != "" {
		r.text, r.stop, r.reason = message.Refusal, refused, "refusal"
	}
	for _, tool := range message.ToolCalls {
		r.calls = append(r.calls, call{tool.ID, tool.Function.Name, []byte(cmp.Or(tool.Function.Arguments, "{}"))})
	}
	return r, nil
}

func (c *completions) post(ctx context.Context) (*completion, *failure) {
	body, err := json.Marshal(c.request)
	if err != nil {
		return nil, unanswered(err, lasting)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, unanswered(err, lasting)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.APIKey)
	}
	response, err := c.config.HTTPClient.Do(request)
	if err != nil {
		return nil, unanswered(err, outage)
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return nil, unanswered(err, outage)
	}
	var answer completion
	if response.StatusCode == http.StatusOK && json.Unmarshal(body, &answer) == nil && len(answer.Choices) > 0 {
		return &answer, nil
	}
	return nil, c.explain(response, string(body))
}

func (c *completions) explain(response *http.Response, body string) *failure {
	if c.config.APIKey != "" {
		body = strings.ReplaceAll(body, c.config.APIKey, "(the key)")
	}
	status := response.StatusCode
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	f := answered(status, body, lasting)
	f.wait = time.Duration(seconds) * time.Second
	switch {
	case status == http.StatusTooManyRequests && !strings.Contains(body, "insufficient_quota") && !strings.Contains(body, dailyQuota):
		f.kind = throttle
	case status == http.StatusOK || status == http.StatusRequestTimeout || status >= 500:
		f.kind = outage
	// OpenAI's reasoning models refuse max_tokens, and some other servers know only that name.
	case status/100 == 4 && c.request.MaxTokens == 0 && strings.Contains(body, "max_completion_tokens"):
		c.request.MaxTokens, c.request.MaxCompletionTokens, f.kind = maxTokens, 0, outage
	}
	return f
}
