package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
)

// inHome returns a command whose key and cache are in home.
func inHome(home string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(bin, "bidproof"), args...)
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home, "AWS_EC2_METADATA_DISABLED=true")
	return cmd
}

// serve starts the dashboard, and returns a check that a path's answer holds some text.
func serve(t *testing.T, home string, args ...string) func(path, want string) {
	cmd := inHome(home, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Stderr = t.Output()
	out, _ := cmd.StdoutPipe() // Start fails too
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			t.Errorf("serve ended with %v", err)
		}
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	address := strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	return func(path, want string) {
		t.Helper()
		response, err := http.Get(address + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %s: %s\n%s", path, want, response.Status, body)
		}
	}
}

func TestServeHearsOfRunsAndDecisionsFromTheCommandLine(t *testing.T) {
	home, store := t.TempDir(), t.TempDir()
	shows := serve(t, home, "--store", store)
	shows("/runs", "No runs yet")
	var result run.Result
	line, err := inHome(home, "run", "--json", "--out", store, "../../examples/workstations").Output()
	if err != nil || json.Unmarshal(line, &result) != nil {
		t.Fatal(err, string(line))
	}
	// Following a batch always looks at the store, where a list may rest for a moment.
	batch := "/api/tenants/default/batches/" + string(result.RunID)
	shows(batch, `"decisions":0`)
	shows("/queue", result.CaseID)
	if out, err := inHome(home, "decide", result.Dir, "--no-award", "--by", "Board", "--reason", "Withdrawn").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	shows(batch, `"decision":"overrides"`)
	shows("/queue", "Nothing is waiting")
	shows("/runs/default/"+string(result.RunID), ">Verified<")

	if err := os.RemoveAll(filepath.Join(store, run.DefaultTenant.DecidedDir())); err != nil {
		t.Fatal(err)
	}
	serve(t, home, "--store", store, "--reindex")("/queue", "Nothing is waiting")
}

func TestServeRefusesAWrongModelAtTheStart(t *testing.T) {
	cmd := inHome(t.TempDir(), "serve", "--listen", "127.0.0.1:0", "--store", t.TempDir(), "--model", "oracle")
	var messages strings.Builder
	if cmd.Stderr = &messages; cmd.Start() != nil {
		t.Fatal("serve did not start")
	}
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(messages.String(), "oracle") {
		t.Errorf("%v: %s", err, &messages)
	}
}
