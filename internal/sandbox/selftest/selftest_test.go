//go:build linux

package selftest_test

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
)

func TestAsOrdinaryUser(t *testing.T) { sandboxtest.RepeatAsOrdinaryUser(t) }

// subjects are a key, and a listener that stands for the supplier API or a metadata service.
func subjects(t *testing.T) selftest.Subjects {
	key := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(key, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return selftest.Subjects{SecretFiles: []string{key}, Address: listener.Addr().String()}
}

func ids(checks []evidence.Check, passed bool) (list []evidence.ID) {
	for _, c := range checks {
		if c.Passed == passed {
			list = append(list, c.ID)
		}
	}
	return list
}

// catalogued lists the checks that Prove owes a deployment: those before RolesConfined.
func catalogued(profile ...evidence.Feature) []evidence.ID {
	required, _ := evidence.Profile(profile).Checks()
	return required[:slices.Index(required, evidence.RolesConfined)]
}

func TestEveryCheckInTheCataloguePasses(t *testing.T) {
	for _, s := range []selftest.Subjects{{}, subjects(t)} {
		record, checks := selftest.Prove(t.Context(), sandboxtest.New(t), s)
		if diff := cmp.Diff(catalogued(), ids(checks, true)); diff != "" {
			t.Errorf("%v\n%s", evidence.FirstFailure(checks), diff)
		}
		if record.Controller.UID != os.Getuid() || !slices.Contains(record.Arguments, "--unshare-net") || record.Bubblewrap == "" {
			t.Errorf("the record is %+v", record)
		}
	}
}

func TestEachWeakeningFailsItsOwnChecks(t *testing.T) {
	s := subjects(t)
	for _, w := range sandboxtest.Weakenings(s.SecretFiles[0]) {
		t.Run(w.Name, func(t *testing.T) {
			w.Apply(t)
			_, checks := selftest.Prove(t.Context(), sandboxtest.New(t), s)
			failed := ids(checks, false)
			if i := slices.Index(failed, evidence.NetworkInterfaces); i >= 0 && w.Name == "network shared" {
				failed = slices.Delete(failed, i, i+1) // It fails too, except on a machine that has only lo.
			}
			if diff := cmp.Diff(w.Fails, failed); diff != "" {
				t.Errorf("%v\n%s", evidence.FirstFailure(checks), diff)
			}
		})
	}
}

func TestARefusalWithoutItsControlShowsNothing(t *testing.T) {
	s := subjects(t)
	s.SecretFiles = append(s.SecretFiles, filepath.Join(t.TempDir(), "absent"))
	s.Address = "127.0.0.1:0"
	_, checks := selftest.Prove(t.Context(), sandboxtest.New(t), s)
	if diff := cmp.Diff([]evidence.ID{evidence.HiddenSecrets, evidence.NetworkConnect}, ids(checks, false)); diff != "" {
		t.Error(diff)
	}
	if err := evidence.FirstFailure(checks); !strings.Contains(err.Error(), "its control failed") {
		t.Error(err)
	}
}

func TestAProbeThatNeverRanIsNotARefusal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, checks := selftest.Prove(ctx, sandboxtest.New(t), selftest.Subjects{})
	if diff := cmp.Diff([]evidence.ID{evidence.LayerVersion, evidence.ControllerRecorded}, ids(checks, true)); diff != "" || len(checks) != len(catalogued()) {
		t.Errorf("of %d checks, these passed:\n%s", len(checks), diff)
	}
}

func TestThePolicyHoldsWhereAFileWithoutAPathCannotBeStarted(t *testing.T) {
	bwrap := sandboxtest.New(t).Bubblewrap().Path
	sandboxtest.ReplaceBubblewrap(t, `exec `+bwrap+` "${@/#\/proc\/self\/fd\/3//input}"`)
	record, checks := selftest.Prove(t.Context(), sandboxtest.New(t), selftest.Subjects{})
	if err := evidence.FirstFailure(checks); err != nil || slices.Contains(record.Arguments, "--symlink") {
		t.Errorf("%v, with the arguments %q", err, record.Arguments)
	}
}

func TestALeakedVariableIsRecordedWithoutItsValue(t *testing.T) {
	bwrap := sandboxtest.New(t).Bubblewrap().Path
	sandboxtest.ReplaceBubblewrap(t, `export AWS_SECRET_ACCESS_KEY=hunter2; exec `+bwrap+` "${@/#--clearenv/--new-session}"`)
	_, checks := selftest.Prove(t.Context(), sandboxtest.New(t), selftest.Subjects{})
	if text, _ := json.Marshal(checks); !strings.Contains(string(text), "AWS_SECRET_ACCESS_KEY") || strings.Contains(string(text), "hunter2") {
		t.Errorf("%s", text)
	}
}

func TestTheManualListsEveryCheck(t *testing.T) {
	if os.Getenv("SANDBOXTEST_BUILT") != "" {
		return // The repeat as another user runs outside the checkout.
	}
	manual, err := os.ReadFile("../../../docs/confinement.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range append(catalogued(evidence.Pod), evidence.RolesConfined) {
		if !strings.Contains(string(manual), "`"+string(id)+"`") {
			t.Errorf("%s is not there", id)
		}
	}
}
