// Package service puts a gateway together, over a deployment's table and secrets or over a folder, and serves it.
package service

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/gateway"
	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/secret/awssecret"
)

// drain is less than the two minutes that ECS is told to wait before it kills a task.
const drain = 110 * time.Second

// OnAWS reads nothing yet: a task must be healthy before the deployment that made it can store its certificate.
func OnAWS(s deployment.Settings, config aws.Config, log *slog.Logger) gateway.Config {
	t := dynamo.New(config, s.GatewayTable())
	c := gateway.Config{Policy: t.Policy, Ledger: t, Credentials: config.Credentials, Log: log, Denied: func(r ledger.Record) {
		s.Emit(deployment.RunLog(log, r.Tenant, r.Batch, r.Run), "denied", deployment.Metrics{deployment.GatewayDenials: 1}, "reason", r.Reason)
	}}
	read := func(ctx context.Context, name string) ([]byte, error) { return awssecret.Read(ctx, config, name) }
	secrets{read, s.TokenSecret(), s.TLSSecret()}.fill(&c)
	return c
}

// secrets are JSON documents by name. Two of them are the gateway's own.
type secrets struct {
	read       func(ctx context.Context, name string) ([]byte, error)
	token, tls string
}

func load[T any](ctx context.Context, s secrets, name string) (document T, err error) {
	data, err := s.read(ctx, name)
	if err == nil && json.Unmarshal(data, &document) != nil { // the decoder's error could quote it
		err = fmt.Errorf("secret %s is not the JSON that docs/gateway.md describes", name)
	}
	return document, err
}

func (s secrets) fill(c *gateway.Config) {
	c.TokenKey = func(ctx context.Context) (token.Key, error) {
		secret, err := load[deployment.APISecret](ctx, s, s.token)
		return token.Key(secret.Key), err
	}
	c.Certificate = func(ctx context.Context) (*tls.Certificate, error) {
		secret, err := load[deployment.TLSSecret](ctx, s, s.tls)
		if err != nil {
			return nil, err
		}
		pair, err := tls.X509KeyPair([]byte(secret.Certificate), []byte(secret.Key))
		return &pair, err
	}
	// The values are compared, since a secret has several names.
	c.Secret = func(ctx context.Context, name string) (deployment.APISecret, error) {
		secret, err := load[deployment.APISecret](ctx, s, name)
		own, ownErr := c.TokenKey(ctx)
		if err == nil && token.Key(secret.Key) == own {
			err = fmt.Errorf("secret %s is the key of the tokens, and is sent nowhere", name)
		}
		return secret, errors.Join(err, ownErr)
	}
}

// Serve answers until ctx ends, and then lets the requests in flight finish.
func Serve(ctx context.Context, c gateway.Config, listener net.Listener) error {
	server, ended := gateway.New(c).Server(), make(chan error, 1)
	go func() { ended <- server.ServeTLS(listener, "", "") }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drain)
	defer cancel()
	return server.Shutdown(ctx)
}
