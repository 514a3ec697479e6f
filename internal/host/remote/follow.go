package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/history"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

const parallelReads = 16

// A Result is how one run ended.
type Result struct {
	run.Summary
	Evidence run.Evidence
	// Of is the number of runs that were asked about with this one.
	Of int
}

// Follow reports the result of a run, or of each run of a tabulation in order, and returns how many have none.
// It waits for results until the given time; one in the past means a single look.
func (c *Client) Follow(ctx context.Context, id run.ID, until time.Time, report func(*Result)) (pending int, err error) {
	var runs []pipeline.Entry
	err = c.poll(ctx, until, func() (err error) {
		runs, err = c.runsOf(ctx, id)
		return err
	})
	if err != nil || runs == nil {
		return 1, c.explain(err)
	}
	for chunk := range slices.Chunk(runs, parallelReads) {
		results := make([]*Result, len(chunk))
		group, ctx := errgroup.WithContext(ctx)
		for i, entry := range chunk {
			group.Go(func() error {
				return c.poll(ctx, until, func() (err error) {
					results[i], err = c.result(ctx, entry.RunID)
					return err
				})
			})
		}
		if err := group.Wait(); err != nil {
			return 0, err
		}
		for _, result := range results {
			if result == nil {
				pending++
			} else {
				result.Of = len(runs)
				report(result)
			}
		}
	}
	return pending, nil
}

// poll repeats a look while it gives store.ErrNotFound and there is time. Finding nothing is no error.
func (c *Client) poll(ctx context.Context, until time.Time, look func() error) error {
	for {
		if err := look(); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if time.Now().After(until) {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// runsOf prefers a tabulation's list, which supersedes a failure from before its cases were known.
func (c *Client) runsOf(ctx context.Context, id run.ID) ([]pipeline.Entry, error) {
	var listing pipeline.Listing
	if err := get(ctx, c.reports, deployment.BatchKey(c.tenant, id), &listing); !errors.Is(err, store.ErrNotFound) {
		return listing.Runs, err
	}
	if _, err := c.dirOf(ctx, id); err != nil {
		return nil, err
	}
	return []pipeline.Entry{{RunID: id}}, nil
}

// dirOf prefers a report, which supersedes a failure.
func (c *Client) dirOf(ctx context.Context, id run.ID) (string, error) {
	dir := c.tenant.RunDir(id)
	_, err := c.reports.Get(ctx, path.Join(dir, run.AttestationFile))
	if errors.Is(err, store.ErrNotFound) {
		dir = c.tenant.FailureDir(id)
		_, err = c.reports.Get(ctx, path.Join(dir, run.SummaryFile))
	}
	return dir, err
}

func (c *Client) result(ctx context.Context, id run.ID) (*Result, error) {
	var r Result
	dir, err := c.dirOf(ctx, id)
	if err == nil {
		err = errors.Join(get(ctx, c.reports, path.Join(dir, run.SummaryFile), &r.Summary), get(ctx, c.reports, path.Join(dir, run.EvidenceFile), &r.Evidence))
	}
	if err != nil {
		return nil, err
	}
	r.Dir = c.reports.Locate(dir)
	if r.Published() {
		r.Replaces, _ = history.Predecessors(ctx, c.reports, &r.Summary) // the result stands without it
	}
	return &r, nil
}

// get allows unknown fields, since a deployment may be newer than this program.
func get[T any](ctx context.Context, s store.Store, key string, document *T) error {
	data, err := s.Get(ctx, key)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, document); err != nil {
		return fmt.Errorf("%s: %w", s.Locate(key), err)
	}
	return nil
}

// Progress says how far a run with no result has come. It needs rights that a caller may lack, and then says less.
func (c *Client) Progress(ctx context.Context, id run.ID) string {
	var a run.Admission
	switch err := get(ctx, c.work, deployment.AdmissionKey(c.tenant, id), &a); {
	case err == nil:
		return fmt.Sprintf("%s was admitted at %s, and is queued or running", a.Case.ID, a.Started.Local().Format(time.DateTime))
	case errors.Is(err, store.ErrNotFound):
		return fmt.Sprintf("it is not admitted yet, or is no run of tenant %s", c.tenant)
	}
	return fmt.Sprintf("it is queued or running, or is no run of tenant %s", c.tenant)
}
