package purchase

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A Store holds drafts, which unlike records may be removed.
type Store interface {
	store.Store
	Folders(ctx context.Context, dir string) (map[string]time.Time, error)
	// Remove leaves nothing of a key, not even an earlier version. A key that is gone already is no error.
	Remove(ctx context.Context, key string) error
}

// A Reader reads one file in the sandbox, as a tabulation if that is what it is. One that is thought
// to be a quotation is tried as one first.
type Reader func(ctx context.Context, tenant run.Tenant, name string, data []byte, quotation bool) (*offer.File, error)

// ErrNotFound is for a purchase, or a file of one.
var ErrNotFound = errors.New("there is no such purchase or file")

const (
	// maxTries bounds how often an edit starts again because another came first.
	maxTries = 50
	maxTrail = 20
)

// A Desk is one tenant's purchases. Each has a folder, with REVISION.json and a REVISION.RANDOM for each file that an edit
// added. Writing the next revision's key, which succeeds only once, is what makes an edit count, so no lock is needed.
type Desk struct {
	Store  Store
	Tenant run.Tenant
	// Reader is nil where there is no sandbox. Nothing is then proposed.
	Reader Reader
}

func (d Desk) dir(id run.ID) string { return path.Join(d.Tenant.DraftsDir(), "purchases", string(id)) }

func (d Desk) batchKey(batch run.ID) string {
	return path.Join(d.Tenant.DraftsDir(), "batches", string(batch))
}

func keyOf(revision int, suffix string) string { return fmt.Sprintf("%08d.%s", revision, suffix) }

// cameWith reports whether two files were stored by one revision.
func (f *File) cameWith(other *File) bool {
	own, _, _ := strings.Cut(f.Key, ".")
	return strings.HasPrefix(other.Key, own+".")
}

// Get returns the last revision.
func (d Desk) Get(ctx context.Context, id run.ID) (*Purchase, error) {
	for range maxTries {
		keys, err := d.Store.List(ctx, d.dir(id))
		keys = slices.DeleteFunc(keys, func(key string) bool { return path.Ext(key) != ".json" })
		if err != nil {
			return nil, err
		} else if len(keys) == 0 {
			break
		}
		data, err := d.Store.Get(ctx, slices.Max(keys))
		if errors.Is(err, store.ErrNotFound) {
			continue // a later one has just taken its place
		} else if err != nil {
			return nil, err
		}
		p := new(Purchase)
		if json.Unmarshal(data, p) != nil || p.Schema != schema || p.ID != id || p.Tenant != d.Tenant || p.Case == nil || p.Case.load() != nil {
			return nil, fmt.Errorf("%s: %w", d.Store.Locate(slices.Max(keys)), ErrDamaged)
		}
		return p, nil
	}
	return nil, ErrNotFound
}

// ErrDamaged is for a draft that cannot be read.
var ErrDamaged = errors.New("this draft is damaged, or is that of a later release; its runs are not affected")

// List returns the purchases that were started before one, newest first. It passes over those that cannot be read.
func (d Desk) List(ctx context.Context, before run.ID, limit int) ([]*Purchase, error) {
	folders, err := d.Store.Folders(ctx, d.dir(""))
	var page []*Purchase
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(folders))) {
		if before != "" && run.ID(name) >= before {
			continue
		} else if len(page) == limit {
			break
		}
		if p, err := d.Get(ctx, run.ID(name)); err == nil {
			page = append(page, p)
		} else if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrDamaged) {
			return nil, err
		}
	}
	return page, err
}

// Start makes a purchase, with its first edit. Ids sort by time.
func (d Desk) Start(ctx context.Context, change func(*Edit) error) (*Purchase, error) {
	id := run.ID(fmt.Sprintf("%011x%.9s", time.Now().UnixMilli(), run.NewID()))
	p := New(d.Tenant, id, ReferenceOf(id))
	return p, d.apply(ctx, p, change)
}

// ReferenceOf returns a case's id for a purchase that was given none.
func ReferenceOf(id run.ID) string { return "P-" + strings.ToUpper(string(id[len(id)-8:])) }

// Change stores an edit whole or not at all. It calls change again if another edit came first.
func (d Desk) Change(ctx context.Context, id run.ID, change func(*Edit) error) (p *Purchase, err error) {
	for range maxTries {
		if p, err = d.Get(ctx, id); err == nil {
			err = d.apply(ctx, p, change)
		}
		if !errors.Is(err, store.ErrExists) {
			break
		}
	}
	return p, err
}

