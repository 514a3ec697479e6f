//go:build !linux

package probe

import (
	"errors"
	"io/fs"
)

// Run is the probe role, which needs Linux.
func Run(fs.FS) (any, error) { return nil, errors.ErrUnsupported }
