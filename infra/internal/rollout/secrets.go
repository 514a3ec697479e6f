package rollout

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

// A deployment renews a certificate once less than renewBefore is left.
const (
	certificateLife = 3 * 365 * 24 * time.Hour
	renewBefore     = 365 * 24 * time.Hour
)

// trusted reports whether a client with ca would accept the server as host at the given time.
func trusted(certificate, key []byte, ca, host string, at time.Time) bool {
	pair, err := tls.X509KeyPair(certificate, key)
	roots := x509.NewCertPool()
	if err != nil || !roots.AppendCertsFromPEM([]byte(ca)) {
		return false
	}
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, CurrentTime: at})
	return err == nil
}

func (r *Rollout) secretText(ctx context.Context, name string) ([]byte, error) {
	out, err := secretsmanager.NewFromConfig(r.AWS).GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &name})
	if err != nil {
		return nil, err
	}
	return []byte(aws.ToString(out.SecretString)), nil
}

func (r *Rollout) readSecret(ctx context.Context, name string) (secret deployment.APISecret, _ error) {
	text, err := r.secretText(ctx, name)
	if err == nil && (strictjson.Decode(text, &secret) != nil || secret.Key == "") {
		err = fmt.Errorf(`secret %s must hold {"key": "…"}`, name) // the decoder's error could quote it
	}
	return secret, err
}

func writeSecret[T deployment.APISecret | deployment.TLSSecret](ctx context.Context, r *Rollout, name string, secret T) error {
	data, err := json.Marshal(secret)
	if err == nil {
		_, err = secretsmanager.NewFromConfig(r.AWS).PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: &name, SecretString: new(string(data))})
	}
	return err
}
