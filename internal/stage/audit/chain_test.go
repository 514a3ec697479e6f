package audit_test

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/record/store/s3"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/awstest"
	"github.com/bidproof/bidproof/test/expect"
)

// A stored run is a fixture's, in its own place in a new store.
type stored struct {
	fixture
	audit.Dir
	id     run.ID
	remove func(key string)
}

func (f fixture) inStore(kind string) stored {
	s := stored{fixture: f, id: run.ID(path.Base(f.path))}
	if s.Key = run.DefaultTenant.RunDir(s.id); kind == "bucket" {
		bucket := s3.New(awstest.New(f.T, "reports").Config, "reports")
		s.Store, s.remove = bucket, func(key string) {
			expect.Must(bucket.Client.DeleteObject(f.Context(), &awss3.DeleteObjectInput{Bucket: &bucket.Bucket, Key: &key}))
		}
	} else {
		disk := expect.Must(folder.Open(f.TempDir()))
		f.Cleanup(func() { _ = disk.Close() })
		s.Store, s.remove = disk, func(key string) { expect.Must(0, os.RemoveAll(disk.Locate(key))) }
	}
	for _, name := range f.files() {
		expect.Must(0, s.Store.Create(f.Context(), path.Join(s.Key, name), f.read(name)))
	}
	return s
}

func (s stored) decideIn(into store.Store) (*audit.Decision, error) {
	return audit.Decide(s.Context(), audit.Dir{Store: into, Key: s.Key}, s.trusted(), s.runner.Signer, audit.Choice{NoAward: true, By: "Board", Reason: "Withdrawn"})
}

func (s stored) verify() (*audit.Verified, error) {
	return audit.Verify(s.Context(), s.Dir, s.trusted())
}

func (s stored) shows(what, mention string) {
	s.Helper()
	if _, err := s.verify(); err == nil || !strings.Contains(err.Error(), mention) {
		s.Errorf("%s: got %v, want an error that mentions %q", what, err, mention)
	}
}

func TestInAStoreARemovedDecisionShows(t *testing.T) {
	f := publish(t, localtest.Workstations())
	for _, kind := range []string{"folder", "bucket"} {
		s := f.inStore(kind)
		expect.Must(s.decideIn(s.Store))
		expect.Must(s.decideIn(s.Store))
		second := path.Join(s.Key, "decisions/2.json")
		s.remove(second)
		s.shows(kind+", the last", "decisions/2.json was removed")
		if _, err := s.decideIn(s.Store); !errors.Is(err, audit.ErrUnverified) {
			t.Errorf("%s: deciding in its place gave %v", kind, err)
		}
		if _, err := audit.Load(t.Context(), s.Dir); !errors.Is(err, audit.ErrDamaged) {
			t.Errorf("%s: loading gave %v", kind, err)
		}
		expect.Must(0, s.Store.Create(t.Context(), second, expect.Must(s.Store.Get(t.Context(), run.DefaultTenant.DecisionCopies(s.id)+"/2.json"))))
		expect.Must(s.verify())

		s.remove(second)
		s.remove(path.Join(s.Key, "decisions/1.json"))
		s.shows(kind+", all", "decisions/1.json was removed")
		elsewhere := f.copy()
		expect.Must(elsewhere.decide("harbor"))
		expect.Must(0, s.Store.Create(t.Context(), path.Join(s.Key, "decisions/1.json"), elsewhere.read("decisions/1.json")))
		s.shows(kind+", one signed in a copy", "decisions/1.json differs")
	}
}

// dying is a store that takes only so many writes.
type dying struct {
	store.Store
	writes int
}

func (d *dying) Create(ctx context.Context, key string, data []byte) error {
	if d.writes--; d.writes < 0 {
		return errors.New("killed")
	}
	return d.Store.Create(ctx, key, data)
}

func TestADecisionThatIsCutShortAtAnyWriteRaisesNoAlarm(t *testing.T) {
	f := publish(t, localtest.Workstations())
	for _, kind := range []string{"folder", "bucket"} {
		for writes, recorded := range []int{0, 0, 1, 1} {
			s := f.inStore(kind)
			d, err := s.decideIn(&dying{s.Store, writes})
			if (err == nil) != (recorded == 1) || err == nil && (d.Warning != "") != (writes == 2) {
				t.Errorf("%s, %d writes: %+v, %v", kind, writes, d, err)
			}
			if v, err := s.verify(); err != nil || len(v.Decisions) != recorded || v.Caution != "" {
				t.Fatalf("%s, %d writes: %+v, %v", kind, writes, v, err)
			}
			// The next one makes up for a copy that is missing.
			expect.Must(s.decideIn(s.Store))
			s.remove(path.Join(s.Key, "decisions/1.json"))
			s.shows(kind, "decisions/1.json was removed;")
		}
	}
}

func TestDecisionsWithoutCopiesAreHeldAgainstTheirMarks(t *testing.T) {
	f := publish(t, localtest.Workstations())
	expect.Must(f.decide("northstar"))
	expect.Must(f.decide())
	s := f.inStore("folder")
	for n := range 2 {
		expect.Must(0, s.Store.Create(t.Context(), run.DefaultTenant.DecidedKey(s.id, n+1, time.Now()), nil))
	}
	if v := expect.Must(s.verify()); v.Caution != "" {
		t.Error(v.Caution)
	}
	s.remove(path.Join(s.Key, "decisions/2.json"))
	if v := expect.Must(s.verify()); !strings.Contains(v.Caution, "began decision 2") {
		t.Errorf("the caution is %q", v.Caution)
	}
	s.remove(path.Join(s.Key, run.DecisionsDir))
	s.shows("all", "decisions/1.json was removed")
}

func TestACopyMustEndOnTheDigestThatWasKept(t *testing.T) {
	f := publish(t, localtest.Workstations()).copy()
	digests := []string{expect.Must(f.verify()).Digest, expect.Must(f.decide("northstar")).Digest, expect.Must(f.decide()).Digest}
	for last, name := range map[int]string{2: "", 1: "decisions/2.json", 0: run.DecisionsDir} {
		g := f.copy()
		if name != "" {
			g.write(name, nil)
		}
		for i, digest := range digests {
			if err := expect.Must(g.verify()).EndsOn(strings.ToUpper(digest)); (err == nil) != (i == last) {
				t.Errorf("with %d decisions, digest %d gives %v", last, i, err)
			}
		}
	}
}
