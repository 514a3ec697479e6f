package history

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store"
)

// Replaced returns every run that s replaced, directly or through others, the latest first.
func Replaced(ctx context.Context, reports store.Store, s *run.Summary) (ids []run.ID, err error) {
	found := []*run.Summary{s}
	var purchases []run.ID
	for i := 0; i < len(found); i++ {
		purchases = append(purchases, found[i].Identify().Purchases()...)
		earlier, err := Predecessors(ctx, reports, found[i])
		if err != nil {
			return nil, err
		}
		for _, id := range earlier {
			if slices.ContainsFunc(found, func(known *run.Summary) bool { return known.RunID == id }) {
				continue
			}
			before, err := summaryOf(ctx, reports, s.Tenant, id)
			if err != nil {
				return nil, err
			}
			found = append(found, before)
		}
	}
	unmarked, err := unmarkedBefore(ctx, reports, s, purchases)
	found = append(found[1:], unmarked...)
	slices.SortFunc(found, func(a, b *run.Summary) int { return markOf(b, true).compare(markOf(a, true)) })
	for _, before := range found {
		ids = append(ids, before.RunID)
	}
	return ids, err
}

// unmarkedBefore searches the summaries for runs that record no purchase, and so left no marks.
// Those are a store's oldest, so it stops after a day, or maxUnmarked runs of one, in which it meets none.
func unmarkedBefore(ctx context.Context, reports store.Store, s *run.Summary, purchases []run.ID) (found []*run.Summary, _ error) {
	dirs, err := days(ctx, reports, s.Tenant)
	if err != nil {
		return nil, err
	}
	for _, dir := range dirs {
		keys, err := reports.List(ctx, dir)
		if err != nil {
			return nil, err
		}
		keys = slices.DeleteFunc(keys, func(key string) bool { return strings.HasSuffix(key, ".failed.json") || path.Ext(key) != ".json" })
		for some := range slices.Chunk(keys, maxUnmarked) {
			unmarked, err := unmarkedOf(ctx, reports, some)
			if err != nil || len(unmarked) == 0 {
				return found, err
			}
			found = append(found, slices.DeleteFunc(unmarked, func(other *run.Summary) bool {
				return other.Batch == s.Batch || !slices.Contains(purchases, other.Identify().Purchase) || markOf(other, true).compare(markOf(s, true)) >= 0
			})...)
		}
	}
	return found, nil
}

// days returns the folders of a tenant's summaries, the oldest first.
func days(ctx context.Context, reports store.Store, t run.Tenant) (dirs []string, _ error) {
	lister, ok := reports.(interface {
		Folders(ctx context.Context, dir string) (map[string]time.Time, error)
	})
	if !ok {
		return []string{t.SummaryDir()}, nil
	}
	folders, err := lister.Folders(ctx, t.SummaryDir())
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		dirs = append(dirs, path.Join(t.SummaryDir(), name))
	}
	return dirs, err
}

func unmarkedOf(ctx context.Context, reports store.Store, keys []string) ([]*run.Summary, error) {
	all := make([]*run.Summary, len(keys))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i, key := range keys {
		group.Go(func() error {
			data, err := reports.Get(ctx, key)
			if other := new(run.Summary); err == nil && json.Unmarshal(data, other) == nil && other.Purchase == "" {
				all[i] = other
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(all, func(other *run.Summary) bool { return other == nil }), err
}
