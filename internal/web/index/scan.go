package index

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
)

const (
	parallelDays, parallelReads = 8, 48
	// atOnce is how many keys are read before they are entered, which keeps the book from answering meanwhile.
	atOnce = 2000
	// rest is how many times as long as the last refresh took Freshen waits before the next, up to longestRest.
	rest, longestRest = 20, 5 * time.Second
	// tick is the coarsest step of a file system's clock. A folder younger than that can change again unseen.
	tick = 2 * time.Second
	// recent days are always listed where the store cannot tell what changed. An older day can still gain
	// a redriven run, and is listed again after 1/patience of the time since it was recent.
	recent, patience = 48 * time.Hour, 100
)

var (
	errDamaged = audit.ErrDamaged
	errEarly   = errors.New("the decision is not written yet")
	errShrunk  = errors.New("the store has lost records")
)

type scanner struct {
	cache  Cache
	now    func() time.Time
	days   map[string]*day
	loaded bool
	// stale has the number of decisions of each run that the book held before it started afresh, until recall has been through it.
	stale map[run.ID]int
	// next is when Freshen looks again. unsaved is the work that a start from the snapshot would repeat.
	next    time.Time
	unsaved int
}

// A day is one folder of summaries, of decisions' marks or of declarations.
type day struct {
	Changed, Listed time.Time
	// Read has the names that were taken in.
	Read map[string]bool
}

func (d *day) due(age time.Duration, changed, now time.Time) bool {
	if changed.IsZero() {
		return now.Sub(d.Listed) >= (age-recent)/patience
	}
	return !changed.Equal(d.Changed) || d.Listed.Sub(changed).Abs() < tick
}

// Freshen is Refresh, unless one ended a moment ago.
func (b *Book) Freshen(ctx context.Context) error {
	b.reading.Lock()
	defer b.reading.Unlock()
	if b.now().Before(b.next) {
		return nil
	}
	return b.refresh(ctx)
}

// Refresh takes in what is new in the store. What it read before ctx ended is kept for the next call.
func (b *Book) Refresh(ctx context.Context) error {
	b.reading.Lock()
	defer b.reading.Unlock()
	return b.refresh(ctx)
}

// Rebuild forgets everything, and then also looks in each run's own folder. That finds a run whose writer
// was killed before it wrote the summary line, and the runs and decisions that were copied in.
func (b *Book) Rebuild(ctx context.Context) error {
	b.reading.Lock()
	defer b.reading.Unlock()
	b.forget()
	if err := b.refresh(ctx); err != nil {
		return err
	}
	root := b.Tenant.RunDir("")
	keys, err := b.Store.List(ctx, root)
	if err != nil {
		return err
	}
	var missed []string
	for _, key := range keys {
		name, file, _ := strings.Cut(strings.TrimPrefix(key, root+"/"), "/")
		id, err := run.ParseID(name)
		if err != nil || file != run.AttestationFile {
			continue
		}
		if _, decided := slices.BinarySearch(keys, path.Join(root, name, run.DecisionsDir, "1.json")); decided || b.Listed(id) == nil {
			missed = append(missed, b.mark(id))
		}
	}
	err = b.take(ctx, missed, nil)
	b.save(ctx)
	return err
}

// forget returns the number of decisions of each run with a report that the book held.
func (b *Book) forget() map[run.ID]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	held := b.db.reports()
	b.ledger, b.days, b.loaded = newLedger(), map[string]*day{}, true
	return held
}

func (b *Book) refresh(ctx context.Context) error {
	if !b.loaded {
		b.load(ctx)
	}
	start := b.now()
	err := b.scan(ctx)
	if errors.Is(err, errShrunk) {
		maps.Copy(b.stale, b.forget())
		err = b.scan(ctx)
	}
	afresh := len(b.stale) > 0
	if err == nil {
		err = b.recall(ctx)
	}
	if end := b.now(); err == nil {
		b.next = end.Add(min(rest*end.Sub(start), longestRest))
	}
	if b.worthSaving() || afresh && err == nil {
		b.save(context.WithoutCancel(ctx))
	}
	return err
}

