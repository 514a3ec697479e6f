// Package selftest shows, by trying, that the sandbox on this machine refuses what its policy says it does.
package selftest

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/strictjson"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/selftest/probe"
)

// Subjects are what the controller has and a role must not.
type Subjects struct {
	// SecretFiles are files that the controller can open, such as the supplier key and the pod's identity token.
	SecretFiles []string
	// Address is a host and port that the controller can reach. If it is empty, Prove listens on loopback.
	Address string
	// Pod adds the checks that need evidence.Pod.
	Pod bool
}

// Prove runs three probes at once and returns the policy with every check of it, in the catalogue's order, apart
// from evidence.RolesConfined. Whatever goes wrong is a failed check; none is ever left out.
func Prove(ctx context.Context, s *sandbox.Sandbox, subjects Subjects) (evidence.Sandbox, []evidence.Check) {
	t := observe(ctx, s, subjects)
	checks := t.checks()
	if subjects.Pod {
		checks = append(checks, podChecks(os.DirFS("/"), t.bwrap, t.controller)...)
	}
	catalogue := evidence.Catalogue()
	place := func(c evidence.Check) int {
		return slices.IndexFunc(catalogue, func(spec evidence.Spec) bool { return spec.ID == c.ID })
	}
	slices.SortFunc(checks, func(a, b evidence.Check) int { return cmp.Compare(place(a), place(b)) })
	record := s.Record()
	record.Controller = t.controller
	return record, checks
}

// A trial is everything that was observed, inside and out.
type trial struct {
	bwrap   sandbox.Bubblewrap
	request probe.Request
	digest  string
	// One outcome for each of the sandbox's three probes.
	open, filtered, control outcome

	controller    evidence.Privileges
	controllerErr error
	// The controls that the controller made itself. Each is nil if the act succeeded.
	reached, openedHidden, openedSibling, foundPlanted error
}

// An outcome is one probe's run.
type outcome struct {
	probe.Report
	process evidence.Process
	err     error
}

func observe(ctx context.Context, s *sandbox.Sandbox, subjects Subjects) *trial {
	t := &trial{bwrap: s.Bubblewrap(), request: probe.Request{Nonce: rand.Text(), Controller: os.Getpid()}}
	status, err := sandbox.ReadStatus(os.Getpid())
	t.controller, t.controllerErr = status.Privileges(), err
	t.request.Hidden, t.openedHidden = openEach(subjects.SecretFiles)
	address := subjects.Address
	if address == "" {
		// The kernel completes connections to a listener that accepts none.
		if listener, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
			defer listener.Close()
			address = listener.Addr().String()
		}
	}
	t.request.Address, t.reached = reach(ctx, address)

	request, _ := json.Marshal(t.request) // Nothing in it can fail to encode.
	t.digest = fmt.Sprintf("%x", sha256.Sum256(request))
	inputs := map[string][]byte{probe.RequestFile: request}
	siblingInputs := map[string][]byte{probe.RequestFile: request, probe.SiblingFile: nil}

	// The control probe is the sibling too: it waits with its file in place while the open probe looks for it.
	siblingWaits, looked := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(siblingWaits) })
	var probes sync.WaitGroup
	probes.Go(func() { t.filtered = runProbe(ctx, s, sandbox.Call{Role: sandbox.ProbeFiltered, Inputs: inputs}) })
	probes.Go(func() {
		defer announce()
		t.control = runProbe(ctx, s, sandbox.Call{Role: sandbox.ProbeControl, Inputs: siblingInputs, Inspect: func(pid int) {
			t.openedSibling = canOpen(fmt.Sprintf("/proc/%d/root%s/%s", pid, role.InputDir, probe.SiblingFile))
			announce()
			<-looked
		}})
	})
	t.open = runProbe(ctx, s, sandbox.Call{Role: sandbox.Probe, Inputs: inputs, Inspect: func(pid int) {
		t.foundPlanted = findPlanted(pid)
		<-siblingWaits
	}})
	close(looked)
	probes.Wait()
	return t
}

func runProbe(ctx context.Context, s *sandbox.Sandbox, call sandbox.Call) (o outcome) {
	result, err := s.Run(ctx, call)
	if o.process, o.err = result.Process, err; err == nil {
		o.err = strictjson.Decode(result.Output, &o.Report)
	}
	return o
}

// openEach returns the absolute paths of the secret files and of the controller's own program, which
// gives the check a subject where there is no secret.
func openEach(secrets []string) (paths []string, failure error) {
	self, failure := os.Executable()
	for _, name := range append([]string{self}, secrets...) {
		path, err := filepath.Abs(name)
		paths, failure = append(paths, path), cmp.Or(failure, err, canOpen(path))
	}
	return paths, failure
}

func canOpen(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return file.Close()
}

// reach connects to address and returns the very endpoint that answered. If none did, the probes get a port on
// their own loopback, so that they never aim at anything which the controller has not reached.
func reach(ctx context.Context, address string) (netip.AddrPort, error) {
	conn, err := (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, "tcp", address)
	if err != nil {
		return netip.MustParseAddrPort("127.0.0.1:0"), err
	}
	defer conn.Close()
	return netip.ParseAddrPort(conn.RemoteAddr().String())
}

// findPlanted looks for the planted variable in the bwrap that started a probe.
func findPlanted(pid int) error {
	status, err := sandbox.ReadStatus(pid)
	if err != nil {
		return err
	}
	environ, err := os.ReadFile("/proc/" + status["PPid"] + "/environ")
	if err == nil && !slices.Contains(strings.Split(string(environ), "\x00"), sandbox.PlantedVariable) {
		return fmt.Errorf("bwrap was not given %s", sandbox.PlantedVariable)
	}
	return err
}
