package launch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/gateway/client"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

const (
	bindingFile     = "pod.json"
	bindingSchema   = "bidproof/pod/1"
	maxListingBytes = 1 << 20
	parallelReads   = 16
)

// A binding names the one pod that an attempt listens to. Kubernetes may start a second, which gets no inputs.
type binding struct {
	Schema string            `json:"schema"`
	Pod    deployment.PodUID `json:"pod"`
	// Since is when the pod's token starts to run, whichever launcher mints it.
	Since time.Time `json:"since,omitzero"`
}

// resume loads the admission, and the pod that an earlier launcher chose. With a pod there has been a Job,
// and making it again would only start a pod that nobody listens to.
func (a *attempt) resume(ctx context.Context) (err error) {
	if a.admission, err = pipeline.Load[run.Admission](ctx, a.work, a.task.Batch.Admission); err != nil {
		return err
	}
	bound, _, err := pipeline.Find[binding](ctx, a.work, a.key(bindingFile))
	if err == nil {
		a.pod, a.since, a.created = bound.Pod, bound.Since, true
		a.waiting = "its first launcher stopped, and the pod had not started or had not finished" // until the pod is seen
		a.log.Info("adopted the Job")
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil
}

// stage gives the attempt's pod its inputs, and the canaries that its probes aim at.
func (a *attempt) stage(ctx context.Context, candidate deployment.PodUID) error {
	if a.pod == "" {
		bound, _, err := pipeline.Settle(ctx, a.work, a.key(bindingFile), &binding{bindingSchema, candidate, time.Now().UTC()})
		if err != nil {
			return err
		}
		a.pod, a.since = bound.Pod, bound.Since
	}
	pass, err := a.pass(ctx)
	if err != nil {
		return err
	}
	manifest, err := json.Marshal(pipeline.Assignment{Schema: pipeline.AssignmentSchema, Attempt: a.task.Attempt(), Admission: a.admission, Gateway: pass})
	if err != nil {
		return err
	}
	files := []store.File{{Name: pipeline.CanaryFile, Data: []byte(a.pod)}}
	for _, source := range a.admission.Sources() {
		if key := a.admission.Tenant.SourceKey(source.SHA256); source.Refused == "" {
			files = append(files, store.File{Name: key, From: key})
		}
	}
	for _, dir := range []string{a.pod.Neighbour().In(), a.pod.Neighbour().Out()} {
		if err := a.work.Create(ctx, path.Join(dir, pipeline.CanaryFile), []byte(a.pod)); err != nil {
			return err
		}
	}
	err = a.work.Commit(ctx, a.pod.In(), append(files, store.File{Name: pipeline.ManifestFile, Data: manifest}))
	if errors.Is(err, store.ErrExists) { // only the manifest can differ: an earlier launcher had another key or release
		err = nil
	}
	a.staged = err == nil
	return err
}

// pass mints the token of this attempt, which lasts no longer than its Job may.
func (a *attempt) pass(ctx context.Context) (client.Pass, error) {
	if a.env.Gateway == "" {
		return client.Pass{}, nil
	}
	secret, err := a.env.APISecret(ctx, a.env.TokenSecret())
	if err != nil {
		return client.Pass{}, err
	}
	grant := token.For(a.admission.Tenant, a.admission.Batch, a.admission.OnlyCase(), a.task.Attempt(), a.since.Add(a.env.Timers.Job))
	minted, err := token.Key(secret.Key).Mint(grant)
	return client.Pass{Token: minted, CA: secret.CA}, err
}

// collect pins what the pod wrote. Later stages read these very bytes, whatever is written to its folder afterwards.
func (a *attempt) collect(ctx context.Context, unfinished string) (*pipeline.Outcome, error) {
	manifest, err := a.work.Read(ctx, s3.Query{Key: path.Join(a.pod.Out(), pipeline.ManifestFile), Limit: maxListingBytes})
	if errors.Is(err, store.ErrNotFound) {
		return failure("%s", unfinished), nil
	} else if err != nil {
		return podsFault(err)
	}
	var listing pipeline.Listing
	if err = strictjson.Decode(manifest.Data, &listing); err == nil {
		err = listing.Check(a.admission)
	}
	if err != nil {
		return failure("the worker's list of cases is refused: %v", err), nil
	}

	outcome := &pipeline.Outcome{Claims: make([]pipeline.PinnedClaim, len(listing.Runs))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i, entry := range listing.Runs {
		group.Go(func() error {
			key, digest := pipeline.ClaimKey(a.pod, entry.RunID), sha256.New()
			object, err := a.work.Copy(ctx, digest, s3.Query{Key: key, Limit: pipeline.MaxClaimBytes})
			outcome.Claims[i] = pipeline.PinnedClaim{Entry: entry, Ref: pipeline.Ref{Key: key, Version: object.Version, SHA256: hex.EncodeToString(digest.Sum(nil))}}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return podsFault(err)
	}
	return outcome, nil
}

// podsFault tells what the pod left out or overfilled from a read that may yet succeed.
func podsFault(err error) (*pipeline.Outcome, error) {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, s3.ErrTooLarge) {
		return failure("the worker's evidence is refused: %v", err), nil
	}
	return nil, err
}
