package decision

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-lambda-go/events"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/pack"
)

// pack is open to whoever may read the run. The caller chooses nothing of what is signed but whether shared inputs
// are left out: the list names what this function has itself just verified, and its type cannot pass for a decision's.
func (h *Handler) pack(ctx context.Context, c call) (none events.APIGatewayProxyResponse, err error) {
	leaveOut, err := pack.LeavesOut(c.request.QueryStringParameters["shared"])
	if err != nil {
		return none, err
	}
	for name := range c.request.QueryStringParameters {
		if name != "shared" {
			return refuse(http.StatusBadRequest, "this route's only parameter is shared")
		}
	}
	dir, signer, trusted, err := h.open(ctx, c)
	if err != nil {
		return none, err
	}
	v, err := audit.Intact(ctx, dir, trusted)
	if err != nil {
		return unverified(c, err)
	}
	record, err := pack.Gather(ctx, dir, v, trusted)
	if errors.Is(err, audit.ErrUnverified) {
		return unverified(c, err)
	} else if err != nil {
		return none, err
	}
	var file bytes.Buffer
	if err := record.Write(ctx, &file, signer, leaveOut); err != nil {
		return none, err
	}
	link, err := pipeline.Offer(ctx, s3.New(h.env.AWS, h.env.WorkBucket), c.tenant, record.File(), file.Bytes())
	if err != nil {
		return none, err
	}
	c.log.Info("signed a pack", "runs", len(record.Runs), "bytes", file.Len())
	return events.APIGatewayProxyResponse{StatusCode: http.StatusSeeOther, Headers: map[string]string{"Location": link, "Cache-Control": "no-store"}}, nil
}

func unverified(c call, cause error) (events.APIGatewayProxyResponse, error) {
	c.log.Error("nothing was packed", "error", cause)
	return refuse(http.StatusConflict, audit.ErrUnverified.Error()+", or one that it replaced does not; the decide function's log says why")
}
