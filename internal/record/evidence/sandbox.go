package evidence

// The checks of the sandbox. docs/confinement.md lists them.
const (
	LayerVersion         ID = "layer.version"
	LayerProvenance      ID = "layer.provenance"
	LayerUserNamespaces  ID = "layer.user_namespaces"
	ControllerRecorded   ID = "controller.recorded"
	ControllerUID        ID = "controller.uid"
	ControllerCaps       ID = "controller.capabilities"
	ControllerNoNewPrivs ID = "controller.no_new_privs"
	ControllerNoSetuid   ID = "controller.no_setuid"
	IdentityUID          ID = "identity.uid"
	IdentityCaps         ID = "identity.capabilities"
	IdentityNoNewPrivs   ID = "identity.no_new_privs"
	IdentityFilter       ID = "identity.filter"
	NamespacesDistinct   ID = "namespaces.distinct"
	NamespacesHostname   ID = "namespaces.hostname"
	NamespacesProcesses  ID = "namespaces.processes"
	NamespacesNested     ID = "namespaces.nested"
	MountsExact          ID = "mounts.exact"
	MountsFixed          ID = "mounts.fixed"
	MountsNoDevices      ID = "mounts.no_devices"
	EnvironmentExact     ID = "environment.exact"
	EnvironmentPlanted   ID = "environment.planted"
	EnvironmentFiles     ID = "environment.descriptors"
	LimitsSet            ID = "limits.set"
	InputReadOnly        ID = "input.read_only"
	InputSame            ID = "input.same"
	HiddenSecrets        ID = "hidden.secrets"
	HiddenSibling        ID = "hidden.sibling"
	OutputWritable       ID = "output.writable"
	OutputRootReadOnly   ID = "output.root_read_only"
	OutputBinarySealed   ID = "output.binary_sealed"
	KernelCorePattern    ID = "kernel.core_pattern"
	FiltersStack         ID = "filters.stack"
	FiltersSocket        ID = "filters.socket"
	FiltersVsock         ID = "filters.vsock"
	FiltersPtrace        ID = "filters.ptrace"
	FiltersIOUring       ID = "filters.io_uring"
	NetworkInterfaces    ID = "network.interfaces"
	NetworkConnect       ID = "network.connect"
	RolesConfined        ID = "roles.confined"
)

var sandboxChecks = []Spec{
	{LayerVersion, "Layer", ""},
	{LayerProvenance, "Layer", Pod},
	{LayerUserNamespaces, "Layer", ""},
	{ControllerRecorded, "Controller", ""},
	{ControllerUID, "Controller", Pod},
	{ControllerCaps, "Controller", Pod},
	{ControllerNoNewPrivs, "Controller", Pod},
	{ControllerNoSetuid, "Controller", Pod},
	{IdentityUID, "Identity", ""},
	{IdentityCaps, "Identity", ""},
	{IdentityNoNewPrivs, "Identity", ""},
	{IdentityFilter, "Identity", ""},
	{NamespacesDistinct, "Namespaces", ""},
	{NamespacesHostname, "Namespaces", ""},
	{NamespacesProcesses, "Namespaces", ""},
	{NamespacesNested, "Namespaces", ""},
	{MountsExact, "Mounts", ""},
	{MountsFixed, "Mounts", ""},
	{MountsNoDevices, "Mounts", ""},
	{EnvironmentExact, "Environment", ""},
	{EnvironmentPlanted, "Environment", ""},
	{EnvironmentFiles, "Environment", ""},
	{LimitsSet, "Limits", ""},
	{InputReadOnly, "Input", ""},
	{InputSame, "Input", ""},
	{HiddenSecrets, "Secrets and siblings", ""},
	{HiddenSibling, "Secrets and siblings", ""},
	{OutputWritable, "Output", ""},
	{OutputRootReadOnly, "Output", ""},
	{OutputBinarySealed, "Output", ""},
	{KernelCorePattern, "Kernel settings", ""},
	{FiltersStack, "Filters", ""},
	{FiltersSocket, "Filters", ""},
	{FiltersVsock, "Filters", ""},
	{FiltersPtrace, "Filters", ""},
	{FiltersIOUring, "Filters", ""},
	{NetworkInterfaces, "Network", ""},
	{NetworkConnect, "Network", ""},
	{RolesConfined, "Each role", ""},
}

// Sandbox records the policy that a run's roles were started under.
type Sandbox struct {
	Bubblewrap string   `json:"bubblewrap"`
	Arguments  []string `json:"arguments"`
	// Controller is the process that started them, as it was.
	Controller Privileges `json:"controller,omitzero"`
}
