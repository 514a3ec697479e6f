//go:build stack

package harness

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A Call is one request to an AWS service, a function or the supplier API.
type Call struct {
	// By is nil for the tests' own calls, for the supplier API's, and where a queue invokes a function.
	By *Principal
	// Action and Resource are as IAM names them. The supplier API's calls are "supplier:METHOD" and a path.
	Action, Resource string
	Request          *http.Request
	Body             []byte
	// Reply is what the caller will get. It is nil until the call has been sent or answered.
	Reply *httptest.ResponseRecorder
	// Began and Ended are when the call came, and when its reply was ready.
	Began, Ended time.Time
}

// Invokes reports whether c runs a function with a payload that mentions text.
func (c *Call) Invokes(function deployment.Part, text string) bool {
	return c.Action == "lambda:InvokeFunction" && strings.HasSuffix(c.Resource, "-"+string(function)) && bytes.Contains(c.Body, []byte(text))
}

// Answer sets the reply, in place of the server's.
func (c *Call) Answer(status int, body string) {
	c.Reply = httptest.NewRecorder()
	c.Reply.WriteHeader(status)
	c.Reply.Body.WriteString(body)
}

// A Hook stands between every caller and its server. It may wait, call send any number of times, and
// answer for the server. A call that it leaves without a reply is sent as usual. Ending the context
// of an invocation kills the function's process.
type Hook func(c *Call, send func(context.Context))

// The front is the one endpoint of every AWS client. It names each call, records it, and hands it to
// the server that has the resource.
type front struct {
	mu    sync.Mutex
	hooks []*Hook
	calls []*Call
}

// Intercept installs a hook until t ends. Tests run side by side, so a hook must leave alone the
// calls that are not about its own tenant.
func (f *front) Intercept(t testing.TB, hook Hook) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hooks = append(f.hooks, &hook)
	t.Cleanup(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.hooks = slices.DeleteFunc(f.hooks, func(h *Hook) bool { return h == &hook })
	})
}

// Calls returns the finished calls that match, oldest first.
func (f *front) Calls(match func(*Call) bool) []*Call {
	f.mu.Lock()
	all := slices.Clone(f.calls)
	f.mu.Unlock()
	return slices.DeleteFunc(all, func(c *Call) bool { return !match(c) })
}

// pass takes c through the hooks to server, and writes the reply.
func (f *front) pass(w http.ResponseWriter, c *Call, server func(*Call) http.Handler) {
	var err error
	c.Began = time.Now()
	if c.Body, err = io.ReadAll(c.Request.Body); err != nil {
		return
	}
	handler := server(c)
	send := func(ctx context.Context) {
		r := c.Request.Clone(ctx)
		r.Body, c.Reply = io.NopCloser(bytes.NewReader(c.Body)), httptest.NewRecorder()
		handler.ServeHTTP(c.Reply, r)
	}
	f.mu.Lock()
	hooks := slices.Clone(f.hooks)
	f.mu.Unlock()
	for _, hook := range hooks {
		inner := send
		send = func(ctx context.Context) {
			c.Reply = nil
			if (*hook)(c, inner); c.Reply == nil {
				inner(ctx)
			}
		}
	}
	send(c.Request.Context())
	c.Ended = time.Now()
	maps.Copy(w.Header(), c.Reply.Header())
	w.WriteHeader(c.Reply.Code)
	_, _ = w.Write(c.Reply.Body.Bytes())
	if c.By != nil || c.Action == "lambda:InvokeFunction" {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.calls = append(f.calls, c)
	}
}

var credentialScope = regexp.MustCompile(`^(?:AWS4-HMAC-SHA256 Credential=)?([^/]+)/\d+/[^/]+/([^/]+)/aws4_request`)

// signer returns who signed a request, and for which service.
func (s *Stack) signer(r *http.Request) (by *Principal, service string) {
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization") + r.URL.Query().Get("X-Amz-Credential"))
	if scope == nil {
		return nil, ""
	}
	return s.principal(scope[1]), scope[2]
}

func (s *Stack) serveAWS(w http.ResponseWriter, r *http.Request) {
	by, service := s.signer(r)
	if service == "" {
		http.NotFound(w, r)
		return
	}
	s.serve(w, r, by, service)
}

func (s *Stack) serve(w http.ResponseWriter, r *http.Request, by *Principal, service string) {
	s.pass(w, &Call{By: by, Request: r}, func(c *Call) http.Handler {
		c.Action, c.Resource = s.name(service, r, c.Body)
		switch {
		case s.Services[service] != nil:
			return s.Services[service]
		case service != "s3":
			return s.moto
		case strings.HasPrefix(r.URL.Path+"/", "/"+s.Target.InboxBucket+"/"):
			return s.hideMissing(c, s.moto) // only moto's buckets tell EventBridge
		}
		return s.hideMissing(c, s.minio)
	})
}

// hideMissing adds what neither server does: S3 says that a key is missing only to those who may list the whole bucket.
func (s *Stack) hideMissing(c *Call, server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		server.ServeHTTP(w, r)
		bucket, _, _ := strings.Cut(c.Resource, "/")
		if c.By != nil && c.Reply.Code == http.StatusNotFound && c.By.May("s3:ListBucket", bucket, nil) != nil {
			c.Answer(http.StatusForbidden, "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>")
		}
	})
}

// proxy leaves the Host header as it was signed.
func proxy(scheme, address string, transport http.RoundTripper) http.Handler {
	p := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: scheme, Host: address})
	p.Transport = transport
	p.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, err error) {
		http.Error(w, fmt.Sprintf("%s: %v", address, err), http.StatusBadGateway)
	}
	return p
}
