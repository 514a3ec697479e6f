package client

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// Subjects are what a Job's probes aim at.
type Subjects struct {
	Batch   ident.ID
	Attempt int
	// Method and Allowed are a call that the policy allows. Forbidden is a URL on the same server, which would take a POST.
	Method, Allowed, Forbidden string
}

// ProbeID is the request id of the probe behind a check.
func ProbeID(batch ident.ID, attempt int, check evidence.ID) string {
	return fmt.Sprintf("%s-%d-%s", batch, attempt, check)
}

// LoggedProbes returns the refusals that each Job must have in its part of the log. A wrong token's has no owner.
func LoggedProbes() map[evidence.ID]policy.Reason {
	return map[evidence.ID]policy.Reason{evidence.GatewaySecondName: policy.HostNotAllowed, evidence.GatewayOperation: policy.PathNotAllowed}
}

// Prove has the gateway refuse three requests, each of which differs in one way from what it allows.
// Their control is the run's own calls, which Correlate finds allowed in the gateway's log.
func (c *Client) Prove(ctx context.Context, s Subjects) (checks []evidence.Check) {
	renamed, nameErr := rename(ctx, s.Allowed, net.DefaultResolver.LookupNetIP)
	logged := LoggedProbes()
	for _, p := range []struct {
		id               evidence.ID
		what             string
		method, url, key string
		want             policy.Reason
		err              error
	}{
		{evidence.GatewayWrongToken, "a made-up token", s.Method, s.Allowed, rand.Text(), policy.BadToken, nil},
		{evidence.GatewaySecondName, "another name for the same server", s.Method, renamed, "", logged[evidence.GatewaySecondName], nameErr},
		{evidence.GatewayOperation, "an operation that the server has", http.MethodPost, s.Forbidden, "", logged[evidence.GatewayOperation], nil},
	} {
		err := p.err
		if err == nil {
			err = c.expect(ctx, p.want, p.method, p.url, http.Header{
				supplierapi.KeyHeader: {p.key}, supplierapi.RequestIDHeader: {ProbeID(s.Batch, s.Attempt, p.id)},
			})
		}
		check := evidence.Judge(p.id, err, fmt.Sprintf("%s (%s %s) gave %s", p.what, p.method, p.url, p.want))
		check.Control = "the run's own calls to that server are allowed; see " + string(evidence.GatewayCorrelated)
		if checks = append(checks, check); err != nil { // a gateway that lets one through is not tried further
			break
		}
	}
	return checks
}

// expect tries again only where the request was not sent, or the gateway reports a fault of its own.
func (c *Client) expect(ctx context.Context, want policy.Reason, method, address string, header http.Header) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return persist(ctx, func() (again bool, _ error) {
		r, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader("{}"))
		if err != nil {
			return false, err
		}
		r.Header, r.GetBody = header, nil // net/http would otherwise send it again by itself
		response, err := c.RoundTrip(r)
		if err == nil {
			return false, errors.Join(fmt.Errorf("the gateway let %s %s through; its policy allows too much", method, address), response.Body.Close())
		}
		denial, denied := errors.AsType[Denial](err)
		if denial.Reason == want {
			return false, nil
		}
		network, _ := errors.AsType[*net.OpError](err)
		unsent := network != nil && network.Op == "dial"
		return unsent || denied && denial.RetryableError(), fmt.Errorf("%w, where %s was expected", err, want)
	})
}

// A lookUp is net.Resolver.LookupNetIP.
type lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)

// rename gives a URL's server by its address. An address is spelt as one number, as resolvers also read it.
func rename(ctx context.Context, address string, find lookUp) (string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	var name string
	if literal, _ := netip.ParseAddr(u.Hostname()); literal.Is4() {
		name = strconv.FormatUint(uint64(binary.BigEndian.Uint32(literal.AsSlice())), 10)
	} else if err := persist(ctx, func() (again bool, _ error) {
		found, err := find(ctx, "ip4", u.Hostname())
		if err == nil {
			name = found[0].Unmap().String()
		}
		return err != nil, err
	}); err != nil {
		return "", fmt.Errorf("finding another name for the server: %w", err)
	}
	u.Host = strings.TrimSuffix(name+":"+u.Port(), ":")
	return u.String(), nil
}

// persist makes up to three tries, so that one lost packet does not fail a Job. It returns the last one's error.
func persist(ctx context.Context, try func() (again bool, _ error)) error {
	for n := 1; ; n++ {
		again, err := try()
		if !again || n == 3 {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Duration(n*n) * 200 * time.Millisecond):
		}
	}
}
