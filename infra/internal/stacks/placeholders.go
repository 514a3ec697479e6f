package stacks

import (
	"os"
	"path/filepath"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

// WritePlaceholders fills dir as Artifacts.Functions with files that cannot run, for a template that is only read.
func WritePlaceholders(dir string) error {
	for _, f := range (deployment.Settings{APITokens: true}).Functions() {
		folder := filepath.Join(dir, string(f.Name))
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, "bootstrap"), []byte("placeholder\n"), 0o644); err != nil {
			return err
		}
	}
	return nil
}
