package selftest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award/mip"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/solver"
)

// A Diagnosis says whether one part of the sandbox works on this machine.
type Diagnosis struct {
	Subject string
	OK      bool
	Detail  string
	// Lack is set where something is missing that a run can do without. Detail then gives the remedy.
	Lack bool
	// Remedy says what to do about a finding that is not OK. It may have several lines.
	Remedy string
}

// Diagnose finds the sandbox's parts, starts a real confined process and proves the policy.
// It stops at the first step that fails, since each needs the one before.
func Diagnose(ctx context.Context) []Diagnosis {
	machine := os.DirFS("/proc/sys")
	s, err := sandbox.New(sandbox.Config{})
	if err != nil {
		return []Diagnosis{{Subject: "Installation", Detail: err.Error(), Remedy: remedy(err, machine)}}
	}
	defer s.Close()
	bwrap := s.Bubblewrap()
	findings := []Diagnosis{{Subject: "Installation", OK: true, Detail: fmt.Sprintf("bubblewrap %s at %s, and %s", bwrap.Version, bwrap.Path, sandbox.RoleBinary)}}

	t := observe(ctx, s, Subjects{})
	if err := t.filtered.err; err != nil {
		detail := err.Error()
		if start, ok := errors.AsType[*sandbox.StartError](err); ok {
			detail = start.Message
		}
		return append(findings, Diagnosis{Subject: "Confined process", Detail: detail, Remedy: remedy(err, machine)})
	}
	findings = append(findings, Diagnosis{Subject: "Confined process", OK: true, Detail: fmt.Sprintf("started as uid %d, measured and released", t.filtered.process.UID)})

	checks := t.checks()
	if evidence.FirstFailure(checks) == nil {
		findings = append(findings, diagnosePDF(ctx, s))
		if !findings[len(findings)-1].OK {
			return findings
		}
		return append(findings, diagnoseScans(ctx, s), diagnoseSolver(ctx, s), Diagnosis{Subject: "Confinement", OK: true, Detail: fmt.Sprintf("all %d checks pass", len(checks))})
	}
	for _, c := range checks {
		if !c.Passed {
			findings = append(findings, Diagnosis{Subject: "Confinement", Detail: fmt.Sprintf("%s: %s", c.ID, c.Detail)})
		}
	}
	findings[len(findings)-1].Remedy = "Make sure that " + bwrap.Path + " is your distribution's bubblewrap, and that Linux is 5.9 or later.\n" +
		"bidproof reads no bid until every check passes."
	return findings
}

// diagnosePDF starts the PDF reader on an empty file, which it refuses without starting its engine.
func diagnosePDF(ctx context.Context, s *sandbox.Sandbox) Diagnosis {
	_, err := s.Run(ctx, sandbox.Call{Role: role.PDFReader, Inputs: map[string][]byte{role.Request: []byte("{}"), role.Source: {}}})
	if err != nil {
		return Diagnosis{Subject: "PDF reader", Detail: err.Error(),
			Remedy: "Put " + sandbox.PDFBinary + " of the same release beside " + sandbox.RoleBinary + ": run `make build` or `make install`, or reinstall bidproof."}
	}
	if code, _ := s.Parts(role.PDFReader); len(code) == 0 {
		return Diagnosis{Subject: "PDF reader", OK: true, Lack: true, Detail: "each PDF will take seconds more until the owner of " +
			s.Binary(role.PDFReader) + " runs it with the argument `" + role.Compile + "`"}
	}
	return Diagnosis{Subject: "PDF reader", OK: true, Detail: sandbox.PDFBinary + " started, was measured and answered"}
}

// diagnoseScans has the recogniser read a picture of one pixel.
func diagnoseScans(ctx context.Context, s *sandbox.Sandbox) Diagnosis {
	_, err := s.Run(ctx, sandbox.Call{Role: role.Recogniser, Inputs: map[string][]byte{role.Source: []byte("P5 1 1 255 \xff")}})
	if err != nil {
		return Diagnosis{Subject: "Scans", OK: true, Lack: true, Detail: "they will be refused, since " + err.Error() + "; install the tesseract-ocr package"}
	}
	parts, _ := s.Parts(role.Recogniser)
	return Diagnosis{Subject: "Scans", OK: true, Detail: parts[0] + " started confined and answered"}
}

