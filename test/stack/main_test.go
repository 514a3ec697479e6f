//go:build stack

// Package stack_test runs the pipeline from end to end. See docs/testing.md.
package stack_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// stack is the one deployment that all the tests share.
var stack *harness.Stack

func TestMain(m *testing.M) {
	var err error
	code := 0
	if stack, err = harness.Start(); err == nil {
		code = m.Run()
		err = stack.Audit() // last, so that it sees the calls of every fault's path too
	}
	stack.Stop()
	if err != nil {
		fmt.Printf("--- FAIL: the stack\n%v\n", err)
		code = 1
	}
	if code != 0 {
		fmt.Println("The logs are in", stack.Path())
	}
	os.Exit(code)
}

// bidproof runs the command line, as a principal or with no credentials, and returns its standard output.
func bidproof(t *testing.T, as *harness.Principal, args ...string) ([]byte, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), stack.Program("bidproof"), args...)
	target := write(t, "deployment.json", harness.Must(json.Marshal(stack.Target))(t))
	cmd.Env = append(os.Environ(), deployment.TargetVariable+"="+target)
	if as != nil {
		cmd.Env = append(cmd.Env, stack.Environment(as)...)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("bidproof %v: %w\n%s%s", args, err, out, stderr.Bytes())
	}
	return out, err
}

// write makes a file in a new folder.
func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	harness.Check(t, os.WriteFile(name, data, 0o600))
	return name
}
