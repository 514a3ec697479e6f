//go:build linux

package selftest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/sandboxtest"
)

// TestMain lets the test binary stand in for `bidproof doctor`, which finds the role binary beside itself.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "doctor" {
		_ = json.NewEncoder(os.Stdout).Encode(Diagnose(context.Background()))
		return
	}
	m.Run()
}

func TestDiagnoseNamesTheFaultAndItsRemedy(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	install := func(roleDir string, roles ...string) string {
		root := sandboxtest.PublicDir(t)
		sandboxtest.Publish(t, filepath.Join(root, "libexec"), "/bin/true") // It makes the parent folder public too.
		for _, name := range append(roles, sandbox.RoleBinary) {
			sandboxtest.Publish(t, filepath.Join(root, roleDir), filepath.Join(sandboxtest.Dir(t), name))
		}
		return sandboxtest.Publish(t, filepath.Join(root, "bin"), self)
	}
	doctor := install("bin", sandbox.PDFBinary)
	inside := func(flags ...string) []string {
		return append(append([]string{"bwrap", "--unshare-user", "--dev-bind", "/", "/"}, flags...), doctor)
	}
	masked := "systempaths=unconfined"
	if restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"); strings.HasPrefix(string(restricted), "1") {
		masked = "AppArmor" // There, a bwrap inside another fails before it reaches /proc.
	}
	for _, c := range []struct {
		name           string
		command        []string
		script         string
		detail, remedy string
	}{
		{"healthy", []string{doctor}, "", "checks pass", ""},
		{"installed under a prefix", []string{install("libexec/bidproof", sandbox.PDFBinary)}, "", "checks pass", ""},
		{"no role binary", []string{install("elsewhere")}, "", "bidproof-role is not in", "make build"},
		{"no PDF reader", []string{install("bin")}, "", "bidproof-pdf", "make build"},
		{"no bwrap", []string{"env", "PATH=/nowhere", doctor}, "", "no bwrap on PATH", "apt-get install bubblewrap"},
		{"old bwrap", []string{doctor}, "echo bubblewrap 0.6.1", "version 0.6.1", "0.8.0 or later"},
		{"bwrap that confines too little", []string{doctor}, `exec ` + sandboxtest.New(t).Bubblewrap().Path + ` "${@/#--unshare-ipc/--new-session}"`, "namespaces.distinct", "your distribution's"},
		{"masked /proc", inside("--ro-bind", "/dev/null", "/proc/version"), "", "bwrap: ", masked},
		{"no namespace left", inside("--disable-userns"), "", "ENOSPC", "max_user_namespaces"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.script != "" {
				sandboxtest.ReplaceBubblewrap(t, c.script)
			}
			out, err := sandboxtest.AsOrdinaryUser(t, append(c.command, "doctor")...).CombinedOutput()
			var findings []Diagnosis
			if err := errors.Join(err, json.Unmarshal(out, &findings)); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if f := findings[len(findings)-1]; f.OK != (c.remedy == "") || !strings.Contains(f.Detail, c.detail) || !strings.Contains(f.Remedy, c.remedy) {
				t.Errorf("%+v", f)
			}
		})
	}
}

// These faults are settings of a whole machine, so each is given as bwrap's message and the setting's value.
func TestTheRemedyFollowsTheKernelsSettings(t *testing.T) {
	const forbidden = "bwrap: No permissions to create a new namespace, likely because the kernel does not allow non-privileged user namespaces."
	for _, c := range []struct{ message, setting, value, want string }{
		{"bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "kernel/apparmor_restrict_unprivileged_userns", "1", "bwrap-userns-restrict"},
		{"bwrap: setting up uid map: Permission denied", "kernel/apparmor_restrict_unprivileged_userns", "1", "bwrap-userns-restrict"},
		{"bwrap: setting up uid map: Permission denied", "kernel/apparmor_restrict_unprivileged_userns", "0", "not a fault that bidproof knows"},
		{"bwrap: Creating new namespace failed: nesting depth or /proc/sys/user/max_*_namespaces exceeded (ENOSPC)", "user/max_user_namespaces", "0", "turned off"},
		{"bwrap: unshare user ns: No space left on device", "user/max_user_namespaces", "128", "4096 or more"},
		{forbidden, "kernel/unprivileged_userns_clone", "0", "unprivileged_userns_clone=1"},
		{forbidden, "kernel/unprivileged_userns_clone", "1", "seccomp=unconfined"},
	} {
		got := remedy(&sandbox.StartError{Message: c.message}, fstest.MapFS{c.setting: {Data: []byte(c.value + "\n")}})
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, with %s=%s:\n%s", c.message, c.setting, c.value, got)
		}
	}
}