// recall reads again the runs of which the book once knew more than a fresh scan found, so that starting
// afresh keeps what Rebuild found. Those that are gone are not damage.
func (b *Book) recall(ctx context.Context) error {
	if len(b.stale) == 0 {
		return nil
	}
	b.mu.Lock()
	held := b.db.reports()
	b.mu.Unlock()
	for id, decisions := range b.stale {
		if now, found := held[id]; !found || now < decisions {
			if r, err := b.read(ctx, b.mark(id)); r != nil {
				b.Note(r)
			} else if !errors.Is(err, errDamaged) {
				return err
			}
		}
		delete(b.stale, id)
	}
	return nil
}

func (b *Book) scan(ctx context.Context) error {
	now := b.now()
	due, err := b.dueDays(ctx, now)
	if err != nil {
		return err
	}
	keys, err := b.unread(ctx, due)
	if err != nil {
		return err
	}
	err = b.take(ctx, keys, func(key string, outcome error) {
		if dir := path.Dir(key); errors.Is(outcome, errEarly) && age(dir, now) < recent {
			delete(due, dir)
		} else {
			b.days[dir].Read[path.Base(key)] = true
			b.unsaved++
		}
	})
	if err != nil {
		return err
	}
	for dir, changed := range due {
		b.days[dir].Changed, b.days[dir].Listed = changed, now
		if changed.IsZero() && age(dir, now) > recent {
			b.unsaved++
		}
	}
	return nil
}

func age(dir string, now time.Time) time.Duration {
	if path.Base(dir) == path.Base(run.DeclaredDir("")) { // it can gain a key at any time
		return 0
	}
	date, _ := time.Parse("date="+time.DateOnly, path.Base(dir)) // any other name is as old as can be
	return now.Sub(date)
}

// dueDays returns the folders to list, each with the time of its last change.
func (b *Book) dueDays(ctx context.Context, now time.Time) (map[string]time.Time, error) {
	due, present := map[string]time.Time{}, 0
	for _, root := range []string{b.Tenant.SummaryDir(), b.Tenant.DecidedDir()} {
		folders, err := b.Store.Folders(ctx, root)
		if err != nil {
			return nil, err
		}
		delete(folders, path.Base(b.Tenant.DecisionCopies("")))
		present += len(folders)
		for name, changed := range folders {
			dir := root + "/" + name
			if b.days[dir] == nil {
				b.days[dir] = &day{Read: map[string]bool{}}
			}
			if b.days[dir].due(age(dir, now), changed, now) {
				due[dir] = changed
			}
		}
	}
	if present < len(b.days) {
		return nil, errShrunk
	}
	return due, nil
}

func (b *Book) unread(ctx context.Context, due map[string]time.Time) ([]string, error) {
	dirs := slices.Sorted(maps.Keys(due))
	fresh := make([][]string, len(dirs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDays)
	for i, dir := range dirs {
		group.Go(func() error {
			keys, err := b.Store.List(ctx, dir)
			read, known := b.days[dir].Read, 0
			for _, key := range keys {
				if name := key[len(dir)+1:]; read[name] {
					known++
				} else if !strings.HasPrefix(name, ".") && !strings.Contains(name, "/") {
					fresh[i] = append(fresh[i], key)
				}
			}
			if err == nil && known < len(read) {
				return errShrunk
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(fresh...), err
}

// Tenants returns those that have runs in s.
func Tenants(ctx context.Context, s Store) (tenants []run.Tenant, err error) {
	dir, prefix := path.Split(run.Tenant("").SummaryDir())
	folders, err := s.Folders(ctx, path.Clean(dir))
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if tenant, err := run.ParseTenant(strings.TrimPrefix(name, prefix)); err == nil {
			tenants = append(tenants, tenant)
		}
	}
	return tenants, err
}
