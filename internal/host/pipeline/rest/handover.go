package rest

import (
	"bytes"
	"context"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/web/api"
)

// handover has no Packer: this function may sign nothing, so deployment.PackRoute goes to the decide function.
func (h *Handler) handover() api.Handover {
	work := buyers(func(t run.Tenant) *s3.Store { return s3.New(h.as(t), h.env.WorkBucket) })
	return api.Handover{Buyers: work, Offer: func(ctx context.Context, t run.Tenant, name string, data []byte) (string, error) {
		return pipeline.Offer(ctx, work(t), t, name, data)
	}}
}

// buyers is the buyer.Keeper over the work bucket, which keeps each earlier version.
type buyers func(run.Tenant) *s3.Store

func (b buyers) Get(ctx context.Context, t run.Tenant) ([]byte, error) {
	return b(t).Get(ctx, deployment.BuyerKey(t))
}

func (b buyers) Put(ctx context.Context, t run.Tenant, data []byte) error {
	work := b(t)
	_, err := work.Client.PutObject(ctx, &awss3.PutObjectInput{Bucket: &work.Bucket, Key: new(deployment.BuyerKey(t)), Body: bytes.NewReader(data)})
	return err
}