// diagnoseSolver has the solver take the cheaper of two choices.
func diagnoseSolver(ctx context.Context, s *sandbox.Sandbox) Diagnosis {
	answer, err := solver.Confined(ctx, s, new([]evidence.Process))(&mip.Program{
		Columns: []mip.Column{{Cost: 2}, {Cost: 1}},
		Rows:    []mip.Row{{Terms: []mip.Term{{Column: 0, Factor: 1}, {Column: 1, Factor: 1}}, Sense: mip.Equal, Bound: 1}},
	})
	if err == nil && !slices.Equal(answer.Values, []float64{0, 1}) {
		err = mip.ErrFalse
	}
	if err != nil {
		return Diagnosis{Subject: "Solver", OK: true, Lack: true, Detail: "awards under limits will fail, since " + err.Error()}
	}
	parts, _ := s.Parts(role.Solver)
	return Diagnosis{Subject: "Solver", OK: true, Detail: parts[0] + " started confined and answered"}
}

// remedy picks the first known fault that fits the error and the kernel's settings, which it only reads.
func remedy(err error, settings fs.FS) string {
	set := func(name, value string) bool {
		text, _ := fs.ReadFile(settings, strings.ReplaceAll(name, ".", "/"))
		return strings.TrimSpace(string(text)) == value
	}
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	start, _ := errors.AsType[*sandbox.StartError](err)
	const persist = "\nPut the same setting in a file under /etc/sysctl.d to keep it after a restart."

	for _, fault := range []struct {
		fits   bool
		remedy string
	}{
		{errors.Is(err, sandbox.ErrNeedsLinux), "Run cases on Linux, or in a Linux virtual machine such as WSL 2. submit, verify and serve work here."},
		{errors.Is(err, sandbox.ErrNoBubblewrap), "Debian and Ubuntu: sudo apt-get install bubblewrap\nFedora and Amazon Linux: sudo dnf install bubblewrap"},
		{errors.Is(err, sandbox.ErrOldBubblewrap), "Install bubblewrap " + sandbox.MinimumVersion + " or later. Debian 12 and Ubuntu 24.04 have it."},
		{errors.Is(err, sandbox.ErrNoRoleBinary), "In a checkout, run `make build` or `make install`. Otherwise reinstall bidproof.\n" +
			"`go install` and `go run` do not build " + sandbox.RoleBinary + "."},
		{says("without privileges") && !says("exec format error"), "Root starts each role as uid 65533, which is not possible here. Run bidproof as an ordinary user."},
		{says("exec format error") || says("has no role"), "Reinstall bidproof: " + sandbox.RoleBinary + " is damaged, or from another release or architecture."},
		{says("memory") && set("vm.memfd_noexec", "2"), "Programs may not be started from memory. Allow it with\n  sudo sysctl vm.memfd_noexec=1" + persist},
		{set("user.max_user_namespaces", "0"), "User namespaces are turned off. Turn them on with\n  sudo sysctl user.max_user_namespaces=16384" + persist},
		{set("kernel.unprivileged_userns_clone", "0"), "User namespaces are turned off for ordinary users. Turn them on with\n  sudo sysctl kernel.unprivileged_userns_clone=1" + persist},
		{start != nil && start.OutOfNamespaces(), "Namespaces have run out, or an outer sandbox allows no more. Look at `sysctl user`, and raise\n" +
			"user.max_user_namespaces, and any other low limit there, to 4096 or more." + persist},
		{says("Can't mount proc"), "Parts of /proc are masked, as they are in a container. Start Docker with\n" +
			"  --security-opt systempaths=unconfined\nor give a Kubernetes pod procMount: Unmasked."},
		{says("cannot be measured"), "bidproof must be able to read its own children in /proc. As root in a container it needs\n" +
			"CAP_SYS_PTRACE for that; as an ordinary user it needs nothing."},
		{start != nil && set("kernel.apparmor_restrict_unprivileged_userns", "1"), "AppArmor restricts user namespaces, as it does on Ubuntu 24.04. Load the profile that lets bwrap use them:\n" +
			"  sudo apt-get update\n  sudo apt-get install apparmor-profiles\n" +
			"  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/\n" +
			"  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict\n" +
			"It covers only /usr/bin/bwrap, so that must be the first on PATH. If this is not enough, lift the restriction for every program:\n" +
			"  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0" + persist},
		{says("namespace") || says("Failed to make / slave"), "Something here forbids new namespaces, most often a container's own profiles. Start Docker with\n" +
			"  --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined\nor run bidproof outside the container."},
	} {
		if fault.fits {
			return fault.remedy
		}
	}
	return "This is not a fault that bidproof knows. See whether bubblewrap works on its own:\n  bwrap --unshare-all --ro-bind / / --proc /proc true"
}
