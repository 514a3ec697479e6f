package s3

import (
	"context"
	"errors"
	"net/http"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/record/store"
)

// Remove is for a key that is no record. It deletes the key's one version, since a plain delete would only hide it.
func (s *Store) Remove(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	head, err := s.Client.HeadObject(ctx, &awss3.HeadObjectInput{Bucket: &s.Bucket, Key: &key})
	if err == nil {
		_, err = s.Client.DeleteObject(ctx, &awss3.DeleteObjectInput{Bucket: &s.Bucket, Key: &key, VersionId: head.VersionId})
	} else if status(err) == http.StatusForbidden { // which a caller that may list only some folders gets for a missing key
		if _, getErr := s.Get(ctx, key); errors.Is(getErr, store.ErrNotFound) {
			return nil
		}
	}
	if err != nil && status(err) != http.StatusNotFound {
		return s.wrap("removing", key, err)
	}
	return nil
}
