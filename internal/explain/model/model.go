// Package model asks a language model to explain a comparison, over Bedrock Converse or an
// OpenAI-compatible endpoint. Package explanation says what the model is told and what it may answer.
package model

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// defaultBedrock is the model of the spec "bedrock".
const defaultBedrock = "us.anthropic.claude-sonnet-5-5"

// The bounds on one request.
const (
	maxTokens      = 8192 // of a reply, its reasoning included
	maxReplyBytes  = 4 << 20
	requestTimeout = 5 * time.Minute
)

// Config says which model to ask, and how to reach it.
type Config struct {
	// Spec is bedrock:ID or openai:NAME.
	Spec string
	// URL is the endpoint's base. It defaults to the provider's own.
	URL string
	// APIKey is sent to an OpenAI-compatible endpoint only.
	APIKey string
	// HTTPClient carries every request to the model. Redirects are never followed.
	HTTPClient *http.Client
	// AWS gives Bedrock's Region and credentials. Nil loads them in the SDK's usual way.
	AWS *aws.Config
	// Backoff is the wait before the first retry, and the unit of every other. Zero means a second.
	Backoff time.Duration
}

// A Model is safe for concurrent use.
type Model struct {
	spec           string
	start          func(*retrier) chat
	backoff        time.Duration
	throttledSince atomic.Pointer[time.Time]
}

// A chat is one conversation in one wire format.
type chat interface {
	// send adds the user's turn, which is either text or the results of the last reply's calls.
	send(ctx context.Context, text string, results []result) (reply, error)
	// retract puts a placeholder for the last reply, which the endpoint would refuse to be sent back.
	retract()
}

const placeholder = "(no usable answer)"

type (
	call struct {
		id, name  string
		arguments []byte
	}
	result struct{ id, text string }
	reply  struct {
		text  string
		calls []call
		stop  stop
		// reason is the endpoint's own word for stop.
		reason                    string
		inputTokens, outputTokens int
	}
)

// A stop is why a reply ended.
type stop int

const (
	finished stop = iota
	truncated
	malformed
	// refused covers all that asking again would not mend: a filter, a guardrail, a full context window.
	refused
)

// New checks the configuration. It contacts no model.
func New(ctx context.Context, config Config) (*Model, error) {
	if config.Spec == "bedrock" {
		config.Spec += ":" + defaultBedrock
	}
	providers := map[string]func(context.Context, Config, string) (func(*retrier) chat, error){"bedrock": newBedrock, "openai": newOpenAI}
	provider, name, _ := strings.Cut(config.Spec, ":")
	if providers[provider] == nil || strings.TrimSpace(name) == "" {
		return nil, fmt.Errorf("%q is not a model; write bedrock:ID or openai:NAME", config.Spec)
	}
	if base, err := url.Parse(config.URL); config.URL != "" && (err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https") {
		return nil, fmt.Errorf("%q is not a model URL; write the base, such as http://127.0.0.1:11434/v1", config.URL)
	}
	if config.Backoff == 0 {
		config.Backoff = time.Second
	}
	config.HTTPClient = bounded(config.HTTPClient)
	start, err := providers[provider](ctx, config, name)
	if err != nil {
		return nil, err
	}
	return &Model{spec: config.Spec, start: start, backoff: config.Backoff}, nil
}

// bounded returns a client like base that follows no redirect, and limits a reply's time and size.
func bounded(base *http.Client) *http.Client {
	var client http.Client
	if base != nil {
		client = *base
	}
	if client.Transport == nil {
		client.Transport = http.DefaultTransport
	}
	if client.Timeout == 0 {
		client.Timeout = requestTimeout
	}
	client.Transport = limited{client.Transport}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client
}

type limited struct{ http.RoundTripper }

func (l limited) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := l.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(response.Body, maxReplyBytes), response.Body}
	}
	return response, err
}
