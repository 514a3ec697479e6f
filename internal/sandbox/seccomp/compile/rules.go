//go:build cgo && linux

package main

import (
	"slices"

	libseccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"github.com/bidproof/bidproof/internal/sandbox/seccomp"
)

// A rule matches a call whose arguments meet every condition.
type rule struct {
	call string
	when []libseccomp.ScmpCondition
}

// A filter answers its rules with one action and every other call with another.
type filter struct {
	matched, otherwise libseccomp.ScmpAction
	rules              []rule
}

const (
	thread = unix.CLONE_VM | unix.CLONE_FS | unix.CLONE_FILES | unix.CLONE_SIGHAND | unix.CLONE_SYSVSEM | unix.CLONE_THREAD
	// uncounted are the kinds of mapping that RLIMIT_DATA does not count.
	uncounted = unix.MAP_SHARED | unix.MAP_GROWSDOWN | unix.MAP_HUGETLB
)

var role = slices.Concat(
	// bwrap loads the filter before it starts the role.
	calls("execve"),
	// Threads, and no other kind of child.
	[]rule{call("clone", bits(0, ^uint64(unix.CLONE_SETTLS), thread))},
	calls("arch_prctl", "futex", "gettid", "getpid", "sched_yield", "sched_getaffinity", "exit", "exit_group"),
	// Memory that is private and not executable.
	[]rule{call("mmap", bits(2, unix.PROT_EXEC, 0), bits(3, uncounted, 0))},
	calls("munmap", "madvise"),
	// Signals, with which the Go runtime preempts its own threads.
	calls("rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "tgkill", "restart_syscall"),
	// Clocks, timers and randomness.
	calls("clock_gettime", "nanosleep", "epoll_create1", "epoll_ctl", "epoll_pwait", "eventfd2", "getrandom"),
	// Plain files. Nothing here makes a link, a FIFO or a folder.
	calls("openat", "close", "read", "pread64", "write", "pwrite64", "lseek", "fstat", "newfstatat", "getdents64", "unlinkat"),
	[]rule{call("fcntl", is(1, unix.F_GETFD)), call("fcntl", is(1, unix.F_GETFL)), call("fcntl", is(1, unix.F_SETFL))},
	// Its own limits, which without a capability it can only lower.
	[]rule{call("prlimit64", is(0, 0))},
)

var executable = []rule{call("mmap", bits(3, uncounted, 0)), call("mprotect")}

var filters = map[seccomp.Filter]filter{
	seccomp.Role:   only(role),
	seccomp.JIT:    only(role, executable),
	seccomp.Native: only(role, executable, calls("brk", "getcwd", "getrusage")),
	seccomp.Probe: only(role, calls(
		"socket", "connect", "ptrace", "io_uring_setup", "getppid", "uname", "getuid", "getgid", "mount", "mknodat", "kill",
		"clone", "pipe2", "wait4", // to start a child in a nested namespace
	)),
	seccomp.NoGetppid: allBut("getppid"),
	seccomp.NoUname:   allBut("uname"),
}

func only(rules ...[]rule) filter {
	return filter{libseccomp.ActAllow, libseccomp.ActErrno.SetReturnCode(int16(seccomp.Refusal)), slices.Concat(rules...)}
}

func allBut(name string) filter {
	return filter{libseccomp.ActErrno.SetReturnCode(int16(unix.EPERM)), libseccomp.ActAllow, calls(name)}
}

func call(name string, when ...libseccomp.ScmpCondition) rule { return rule{name, when} }

func calls(names ...string) (rules []rule) {
	for _, name := range names {
		rules = append(rules, call(name))
	}
	return rules
}

func is(argument uint, value uint64) libseccomp.ScmpCondition {
	return libseccomp.ScmpCondition{Argument: argument, Op: libseccomp.CompareEqual, Operand1: value}
}

func bits(argument uint, mask, value uint64) libseccomp.ScmpCondition {
	return libseccomp.ScmpCondition{Argument: argument, Op: libseccomp.CompareMaskedEqual, Operand1: mask, Operand2: value}
}
