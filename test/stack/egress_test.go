//go:build stack

package stack_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bidproof/bidproof/internal/host/pipeline"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/test/stack/harness"
)

// onThread calls f on a thread that ends with it, and that f may therefore move to another namespace.
func onThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		done <- f()
	}()
	return <-done
}

// isolate makes a network namespace whose only route is to 10.90.0.1, and returns a way to connect from inside it.
// The namespace and its link end with the last descriptor.
func isolate(t *testing.T) func(_ context.Context, network, address string) (net.Conn, error) {
	var namespace *os.File
	harness.Check(t, onThread(func() (err error) {
		if err = unix.Unshare(unix.CLONE_NEWNET); err == nil {
			namespace, err = os.Open("/proc/thread-self/ns/net")
		}
		return err
	}))
	t.Cleanup(func() { _ = namespace.Close() })
	setUp := exec.Command("sh", "-ec", `
		ip link add way-out type veth peer name inside netns "$0"
		ip addr add 10.90.0.1 peer 10.90.0.2 dev way-out; ip link set way-out up
		nsenter --net="$0" sh -ec 'ip addr add 10.90.0.2 peer 10.90.0.1 dev inside; ip link set inside up'`,
		fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), namespace.Fd()))
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return func(_ context.Context, network, address string) (conn net.Conn, err error) {
		err = onThread(func() (err error) {
			if err = unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err == nil {
				conn, err = net.Dial(network, address)
			}
			return err
		})
		return conn, err
	}
}

func TestFromANamespaceWhoseOnlyRouteIsTheGateway(t *testing.T) {
	t.Parallel()
	dial, grant := isolate(t), newGrant("isolated")
	g := harness.Must(stack.StartGateway("10.90.0.1:443"))(t)
	defer g.Stop()
	via := clientOf(t, g, grant)
	via.Transport.DialContext = dial
	if _, reply, err := call(t, via, grant, "GET", supplierURL(suppliersPath)); !strings.Contains(reply, "northstar") {
		t.Fatalf("the allowed call gave %q, %v", reply, err)
	}
	direct := strings.TrimPrefix(supplierURL(":443"), "https://")
	harness.Check(t, harness.Must(net.Dial("tcp", direct))(t).Close()) // the control
	if _, err := dial(t.Context(), "tcp", direct); !errors.Is(err, unix.ENETUNREACH) {
		t.Errorf("a direct call gave %v", err)
	}
	g.Stop()
	via.Transport.CloseIdleConnections()
	if _, _, err := call(t, via, grant, "GET", supplierURL(suppliersPath)); !errors.Is(err, unix.ECONNREFUSED) || len(upstreamLog(t, grant.Batch)) != 1 {
		t.Errorf("with the gateway down: %v", err)
	}
}

// This pod does have a route to the supplier API, so it also shows that a worker never falls back on it.
func TestWithTheGatewayDownARunFailsWithThatCause(t *testing.T) {
	t.Parallel()
	n, g := stack.Tenant(t, "cut-off"), harness.Must(stack.StartGateway("10.88.0.254:8444"))(t)
	g.Stop()
	setVariable(t, n, "BIDPROOF_GATEWAY", g.Address)
	o := n.Outcome(n.Drop("rfp")).Failed(t, run.CheckFailed, "the gateway at "+g.Address+" cannot be reached")
	if arrived := upstreamLog(t, o.RunID); len(arrived) > 0 {
		t.Errorf("the supplier API logged %v", arrived)
	}
}

// The pod is searched when it has made all its calls.
func TestThePodHoldsNeitherSecret(t *testing.T) {
	t.Parallel()
	n := stack.Tenant(t, "searched")
	written, resume := pause(t, n.Claiming)
	upload := n.Drop("rfp")
	pod := written().By.Pod
	process := fmt.Sprint("/proc/", harness.Must(stack.WorkerPID(t.Context(), pod))(t))
	memory := writableMemory(t, process)
	places := map[string][]byte{
		"spec":        harness.Must(json.Marshal(stack.Pods.Named(pod)))(t),
		"environment": harness.Must(os.ReadFile(process + "/environ"))(t),
	}
	harness.Check(t, fs.WalkDir(os.DirFS(process+"/root"), ".", func(name string, entry fs.DirEntry, err error) error {
		if slices.Contains([]string{"proc", "sys", "dev"}, name) {
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() {
			places["/"+name], err = os.ReadFile(process + "/root/" + name)
		}
		return err
	}))
	for _, table := range []string{"/net/tcp", "/net/tcp6"} {
		if sockets, _ := os.ReadFile(process + table); strings.Contains(string(sockets), ":0000 0A ") || table == "/net/tcp" && len(sockets) == 0 {
			t.Errorf("the worker listens on a port, or its sockets cannot be read:\n%s", sockets)
		}
	}
	resume()
	for name, data := range n.Outcome(upload).Recommends(t, "northstar").Files {
		places[name] = data
	}
	staged := stack.Calls(func(c *harness.Call) bool {
		return n.Worker(c) && strings.HasSuffix(c.Resource, "/in/"+pipeline.ManifestFile) && c.Reply.Code == http.StatusOK
	})
	token := harness.Decode[pipeline.Assignment](t, staged[0].Reply.Body.Bytes()).Gateway.Token

	signer := stack.Gateway.Role.Credentials
	keys, tokens := secret.NewScanner(harness.SupplierKey, signer.SecretAccessKey, signer.SessionToken, string(harness.TokenKey)), secret.NewScanner(token)
	for name, data := range places {
		harness.Check(t, errors.Join(keys.Scan(name, data), tokens.Scan(name, data)))
	}
	harness.Check(t, keys.Scan("the worker's memory", memory))
	if tokens.Scan("", memory) == nil || places[deployment.WorkerPath] == nil || !strings.Contains(string(places["environment"]), "BIDPROOF_GATEWAY") {
		t.Error("the controls: the search must find the token in memory, and see the pod's own files and environment")
	}
}

func writableMemory(t *testing.T, process string) (all []byte) {
	memory := harness.Must(os.Open(process + "/mem"))(t)
	defer memory.Close()
	for line := range strings.Lines(string(harness.Must(os.ReadFile(process + "/maps"))(t))) {
		var from, to int64
		if _, err := fmt.Sscanf(line, "%x-%x rw", &from, &to); err == nil {
			region := make([]byte, to-from)
			harness.Must(memory.ReadAt(region, from))(t)
			all = append(all, region...)
		}
	}
	return all
}
