//go:build stack

package harness

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/infra/template"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A function runs the real binary of one Lambda, under the template's environment and timeout, with
// one process for each invocation in flight.
type function struct {
	template.Function
	part deployment.Part
	as   *Principal
	idle chan *instance
}

// An instance is one process, and the Runtime API from which it takes its invocations.
type instance struct {
	kill    context.CancelFunc
	exited  chan struct{}
	events  chan []byte
	results chan result
}

type result struct {
	payload []byte
	failed  bool
}

// Role returns the session under which a function runs.
func (s *Stack) Role(part deployment.Part) *Principal {
	return s.functions[s.Settings[part].Name+"-"+string(part)].as
}

// Invoke calls a function, by its name or ARN, through the hooks. It reports whether the function succeeded.
func (s *Stack) Invoke(ctx context.Context, name string, payload []byte) (reply []byte, ok bool) {
	w := httptest.NewRecorder()
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/2015-03-31/functions/"+lastOf(name)+"/invocations", bytes.NewReader(payload))
	s.serve(w, r, nil, "lambda")
	return w.Body.Bytes(), w.Code == http.StatusOK && w.Header().Get("X-Amz-Function-Error") == ""
}

func (s *Stack) serveInvoke(w http.ResponseWriter, r *http.Request) {
	f := s.functions[lastOf(strings.Split(r.URL.Path, "/")[3])]
	payload, err := io.ReadAll(r.Body)
	if f == nil || err != nil {
		http.NotFound(w, r)
		return
	}
	out := s.invoke(r.Context(), f, payload)
	if out.failed {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
	}
	_, _ = w.Write(out.payload)
}

// Crash answers an invocation as Lambda does when the function's process has died.
func (c *Call) Crash() {
	c.Answer(http.StatusOK, string(crashed("Runtime.ExitError", "the tests ended the function").payload))
	c.Reply.Header().Set("X-Amz-Function-Error", "Unhandled")
}

func crashed(kind, message string) result {
	return result{fmt.Appendf(nil, `{"errorType":%q,"errorMessage":%q}`, kind, message), true}
}

func (s *Stack) invoke(ctx context.Context, f *function, payload []byte) result {
	var i *instance
	select {
	case i = <-f.idle:
	default:
		var err error
		if i, err = s.coldStart(f); err != nil {
			return crashed("Runtime.InvalidEntrypoint", err.Error())
		}
	}
	i.events <- payload
	select {
	case out := <-i.results:
		select {
		case f.idle <- i:
		default:
			i.kill()
		}
		return out
	case <-i.exited:
	case <-ctx.Done():
	case <-time.After(f.timeout()):
		i.kill()
		return crashed("Sandbox.Timedout", "the function timed out")
	}
	i.kill()
	<-i.exited
	return crashed("Runtime.ExitError", "the function's process ended; see "+f.FunctionName+".log")
}

func (f *function) timeout() time.Duration { return time.Duration(f.Timeout) * time.Second }

func (s *Stack) coldStart(f *function) (*instance, error) {
	ctx, kill := context.WithCancel(s.ctx)
	i := &instance{kill, make(chan struct{}), make(chan []byte, 1), make(chan result, 1)}
	api := http.NewServeMux()
	api.HandleFunc("GET /2018-06-01/runtime/invocation/next", func(w http.ResponseWriter, r *http.Request) {
		select {
		case payload := <-i.events:
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", rand.Text())
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(time.Now().Add(f.timeout()).UnixMilli(), 10))
			_, _ = w.Write(payload)
		case <-r.Context().Done():
		}
	})
	api.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/{outcome}", func(w http.ResponseWriter, r *http.Request) {
		payload, err := io.ReadAll(r.Body)
		i.results <- result{payload, err != nil || r.PathValue("outcome") != "response"}
		w.WriteHeader(http.StatusAccepted)
	})
	server := httptest.NewServer(api)

	cmd := exec.CommandContext(ctx, s.Program(string(f.part)))
	cmd.Env = append(s.Environment(f.as), "AWS_LAMBDA_RUNTIME_API="+server.Listener.Addr().String(),
		"AWS_LAMBDA_FUNCTION_NAME="+f.FunctionName, "AWS_LAMBDA_FUNCTION_MEMORY_SIZE="+strconv.Itoa(f.MemorySize), "_HANDLER="+f.Handler, "SSL_CERT_FILE="+s.CAFile)
	for name, value := range f.Environment.Variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return i, s.start(f.FunctionName, cmd, func() {
		close(i.exited)
		server.Close()
	})
}
