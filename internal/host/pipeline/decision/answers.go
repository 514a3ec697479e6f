package decision

import (
	"context"
	"net/http"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// accepted is a batch as the API shows one that has only just been sent.
type accepted struct {
	Batch  run.ID     `json:"batch_id"`
	Tenant run.Tenant `json:"tenant"`
	Done   bool       `json:"done"`
	Runs   []struct{} `json:"runs"`
}

// answer signs the caller's answers into the inbox, where they start a batch. Whoever else can write
// there cannot sign, and so cannot answer in another's name.
func (h *Handler) answer(ctx context.Context, c call) (none events.APIGatewayProxyResponse, err error) {
	var reply audit.Reply
	if err := c.decode(&reply, `{"answers": [{"question": "ID", "answer": "as_read"}], "reason": "TEXT"}`); err != nil {
		return none, err
	}
	reply.By = c.by
	dir, signer, trusted, err := h.open(ctx, c)
	if err != nil {
		return none, err
	}
	v, err := audit.Answerable(ctx, dir, trusted)
	if err != nil {
		return none, err
	}
	order, err := v.Answer(reply)
	if err != nil {
		return none, err
	}
	upload := deployment.Upload{Key: deployment.AnswersKey(c.tenant, c.id, run.NewID())}
	envelope, err := attest.Sign(signer, []attest.Subject{attest.SubjectOf(upload.Key, nil)}, *order)
	if err != nil {
		return none, err
	}
	if upload.Version, err = h.inbox.Upload(ctx, upload.Key, envelope, nil); err != nil {
		return none, err
	}
	c.log.Info("accepted answers", "batch_id", upload.Batch(), "answers", len(order.Answers))
	return respond(http.StatusAccepted, accepted{Batch: upload.Batch(), Tenant: c.tenant, Runs: []struct{}{}})
}
