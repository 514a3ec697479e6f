package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bidproof/bidproof/internal/gateway"
	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// The files of a gateway on one machine. The secret NAME is the file secrets/NAME.json.
const (
	PolicyFile = "policy.yaml"
	LogFile    = "decisions.jsonl"
	CAFile     = "ca.pem"

	tokenSecret, tlsSecret = "gateway-token", "gateway-tls"
)

// A Folder holds a gateway's policy, secrets and log.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// SecretFile returns the file of a secret.
func (f Folder) SecretFile(name string) string { return f.path("secrets/" + name + ".json") }

// Open returns the configuration of a gateway that has no AWS credentials, and its ledger, which the caller closes.
// The first time, it makes the token key and the certificate.
func (f Folder) Open() (gateway.Config, *ledger.File, error) {
	c := gateway.Config{Policy: func(context.Context) (*policy.Policy, error) {
		text, err := os.ReadFile(f.path(PolicyFile))
		if err != nil {
			return nil, err
		}
		return policy.Parse(text)
	}}
	secrets{func(_ context.Context, name string) ([]byte, error) {
		return fs.ReadFile(os.DirFS(f.path("secrets")), name+".json")
	}, tokenSecret, tlsSecret}.fill(&c)
	if _, err := os.Stat(f.SecretFile(tokenSecret)); errors.Is(err, fs.ErrNotExist) {
		if err := f.create(); err != nil {
			return c, nil, err
		}
	}
	log, err := ledger.OpenFile(f.path(LogFile))
	c.Ledger = log
	return c, log, err
}

// create writes the token key last, since its file says that all are there.
func (f Folder) create() error {
	a, err := supplierapi.NewAuthority(3*365*24*time.Hour, deployment.GatewayName)
	if err != nil {
		return err
	}
	pair, _ := json.Marshal(deployment.TLSSecret{Certificate: string(a.Certificate), Key: string(a.Key)}) // strings always encode
	key, _ := json.Marshal(deployment.APISecret{Key: rand.Text() + rand.Text()})
	if err := errors.Join(os.MkdirAll(f.path("secrets"), 0o700), os.WriteFile(f.path(CAFile), a.CA, 0o644), os.WriteFile(f.SecretFile(tlsSecret), pair, 0o600)); err != nil {
		return err
	}
	return os.WriteFile(f.SecretFile(tokenSecret), key, 0o600)
}
