package finish

import (
	"context"
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/attest/kms"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/publish"
)

// Publish is the state machine's last task.
type Publish struct{ reporter }

// NewPublish returns the publish function.
func NewPublish(env pipeline.Env) *Publish { return &Publish{newReporter(env)} }

// Input is a case that the gates have judged, or else one that Admit rejected.
type Input struct {
	pipeline.Case
	Rejection *pipeline.Rejection `json:"rejection,omitempty"`
}

// Output is small, since the state must hold one for each case of a tabulation.
type Output struct {
	RunID  run.ID       `json:"run_id"`
	Status award.Status `json:"status"`
}

// Handle can be repeated: it then keeps what is written, and completes the summary and the notice.
func (p *Publish) Handle(ctx context.Context, in Input) (_ Output, err error) {
	var summary *run.Summary
	if r := in.Rejection; r != nil {
		r.Origin.Label = r.Label
		summary, err = publish.Fail(ctx, p.reports, r.Origin, r.Error)
	} else if summary, err = p.publish(ctx, in.Case); err != nil {
		err = fmt.Errorf("case %d of batch %s: %w", in.Index, in.Batch.Batch, err)
	}
	if err != nil {
		return Output{}, err
	}
	return Output{summary.RunID, summary.Status}, p.announce(ctx, summary)
}

func (p *Publish) publish(ctx context.Context, c pipeline.Case) (*run.Summary, error) {
	file, err := c.Open(ctx, p.work)
	if err != nil {
		return nil, err
	}
	verdict, err := file.VerdictOf(ctx, deployment.Gates)
	if err == nil && c.Index == 0 {
		err = p.list(ctx, c.Batch.Origin, file.Outcome.Listing())
	}
	publisher := publish.Publisher{Reports: p.reports, Sources: p.work}
	if err == nil && verdict.Error == nil {
		publisher.Signer, err = kms.Open(ctx, p.env.AWS, p.env.SigningKey)
	}
	if err != nil {
		return nil, err
	}
	return publisher.Publish(ctx, file.Admission, file.Claim, verdict)
}
