// Package api is what a caller may do with a store's runs, and the JSON routes for it. The dashboard's
// pages and the function on AWS both go through a Service, so that they cannot differ in what they allow.
//
// service.go decides who may reach which tenant, and run.go, batch.go and purchases.go hold what can be done there.
// routes.go maps openapi.yaml onto them.
package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"syscall"

	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/internal/web/purchase"
	"github.com/bidproof/bidproof/internal/web/source"
)

// A Backend is a store, with the means to add runs and decisions to it.
type Backend interface {
	Tenants(ctx context.Context) ([]run.Tenant, error)
	// Book returns a new, empty index.
	Book(tenant run.Tenant) *index.Book
	// Keys returns those that the operator trusts.
	Keys(ctx context.Context) ([]attest.PublicKey, error)
	Terms(c Caller) Terms
	Decide(ctx context.Context, dir audit.Dir, tenant run.Tenant, choice audit.Choice) (*audit.Decision, error)
	Declare(ctx context.Context, tenant run.Tenant, d run.Declaration) (*run.Declaration, error)
	// Answer starts the batch that makes a run again with a reply, and returns its id.
	Answer(ctx context.Context, dir audit.Dir, tenant run.Tenant, reply audit.Reply) (run.ID, error)
	// Submit starts a batch and returns its id. It closes the upload when it no longer needs it.
	Submit(ctx context.Context, tenant run.Tenant, upload *Upload) (run.ID, error)
	Progress(ctx context.Context, tenant run.Tenant, batch run.ID) (Progress, error)
	// Desk returns a tenant's purchases. It has no Store only where Terms refuse uploads.
	Desk(tenant run.Tenant) purchase.Desk
}

// Terms say what a caller may add to a store, so that a page can say so before a form is filled in.
type Terms struct {
	// NoUpload and NoDecision are the refusals that the caller would get, if any.
	NoUpload, NoDecision error
	// AskName is set where whoever decides must type a name.
	AskName bool
}

// A Caller is whoever sent a request. The zero Caller may do nothing.
type Caller struct {
	// Name is empty where nobody signs in. Whoever decides then types one.
	Name      string
	Tenant    run.Tenant
	MayDecide bool
}

// Every stands for all tenants: in a Caller, those of the store, and in a path, those of the caller.
const Every = "-"

type callerKey struct{}

// As returns a context whose requests are c's.
func As(ctx context.Context, c Caller) context.Context { return context.WithValue(ctx, callerKey{}, c) }

// CallerOf is the reverse of As.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// A Problem is a refusal that the caller may read.
type Problem struct {
	Status  int    `json:"-"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return p.Message }

// Refuse returns a Problem.
func Refuse(status int, format string, args ...any) error {
	return &Problem{status, fmt.Sprintf(format, args...)}
}

// ErrNotFound is for the back ends to say the same.
var ErrNotFound = errNoRun

// Another tenant's run gets the same answer as one that does not exist.
var errNoRun = Refuse(http.StatusNotFound, "there is no such tenant, run or file among those that you may see")

// A Service answers for the Caller in each context.
type Service struct {
	Backend  Backend
	Handover Handover
	Log      *slog.Logger
	// Link, if set, returns a URL from which to download a file, which is then not sent in the answer.
	Link func(ctx context.Context, tenant run.Tenant, key, disposition string) (string, error)
	// Viewer shows suppliers' files, if it is given a sandbox.
	Viewer source.Viewer

	books sync.Map
	spool spool
	grids grids
}

// Terms returns the caller's.
func (s *Service) Terms(ctx context.Context) Terms {
	caller := CallerOf(ctx)
	terms := s.Backend.Terms(caller)
	if !caller.MayDecide {
		terms.NoDecision = Refuse(http.StatusForbidden, "your token may not decide; ask for one that may (`--may-decide`)")
	}
	return terms
}

// Explain returns what to tell the caller of err. What may hold the server's own paths goes only to the log.
func (s *Service) Explain(ctx context.Context, err error) *Problem {
	p := problemOf(err)
	if p.Status >= http.StatusInternalServerError && p.Message != err.Error() && !errors.Is(err, context.Canceled) {
		s.Log.ErrorContext(ctx, "a request failed", "error", err)
	}
	return p
}

// causes are the failures of which a caller learns more than that they happened.
var causes = []struct {
	errs []error
	Problem
}{
	{[]error{purchase.ErrNotFound}, Problem{http.StatusNotFound, purchase.ErrNotFound.Error()}},
	{[]error{purchase.ErrStale}, Problem{http.StatusConflict, purchase.ErrStale.Error()}},
	{[]error{purchase.ErrDamaged}, Problem{http.StatusConflict, purchase.ErrDamaged.Error()}},
	{[]error{audit.ErrOvertaken}, Problem{http.StatusConflict, audit.ErrOvertaken.Error()}},
	{[]error{context.DeadlineExceeded, context.Canceled}, Problem{http.StatusServiceUnavailable, "the store is still being read; try again"}},
	{[]error{syscall.ENOSPC, syscall.EDQUOT}, Problem{http.StatusInsufficientStorage, "the server's disk is full, so this was not recorded; send it again when there is room"}},
	{[]error{syscall.EROFS, fs.ErrPermission}, Problem{http.StatusInternalServerError, "the server may not read or write a file that this needs; its log says which"}},
}

func problemOf(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	if errors.Is(err, audit.ErrReplaced) {
		return &Problem{http.StatusConflict, err.Error()}
	}
	if run.AsError(run.Infrastructure, err).Code == run.InvalidInput {
		return &Problem{http.StatusBadRequest, err.Error()}
	}
	for _, c := range causes {
		if slices.ContainsFunc(c.errs, func(cause error) bool { return errors.Is(err, cause) }) {
			return &c.Problem
		}
	}
	return &Problem{http.StatusInternalServerError, "the request failed; the server's log says why"}
}

// book is the one way to a tenant's store.
func (s *Service) book(ctx context.Context, name string) (*index.Book, error) {
	tenant, err := run.ParseTenant(name)
	if own := CallerOf(ctx).Tenant; err != nil || own != Every && own != tenant {
		return nil, errNoRun
	}
	book, known := s.books.Load(tenant)
	if !known {
		book, _ = s.books.LoadOrStore(tenant, s.Backend.Book(tenant))
	}
	return book.(*index.Book), nil
}

// Books returns the books of a tenant, or of Every, as they stand.
func (s *Service) Books(ctx context.Context, name string) (shelf index.Shelf, err error) {
	tenants := []run.Tenant{run.Tenant(name)}
	if name == Every {
		tenants[0] = CallerOf(ctx).Tenant
	}
	if tenants[0] == Every {
		if tenants, err = s.Backend.Tenants(ctx); err != nil {
			return nil, err
		}
	}
	for _, tenant := range tenants {
		book, err := s.book(ctx, string(tenant))
		if err != nil {
			return nil, err
		}
		shelf = append(shelf, book)
	}
	return shelf, nil
}

// Shelf is Books, brought up to date.
func (s *Service) Shelf(ctx context.Context, name string) (index.Shelf, error) {
	shelf, err := s.Books(ctx, name)
	for _, book := range shelf {
		err = errors.Join(err, book.Freshen(ctx))
	}
	return shelf, err
}
