package deployment

import (
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// MaxCases is the most cases in one tabulation. Each adds 17 events to the execution's history,
// which holds 25,000; the rest is room for retries.
const MaxCases = 1000

// LeastJobs is the lowest concurrency that Lambda lets a queue have.
const LeastJobs = 2

// Settings describe one deployment. Each part receives only those that it needs.
type Settings struct {
	Name                                   string
	InboxBucket, WorkBucket, ReportsBucket string
	// StateMachine, Topic and the two KMS keys (ECC_NIST_P256) are ARNs.
	StateMachine, Topic     string
	SigningKey, DecisionKey string

	Cluster, Namespace, Image string
	// CPU and Memory are Kubernetes quantities. They size the pod's VM.
	CPU, Memory string
	// WorkerRole is the name or the ARN of the role that the pod must find itself in.
	WorkerRole string
	// NoVM says that the runtime class is not a VM. No kernel setting is then written, and every report says so.
	NoVM bool

	// SupplierURL is empty without a supplier API. Each secret holds an APISecret.
	SupplierURL, SupplierSecret, AuditSecret string
	// Model is "none" or "bedrock:ID".
	Model string
	// Gateway is the host and port through which the pod calls those two. Without it the pod holds their keys itself.
	Gateway string

	// TenantRole is the ARN of the role that the API acts through. APITokens puts bearer tokens in the place of IAM.
	TenantRole string
	APITokens  bool

	// MaxJobs is the work queue's maximum concurrency, the namespace's quota of pods, and the number of places in which they run.
	MaxJobs int
	// TenantLimit bounds the Jobs of each tenant that TenantLimits does not name.
	TenantLimit  int
	TenantLimits map[ident.Tenant]int

	Timers Timers
}

// An APISecret is the JSON in the supplier secret and in the audit secret.
type APISecret struct {
	Key string `json:"key"`
	// CA is the PEM of the authority that signed the API's certificate. Empty means a public one.
	CA string `json:"ca,omitempty"`
}

// Timers bound each wait, in whole seconds. From Worker to State, each must be shorter than the next,
// so that the innermost one that can name the cause fires first.
type Timers struct {
	// SourceWait is how long after an execution's start a source may still arrive.
	SourceWait time.Duration
	// Pull is how long a pod may keep failing to pull its image.
	Pull time.Duration

	Worker     time.Duration // the work inside the pod
	Job        time.Duration // the Job's deadline, which includes finding a place and a node
	Launch     time.Duration // the launch function's timeout
	Visibility time.Duration // a launcher's hold on its message, from when it starts
	JobTTL     time.Duration // how long a finished Job stays for the next launcher to adopt
	State      time.Duration // the Work state's timeout, which includes the wait in the queue
}

// Defaults returns the settings that do not name a resource.
func Defaults() Settings {
	return Settings{
		Name: "bidproof", Namespace: "bidproof", CPU: "1", Memory: "2Gi",
		Model: "bedrock:us.anthropic.claude-sonnet-5-5", MaxJobs: 10, TenantLimit: 8,
		Timers: Timers{
			SourceWait: 5 * time.Minute, Pull: 2 * time.Minute,
			Worker: 10 * time.Minute, Job: 13 * time.Minute, Launch: 15 * time.Minute,
			Visibility: 16 * time.Minute, JobTTL: time.Hour, State: 24 * time.Hour,
		},
	}
}

// Validate checks the limits and the timers. Load checks that a part's resources are named.
func (s Settings) Validate() error {
	errs := []error{s.Timers.validate()}
	if s.MaxJobs < LeastJobs || s.MaxJobs > 1000 {
		errs = append(errs, fmt.Errorf("the limit on Jobs is %d; Lambda allows 2 to 1000", s.MaxJobs))
	}
	checkLimit := func(whose string, limit int) {
		if limit < 1 || limit > s.MaxJobs {
			errs = append(errs, fmt.Errorf("the limit for %s is %d; give 1 to %d, the limit on all Jobs", whose, limit, s.MaxJobs))
		}
	}
	checkLimit("each tenant", s.TenantLimit)
	for tenant, limit := range s.TenantLimits {
		_, err := ident.ParseTenant(string(tenant))
		errs = append(errs, err)
		checkLimit("tenant "+string(tenant), limit)
	}
	return errors.Join(errs...)
}

func (t Timers) validate() error {
	type timer struct {
		name string
		is   time.Duration
		most time.Duration
	}
	const day = 24 * time.Hour
	ordered := []timer{
		{"worker", t.Worker, day}, {"job", t.Job, day}, {"launch", t.Launch, 15 * time.Minute},
		{"visibility", t.Visibility, 12 * time.Hour}, {"job TTL", t.JobTTL, 14 * day}, {"state", t.State, 14 * day},
	}
	for _, x := range append([]timer{{"source wait", t.SourceWait, time.Hour}, {"pull", t.Pull, time.Hour}}, ordered...) {
		if x.is < time.Second || x.is > x.most || x.is%time.Second != 0 {
			return fmt.Errorf("the %s timer is %s; give whole seconds, from 1s to %s", x.name, x.is, x.most)
		}
	}
	for i, next := range ordered[1:] {
		if x := ordered[i]; x.is >= next.is {
			return fmt.Errorf("the %s timer (%s) must be shorter than the %s timer (%s)", x.name, x.is, next.name, next.is)
		}
	}
	return nil
}

// Group returns a batch's message group. A FIFO queue hands out one message of a group at a time,
// so a tenant with n groups has at most n Jobs, and there is no counter to leak.
func (s Settings) Group(t ident.Tenant, batch ident.ID) string {
	limit, ok := s.TenantLimits[t]
	if !ok {
		limit = s.TenantLimit
	}
	h := fnv.New32a()
	h.Write([]byte(batch))
	return fmt.Sprintf("%s#%d", t, h.Sum32()%uint32(limit))
}

// HasModel reports whether a model writes the explanations.
func (s Settings) HasModel() bool { return s.Model != "" && s.Model != "none" }

// Profile returns the features whose checks every run of this deployment must pass.
func (s Settings) Profile() evidence.Profile {
	p := evidence.Profile{evidence.AWS, evidence.Pod}
	if !s.NoVM {
		p = append(p, evidence.VM)
	}
	if s.SupplierURL != "" {
		p = append(p, evidence.SupplierAPI)
	}
	if s.HasModel() {
		p = append(p, evidence.Model)
	}
	if s.Gateway != "" {
		p = append(p, evidence.Gateway)
	}
	return p
}
