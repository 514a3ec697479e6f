package api

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/host/remote"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/admit"
)

// LinkLife is how long a presigned URL works.
const LinkLife = 15 * time.Minute

type declared struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

type put struct {
	Name    string            `json:"name"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

type tickets struct {
	Key  string `json:"key"`
	Puts []put  `json:"puts"`
}

func (s *Service) inbox(r *http.Request) (*s3.Store, run.Tenant, error) {
	book, err := s.book(r.Context(), r.PathValue("tenant"))
	if err != nil {
		return nil, "", err
	}
	b, ok := s.Backend.(*Bucket)
	if !ok || b.InboxBucket == "" {
		return nil, "", Refuse(http.StatusNotImplemented, "this server has no inbox; POST the files to batches")
	}
	return s3.New(b.AWS(book.Tenant), b.InboxBucket), book.Tenant, nil
}

// postUpload signs one write for each file, of that size and to a new key, with the case last.
func (s *Service) postUpload(w http.ResponseWriter, r *http.Request) error {
	inbox, tenant, err := s.inbox(r)
	if err != nil {
		return err
	}
	var body struct {
		Case      declared   `json:"case"`
		Proposals []declared `json:"proposals"`
		run.Typed
	}
	if err := decode(w, r, &body); err != nil {
		return err
	}
	options, err := body.Parse()
	if err != nil {
		return Refuse(http.StatusBadRequest, "%v", err)
	}
	metadata, err := pipeline.Metadata(r.Context(), inbox, tenant, options)
	if err != nil {
		return err
	}
	top := deployment.CasesDir
	if !slices.Contains(deployment.CaseFiles(), body.Case.Name) {
		if top = deployment.TabulationsDir; len(body.Proposals) > 0 {
			return errLoneProposals
		}
	}
	dir := path.Join(top, string(tenant), remote.FolderName(run.Stem(body.Case.Name)))
	t, files := tickets{Key: path.Join(dir, body.Case.Name)}, append(body.Proposals, body.Case)
	for i, f := range files {
		if err := f.check(files[:i], i == len(files)-1); err != nil {
			return err
		}
		p, err := f.presign(r.Context(), inbox, dir, metadata)
		if err != nil {
			return err
		}
		t.Puts = append(t.Puts, p)
	}
	return answer(w, http.StatusCreated, t)
}

func (f declared) presign(ctx context.Context, inbox *s3.Store, dir string, metadata map[string]string) (put, error) {
	signed, err := presigner(inbox).PresignPutObject(ctx, &awss3.PutObjectInput{
		Bucket: &inbox.Bucket, Key: new(path.Join(dir, f.Name)), ContentLength: &f.Size, IfNoneMatch: new("*"), Metadata: metadata,
	})
	if err != nil {
		return put{}, err
	}
	headers := map[string]string{}
	for name := range signed.SignedHeader {
		if name != "Host" {
			headers[name] = signed.SignedHeader.Get(name)
		}
	}
	return put{f.Name, signed.URL, headers}, nil
}

func (f declared) check(before []declared, last bool) error {
	switch {
	case f.Size < 1 || f.Size > admit.MaxFileSize: // a length of zero would not be signed
		return Refuse(http.StatusBadRequest, "%.80q: give its size, from 1 byte to %d MiB", f.Name, admit.MaxFileSize>>20)
	case slices.ContainsFunc(before, func(other declared) bool { return other.Name == f.Name }):
		return Refuse(http.StatusBadRequest, "two files are named %.80q; rename one", f.Name)
	case !last && slices.Contains(deployment.CaseFiles(), path.Base(f.Name)):
		return Refuse(http.StatusBadRequest, "a proposal named %.80q would start a run of its own; rename it", f.Name)
	}
	return checkName(f.Name, len(before))
}

// getUpload follows the batch that a file started, whose id depends on the version that S3 gave the file.
func (s *Service) getUpload(w http.ResponseWriter, r *http.Request) error {
	inbox, tenant, err := s.inbox(r)
	if err != nil {
		return err
	}
	upload := deployment.Upload{Key: r.URL.Query().Get("key")}
	if owner, err := upload.Tenant(); err != nil || owner != tenant {
		return errNoRun
	}
	head, err := inbox.Client.HeadObject(r.Context(), &awss3.HeadObjectInput{Bucket: &inbox.Bucket, Key: &upload.Key})
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) && slices.Contains([]int{http.StatusNotFound, http.StatusForbidden}, response.HTTPStatusCode()) {
		return Refuse(http.StatusNotFound, "that file has not arrived; PUT it first") // a caller that may not list gets 403
	} else if err != nil {
		return err
	}
	upload.Version = aws.ToString(head.VersionId)
	r.SetPathValue("batch", string(upload.Batch()))
	return s.getBatch(w, r)
}

// Link is for Service.Link.
func (b *Bucket) Link(ctx context.Context, tenant run.Tenant, key, disposition string) (string, error) {
	signed, err := presigner(b.reports(tenant)).PresignGetObject(ctx, &awss3.GetObjectInput{
		Bucket: &b.ReportsBucket, Key: &key, ResponseContentDisposition: &disposition, ResponseContentType: new("application/octet-stream"),
	})
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}

// presigner signs no checksum: the content is not known here, and a plain client sends none.
func presigner(s *s3.Store) *awss3.PresignClient {
	return awss3.NewPresignClient(s.Client, awss3.WithPresignExpires(LinkLife), awss3.WithPresignClientFromClientOptions(func(o *awss3.Options) {
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	}))
}
