package model

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

// A failure is an attempt that brought no reply. Its message is published as the cause of a failed run,
// so it holds only bidproof's words.
type failure struct {
	message string
	// said is the endpoint's own text, or an error that may quote it. It is kept only in the evidence.
	said string
	kind failureKind
	// wait is what the server asked for in Retry-After.
	wait time.Duration
}

func (f *failure) Error() string { return f.message }

type failureKind int

const (
	lasting failureKind = iota
	outage
	// throttle is a quota or a capacity that is used up for now.
	throttle
)

var hints = map[int]string{
	http.StatusOK:              "; that is not a model's reply, so check the model URL",
	http.StatusBadRequest:      "; check the model's name, and that it supports tool calls",
	http.StatusUnauthorized:    "; check the API key",
	http.StatusForbidden:       "; check that the key or the role may use this model",
	http.StatusNotFound:        "; check the model's name, and the URL, which for an openai model is the base that ends in /v1",
	http.StatusTooManyRequests: "; check the account's quota and credit",
}

// answered is the failure of a request that got a response.
func answered(status int, said string, kind failureKind) *failure {
	return &failure{message: fmt.Sprintf("the endpoint answered %d%s", status, hints[status]), said: said, kind: kind}
}

// unanswered is the failure of a request that got none. Even then the error may quote the endpoint's bytes, or its certificate.
func unanswered(err error, kind failureKind) *failure {
	f := &failure{message: "the request failed; check the model URL and the credentials", said: err.Error(), kind: kind}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	connection, _ := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		f.message = "the endpoint's certificate is not trusted; check the model URL"
	case connection != nil && connection.Op == "dial":
		f.message = "the endpoint cannot be reached; check the model URL, and that the server is running"
	case errors.Is(err, context.DeadlineExceeded):
		f.message = "the endpoint did not answer in time"
	}
	return f
}
