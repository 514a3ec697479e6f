package gateway_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/bidproof/bidproof/internal/gateway"
	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/service"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
)

const (
	apiKey              = "the/supplier+key-0123456789"
	sessionToken        = "the-gateway's-session-token"
	batch        run.ID = "0123456789abcdef0123"
	suppliers           = "/cases/rfp/suppliers"
	modelID             = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
	modelARN            = "arn:aws:bedrock:us-east-1:111122223333:inference-profile/" + modelID
)

// Every name but nowhere.test leads to the one upstream. Only closed.test may not, for want of allow_ranges.
const rules = `schema: bidproof/gateway-policy/1
rules:
  - tier: key
    host: API.test
    port: PORT
    secret: supplier
    allow_ranges: [127.0.0.1/32]
    operations: &operations
      - {method: GET, path: "/cases/{case}/suppliers"}
      - {method: POST, path: "/cases/{case}/recommendations"}
      - {method: GET, path: "/tenants/{tenant}"}
  - tier: sign
    host: bedrock.test
    port: PORT
    region: us-east-1
    ca: CA
    allow_ranges: [127.0.0.1/32]
    operations:
      - {method: POST, path: "/model/` + modelID + `/converse"}
      - {method: POST, path: "/model/arn:aws:bedrock:us-east-1:111122223333:inference-profile%2F` + modelID + `/converse"}
  - {tier: tunnel, host: docs.test, port: PORT, allow_ranges: [127.0.0.1/32]}
  - {tier: key, host: closed.test, port: PORT, secret: supplier, operations: *operations}
  - {tier: key, host: nowhere.test, port: PORT, secret: supplier, operations: *operations}
  - {tier: key, host: uncertified.test, port: PORT, secret: supplier, allow_ranges: [127.0.0.1/32], operations: *operations}
  - {tier: key, host: keyless.test, port: PORT, secret: absent, allow_ranges: [127.0.0.1/32], operations: *operations}
  - {tier: key, host: greedy.test, port: PORT, secret: gateway-token, allow_ranges: [127.0.0.1/32], operations: *operations}
`

// A rig is a gateway over a folder, and one upstream. Both are real TLS servers on loopback.
type rig struct {
	testing.TB
	folder   service.Folder
	config   gateway.Config
	ledger   *ledger.File
	grant    token.Grant
	upstream *supplierapi.Authority
	port     string
	address  string
	policy   string

	mu       sync.Mutex
	arrivals []*http.Request
	causes   bytes.Buffer
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func ok(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "ok") }

func newRig(t testing.TB, upstream http.HandlerFunc, changes ...func(*gateway.Config)) *rig {
	r := &rig{TB: t, folder: service.Folder(t.TempDir()), upstream: must(supplierapi.NewAuthority(time.Hour, "api.test", "alias.test", "bedrock.test", "docs.test"))}
	r.grant = token.Grant{Tenant: "acme", Batch: batch, Attempt: 1, Case: "rfp", Expires: time.Now().Add(time.Hour), Budget: token.Usage{Requests: 1 << 40, Bytes: 1 << 50}}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := must(supplierapi.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, measuring := t.(*testing.B); !measuring {
			r.mu.Lock()
			r.arrivals = append(r.arrivals, request.Clone(t.Context()))
			r.mu.Unlock()
		}
		upstream(w, request)
	}), r.upstream.Certificate, r.upstream.Key))
	t.Cleanup(func() { _ = server.Close() })
	_, r.port, _ = net.SplitHostPort(listener.Addr().String())

	var err error
	r.config, r.ledger, err = r.folder.Open()
	r.check(err)
	t.Cleanup(func() { _ = r.ledger.Close() })
	r.policy = strings.NewReplacer("PORT", r.port, "ca: CA", fmt.Sprintf("ca: %q", r.upstream.CA)).Replace(rules)
	r.write(service.PolicyFile, r.policy)
	r.setKey(apiKey)
	r.config.Credentials = credentials.NewStaticCredentialsProvider("GATEWAY", "the-gateway's-secret", sessionToken)
	r.config.Log = slog.New(slog.NewTextHandler(r, nil))
	r.config.Resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		if host == "nowhere.test" {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	for _, change := range changes {
		change(&r.config)
	}
	front, proxy := must(net.Listen("tcp", "127.0.0.1:0")), gateway.New(r.config).Server()
	go func() { _ = proxy.ServeTLS(front, "", "") }()
	t.Cleanup(func() { _ = proxy.Close() })
	r.address = front.Addr().String()
	return r
}

// Write takes the gateway's log of causes.
func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.causes.Write(p)
}

func (r *rig) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(string(r.folder), name))))
}

func (r *rig) write(name, text string) {
	r.check(os.WriteFile(filepath.Join(string(r.folder), name), []byte(text), 0o600))
}

func (r *rig) setKey(key string) {
	r.write("secrets/supplier.json", string(must(json.Marshal(deployment.APISecret{Key: key, CA: string(r.upstream.CA)}))))
}

func (r *rig) arrived() []*http.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.arrivals)
}

func (r *rig) records() (all []ledger.Record) {
	for line := range strings.Lines(r.read(service.LogFile)) {
		all = append(all, ledger.Record{})
		r.check(json.Unmarshal([]byte(line), &all[len(all)-1]))
	}
	return all
}

func (r *rig) token() string { return must(must(r.config.TokenKey(r.Context())).Mint(r.grant)) }

func (r *rig) client() *client.Client {
	c := must(client.New(r.address, client.Pass{Token: r.token(), CA: r.read(service.CAFile)}))
	r.Cleanup(c.Transport.CloseIdleConnections)
	return c
}

func (r *rig) url(host, path string) string { return "https://" + host + ":" + r.port + path }

// send writes a request as it is given, such as "GET /path", and lines of header. A later token replaces the good one.
func (r *rig) send(host, line string, rest ...string) *tls.Conn {
	conn := must(tls.Dial("tcp", r.address, r.client().Transport.TLSClientConfig))
	r.Cleanup(func() { _ = conn.Close() })
	r.check(conn.SetDeadline(time.Now().Add(time.Minute)))
	head, body, _ := strings.Cut(strings.Join(append([]string{""}, rest...), "\r\n"), "\r\n\r\n")
	if !strings.Contains(head, token.Header) {
		head += "\r\n" + token.Header + ": Bearer " + r.token()
	}
	must(fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: %s:%s%s\r\n\r\n%s", line, host, r.port, head, body))
	return conn
}

// A reply is every byte that the gateway sent.
type reply struct {
	status int
	reason policy.Reason
	wire   string
	body   string
	cut    error
}

func (r *rig) ask(host, line string, rest ...string) reply {
	var wire strings.Builder
	response, err := http.ReadResponse(bufio.NewReader(io.TeeReader(r.send(host, line, rest...), &wire)), nil)
	if err != nil {
		return reply{wire: wire.String(), cut: err}
	}
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, policy.Reason(response.Header.Get(policy.ReasonHeader)), wire.String(), string(body), err}
}

func (r *rig) get() reply { return r.ask("api.test", "GET "+suppliers) }
