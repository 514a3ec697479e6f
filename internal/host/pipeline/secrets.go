package pipeline

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// ReadSecret returns a secret's text. Nothing is cached, so that a rotated key applies at once.
func (e Env) ReadSecret(ctx context.Context, secretID string) ([]byte, error) {
	out, err := secretsmanager.NewFromConfig(e.AWS).GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &secretID})
	if err != nil {
		return nil, fmt.Errorf("reading secret %s: %w", secretID, err)
	}
	return []byte(aws.ToString(out.SecretString)), nil
}

// APISecret returns the key in a secret, and its authority.
func (e Env) APISecret(ctx context.Context, secretID string) (secret deployment.APISecret, _ error) {
	text, err := e.ReadSecret(ctx, secretID)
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
