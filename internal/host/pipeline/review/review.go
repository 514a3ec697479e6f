// Package review is the correlate and gates stages over the work bucket.
package review

import (
	"context"
	"fmt"

	"github.com/bidproof/bidproof/internal/gateway/dynamo"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/correlate"
	"github.com/bidproof/bidproof/internal/stage/gates"
)

// A Handler judges one case, and passes on a reference to its verdict.
type Handler struct {
	env   pipeline.Env
	work  *s3.Store
	stage deployment.Part
	judge func(context.Context, pipeline.Env, *pipeline.File) (run.Verdict, error)
}

// NewCorrelate returns the correlate function.
func NewCorrelate(env pipeline.Env) *Handler {
	return &Handler{env, s3.New(env.AWS, env.WorkBucket), deployment.Correlate, correlated}
}

// NewGates returns the gates function.
func NewGates(env pipeline.Env) *Handler {
	return &Handler{env, s3.New(env.AWS, env.WorkBucket), deployment.Gates, gated}
}

// Handle returns the state for the next stage. A verdict against the claim is passed on like any other.
func (h *Handler) Handle(ctx context.Context, c pipeline.Case) (pipeline.Case, error) {
	file, err := c.Open(ctx, h.work)
	if err != nil {
		return c, fmt.Errorf("case %d of batch %s: %w", c.Index, c.Batch.Batch, err)
	}
	verdict, err := h.judge(ctx, h.env, file)
	if err != nil {
		return c, fmt.Errorf("run %s: %w", file.RunID(), err)
	}
	log := h.env.For(c.Batch.Origin, file.RunID())
	if h.stage == deployment.Gates && verdict.Error != nil && verdict.Error.Code == run.GateFailed {
		h.env.Emit(log, "the gates stopped the run", deployment.Metrics{deployment.GateRejections: 1})
	} else { // the cause is not logged, since correlate's may be the pod's own words, as yet unscanned
		log.Info("judged the claim", "passed", verdict.Error == nil)
	}
	return file.Judge(ctx, h.stage, verdict)
}

func correlated(ctx context.Context, env pipeline.Env, file *pipeline.File) (_ run.Verdict, err error) {
	var log *supplierapi.Client
	if env.SupplierURL != "" {
		if log, _, err = env.Supplier(ctx, env.AuditSecret); err != nil {
			return run.Verdict{}, err
		}
	}
	verdict, err := correlate.Correlate(ctx, log, file.Claim)
	if err != nil || env.Gateway == "" {
		return verdict, err
	}
	return correlate.Gateway(ctx, dynamo.New(env.AWS, env.GatewayTable()), file.Admission, file.Outcome.RunIDs(), file.Claim, verdict)
}

func gated(ctx context.Context, env pipeline.Env, file *pipeline.File) (run.Verdict, error) {
	verdict, err := file.VerdictOf(ctx, deployment.Correlate)
	var key string
	if err == nil && env.SupplierURL != "" {
		_, key, err = env.Supplier(ctx, env.SupplierSecret)
	}
	if err != nil {
		return verdict, err
	}
	return gates.Check(file.Admission, file.Claim, verdict, gates.Policy{Profile: env.Profile(), Secrets: secret.NewScanner(key)}), nil
}
