package rollout

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// setUpGateway stores what no template should hold. Until it has, the gateway answers nobody.
func (r *Rollout) setUpGateway(ctx context.Context, out outputs) error {
	if !r.Config.HasGateway() {
		return nil
	}
	if err := r.certifyGateway(ctx, time.Now().Add(renewBefore)); err != nil {
		return fmt.Errorf("the gateway's certificate: %w", err)
	}
	return r.writePolicy(ctx, out)
}

// certifyGateway makes a certificate unless the one that is there is good until then.
func (r *Rollout) certifyGateway(ctx context.Context, until time.Time) error {
	s := r.Config.Settings()
	clients, err := r.readSecret(ctx, s.TokenSecret())
	if err != nil {
		return err
	}
	text, err := r.secretText(ctx, s.TLSSecret())
	if err != nil && !is(err, "ResourceNotFoundException") { // which is the answer while it has no value
		return err
	}
	var held deployment.TLSSecret
	readable := json.Unmarshal(text, &held) == nil
	goodAt := func(at time.Time) bool {
		return readable && trusted([]byte(held.Certificate), []byte(held.Key), clients.CA, deployment.GatewayName, at)
	}
	if goodAt(until) {
		return nil
	}
	authority, err := supplierapi.NewAuthority(certificateLife, deployment.GatewayName)
	if err != nil {
		return err
	}
	// The tasks serve the old certificate a little longer, so new runs must trust both. One that is lost or damaged is trusted no more.
	if !goodAt(time.Now()) {
		clients.CA = ""
	}
	clients.CA = string(authority.CA) + clients.CA
	if err := writeSecret(ctx, r, s.TokenSecret(), clients); err != nil {
		return err
	}
	return writeSecret(ctx, r, s.TLSSecret(), deployment.TLSSecret{Certificate: string(authority.Certificate), Key: string(authority.Key)})
}

// writePolicy keeps the policy in step with the file, until an operator writes one of their own.
func (r *Rollout) writePolicy(ctx context.Context, out outputs) error {
	t := dynamo.New(r.AWS, r.Config.Settings().GatewayTable())
	standard, err := r.Config.GatewayPolicy(out[config.OutputSupplierHost])
	held, heldErr := t.Revision(ctx)
	switch err := errors.Join(err, heldErr); {
	case err != nil || held.Text == string(standard):
		return err
	case held.Version > 0 && !held.Standard:
		r.say("The gateway's policy (version %d) is your own, and is left as it is. Runs need what this one allows:\n\n%s", held.Version, standard)
		return nil
	}
	r.say("The gateway's policy is now at version %d; `bidproof policy show` prints it.", held.Version+1)
	return t.Update(ctx, dynamo.Revision{Text: string(standard), Version: held.Version + 1, Standard: true})
}
