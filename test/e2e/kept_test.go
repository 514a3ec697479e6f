package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/test/expect"
)

// testdata/store was written by the first release. Never make it again: add a newer store beside it.
func TestARunOfTheFirstReleaseStillOpens(t *testing.T) {
	const id = "7622f12677adc20dee9c"
	home, store := t.TempDir(), t.TempDir()
	if err := os.CopyFS(store, os.DirFS("testdata/store")); err != nil {
		t.Fatal(err)
	}
	key := filepath.Join(store, "buyer.pub")
	out, err := inHome(home, "verify", filepath.Join(store, "runs/default", id), "--key", key, "--replay").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "accepts the recommendation: award to northstar") {
		t.Errorf("%v\n%s", err, out)
	}
	shows := serve(t, home, "--store", store, "--key", key)
	shows("/", "Northstar Office Systems")
	shows("/queue", "Nothing is waiting")
	shows("/runs/default/"+id, ">Verified<")
}

func TestARunOfTheFirstReleaseIsHandedOver(t *testing.T) {
	const id = "7622f12677adc20dee9c"
	home, store := t.TempDir(), t.TempDir()
	if err := os.CopyFS(store, os.DirFS("testdata/store")); err != nil {
		t.Fatal(err)
	}
	dir, key, own := filepath.Join(store, "runs/default", id), filepath.Join(store, "buyer.pub"), filepath.Join(home, "own.pub")
	says := func(want string, args ...string) {
		t.Helper()
		if out, err := inHome(home, append(args, "--key", key, "--key", own)...).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
	if err := os.WriteFile(own, expect.Must(inHome(home, "key").Output()), 0o600); err != nil {
		t.Fatal(err)
	}
	says("winner-northstar.docx", "debrief", dir, "--format", "docx", "--out", t.TempDir())
	says(",120000.00,USD,", "export", dir, "--format", "order-csv")
	says(`"status": "active"`, "export", dir, "--format", "ocds")
	says("an auditor needs both", "pack", dir, "--out", filepath.Join(home, "first.zip"))
	says("award to northstar", "verify", filepath.Join(home, "first.zip"), "--replay")

	// It left no mark of its purchase, and is found all the same.
	var later struct{ Dir string }
	if err := json.Unmarshal(expect.Must(inHome(home, "run", filepath.Join(dir, "inputs"), "--out", store, "--json").Output()), &later); err != nil {
		t.Fatal(err)
	}
	says("Decision 1", "decide", later.Dir, "--no-award", "--by", "Board", "--reason", "Cancelled")
	says("1 replaced run", "pack", later.Dir, "--out", filepath.Join(home, "later.zip"))
	says("Replaced run "+id, "verify", filepath.Join(home, "later.zip"))
}

func TestADecisionOfTheFirstReleaseHoldsBackTheLettersOfALaterRun(t *testing.T) {
	const id = "7622f12677adc20dee9c"
	home, store := t.TempDir(), t.TempDir()
	if err := os.CopyFS(store, os.DirFS("testdata/store")); err != nil {
		t.Fatal(err)
	}
	debrief := func(input string) (string, error) {
		var result struct{ Dir string }
		if err := json.Unmarshal(expect.Must(inHome(home, "run", input, "--out", store, "--json").Output()), &result); err != nil {
			t.Fatal(err)
		}
		out, err := inHome(home, "debrief", result.Dir, "--out", t.TempDir()).CombinedOutput()
		return string(out), err
	}
	for range 2 {
		if out, err := debrief(filepath.Join(store, "runs/default", id, "inputs")); err == nil || !strings.Contains(out, id+", whose decision stands") {
			t.Errorf("%v\n%s", err, out)
		}
	}
	other := filepath.Join(home, "bids.csv")
	if err := os.WriteFile(other, []byte("Supplier,Price\nAsh Ltd,90\nElm Ltd,95\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := debrief(other); err != nil {
		t.Errorf("another purchase: %v\n%s", err, out)
	}
}
