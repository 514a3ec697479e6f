package publish_test

import (
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/publish"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// gated returns a run that has passed the gates, and a publisher to an empty store.
func gated(t *testing.T) (*run.Admission, local.Outcome, publish.Publisher) {
	t.Helper()
	r := localtest.Runner(t, local.Config{})
	o := localtest.Publish(t, r, localtest.Workstations())
	a := must(audit.Load(t.Context(), audit.Dir{Store: r.Store, Key: o.Tenant.RunDir(o.RunID)})).Admission
	reports := must(folder.Open(t.TempDir()))
	t.Cleanup(func() { _ = reports.Close() })
	return &a, o, publish.Publisher{Reports: reports, Sources: r.Store, Signer: r.Signer}
}

// dying writes file by file, as S3 does, and fails when it has no writes left.
type dying struct {
	store.Store
	left *int
}

func (d dying) Create(ctx context.Context, key string, data []byte) error {
	if *d.left--; *d.left < 0 {
		return errors.New("killed")
	}
	return d.Store.Create(ctx, key, data)
}

func (d dying) Commit(ctx context.Context, dir string, files []store.File) error {
	for _, f := range files {
		if f.Data = must(io.ReadAll(f.Open())); f.From != "" {
			f.Data = must(d.Get(ctx, f.From))
		}
		if err := d.Create(ctx, path.Join(dir, f.Name), f.Data); err != nil {
			return err
		}
	}
	return nil
}

func TestAPublishThatDiesAtAnyWriteIsCompletedByTheNext(t *testing.T) {
	a, o, p := gated(t)
	trusted := []attest.PublicKey{must(attest.PublicKeyOf(p.Signer.Public()))}
	for writes, died := 0, true; died; writes++ {
		reports := must(folder.Open(t.TempDir()))
		p.Reports = dying{reports, new(writes)}
		_, err := p.Publish(t.Context(), a, o.Claim, o.Verdict)
		died, p.Reports = err != nil, reports
		s := must(p.Publish(t.Context(), a, o.Claim, o.Verdict))
		_, err = audit.Verify(t.Context(), audit.Dir{Store: reports, Key: s.Tenant.RunDir(s.RunID)}, trusted)
		if listed := must(reports.List(t.Context(), "summaries")); err != nil || len(listed) != 1 {
			t.Errorf("after %d writes: %v, listed as %v", writes, err, listed)
		}
		_ = reports.Close()
	}
}

func TestAClaimThatSkippedTheGatesIsNotPublished(t *testing.T) {
	a, o, p := gated(t)
	if s := must(p.Publish(t.Context(), a, o.Claim, run.Verdict{})); s.Published() || s.Winner != nil {
		t.Errorf("published %+v", s.Result)
	}
}

func TestAWorkerCannotChooseWhereItsFailureIsWritten(t *testing.T) {
	a, o, p := gated(t)
	o.Claim.Evidence.RunID = "../../runs/default/x"
	s := must(p.Publish(t.Context(), a, o.Claim, run.Verdict{Error: run.Errorf(run.GateFailed, "no")}))
	if s.RunID != a.Batch || must(p.Reports.List(t.Context(), "runs")) != nil {
		t.Errorf("recorded as %s", s.RunID)
	}
}

func TestTheFirstFailureStandsUntilAReportSupersedesIt(t *testing.T) {
	a, o, p := gated(t)
	fail := func(cause string) *run.Summary {
		return must(publish.Fail(t.Context(), p.Reports, a.Origin, run.Errorf(run.Infrastructure, "%s", cause)))
	}
	if fail("first"); fail("second").Error.Message != "first" {
		t.Error("a failure was overwritten")
	}
	if s := must(p.Publish(t.Context(), a, o.Claim, o.Verdict)); !s.Published() || !fail("third").Published() || !strings.Contains(s.Dir, "runs") {
		t.Errorf("the report did not supersede the failure: %+v", s.Result)
	}
}
