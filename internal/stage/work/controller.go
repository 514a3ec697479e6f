// Package work is the controller. It proves the sandbox, runs the roles, makes every outside call,
// and records the evidence. It holds the run's credentials, and so parses nothing that a supplier wrote.
package work

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bidproof/bidproof/internal/explain/model"
	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/secret"
	"github.com/bidproof/bidproof/internal/sandbox"
	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/selftest"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// Sources holds the admitted inputs by their digest.
type Sources interface {
	Get(ctx context.Context, key string) ([]byte, error)
}

// A Controller works on any number of batches, which all cite its one proof of the sandbox.
type Controller struct {
	Sandbox *sandbox.Sandbox
	Profile evidence.Profile
	// Supplier and Model are nil where the deployment has none.
	Supplier *supplierapi.Client
	Model    *model.Model
	Secrets  *secret.Scanner
	// SecretFiles are files that the controller can open, and that a role must not find.
	SecretFiles []string
	// Address is what the controller can connect to and a role must not. Empty means the supplier API.
	Address string
	// Scratch, if set, is where this process can write. It is scanned for keys after each case.
	Scratch fs.FS
	Attempt int
	// Prove, if set, makes the deployment's own checks before any source is read.
	Prove func(context.Context) []evidence.Check

	once   sync.Once
	policy evidence.Sandbox
	checks []evidence.Check
}

// A Batch is an admission whose sources have been read. It has one case, unless it is a bare
// tabulation of several. Its cases can be worked on at once.
type Batch struct {
	controller *Controller
	admission  *run.Admission
	checks     []evidence.Check
	processes  []evidence.Process
	readings   []offer.File
	// contracts are the tabulation's, where the admission has one.
	contracts []offer.Tabulation
	err       *run.Error
}

// Open proves the sandbox and then reads each source. If either fails, the batch has one case, which fails.
func (c *Controller) Open(ctx context.Context, sources Sources, a *run.Admission) *Batch {
	if slices.ContainsFunc(a.Sources(), func(in run.Input) bool { return strings.EqualFold(path.Ext(in.Name), ".pdf") }) {
		c.Sandbox.Preload(role.PDFReader)
	}
	c.once.Do(func() { c.prove(ctx) })
	b := &Batch{controller: c, admission: a, checks: slices.Clone(c.checks)}
	if b.err = run.AsError(run.CheckFailed, evidence.FirstFailure(b.checks)); b.err == nil {
		b.err = run.AsError(run.Infrastructure, b.read(ctx, sources))
	}
	return b
}

// Read proves the sandbox and reads each source, for no run.
func (c *Controller) Read(ctx context.Context, sources Sources, a *run.Admission) ([]offer.File, error) {
	c.once.Do(func() { c.prove(ctx) })
	if err := evidence.FirstFailure(c.checks); err != nil {
		return nil, run.AsError(run.CheckFailed, err)
	}
	files, processes, err := Read(ctx, c.Sandbox, scanned{sources, c}, a)
	if err == nil && len(processes) > 0 {
		err = evidence.FirstFailure([]evidence.Check{evidence.CheckProcesses(processes)})
	}
	return files, err
}

func (c *Controller) prove(ctx context.Context) {
	subjects := selftest.Subjects{Address: c.Address, SecretFiles: c.SecretFiles, Pod: slices.Contains(c.Profile, evidence.Pod)}
	if c.Supplier != nil && c.Address == "" {
		subjects.Address = c.Supplier.Address()
	}
	c.policy, c.checks = selftest.Prove(ctx, c.Sandbox, subjects)
	if c.Prove != nil { // these come first, since a gateway that is down fails the sandbox's control too
		c.checks = append(c.Prove(ctx), c.checks...)
	}
}

// Len returns the number of cases.
func (b *Batch) Len() int { return max(1, len(b.contracts)) }

// Contract returns what the tabulation calls case i, for run.Admission.CaseFor.
func (b *Batch) Contract(i int) string {
	if len(b.contracts) == 0 {
		return ""
	}
	return b.contracts[i].CaseID
}
