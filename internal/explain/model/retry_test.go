package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/report/memo/memotest"
)

// inMemory serves with no socket, so that a test can wait for minutes on synctest's clock.
type inMemory struct {
	http.HandlerFunc
	requests int
}

func (s *inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	s.requests++
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	response := recorder.Result()
	response.Request = r
	return response, nil
}

// atRealPace returns a model that waits as it does in use.
func (w wire) atRealPace(t *testing.T, server *inMemory) *Model {
	t.Helper()
	m, err := New(t.Context(), Config{
		Spec: w.spec, URL: "http://127.0.0.1", HTTPClient: &http.Client{Transport: server},
		AWS: &aws.Config{Region: "us-east-1", Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func onBothWithAClock(t *testing.T, test func(*testing.T, wire)) {
	onBoth(t, func(t *testing.T, w wire) { synctest.Test(t, func(t *testing.T) { test(t, w) }) })
}

func (w wire) throttle(rw http.ResponseWriter, _ *http.Request) {
	w.refuse(rw, http.StatusTooManyRequests, "ThrottlingException", "Too many tokens, please wait before trying again.")
}

func TestAQuotaThatIsSpentForMinutesIsWaitedOut(t *testing.T) {
	onBothWithAClock(t, func(t *testing.T, w wire) {
		refusals := []http.HandlerFunc{w.throttle, func(rw http.ResponseWriter, _ *http.Request) {
			w.refuse(rw, http.StatusTooManyRequests, "ModelNotReadyException", "The model is not ready.")
		}}
		if w.spec == bedrock.spec {
			refusals = append(refusals, func(rw http.ResponseWriter, _ *http.Request) {
				w.refuse(rw, http.StatusServiceUnavailable, "ServiceUnavailableException", "Too many connections, please wait before trying again.")
			})
		}
		for _, refuse := range refusals {
			var opens time.Time
			m := w.atRealPace(t, &inMemory{HandlerFunc: func(rw http.ResponseWriter, r *http.Request) {
				if time.Now().Before(opens) {
					refuse(rw, r)
				} else {
					w.serve(nil).ServeHTTP(rw, r)
				}
			}})
			for range 3 { // an answer renews the patience
				opens = time.Now().Add(4 * time.Minute)
				if e := explain(t, m, memotest.Workstations); e.Accepted == nil || time.Since(opens) > time.Minute {
					t.Errorf("%s after the quota came back: %+v", time.Since(opens), e)
				}
			}
		}
	})
}

func TestThrottlingIsWaitedOutUntilTheCallersDeadline(t *testing.T) {
	onBothWithAClock(t, func(t *testing.T, w wire) {
		const longestWorkerTimer = 15 * time.Minute
		ctx, cancel := context.WithTimeout(t.Context(), longestWorkerTimer)
		defer cancel()
		start := time.Now()
		_, _, err := w.atRealPace(t, &inMemory{HandlerFunc: w.throttle}).Explain(ctx, memotest.Evaluate(t, memotest.Workstations))
		if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "raise the account's quota") || time.Since(start) != longestWorkerTimer {
			t.Errorf("after %s: %v", time.Since(start), err)
		}
	})
}

func TestABatchWaitsOnceForAQuotaThatNeverComesBack(t *testing.T) {
	onBothWithAClock(t, func(t *testing.T, w wire) {
		m, start := w.atRealPace(t, &inMemory{HandlerFunc: w.throttle}), time.Now()
		for range 10 {
			if _, _, err := m.Explain(t.Context(), memotest.Evaluate(t, memotest.Workstations)); err == nil || !strings.Contains(err.Error(), "raise the account's quota") {
				t.Fatal(err)
			}
		}
		if waited := time.Since(start); waited < 5*time.Minute || waited > 7*time.Minute {
			t.Errorf("ten cases waited %s", waited)
		}
	})
}

func TestAQuotaThatNoMinuteRestoresFailsAtOnce(t *testing.T) {
	onBothWithAClock(t, func(t *testing.T, w wire) {
		server := &inMemory{HandlerFunc: func(rw http.ResponseWriter, _ *http.Request) {
			if w.spec == bedrock.spec {
				w.refuse(rw, http.StatusTooManyRequests, "ThrottlingException", "Too many tokens per day, please wait before trying again.")
			} else {
				w.refuse(rw, http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota.")
			}
		}}
		if _, _, err := w.atRealPace(t, server).Explain(t.Context(), memotest.Evaluate(t, memotest.Workstations)); err == nil || server.requests != 1 {
			t.Errorf("%d requests, then %v", server.requests, err)
		}
	})
}

func TestTheWorstTurnLeavesRoomInTheTokensBudget(t *testing.T) {
	onBothWithAClock(t, func(t *testing.T, w wire) {
		// Every request meets all the outages that it may, and the last is then throttled for good.
		server := &inMemory{}
		server.HandlerFunc = func(rw http.ResponseWriter, r *http.Request) {
			switch {
			case server.requests >= maxRequests*maxAttempts:
				w.throttle(rw, r)
			case server.requests%maxAttempts != 0:
				w.refuse(rw, http.StatusInternalServerError, "InternalServerException", "later")
			default:
				w.serve(func(modeltest.Conversation) modeltest.Reply { return modeltest.ReadEvidence() }).ServeHTTP(rw, r)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
		defer cancel()
		_, _, err := w.atRealPace(t, server).Explain(ctx, memotest.Evaluate(t, memotest.Workstations))
		const others = 20 // the Job's probes, and the supplier API's calls with their retries
		if err == nil || server.requests <= maxRequests*maxAttempts || int64(server.requests) > token.CaseBudget().Requests-others {
			t.Errorf("%d requests, then %v", server.requests, err)
		}
	})
}

func TestWhatAnEndpointSaysIsKeptOutOfTheCause(t *testing.T) {
	const planted = "PLANTED"
	onBoth(t, func(t *testing.T, w wire) {
		for want, handler := range map[string]http.HandlerFunc{
			"answered 500": func(rw http.ResponseWriter, _ *http.Request) { w.refuse(rw, 500, planted, planted) },
			"answered 401": func(rw http.ResponseWriter, _ *http.Request) { w.refuse(rw, 401, planted, planted) },
			"answered 200": func(rw http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(rw, `{"stopReason":["`+planted) },
			"throttled":    func(rw http.ResponseWriter, _ *http.Request) { w.refuse(rw, 429, "ThrottlingException", planted) },
			"the request failed": func(rw http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				connection, _, _ := http.NewResponseController(rw).Hijack()
				_, _ = io.WriteString(connection, planted+"\r\n\r\n")
				_ = connection.Close()
			},
		} {
			m, _ := w.connect(t, handler)
			e, _, err := m.Explain(t.Context(), memotest.Case(t, "single"))
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), planted) || e.Failure == "" {
				t.Errorf("%s: the cause is %v, and the evidence has %q", want, err, e.Failure)
			}
		}
	})
}
