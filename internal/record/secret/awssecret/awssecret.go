// Package awssecret reads AWS Secrets Manager.
package awssecret

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
)

// Read returns a secret's text. Nothing is cached, so that a rotated key applies at once.
func Read(ctx context.Context, config aws.Config, id string) ([]byte, error) {
	out, err := secretsmanager.NewFromConfig(config).GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &id})
	if err != nil {
		return nil, fmt.Errorf("reading secret %s: %w", id, err)
	}
	return []byte(aws.ToString(out.SecretString)), nil
}
