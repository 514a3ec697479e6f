//go:build stack

package rollout

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

func TestTheGatewayGetsACertificateOnceAndAPolicyUntilItIsTheOperators(t *testing.T) {
	t.Parallel()
	o, ctx := newOperator(t, "governed"), t.Context()
	o.Config.SupplierAPI, o.Config.Gateway.InternalRanges = config.ReferenceSupplier, []string{"10.1.0.0/16"}
	s := o.Config.Settings()
	for name, value := range map[string]*string{s.TokenSecret(): new(`{"key": "the-key"}`), s.TLSSecret(): nil} {
		harness.Must(secretsmanager.NewFromConfig(o.AWS).CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &name, SecretString: value}))(t)
	}
	harness.Check(t, stack.CreateTable(s.GatewayTable()))
	policies := dynamo.New(o.AWS, s.GatewayTable())
	deploy := func(host string) dynamo.Revision {
		harness.Check(t, o.setUpGateway(ctx, outputs{config.OutputSupplierHost: host}))
		return harness.Must(policies.Revision(ctx))(t)
	}
	served := func() deployment.TLSSecret {
		return harness.Decode[deployment.TLSSecret](t, harness.Must(o.secretText(ctx, s.TLSSecret()))(t))
	}

	first, certificate := deploy("one.example"), served()
	if again := deploy("one.example"); again != first || served() != certificate || !strings.Contains(first.Text, "10.1.0.0/16") {
		t.Errorf("a second deployment changed the certificate, or the policy from %+v", first)
	}
	if moved := deploy("two.example"); moved.Version != 2 || !strings.Contains(moved.Text, "two.example") {
		t.Errorf("the policy is %+v", moved)
	}
	if err := policies.Update(ctx, dynamo.Revision{Text: first.Text, Version: 2}); !errors.Is(err, dynamo.ErrChanged) {
		t.Errorf("an update of an old version gave %v", err)
	}
	own := dynamo.Revision{Text: first.Text, Version: 3}
	harness.Check(t, policies.Update(ctx, own))
	if got := deploy("three.example"); got != own {
		t.Errorf("the operator's policy became %+v", got)
	}
	o.wantSaid(t, "is your own", "three.example")

	harness.Check(t, o.certifyGateway(ctx, time.Now().Add(2*certificateLife)))
	clients := harness.Must(o.readSecret(ctx, s.TokenSecret()))(t)
	for _, pair := range []deployment.TLSSecret{certificate, served()} {
		if served() == certificate || clients.Key != "the-key" || !trusted([]byte(pair.Certificate), []byte(pair.Key), clients.CA, deployment.GatewayName, time.Now()) {
			t.Error("a renewal must keep the key, and leave both certificates trusted")
		}
	}
}
