//go:build linux

package bench

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
)

// BenchmarkRoleCall starts a role under its filter, measures it and reads its result, as the controller does for the
// workstation case. The target is 1.5 floors.
func BenchmarkRoleCall(b *testing.B) {
	s, published := sandboxtest.New(b), "../e2e/testdata/store/runs/default/*/"
	for _, call := range []sandbox.Call{
		{Role: role.Reader, Inputs: map[string][]byte{role.Request: []byte(`{"name": "cedar.json"}`), role.Source: read(b, "../../examples/workstations/cedar.json")}},
		{Role: role.Evaluator, Inputs: map[string][]byte{role.Request: read(b, published+"facts.json")}},
		{Role: role.Writer, Inputs: map[string][]byte{role.Request: read(b, published+"comparison.json")}},
	} {
		b.Run(call.Role, func(b *testing.B) {
			inFloors(b, func() {
				if _, err := s.Run(b.Context(), call); err != nil {
					b.Fatal(err)
				}
			})
		})
	}
}

// read returns the one file that a pattern matches.
func read(b *testing.B, pattern string) []byte {
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		b.Fatalf("%s matches %q", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		b.Fatal(err)
	}
	return data
}

// BenchmarkProof is all that the sandbox adds to a run besides its role calls: setting up, and every check.
func BenchmarkProof(b *testing.B) {
	config := sandbox.Config{Dir: sandboxtest.Dir(b)}
	inFloors(b, func() {
		s, err := sandbox.New(config)
		if err != nil {
			b.Fatal(err)
		}
		defer s.Close()
		_, checks := selftest.Prove(b.Context(), s, selftest.Subjects{})
		if err := evidence.FirstFailure(checks); err != nil {
			b.Fatal(err)
		}
	})
}
