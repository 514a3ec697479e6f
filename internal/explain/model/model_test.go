package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"

	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
)

const apiKey = "sk-test-key"

// A wire is one format, with its own words for what both can say.
type wire struct {
	spec                string
	serve               func(modeltest.Script) http.Handler
	refuse              func(http.ResponseWriter, int, string, string)
	truncated, filtered string
}

var (
	bedrock = wire{"bedrock:us.example.model-v1:0", modeltest.Bedrock, modeltest.BedrockError, "max_tokens", "content_filtered"}
	openAI  = wire{"openai:llama3:8b", modeltest.OpenAI, modeltest.OpenAIError, "length", "content_filter"}
)

func onBoth(t *testing.T, test func(*testing.T, wire)) {
	for name, w := range map[string]wire{"bedrock": bedrock, "openai": openAI} {
		t.Run(name, func(t *testing.T) { test(t, w) })
	}
}

// connect serves over TLS with a certificate that only the configured client trusts.
func (w wire) connect(t *testing.T, handler http.Handler) (*Model, *atomic.Int32) {
	t.Helper()
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	var requests atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	credentials := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
	})
	m, err := New(t.Context(), Config{
		Spec: w.spec, URL: server.URL, APIKey: apiKey, HTTPClient: server.Client(), Backoff: time.Millisecond,
		AWS: &aws.Config{Region: "us-east-1", Credentials: credentials},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m, &requests
}

// explain demands a result, with both checks passed.
func explain(t *testing.T, m *Model, yaml string) evidence.Turn {
	t.Helper()
	e, checks, err := m.Explain(t.Context(), memotest.Evaluate(t, yaml))
	if err := errors.Join(err, evidence.FirstFailure(checks)); err != nil || len(checks) != 2 {
		t.Fatalf("%v, with checks %v", err, checks)
	}
	return e
}

func TestATruthfulModelIsAcceptedAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w wire) {
		m, _ := w.connect(t, w.serve(nil))
		const lots = "case_id: c\nmethod: {award: per_item}\nitems: [{id: p.1, quantity: 1}, {id: q, quantity: 1}]\n"
		for _, yaml := range []string{
			memotest.Workstations,
			"case_id: c\nsuppliers: [{id: x, source: x.json}, {id: y z, terms: {price: 9}}]",
			"case_id: c\nrequirements: {budget: 1}\nsuppliers: [{id: x, terms: {price: 9}}]",
			lots + "suppliers: [{id: x, lines: [{item: p.1, unit_price: 1}]}, {id: y, lines: [{item: q, unit_price: 1}]}]",
			lots + "suppliers: [{id: x, lines: [{item: p.1, unit_price: 1}]}]",
		} {
			e := explain(t, m, yaml)
			if e.Accepted == nil || e.Rejected != nil || e.EvidenceCalls != 1 || e.InputTokens != 2*modeltest.InputTokens || e.OutputTokens != 2*modeltest.OutputTokens || e.Model != w.spec {
				t.Errorf("%+v for\n%s", e, yaml)
			}
		}
	})
}

func TestABadReplyIsSentBackWithItsReason(t *testing.T) {
	onBoth(t, func(t *testing.T, w wire) {
		submit := func(arguments string) []modeltest.Call {
			return []modeltest.Call{{Name: submitTool, Arguments: arguments}}
		}
		for told, bad := range map[string]modeltest.Reply{
			`[statement] "It saves 5."`: {Calls: submit(`{"recommended_supplier":"northstar","statements":["It saves 5."]}`)},
			`to "northstar"`:            {Calls: submit(`{"recommended_supplier":"harbor","statements":["outcome"]}`)},
			"Write no text":             {Calls: submit(`{"recommended_supplier":"northstar","analysis_markdown":"Northstar wins."}`)},
			"do not fit":                {Calls: submit(`{"recommended_supplier":7}`)},
			"unknown field":             {Calls: submit(`{"winner":"northstar"}`)},
			"malformed":                 {Calls: submit(`{"recommended_supplier":`)},
			"cut off":                   {Calls: submit(`{}`), Stop: w.truncated},
			"Prose outside a tool":      {Text: "Northstar wins."},
			"is not an answer":          {},
		} {
			m, _ := w.connect(t, w.serve(func(c modeltest.Conversation) modeltest.Reply {
				if c.Replies == 1 {
					return bad
				}
				if last := c.Told[len(c.Told)-1]; c.Replies == 2 && !strings.Contains(last, told) {
					t.Errorf("the model was not told %q, but: %s", told, last)
				}
				return modeltest.Truthful(c)
			}))
			if e := explain(t, m, memotest.Workstations); e.Accepted == nil || len(e.Rejected) != 1 {
				t.Errorf("%s: %+v", told, e)
			}
		}
	})
}

