package e2e

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

// under runs bidproof with a umask, and returns its output and its messages.
func (b batch) under(umask string, args ...string) (out []byte, messages string) {
	b.Helper()
	cmd := b.command("sh", append([]string{"-c", "umask " + umask + `; exec "$0" "$@"`, filepath.Join(bin, "bidproof")}, args...)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatal(err, stderr.String())
	}
	return out, stderr.String()
}

func (b batch) dirOf(line []byte) string {
	var result run.Result
	b.check(json.Unmarshal(line, &result))
	return result.Dir
}

func TestStoresAndLettersArePrivateUnlessTheirFolderIsShared(t *testing.T) {
	for name, c := range map[string]struct {
		umask string
		// made is the mode of folders that exist already. The others are what each new folder and file must allow beside its owner.
		made, folders, files fs.FileMode
	}{
		"new":              {"000", 0, 0, 0},
		"made beforehand":  {"002", 0o775, 0, 0},
		"shared":           {"077", fs.ModeSetgid | 0o775, 0o070, 0o040},
		"shared for reads": {"000", fs.ModeSetgid | 0o750, 0o050, 0o040},
	} {
		b := newBatch(t, 1)
		roots := []string{b.path("store"), b.path("letters")}
		for _, root := range roots {
			if c.made != 0 {
				b.check(os.Mkdir(root, 0o700))
				b.check(os.Chmod(root, c.made))
			}
		}
		line, _ := b.under(c.umask, "run", "bids.csv", "--out", "store", "--json")
		b.under(c.umask, "decide", b.dirOf(line), "--no-award", "--by", "Board", "--reason", "Withdrawn")
		b.under(c.umask, "debrief", b.dirOf(line), "--out", "letters")
		for _, root := range roots {
			b.check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
				want := c.folders
				if !entry.IsDir() {
					if want = c.files; root == roots[1] {
						want = c.folders &^ 0o010 // a letter may be edited
					}
				}
				if got := expect.Must(entry.Info()).Mode(); got&0o077 != want && (path != root || c.made == 0) {
					t.Errorf("%s: %s is %s", name, path, got)
				}
				return err
			}))
		}
	}
}

func TestARunNamesNoPathOfTheBuyersMachineNorTheMachine(t *testing.T) {
	b := newBatch(t, 1)
	line, _ := b.under("022", "demo", "--out", "store", "--json") // it has key files of the supplier API too
	dir := os.DirFS(b.dirOf(line))
	names := expect.Must(fs.Glob(dir, "*.*"))
	if !slices.Contains(names, "evidence.json") {
		t.Fatalf("the run holds only %q", names)
	}
	for _, name := range names {
		for _, private := range []string{b.home, bin, `"` + expect.Must(os.Hostname()) + `\"`} {
			if bytes.Contains(expect.Must(fs.ReadFile(dir, name)), []byte(private)) {
				t.Errorf("%s holds %s", name, private)
			}
		}
	}
}

func TestNoKeyIsMadeInSilenceOrInVain(t *testing.T) {
	b := newBatch(t, 1)
	key := b.path("bidproof/signing-key.pem")
	line, messages := b.under("022", "run", "bids.csv", "--json")
	if messages != "" {
		t.Errorf("with a key, run says %s", messages)
	}
	for _, args := range [][]string{{"run", "bids.csv", "--json"}, {"key"}} {
		b.check(os.Remove(key))
		if _, messages := b.under("022", args...); !strings.Contains(messages, "a new one was made: "+key) {
			t.Errorf("%s says %q", args[0], messages)
		}
	}
	b.check(os.Remove(key))
	out, err := b.command(filepath.Join(bin, "bidproof"), "decide", b.dirOf(line), "--no-award", "--by", "Board", "--reason", "r").CombinedOutput()
	if _, made := os.Stat(key); err == nil || made == nil || !strings.Contains(string(out), "restore yours") {
		t.Errorf("%v, %v: %s", err, made, out)
	}
}
