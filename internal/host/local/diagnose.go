package local

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
)

// Diagnose tries what a run needs of this machine, as far as the first thing that is missing.
func Diagnose(ctx context.Context) []selftest.Diagnosis {
	findings := selftest.Diagnose(ctx)
	if !findings[len(findings)-1].OK {
		return findings
	}
	detail, err := signingKey()
	if err != nil {
		detail = err.Error()
	}
	return append(findings, selftest.Diagnosis{Subject: "Signing key", OK: err == nil, Detail: detail,
		Remedy: "Restore the key, or set XDG_CONFIG_HOME to a folder that this user can write."})
}

// signingKey says where the key is, or where it could be made. It does not make it.
func signingKey() (string, error) {
	file, err := attest.LocalKeyFile()
	if err != nil {
		return "", err
	}
	if _, err := attest.LoadSigner(file); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	dir := filepath.Dir(file)
	for _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	trial, err := os.MkdirTemp(dir, ".bidproof-")
	if err != nil {
		return "", errors.New("there is none, and " + dir + " cannot be written")
	}
	return "the first run will make " + file, os.Remove(trial)
}
