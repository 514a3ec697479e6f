// Package worker is the work stage inside a pod, between the pod's two folders of the work bucket.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/work"
)

const (
	assignmentPoll = 200 * time.Millisecond
	// modelTurns is how many cases wait for the model at once.
	modelTurns = 8
)

// A Worker is one start of one pod.
type Worker struct {
	pipeline.Env
	Pod deployment.PodUID
	// Features say which checks to make. The gates have their own list of those that they require.
	Features evidence.Profile
	// Environ is the pod's environment, Root its file system, and Scratch the part of it that can be written.
	Environ       []string
	Root, Scratch fs.FS
	RoleDir       string

	bucket  *s3.Store
	nonce   []byte
	secrets *secret.Scanner
}

// Run writes a claim for each case and then their list. A case that fails has a claim too,
// so an error means that there is no evidence, and that another Job should try.
func (w *Worker) Run(ctx context.Context) error {
	w.bucket, w.nonce, w.secrets = s3.New(w.AWS, w.WorkBucket), []byte(rand.Text()), secret.NewScanner()
	w.bucket.Blind = true
	err := w.run(ctx)
	if err != nil { // it goes into the pod's status, and from there into a report
		return cmp.Or(w.secrets.Scan("the worker's error", []byte(err.Error())), err)
	}
	return nil
}

func (w *Worker) run(ctx context.Context) error {
	// Storing is outside the timer, so that a case that runs out of time still leaves its evidence.
	timed, cancel := context.WithTimeout(ctx, w.Timers.Worker)
	defer cancel()
	assignment, err := w.await(timed)
	if err != nil {
		return err
	}
	a := assignment.Admission
	// A second start would repeat this attempt's request ids at the supplier API.
	if err := w.bucket.Create(ctx, path.Join(w.Pod.Out(), pipeline.CanaryFile), w.nonce); errors.Is(err, store.ErrExists) {
		return errors.New("this pod was started twice")
	} else if err != nil {
		return err
	}
	controller, err := w.controller(timed, assignment)
	if err != nil {
		return err
	}
	defer controller.Sandbox.Close()
	batch := controller.Open(timed, inputs{w}, a)
	if batch.Len() == 1 { // beside other cases, files come and go during a scan; the last scan covers those
		controller.Scratch = w.Scratch
	}

	if batch.Len() > deployment.MaxCases {
		refusal := pipeline.Entry{RunID: a.Batch, CaseID: a.Case.ID}.Failed(assignment.Attempt, run.Errorf(run.InvalidInput,
			"%s holds %d cases, and the pipeline takes at most %d in one file; split it, or use `bidproof run`", a.File, batch.Len(), deployment.MaxCases))
		return w.deliver(ctx, assignment, 1, func(int) *run.Claim { return refusal })
	}
	return w.deliver(ctx, assignment, batch.Len(), func(i int) *run.Claim { return w.work(timed, batch, i) })
}

// deliver stores n claims, each as soon as it is made, and then their list.
func (w *Worker) deliver(ctx context.Context, assignment *pipeline.Assignment, n int, claim func(int) *run.Claim) error {
	listing := pipeline.Listing{Schema: pipeline.ListingSchema, Runs: make([]pipeline.Entry, n)}
	var group errgroup.Group
	group.SetLimit(w.parallelism())
	for i := range n {
		group.Go(func() error {
			c := claim(i)
			listing.Runs[i] = pipeline.Entry{RunID: c.Evidence.RunID, CaseID: c.Evidence.CaseID}
			w.For(assignment.Admission.Origin, c.Evidence.RunID).Info("worked the case", "attempt", assignment.Attempt, "passed", c.Evidence.Error == nil)
			return put(ctx, w, pipeline.ClaimKey(w.Pod, c.Evidence.RunID), c)
		})
	}
	if err := errors.Join(group.Wait(), w.secrets.ScanFS(w.Scratch)); err != nil {
		return err
	}
	return put(ctx, w, path.Join(w.Pod.Out(), pipeline.ManifestFile), &listing)
}

func (w *Worker) parallelism() int {
	if w.HasModel() {
		return modelTurns
	}
	return runtime.GOMAXPROCS(0)
}

func (w *Worker) work(ctx context.Context, batch *work.Batch, i int) *run.Claim {
	claim := batch.Work(ctx, i)
	if cause := claim.Evidence.Error; cause != nil && cause.Code != run.InvalidInput && ctx.Err() != nil {
		claim.Evidence.Error = run.Errorf(cause.Code, "the worker's time (%s) ran out: %v", w.Timers.Worker, cause)
	}
	return claim
}

// await polls for the manifest. The launcher writes it before the pod starts, but a new pod's identity and network may be late.
func (w *Worker) await(ctx context.Context) (*pipeline.Assignment, error) {
	var last error
	for {
		assignment, _, err := pipeline.Find[pipeline.Assignment](ctx, w.bucket, path.Join(w.Pod.In(), pipeline.ManifestFile))
		if errors.Is(err, pipeline.ErrMalformed) || err == nil && (assignment.Schema != pipeline.AssignmentSchema || assignment.Admission == nil) {
			return nil, errors.Join(errors.New("the worker cannot read its assignment; deploy the image and the functions together"), err)
		} else if err == nil {
			return assignment, nil
		} else if ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("no inputs came in %s; check the pod's identity and its route to S3: %w", w.Timers.Worker, cmp.Or(last, err))
		case <-time.After(assignmentPoll):
		}
	}
}

// put scans a document before any of it leaves the pod.
func put[T any](ctx context.Context, w *Worker, key string, document *T) error {
	data, err := json.Marshal(document)
	if err := errors.Join(err, w.secrets.Scan(key, data)); err != nil {
		return err
	}
	return w.bucket.Create(ctx, key, data)
}

// inputs are the sources that the launcher staged.
type inputs struct{ *Worker }

func (in inputs) Get(ctx context.Context, key string) ([]byte, error) {
	return in.bucket.Get(ctx, path.Join(in.Pod.In(), key))
}
