package supplierapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/ident"
	"github.com/bidproof/bidproof/internal/record/secret"
)

const tries = 3

// Config says where a supplier API is and how to call it.
type Config struct {
	URL string
	// Key is the API's key for the controller, and the log's key for the correlate stage.
	Key string
	// CA is PEM. Without it the system's authorities are trusted.
	CA []byte
	// Timeout bounds one request. Zero means ten seconds.
	Timeout time.Duration
	// Via, if set, carries the requests in place of a connection to the server.
	// An error of its that has a method HTTPStatusCode counts as an answer with that status.
	Via http.RoundTripper
}

// A Client calls one supplier API with one key.
type Client struct {
	base *url.URL
	key  string
	http *http.Client
}

// NewClient checks the configuration. It makes no call.
func NewClient(c Config) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(c.URL, "/"))
	if err != nil || base.Scheme != "https" || base.Hostname() == "" || base.User != nil || strings.ContainsAny(c.URL, "?#") {
		return nil, errors.New("the supplier API's address must be like https://host/path, with no password, query or fragment")
	}
	if len(c.Key) < secret.MinLength {
		return nil, fmt.Errorf("a supplier API key must have at least %d characters", secret.MinLength)
	}
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(c.CA) > 0 {
		if trust.RootCAs = x509.NewCertPool(); !trust.RootCAs.AppendCertsFromPEM(c.CA) {
			return nil, errors.New("the supplier API's CA file holds no PEM certificate")
		}
	}
	if c.Via == nil {
		c.Via = &http.Transport{TLSClientConfig: trust, IdleConnTimeout: 30 * time.Second}
	}
	return &Client{base, c.Key, &http.Client{
		Timeout:   cmp.Or(c.Timeout, 10*time.Second),
		Transport: secret.NewScanner(c.Key).Guard(c.Via),
		// A redirect would carry the key to wherever the server points.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Address returns the host and port that the client connects to.
func (c *Client) Address() string {
	return net.JoinHostPort(c.base.Hostname(), cmp.Or(c.base.Port(), "443"))
}

// Requests returns the server's own log for a run.
func (c *Client) Requests(ctx context.Context, id ident.ID) ([]evidence.Call, error) {
	body, err := retry(ctx, http.StatusOK, func() (int, []byte, error) {
		return c.send(ctx, http.MethodGet, "/audit/requests?prefix="+string(id), http.Header{KeyHeader: {c.key}}, nil)
	})
	if err != nil {
		return nil, fmt.Errorf("reading the supplier API's log: %w", err)
	}
	var log struct{ Requests []evidence.Call }
	if json.Unmarshal(body, &log.Requests) != nil && json.Unmarshal(body, &log) != nil {
		return nil, errors.New("the supplier API's log is not a JSON list of {request_id, method, path}")
	}
	return log.Requests, nil
}

func (c *Client) send(ctx context.Context, method, path string, header http.Header, body []byte) (int, []byte, error) {
	// Hiding the body's type keeps net/http from sending a request twice under one id.
	r, err := http.NewRequestWithContext(ctx, method, c.base.String()+path, struct{ io.Reader }{bytes.NewReader(body)})
	if err != nil {
		return 0, nil, err
	}
	r.Header, r.ContentLength = header, int64(len(body))
	response, err := c.http.Do(r)
	if answered, ok := errors.AsType[statusError](err); ok {
		return answered.HTTPStatusCode(), nil, answered
	} else if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	if len(answer) > maxBody {
		err = errTooLong
	}
	return response.StatusCode, answer, err
}

var errTooLong = fmt.Errorf("its answer is over %d MiB", maxBody>>20)

type statusError interface {
	error
	HTTPStatusCode() int
}

// Unsettled reports whether a call that ended so may or may not have reached the server.
func Unsettled(status int) bool {
	return status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// retry never quotes an answer's body, which is not to be trusted and may echo the key.
func retry(ctx context.Context, want int, send func() (int, []byte, error)) ([]byte, error) {
	for try := 1; ; try++ {
		status, body, err := send()
		_, answered := errors.AsType[statusError](err)
		if answered = answered || err == nil; answered && status == want {
			return body, nil
		}
		again := !answered || Unsettled(status)
		if err == nil {
			err = fmt.Errorf("it answered %d %s, not %d", status, http.StatusText(status), want)
		}
		if !again || try == tries || errors.Is(err, secret.ErrFound) || errors.Is(err, errTooLong) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(try*try) * 200 * time.Millisecond):
		}
	}
}
