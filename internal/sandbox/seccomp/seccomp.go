// Package seccomp holds the system call filters, compiled ahead of time so that no shipped binary needs cgo.
// The rules are in compile/rules.go, and what libseccomp made of them is in programs/.
package seccomp

//go:generate go run ./compile programs

import (
	"embed"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"syscall"
)

// A Filter names a compiled program.
type Filter string

// The filters. The first four refuse whatever they do not list.
const (
	// Role admits what the Go runtime and plain file access need.
	Role Filter = "role"
	// JIT is Role with executable mappings, for a role that runs WebAssembly as machine code.
	JIT Filter = "jit"
	// Native is JIT with what a C program asks for: its heap, its working folder and its own use of time.
	Native Filter = "native"
	// Probe is Role with the calls that the probe tries, so that their refusal is not the filter's doing.
	Probe Filter = "probe"
	// NoGetppid and NoUname each refuse one harmless call with EPERM, to show that filters stack.
	NoGetppid Filter = "no-getppid"
	NoUname   Filter = "no-uname"
)

// Refusal is the errno of a call that a default-deny filter does not list. Container runtimes and the
// kernel's own switches answer EPERM or ENOSYS, so this one can be attributed to the filter.
const Refusal = syscall.EACCES

//go:embed programs
var programs embed.FS

// Listing returns the program as it is committed: on each line an instruction's four fields, then its meaning.
func (f Filter) Listing(goarch string) (string, error) {
	text, err := programs.ReadFile("programs/" + string(f) + "." + goarch + ".txt")
	if err != nil {
		return "", fmt.Errorf("there is no %s filter for %s; the sandbox runs on amd64 and arm64", f, goarch)
	}
	return string(text), nil
}

// Program returns the filter as the kernel loads it: an array of struct sock_filter.
func (f Filter) Program(goarch string) ([]byte, error) {
	listing, err := f.Listing(goarch)
	if err != nil {
		return nil, err
	}
	var program []byte
	for line := range strings.Lines(listing) {
		code, _, _ := strings.Cut(line, "#")
		for _, field := range strings.Fields(code) {
			value, err := strconv.ParseUint(field, 16, 32)
			if err != nil {
				return nil, fmt.Errorf("filter %s: %w", f, err)
			}
			// Two digits make a byte, and both architectures are little-endian.
			program = binary.LittleEndian.AppendUint32(program, uint32(value))[:len(program)+len(field)/2]
		}
	}
	return program, nil
}
