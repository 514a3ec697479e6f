package pipeline

import (
	"context"
	"mime"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
)

// Offer keeps a file for a day and returns a link to it, since API Gateway passes on neither large answers nor binary ones.
func Offer(ctx context.Context, work *s3.Store, t run.Tenant, name string, data []byte) (string, error) {
	key := deployment.DownloadKey(t, run.NewID())
	if err := work.Create(ctx, key, data); err != nil {
		return "", err
	}
	return work.Link(ctx, key, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
