package deployment

// The names of Kubernetes objects, which the manifests and the launcher share.
const (
	RuntimeClass   = "isolated-sandbox"
	ServiceAccount = "bidproof-worker"
	// GuestArchitecture is the only one on which a worker can prove its VM: a sandbox on Graviton has no /sys/class/dmi.
	GuestArchitecture = "amd64"
	// LauncherGroup is the group that the access entry gives the launch function.
	LauncherGroup = "bidproof-launcher"

	// NameLabel has the value WorkerName on every Job and pod of the pipeline.
	NameLabel    = "app.kubernetes.io/name"
	WorkerName   = "bidproof-worker"
	TenantLabel  = "bidproof/tenant"
	BatchLabel   = "bidproof/batch"
	AttemptLabel = "bidproof/attempt"

	InitContainer   = "init"
	WorkerContainer = "worker"
	// WorkerUID is the worker's uid and gid.
	WorkerUID = 1000
	// PodUIDVariable tells the worker which folder of the work bucket is its own.
	PodUIDVariable = "BIDPROOF_POD_UID"
)

// The paths of the image.
const (
	WorkerPath     = "/usr/local/bin/bidproof-worker"
	RoleDir        = "/usr/local/libexec/bidproof"
	BubblewrapPath = "/usr/bin/bwrap"
	ProvenancePath = "/usr/share/bidproof/bubblewrap.json"
)

// The worker binary's one argument.
const (
	ModeWork     = "work"
	ModeInit     = "init"
	ModeReadings = "readings"
)

// ProvenanceSchema names the format of a Provenance.
const ProvenanceSchema = "bidproof/provenance/1"

// A Provenance says which bubblewrap the image was built with. Each run holds the binary against it.
type Provenance struct {
	Schema string `json:"schema"`
	// Version is as `bwrap --version` prints it, without the program's name.
	Version string `json:"version"`
	// Source names the package that the binary came from.
	Source string `json:"source"`
	// SHA256 is of the file at BubblewrapPath.
	SHA256 string `json:"sha256"`
}
