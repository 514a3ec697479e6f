package buyer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// Local is the Keeper on one machine. Its files lie beside this user's signing key, and so serve every store.
type Local struct{}

func (Local) file(t run.Tenant) (string, error) {
	if _, err := run.ParseTenant(string(t)); err != nil {
		return "", run.AsError(run.InvalidInput, err)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("the folder for the buyer's details is %w: %w", store.ErrNotFound, err)
	}
	return filepath.Join(dir, "bidproof", "buyers", string(t)+".json"), nil
}

// Get implements Keeper.
func (l Local) Get(_ context.Context, t run.Tenant) ([]byte, error) {
	file, err := l.file(t)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, store.ErrNotFound
	}
	return data, err
}

// Put implements Keeper. A crash leaves the old details or the new.
func (l Local) Put(_ context.Context, t run.Tenant, data []byte) error {
	file, err := l.file(t)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(file), ".new-")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(data)
	if err := errors.Join(err, staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), file)
}
