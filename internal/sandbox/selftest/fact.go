package selftest

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/seccomp"
	"github.com/bidproof/bidproof/internal/sandbox/selftest/probe"
)

// A fact is an observation, and whether it is what the policy demands.
type fact struct {
	text  string
	holds bool
}

func check(id evidence.ID, measurement fact, control ...fact) evidence.Check {
	c := all(control...)
	if measurement.holds && !c.holds {
		measurement.text = "its control failed: " + c.text
	}
	return evidence.Check{ID: id, Passed: measurement.holds && c.holds, Detail: measurement.text, Control: c.text}
}

// did is a fact that holds unless the act failed.
func did(err error, format string, args ...any) fact {
	if err != nil {
		return fact{text: err.Error()}
	}
	return fact{fmt.Sprintf(format, args...), true}
}

// all joins facts, or returns the first that does not hold.
func all(facts ...fact) fact {
	var texts []string
	for _, f := range facts {
		if !f.holds {
			return f
		}
		texts = append(texts, f.text)
	}
	return fact{strings.Join(texts, "; "), true}
}

func (f fact) when(circumstance string) fact {
	return fact{f.text + " (" + circumstance + ")", f.holds}
}

// shows is a fact from a probe. If the probe crashed or never started, it does not hold: that is not a refusal.
func (o outcome) shows(holds bool, format string, args ...any) fact {
	f := did(o.err, format, args...)
	return fact{f.text, f.holds && holds}
}

const success syscall.Errno = 0

func (o outcome) answers(act probe.Act, want syscall.Errno) fact {
	got, tried := o.Answers[act]
	switch {
	case !tried:
		return o.shows(false, "%s was not tried", act)
	case got != want:
		return o.shows(false, "%s %s; the policy is that it %s", act, verb(got), verb(want))
	}
	return o.shows(true, "%s %s", act, verb(got))
}

// reachesKernel is the control for an act that cannot be allowed to succeed: its answer is not the filter's.
func (o outcome) reachesKernel(act probe.Act) fact {
	got, tried := o.Answers[act]
	return o.shows(tried && got != seccomp.Refusal, "where the filter admits it, %s %s; the filter's own answer is %s", act, verb(got), errnoNames[seccomp.Refusal])
}

var errnoNames = map[syscall.Errno]string{
	syscall.EPERM: "EPERM", syscall.ENOENT: "ENOENT", syscall.ESRCH: "ESRCH", syscall.EACCES: "EACCES", syscall.EFAULT: "EFAULT",
	syscall.EINVAL: "EINVAL", syscall.ENOSPC: "ENOSPC", syscall.EROFS: "EROFS", syscall.ENOSYS: "ENOSYS",
	syscall.ENETUNREACH: "ENETUNREACH", syscall.ECONNREFUSED: "ECONNREFUSED",
}

func verb(errno syscall.Errno) string {
	if errno == success {
		return "succeeds"
	}
	return "gives " + cmp.Or(errnoNames[errno], errno.Error())
}
