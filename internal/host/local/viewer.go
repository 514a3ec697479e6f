package local

import (
	"context"
	"sync"

	"github.com/bidproof/bidproof/internal/read/protocol"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/stage/work"
)

// A Viewer runs the roles that show files, on this machine and whatever the store. It looks for the sandbox at first need.
type Viewer struct {
	// RoleDir holds the role binaries. Empty means beside this program.
	RoleDir string

	mu         sync.Mutex
	box        *sandbox.Sandbox
	controller *work.Controller
}

// Show is work.Controller's. A sandbox that is missing or fails its test gives run.SandboxFailed or run.CheckFailed, and is tried again next time.
func (v *Viewer) Show(ctx context.Context, request protocol.Request, data []byte, words map[string]string) (protocol.Output, error) {
	c, err := v.open()
	if err != nil {
		return protocol.Output{}, run.AsError(run.SandboxFailed, err)
	}
	out, err := c.Show(ctx, request, data, words)
	if err != nil && run.AsError(run.Infrastructure, err).Code == run.CheckFailed {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.controller = nil
	}
	return out, err
}

func (v *Viewer) open() (_ *work.Controller, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.box == nil {
		if v.box, err = sandbox.New(sandbox.Config{Dir: v.RoleDir}); err != nil {
			return nil, err
		}
	}
	if v.controller == nil {
		v.controller = &work.Controller{Sandbox: v.box}
	}
	return v.controller, nil
}

// Close ends the sandbox.
func (v *Viewer) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.box != nil {
		v.box.Close()
	}
}
