// Package client is a worker's side of the gateway.
package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A Pass is all that the launcher gives a pod for the gateway.
type Pass struct {
	Token string `json:"token"`
	// CA is the PEM of the authority that signed the gateway's certificate.
	CA string `json:"ca"`
}

// A Client is an http.RoundTripper that connects to the gateway and to nothing else.
type Client struct {
	address, token string
	Transport      *http.Transport
}

// New returns a client of the gateway at a host and port. It makes no call.
func New(address string, pass Pass) (*Client, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(pass.CA)) {
		return nil, errors.New("the gateway has no certificate authority yet; run `make deploy` to its end")
	}
	return &Client{address, pass.Token, &http.Transport{
		DialContext:     (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: deployment.GatewayName, MinVersion: tls.VersionTLS13},
		// Less than the gateway's, so that it never closes a connection that is about to be used.
		IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 16, DisableCompression: true,
	}}, nil
}

// Address returns the gateway's host and port.
func (c *Client) Address() string { return c.address }

// A Denial is an answer of the gateway's own.
type Denial struct{ Reason policy.Reason }

func (d Denial) Error() string { return fmt.Sprintf("the gateway answered %.40s", d.Reason) }

// HTTPStatusCode is the status that came with the reason.
func (d Denial) HTTPStatusCode() int { return d.Reason.Status() }

// RetryableError tells the AWS SDK not to repeat a request that was refused.
func (d Denial) RetryableError() bool { return !d.Reason.Refusal() }

// RoundTrip names the upstream in the Host header. An answer of the gateway's own is a Denial.
// A request's own API key is sent in the token's place, so that a wrong key becomes a wrong token.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	// Every run of a tabulation answers for its refusals, so one case's odd id must not cause one.
	if !policy.Canonical(r.URL.EscapedPath()) {
		if r.Body != nil {
			_ = r.Body.Close() // it was not read
		}
		return nil, fmt.Errorf("the gateway would answer %s, since a server could read this path as another; rename the case", policy.PathNotCanonical)
	}
	out := r.Clone(r.Context())
	out.URL.Scheme, out.URL.Host, out.Host = "https", c.address, r.URL.Host
	out.Header.Set(token.Header, "Bearer "+cmp.Or(r.Header.Get(supplierapi.KeyHeader), c.token))
	out.Header.Del(supplierapi.KeyHeader)
	if out.ContentLength == 0 { // on a starved pod net/http tires of waiting for an empty body, and sends it chunked
		out.TransferEncoding = []string{"identity"}
	}
	response, err := c.Transport.RoundTrip(out)
	if err != nil && r.Context().Err() != nil { // it may as well be the upstream that is slow
		return nil, fmt.Errorf("no answer came through the gateway at %s: %w", c.address, err)
	} else if err != nil {
		return nil, fmt.Errorf("the gateway at %s cannot be reached: %w", c.address, err)
	}
	if reason := response.Header.Get(policy.ReasonHeader); reason != "" {
		_ = response.Body.Close() // it only repeats the reason
		return nil, Denial{policy.Reason(reason)}
	}
	return response, nil
}
