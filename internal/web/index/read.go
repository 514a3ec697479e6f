package index

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

// ownFolder ends a mark that is in no store, and promises no decision.
const ownFolder = ".0"

// mark returns a key that makes read take a run from its own folder, with whatever decisions it has.
func (b *Book) mark(id run.ID) string { return b.Tenant.RunDir(id) + ownFolder }

// take reads summaries, marks and declarations into the book, and calls done, if given, one at a time, for each that gave an answer.
func (b *Book) take(ctx context.Context, keys []string, done func(key string, outcome error)) error {
	for some := range slices.Chunk(keys, atOnce) {
		if err := b.takeAtOnce(ctx, some, done); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (b *Book) takeAtOnce(ctx context.Context, keys []string, done func(key string, outcome error)) error {
	var mu sync.Mutex
	var runs []*Run
	var damaged []string
	declared := map[string]*run.Declaration{}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for _, key := range keys {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			r, d, err := b.readAny(groupCtx, key)
			mu.Lock()
			defer mu.Unlock()
			if r != nil {
				runs = append(runs, r)
			} else if d != nil {
				declared[key] = d
			}
			switch {
			case errors.Is(err, errDamaged):
				if r != nil && r.Damaged {
					damaged = append(damaged, b.Store.Locate(b.Tenant.RunDir(r.ID)))
				} else {
					damaged = append(damaged, strings.TrimSuffix(b.Store.Locate(key), ownFolder))
				}
			case err != nil && !errors.Is(err, errEarly):
				return err
			}
			if done != nil {
				done(key, err)
			}
			return nil
		})
	}
	err := group.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.enter(runs, declared)
	if len(damaged) > 0 { // a new list, since callers may hold the last
		b.damaged = slices.Compact(slices.Sorted(slices.Values(append(damaged, b.damaged...))))
	}
	return errors.Join(err, ctx.Err())
}

func (b *Book) readAny(ctx context.Context, key string) (*Run, *run.Declaration, error) {
	if path.Dir(key) != run.DeclaredDir(b.Tenant) {
		r, err := b.read(ctx, key)
		return r, nil, err
	}
	data, err := b.Store.Get(ctx, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrNotAFile) {
		return nil, nil, err
	}
	var d run.Declaration
	if json.Unmarshal(data, &d) != nil || d.Schema != run.DeclarationSchema {
		return nil, nil, errDamaged
	}
	return nil, &d, nil
}

// read takes the key of a summary, ID.json or ID.failed.json, or of a mark, ID.NUMBER.
// With errDamaged it may return a run too, which is then the best that the store still knows.
func (b *Book) read(ctx context.Context, key string) (*Run, error) {
	name, suffix, _ := strings.Cut(path.Base(key), ".")
	id, err := run.ParseID(name)
	if err != nil {
		return nil, errDamaged
	}
	if number, err := strconv.Atoi(suffix); err == nil {
		return b.readFolder(ctx, id, number)
	}
	line, data, err := b.summary(ctx, key, id)
	if suffix == "failed.json" && err == nil && !line.Published() {
		return Of(line, nil), nil
	}
	if err != nil && !errors.Is(err, errDamaged) {
		return nil, err
	}
	manifest, err := b.dir(id).Manifest(ctx)
	if err != nil && !errors.Is(err, errDamaged) {
		return nil, err
	}
	if line != nil && manifest.Lists(run.SummaryFile, data) {
		return Of(line, nil), nil
	}
	own, signed, err := b.Report(ctx, id)
	switch {
	case signed && reflect.DeepEqual(own, line): // another release wrote the line
		return Of(own, nil), nil
	case signed:
		return Of(own, nil), errDamaged
	case err != nil && !errors.Is(err, errDamaged):
		return nil, err
	case line == nil && own == nil:
		return nil, errDamaged
	}
	r := Of(cmp.Or(line, own), nil)
	r.Damaged = true
	return r, errDamaged
}

func (b *Book) dir(id run.ID) audit.Dir { return audit.Dir{Store: b.Store, Key: b.Tenant.RunDir(id)} }

// readFolder reads a run that should have so many decisions.
func (b *Book) readFolder(ctx context.Context, id run.ID, number int) (*Run, error) {
	decisions, broken := audit.Decisions(ctx, b.dir(id))
	switch {
	case broken != nil && !errors.Is(broken, errDamaged):
		return nil, broken
	case len(decisions) < number-1: // no decision is begun before the last is written
		broken = errDamaged
	case broken == nil && len(decisions) < number:
		return nil, errEarly
	}
	s, signed, err := b.Report(ctx, id)
	if err != nil {
		return nil, err
	}
	r := b.Of(ctx, s, decisions)
	if ctx.Err() != nil { // it may have been left with no total
		return nil, ctx.Err()
	}
	if r.Damaged = broken != nil || !signed; r.Damaged {
		return r, errDamaged
	}
	return r, nil
}

// Report returns the summary of a published run, from its folder or else from its line, and whether it is the one
// that the attestation lists. It gives audit.ErrDamaged where neither can be read.
func (b *Book) Report(ctx context.Context, id run.ID) (s *run.Summary, signed bool, err error) {
	manifest, err := b.dir(id).Manifest(ctx)
	if err != nil && !errors.Is(err, errDamaged) {
		return nil, false, err
	}
	own, data, err := b.summary(ctx, path.Join(b.Tenant.RunDir(id), run.SummaryFile), id)
	if err == nil && manifest.Lists(run.SummaryFile, data) || err != nil && !errors.Is(err, errDamaged) {
		return own, err == nil, err
	}
	line, data, err := b.summary(ctx, b.Tenant.SummaryKey(id, b.started(ctx, id), true), id)
	if errors.Is(err, errDamaged) && own != nil {
		return own, false, nil
	}
	return line, err == nil && manifest.Lists(run.SummaryFile, data), err
}

// started returns the zero time where nothing says when a run started.
func (b *Book) started(ctx context.Context, id run.ID) time.Time {
	if r := b.Listed(id); r != nil {
		return r.Started
	}
	var origin run.Origin
	data, _ := b.dir(id).Get(ctx, run.AdmissionFile)
	_ = json.Unmarshal(data, &origin)
	return origin.Started
}

// Failure returns the summary of a run that has no report, which nothing signs.
func (b *Book) Failure(ctx context.Context, id run.ID) (*run.Summary, error) {
	s, _, err := b.summary(ctx, path.Join(b.Tenant.FailureDir(id), run.SummaryFile), id)
	if err == nil && s.Published() {
		return nil, errDamaged
	}
	return s, err
}

// summary reads the summary at key, which must be that of this tenant's run id.
func (b *Book) summary(ctx context.Context, key string, id run.ID) (*run.Summary, []byte, error) {
	data, err := b.Store.Get(ctx, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrNotAFile) {
		return nil, nil, err
	}
	var s run.Summary
	if json.Unmarshal(data, &s) != nil || s.Schema != run.SummarySchema || s.RunID != id || s.Tenant != b.Tenant {
		return nil, nil, fmt.Errorf("%s: %w", key, errDamaged)
	}
	return &s, data, nil
}
