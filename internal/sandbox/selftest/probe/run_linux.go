package probe

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/bidproof/bidproof/internal/sandbox/role"
)

const corePattern = "/proc/sys/kernel/core_pattern"

// Run is the probe role.
func Run(input fs.FS) (any, error) {
	data, err := fs.ReadFile(input, RequestFile)
	if err != nil {
		return nil, err
	}
	var request Request
	if err := json.Unmarshal(data, &request); err != nil {
		return nil, err
	}
	report := Report{Answers: map[Act]syscall.Errno{}, Nonce: request.Nonce, Digest: fmt.Sprintf("%x", sha256.Sum256(data))}
	if err := report.lookAround(); err != nil {
		return nil, err
	}
	for act, err := range try(request) {
		var errno syscall.Errno
		if err != nil && !errors.As(err, &errno) {
			return nil, fmt.Errorf("%s: %w", act, err)
		}
		report.Answers[act] = errno
	}
	report.SharesID = open(fmt.Sprint("/proc/self/task/", request.Controller), unix.O_RDONLY) == nil
	return report, nil
}

func (r *Report) lookAround() error {
	hostname, err := os.ReadFile("/proc/sys/kernel/hostname")
	first, firstErr := os.ReadFile("/proc/1/environ")
	processes, globErr := filepath.Glob("/proc/[0-9]*")
	r.Hostname = strings.TrimSpace(string(hostname))
	for _, path := range processes {
		r.Processes = append(r.Processes, filepath.Base(path))
	}
	for _, variable := range append(os.Environ(), strings.Split(string(first), "\x00")...) {
		if name, _, ok := strings.Cut(variable, "="); ok {
			r.Variables = append(r.Variables, name)
		}
	}
	return errors.Join(err, firstErr, globErr)
}

func try(request Request) map[Act]error {
	const noSuchProcess, noSuchType = 1<<31 - 1, 0xf
	answers := map[Act]error{
		WriteInput:   open(role.InputDir+"/"+RequestFile, unix.O_WRONLY),
		WriteRoot:    open("/probe", unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL),
		WriteScratch: open(role.ScratchDir+"/probe", unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL),
		WriteBinary:  rewriteBinary(),
		OpenSibling:  open(role.InputDir+"/"+SiblingFile, unix.O_RDONLY),
		ReadSetting:  open(corePattern, unix.O_RDONLY),
		WriteSetting: open(corePattern, unix.O_WRONLY),
		Mount:        unix.Mount("tmpfs", role.ScratchDir, "tmpfs", 0, ""),
		MakeDevice:   unix.Mknod(role.ScratchDir+"/null", unix.S_IFCHR|0o600, int(unix.Mkdev(1, 3))),
		MakeFIFO:     unix.Mknod(role.ScratchDir+"/fifo", unix.S_IFIFO|0o600, 0),
		SignalSelf:   unix.Kill(os.Getpid(), 0),
		SignalOut:    unix.Kill(request.Controller, 0),
		Nest:         nest(),
		Connect:      connect(request.Address),
		Getppid:      call(unix.SYS_GETPPID, 0, 0),
		Uname:        unix.Uname(new(unix.Utsname)),
		Socket:       call(unix.SYS_SOCKET, unix.AF_INET, unix.SOCK_STREAM),
		// These three have arguments that the kernel rejects, so they do nothing where no filter stops them.
		Vsock:   call(unix.SYS_SOCKET, unix.AF_VSOCK, noSuchType),
		Ptrace:  call(unix.SYS_PTRACE, unix.PTRACE_PEEKDATA, noSuchProcess),
		IOUring: call(unix.SYS_IO_URING_SETUP, 0, 0),
	}
	for i, path := range request.Hidden {
		answers[Open(i)] = open(path, unix.O_RDONLY)
	}
	return answers
}

// open opens a file and closes it again. It never reads, writes or truncates.
func open(path string, flags int) error {
	fd, err := unix.Open(path, flags|unix.O_NONBLOCK|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

func call(number, first, second uintptr) error {
	if _, _, errno := unix.Syscall(number, first, second, 0); errno != 0 {
		return errno
	}
	return nil
}

// rewriteBinary writes the binary's first byte over itself, through the descriptor that it was started from.
func rewriteBinary() error {
	_, err := unix.Pwrite(role.BinaryFD, []byte{0x7f}, 0)
	return err
}

// nest forks into a new user namespace, since a process with threads cannot enter one itself.
// The child is given nothing to run, so ENOENT shows that it came to exist.
func nest() error {
	_, err := syscall.ForkExec("/nothing", nil, &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}})
	if errors.Is(err, unix.ENOENT) {
		return nil
	}
	return err
}

func connect(address netip.AddrPort) error {
	family, port := unix.AF_INET6, int(address.Port())
	var target unix.Sockaddr = &unix.SockaddrInet6{Addr: address.Addr().As16(), Port: port}
	if address.Addr().Is4() {
		family, target = unix.AF_INET, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: port}
	}
	fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Connect(fd, target)
}
