package s3

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

// LinkLife is how long a presigned URL works.
const LinkLife = 15 * time.Minute

// Link returns a URL that gives a key as a download, of no type that a browser would run.
func (s *Store) Link(ctx context.Context, key, disposition string) (string, error) {
	signed, err := s.Presigner().PresignGetObject(ctx, &awss3.GetObjectInput{
		Bucket: &s.Bucket, Key: &key, ResponseContentDisposition: &disposition, ResponseContentType: new("application/octet-stream"),
	})
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}

// Presigner signs no checksum: the content is not known here, and a plain client sends none.
func (s *Store) Presigner() *awss3.PresignClient {
	return awss3.NewPresignClient(s.Client, awss3.WithPresignExpires(LinkLife), awss3.WithPresignClientFromClientOptions(func(o *awss3.Options) {
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	}))
}
