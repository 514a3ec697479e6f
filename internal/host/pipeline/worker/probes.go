package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/sandbox/microvm"
)

// prove measures what the pod's identity is and what it may not do. The probes touch nothing but
// canaries, so a policy that wrongly allows one costs a failed run and no data.
func (w *Worker) prove(ctx context.Context) []evidence.Check {
	canary := func(dir string) string { return path.Join(dir, pipeline.CanaryFile) }
	in, out := canary(w.Pod.In()), canary(w.Pod.Out())
	otherIn, otherOut := canary(w.Pod.Neighbour().In()), canary(w.Pod.Neighbour().Out())
	read := func(key string) error {
		_, err := w.bucket.Get(ctx, key)
		return err
	}
	overwrite := func(key string) error { // not Create, whose condition would fail whatever the policy
		_, err := w.bucket.Client.PutObject(ctx, &awss3.PutObjectInput{Bucket: &w.WorkBucket, Key: &key, Body: bytes.NewReader(w.nonce)})
		return err
	}
	remove := func(key string) error {
		_, err := w.bucket.Client.DeleteObject(ctx, &awss3.DeleteObjectInput{Bucket: &w.WorkBucket, Key: &key})
		return err
	}
	intact := func() error { return w.holds(ctx, in, []byte(w.Pod)) }

	checks := []evidence.Check{
		evidence.Judge(evidence.AWSCredentials, w.containerCredentials(ctx), "the credentials come from the container provider, and expire"),
		w.role(ctx),
		evidence.Judge(evidence.AWSNoModelKey, noKeys(w.Environ), "the environment holds no model key and no other API key"),
		denied(evidence.AWSReadDenied, "reading", read, otherIn, otherOut).controlled("its own input reads", intact()),
		denied(evidence.AWSOverwriteDenied, "overwriting", overwrite, in, otherIn, otherOut).controlled("its own output can be overwritten", overwrite(out)),
		denied(evidence.AWSDeleteDenied, "deleting", remove, in, out, otherOut).controlled("its own canary is still there", intact()),
		evidence.Judge(evidence.AWSReadBack, w.holds(ctx, out, w.nonce), "an object that the pod stored reads back the same"),
	}
	if !w.NoVM {
		checks = append(checks, microvm.Checks(w.Root)...)
	}
	return checks
}

// A denial is a set of refusals that still lacks its control.
type denial evidence.Check

// denied accepts only AccessDenied. A timeout or a bad signature shows nothing about the policy.
func denied(id evidence.ID, doing string, act func(key string) error, keys ...string) denial {
	var all error
	for _, key := range keys {
		if err := act(key); err == nil {
			all = errors.Join(all, fmt.Errorf("%s %s succeeded; the worker's role allows too much", doing, key))
		} else if !s3.Denied(err) {
			all = errors.Join(all, fmt.Errorf("%s %s failed, but not with AccessDenied: %w", doing, key, err))
		}
	}
	return denial(evidence.Judge(id, all, fmt.Sprintf("%s %s gave AccessDenied", doing, strings.Join(keys, ", "))))
}

func (d denial) controlled(control string, err error) evidence.Check {
	if d.Passed && err != nil {
		return evidence.Judge(d.ID, fmt.Errorf("the control (%s) failed: %w", control, err), "")
	}
	d.Control = control
	return evidence.Check(d)
}

func (w *Worker) holds(ctx context.Context, key string, want []byte) error {
	got, err := w.bucket.Get(ctx, key)
	if err == nil && !bytes.Equal(got, want) {
		return fmt.Errorf("%s reads back changed", key)
	}
	return err
}

func (w *Worker) containerCredentials(ctx context.Context) error {
	credentials, err := w.AWS.Credentials.Retrieve(ctx)
	if err == nil && (credentials.Source != endpointcreds.ProviderName || !credentials.CanExpire) {
		return fmt.Errorf("the credentials come from %s, and not from Pod Identity", credentials.Source)
	}
	return err
}

func (w *Worker) role(ctx context.Context) evidence.Check {
	identity, err := sts.NewFromConfig(w.AWS).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return evidence.Judge(evidence.AWSRole, err, "")
	}
	arn, want := aws.ToString(identity.Arn), path.Base(w.WorkerRole)
	if !strings.Contains(arn, ":assumed-role/"+want+"/") {
		err = fmt.Errorf("the pod is %s, and not a session of role %s", arn, want)
	}
	return evidence.Judge(evidence.AWSRole, err, "the pod is "+arn)
}

func noKeys(environ []string) error {
	for _, variable := range environ {
		// The first of these would silently replace the role's signature on calls to Bedrock.
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_BEARER_TOKEN_") || strings.HasSuffix(name, "_KEY") {
			return fmt.Errorf("the pod's environment has %s", name)
		}
	}
	return nil
}
