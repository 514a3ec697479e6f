// Package gateway is the only way out of a worker's network. It holds the keys that the pod does not.
//
// A request is decided (decision.go), recorded, and only then forwarded with a credential (forward.go) or
// tunnelled (tunnel.go), under a meter. Below this package, policy holds the rules, token the pod's pass,
// ledger and table the log in a file and in DynamoDB, service the wiring, and client the worker's side.
package gateway

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// The limits.
const (
	MaxBody        = 4 << 20
	maxHeader      = 16 << 10
	dialTimeout    = 10 * time.Second
	idleTimeout    = time.Minute
	requestTimeout = 5 * time.Minute
	// defaultRefresh is counted from the start of a read, so a slow one does not prolong an old policy.
	defaultRefresh = 20 * time.Second
	loadTimeout    = 15 * time.Second
)

// A Ledger is where decisions are recorded and budgets are counted.
type Ledger interface {
	// Write returns only when the record can be read back.
	Write(context.Context, ledger.Record) error
	// Spend adds to a grant's usage in one step, and returns the total.
	Spend(ctx context.Context, g token.Grant, more token.Usage) (token.Usage, error)
}

// Config is what a gateway works with.
type Config struct {
	TokenKey    func(context.Context) (token.Key, error)
	Certificate func(context.Context) (*tls.Certificate, error)
	Policy      func(context.Context) (*policy.Policy, error)
	Secret      func(ctx context.Context, name string) (deployment.APISecret, error)
	// Refresh is how long the answers of those four are kept. Zero means 20 seconds.
	Refresh     time.Duration
	Credentials aws.CredentialsProvider
	Ledger      Ledger
	// Resolve is the system's resolver if nil.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Denied, if set, hears of each request that was not let through.
	Denied func(ledger.Record)
	// Log gets the causes of failures, which callers are not told.
	Log *slog.Logger
}

// A Gateway is an http.Handler.
type Gateway struct {
	Config
	signer  *v4.Signer
	buffers buffers

	tokenKey    cached[token.Key]
	certificate cached[*tls.Certificate]
	current     cached[*policy.Policy]
	secrets     sync.Map // of *cached[*credential], by name
	links       sync.Map // of *http.Transport, by link
	held        sync.Map // of *semaphore.Weighted, by tenant
}

// New returns a gateway. It reads nothing before the first request.
func New(c Config) *Gateway {
	if c.Refresh == 0 {
		c.Refresh = defaultRefresh
	}
	if c.Log == nil {
		c.Log = slog.New(slog.DiscardHandler)
	}
	if c.Denied == nil {
		c.Denied = func(ledger.Record) {}
	}
	if c.Resolve == nil {
		c.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	return &Gateway{Config: c, signer: v4.NewSigner()}
}

// Server returns a server for g with its limits set. It speaks HTTP/1.1 only, which a tunnel needs.
func (g *Gateway) Server() *http.Server {
	certificate := func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		c, err := g.certificate.get(hello.Context(), g.Refresh, g.Certificate)
		if err != nil {
			g.Log.Error("the certificate cannot be read", "error", err)
		}
		return c, err
	}
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	return &http.Server{
		Handler: g, Protocols: protocols, MaxHeaderBytes: maxHeader, DisableGeneralOptionsHandler: true,
		TLSConfig:         &tls.Config{GetCertificate: certificate, MinVersion: tls.VersionTLS13},
		ReadHeaderTimeout: dialTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(g.Log.Handler(), slog.LevelDebug),
	}
}

// ServeHTTP decides, records the decision, and only then acts on it.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	d := newDecision(g, r.WithContext(ctx))
	d.record.Reason = d.decide(ctx)
	logging, done := detached(ctx)
	err := g.Ledger.Write(logging, d.record)
	done()
	if err != nil {
		d.record.Reason = d.failed(policy.LogUnwritable, err)
	}
	switch {
	case d.record.Reason != policy.Allowed:
		g.Denied(d.record)
		answer(w, d.record.Reason)
	case d.rule.Tier == policy.Tunnel:
		d.tunnel(ctx, w)
	default:
		d.forward(ctx, w)
	}
}

// detached is for work that a caller must not escape, or spoil for others, by hanging up.
func detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
}

func answer(w http.ResponseWriter, reason policy.Reason) {
	w.Header().Set(policy.ReasonHeader, string(reason))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(reason.Status())
	_ = json.NewEncoder(w).Encode(map[string]string{"message": "the gateway answered " + string(reason)}) // the caller has gone
}
