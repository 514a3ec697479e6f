// Package miptest gives tests of the arithmetic the installed solver, without the sandbox.
package miptest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/award/mip"
)

// Solver runs the real CBC.
func Solver(t testing.TB) mip.Solver {
	return mip.CBC(".", func(files map[string][]byte, commands []string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), "cbc", commands...)
		cmd.Dir = t.TempDir()
		for name, data := range files {
			if err := os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o644); err != nil {
				return nil, err
			}
		}
		log, err := cmd.Output()
		if _, crashed := errors.AsType[*exec.ExitError](err); crashed {
			err = errors.Join(mip.ErrCrashed, err)
		}
		return log, err
	})
}
