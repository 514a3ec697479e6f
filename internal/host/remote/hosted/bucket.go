// Package hosted is the back end of the dashboard and the API over a deployment.
package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// A Bucket is the api.Backend over a deployment. With only its ReportsBucket known, it can only read.
type Bucket struct {
	deployment.Target
	// AWS returns the credentials with which to act for a tenant, or for api.Every.
	AWS     func(run.Tenant) aws.Config
	Cache   func(run.Tenant) index.Cache
	Trusted func(context.Context) ([]attest.PublicKey, error)
	// Reader is nil where there is no sandbox.
	Reader purchase.Reader
}

var errNoDeployment = api.Refuse(http.StatusNotImplemented, "this server can only read, since it knows only the reports bucket; have whoever runs it name the deployment (`--deployment FILE`)")

func (b *Bucket) reports(tenant run.Tenant) *s3.Store { return s3.New(b.AWS(tenant), b.ReportsBucket) }

// Tenants implements api.Backend.
func (b *Bucket) Tenants(ctx context.Context) ([]run.Tenant, error) {
	return index.Tenants(ctx, b.reports(api.Every))
}

// Book implements api.Backend.
func (b *Bucket) Book(tenant run.Tenant) *index.Book {
	return index.New(b.reports(tenant), tenant, b.Cache(tenant))
}

// Keys implements api.Backend.
func (b *Bucket) Keys(ctx context.Context) ([]attest.PublicKey, error) { return b.Trusted(ctx) }

// Terms implements api.Backend. The deployment names the AWS identity that calls it, which is not a token's holder.
func (b *Bucket) Terms(c api.Caller) (t api.Terms) {
	if b.InboxBucket == "" {
		t.NoUpload, t.NoDecision = errNoDeployment, errNoDeployment
	}
	if c.Name != "" {
		t.NoDecision = api.Refuse(http.StatusNotImplemented, "the deployment would record this server's AWS identity, not yours; decide through the deployment's own API")
	}
	return t
}

// Desk implements api.Backend. Drafts lie in the work bucket.
func (b *Bucket) Desk(tenant run.Tenant) purchase.Desk {
	if b.InboxBucket == "" {
		return purchase.Desk{}
	}
	return purchase.Desk{Store: s3.New(b.AWS(tenant), b.WorkBucket), Tenant: tenant, Reader: b.Reader}
}

// Decide implements api.Backend.
func (b *Bucket) Decide(ctx context.Context, dir audit.Dir, tenant run.Tenant, choice audit.Choice) (*audit.Decision, error) {
	decision, err := remote.New(b.AWS(tenant), b.Target, tenant).Run(run.ID(path.Base(dir.Key))).Decide(ctx, choice)
	return decision, relayed(err)
}

// Declare implements api.Backend.
func (b *Bucket) Declare(ctx context.Context, tenant run.Tenant, d run.Declaration) (*run.Declaration, error) {
	kept, err := remote.New(b.AWS(tenant), b.Target, tenant).Declare(ctx, d)
	return kept, relayed(err)
}

// Answer implements api.Backend.
func (b *Bucket) Answer(ctx context.Context, dir audit.Dir, tenant run.Tenant, reply audit.Reply) (run.ID, error) {
	batch, err := remote.New(b.AWS(tenant), b.Target, tenant).Run(run.ID(path.Base(dir.Key))).Answer(ctx, reply)
	return batch, relayed(err)
}

// relayed tells a deployment that failed from one that refused.
func relayed(err error) error {
	if err != nil && !errors.Is(err, audit.ErrOvertaken) && run.AsError(run.Infrastructure, err).Code != run.InvalidInput {
		return api.Refuse(http.StatusBadGateway, "%v", err)
	}
	return err
}

// Submit implements api.Backend.
func (b *Bucket) Submit(ctx context.Context, tenant run.Tenant, u *api.Upload) (run.ID, error) {
	defer u.Close()
	sent, err := remote.New(b.AWS(tenant), b.Target, tenant).Submit(ctx, u, u.File, u.Options)
	if err != nil {
		return "", err
	}
	return sent.RunID, nil
}

// Progress implements api.Backend. A batch with no list of runs ends as a run of its own id.
func (b *Bucket) Progress(ctx context.Context, tenant run.Tenant, batch run.ID) (p api.Progress, err error) {
	data, err := b.reports(tenant).Get(ctx, deployment.BatchKey(tenant, batch))
	if errors.Is(err, store.ErrNotFound) {
		return api.Progress{Awaited: []run.ID{batch}, Unknown: !b.admitted(ctx, tenant, batch)}, nil
	}
	var listing pipeline.Listing
	if err == nil {
		err = json.Unmarshal(data, &listing)
	}
	for _, entry := range listing.Runs {
		p.Awaited = append(p.Awaited, entry.RunID)
	}
	return p, err
}

// admitted is also false where the work bucket is closed to this server, which can follow a batch without it.
func (b *Bucket) admitted(ctx context.Context, tenant run.Tenant, batch run.ID) bool {
	if b.WorkBucket == "" {
		return false
	}
	_, err := s3.New(b.AWS(tenant), b.WorkBucket).Get(ctx, deployment.AdmissionKey(tenant, batch))
	return err == nil
}
