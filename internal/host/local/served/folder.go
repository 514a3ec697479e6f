// Package served is the back end of `bidproof serve` on one machine. inbox.go sees its uploads through.
package served

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"runtime"
	"sync"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/index"
)

var errNeedsLinux = api.Refuse(http.StatusNotImplemented, "evaluating a case needs Linux, where the sandbox runs; serve this folder from there, or serve a deployment's bucket")

// A Folder is the api.Backend on one machine.
type Folder struct {
	Store index.Store
	// Inbox is the same folder, where accepted uploads wait.
	Inbox   *folder.Store
	Cache   func(run.Tenant) index.Cache
	Trusted func(context.Context) ([]attest.PublicKey, error)
	// Signer and Runner are called at first need, so that a server that only reads makes no key and needs no sandbox.
	Signer func() (attest.Signer, error)
	Runner func(context.Context) (*local.Runner, error)
	// SandboxFailed, if set, is called whenever the sandbox may be what stopped an upload or an answer.
	SandboxFailed func()

	mu       sync.Mutex
	runner   *local.Runner
	attempts map[run.ID]attempt
	turn     sync.Mutex // one batch uses every core
	work     sync.WaitGroup
}

// Tenants implements api.Backend.
func (f *Folder) Tenants(ctx context.Context) ([]run.Tenant, error) {
	return index.Tenants(ctx, f.Store)
}

// Book implements api.Backend.
func (f *Folder) Book(tenant run.Tenant) *index.Book {
	return index.New(f.Store, tenant, f.Cache(tenant))
}

// Keys implements api.Backend.
func (f *Folder) Keys(ctx context.Context) ([]attest.PublicKey, error) { return f.Trusted(ctx) }

// Terms implements api.Backend.
func (f *Folder) Terms(c api.Caller) api.Terms {
	terms := api.Terms{AskName: c.Name == ""}
	if runtime.GOOS != "linux" {
		terms.NoUpload = errNeedsLinux
	}
	return terms
}

// Decide implements api.Backend.
func (f *Folder) Decide(ctx context.Context, dir audit.Dir, _ run.Tenant, choice audit.Choice) (*audit.Decision, error) {
	signer, signerErr := f.Signer()
	keys, keysErr := f.Trusted(ctx)
	if err := errors.Join(signerErr, keysErr); err != nil {
		return nil, err
	}
	decision, err := audit.Decide(ctx, dir, keys, signer, choice)
	if errors.Is(err, audit.ErrUnverified) {
		err = api.Refuse(http.StatusConflict, "%v", err)
	}
	return decision, err
}

// Declare implements api.Backend.
func (f *Folder) Declare(ctx context.Context, tenant run.Tenant, d run.Declaration) (*run.Declaration, error) {
	return audit.Declare(ctx, f.Store, tenant, d)
}

// Answer implements api.Backend. It returns once the batch has ended, so that no accepted answer can be lost.
func (f *Folder) Answer(ctx context.Context, dir audit.Dir, _ run.Tenant, reply audit.Reply) (run.ID, error) {
	keys, err := f.Trusted(ctx)
	if err != nil {
		return "", err
	}
	v, err := audit.Answerable(ctx, dir, keys)
	if errors.Is(err, audit.ErrUnverified) {
		return "", api.Refuse(http.StatusConflict, "%v", err)
	} else if err != nil {
		return "", err
	}
	order, err := v.Answer(reply)
	if err != nil {
		return "", err
	}
	runner, err := f.sharedRunner(ctx)
	if err != nil {
		return "", err
	}
	var lost error
	batch, err := runner.Answer(context.WithoutCancel(ctx), order, func(o local.Outcome) {
		if f.noteFailure(o.Error); o.Dir == "" {
			lost = o.Error
		}
	})
	return batch, cmp.Or(err, lost)
}

func (f *Folder) noteFailure(err *run.Error) {
	if err != nil && f.SandboxFailed != nil && (err.Code == run.SandboxFailed || err.Code == run.CheckFailed) {
		f.SandboxFailed()
	}
}

// Close waits for the batches that were accepted.
func (f *Folder) Close() {
	f.work.Wait()
	if f.runner != nil {
		f.runner.Close()
	}
}
