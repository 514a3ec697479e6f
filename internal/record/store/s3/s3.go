// Package s3 is the store on AWS. Every write is conditional, so that a key is written once.
package s3

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/record/store"
)

const (
	// conflictTries bounds the retries of a 409, which the SDK leaves to its caller.
	conflictTries = 8
	// parallelWrites also bounds how many copied files are in memory.
	parallelWrites = 4
)

// A Store is one bucket.
type Store struct {
	Client *awss3.Client
	Bucket string
	// Blind is for a caller that may not list, and so cannot tell a missing key from a forbidden one.
	Blind bool
}

// New returns the store in bucket. It makes no call.
func New(cfg aws.Config, bucket string) *Store {
	return &Store{Bucket: bucket, Client: awss3.NewFromConfig(cfg, func(o *awss3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil // other servers seldom have a name for each bucket
		o.DisableLogOutputChecksumValidationSkipped = true
	})}
}

// Locate implements store.Store.
func (s *Store) Locate(key string) string { return "s3://" + path.Join(s.Bucket, key) }

// Create implements store.Store.
func (s *Store) Create(ctx context.Context, key string, data []byte) error {
	_, err := s.Upload(ctx, key, data, nil)
	return err
}

// Upload is Create with user metadata. It returns the object's version.
func (s *Store) Upload(ctx context.Context, key string, data []byte, metadata map[string]string) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	for try := 1; ; try++ {
		out, err := s.Client.PutObject(ctx, &awss3.PutObjectInput{
			Bucket: &s.Bucket, Key: &key, Body: bytes.NewReader(data), IfNoneMatch: new("*"), ContentType: contentType(key), Metadata: metadata,
		})
		switch {
		case err == nil:
			return aws.ToString(out.VersionId), nil
		case status(err) == http.StatusPreconditionFailed:
			return s.compare(ctx, key, data) // it may be this caller's own earlier write
		case status(err) != http.StatusConflict || try == conflictTries:
			return "", s.wrap("writing", key, err)
		}
		select {
		case <-ctx.Done():
			return "", s.wrap("writing", key, ctx.Err())
		case <-time.After(rand.N(10 * time.Millisecond << try)):
		}
	}
}

// compare goes by digest, so that a retry needs no more memory than the first try.
func (s *Store) compare(ctx context.Context, key string, data []byte) (version string, err error) {
	got, want := sha256.New(), sha256.Sum256(data)
	stored, err := s.Copy(ctx, got, Query{Key: key, Limit: int64(len(data)) + 1})
	if errors.Is(err, ErrTooLarge) || err == nil && !bytes.Equal(got.Sum(nil), want[:]) {
		return "", s.wrap("writing", key, store.ErrExists)
	}
	return stored.Version, err
}

// Commit implements store.Store. The last file is written only after all the others.
func (s *Store) Commit(ctx context.Context, dir string, files []store.File) error {
	for _, f := range files {
		if err := errors.Join(checkKey(dir), checkKey(f.Name)); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		return nil
	}
	write := func(ctx context.Context, f store.File) (err error) {
		if f.From != "" {
			f.Data, err = s.Get(ctx, f.From)
		} else if f.Render != nil {
			f.Data, err = io.ReadAll(f.Open())
		}
		if err != nil {
			return err
		}
		return s.Create(ctx, path.Join(dir, f.Name), f.Data)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelWrites)
	for _, f := range files[:len(files)-1] {
		group.Go(func() error { return write(groupCtx, f) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return write(ctx, files[len(files)-1])
}

// contentType lets a browser open a report from the console or a presigned link.
// A supplier's original is never given a type that a browser would run.
func contentType(key string) *string {
	switch {
	case path.Ext(key) == ".json":
		return new("application/json")
	case path.Ext(key) == ".md":
		return new("text/plain; charset=utf-8")
	case path.Base(key) == "report.html" && !slices.Contains(strings.Split(key, "/"), "inputs"):
		return new("text/html; charset=utf-8")
	}
	return nil
}

func checkKey(key string) error {
	if !fs.ValidPath(key) || key == "." {
		return fmt.Errorf("%q: %w", key, store.ErrKey)
	}
	return nil
}

func (s *Store) wrap(doing, key string, err error) error {
	return fmt.Errorf("%s %s: %w", doing, s.Locate(key), err)
}

func status(err error) int {
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) {
		return response.HTTPStatusCode()
	}
	return 0
}

func code(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// Denied reports whether a policy refused a call. A bad signature or an expired token is also a 403, but not a denial.
func Denied(err error) bool { return code(err) == "AccessDenied" }
