package sandbox

import (
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/seccomp"
)

// The descriptors that bwrap inherits: these two, then the filters, the inputs, the parts and any binary to copy.
const (
	binaryFD = role.BinaryFD + iota
	infoFD
	firstFilterFD
)

// arguments is the whole policy. Nothing in it comes from a case, a supplier or a model.
func (p policy) arguments(inputs []string, parts []part) []string {
	var args []string
	add := func(more ...string) { args = append(args, more...) }

	// Each by name, because --unshare-all goes on without what it cannot get.
	add("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup")
	if !p.nestingControl {
		add("--disable-userns", "--assert-userns-disabled")
	}
	add("--uid", itoa(evidence.RoleID), "--gid", itoa(evidence.RoleID), "--cap-drop", "ALL", "--hostname", evidence.RoleHostname)
	add("--new-session", "--die-with-parent", "--as-pid-1", "--info-fd", itoa(infoFD))
	add("--clearenv", "--chdir", "/")
	for _, variable := range evidence.RoleEnvironment() {
		name, value, _ := strings.Cut(variable, "=")
		add("--setenv", name, value)
	}

	// Nothing of the host is mounted: the binary and the inputs arrive as sealed files in memory, and any parts as copies.
	firstPartFD := firstFilterFD + len(p.filters) + len(inputs)
	if p.copyBinary {
		add("--perms", "0555", "--file", itoa(firstPartFD+len(parts)), "/"+p.binary)
	} else {
		add("--symlink", "/proc/self/fd/"+itoa(binaryFD), "/"+p.binary)
	}
	add("--proc", "/proc", "--dir", role.InputDir)
	for i, name := range inputs {
		add("--file", itoa(firstFilterFD+len(p.filters)+i), role.InputDir+"/"+name)
	}
	for i, part := range parts {
		add("--perms", "0555", "--file", itoa(firstPartFD+i), role.PartsDir+"/"+part.name)
	}
	add("--size", itoa(p.limits.output), "--tmpfs", role.OutputDir)
	add("--size", itoa(p.limits.scratch), "--tmpfs", role.ScratchDir)
	add("--remount-ro", "/")

	for i := range p.filters {
		add("--add-seccomp-fd", itoa(firstFilterFD+i))
	}
	add("--", "/"+p.binary, p.entry, itoa(p.limits.memory))
	return args
}

// A policy is all that may differ between roles.
type policy struct {
	// binary is a file in Config.Dir, and entry a name in the table that it gives to role.Main.
	binary, entry string
	// filters are loaded in order. A default-deny filter refuses to load another, so it comes last.
	filters []seccomp.Filter
	limits  limits
	// parts, if set, finds the installed files that the role needs besides its binary, which is in dir.
	parts func(dir string) ([]part, error)
	// result, if set, is the file that the role writes in place of one JSON value.
	result string
	// nestingControl leaves nested namespaces on, as the control for the check that they are off.
	nestingControl bool
	// copyBinary puts a copy of the binary in the read-only root. It is slower, and confines no less.
	copyBinary bool
}

type limits struct {
	time                    time.Duration
	memory, output, scratch int64
}

// Limits that are the same for every role.
const (
	maxPrinted = 64 << 10
	maxFiles   = 256
	maxThreads = 128
)

// RoleBinary is the file name of the program that holds most roles.
const RoleBinary = "bidproof-role"

// PDFBinary holds the PDF engine, which would slow the start of every other role.
const PDFBinary = "bidproof-pdf"

// The probes, which package proof runs on inputs of its own making.
const (
	// Probe may make the calls that it tries, so a refusal comes from a namespace or a mount.
	Probe = role.Probe
	// ProbeFiltered runs under the roles' own filter.
	ProbeFiltered = "probe-filtered"
	// ProbeControl is Probe with two more filters, and may nest a namespace.
	ProbeControl = "probe-control"
)

// No limit may pass evidence.RoleLimits, or the role is not released.
var (
	large   = limits{time: 5 * time.Minute, memory: 4 << 30, output: 1 << 30, scratch: 1 << 30}
	oneView = limits{time: 2 * time.Minute, memory: 4 << 30, output: 128 << 20, scratch: 1 << 20}
	onePage = limits{time: 2 * time.Minute, memory: 1 << 30, output: 4 << 20, scratch: 1 << 20}
	search  = limits{time: 5 * time.Minute, memory: 4 << 30, output: 64 << 20, scratch: 1 << 20}
	small   = limits{time: time.Minute, memory: 512 << 20, output: 1 << 20, scratch: 1 << 20}
)

var policies = map[string]policy{
	role.Reader:    {binary: RoleBinary, entry: role.Reader, filters: stack(seccomp.Role), limits: large},
	role.Evaluator: {binary: RoleBinary, entry: role.Evaluator, filters: stack(seccomp.Role), limits: large},
	role.Writer:    {binary: RoleBinary, entry: role.Writer, filters: stack(seccomp.Role), limits: large},
	// It loads the PDF engine's machine code, so it may make its own memory executable.
	role.PDFReader: {binary: PDFBinary, entry: role.PDFReader, filters: stack(seccomp.JIT), limits: large, parts: pdfCode},
	// It becomes Tesseract, whose libraries are loaded as it starts.
	role.Recogniser: {binary: RoleBinary, entry: role.Recogniser, filters: stack(seccomp.Native), limits: onePage, parts: tesseract, result: role.WordsFile},
	// It becomes CBC in the same way.
	role.Solver: {binary: RoleBinary, entry: role.Solver, filters: stack(seccomp.Native), limits: search, parts: cbc, result: role.LogFile},

	role.Viewer:    {binary: RoleBinary, entry: role.Reader, filters: stack(seccomp.Role), limits: oneView},
	role.PDFViewer: {binary: PDFBinary, entry: role.PDFReader, filters: stack(seccomp.JIT), limits: oneView, parts: pdfCode},

	Probe:         {binary: RoleBinary, entry: Probe, filters: stack(seccomp.Probe), limits: small},
	ProbeFiltered: {binary: RoleBinary, entry: Probe, filters: stack(seccomp.Role), limits: small},
	ProbeControl: {binary: RoleBinary, entry: Probe, filters: stack(seccomp.NoGetppid, seccomp.NoUname, seccomp.Probe), limits: small,
		nestingControl: true},
}

func stack(filters ...seccomp.Filter) []seccomp.Filter { return filters }

func itoa[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// PlantedVariable is given to the bwrap that starts a probe, as the control for --clearenv.
const PlantedVariable = "BIDPROOF_PLANTED=1"

// launcherEnvironment is the environment of bwrap itself. Nothing of the controller's is in it.
func (p policy) launcherEnvironment() []string {
	if p.entry == Probe {
		return []string{PlantedVariable}
	}
	return []string{}
}
