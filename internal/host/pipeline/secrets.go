package pipeline

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/secret/awssecret"
)

// APISecret returns the key in a secret, and its authority.
func (e Env) APISecret(ctx context.Context, secretID string) (secret deployment.APISecret, _ error) {
	text, err := awssecret.Read(ctx, e.AWS, secretID)
	if err == nil && (json.Unmarshal(text, &secret) != nil || secret.Key == "") { // the decoder's error could quote it
		err = fmt.Errorf(`secret %s is not JSON like {"key": "...", "ca": "PEM"}`, secretID)
	}
	return secret, err
}

// Supplier returns a client of the supplier API with the key in a secret, and that key.
func (e Env) Supplier(ctx context.Context, secretID string) (*supplierapi.Client, string, error) {
	secret, err := e.APISecret(ctx, secretID)
	if err != nil {
		return nil, "", err
	}
	config := supplierapi.Config{URL: e.SupplierURL, Key: secret.Key}
	if secret.CA != "" {
		config.CA = []byte(secret.CA)
	}
	client, err := supplierapi.NewClient(config)
	return client, secret.Key, err
}