func TestAModelThatNeverAnswersWellIsAResult(t *testing.T) {
	var offered explanation.Evidence
	if err := json.Unmarshal([]byte(explanation.EvidenceJSON(memotest.Case(t, "workstations"))), &offered); err != nil {
		t.Fatal(err)
	}
	good := modeltest.Submit(modeltest.Answer(&offered))
	always := func(r modeltest.Reply) modeltest.Script {
		return func(modeltest.Conversation) modeltest.Reply { return r }
	}
	onBoth(t, func(t *testing.T, w wire) {
		for name, test := range map[string]struct {
			script             modeltest.Script
			requests, rejected int
		}{
			"untruthful":           {modeltest.Untruthful, 4, 3},
			"never calls a tool":   {always(modeltest.Reply{Text: strings.Repeat("Northstar. ", 10_000)}), 3, 3},
			"never reads evidence": {always(good), 3, 3},
			"many answers at once": {always(modeltest.Reply{Calls: []modeltest.Call{{Name: evidenceTool, Arguments: "{}"}, good.Calls[0], good.Calls[0], good.Calls[0], good.Calls[0]}}), 1, 3},
			"only reads evidence":  {always(modeltest.ReadEvidence()), maxRequests, 1},
			"invents a tool":       {always(modeltest.Reply{Calls: []modeltest.Call{{Name: "shell", Arguments: "{}"}}}), maxRequests, 1},
			"filtered":             {always(modeltest.Reply{Stop: w.filtered}), 1, 1},
			"reports no usage": {func(c modeltest.Conversation) modeltest.Reply {
				r := modeltest.Truthful(c)
				r.NoUsage = true
				return r
			}, 2, 1},
		} {
			m, requests := w.connect(t, w.serve(test.script))
			e := explain(t, m, memotest.Workstations)
			if e.Accepted != nil || len(e.Rejected) != test.rejected || int(requests.Load()) != test.requests || len(e.Rejected[0].Answer.Text) > 2*maxKept {
				t.Errorf("%s: %d requests, %d rejected, accepted %v", name, requests.Load(), len(e.Rejected), e.Accepted)
			}
		}
	})
}

func TestEveryBedrockStopReasonIsHandled(t *testing.T) {
	for _, reason := range append(types.StopReason("").Values(), "a_later_reason") {
		want, known := bedrockStops[reason]
		if !known && reason != "a_later_reason" {
			t.Errorf("%s is not in the table", reason)
		}
		m, _ := bedrock.connect(t, modeltest.Bedrock(func(c modeltest.Conversation) modeltest.Reply {
			if c.Replies == 0 {
				return modeltest.Reply{Text: "Well.", Stop: string(reason)}
			}
			return modeltest.Truthful(c)
		}))
		if e := explain(t, m, memotest.Workstations); (e.Accepted != nil) != (known && want != refused) {
			t.Errorf("%s: %+v", reason, e)
		}
	}
}

func TestThrottlingAndOutagesAreRetried(t *testing.T) {
	onBoth(t, func(t *testing.T, w wire) {
		var n atomic.Int32
		m, _ := w.connect(t, http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			switch n.Add(1) {
			case 1:
				w.refuse(rw, http.StatusTooManyRequests, "ThrottlingException", "slow down")
			case 2:
				w.refuse(rw, http.StatusServiceUnavailable, "ServiceUnavailableException", "later")
			case 3:
				panic(http.ErrAbortHandler)
			default:
				w.serve(nil).ServeHTTP(rw, r)
			}
		}))
		if e := explain(t, m, memotest.Workstations); e.Accepted == nil || e.Rejected != nil {
			t.Errorf("%+v", e)
		}
	})
}

