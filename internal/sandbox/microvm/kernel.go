package microvm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/record/evidence"
)

// A setting is a file below /proc/sys, and the least value that it must have.
type setting struct {
	name  string
	least int
}

// A guest starts with no user namespaces, and the kernel frees used ones slowly.
var userNamespaces = setting{"user/max_user_namespaces", 4096}

// These cannot be undone before a reboot. A kernel built without the feature has no such file.
var hardening = []setting{{"kernel/modules_disabled", 1}, {"kernel/kexec_load_disabled", 1}}

// Prepare is the init step. procSys is the folder that stands for /proc/sys.
//
// It writes only where the deployment has a VM and the readings prove that this is it: anywhere else
// the kernel belongs to others too. It never lowers a value.
func Prepare(procSys string, readings Readings, noVM bool) error {
	unproven := readings.Prove()
	if noVM {
		unproven = errors.New("this deployment has no VM")
	}
	if unproven != nil {
		if err := userNamespaces.check(os.DirFS(procSys)); err != nil {
			return fmt.Errorf("%w; raise it on the node, since %w", err, unproven)
		}
		return nil
	}
	err := userNamespaces.raise(procSys)
	for _, s := range hardening {
		if raised := s.raise(procSys); !errors.Is(raised, fs.ErrNotExist) {
			err = errors.Join(err, raised)
		}
	}
	return err
}

var errTooLow = errors.New("is too low")

func (s setting) check(procSys fs.FS) error {
	data, err := fs.ReadFile(procSys, s.name)
	if err != nil {
		return err
	}
	value, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	if value < s.least {
		return fmt.Errorf("%s %w: it is %d, and must be at least %d", s.name, errTooLow, value, s.least)
	}
	return nil
}

func (s setting) raise(procSys string) error {
	if err := s.check(os.DirFS(procSys)); !errors.Is(err, errTooLow) {
		return err
	}
	if err := os.WriteFile(filepath.Join(procSys, s.name), fmt.Appendln(nil, s.least), 0o644); err != nil {
		return err
	}
	return s.check(os.DirFS(procSys))
}

// Checks measures, from the worker, that it is in a guest and that Prepare hardened it. It only reads.
func Checks(root fs.FS) []evidence.Check {
	readings := Read(root)
	procSys, err := fs.Sub(root, "proc/sys")
	var found []string
	for _, s := range hardening {
		if checked := s.check(procSys); errors.Is(checked, fs.ErrNotExist) {
			found = append(found, "the kernel has no "+path.Base(s.name))
		} else {
			found, err = append(found, path.Base(s.name)+" is set"), errors.Join(err, checked)
		}
	}
	// Without this control, a /proc/sys that cannot be seen would pass as a kernel without those features.
	hardened := evidence.Judge(evidence.GuestHardened, errors.Join(err, userNamespaces.check(procSys)), strings.Join(found, "; "))
	hardened.Control = path.Base(userNamespaces.name) + " reads as raised"
	return []evidence.Check{evidence.Judge(evidence.GuestProven, readings.Prove(), readings.String()), hardened}
}