func (d Desk) apply(ctx context.Context, p *Purchase, change func(*Edit) error) error {
	ctx = context.WithoutCancel(ctx) // an edit that is cut short would leave files behind
	e, mark := &Edit{Purchase: p, ctx: ctx, desk: d}, rand.Text()
	p.Revision, p.Changed, p.Trail = p.Revision+1, time.Now().UTC(), append(p.Trail[max(0, len(p.Trail)-maxTrail):], mark)
	p.Refused = nil
	err := change(e)
	if err == nil {
		err = e.finish()
	}
	if err != nil {
		return errors.Join(err, d.remove(ctx, e.added))
	}
	data, _ := json.Marshal(p) // only plain values
	own := path.Join(d.dir(p.ID), keyOf(p.Revision, "json"))
	if err := d.Store.Create(ctx, own, data); errors.Is(err, store.ErrExists) || errors.Is(err, store.ErrNotFound) { // the rival may be swept away already
		return errors.Join(store.ErrExists, d.remove(ctx, e.added))
	} else if err != nil {
		return err // the write may have arrived after all, so its files stay until the next edit's sweep
	}
	// The key may have been free only because two later edits had swept it away.
	if last, err := d.Get(ctx, p.ID); err != nil {
		return err
	} else if !slices.Contains(last.Trail, mark) {
		return errors.Join(store.ErrExists, d.remove(ctx, append(e.added, own)))
	}
	return d.sweep(ctx, p)
}

// sweep removes the earlier revisions, and the files that p does not hold. Those of later edits are not its business.
func (d Desk) sweep(ctx context.Context, p *Purchase) error {
	keys, err := d.Store.List(ctx, d.dir(p.ID))
	held := map[string]bool{keyOf(p.Revision, "json"): true}
	for _, f := range p.Files {
		held[f.Key] = true
	}
	return errors.Join(err, d.remove(ctx, slices.DeleteFunc(keys, func(key string) bool {
		revision, _ := strconv.Atoi(run.Stem(key)) // a stranger counts as the oldest
		return held[path.Base(key)] || revision > p.Revision
	})))
}

func (d Desk) remove(ctx context.Context, keys []string) (err error) {
	for _, key := range keys {
		err = errors.Join(err, d.Store.Remove(ctx, key))
	}
	return err
}

// Delete removes a draft and its files. Its runs stay.
func (d Desk) Delete(ctx context.Context, id run.ID) error {
	p, err := d.Change(ctx, id, func(e *Edit) error { e.Files = nil; return nil })
	if err != nil {
		return err
	}
	keys := []string{path.Join(d.dir(id), keyOf(p.Revision, "json"))}
	for _, b := range p.Batches {
		keys = append(keys, d.batchKey(b.ID))
	}
	return d.remove(context.WithoutCancel(ctx), keys)
}

// Read returns one of a purchase's files, unless it is sealed.
func (d Desk) Read(ctx context.Context, p *Purchase, name string) ([]byte, error) {
	if f := p.File(name); f != nil && (f.Sealed || p.Waits() && p.Sealed(name)) {
		return nil, refusal("%s is sealed, so it is not read", name)
	}
	return d.fetch(ctx, p, name)
}

func (d Desk) fetch(ctx context.Context, p *Purchase, name string) ([]byte, error) {
	f := p.File(name)
	if f == nil {
		return nil, ErrNotFound
	}
	if f.Withheld() {
		return nil, refusal("the purchase has only the seal of %s; add the file again", name)
	}
	data, err := d.Store.Get(ctx, path.Join(d.dir(p.ID), path.Base(f.Key)))
	if errors.Is(err, store.ErrNotFound) || err == nil && store.Digest(data) != f.SHA256 {
		return nil, refusal("%s was changed or removed in the store; replace it with a fresh copy", name)
	}
	return data, err
}

// Record notes that a batch was made of a purchase as it stands in p.
func (d Desk) Record(ctx context.Context, p *Purchase, batch run.ID, sent time.Time) (*Purchase, error) {
	ctx = context.WithoutCancel(ctx)
	if err := d.Store.Create(ctx, d.batchKey(batch), []byte(p.ID)); err != nil && !errors.Is(err, store.ErrExists) {
		return nil, err
	}
	return d.Change(ctx, p.ID, func(e *Edit) error {
		e.Batches = append(e.Batches, Batch{batch, sent.UTC(), p.Fingerprint()})
		return nil
	})
}

// OfBatch returns the purchase that a batch was made of.
func (d Desk) OfBatch(ctx context.Context, batch run.ID) (*Purchase, error) {
	data, err := d.Store.Get(ctx, d.batchKey(batch))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if id, err := run.ParseID(string(data)); err == nil {
		return d.Get(ctx, id)
	}
	return nil, ErrNotFound
}
