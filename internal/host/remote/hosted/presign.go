package hosted

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/web/api"
)

// Tickets implements api.Inbox.
func (b *Bucket) Tickets(ctx context.Context, tenant run.Tenant, files []api.Declared, options run.Options) (*api.Tickets, error) {
	if b.InboxBucket == "" {
		return nil, api.ErrNoInbox
	}
	inbox, last := s3.New(b.AWS(tenant), b.InboxBucket), files[len(files)-1]
	metadata, err := pipeline.Metadata(ctx, inbox, tenant, options)
	if err != nil {
		return nil, err
	}
	top := deployment.CasesDir
	if !slices.Contains(deployment.CaseFiles(), last.Name) {
		if top = deployment.TabulationsDir; len(files) > 1 {
			return nil, api.ErrLoneProposals
		}
	}
	dir := path.Join(top, string(tenant), remote.FolderName(run.Stem(last.Name)))
	t := &api.Tickets{Key: path.Join(dir, last.Name)}
	for _, f := range files {
		p, err := presign(ctx, f, inbox, dir, metadata)
		if err != nil {
			return nil, err
		}
		t.Puts = append(t.Puts, p)
	}
	return t, nil
}

func presign(ctx context.Context, f api.Declared, inbox *s3.Store, dir string, metadata map[string]string) (api.Put, error) {
	signed, err := inbox.Presigner().PresignPutObject(ctx, &awss3.PutObjectInput{
		Bucket: &inbox.Bucket, Key: new(path.Join(dir, f.Name)), ContentLength: &f.Size, IfNoneMatch: new("*"), Metadata: metadata,
	})
	if err != nil {
		return api.Put{}, err
	}
	headers := map[string]string{}
	for name := range signed.SignedHeader {
		if name != "Host" {
			headers[name] = signed.SignedHeader.Get(name)
		}
	}
	return api.Put{Name: f.Name, URL: signed.URL, Headers: headers}, nil
}

// Started implements api.Inbox. A batch's id depends on the version that S3 gave its file.
func (b *Bucket) Started(ctx context.Context, tenant run.Tenant, key string) (run.ID, error) {
	if b.InboxBucket == "" {
		return "", api.ErrNoInbox
	}
	inbox, upload := s3.New(b.AWS(tenant), b.InboxBucket), deployment.Upload{Key: key}
	if owner, err := upload.Tenant(); err != nil || owner != tenant {
		return "", api.ErrNotFound
	}
	head, err := inbox.Client.HeadObject(ctx, &awss3.HeadObjectInput{Bucket: &inbox.Bucket, Key: &upload.Key})
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) && slices.Contains([]int{http.StatusNotFound, http.StatusForbidden}, response.HTTPStatusCode()) {
		return "", api.Refuse(http.StatusNotFound, "that file has not arrived; PUT it first") // a caller that may not list gets 403
	} else if err != nil {
		return "", err
	}
	upload.Version = aws.ToString(head.VersionId)
	return upload.Batch(), nil
}

// Link is for api.Service.Link.
func (b *Bucket) Link(ctx context.Context, tenant run.Tenant, key, disposition string) (string, error) {
	return b.reports(tenant).Link(ctx, key, disposition)
}
