package microvm_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/microvm"
)

const (
	userns  = "proc/sys/user/max_user_namespaces"
	modules = "proc/sys/kernel/modules_disabled"
	kexec   = "proc/sys/kernel/kexec_load_disabled"
	product = "sys/class/dmi/id/product_name"
	absent  = "(absent)"
)

type files map[string]string

// machine writes a freshly booted guest's files, with changes, into a folder that stands for its root.
func machine(t *testing.T, changes files) string {
	t.Helper()
	all := files{
		"proc/version": "Linux version 6.18.54 #1", "proc/uptime": "4.20 3.10", product: "m8i.enclave", "sys/block/vda": "",
		userns: "0", modules: "0", kexec: "0",
	}
	maps.Copy(all, changes)
	tree := fstest.MapFS{}
	for name, content := range all {
		if content != absent {
			tree[name] = &fstest.MapFile{Data: []byte(content + "\n")}
		}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	return root
}

func prepare(root string, noVM bool) error {
	return microvm.Prepare(filepath.Join(root, "proc/sys"), microvm.Read(os.DirFS(root)), noVM)
}

func holds(t *testing.T, root string, want files) {
	t.Helper()
	for name, value := range want {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			data = []byte(absent)
		}
		if got := strings.TrimSpace(string(data)); got != value {
			t.Errorf("%s is %s, want %s", name, got, value)
		}
	}
}

func TestAProvenGuestIsPrepared(t *testing.T) {
	for name, c := range map[string]struct{ before, after files }{
		"from boot":              {nil, files{userns: "4096", modules: "1", kexec: "1"}},
		"nothing is lowered":     {files{userns: "90000"}, files{userns: "90000"}},
		"a kernel with no kexec": {files{kexec: absent}, files{modules: "1", kexec: absent}},
	} {
		t.Run(name, func(t *testing.T) {
			root := machine(t, c.before)
			if evidence.FirstFailure(microvm.Checks(os.DirFS(root))) == nil {
				t.Error("the checks pass before the init step")
			}
			if err := prepare(root, false); err != nil {
				t.Fatal(err)
			}
			holds(t, root, c.after)
			if err := evidence.FirstFailure(microvm.Checks(os.DirFS(root))); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOneDoubtfulReadingStopsEveryWrite(t *testing.T) {
	for name, changes := range map[string]files{
		"an instance":                  {product: "m8i.xlarge"},
		"a fresh VM of another kind":   {product: absent},
		"a name that only mentions it": {product: "enclave.host"},
		"the node's disks":             {"sys/block/nvme0n1": ""},
		"no virtio disk":               {"sys/block/vda": absent},
		"an old boot":                  {"proc/uptime": "86400.0 1.0"},
		"no uptime":                    {"proc/uptime": "NaN"},
		"no kernel build":              {"proc/version": absent},
	} {
		t.Run(name, func(t *testing.T) {
			root := machine(t, changes)
			if err := prepare(root, false); err == nil || !strings.Contains(err.Error(), "raise it on the node") {
				t.Errorf("got %v", err)
			}
			holds(t, root, files{userns: "0", modules: "0", kexec: "0"})
			if proven := microvm.Checks(os.DirFS(root))[0]; proven.Passed {
				t.Errorf("%+v", proven)
			}
		})
	}
}

func TestADeploymentWithNoVMNeverWritesEvenInAGuest(t *testing.T) {
	for value, enough := range map[string]bool{"128": false, "4096": true} {
		root := machine(t, files{userns: value})
		if err := prepare(root, true); (err == nil) != enough {
			t.Errorf("with %s namespaces: %v", value, err)
		}
		holds(t, root, files{userns: value, modules: "0", kexec: "0"})
	}
}

func TestUnseenSettingsAreNotHardened(t *testing.T) {
	root := machine(t, files{userns: absent, modules: absent, kexec: absent})
	if hardened := microvm.Checks(os.DirFS(root))[1]; hardened.Passed {
		t.Errorf("%+v", hardened)
	}
}