func TestAnEndpointThatStaysBrokenIsAnError(t *testing.T) {
	onBoth(t, func(t *testing.T, w wire) {
		body := func(text string) http.HandlerFunc {
			return func(rw http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(rw, text) }
		}
		for name, test := range map[string]struct {
			handler  http.HandlerFunc
			min, max int32
		}{
			"failing": {func(rw http.ResponseWriter, _ *http.Request) { w.refuse(rw, 500, "InternalServerException", "no") }, maxAttempts, maxAttempts},
			"forbidden": {func(rw http.ResponseWriter, r *http.Request) {
				w.refuse(rw, 403, "AccessDeniedException", r.Header.Get("Authorization"))
			}, 1, 1},
			"redirecting": {func(rw http.ResponseWriter, r *http.Request) {
				http.Redirect(rw, r, "/elsewhere", http.StatusTemporaryRedirect)
			}, 1, 1},
			"a web page": {body("<html>"), 1, maxAttempts},
			"other JSON": {body("{}"), 1, maxAttempts},
			"oversized":  {body(strings.Repeat(" ", maxReplyBytes) + `{"stopReason":"end_turn","choices":[{}]}`), 1, maxAttempts},
		} {
			m, requests := w.connect(t, test.handler)
			e, checks, err := m.Explain(t.Context(), memotest.Evaluate(t, memotest.Workstations))
			if n := requests.Load(); err == nil || checks != nil || strings.Contains(err.Error()+e.Failure, apiKey) || n < test.min || n > test.max {
				t.Errorf("%s: %d requests, then %v", name, n, err)
			}
		}
	})
}

func TestCancellingEndsTheWaitForARetry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, requests := openAI.connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		modeltest.OpenAIError(w, http.StatusTooManyRequests, "rate_limit_exceeded", "later")
		time.AfterFunc(100*time.Millisecond, cancel)
	}))
	if _, _, err := m.Explain(ctx, memotest.Evaluate(t, memotest.Workstations)); !errors.Is(err, context.Canceled) || requests.Load() != 1 {
		t.Errorf("%d requests, then %v", requests.Load(), err)
	}
}

func TestBedrockSignsEvenWithABearerTokenAtHand(t *testing.T) {
	t.Setenv("AWS_BEARER_TOKEN_BEDROCK", "ambient")
	m, _ := bedrock.connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path, auth := r.URL.EscapedPath(), r.Header.Get("Authorization"); path != "/model/us.example.model-v1%3A0/converse" || !strings.Contains(auth, "/us-east-1/bedrock/aws4_request") {
			t.Errorf("%s with %s", path, auth)
		}
		modeltest.Bedrock(nil).ServeHTTP(w, r)
	}))
	explain(t, m, memotest.Workstations)
}

// This server knows only max_tokens, sends arguments as an object, says "stop" with its tool
// calls, and wants its reasoning back.
func TestALooselyCompatibleServerWorks(t *testing.T) {
	m, _ := openAI.connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := `{"name":"procurement_evidence","arguments":""}`
		switch {
		case r.Header.Get("Authorization") != "Bearer "+apiKey || !bytes.Contains(body, []byte(`"model":"llama3:8b"`)):
			modeltest.OpenAIError(w, http.StatusUnauthorized, "invalid_api_key", "no")
			return
		case !bytes.Contains(body, []byte(`"max_tokens"`)):
			modeltest.OpenAIError(w, http.StatusUnprocessableEntity, "extra_forbidden", "max_completion_tokens")
			return
		case bytes.Contains(body, []byte(`"reasoning_content":"Hm."`)):
			call = `{"name":"submit_recommendation","arguments":{"recommended_supplier":"northstar","sources":["northstar"],"statements":["outcome","flag.single_bid"]}}`
		}
		_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":null,"reasoning_content":"Hm.","tool_calls":[{"id":"1","function":`+call+`}]}}],"usage":{"prompt_tokens":1,"completion_tokens":1}}`)
	}))
	if e := explain(t, m, "case_id: c\nsuppliers: [{id: northstar, terms: {price: 9}}]"); e.Accepted == nil || e.Rejected != nil {
		t.Errorf("%+v", e)
	}
}

func TestABadConfigurationNamesTheRemedy(t *testing.T) {
	for want, config := range map[string]Config{
		"bedrock:ID or openai:NAME": {Spec: "gpt"},
		"is not a model;":           {Spec: "openai:"},
		"write the base":            {Spec: "openai:m", URL: "localhost:11434"},
		"needs an API key":          {Spec: "openai:m"},
		"set AWS_REGION":            {Spec: "bedrock", AWS: &aws.Config{}},
	} {
		if _, err := New(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}
