package served

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
)

// uploadsDir holds each accepted upload until all of its runs are stored.
const uploadsDir = "uploads"

var errUnstored = api.Refuse(http.StatusInternalServerError, "a run of this upload could not be stored: the server's disk may be full or read-only, "+
	"and its log says which; when that is mended, send it again or restart the server, and only the missing runs are made")

// A batch is an upload that is in the store.
type batch struct {
	tenant      run.Tenant
	id          run.ID
	fingerprint string
}

func (b batch) key() string {
	return path.Join(uploadsDir, string(b.tenant), string(b.id)+"."+b.fingerprint)
}

// An attempt is this server's work on a batch.
type attempt struct {
	// first is set unless an earlier attempt was cut short.
	first bool
	// lost is why this one was.
	lost error
}

// Submit implements api.Backend. The upload is on the disk before its sender has an id. One that
// was cut short and is sent again before it has ended is the same batch.
func (f *Folder) Submit(ctx context.Context, tenant run.Tenant, u *api.Upload) (run.ID, error) {
	b := batch{tenant, run.NewID(), u.Fingerprint()}
	waiting, err := f.unfinished(ctx, tenant)
	if err == nil {
		_, err = f.sharedRunner(ctx)
	}
	if err != nil {
		u.Close()
		return "", err
	}
	for _, earlier := range waiting {
		if earlier.fingerprint == b.fingerprint && f.cutShort(earlier) {
			u.Close()
			f.resume(ctx, earlier)
			return earlier.id, nil
		}
	}
	u.Accepted = time.Now()
	f.begin(b.id, true)
	if err := f.Inbox.CreateFrom(b.key(), u.Saved()); err != nil {
		u.Close()
		f.end(b.id, nil)
		return "", err
	}
	f.work.Go(func() {
		lost := f.finish(context.WithoutCancel(ctx), b)
		u.Close()
		f.end(b.id, lost)
	})
	return b.id, nil
}

// cutShort looks for the upload last, since an attempt that ends well removes it before it is forgotten.
func (f *Folder) cutShort(b batch) bool {
	a, _ := f.attemptAt(b.id)
	_, err := os.Stat(f.Inbox.Locate(b.key()))
	return !a.first && err == nil
}

// unfinished returns the uploads in the store: those of one tenant, or of api.Every.
func (f *Folder) unfinished(ctx context.Context, of run.Tenant) (found []batch, err error) {
	dir := uploadsDir
	if of != api.Every {
		dir = path.Join(dir, string(of))
	}
	keys, err := f.Inbox.List(ctx, dir)
	for _, key := range keys {
		name, fingerprint, _ := strings.Cut(path.Base(key), ".")
		tenant, tenantErr := run.ParseTenant(path.Base(path.Dir(key)))
		if id, idErr := run.ParseID(name); tenantErr == nil && idErr == nil {
			found = append(found, batch{tenant, id, fingerprint})
		}
	}
	return found, err
}

// Recover starts again on the uploads that a server accepted and did not finish, and counts them.
func (f *Folder) Recover(ctx context.Context, of run.Tenant) (int, error) {
	waiting, err := f.unfinished(ctx, of)
	for _, b := range waiting {
		f.resume(ctx, b)
	}
	return len(waiting), err
}

// resume works on a batch beyond the end of the request, unless this server is doing so already.
func (f *Folder) resume(ctx context.Context, b batch) {
	if f.begin(b.id, false) {
		f.work.Go(func() { f.end(b.id, f.finish(context.WithoutCancel(ctx), b)) })
	}
}

func (f *Folder) attemptAt(id run.ID) (a attempt, known bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	a, known = f.attempts[id]
	return a, known
}

func (f *Folder) begin(id run.ID, first bool) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if a, known := f.attempts[id]; known && a.lost == nil {
		return false
	}
	if f.attempts == nil {
		f.attempts = map[run.ID]attempt{}
	}
	f.attempts[id] = attempt{first: first}
	return true
}

func (f *Folder) end(id run.ID, lost error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if delete(f.attempts, id); lost != nil {
		f.attempts[id] = attempt{lost: lost}
	}
}

// finish removes the upload once each of its cases is stored, as a run or as a failure.
func (f *Folder) finish(ctx context.Context, b batch) (lost error) {
	f.turn.Lock()
	defer f.turn.Unlock()
	release, err := f.Inbox.Hold(ctx, b.key()) // another server of this store may be at work on it
	if err != nil {
		return errors.Join(errUnstored, err)
	}
	defer release()
	u, err := api.OpenUpload(f.Inbox.Locate(b.key()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer u.Close()
	runner, err := f.sharedRunner(ctx)
	if err != nil {
		return err
	}
	runner.Options = u.Options
	runner.Run(ctx, []local.Input{{Batch: b.id, Tenant: b.tenant, Folder: u, File: u.File, Accepted: u.Accepted}}, func(o local.Outcome) {
		if f.noteFailure(o.Error); o.Unlisted != nil {
			lost = o.Unlisted
		} else if o.Dir == "" {
			lost = o.Error
		}
	})
	if lost != nil {
		return errors.Join(errUnstored, lost)
	}
	return f.Inbox.Remove(ctx, b.key())
}

// sharedRunner returns a copy, whose options a batch may set.
func (f *Folder) sharedRunner(ctx context.Context) (local.Runner, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.runner == nil {
		made, err := f.Runner(context.WithoutCancel(ctx))
		if err != nil {
			f.noteFailure(run.AsError(run.Infrastructure, err))
			return local.Runner{}, api.Refuse(http.StatusServiceUnavailable, "this server cannot evaluate cases: %v", err)
		}
		f.runner = made
	}
	return *f.runner, nil
}

// Progress implements api.Backend. It takes up a batch of another server, which may have been killed.
func (f *Folder) Progress(ctx context.Context, tenant run.Tenant, id run.ID) (api.Progress, error) {
	waiting, err := f.unfinished(ctx, tenant)
	i := slices.IndexFunc(waiting, func(b batch) bool { return b.id == id })
	if i < 0 {
		return api.Progress{}, err
	}
	a, known := f.attemptAt(id)
	if !known {
		f.resume(ctx, waiting[i])
	}
	return api.Progress{Running: true}, a.lost
}
