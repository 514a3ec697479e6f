package gateway

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// A decision is one request on its way through the gateway.
type decision struct {
	*Gateway
	request *http.Request
	record  ledger.Record

	grant       token.Grant
	destination policy.Destination
	rule        *policy.Rule
	address     netip.AddrPort
	credential  *credential
	// spent is the grant's usage, this request included.
	spent token.Usage
}

func newDecision(g *Gateway, r *http.Request) *decision {
	clip := func(s string) string { return strings.ToValidUTF8(s[:min(len(s), 1024)], "?") }
	return &decision{Gateway: g, request: r, record: ledger.Record{
		Schema: ledger.Schema, Time: time.Now().UTC(), RequestID: clip(r.Header.Get(supplierapi.RequestIDHeader)),
		Method: clip(r.Method), Host: clip(r.Host), Path: clip(r.URL.EscapedPath()),
	}}
}

// decide takes the steps in order. A name is resolved only once it is allowed, so that DNS carries nothing out.
func (d *decision) decide(ctx context.Context) policy.Reason {
	for _, step := range []func(context.Context) policy.Reason{
		d.checkToken,
		d.findRule,
		d.checkOperation,
		d.spend,
		d.resolve,
		d.fetchCredential,
	} {
		if reason := step(ctx); reason != policy.Allowed {
			return reason
		}
	}
	d.record.Run = d.answerable()
	return policy.Allowed
}

// answerable returns the run that answers for an allowed request. Only then is it known that the request id
// names a run of this grant, so a refusal stays the whole batch's.
func (d *decision) answerable() ident.ID {
	switch id := runOf(d.record.RequestID); {
	case d.rule.Tier == policy.Key && id != "":
		return id
	case d.rule.Tier == policy.Sign && d.grant.Case == "":
		return ""
	}
	return d.grant.Batch
}

// runOf returns the run that a request id or an idempotency key starts with.
func runOf(value string) ident.ID {
	id, _, _ := strings.Cut(value, "-")
	return ident.ID(id)
}

func (d *decision) failed(reason policy.Reason, err error) policy.Reason {
	d.Log.Error(string(reason), "batch", d.record.Batch, "host", d.record.Host, "error", err)
	return reason
}

func (d *decision) checkToken(ctx context.Context) policy.Reason {
	key, err := d.tokenKey.get(ctx, d.Refresh, d.TokenKey)
	if err != nil {
		return d.failed(policy.SecretUnreadable, err)
	}
	var ok bool
	if d.grant, ok = key.Open(strings.TrimPrefix(d.request.Header.Get(token.Header), "Bearer ")); !ok {
		return policy.BadToken
	}
	d.record.Scope = ledger.ScopeOf(d.grant)
	if !d.record.Time.Before(d.grant.Expires) {
		return policy.ExpiredToken
	}
	return policy.Allowed
}

func (d *decision) findRule(ctx context.Context) policy.Reason {
	p, err := d.current.get(ctx, d.Refresh, d.Policy)
	if err != nil {
		return d.failed(policy.PolicyUnreadable, err)
	}
	d.record.Policy = p.Version
	if d.destination, err = policy.ParseDestination(d.request.Host); err != nil {
		return policy.HostNotAllowed
	}
	if d.rule = p.Rule(d.destination); d.rule == nil {
		return policy.HostNotAllowed
	}
	if d.record.Tier = d.rule.Tier; (d.request.Method == http.MethodConnect) != (d.rule.Tier == policy.Tunnel) {
		return policy.WrongTier
	}
	return policy.Allowed
}

func (d *decision) checkOperation(context.Context) policy.Reason {
	r := d.request
	if d.rule.Tier == policy.Tunnel {
		return policy.Allowed
	}
	// What is checked must be the very text that is sent on.
	if r.RequestURI != r.URL.EscapedPath() {
		return policy.PathNotCanonical
	}
	caseID, reason := d.rule.AllowsOperation(r.Method, r.RequestURI, policy.Caller{Tenant: string(d.grant.Tenant), Case: d.grant.Case})
	if reason != policy.Allowed {
		return reason
	}
	// Under another run's id, a call would replace that run's draft or spoil its correlation.
	for _, name := range []string{supplierapi.RequestIDHeader, supplierapi.IdempotencyHeader} {
		for _, value := range r.Header.Values(name) {
			if !d.grant.Owns(runOf(value), caseID) {
				return policy.OtherRun
			}
		}
	}
	if r.ContentLength < 0 || r.ContentLength > MaxBody {
		return policy.BodyRefused
	}
	return policy.Allowed
}

func (d *decision) spend(ctx context.Context) policy.Reason {
	var err error
	if d.spent, err = d.Ledger.Spend(ctx, d.grant, token.Usage{Requests: 1, Bytes: max(0, d.request.ContentLength)}); err != nil {
		return d.failed(policy.LogUnwritable, err)
	}
	if d.spent.Exceeds(d.grant.Budget) {
		return policy.BudgetSpent
	}
	return policy.Allowed
}

// resolve picks the address that is later dialled, so that a second answer from DNS changes nothing.
func (d *decision) resolve(ctx context.Context) policy.Reason {
	literal, err := netip.ParseAddr(d.destination.Host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = d.Resolve(ctx, d.destination.Host); err != nil || len(addresses) == 0 {
			return d.failed(policy.HostUnresolved, cmp.Or(err, errors.New("no address")))
		}
	}
	for _, addr := range addresses {
		if reason := d.rule.AllowsAddress(addr); reason != policy.Allowed {
			d.record.Address = addr.Unmap().String()
			return reason
		}
	}
	first := max(0, slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is4() }))
	d.address = netip.AddrPortFrom(addresses[first].Unmap(), d.destination.Port)
	d.record.Address = d.address.String()
	return policy.Allowed
}
