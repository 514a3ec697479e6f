// Package solver runs the solver as a confined role.
package solver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
)

// Confined gives each program to a process of its own, and adds each that was measured to processes.
func Confined(ctx context.Context, box *sandbox.Sandbox, processes *[]evidence.Process) mip.Solver {
	return mip.CBC(role.InputDir, func(files map[string][]byte, commands []string) (_ []byte, err error) {
		if files[role.Request], err = json.Marshal(commands); err != nil {
			return nil, err
		}
		result, err := box.Run(ctx, sandbox.Call{Role: role.Solver, Inputs: files})
		if result.Process.Role != "" {
			*processes = append(*processes, result.Process)
		}
		if fault, ok := errors.AsType[*sandbox.RoleError](err); ok && fault.Fault == sandbox.Failed {
			err = fmt.Errorf("%w: %s", mip.ErrCrashed, fault.Detail)
		}
		return result.Output, err
	})
}
