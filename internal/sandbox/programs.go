package sandbox

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bidproof/bidproof/internal/sandbox/role"
)

// ErrNoTesseract means that the recogniser cannot start. Every other role still can.
var ErrNoTesseract = errors.New("the program that recognises text cannot be used")

// ErrNoSolver means that the solver cannot start. Only an award whose lots depend on each other needs it.
var ErrNoSolver = errors.New("the solver cannot be used")

// tesseract finds the program and its model. To do so it runs the program, with no input.
func tesseract(string) ([]part, error) {
	parts, err := installed(role.Tesseract)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoTesseract, err)
	}
	languages, err := printed(parts[0].path, "--list-langs")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoTesseract, err)
	}
	// It begins: List of available languages in "/usr/share/tesseract-ocr/5/tessdata/" (2):
	_, models, _ := strings.Cut(languages, `"`)
	models, _, _ = strings.Cut(models, `"`)
	model := filepath.Join(models, role.Model)
	if _, err := os.Stat(model); err != nil || models == "" {
		return nil, fmt.Errorf("%w: %s is older than version 5, or lacks %s", ErrNoTesseract, parts[0].path, role.Model)
	}
	return append(parts, part{model, role.Model}), nil
}

func cbc(string) ([]part, error) {
	parts, err := installed(role.CBC)
	if err != nil {
		return nil, fmt.Errorf("%w: %w; install the coinor-cbc package", ErrNoSolver, err)
	}
	return parts, nil
}

// installed finds a program on PATH, then its loader, then its libraries, which it has the loader list.
func installed(name string) ([]part, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("there is no %s on PATH", name)
	}
	loader, err := loaderOf(program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	libraries, err := printed(loader, "--list", program)
	if err != nil {
		return nil, err
	}
	parts := []part{{program, name}, {loader, role.Loader}}
	for line := range strings.Lines(libraries) {
		// As in: libm.so.6 => /lib/libm.so.6 (0x7f0c92800000)
		if name, path, ok := strings.Cut(strings.TrimSpace(line), " => "); ok && !strings.Contains(name, "/") {
			path, _, _ = strings.Cut(path, " (0x")
			parts = append(parts, part{path, name})
		}
	}
	return parts, nil
}

func loaderOf(program string) (string, error) {
	file, err := elf.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	section := file.Section(".interp")
	if section == nil {
		return "", errors.New("it is linked statically")
	}
	name, err := io.ReadAll(section.Open())
	return strings.TrimRight(string(name), "\x00"), err
}

func printed(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{}
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, firstLine(string(out)))
	}
	return string(out), err
}
