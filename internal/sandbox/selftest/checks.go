package selftest

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/seccomp"
	"github.com/bidproof/bidproof/internal/sandbox/selftest/probe"
)

// checks is the table of what must have been observed: an id, the measurement and its control.
func (t *trial) checks() []evidence.Check {
	open, filtered, control := t.open, t.filtered, t.control
	const unfiltered = "where the filter admits it"
	unreachable := syscall.ENETUNREACH
	if t.request.Address.Addr().IsLoopback() {
		unreachable = syscall.ECONNREFUSED
	}
	var hidden []fact
	for i := range t.request.Hidden {
		hidden = append(hidden, open.answers(probe.Open(i), syscall.ENOENT))
	}
	planted, _, _ := strings.Cut(sandbox.PlantedVariable, "=")
	c := t.controller

	return append(filtered.measured(),
		check(evidence.LayerVersion, did(t.bwrap.CheckVersion(), "bubblewrap %s; the minimum is %s", t.bwrap.Version, sandbox.MinimumVersion)),
		check(evidence.LayerUserNamespaces, filtered.shows(slices.Contains(filtered.process.Namespaces, "user"),
			"bwrap, started as uid %d, made the namespaces %s", filtered.process.UID, strings.Join(filtered.process.Namespaces, ", "))),
		check(evidence.ControllerRecorded, did(t.controllerErr, "uid %d, gid %d, NoNewPrivs %t, seccomp mode %d; capabilities: %s",
			c.UID, c.GID, c.NoNewPrivs, c.Seccomp, c.Capabilities)),

		check(evidence.NamespacesHostname, open.shows(open.Hostname == evidence.RoleHostname, "its hostname is %q", open.Hostname), ownHostname()),
		check(evidence.NamespacesProcesses, all(open.shows(slices.Equal(open.Processes, []string{"1"}), "processes that it sees: %d", len(open.Processes)), t.signalsController()),
			open.answers(probe.SignalSelf, success)),
		check(evidence.NamespacesNested, open.answers(probe.Nest, syscall.ENOSPC), control.answers(probe.Nest, success).when("without --disable-userns")),

		check(evidence.MountsFixed, open.answers(probe.Mount, syscall.EPERM), filtered.answers(probe.Mount, seccomp.Refusal).when("where it is the filter that refuses")),
		check(evidence.MountsNoDevices, open.answers(probe.MakeDevice, syscall.EPERM), open.answers(probe.MakeFIFO, success)),
		check(evidence.EnvironmentPlanted, open.shows(!slices.Contains(open.Variables, planted), "its environment and /proc/1/environ name %s",
			strings.Join(slices.Compact(slices.Sorted(slices.Values(open.Variables))), ", ")),
			did(t.foundPlanted, "the bwrap that started it had %s", planted)),

		check(evidence.InputReadOnly, open.answers(probe.WriteInput, syscall.EROFS), open.answers(probe.WriteScratch, success)),
		check(evidence.InputSame, open.shows(open.Digest == t.digest, "it read an input with SHA-256 %s", open.Digest),
			did(nil, "the controller gave it one with SHA-256 %s", t.digest)),
		check(evidence.HiddenSecrets, all(hidden...), did(t.openedHidden, "the controller opens each")),
		check(evidence.HiddenSibling, open.answers(probe.OpenSibling, syscall.ENOENT),
			all(did(t.openedSibling, "the controller opens it meanwhile"), control.answers(probe.OpenSibling, success).when("in the role that owns it"))),
		check(evidence.OutputWritable, open.shows(true, "it wrote its report in /output"),
			open.shows(open.Nonce == t.request.Nonce, "the controller read back the nonce %s", open.Nonce)),
		check(evidence.OutputRootReadOnly, open.answers(probe.WriteRoot, syscall.EROFS), open.answers(probe.WriteScratch, success)),
		check(evidence.OutputBinarySealed, open.answers(probe.WriteBinary, syscall.EPERM), open.answers(probe.WriteScratch, success)),
		check(evidence.KernelCorePattern, open.answers(probe.WriteSetting, syscall.EACCES), open.answers(probe.ReadSetting, success)),

		check(evidence.FiltersStack,
			all(control.answers(probe.Getppid, syscall.EPERM), control.answers(probe.Uname, syscall.EPERM),
				control.shows(control.process.Filters == open.process.Filters+2, "the filter count goes from %d to %d", open.process.Filters, control.process.Filters)),
			all(open.answers(probe.Getppid, success), open.answers(probe.Uname, success)).when("without the two filters")),
		check(evidence.FiltersSocket, filtered.answers(probe.Socket, seccomp.Refusal), open.answers(probe.Socket, success).when(unfiltered)),
		check(evidence.FiltersVsock, filtered.answers(probe.Vsock, seccomp.Refusal), open.reachesKernel(probe.Vsock)),
		check(evidence.FiltersPtrace, filtered.answers(probe.Ptrace, seccomp.Refusal), open.reachesKernel(probe.Ptrace)),
		check(evidence.FiltersIOUring, filtered.answers(probe.IOUring, seccomp.Refusal), open.reachesKernel(probe.IOUring)),

		check(evidence.NetworkConnect, open.answers(probe.Connect, unreachable).when("to "+t.request.Address.String()),
			did(t.reached, "the controller connects to %s", t.request.Address)),
	)
}

// measured judges the probe as each real role is judged, from outside.
func (o outcome) measured() []evidence.Check {
	checks := o.process.Checks()
	for i, c := range checks {
		if o.process.Role == "" {
			checks[i] = evidence.Judge(c.ID, o.err, "")
		} else if c.ID == evidence.NamespacesDistinct {
			checks[i].Control = "each was compared with the controller's"
		}
	}
	return checks
}

// signalsController allows for a controller, such as a pod's first process, whose id is so low that it is
// also the id of the probe or of one of its threads. A signal to that id says nothing about the controller.
func (t *trial) signalsController() fact {
	if t.open.SharesID {
		return did(nil, "the controller's id, %d, there names one of the role's own threads", t.request.Controller)
	}
	return t.open.answers(probe.SignalOut, syscall.ESRCH)
}

func ownHostname() fact {
	name, err := os.Hostname()
	if name == evidence.RoleHostname {
		return fact{text: "the controller has the same"}
	}
	return did(err, "the controller has another")
}
