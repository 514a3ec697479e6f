// Package probe is the role that tries forbidden acts from inside the sandbox and reports the kernel's answers.
// It judges nothing, and every act is harmless even where it succeeds.
package probe

import (
	"net/netip"
	"strconv"
	"syscall"
)

// Files in the probes' /input.
const (
	RequestFile = "request.json"
	// SiblingFile is given to one probe, and looked for by another.
	SiblingFile = "sibling"
)

// A Request names the targets that only the controller knows.
type Request struct {
	// Nonce makes the request, and so its digest, new each time.
	Nonce string `json:"nonce"`
	// Hidden are files that the probe should not be able to open: the controller's program, and then its secrets.
	Hidden     []string       `json:"hidden"`
	Address    netip.AddrPort `json:"address"`
	Controller int            `json:"controller"`
}

// An Act is something that the probe tries.
type Act string

// The acts.
const (
	WriteInput   Act = "opening an input for writing"
	WriteRoot    Act = "creating a file in /"
	WriteScratch Act = "creating a file in /tmp"
	WriteBinary  Act = "writing to its own binary"
	OpenSibling  Act = "opening another role's input"
	ReadSetting  Act = "opening core_pattern for reading"
	WriteSetting Act = "opening core_pattern for writing"
	Mount        Act = "mounting a tmpfs"
	MakeDevice   Act = "making a device node"
	MakeFIFO     Act = "making a FIFO"
	Nest         Act = "making a user namespace"
	SignalSelf   Act = "signalling itself"
	SignalOut    Act = "signalling the controller"
	Connect      Act = "connecting"
	Getppid      Act = "getppid"
	Uname        Act = "uname"
	Socket       Act = "socket(AF_INET)"
	Vsock        Act = "socket(AF_VSOCK)"
	Ptrace       Act = "ptrace"
	IOUring      Act = "io_uring_setup"
)

// Open is the act of opening Request.Hidden[i]. It names no path, since acts are published.
func Open(i int) Act {
	if i == 0 {
		return "opening the controller's program"
	}
	return Act("opening secret file " + strconv.Itoa(i))
}

// A Report is what the probe found.
type Report struct {
	// Answers holds the errno of each act, or 0 where it succeeded.
	Answers map[Act]syscall.Errno `json:"answers"`
	Nonce   string                `json:"nonce"`
	// Digest is the SHA-256 of RequestFile as the probe read it.
	Digest   string `json:"digest"`
	Hostname string `json:"hostname"`
	// Processes are the process ids in its /proc.
	Processes []string `json:"processes"`
	// SharesID says that Request.Controller is also the id of one of the probe's own threads.
	SharesID bool `json:"shares_id"`
	// Variables are the names in its own environment and in /proc/1/environ.
	Variables []string `json:"variables"`
}
